package dev.tally.cli;

import static dev.tally.cli.CommandResult.createLauncher;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Checks that the jobs in `examples/` produce the outputs in `examples/expected/`.
class ExamplesIT {
    private static final Path EXPECTED_DIRECTORY = CommandResult.REPOSITORY_ROOT.resolve("examples/expected");

    @ParameterizedTest
    @ValueSource(strings = {"sales", "pairs", "bills", "scores"})
    void examplePrintsExpectedOutput(String job) throws Exception {
        assertThat(CommandResult.of(createLauncher("@examples/" + job + ".tally", "-q")))
                .isEqualTo(new CommandResult(0, Files.readString(EXPECTED_DIRECTORY.resolve(job + ".tsv")), ""));
    }

    @Test
    void salesExampleWritesThreePartFiles(@TempDir Path tempDirectory) throws Exception {
        CommandResult result = CommandResult.of(
                createLauncher("@examples/sales.tally", "@examples/sales-parts.tally", "-o", tempDirectory + "/out/"));
        assertThat(result.err()).containsIgnoringCase("skipped");
        assertPartFilesEqual(tempDirectory.resolve("out"), "sales-parts", 3);
    }

    @Test
    void wordsExampleWritesTwoPartFiles(@TempDir Path tempDirectory) throws Exception {
        assertThat(CommandResult.of(createLauncher("@examples/words.tally", "-o", tempDirectory + "/out/"))
                        .status())
                .isZero();
        assertPartFilesEqual(tempDirectory.resolve("out"), "words", 2);
    }

    @Test
    void scoresExamplePrintsPassAndFailCounters() throws Exception {
        List<String> stderrLines = CommandResult.of(createLauncher("@examples/scores.tally"))
                .err()
                .replaceAll(" +", "\t")
                .lines()
                .toList();
        assertThat(stderrLines).containsSequence(Files.readAllLines(EXPECTED_DIRECTORY.resolve("scores-counters.tsv")));
    }

    private static void assertPartFilesEqual(Path outputDirectory, String expected, int partCount) throws IOException {
        assertThat(outputDirectory.toFile().list()).hasSize(partCount + 1).contains("_SUCCESS");
        for (int part = 0; part < partCount; part++) {
            String name = "part-r-0000" + part;
            assertThat(Files.readString(outputDirectory.resolve(name)))
                    .isEqualTo(Files.readString(
                            EXPECTED_DIRECTORY.resolve(expected).resolve(name)));
        }
    }
}
