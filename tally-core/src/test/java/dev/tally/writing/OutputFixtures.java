package dev.tally.writing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tally.Engine;
import dev.tally.Job;
import dev.tally.Output;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/// Values that need quoting or escaping, and helpers that read an output back with tally or DuckDB.
final class OutputFixtures {
    static final List<String> EDGE_CASE_VALUES = List.of(
            "plain",
            "a,b",
            "a\tb",
            "say \"hi\"",
            "\"",
            "two\nlines",
            "cr\rlf\r\n",
            " padded ",
            "\u3000全角",
            "\\N",
            "back\\",
            "007",
            "=1+1",
            "\uFEFFmark",
            "\033[2J",
            "😀",
            "a|b;c",
            "NA",
            "x");

    private OutputFixtures() {}

    /// Creates a job with the columns `x`, which contains `values`, and `n`, the row index.
    static Job.Builder createJob(List<String> values) {
        String csv = IntStream.range(0, values.size())
                .mapToObj(n -> '"' + values.get(n).replace("\"", "\"\"") + "\"," + n + "\n")
                .collect(joining("", "x,n\n", ""));
        return Job.builder()
                .input("in.csv", new ByteArrayInputStream(csv.getBytes(UTF_8)))
                .delimiter(",")
                .header(true);
    }

    static String writeToString(Job.Builder job) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Engine.local().run(job.build(), Output.stream(out));
        return out.toString(UTF_8);
    }

    static List<String> readBack(Job.Builder job) {
        List<String> values = new ArrayList<>();
        Engine.local().run(job.build(), Output.rows(row -> values.add(row.get("x"))));
        return values;
    }

    static List<String> queryDuckDb(String query) throws SQLException {
        List<String> values = new ArrayList<>();
        try (var connection = DriverManager.getConnection("jdbc:duckdb:");
                var statement = connection.createStatement();
                var rows = statement.executeQuery(query)) {
            while (rows.next()) {
                values.add(rows.getString(1));
            }
        }
        return values;
    }
}
