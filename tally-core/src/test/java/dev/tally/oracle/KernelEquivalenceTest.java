package dev.tally.oracle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.Engine;
import dev.tally.Job;
import dev.tally.Output;
import dev.tally.Result;
import dev.tally.Settings;
import dev.tally.util.FastPath;
import java.io.ByteArrayInputStream;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Runs jobs on seeded columns with occasional outliers, with and without the fast paths that serve such columns.
class KernelEquivalenceTest {
    private static final long AMPLE_MEMORY = 256 << 20;

    @AfterEach
    void enableFastPaths() {
        FastPath.setAllEnabled(true);
    }

    private static String pick(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private static byte[] createRows(int rowCount, IntFunction<String> row) {
        return IntStream.range(0, rowCount)
                .mapToObj(row)
                .collect(Collectors.joining("\n", "k,x\n", "\n"))
                .getBytes(UTF_8);
    }

    private static void checkSameResult(
            FastPath fastPath, byte[] input, long memory, UnaryOperator<Job.Builder> steps) {
        FastPath.setAllEnabled(false);
        List<String> expected = runJob(input, AMPLE_MEMORY, steps);
        FastPath.setAllEnabled(true);
        assertThat(runJob(input, memory, steps)).hasSizeGreaterThan(1).isEqualTo(expected);
        assertThat(FastPath.getUsedPaths()).contains(fastPath);
    }

    private static List<String> runJob(byte[] input, long memory, UnaryOperator<Job.Builder> steps) {
        Job job = steps.apply(Job.builder()
                        .input("rows", new ByteArrayInputStream(input))
                        .skipBadRows())
                .build();
        List<String> rows = new ArrayList<>();
        Result result = Engine.local(Settings.defaults().withThreads(2).withMemory(memory))
                .run(job, Output.rows(row -> rows.add(row.toString())));
        rows.add(result.rowsSkipped() + " " + result.notices());
        return rows;
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5})
    void quantilesOfRunsMatchSortKeys(int seed) {
        Random random = new Random(seed);
        int groupCount = new int[] {1, 40, 3000}[seed % 3];
        // The scale rises late. Odd seeds end in values that have no common scale with the others.
        byte[] input = createRows(
                70_000,
                i -> random.nextInt(groupCount) + ","
                        + switch (random.nextInt(20)) {
                            case 0 -> pick(random, "", "0", "-7.5");
                            case 1 -> seed % 2 == 1 && i > 66_000 ? pick(random, "1e-25", "4e18", "1e40") : "7";
                            default ->
                                BigDecimal.valueOf(random.nextInt(-900_000, 900_000), i > 55_000 ? 3 : 2)
                                        .toString();
                        });
        checkSameResult(
                FastPath.QUANTILE_RUNS,
                input,
                seed < 4 ? AMPLE_MEMORY : 2 << 20,
                job -> job.by("k")
                        .agg(
                                "median(x), quantile(x, 0.93), quantile(x, 1), quantile_disc(x, 0), median(x) filter (where x > 5)"));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 300, 30_000})
    void quantilesOfGeneratedLoopsMatchSortKeys(int groupCount) {
        Random random = new Random(groupCount);
        byte[] input = createRows(
                450_000,
                _ -> "the name of group " + random.nextInt(groupCount) + ","
                        + (random.nextInt(20) == 0
                                ? random.nextInt(50) == 0 ? pick(random, "1e3", "0.125", " 7", "x") : ""
                                : BigDecimal.valueOf(random.nextInt(-900_000, 900_000), 2)));
        for (long memory : List.of(AMPLE_MEMORY, 16L << 20)) {
            checkSameResult(
                    FastPath.GENERATED_LOOP,
                    input,
                    memory,
                    job -> (groupCount == 1 ? job : job.by("k")).agg("median(x), sum(x), quantile(1 - x, 0.9)"));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7})
    void topRowsByScoreMatchEncodedKeys(int seed) {
        Random random = new Random(seed);
        byte[] input = createRows(
                20_000,
                _ -> pick(random, "", "0", "a") + random.nextInt(150) + ","
                        + (random.nextInt(300) == 0
                                ? pick(random, "", "-0", "0.0", "1e30", "-1e300", "2015-05-03", "9:30")
                                : switch (seed / 2) {
                                    case 0 ->
                                        BigDecimal.valueOf(random.nextInt(-300, 300), random.nextInt(3))
                                                .toString();
                                    case 1 -> "1234567.123456789012" + random.nextInt(9000);
                                    case 2 ->
                                        Instant.ofEpochMilli(random.nextLong(1L << 41))
                                                .toString();
                                    default -> Double.toString(random.nextGaussian());
                                }));
        String direction = seed % 2 == 0 ? "" : " desc";
        checkSameResult(
                FastPath.TOP_N_VALUE_FILTER,
                input,
                AMPLE_MEMORY,
                job -> job.sort("x" + direction).top(200));
        checkSameResult(
                FastPath.TOP_N_VALUE_FILTER,
                input,
                AMPLE_MEMORY,
                job -> job.sort("x" + direction + ", k")
                        .top(1 + seed)
                        .per(seed % 3 == 0 ? "length(k), left(k, 2)" : "k"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "T%s",
                " %sZ",
                "T%s.#Z",
                "T%s.###+08:00",
                " %s.###### UTC",
                "T%s.#######-0330",
                "T%s.#########+05:45"
            })
    void timestampsOfOneLayoutMatchTheGeneralParser(String layout) {
        Random random = new Random(1);
        byte[] input = createRows(6000, i -> {
            String instant =
                    Instant.ofEpochSecond(random.nextLong(-5L << 30, 5L << 30)).toString();
            StringBuilder text =
                    new StringBuilder(instant.substring(0, 10) + layout.formatted(instant.substring(11, 19)));
            for (int index; (index = text.indexOf("#")) >= 0; ) {
                text.replace(index, index + 1, Integer.toString(random.nextInt(10)));
            }
            if (i > 1000 && random.nextInt(8) == 0) {
                int index = random.nextInt(text.length());
                text.replace(
                        index,
                        index + 1,
                        pick(random, "0", "3", "6", "9", ":", "é", index > 10 ? "" : "1", index > 10 ? " " : "2"));
            }
            return i + "," + text;
        });
        for (String zone : new String[] {"", "Europe/Berlin"}) {
            checkSameResult(
                    FastPath.ISO_TIMESTAMP_PARSING,
                    input,
                    AMPLE_MEMORY,
                    job -> (zone.isEmpty() ? job : job.timeZone(zone))
                            .select("k, epoch(x), strftime(x, '%Y-%m-%d %H:%M:%S.%f'), hour(x), year(x)"));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {2000, 30})
    void generatedLoopsOverJsonMatchTheFullParser(int outlierInterval) {
        Random random = new Random(outlierInterval);
        String lines = Stream.generate(() -> {
                    boolean isOutlier = random.nextInt(outlierInterval) == 0;
                    String key = isOutlier
                            ? pick(
                                    random,
                                    "null",
                                    "\"\"",
                                    "7",
                                    "\" a\"",
                                    "\"a\\nb\"",
                                    "\"\\u0000\"",
                                    "\"\\\\N\"",
                                    "[1]",
                                    "NaN",
                                    "\"e\\u0301\"")
                            : pick(random, "\"a\"", "\"é\"", "\"\\u00e9\"", "\"7\"", "\"a \\\"long\\\" name\"");
                    String value = isOutlier
                            ? pick(random, "1e3", "\"4\"", "\"NA\"", "true", "1,", "0.125", "1,\"x\":null")
                            : random.nextInt(9) == 0
                                    ? "null"
                                    : BigDecimal.valueOf(random.nextInt(-9000, 9000), 2)
                                            .toString();
                    return random.nextBoolean()
                            ? "{\"k\":%s,\"padding\":\"%s\",\"x\":%s}".formatted(key, "p".repeat(70), value)
                            : "{\"x\":%s,\"padding\":[\"%s\"]%s}\n"
                                    .formatted(value, "p".repeat(70), random.nextBoolean() ? "" : ",\"k\":" + key);
                })
                .limit(100_000)
                .collect(Collectors.joining("\n"));
        byte[] input = lines.getBytes(UTF_8);
        checkSameResult(
                FastPath.GENERATED_LOOP, input, AMPLE_MEMORY, job -> job.by("k").agg("sum(x), count(*)"));
        checkSameResult(
                FastPath.GENERATED_LOOP,
                input,
                AMPLE_MEMORY,
                job -> job.where("x > 3").by("upper(k)").agg("avg(x)"));
    }

    @Test
    void smallIntegersAndListsMatchFormattedKeys() {
        Random random = new Random(1);
        byte[] input = createRows(
                20_000,
                i -> random.nextInt(9) + ","
                        + (i > 9000 && random.nextInt(900) == 0
                                ? pick(random, "", "7.0", "2.5", "1e30")
                                : random.nextInt(-4095, 4096)));
        checkSameResult(FastPath.SMALL_INTEGER_FORMATTING, input, AMPLE_MEMORY, job -> job.by("number(x)"));
        checkSameResult(
                FastPath.INTEGER_SET_FILTER,
                input,
                AMPLE_MEMORY,
                job -> job.by("k, x in (7, -12, 0, 2.5, 1e30, 4095, 1, 2)"));
    }

    @Test
    void textKernelsMatchTheGeneralOnes() {
        Random random = new Random(1);
        byte[] input = createRows(
                8000,
                i -> i + ","
                        + Stream.generate(() -> pick(random, "/", "a", "a", "B", "É", "=", "1"))
                                .limit(random.nextInt(i < 7000 ? 31 : 90))
                                .collect(Collectors.joining()));
        checkSameResult(
                FastPath.SINGLE_BYTE_SPLIT,
                input,
                AMPLE_MEMORY,
                job -> job.select(
                        "split_part(x, '/', 1), split_part(x, '/', 3), split_part(x, '/', -1), split_part(x, '/', -4) is null, split_part(x, '/', -4)"));
        checkSameResult(FastPath.BACKTRACKING_REGEX_MATCHING, input, AMPLE_MEMORY, job -> job.select("""
                regexp_extract(x, '/([^/]+)=(\\d)?', 2), regexp_matches(x, 'aé.*1$', 'i'), regexp_replace(x, 'a*', '<\\0>', 'g'),
                regexp_replace(x, '(\\pL+)/(a|B)', '\\2\\1'), regexp_replace(x, '(.*a){6}==', '', 'g')"""));
    }

    @Test
    void wideDecimalsMatchBigDecimal() {
        Random random = new Random(1);
        byte[] input = createRows(
                8000,
                _ -> random.nextInt(400) + ","
                        + (random.nextInt(50) == 0
                                ? pick(random, "", "0", "0e-40", "-1e50", "3")
                                : random.nextGaussian() * Math.pow(10, random.nextInt(-4, 7))));
        checkSameResult(
                FastPath.DECIMAL128_ARITHMETIC,
                input,
                AMPLE_MEMORY,
                job -> job.by("k")
                        .agg(
                                "sum(x * x), min(x * x * sign(x)), max(x * 1234.5678), min(x), max(x), sum(x / 7), avg(x * x / (k + x)), stddev(x)"));
    }
}
