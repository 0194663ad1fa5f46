package dev.tally.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tally.InvalidJobException;
import dev.tally.regex.Re2Oracle;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;

/// Checks that a pattern which RE2 accepts is accepted, and has RE2's matches and captures. The first line is the
/// pattern, and the rest is the text.
public final class RegexFuzzer {
    /// RE2's `\C` and `\B` match inside a character.
    private static final Pattern KNOWN_DIFFERENCE = Pattern.compile("(?s)\\\\C|\\\\B.*[^\\x00-\\x7F]");

    private static Connection duckDb;

    private RegexFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) throws SQLException {
        String source = new String(input, UTF_8).replace('\0', ' ');
        if (KNOWN_DIFFERENCE.matcher(source).find()) {
            return;
        }
        if (duckDb == null) {
            duckDb = DriverManager.getConnection("jdbc:duckdb:");
        }
        String[] parts = source.split("\n", 2);
        List<String> texts = List.of(parts[parts.length - 1], "ab 12\nK_a");
        try {
            Re2Oracle.assertAgrees(duckDb, parts[0], texts);
        } catch (InvalidJobException e) {
            // RE2 allows two groups with one name, but a name must identify a column.
            if (!e.getMessage().contains("two groups are named")) {
                assertThatThrownBy(() -> Re2Oracle.replaceWithDuckDb(duckDb, parts[0], 0, texts), "%s", e.getMessage())
                        .isInstanceOf(SQLException.class);
            }
        } catch (SQLException e) {
            // tally accepts more patterns than RE2, such as those with Java's four-digit escapes.
            assertThat(e.getMessage()).contains("Invalid Input");
        }
    }
}
