package dev.tally.exec.aggregate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.Engine;
import dev.tally.Job;
import dev.tally.Output;
import dev.tally.Settings;
import dev.tally.util.FastPath;
import java.io.ByteArrayInputStream;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// Quantiles of groups that exceed the memory for selection. A sorted list is the oracle.
class QuantileNarrowerTest {
    private static final int ROW_COUNT = 300_000;

    enum Distribution {
        UNIFORM,
        ASCENDING,
        /// The scale rises, so the runs of one group have different scales.
        RISING_SCALE,
        /// A third of the rows are one counted record, which the sample is unlikely to include.
        LEADING_ZEROS,
        /// Some values are too large for a run.
        EXTREME;

        BigDecimal createValue(int row, Random random) {
            return switch (this) {
                case UNIFORM -> BigDecimal.valueOf(random.nextInt(-5_000_000, 5_000_000), 2);
                case ASCENDING -> BigDecimal.valueOf(1_600_000_000_000L + row);
                case RISING_SCALE -> BigDecimal.valueOf(random.nextInt(-900_000, 900_000), 3 * row / ROW_COUNT);
                case LEADING_ZEROS -> BigDecimal.valueOf(row < ROW_COUNT / 3 ? 0 : random.nextInt(9_000_000));
                case EXTREME -> BigDecimal.valueOf(random.nextLong() >> (row < ROW_COUNT - 5000 ? 1 : 0));
            };
        }
    }

    @ParameterizedTest
    @EnumSource
    void quantilesHaveTheRanksOfTheSortedValues(Distribution distribution) {
        Random random = new Random(1);
        Map<String, List<BigDecimal>> groups = new TreeMap<>();
        StringBuilder text = new StringBuilder("k,x\n");
        for (int row = 0; row < ROW_COUNT; row++) {
            // Small groups share the partitions of the large one.
            String key = row % 10 == 0 && row > ROW_COUNT / 2 ? "small" + random.nextInt(100, 400) : "large";
            BigDecimal value = distribution.createValue(row, random);
            groups.computeIfAbsent(key, _ -> new ArrayList<>()).add(value);
            text.append(key).append(',').append(value.toPlainString()).append('\n');
        }
        List<List<String>> expected = new ArrayList<>();
        groups.forEach((key, values) -> {
            values.sort(null);
            BigDecimal middleSum = values.get((values.size() - 1) / 2).add(values.get(values.size() / 2));
            expected.add(List.of(
                    key, formatNumber(values.getFirst()), formatNumber(middleSum), formatNumber(values.getLast())));
        });
        Job job = Job.builder()
                .input("in.csv", new ByteArrayInputStream(text.toString().getBytes(UTF_8)))
                .by("k")
                .agg("quantile(x, 0), 2 * median(x), quantile(x, 1)")
                .build();
        List<List<String>> actual = new ArrayList<>();
        FastPath.setAllEnabled(true);
        Engine.local(Settings.defaults().withThreads(2).withMemory(2 << 20))
                .run(job, Output.rows(row -> actual.add(row.cells())));
        assertThat(actual).isEqualTo(expected);
        assertThat(FastPath.getUsedPaths()).contains(FastPath.QUANTILE_NARROWING);
    }

    private static String formatNumber(BigDecimal value) {
        return value.stripTrailingZeros().toPlainString();
    }
}
