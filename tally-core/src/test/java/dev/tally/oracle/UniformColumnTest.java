package dev.tally.oracle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.Engine;
import dev.tally.Job;
import dev.tally.Output;
import java.io.ByteArrayInputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// Tests the fast paths on long, uniformly formatted columns with occasional outliers.
class UniformColumnTest {
    private static final int ROW_COUNT = 5000;
    private static final List<String> NON_NUMERIC_VALUES =
            List.of("-", "", "NA", "1-2", "1.2.3", "--1", "1x", ".", "-.", "1/2", ":", "1 2");

    /// @param value null for a null or invalid field
    private record InputField(String text, @Nullable BigDecimal value, boolean invalid) {}

    static IntStream listSeeds() {
        return IntStream.range(0, 40);
    }

    @ParameterizedTest
    @MethodSource("listSeeds")
    void numbersAgreeWithBigDecimal(int seed) {
        Random random = new Random(seed);
        boolean decimalComma = random.nextInt(4) == 0;
        List<InputField> left = generateColumn(random, decimalComma);
        List<InputField> right = generateColumn(random, decimalComma);
        StringBuilder input = new StringBuilder("x;y\n");
        List<String> expected = new ArrayList<>();
        BigDecimal sum = BigDecimal.ZERO;
        for (int row = 0; row < ROW_COUNT; row++) {
            BigDecimal x = left.get(row).value();
            BigDecimal y = right.get(row).value();
            input.append(left.get(row).text())
                    .append(';')
                    .append(right.get(row).text())
                    .append(";\n");
            if (x != null && y != null) {
                expected.add(formatDecimal(x.subtract(y)) + "|" + formatDecimal(x.multiply(y)) + "|"
                        + (x.compareTo(y) < 0) + "|" + formatDecimal(divide(x, BigDecimal.valueOf(1000))));
                sum = sum.add(x.multiply(y));
            }
        }
        Supplier<Job.Builder> job = () -> createJob(input.toString().getBytes(UTF_8))
                .decimal(decimalComma ? "," : ".")
                .skipBadRows()
                .where("x + y is not null");
        assertThat(collectRows(job.get().select("x - y, x * y, x < y, x / 1000")))
                .isEqualTo(expected);
        assertThat(collectRows(job.get().agg("sum(x * y)"))).containsExactly(formatDecimal(sum));
        long badRowCount = IntStream.range(0, ROW_COUNT)
                .filter(row -> left.get(row).invalid() || right.get(row).invalid())
                .count();
        assertThat(Engine.local().run(job.get().build(), Output.rows(_ -> {})).rowsSkipped())
                .isEqualTo(badRowCount);
    }

    private static List<InputField> generateColumn(Random random, boolean decimalComma) {
        int digitCount = 1 + random.nextInt(20);
        int scale = random.nextInt(3) == 0 ? 0 : random.nextInt(digitCount);
        boolean signed = random.nextBoolean();
        int outlierOdds = random.nextBoolean() ? 50 : 2000;
        List<InputField> fields = new ArrayList<>();
        while (fields.size() < ROW_COUNT) {
            boolean isOutlier = random.nextInt(outlierOdds) == 0;
            BigInteger magnitude = new BigInteger(80, random).mod(BigInteger.TEN.pow(digitCount));
            BigDecimal value = new BigDecimal(
                    signed && random.nextBoolean() ? magnitude.negate() : magnitude,
                    isOutlier ? random.nextInt(9) : scale);
            String text = value.toPlainString().replace('.', decimalComma ? ',' : '.');
            if (isOutlier && random.nextBoolean()) {
                int index = random.nextInt(NON_NUMERIC_VALUES.size());
                fields.add(new InputField(NON_NUMERIC_VALUES.get(index), null, index > 2));
            } else {
                fields.add(new InputField(
                        !isOutlier ? text : random.nextBoolean() ? " " + text : '"' + text + '"', value, false));
            }
        }
        return fields;
    }

    /// Each value has its own scale, as when a program prints floating-point numbers.
    @ParameterizedTest
    @MethodSource("listSeeds")
    void mixedScaleNumbersAgreeWithBigDecimal(int seed) {
        Random random = new Random(seed);
        List<BigDecimal> values = Stream.generate(() -> BigDecimal.valueOf(
                        random.nextInt(4) == 0
                                ? Math.powExact(10L, random.nextInt(18)) + random.nextInt(-1, 2)
                                : random.nextLong() >> random.nextInt(seed, 64),
                        random.nextInt(1 + seed / 2)))
                .limit(ROW_COUNT)
                .toList();
        StringBuilder input = new StringBuilder("x;y\n");
        List<String> quotients = new ArrayList<>();
        for (int row = 0; row < ROW_COUNT; row++) {
            BigDecimal x = values.get(row);
            BigDecimal y = values.get((row + 1) % ROW_COUNT);
            input.append(x.toPlainString())
                    .append(';')
                    .append(y.toPlainString())
                    .append('\n');
            quotients.add(y.signum() == 0 ? "" : formatDecimal(divide(x, y)));
        }
        Supplier<Job.Builder> job =
                () -> createJob(input.toString().getBytes(UTF_8)).decimal(".");

        assertThat(collectRows(job.get().select("x / y"))).isEqualTo(quotients);
        assertThat(collectRows(job.get().agg("min(x), max(x), sum(x)")))
                .containsExactly(formatDecimal(Collections.min(values)) + "|" + formatDecimal(Collections.max(values))
                        + "|" + formatDecimal(values.stream().reduce(BigDecimal.ZERO, BigDecimal::add)));
        assertThat(collectRows(job.get().select("sqrt(abs(x))")))
                .isEqualTo(values.stream()
                        .map(x -> formatDecimal(divide(x.abs().sqrt(new MathContext(80)), BigDecimal.ONE)))
                        .toList());
        List<BigDecimal> sorted = values.stream().sorted().toList();
        BigDecimal middleSum = sorted.get(ROW_COUNT / 2 - 1).add(sorted.get(ROW_COUNT / 2));
        assertThat(collectRows(job.get().agg("median(x), quantile(x, 0), quantile(x, 1)")))
                .containsExactly(formatDecimal(middleSum.multiply(new BigDecimal("0.5"))) + "|"
                        + formatDecimal(sorted.getFirst()) + "|" + formatDecimal(sorted.getLast()));
    }

    private static BigDecimal divide(BigDecimal x, BigDecimal y) {
        BigDecimal rounded = x.divide(y, new MathContext(15, RoundingMode.HALF_EVEN));
        return rounded.scale() >= 0 ? rounded : x.divide(y, 0, RoundingMode.HALF_EVEN);
    }

    /// The input has a few repeated values, then too many distinct values to cache, then the few again.
    @ParameterizedTest
    @MethodSource("listDistinctCounts")
    void cachedResultsMatchUncachedEvaluation(int distinctCount) {
        Random random = new Random(distinctCount);
        StringBuilder input = new StringBuilder("x;y\n");
        TreeMap<String, Integer> counts = new TreeMap<>();
        for (int row = 0; row < 100_000; row++) {
            LocalDate date = LocalDate.ofEpochDay(random.nextInt(row / 20_000 == 2 ? distinctCount : 50));
            boolean invalid = random.nextInt(100) == 0;
            input.append(invalid ? "2015-02-30" : date).append(";1\n");
            if (!invalid) {
                counts.merge(YearMonth.from(date).toString(), 1, Integer::sum);
            }
        }
        assertThat(collectRows(createJob(input.toString().getBytes(UTF_8))
                        .skipBadRows()
                        .by("strftime(x, '%Y-%m')")))
                .isEqualTo(counts.entrySet().stream()
                        .map(month -> month.getKey() + "|" + month.getValue())
                        .toList());
    }

    static IntStream listDistinctCounts() {
        return IntStream.of(50, 10_000, 1_000_000);
    }

    static Stream<Charset> listCharsets() {
        return Charset.availableCharsets().values().stream()
                .filter(charset -> charset.canEncode() && charset.newEncoder().canEncode("x;y\n1"));
    }

    @ParameterizedTest
    @MethodSource("listCharsets")
    void everyCharsetDecodesLikeJdk(Charset charset) {
        Random random = new Random(1);
        CharsetEncoder encoder = charset.newEncoder();
        StringBuilder input = new StringBuilder("x;y\n");
        for (int character = 0xC0; character < 0x21000; character += 1 + random.nextInt(1 + character / 64)) {
            if (Character.isLetter(character) && encoder.canEncode(Character.toString(character))) {
                input.append('x').appendCodePoint(character).append("y;1\n");
            }
        }
        byte[] bytes = input.toString().getBytes(charset);
        assertThat(collectRows(createJob(bytes).encoding(charset.name()).select("x")))
                .isEqualTo(new String(bytes, charset)
                        .lines()
                        .skip(1)
                        .map(line -> line.substring(0, line.indexOf(';')))
                        .toList());
    }

    private static Job.Builder createJob(byte[] input) {
        return Job.builder()
                .input("in.csv", new ByteArrayInputStream(input))
                .delimiter(";")
                .header(true);
    }

    private static List<String> collectRows(Job.Builder job) {
        List<String> rows = new ArrayList<>();
        Engine.local().run(job.build(), Output.rows(row -> rows.add(String.join("|", row.cells()))));
        return rows;
    }

    private static String formatDecimal(BigDecimal value) {
        return value.stripTrailingZeros().toPlainString();
    }
}
