package dev.tally.language;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tally.Engine;
import dev.tally.Job;
import dev.tally.Output;
import dev.tally.Result;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/// Helpers that run jobs on a few rows of text.
final class JobFixtures {
    private JobFixtures() {}

    /// Creates a job that reads `csv`, whose first line is the header.
    static Job.Builder createCsvJob(String csv) {
        return Job.builder()
                .input("in.csv", new ByteArrayInputStream(csv.getBytes(UTF_8)))
                .delimiter(",")
                .header(true);
    }

    /// Creates a job whose only column, `x`, contains `values`.
    static Job.Builder createColumnJob(String... values) {
        return createCsvJob(Stream.of(values)
                .map(value -> '"' + value.replace("\"", "\"\"") + "\"\n")
                .collect(joining("", "x\n", "")));
    }

    /// Runs `job` and returns each result row, with its values joined by `|`.
    static List<String> collectRows(Job.Builder job) {
        List<String> rows = new ArrayList<>();
        Engine.local().run(job.build(), Output.rows(row -> rows.add(String.join("|", row.cells()))));
        return rows;
    }

    static Result runJob(Job.Builder job) {
        return Engine.local().run(job.build(), Output.rows(_ -> {}));
    }

    static String evaluate(String expression, String x) {
        return collectRows(createColumnJob(x).select(expression)).getFirst();
    }

    static String evaluate(String expression) {
        return evaluate(expression, "1");
    }
}
