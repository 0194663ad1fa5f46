package dev.tally.reading;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.Engine;
import dev.tally.Job;
import dev.tally.Output;
import dev.tally.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Delimited output reads back without losing rows that resemble non-data lines.
class DelimitedOutputTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {",", "\t", ";", "|", "::", ".", "，"})
    void everyRowSurvivesWriteThenRead(String delimiter) throws IOException {
        List<String> values =
                List.of("x", "---", "===", ":-", "-+-", "|---|", "(3 rows)", "a", "#x", "-1.5", "p:", "\032");
        checkRoundTrip(
                delimiter,
                values.stream().map(value -> "{\"a\":\"" + value + "\"}").toList());
        checkRoundTrip(
                delimiter,
                values.stream()
                        .flatMap(first -> List.of("---", "b", "").stream()
                                .map(second -> "{\"a\":\"" + first + "\",\"b\":\"" + second + "\"}"))
                        .toList());
    }

    private void checkRoundTrip(String delimiter, List<String> objects) throws IOException {
        Path input = Files.writeString(
                directory.resolve("input.jsonl"),
                objects.stream()
                        .map(object -> object.replace("\032", "\\u001a"))
                        .collect(Collectors.joining("\n")));
        Path output = directory.resolve("output.csv");
        Engine.local(Settings.defaults())
                .run(
                        Job.builder()
                                .input(input)
                                .outputDelimiter(delimiter)
                                .overwrite()
                                .build(),
                        new Output.PathOutput(output.toString()));
        assertThat(JobRunner.runOnce(
                                Job.builder().input(output).delimiter(delimiter).header(true))
                        .joinRows())
                .hasSize(objects.size())
                .isEqualTo(JobRunner.runOnce(Job.builder().input(input)).joinRows());
    }

    @Test
    void placeholderRowsAreData() throws IOException {
        Path input = Files.writeString(directory.resolve("input.csv"), "a,b\nx,y\n-,-\n--,--\n---,\n=,+\nz,w\n");
        assertThat(JobRunner.runOnce(Job.builder().input(input)).joinRows())
                .containsExactly("x|y", "-|-", "--|--", "---|", "=|+", "z|w");
    }
}
