package dev.tally.fuzz;

import static org.assertj.core.api.Assertions.assertThatNoException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// Runs each fuzzer on its seed corpus. To turn a finding into a regression test, move its `crash-` file to that
/// fuzzer's directory.
class SeedCorpusTest {
    static Stream<Path> listSeeds() throws IOException {
        return Files.find(
                Path.of("src/test/resources/dev/tally/fuzz"),
                2,
                (path, file) -> file.isRegularFile() && !path.toString().endsWith(".dict"));
    }

    @ParameterizedTest
    @MethodSource("listSeeds")
    void seedPassesFuzzerAssertions(Path seed) throws IOException {
        byte[] input = Files.readAllBytes(seed);
        assertThatNoException().isThrownBy(() -> {
            switch (seed.getParent().getFileName().toString()) {
                case "Number" -> NumberFuzzer.fuzzerTestOneInput(input);
                case "Date" -> DateFuzzer.fuzzerTestOneInput(input);
                case "Expression" -> ExpressionFuzzer.fuzzerTestOneInput(input);
                case "Regex" -> RegexFuzzer.fuzzerTestOneInput(input);
                case "Log" -> LogFuzzer.fuzzerTestOneInput(input);
                case "Scanner" -> ScannerFuzzer.fuzzerTestOneInput(input);
                default -> throw new IllegalArgumentException("no fuzzer reads " + seed);
            }
        });
    }
}
