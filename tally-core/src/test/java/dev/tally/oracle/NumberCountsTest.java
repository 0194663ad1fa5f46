package dev.tally.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.Format;
import dev.tally.Job;
import dev.tally.Settings;
import dev.tally.util.FastPath;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Runs `--describe` with numbers exchanged as words and as text.
class NumberCountsTest {
    private static final List<String> BOUNDARY_NUMBERS = List.of(
            "-0.0",
            "0.0",
            "0.00",
            "-1",
            "-01",
            "1.50",
            "1.5",
            "281474976710655",
            "281474976710656",
            "-281474976710655",
            "0.00000000000001",
            "0.000000000000001",
            "20150503");

    @TempDir
    Path directory;

    @Test
    void wordsAndTextsGiveTheSameDescription() throws IOException {
        for (long seed : SeededRandom.getSeeds(30).toArray()) {
            SeededRandom random = new SeededRandom(seed);
            Path input = Files.writeString(directory.resolve("input.csv"), createText(random));
            Settings settings = Settings.defaults()
                    .withThreads(1 + random.nextInt(3))
                    .withMemory(random.pickOneOf(64L << 10, 1L << 20, 256L << 20))
                    .withChunkSize(2048);
            Job job = Job.builder()
                    .input(input)
                    .headerRows(1)
                    .describe()
                    .to(Format.CSV)
                    .build();
            assertThat(LoopFixtures.assertFastPathsMatch(job, settings, "seed " + seed))
                    .contains(FastPath.NUMBER_COUNTS);
        }
    }

    /// The columns are integers, decimals, numbers in every spelling, and numbers among other values.
    private static String createText(SeededRandom random) {
        String separator = random.pickOneOf(".", ".", ",");
        int range = random.pickOneOf(30, 1_000_000);
        int odds = random.pickOneOf(2, 500);
        StringBuilder text = new StringBuilder("a;b;c;d\n");
        for (int row = 0; row < 5000; row++) {
            String decimal = BigDecimal.valueOf(random.nextInt(range) - range / 3, random.nextInt(3))
                    .toPlainString();
            String spelled = random.nextOneIn(odds) ? random.pickFrom(BOUNDARY_NUMBERS) : decimal;
            String mixed = random.nextOneIn(odds) ? random.pickFrom(LoopFixtures.UNUSUAL_NUMBERS) : decimal;
            text.append(String.join(";", Integer.toString(row % range), decimal, spelled, mixed)
                    .replace(".", separator));
            text.append('\n');
        }
        return text.toString();
    }
}
