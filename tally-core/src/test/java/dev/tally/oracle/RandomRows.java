package dev.tally.oracle;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/// Generates rows of edge-case values that are still unambiguous.
final class RandomRows {
    static final List<String> COLUMNS = List.of("id", "k", "n", "x", "t", "d", "mixed");

    private static final List<String> WORDS = List.of(
            "a",
            "b",
            "B",
            "ab",
            "apple",
            "张三",
            "张三丰",
            "李四",
            "caf\u00e9",
            "cafe\u0301",
            "😀",
            "\uFFFD",
            "NA",
            "one, two",
            "say \"hi\"",
            "\"",
            "two\nlines",
            "a,b\r\n\"c\",d\n",
            " spaced ",
            "fifteen bytes..",
            "sixteen bytes...",
            "a prefix that many keys share, and then a",
            "a prefix that many keys share, and then b",
            "long ".repeat(70) + "end");

    /// Values at the limits of a `long`, of half its range, and of one sort key byte.
    private static final List<String> BOUNDARY_NUMBERS = List.of(
            "0",
            "0.00",
            "127",
            "128",
            "99999999",
            "100000000",
            "4611686018427387903",
            "4611686018427387904",
            "9223372036854775807",
            "9223372036854775808",
            "0.4611686018427387904",
            "999999999999999.5");

    private final SeededRandom random;
    private final int maxDigits;
    private final int badValueOdds;

    private RandomRows(SeededRandom random) {
        this.random = random;
        maxDigits = random.pickOneOf(2, 4, 9, 19, 45);
        badValueOdds = random.pickOneOf(30, 300, Integer.MAX_VALUE, Integer.MAX_VALUE);
    }

    static List<ModelRow> generateRows(SeededRandom random, int rowCount) {
        RandomRows generator = new RandomRows(random);
        IntFunction<ModelValue> keys = generator.createKeyGenerator(rowCount);
        return IntStream.range(0, rowCount)
                .mapToObj(row -> ModelRow.ofRow(Map.of(
                        "id", ModelValue.of(row),
                        "k", keys.apply(row),
                        "n", generator.corruptRandomly(ModelValue.of(random.nextInt(9) - 3)),
                        "x", generator.corruptRandomly(generator.nextNumber()),
                        "t", generator.nextWord(),
                        "d", generator.corruptRandomly(generator.nextDate()),
                        "mixed", generator.nextAnyValue())))
                .toList();
    }

    private IntFunction<ModelValue> createKeyGenerator(int rowCount) {
        IntFunction<Integer> distribution = random.<IntFunction<Integer>>pickOneOf(
                row -> row / 2,
                row -> rowCount - row,
                _ -> random.nextInt(5),
                _ -> random.nextInt(rowCount),
                _ -> rowCount / (1 + random.nextInt(rowCount)),
                row -> random.nextOneIn(20) ? row : 0,
                _ -> 7);
        String prefix = random.pickOneOf("", "", "键", "https://example.org/a/long/path/that/all/the/keys/share/");
        return row -> prefix.isEmpty()
                ? withRandomLeadingZero(distribution.apply(row))
                : ModelValue.of(prefix + distribution.apply(row));
    }

    private ModelValue withRandomLeadingZero(int number) {
        return new ModelValue(
                ModelValue.Kind.NUMBER, (random.nextOneIn(10) ? "0" : "") + number, BigDecimal.valueOf(number));
    }

    private ModelValue corruptRandomly(ModelValue value) {
        if (random.nextOneIn(badValueOdds)) {
            return ModelValue.of("12,5O");
        }
        return random.nextOneIn(12) ? random.pickOneOf(ModelValue.NULL, ModelValue.of("NA")) : value;
    }

    private ModelValue nextNumber() {
        String fraction = random.nextOneIn(3) ? "" : "." + random.nextDigits(1 + random.nextInt(maxDigits));
        String digits = maxDigits > 9 && random.nextOneIn(4)
                ? random.pickFrom(BOUNDARY_NUMBERS)
                : random.nextDigits(1 + random.nextInt(maxDigits)) + fraction;
        String text = random.pickOneOf("", "", "", "-", "-", "+")
                + digits
                + (random.nextOneIn(20) ? random.pickOneOf("e3", "E-2") : "");
        BigDecimal value = new BigDecimal(text);
        String grouped = String.format(Locale.ROOT, "%,." + Math.max(1, value.scale()) + "f", value);
        return new ModelValue(ModelValue.Kind.NUMBER, random.nextOneIn(20) ? grouped : text, value);
    }

    private ModelValue nextWord() {
        return random.nextOneIn(10) ? ModelValue.NULL : ModelValue.of(random.pickFrom(WORDS));
    }

    private ModelValue nextDate() {
        boolean hasTime = random.nextOneIn(3);
        LocalDateTime time = LocalDateTime.of(random.pickOneOf(1969, 2015, 2015, 2016), 1, 1, 0, 0)
                .plusDays(random.nextInt(70))
                .plusSeconds(hasTime ? random.nextInt(86_400) : 0);
        String pattern = random.pickOneOf("uuuu-MM-dd", "uuuu-MM-dd", "uuuu/M/d", "uuuu年M月d日", "d MMM uuuu");
        return new ModelValue(
                ModelValue.Kind.DATE,
                DateTimeFormatter.ofPattern(pattern + (hasTime ? " HH:mm:ss" : ""), Locale.US)
                        .format(time),
                BigDecimal.valueOf(time.toEpochSecond(ZoneOffset.UTC)));
    }

    private ModelValue nextAnyValue() {
        return switch (random.nextInt(5)) {
            case 0 -> nextNumber();
            case 1 -> withRandomLeadingZero(random.nextInt(3));
            case 2 -> nextDate();
            default -> nextWord();
        };
    }
}
