package dev.tally.oracle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tally.Engine;
import dev.tally.Format;
import dev.tally.Job;
import dev.tally.Output;
import dev.tally.Settings;
import dev.tally.util.FastPath;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Compares the generated encoding of many groups with the vectorized path.
class GeneratedEncodingTest {
    private static final int ROW_COUNT = 40_000;

    /// Values that start like text and are not, and the reverse.
    private static final List<String> AMBIGUOUS_TEXTS = List.of(
            "USD5",
            "US$5",
            "R$5",
            "CHF 2.50",
            "SEK-1.5",
            "AB12",
            "ABC12",
            "ABCD12",
            "May 2015",
            "Sep 3, 2015",
            "Thu, 31 Oct 2024",
            "€5",
            "元5",
            "٣",
            "9:30",
            "9 AM",
            "1A",
            "2015-0x",
            "(1 row)");

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({"0, CSV", "0.002, TSV", "0.05, CSV", "0.5, TSV"})
    void generatedEncodingMatchesVectorizedPath(double unusualRate, Format format) throws IOException {
        Path input = writeInput(unusualRate);
        List<UnaryOperator<Job.Builder>> jobs = List.of(
                job -> job.by("name").agg("sum(amount), avg(amount), min(amount), round(sum(amount), 3)"),
                job -> job.by("id, day").agg("first(name), sum(amount * amount * amount)"),
                job -> job.by("day, name").having("sum(amount) > 0").sort("sum(amount) desc"),
                job -> job.by("lower(name) as lowered, try_cast(day as date) as date")
                        .sort("lowered desc, date"),
                job -> job.select("amount, name, rank() over (partition by day order by amount)"));
        for (UnaryOperator<Job.Builder> options : jobs) {
            Job job = options.apply(Job.builder().input(input))
                    .to(format)
                    .skipBadRows()
                    .build();
            Set<FastPath> usedPaths = LoopFixtures.assertFastPathsMatch(
                    job, Settings.defaults().withThreads(2), "job " + jobs.indexOf(options));
            assertThat(usedPaths).contains(FastPath.GENERATED_ENCODING);
        }
    }

    @Test
    void errorInOneGroupIsReportedAsByVectorizedPath() throws IOException {
        Job job = Job.builder()
                .input(writeInput(0))
                .by("id")
                .agg("sqrt(max(amount) + 19.9)")
                .build();
        assertThatThrownBy(() -> Engine.local().run(job, Output.rows(_ -> {}))).hasMessageContaining("sqrt");
        assertThat(LoopFixtures.assertFastPathsMatch(job, Settings.defaults().withThreads(1), "sqrt"))
                .contains(FastPath.GENERATED_ENCODING);
    }

    private Path writeInput(double unusualRate) throws IOException {
        Random random = new Random(11);
        StringBuilder text = new StringBuilder("name,id,day,amount\n");
        for (int row = 0; row < ROW_COUNT; row++) {
            List<String> fields = new ArrayList<>(List.of(
                    "customer" + random.nextInt(10 * ROW_COUNT),
                    Long.toString(random.nextLong(1L << (20 + random.nextInt(30)))),
                    LocalDate.of(1965, 1, 1).plusDays(random.nextInt(4000)).toString(),
                    BigDecimal.valueOf(random.nextInt(-2000, 90_000), 2).toString()));
            if (row > ROW_COUNT / 10 && random.nextDouble() < unusualRate) {
                int index = random.nextInt(fields.size());
                List<String> values = index == 3
                        ? List.of("", "0", "99999999999999999999999")
                        : List.of(
                                        AMBIGUOUS_TEXTS,
                                        LoopFixtures.UNUSUAL_TEXTS,
                                        LoopFixtures.UNUSUAL_NUMBERS,
                                        LoopFixtures.UNUSUAL_DATES)
                                .get(random.nextInt(4));
                fields.set(index, LoopFixtures.formatField(values.get(random.nextInt(values.size())), ",", false));
            }
            text.append(String.join(",", fields)).append('\n');
        }
        return Files.writeString(directory.resolve("input.csv"), text);
    }
}
