package dev.tally.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.Format;
import dev.tally.Job;
import dev.tally.Settings;
import dev.tally.util.FastPath;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Runs random jobs on random dialects with and without generated loops. Unusual and invalid values occur at every
/// density from none to all.
class RandomLoopsTest {
    private static final int ROW_COUNT = 4000;
    private static final List<String> UNUSUAL_LINES =
            List.of("", "k,t,d,x,y,z", ",,,,,", "1,2", "-,-,-,-,-,-", "a,b,,1,2,3,4");

    @TempDir
    Path directory;

    @Test
    void generatedLoopsMatchVectorizedPath() throws IOException {
        assertRandomJobsMatch(200, 50, FastPath.GENERATED_LOOP, (_, _) -> {});
    }

    @Test
    void generatedSemiAndAntiJoinsMatchVectorizedPath() throws IOException {
        assertRandomJobsMatch(100, 10, FastPath.GENERATED_SEMI_JOIN, this::addJoins);
    }

    private void assertRandomJobsMatch(
            int seedCount, int minUseCount, FastPath expectedPath, BiConsumer<SeededRandom, Job.Builder> addJoins)
            throws IOException {
        long[] seeds = SeededRandom.getSeeds(seedCount).toArray();
        int generatedCount = 0;
        for (long seed : seeds) {
            SeededRandom random = new SeededRandom(seed);
            Job.Builder builder = Job.builder()
                    .input(Files.writeString(directory.resolve("input.txt"), createText(random)))
                    .headerRows(1);
            addJoins.accept(random, builder);
            Job job = createJob(random, builder);
            Settings settings = Settings.defaults()
                    .withThreads(1 + random.nextInt(3))
                    .withMemory(random.pickOneOf(1L << 20, 8L << 20, 256L << 20))
                    .withChunkSize(2048);
            Set<FastPath> usedPaths = LoopFixtures.assertFastPathsMatch(job, settings, "seed " + seed);
            generatedCount += usedPaths.contains(expectedPath) ? 1 : 0;
        }
        assertThat(generatedCount).isGreaterThan(minUseCount);
    }

    private void addJoins(SeededRandom random, Job.Builder job) {
        for (int index = random.nextOneIn(4) ? 1 : 0; index >= 0; index--) {
            StringBuilder keys = new StringBuilder("id,key\n");
            for (int row = 0; row < 300; row++) {
                String key = row < 15
                        ? random.pickFrom(LoopFixtures.UNUSUAL_TEXTS)
                        : random.pickOneOf("k" + row, "k0", "a1", "Köln", "7");
                keys.append(row + "," + LoopFixtures.formatField(key, ",", true) + "\n");
            }
            Job joined =
                    Job.builder().input(writeKeys(index, keys)).headerRows(1).build();
            (random.nextOneIn(2) ? job.semiJoin(joined) : job.antiJoin(joined))
                    .on(random.pickOneOf("k", "k", "t", "t", "z") + " = key");
        }
    }

    private Path writeKeys(int index, CharSequence keys) {
        try {
            return Files.writeString(directory.resolve("keys" + index + ".csv"), keys);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Job createJob(SeededRandom random, Job.Builder job) {
        job.to(random.pickOneOf(Format.CSV, Format.TSV));
        if (!random.nextOneIn(5)) {
            job.skipBadRows();
        }
        if (random.nextOneIn(8)) {
            job.ragged();
        }
        if (random.nextOneIn(8)) {
            job.nullText(random.pickOneOf("NA", "a1", "-999"));
        }
        random.generateList(0, 2, () -> createCondition(random, 1)).forEach(job::where);
        if (random.nextOneIn(2)) {
            random
                    .generateList(
                            0, 2, () -> random.pickOneOf("k", "t", "y", "month(d)", "upper(t)", createLabel(random)))
                    .stream()
                    .distinct()
                    .forEach(job::by);
            for (int index = random.nextInt(3); index >= 0; index--) {
                job.agg(random.pickOneOf("sum", "avg", "min", "max", "count", "stddev") + "(" + createNumber(random, 2)
                        + ")" + (random.nextOneIn(4) ? " filter (where " + createCondition(random, 0) + ")" : "")
                        + " as a" + index);
            }
            if (random.nextOneIn(3)) {
                job.agg(random.pickOneOf(
                        "min(d), max(d)", "first(k), last(t)", "arg_max(t, y)", "arg_min(x, d)", "max(d)"));
            }
            if (random.nextOneIn(4)) {
                job.agg("count(distinct " + random.pickOneOf("k", "t", "x", "month(d)") + ") as n");
            }
            return job.build();
        }
        if (random.nextOneIn(2)) {
            addRowLimit(random, job);
        } else if (random.nextOneIn(3)) {
            job.counter(random.pickOneOf("t", "y > 3", "year(d)", "x > z", "if(x > y, 'a', 'b')") + " as c");
        }
        random.generateList(0, 2, () -> random.pickOneOf("t", "d", "length(t)", createNumber(random, 1), "x", "y"))
                .forEach(key -> job.sort(key + random.pickOneOf("", " desc")));
        String computed = random.pickOneOf("x + ", "z / ") + createNumber(random, 1) + " as n";
        return job.select(random.pickOneOf("*", "*, " + computed, "z, t, d", computed + ", k", "t", "upper(t), k"))
                .build();
    }

    private static void addRowLimit(SeededRandom random, Job.Builder job) {
        if (random.nextOneIn(4)) {
            job.distinct();
            return;
        }
        job.top(random.pickOneOf(1, 2, 50)).sort(random.pickOneOf("x", "z desc", createNumber(random, 1)));
        random.generateList(0, 2, () -> random.pickOneOf("k", "t", "y", "month(d)")).stream()
                .distinct()
                .forEach(job::per);
        if (random.nextOneIn(3)) {
            job.ties();
        }
    }

    private static String createLabel(SeededRandom random) {
        return random.nextOneIn(3)
                ? createCondition(random, 1)
                : "case when " + createCondition(random, 0) + " then 'e\u0301' when " + createCondition(random, 1)
                        + " then " + random.pickOneOf("'é'", "''", "'10' else 'other'") + " end";
    }

    private static String createNumber(SeededRandom random, int depth) {
        return switch (depth == 0 ? 0 : random.nextInt(7)) {
            case 0, 1, 2 -> random.pickOneOf("x", "y", "z");
            case 3, 4 ->
                "(" + createNumber(random, depth - 1) + random.pickOneOf(" + ", " - ", " * ", " / ")
                        + random.pickOneOf("1.5", "month(d)", createNumber(random, depth - 1)) + ")";
            case 5 ->
                "if(" + createCondition(random, 0) + ", " + createNumber(random, depth - 1) + ", "
                        + random.pickOneOf("0", "null", "y") + ")";
            default -> "number(" + random.pickOneOf("x", "y", "z") + ")";
        };
    }

    private static String createCondition(SeededRandom random, int depth) {
        return switch (random.nextInt(depth == 0 ? 4 : 6)) {
            case 0, 1 ->
                createNumber(random, depth) + random.pickOneOf(" > 2", " <= 40.5", " != 0", " between -5 and 900");
            case 2 ->
                random.pickOneOf("t != 'a1'", "d >= '2015-01-05'", "t like 'a%'", "x not in (-3, 0, 1, 2, 7, 10)");
            case 3 -> createNumber(random, depth) + " is not null";
            case 4 -> "not (" + createCondition(random, 0) + ")";
            default ->
                "(" + createCondition(random, 0) + random.pickOneOf(" and ", " or ") + createCondition(random, 0) + ")";
        };
    }

    /// The columns are a key with many values, a text and a date with few, and three numbers.
    private static String createText(SeededRandom random) {
        String delimiter = random.pickOneOf(",", ",", "\t", "|");
        String terminator = random.pickOneOf("\n", "\r\n");
        boolean quotesAll = random.nextOneIn(5);
        int keyCount = random.pickOneOf(5, 1500, 1_000_000);
        int odds = random.pickOneOf(1, 4, 30, 1000, Integer.MAX_VALUE);
        int firstUnusualRow = random.pickOneOf(50, ROW_COUNT / 2);
        List<Supplier<String>> columns = List.of(
                () -> "k" + random.nextInt(keyCount),
                () -> random.pickOneOf("a1", "a2", "b 3", "Köln", "Paris, TX"),
                () -> LocalDate.of(2015, 1, 1).plusDays(11L * random.nextInt(9)).toString(),
                createNumberColumn(random),
                createNumberColumn(random),
                createNumberColumn(random));
        StringBuilder text = new StringBuilder("k,t,d,x,y,z".replace(",", delimiter)).append(terminator);
        for (int row = 0; row < ROW_COUNT; row++) {
            int unusualIndex =
                    row >= firstUnusualRow && random.nextOneIn(odds) ? random.nextInt(columns.size() + 1) : -1;
            for (int index = 0; index < columns.size(); index++) {
                String value = index != unusualIndex
                        ? columns.get(index).get()
                        : random.pickFrom(
                                index < 2
                                        ? LoopFixtures.UNUSUAL_TEXTS
                                        : index == 2 ? LoopFixtures.UNUSUAL_DATES : LoopFixtures.UNUSUAL_NUMBERS);
                text.append(LoopFixtures.formatField(value, delimiter, quotesAll));
                text.append(index + 1 < columns.size() ? delimiter : terminator);
            }
            if (unusualIndex == columns.size()) {
                text.append(random.pickFrom(UNUSUAL_LINES).replace(",", delimiter))
                        .append(terminator);
            }
        }
        return text.toString();
    }

    private static Supplier<String> createNumberColumn(SeededRandom random) {
        int maxDigitCount = random.pickOneOf(1, 3, 8, 10, 17);
        int scale = random.pickOneOf(0, 0, 2, 7, 18);
        boolean isSigned = random.nextOneIn(2);
        boolean hasFixedScale = !random.nextOneIn(3);
        String missing = random.pickOneOf("", "NA", "\\N");
        String format = random.nextOneIn(3) ? random.pickOneOf("%,.2f", "$%,.2f", "%,.0f USD", "%.1f%%") : "";
        int missingOdds = random.pickOneOf(3, 20, Integer.MAX_VALUE, Integer.MAX_VALUE);
        return () -> {
            BigDecimal value = new BigDecimal(random.nextDigits(scale == 18 ? 17 : 1 + random.nextInt(maxDigitCount)))
                    .movePointLeft(hasFixedScale ? scale : scale - random.nextInt(Math.min(scale, 7) + 1));
            String sign = isSigned && random.nextOneIn(2) ? "-" : "";
            return random.nextOneIn(missingOdds)
                    ? missing
                    : sign + (format.isEmpty() ? value.toPlainString() : String.format(Locale.ROOT, format, value));
        };
    }
}
