package dev.tally.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.bench.data.DataGenerator;
import dev.tally.bench.data.ReferenceData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataGeneratorTest {
    @TempDir
    Path tempDirectory;

    @Test
    void outputDependsOnlyOnSeed() throws IOException {
        // Enough rows for several blocks, which are generated concurrently.
        int rowCount = 100_000;
        Path first = new DataGenerator(tempDirectory.resolve("first"), 1).generate(ReferenceData.BILLS, rowCount);
        Path sameSeed = new DataGenerator(tempDirectory.resolve("again"), 1).generate(ReferenceData.BILLS, rowCount);
        Path otherSeed = new DataGenerator(tempDirectory.resolve("first"), 2).generate(ReferenceData.BILLS, rowCount);

        assertThat(Set.copyOf(Files.readAllLines(first))).hasSize(rowCount);
        assertThat(Files.mismatch(first, sameSeed)).isEqualTo(-1);
        assertThat(Files.mismatch(first, otherSeed)).isNotEqualTo(-1);
    }
}
