package dev.tally.reading;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.Engine;
import dev.tally.Format;
import dev.tally.Job;
import dev.tally.Output;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Checks that tally reads its own output back unchanged.
class RoundTripTest {
    private static final List<String> SINGLE_LINE_VALUES = List.of(
            "plain", "a,b;c|d", " padded ", "\"quoted\"", "6\" nail", "tab\tbed", "语文", "007", "k", "_x", "a/b=c%", "");
    private static final List<String> EDGE_CASE_VALUES =
            List.of("two\nlines", "cr\rlf\r\n", "\\N", "\uFEFFmarked", "{\"a\":1}", "");

    @TempDir
    Path tempDirectory;

    private Job.Builder createSourceJob(List<String> values) throws IOException {
        String csv = IntStream.range(0, values.size())
                .mapToObj(row -> '"' + values.get(row).replace("\"", "\"\"") + "\"," + row + "\n")
                .collect(joining("", "k,n\n", ""));
        return Job.builder().input(Files.writeString(tempDirectory.resolve("source.csv"), csv));
    }

    private String writeOutput(Job.Builder job, String name) {
        Engine.local().run(job.overwrite().build(), Output.path(tempDirectory + "/" + name));
        return tempDirectory + "/" + name;
    }

    private static List<String> appendRowNumbers(List<String> values) {
        return IntStream.range(0, values.size())
                .mapToObj(row -> values.get(row) + "|" + row)
                .toList();
    }

    private static List<String> readRows(String path) {
        return JobRunner.runWithEachSettings(
                        JobRunner.TINY_CHUNK_SETTINGS, () -> Job.builder().input(path))
                .joinRows();
    }

    @ParameterizedTest
    @ValueSource(strings = {"o.tsv", "o.csv", "o.jsonl", "o.tsv.gz", "o.csv.zst", "o.jsonl.gz", "o", "o/"})
    void valuesRoundTrip(String name) throws IOException {
        for (List<String> values : List.of(SINGLE_LINE_VALUES, EDGE_CASE_VALUES)) {
            assertThat(readRows(writeOutput(createSourceJob(values), name))).isEqualTo(appendRowNumbers(values));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"o.tsv", "o.csv", "o.jsonl", "o"})
    void singleColumnRoundTrips(String name) throws IOException {
        for (List<String> values :
                List.of(SINGLE_LINE_VALUES, EDGE_CASE_VALUES, List.of("Ames, Jo", "Bell, Al"), List.of("a;b", "c;d"))) {
            assertThat(readRows(writeOutput(createSourceJob(values).select("k"), name)))
                    .isEqualTo(values);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"TSV", "CSV", "HIVE", "JSONL"})
    void partFilesRoundTrip(Format format) throws IOException {
        for (boolean header : new boolean[] {false, true}) {
            String path = writeOutput(
                    createSourceJob(SINGLE_LINE_VALUES)
                            .to(format)
                            .outputHeader(header)
                            .part("if(n < 6, 0, 2)"),
                    "o/");
            assertThat(readRows(path)).isEqualTo(appendRowNumbers(SINGLE_LINE_VALUES));
        }
    }

    @Test
    void partitionDirectoriesRoundTrip() throws IOException {
        for (List<String> values : List.of(SINGLE_LINE_VALUES, EDGE_CASE_VALUES)) {
            String path = writeOutput(createSourceJob(values).partitionBy("k"), values.size() + "/");
            assertThat(JobRunner.runOnce(Job.builder().input(path).sort("c1").select("k, c1"))
                            .joinRows())
                    .isEqualTo(appendRowNumbers(values));
        }
    }
}
