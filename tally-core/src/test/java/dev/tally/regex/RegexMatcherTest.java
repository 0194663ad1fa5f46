package dev.tally.regex;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Compares every match and capture with DuckDB, which uses RE2.
class RegexMatcherTest {
    private static final List<String> ATOMS = List.of(
            "a", "b", "ab", "/", "é", "😀", ".", "[^/]", "[ab]", "\\w", "\\d", "\\pL", "[^aé]", "(?i:k)", "(?s:.)",
            "\\.");
    private static final List<String> ANCHORS = List.of("^", "$", "\\b", "\\B", "(?m:^)", "(?m:$)");
    private static final List<String> QUANTIFIERS =
            List.of("", "", "", "*", "+", "?", "*?", "+?", "??", "{2}", "{1,3}", "{0,2}?", "{2,}");
    private static final List<String> ASCII_CHARACTERS = List.of("a", "a", "b", "/", "1", " ", "\n", "K", ".");
    private static final List<String> CHARACTERS = Stream.concat(
                    ASCII_CHARACTERS.stream(), Stream.of("é", "😀", "\u212A", "\u0301"))
            .toList();

    private final Random random = new Random(1);
    private final Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");

    RegexMatcherTest() throws SQLException {}

    @AfterEach
    void closeConnection() throws SQLException {
        duckDb.close();
    }

    @Test
    void randomPatternsHaveTheCapturesOfRe2() throws SQLException {
        for (int round = 0; round < 500 * Integer.getInteger("tally.rounds", 1); round++) {
            String pattern = createPattern(0);
            // RE2's \B also matches between the bytes of one character.
            List<String> alphabet = pattern.contains("\\B") ? ASCII_CHARACTERS : CHARACTERS;
            List<String> texts =
                    Stream.generate(() -> createText(alphabet)).limit(30).toList();
            Re2Oracle.assertAgrees(duckDb, pattern, texts);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"(?:(a)|(b)|\\n)+", "(?m)^(a?)", "(a+)+(c)", "(a*)c|(a)", "(.*?)(b*)$", "\\b(\\w)"})
    void longTextsHaveTheCapturesOfRe2(String pattern) throws SQLException {
        Re2Oracle.assertAgrees(
                duckDb, pattern, List.of("ab".repeat(100_000) + "\n", "a".repeat(1000), "a b\n".repeat(9000)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a(?i)*b",
                "ba*(?i)*",
                "(a|b){2}(?s)+?c",
                "\\Qba\\E+\\Q\\E{2}",
                "(a*)(?s){2,}.",
                "(?i)a(?-i)+b|A",
                "a\\Q\\E+"
            })
    void repetitionAfterFlagsAppliesToThePrecedingElement(String pattern) throws SQLException {
        Re2Oracle.assertAgrees(duckDb, pattern, List.of("aaB", "Aab\n", "b", ""));
    }

    /// A quadratic algorithm would need about 10^11 steps for each pattern.
    @ParameterizedTest
    @ValueSource(strings = {"a*b|a", "(aa)*b|a", "(a*)*b|a", "\\Ba*b|a"})
    void searchesThatReadPastTheirMatchFindEveryMatch(String pattern) {
        assertThat(Re2Oracle.replaceMatches(new Regex(pattern, "").createMatcher(), 0, "a".repeat(500_000)))
                .isEqualTo("<a>".repeat(500_000));
    }

    private String pickRandom(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private String createText(List<String> alphabet) {
        return Stream.generate(() -> pickRandom(alphabet))
                .limit(random.nextInt(14))
                .collect(Collectors.joining());
    }

    private String createPattern(int depth) {
        StringBuilder pattern = new StringBuilder();
        for (int count = 1 + random.nextInt(3); count > 0; count--) {
            pattern.append(
                    switch (random.nextInt(depth > 1 ? 6 : 10)) {
                        case 0 -> pickRandom(ANCHORS);
                        case 6, 7 -> "(" + createPattern(depth + 1) + ")" + pickRandom(QUANTIFIERS);
                        case 8 ->
                            "(" + createPattern(depth + 1) + "|" + createPattern(depth + 1) + ")"
                                    + pickRandom(QUANTIFIERS);
                        case 9 -> "(?:" + createPattern(depth + 1) + "|)" + pickRandom(QUANTIFIERS);
                        default -> pickRandom(ATOMS) + pickRandom(QUANTIFIERS);
                    });
        }
        return pattern.toString();
    }
}
