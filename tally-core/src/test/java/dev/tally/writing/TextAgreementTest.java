package dev.tally.writing;

import static dev.tally.writing.OutputFixtures.createJob;
import static dev.tally.writing.OutputFixtures.queryDuckDb;
import static dev.tally.writing.OutputFixtures.readBack;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.tally.DataException;
import dev.tally.InvalidJobException;
import dev.tally.util.Identifiers;
import java.sql.SQLException;
import java.text.Normalizer;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Regular expressions and substring searches against DuckDB, which uses RE2.
class TextAgreementTest {
    private static final List<String> TEXTS = List.of(
            "МОСКВА Straße ΣΑΣ",
            "a_b c[d]{2}&e-f",
            "aab\nab",
            "x{,2}a{b}^\\.",
            "a\013b\tc\fd\re",
            "张三 12 é😀 aAb",
            // More matches than SafeRE searches for in one text.
            "aab ab\n[c]{,2}-& Москва_é😀\013\t1A".repeat(300));

    static Stream<String> listPatterns() {
        return """
                (?i)москва (?i:σ)+ (?i)a(?-i)b (?i)[^a] (a(?i)a|B)b (?i:A)a [[:word:]]+ [[:^space:]]+ [[:punct:]]
                [^[:^alpha:]b] [:alpha:] (?U)a+ (?U)a+? (?U:a*)b (?U)a{1,2} b$ (?m)b$ (?m)^. ^. (?s)b. b. [^[]+ [[] []a] [^]a]
                [a&&b] [a-c-e] [\\d-x] [a-] { a{b} x{,2} } ] a{2} a{1,}b a{01} \\s \\S+ [\\s\\d] [^\\S\\n] \\v \\w+ \\W
                \\pL+ \\PL \\p{Cyrillic} \\p{^Han} \\P{^Han} \\p{Any} \\pC \\141 \\011 \\x61 \\x{1F600} \\Q[d]\\E \\Q{,
                \\_ \\ba b\\b (?P<first_name>a+)(b) a*b|a a* a*? (a|ab)(c|b)? (?:)a| .\\z \\A. (a+|b)* \\^*a
                """.lines().flatMap(line -> Stream.of(line.split(" ")));
    }

    @ParameterizedTest
    @MethodSource("listPatterns")
    void regexFunctionsAgreeWithDuckDb(String pattern) throws SQLException {
        String replacement = pattern.matches(".*\\((\\?P|[^?]).*") ? "<\\0\\1>" : "<\\0>";
        assertAgreesWithDuckDb(
                TEXTS,
                "regexp_extract(x, '%s') || '|' || regexp_replace(x, '%s', '%s', 'g')"
                        .formatted(pattern, pattern, replacement));
    }

    @Test
    void dollarDoesNotMatchBeforeATrailingNewline() throws SQLException {
        assertAgreesWithDuckDb(List.of("ab\n", "ab"), "regexp_replace(x, 'b$', '-')");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a**",
                "a*+",
                "*a",
                "(a",
                "a)",
                "[a",
                "[b-a]",
                "(a)\\1",
                "(?=a)",
                "(?<!a)",
                "a{1001}",
                "a{2,1}",
                "(?x)a",
                "\\y",
                "a\\",
                "[[:foo:]]",
                "\\p{Foo}",
                "\\x{110000}"
            })
    void invalidPatternIsRejectedAsInDuckDb(String pattern) {
        String call = "regexp_matches('a', '" + pattern + "')";
        assertThatExceptionOfType(SQLException.class).isThrownBy(() -> queryDuckDb("select " + call));
        assertThatExceptionOfType(InvalidJobException.class)
                .isThrownBy(() -> readBack(createJob(TEXTS).select(call + " as x")))
                .withMessageContaining("is not valid");
    }

    @Test
    void inputPatternHasRe2Syntax() {
        assertThat(readBack(createJob(List.of("a_b[c"))
                        .header(false)
                        .pattern("(?P<x>[[:word:]]+)[[]")
                        .skipBadRows()))
                .containsExactly("a_b");
    }

    @Test
    void longNeedlesAndLikePatternsAgreeWithDuckDb() throws SQLException {
        Random random = new Random(1);
        List<String> texts = IntStream.range(0, 60)
                .mapToObj(_ -> random.ints(600, 0, 90)
                        .mapToObj(value -> value == 0 ? "é" : "a")
                        .collect(joining()))
                .toList();
        String run = "a".repeat(70);
        assertAgreesWithDuckDb(texts, "replace(x, '@é', '-') || split_part(x, '@é@', 2)".replace("@", run));
        for (String pattern : List.of("%@é@%é%", "@%@", "%@_é%_", "_%é@%%@", "%é_@", "_".repeat(600))) {
            assertAgreesWithDuckDb(texts, "if(x like '" + pattern.replace("@", run) + "', 'yes', 'no')");
        }
    }

    /// A quadratic algorithm would need about 10^12 steps for each of these.
    @Test
    void repetitiveTextIsSearchedToItsEnd() {
        List<String> text = List.of("a".repeat(2_000_000));
        String needle = "substr(x, 1000000) || 'b'";
        assertThat(readBack(createJob(text)
                        .let(needle + " as y")
                        .select(
                                "contains(x, y) or x like '%' || y or x like '%' || y || '%' or replace(x, y, '') != split_part(x, y, 1)"
                                        + " or regexp_replace(x || 'c', 'a*b|a', '', 'g') != 'c' as x")))
                .containsExactly("false");
    }

    @Test
    void likePatternPastItsLimitIsRejected() {
        assertThatExceptionOfType(DataException.class)
                .isThrownBy(() ->
                        readBack(createJob(List.of("a".repeat(1_000_000))).select("x like '%_' || x || '%' as x")))
                .withMessageContaining("the limit of");
    }

    @Test
    void longRunsOfCombiningMarksNormalizeAsInTheJdk() {
        int[] marks = {0x301, 0x316, 0x323, 0x344, 0x327, 0xF73, 0x1D165, 0x5B0, 0x93E};
        Random random = new Random(1);
        for (String base : List.of("", "a", "ệ", "한")) {
            String run = random.ints(600, 0, marks.length)
                    .mapToObj(index -> Character.toString(marks[index]))
                    .collect(joining());
            String text = base + run + base + run;
            assertThat(Identifiers.normalizeNfc(text)).isEqualTo(Normalizer.normalize(text, Normalizer.Form.NFC));
        }
        assertThat(Identifiers.normalizeNfc("x" + "\u0301\u0316".repeat(500_000)))
                .isEqualTo("x" + "\u0316".repeat(500_000) + "\u0301".repeat(500_000));
    }

    private static void assertAgreesWithDuckDb(List<String> texts, String expression) throws SQLException {
        String values = texts.stream().map(text -> "('" + text + "')").collect(joining(", "));
        List<String> expected = queryDuckDb("select " + expression + " from (values " + values + ") t(x)");
        assertThat(readBack(createJob(texts).select(expression + " as x")))
                .as(expression)
                .isEqualTo(expected);
    }
}
