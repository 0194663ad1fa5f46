package dev.tally.bench.jobs;

import dev.tally.bench.data.DataSet;
import dev.tally.bench.data.DistributionData;
import dev.tally.bench.data.ExportData;
import dev.tally.bench.data.ReferenceData;
import dev.tally.bench.data.TableData;
import java.util.List;
import java.util.stream.Stream;

/// Jobs that combine steps, input notations and output formats as users do, on inputs of about 500 MB.
final class CombinationJobs {
    private static final DataSet SALES = ReferenceData.SALES.withRowCount(12_000_000);
    private static final DataSet ORDER_LINES = TableData.CSV.withRowCount(10_000_000);
    private static final DataSet VISITS = DistributionData.VISITS.withRowCount(13_000_000);

    private static final List<Workload> INPUTS = List.of(
            Workload.of(
                            "parquet-pivot",
                            TableData.PARQUET.withRowCount(30_000_000),
                            "--by salesman --pivot region --agg sum(amount)")
                    .withDuckDb("""
                        pivot data on region in ('central', 'east', 'north', 'overseas', 'south', 'west')
                        using sum(amount) group by salesman order by salesman""")
                    .withPolars("""
                        by(data, ['salesman'], ...['central', 'east', 'north', 'overseas', 'south', 'west'].map(
                            (region) => col('amount').filter(col('region').eq(pl.lit(region))).sum().alias(region)))"""),
            Workload.of("currency", ExportData.INVOICES, "--by product --agg sum(amount)")
                    .withDuckDb("""
                        select product, sum(replace(replace(replace(rtrim(amount, ')'), '(', '-'), '$', ''), ',', '')::decimal(12,2))
                        from data group by all order by 1""")
                    .withPolars("""
                        by(data.withColumns(col('amount').str.stripCharsEnd(')').str.replace('(', '-', true)
                                .str.replace('$', '', true).str.replace(',', '', true).cast(pl.Float64)),
                            ['product'], col('amount').sum().round(2))"""),
            Workload.of("decimal-comma", ExportData.LEDGER, "--by month(day), account --agg sum(amount)")
                    .withDuckDb("""
                        select month(strptime(day, '%d.%m.%Y')), account,
                          sum(replace(replace(amount, '.', ''), ',', '.')::decimal(12,2))
                        from data group by all order by 1, 2""")
                    .withPolars("""
                        by(data.withColumns(col('day').str.strptime(pl.Date, '%d.%m.%Y').dt.month(),
                                col('amount').str.replace('.', '', true).str.replace(',', '.', true).cast(pl.Float64)),
                            ['day', 'account'], col('amount').sum().round(2))"""),
            Workload.of("sparse-json", ExportData.SPARSE_JSON, "--by salesman --agg sum(amount), count(field7)")
                    .withDuckDb("select salesman, sum(amount), count(field7) from data group by all order by 1")
                    .withPolars("by(data, ['salesman'], col('amount').sum().round(2), col('field7').count())"),
            Workload.of("keyed-json", ExportData.KEYED_JSON, "--by salesman --agg sum(amount)")
                    .withDuckDb("select salesman, sum(amount) from data group by all order by 1")
                    .withPolars("by(data, ['salesman'], col('amount').sum().round(2))"),
            Workload.of("pipe-sort", SALES, "--sort day, amount desc")
                    .withPipedInput()
                    .withDuckDb("from data order by day, amount desc")
                    .withPolars("data.sort(['day', 'amount'], [false, true])")
                    .withSortKey(row -> List.of(row.get(1), row.get(4))));

    private static final List<Workload> AGGREGATES = List.of(
            Workload.of("many-aggregates", ORDER_LINES, """
                        --by store --agg count(*), count(discount), sum(quantity), min(quantity), max(quantity), \
                        sum(amount), min(amount), max(amount), min(day), max(day), avg(amount), avg(discount), stddev(amount), \
                        count(*) filter (where quantity > 40)""")
                    .withDuckDb("""
                        select store, count(*), count(discount), sum(quantity), min(quantity), max(quantity),
                          sum(amount), min(amount), max(amount), min(day), max(day), avg(amount), avg(discount), stddev(amount),
                          count(*) filter (where quantity > 40)
                        from data group by all order by 1""", 11, 12, 13)
                    .withPolars("""
                        by(data, ['store'], ...[pl.len(), col('discount').count(),
                            col('quantity').sum(), col('quantity').min(), col('quantity').max(), col('amount').sum().round(2),
                            col('amount').min(), col('amount').max(), col('day').min(), col('day').max(), col('amount').mean(),
                            col('discount').mean(), col('amount').std(), col('quantity').gt(40).sum()]
                          .map((aggregate, index) => aggregate.alias(`a${index}`)))""", 11, 12, 13),
            Workload.of("case", ORDER_LINES, """
                        --by region, case when amount < 100 then 'small' when amount < 5000 then 'medium' else 'large' end as size \
                        --agg sum(case when quantity >= 10 then amount else 0 end)""").withDuckDb("""
                        select region, case when amount < 100 then 'small' when amount < 5000 then 'medium' else 'large' end,
                          sum(case when quantity >= 10 then amount else 0 end)
                        from data group by all order by 1, 2""").withPolars("""
                        by(data.withColumns(
                              pl.when(col('amount').lt(100)).then(pl.lit('small'))
                                .when(col('amount').lt(5000)).then(pl.lit('medium')).otherwise(pl.lit('large')).alias('size'),
                              pl.when(col('quantity').gtEq(10)).then(col('amount')).otherwise(pl.lit(0)).alias('bulk')),
                            ['region', 'size'], col('bulk').sum())""", 2),
            Workload.of("like", VISITS, "--where email like '%@mail.t%' --by site --agg sum(seconds)")
                    .withDuckDb(
                            "select site, sum(seconds) from data where email like '%@mail.t%' group by all order by 1")
                    .withPolars(
                            "by(data.filter(col('email').str.contains('@mail.t', true)), ['site'], col('seconds').sum())"),
            Workload.of("having", ORDER_LINES, "--by customer --agg sum(amount) as total --having count(*) >= 20")
                    .withDuckDb("select customer, sum(amount) from data group by all having count(*) >= 20 order by 1")
                    .withPolars("""
                        group(data, ['customer'], col('amount').sum().round(2), pl.len())
                          .filter(col('len').gtEq(20)).drop('len').sort('customer')"""),
            Workload.of("string-agg", SALES, "--by salesman, day --agg string_agg(product)")
                    .withDuckDb(
                            "select salesman, day, string_agg(product, ',' order by id) from data group by all order by 1, 2")
                    .withPolars(
                            "by(data, ['salesman', 'day'], col('product')).withColumns(col('product').lst.join(','))"),
            Workload.of("mode", ExportData.INVOICES, "--by branch --agg mode(product)")
                    .withDuckDb("select branch, mode(product) from data group by all order by 1")
                    .withPolars("by(data, ['branch'], col('product').mode().first())"),
            Workload.of("arg-max", SALES, "--by salesman, product --agg arg_max(amount, id), min(day)")
                    .withDuckDb(
                            "select salesman, product, arg_max(amount, id), min(day) from data group by all order by 1, 2")
                    .withPolars(
                            "by(data, ['salesman', 'product'], col('amount').sortBy('id').last(), col('day').min())"));

    private static final List<Workload> SORTS_AND_WINDOWS = List.of(
            Workload.of("top-100", SALES, "--sort amount desc --top 100")
                    .withDuckDb("from data order by amount desc, id limit 100")
                    .withPolars("data.sort(['amount', 'id'], [true, false]).head(100)"),
            Workload.of("rank", SALES, "--sort amount desc --rank --select id, amount, rank")
                    .withDuckDb("select id, amount, rank() over (order by amount desc) from data order by amount desc")
                    .withPolars(
                            "data.select('id', 'amount', col('amount').rank('min', true).alias('rank')).sort('amount', true)")
                    .withSortKey(List::getLast),
            Workload.of("collate", VISITS, "--sort email collate de")
                    .withDuckDb("from data order by email collate de")
                    .withSortKey(row -> row.get(1)),
            Workload.of("latest-row", VISITS, """
                        --qualify row_number() over (partition by email order by seconds desc) = 1 \
                        --select email, seconds --sort email""").withDuckDb("""
                        select email, seconds from data
                        qualify row_number() over (partition by email order by seconds desc) = 1 order by email""").withPolars("""
                        data.filter(col('seconds').rank('ordinal', true).over('email').eq(1)).select('email', 'seconds').sort('email')"""),
            Workload.of("above-mean", SALES, "--qualify amount > 1.9 * avg(amount) over (partition by product)")
                    .withDuckDb("from data qualify amount > 1.9 * avg(amount) over (partition by product) order by id")
                    .withPolars("data.filter(col('amount').gt(col('amount').mean().over('product').mul(1.9)))"));

    private static final List<Workload> JOINS = List.of(
            Workload.of("join-window", SALES, """
                        --join JOINED --on product --select id, category, amount \
                        --qualify rank() over (partition by category order by amount desc) <= 3""")
                    .withJoin(ReferenceData.PRODUCTS, _ -> ReferenceData.PRODUCTS.largeRowCount())
                    .withDuckDb("""
                        select id, category, amount from data join joined using (product)
                        qualify rank() over (partition by category order by amount desc) <= 3 order by id""")
                    .withPolars("""
                        data.join(joined, { on: 'product' }).filter(col('amount').rank('min', true).over('category').ltEq(3))
                          .select('id', 'category', 'amount').sort('id')"""),
            Workload.of("left-join", SALES, """
                        --left-join JOINED --on product --by coalesce(category, 'unknown'), month(day) --agg sum(amount)""")
                    .withJoin(ReferenceData.PRODUCTS, _ -> 900)
                    .withDuckDb("""
                        select coalesce(category, 'unknown'), month(day), sum(amount)
                        from data left join joined using (product) group by all order by 1, 2""")
                    .withPolars("""
                        by(data.join(joined, { on: 'product', how: 'left' })
                              .withColumns(col('category').fillNull(pl.lit('unknown')), col('day').dt.month()),
                            ['category', 'day'], col('amount').sum().round(2))"""),
            Workload.of("semi-join", ReferenceData.BILLS.withRowCount(14_000_000), """
                        --columns phone,base,voice,message,data --semi-join JOINED --on phone --select phone, voice""")
                    .withJoin(ReferenceData.CUSTOMERS, billCount -> billCount / 140)
                    .withDuckDb("select phone, voice from data semi join joined using (phone)")
                    .withPolars("data.join(joined, { on: 'phone', how: 'semi' }).select('phone', 'voice')")
                    // The peers do not keep the input order.
                    .withSortKey(List::size));

    private static final List<Workload> OUTPUTS = List.of(
            createExportJob("to-tsv", "tsv"),
            createExportJob("to-jsonl", "jsonl"),
            createExportJob("to-json", "json"),
            createExportJob("filter-to-parquet", "parquet"),
            createSummaryJob("to-markdown", "markdown"),
            createSummaryJob("to-xlsx", "xlsx"),
            Workload.of("to-partitions", SALES, "--partition-by day --to csv").withDuckDb("from data"));

    static final List<Workload> ALL = Stream.of(INPUTS, AGGREGATES, SORTS_AND_WINDOWS, JOINS, OUTPUTS)
            .flatMap(List::stream)
            .toList();

    private CombinationJobs() {}

    /// Writes half of the rows.
    private static Workload createExportJob(String name, String format) {
        return Workload.of(name, SALES, "--where amount >= 5000 --to " + format)
                .withDuckDb("from data where amount >= 5000")
                .withPolars("data.filter(col('amount').gtEq(5000))");
    }

    /// Writes 400,000 groups.
    private static Workload createSummaryJob(String name, String format) {
        return Workload.of(name, SALES, "--by salesman, product --agg sum(amount) as total --to " + format)
                .withDuckDb("select salesman, product, sum(amount) as total from data group by all order by 1, 2");
    }
}
