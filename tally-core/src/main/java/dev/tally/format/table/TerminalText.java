package dev.tally.format.table;

/// Formats and sanitizes text for a terminal.
public final class TerminalText {
    private static final char FIRST_CONTROL_PICTURE = '␀';

    private TerminalText() {}

    /// Formats `count` with grouping separators, as in `1,234`. Avoids `String.format`, whose class loading takes
    /// longer than a small job.
    public static String formatCount(long count) {
        StringBuilder digits = new StringBuilder().append(count);
        for (int index = digits.length() - 3; index > 0; index -= 3) {
            digits.insert(index, ',');
        }
        return digits.toString();
    }

    /// Replaces each control, line separator or bidirectional control character in `text` with one visible character.
    public static String sanitize(String text) {
        char[] characters = text.toCharArray();
        for (int index = 0; index < characters.length; index++) {
            char character = characters[index];
            if (character < ' ') {
                characters[index] = (char) (FIRST_CONTROL_PICTURE + character);
            } else if (character > '~' && (character <= 0x9F || isSeparatorOrBidiControl(character))) {
                characters[index] = '�';
            }
        }
        return new String(characters);
    }

    private static boolean isSeparatorOrBidiControl(char character) {
        return character == 0x061C
                || character == 0x200E
                || character == 0x200F
                || (character >= 0x2028 && character <= 0x202E)
                || (character >= 0x2066 && character <= 0x2069);
    }
}
