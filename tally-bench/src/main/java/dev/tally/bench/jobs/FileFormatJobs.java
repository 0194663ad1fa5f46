package dev.tally.bench.jobs;

import dev.tally.bench.data.DataSet;
import dev.tally.bench.data.FormatData;
import dev.tally.bench.data.TableData;
import java.util.List;

/// Jobs on Parquet, ORC, xlsx, JSON arrays and web logs.
final class FileFormatJobs {
    private static final String REQUEST_PATTERN = "^\\S+ \\S+ \\S+ \\[[^\\]]+\\] \"\\S+ (\\S+) [^\"]*\" (\\d+) (\\d+) ";

    static final List<Workload> ALL = List.of(
            FormatJobs.createSumJob("parquet-sum", TableData.PARQUET),
            Workload.of(
                            "parquet-filter",
                            TableData.PARQUET,
                            "--where day between '2015-04-01' and '2015-06-30' and region = 'west' and quantity < 25 --agg count(*), sum(amount)")
                    .withDuckDb("""
                            select count(*), sum(amount) from data
                            where day between '2015-04-01' and '2015-06-30' and region = 'west' and quantity < 25"""),
            Workload.of(
                            "parquet-keys",
                            TableData.PARQUET,
                            "--by region, store --agg sum(quantity), avg(discount), count(*)")
                    .withDuckDb(
                            "select region, store, sum(quantity), avg(discount), count(*) from data"
                                    + " group by all order by 1, 2",
                            3),
            Workload.of(
                            "parquet-months",
                            TableData.PARQUET,
                            "--where amount > 5000 --by month(day), region --agg sum(amount * quantity), max(amount)")
                    .withDuckDb("""
                            select month(day), region, sum(amount * quantity), max(amount) from data
                            where amount > 5000 group by all order by 1, 2"""),
            Workload.of("parquet-groups", TableData.PARQUET, "--by customer --agg sum(quantity)")
                    .withDuckDb("select customer, sum(quantity) from data group by all order by 1"),
            Workload.of("parquet-totals", TableData.PARQUET, "--agg sum(quantity), min(store), max(discount), count(*)")
                    .withDuckDb("select sum(quantity), min(store), max(discount), count(*) from data"),
            Workload.of("parquet-median", TableData.PARQUET, "--by region --agg median(amount)")
                    .withDuckDb(
                            "select region, quantile_cont(amount::decimal(15,3), 0.5) from data group by all order by 1"),
            Workload.of(
                            "parquet-top",
                            TableData.PARQUET,
                            "--sort amount desc, customer --top 10 --select amount, customer")
                    .withDuckDb("select amount, customer from data order by amount desc, customer limit 10"),
            Workload.of(
                            "parquet-rows",
                            TableData.PARQUET,
                            "--where region = 'west' and quantity > 45 --select day, salesman, customer, amount")
                    .withDuckDb(
                            "select day, salesman, customer, amount from data where region = 'west' and quantity > 45"),
            Workload.of(
                            "to-parquet",
                            TableData.CSV,
                            "--select date(day) as day, region, salesman, number(store) as store, number(customer) as customer, number(quantity) as quantity, number(amount) as amount --to parquet")
                    .withDuckDb("select * exclude (discount) from data"),
            // tally keeps untyped fields as strings, and DuckDB writes their types.
            Workload.of("to-parquet-text", TableData.CSV, "--to parquet").withDuckDb("from data"),
            FormatJobs.createSumJob("json-array", FormatData.JSON_ARRAY),
            Workload.of("web-log", FormatData.COMBINED_LOG, "--by path, status --agg sum(bytes)")
                    .withDuckDb("""
                            select hit.path, hit.status, sum(hit.bytes::int)
                            from (select regexp_extract(line, '%s', ['path', 'status', 'bytes']) as hit from data)
                            group by all order by 1, 2""".formatted(REQUEST_PATTERN))
                    .withPolars(FormatJobs.formatPolarsLogQuery(REQUEST_PATTERN)),
            createPythonJob("orc", TableData.ORC),
            createPythonJob("xlsx", TableData.XLSX));

    private FileFormatJobs() {}

    private static Workload createPythonJob(String name, DataSet data) {
        return Workload.of(name, data, "--by salesman --agg sum(amount)")
                .withPeer("python", "sum_by('salesman', 'amount')", 1);
    }
}
