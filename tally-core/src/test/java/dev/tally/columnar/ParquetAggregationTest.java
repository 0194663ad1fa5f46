package dev.tally.columnar;

import static dev.tally.columnar.ColumnarFixtures.findDifferences;
import static dev.tally.columnar.ColumnarFixtures.queryDuckDb;
import static dev.tally.columnar.ColumnarFixtures.writeParquet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.Engine;
import dev.tally.Job;
import dev.tally.Output;
import dev.tally.Settings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Grouping by dictionary ids and by integer ranges, and generated merges, over row groups that differ in their
/// dictionaries, scales and nulls. DuckDB is the oracle.
class ParquetAggregationTest {
    private static final String ROWS = """
            select if(hash(i, 1) % 50 = 0, null, 'label' || (i // 9000 + hash(i, 2) % 12)) as label,
                (hash(i, 3) % 7)::int - 3 as code,
                if(i % 1001 = 0, null, (hash(i, 4) % 40000)::bigint * 6 - 100000) as scattered,
                (hash(i, 5) % 3000)::bigint * 1000000007 + i % 2 as sparse,
                if(i < 100000, i // 3, -i // 5) as drifting,
                if(i % 13 = 0, null, timestamp '1969-12-20' + to_milliseconds(i * 15500 + (hash(i, 6) % 999)::int)) as time,
                if(i > 120000 and i % 5 = 0, null, ((hash(i, 7) % 900)::int - 400) * 0.05)::decimal(12, 2) as amount,
                if(i % 9 = 0, null, (hash(i, 8) % 20)::int * [1, 0.1, 0.001][1 + i // 70000])::decimal(8, 3) as rate,
                if(i % 4 = 0, null, (hash(i, 9) % 100000)::int * 0.25)::decimal(9, 2) as price,
                (hash(i, 10) >> 14)::bigint as large
            from range(200000) t(i)""";

    @TempDir
    static Path directory;

    private static Path decimals;
    private static Path floats;

    @BeforeAll
    static void writeInputs() throws SQLException {
        decimals = writeParquet(directory.resolve("decimals.parquet"), ROWS, "");
        floats = writeParquet(
                directory.resolve("floats.parquet"),
                "select * replace (rate::double as rate, price::double as price) from '" + decimals + "'",
                "");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            true                                | label                   | count(*), sum(amount), count(amount), min(amount), max(rate)
            label != 'label14' and code < 2     | upper(label), code      | sum(rate), sum(price), min(price), max(price), sum(large)
            amount * rate > 1 or price is null  | code, label             | sum(amount * code - rate), max(price + amount), count(rate)
            true                                | scattered               | sum(amount), count(*), max(large)
            code != 0                           | sparse                  | sum(price), min(rate)
            true                                | drifting                | sum(code), count(time)
            price >= 100                        | scattered % 5, drifting | count(*), sum(amount)
            time < '1970-01-09 12:00:00'        | date(time), hour(time)  | sum(price * amount), min(time), max(time)
            true                                | amount, rate > 0.5      | count(*), min(code), max(code)
            true                                | code                    | quantile_disc(price, 0.5), sum(code), count(label)
            true                                | scattered % 1000        | quantile_disc(amount, 0.25), count(*)
            """)
    void groupsEqualThoseOfDuckDb(String filter, String keys, String aggregates) throws Exception {
        String expected =
                "(select %s, %s from '%s' where %s group by all)".formatted(keys, aggregates, decimals, filter);
        assertThat(queryDuckDb(expected + " limit 2")).hasSize(2);
        Path output = directory.resolve("out.parquet");
        // The small budget flushes the partial tables, and limits the ranges.
        for (long memory : List.of(512L << 20, 4L << 20)) {
            Job job = Job.builder()
                    .input(floats)
                    .where(filter)
                    .by(keys)
                    .agg(aggregates)
                    .build();
            Engine.local(Settings.defaults().withThreads(1).withMemory(memory)).run(job, Output.path(output));
            assertThat(findDifferences(expected, "'" + output + "'"))
                    .as("memory %d", memory)
                    .isEmpty();
            Files.delete(output);
        }
    }
}
