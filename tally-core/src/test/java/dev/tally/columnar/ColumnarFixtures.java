package dev.tally.columnar;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tally.Engine;
import dev.tally.Job;
import dev.tally.Output;
import java.io.ByteArrayOutputStream;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;

/// Runs DuckDB, which writes and reads the tests' Parquet files, and tally.
final class ColumnarFixtures {
    /// One column of each primitive type, with extreme values in the first rows and nulls in every seventh.
    static final String ALL_TYPES = """
            select i as id, columns(* exclude i) from (select i,
                i % 2 = 0 as bool, (i % 256 - 128)::tinyint as int8, (i - 32768)::smallint as int16,
                (2147483647 - i)::int as int32, (-9223372036854775808 + i * 1000000000000)::bigint as int64,
                (255 - i % 256)::utinyint as uint8, (4294967295 - i)::uinteger as uint32,
                (18446744073709551615::hugeint - i)::ubigint as uint64,
                ((i - 500) / 8)::float as f32, i / 7 as f64, (i * 0.25 - 30)::decimal(8, 2) as dec32,
                (i * 1000.125)::decimal(18, 3) as dec64, (i::hugeint * -1234567890123456789012 * 0.00001)::decimal(38, 5) as dec128,
                date '1969-12-01' + i::int as day, timestamp '1969-12-31 23:00:00' + to_microseconds(i * 1500250) as micros,
                (timestamp '2020-02-29' + to_milliseconds(i))::timestamp_ms as millis,
                make_timestamp_ns(1700000000123456789 + i) as nanos, time '23:00:00' + to_milliseconds(i * 250) as clock,
                md5(i::text)::uuid as uid, ['东', 'b', 'é "q"'][i % 3 + 1] as label, 'row ' || i as name
            from range(5000) t(i) where i % 7 != 3 union all by name select i from range(3, 5000, 7) t(i)) order by id""";

    private ColumnarFixtures() {}

    /// Returns each row of `query` with its fields separated by `|`.
    static List<String> queryDuckDb(String query) throws SQLException {
        List<String> lines = new ArrayList<>();
        try (var connection = DriverManager.getConnection("jdbc:duckdb:");
                var statement = connection.createStatement()) {
            if (!statement.execute(query)) {
                return lines;
            }
            try (var rows = statement.getResultSet()) {
                while (rows.next()) {
                    StringJoiner line = new StringJoiner("|");
                    for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
                        line.add(Objects.requireNonNullElse(rows.getString(column), ""));
                    }
                    lines.add(line.toString());
                }
            }
        }
        return lines;
    }

    /// Returns a fixture that another implementation wrote.
    static Path findResource(String name) throws URISyntaxException {
        return Path.of(ColumnarFixtures.class.getResource(name).toURI());
    }

    static Path writeParquet(Path file, String query, String options) throws SQLException {
        queryDuckDb("copy (" + query + ") to '" + file + "' (format parquet, row_group_size 2048" + options + ")");
        return file;
    }

    /// Returns each row of `job` with its fields separated by `|`.
    static List<String> runJob(Job.Builder job) {
        List<String> lines = new ArrayList<>();
        Engine.local().run(job.build(), Output.rows(row -> lines.add(String.join("|", row.cells()))));
        return lines;
    }

    static String writeToString(Job.Builder job) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Engine.local().run(job.build(), Output.stream(out));
        return out.toString(UTF_8);
    }

    /// Returns the rows that only one of two DuckDB relations has.
    static List<String> findDifferences(String left, String right) throws SQLException {
        return queryDuckDb("(from %1$s except all from %2$s) union all (from %2$s except all from %1$s) limit 5"
                .formatted(left, right));
    }
}
