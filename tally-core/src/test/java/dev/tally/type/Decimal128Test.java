package dev.tally.type;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.Engine;
import dev.tally.Job;
import dev.tally.Output;
import dev.tally.Row;
import dev.tally.Settings;
import dev.tally.vector.DecimalVector;
import java.io.ByteArrayInputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiPredicate;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/// Compares 128-bit arithmetic, and the sums that are built on it, with `BigDecimal`.
class Decimal128Test {
    private final Random random = new Random(1);

    private BigDecimal generateValue(int maxBits, int maxScale) {
        int bitLength = random.nextInt(maxBits + 1);
        BigInteger magnitude = random.nextInt(4) == 0
                ? BigInteger.ONE
                        .shiftLeft(bitLength)
                        .subtract(BigInteger.valueOf(bitLength == 127 ? 1 : random.nextInt(2)))
                : new BigInteger(bitLength, random);
        return new BigDecimal(random.nextBoolean() ? magnitude : magnitude.negate(), random.nextInt(maxScale + 1));
    }

    private static Decimal128 parseValue(BigDecimal value) {
        byte[] text = value.toPlainString().getBytes(UTF_8);
        Decimal128 result = new Decimal128();
        assertThat(result.parse(text, 0, text.length, (byte) '.')).isTrue();
        return result;
    }

    private static void checkOperation(
            BigDecimal left,
            BigDecimal right,
            BiPredicate<Decimal128, Decimal128> operation,
            BinaryOperator<BigDecimal> oracle) {
        Decimal128 actual = parseValue(left);
        BigDecimal expected = oracle.apply(left, right);
        if (operation.test(actual, parseValue(right))) {
            assertThat(Decimal128.toBigDecimal(actual.getHigh(), actual.getLow(), actual.getScale()))
                    .isEqualTo(expected);
        } else {
            int scale = Math.max(left.scale(), right.scale());
            assertThat(List.of(expected, left.setScale(scale), right.setScale(scale)))
                    .anyMatch(value -> value.unscaledValue().bitLength() >= 126);
        }
    }

    @Test
    void operationsMatchBigDecimalOrReportOverflow() {
        for (int i = 0; i < 20_000; i++) {
            BigDecimal left = generateValue(127, i % 39);
            BigDecimal right = generateValue(127, i % 39);
            checkOperation(left, right, Decimal128::add, BigDecimal::add);
            checkOperation(left, right, Decimal128::subtract, BigDecimal::subtract);
            checkOperation(left, right, Decimal128::multiply, BigDecimal::multiply);
            DecimalVector vector = new DecimalVector(3);
            vector.set(0, parseValue(left));
            vector.set(1, right);
            vector.set(2, left.setScale(left.scale() + 1));
            assertThat(vector.compare(0, vector, 1)).isEqualTo(left.compareTo(right));
            assertThat(vector.compare(0, vector, 2)).isZero();
            assertThat(vector.signum(0)).isEqualTo(left.signum());
        }
    }

    @Test
    void quotientsMatchBigDecimal() {
        int dividedCount = 0;
        for (int i = 0; i < 50_000; i++) {
            BigDecimal right = generateValue(i % 2 == 0 ? 127 : 60, 38);
            // Odd rounds have exact quotients and ties.
            BigDecimal left = i % 2 == 0
                    ? generateValue(127, 38)
                    : right.multiply(BigDecimal.valueOf(random.nextLong(1L << random.nextInt(52)) * 5, 9));
            Decimal128 actual = parseValue(left);
            if (actual.divide(parseValue(right))) {
                dividedCount++;
                assertThat(Decimal128.toBigDecimal(actual.getHigh(), actual.getLow(), actual.getScale()))
                        .as("%s / %s", left, right)
                        .isEqualByComparingTo(Decimals.divide(left, right));
            }
        }
        assertThat(dividedCount).isGreaterThan(35_000);
    }

    @Test
    void rootsOfWideValuesMatchBigDecimal() {
        List<BigDecimal> values = Stream.generate(() -> generateValue(127, 38).abs())
                .limit(5000)
                .filter(value -> value.signum() > 0)
                .toList();
        String input = values.stream().map(BigDecimal::toPlainString).collect(Collectors.joining("\n", "x\n", "\n"));
        Job job = Job.builder()
                .input("rows.csv", new ByteArrayInputStream(input.getBytes(UTF_8)))
                .select("sqrt(x)")
                .build();
        List<BigDecimal> roots = new ArrayList<>();
        Engine.local().run(job, Output.rows(row -> roots.add(row.getBigDecimal(0))));
        assertThat(roots)
                .usingElementComparator(BigDecimal::compareTo)
                .containsExactlyElementsOf(values.stream()
                        .map(value -> Decimals.sqrtOfQuotient(value, BigDecimal.ONE))
                        .toList());
    }

    @Test
    void parseRejectsMalformedAndOversizedText() {
        for (String text :
                List.of("", "-", ".", "1.2.3", "1e5", "1,000", "--1", "9".repeat(39), "0." + "0".repeat(200))) {
            assertThat(new Decimal128().parse(text.getBytes(UTF_8), 0, text.length(), (byte) '.'))
                    .as(text)
                    .isFalse();
        }
    }

    @Test
    void groupedSumsOfProductsAreExact() {
        StringBuilder input = new StringBuilder("k,x,y\n");
        Map<Long, BigDecimal> expected = new HashMap<>();
        for (int i = 0; i < 20_000; i++) {
            long key = random.nextInt(500);
            BigDecimal x = generateValue(key < 250 ? 57 : 127, key % 2 == 0 ? 20 : 60);
            BigDecimal y = generateValue(57, 20);
            input.append(key + "," + x.toPlainString() + "," + y.toPlainString() + "\n");
            expected.merge(key, x.multiply(y), BigDecimal::add);
        }
        for (long memoryBytes : List.of(256L << 10, 64L << 20)) {
            Job job = Job.builder()
                    .input("rows.csv", new ByteArrayInputStream(input.toString().getBytes(UTF_8)))
                    .by("k")
                    .agg("sum(x * y)")
                    .build();
            List<Row> rows = new ArrayList<>();
            Engine.local(Settings.defaults().withMemory(memoryBytes)).run(job, Output.rows(rows::add));
            assertThat(rows)
                    .hasSize(expected.size())
                    .allSatisfy(
                            row -> assertThat(row.getBigDecimal(1)).isEqualByComparingTo(expected.get(row.getLong(0))));
        }
    }
}
