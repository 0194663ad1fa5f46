package dev.tally.exec.output;

import dev.tally.format.text.NonDataLines;

/// Converts CSV rows to a delimiter that has several bytes, or that may occur in a number.
final class DelimiterRewriter {
    private DelimiterRewriter() {}

    /// Replaces the commas between the fields of `csvRow`, which ends in LF, and quotes each field that contains a
    /// character of `delimiter`.
    static String rewriteRow(String csvRow, String delimiter) {
        StringBuilder row = new StringBuilder();
        boolean inQuotes = false;
        boolean hasDelimiterCharacter = false;
        for (int start = 0, index = 0; index < csvRow.length(); index++) {
            char character = csvRow.charAt(index);
            inQuotes ^= character == '"';
            if (inQuotes || (character != ',' && character != '\n')) {
                hasDelimiterCharacter |= delimiter.indexOf(character) >= 0;
                continue;
            }
            // Consecutive spaces are read as one delimiter.
            boolean needsQuotes =
                    start == index ? delimiter.equals(" ") : hasDelimiterCharacter && csvRow.charAt(start) != '"';
            // The delimiter could complete a rule line, such as `---::`.
            boolean mayStartRule = start == 0 && consistsOfRuleCharacters(csvRow.substring(0, index) + delimiter);
            String quote = needsQuotes || mayStartRule ? "\"" : "";
            row.append(quote).append(csvRow, start, index).append(quote).append(character == ',' ? delimiter : "\n");
            start = index + 1;
            hasDelimiterCharacter = false;
        }
        return row.toString();
    }

    private static boolean consistsOfRuleCharacters(String text) {
        return text.chars()
                .allMatch(character -> character == ' ' || NonDataLines.RULE_CHARACTERS.indexOf(character) >= 0);
    }
}
