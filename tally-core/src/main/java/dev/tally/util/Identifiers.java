package dev.tally.util;

import static java.util.stream.Collectors.joining;

import java.text.Normalizer;
import java.util.Collection;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/// Matches identifiers, and formats names and values for messages.
public final class Identifiers {
    private static final int MAX_QUOTED_LENGTH = 60;

    private Identifiers() {}

    /// Returns the key by which column names match: lowercase NFC, without surrounding whitespace or a BOM.
    public static String canonicalize(String name) {
        int from = 0;
        int to = name.length();
        while (from < to && isBlank(name.charAt(from))) {
            from++;
        }
        while (from < to && isBlank(name.charAt(to - 1))) {
            to--;
        }
        return normalizeNfc(name.substring(from, to)).toLowerCase(Locale.ROOT);
    }

    private static boolean isBlank(char character) {
        return Utf8.isWhitespace(character) || character == '\uFEFF';
    }

    /// Returns `text` in Unicode NFC.
    public static String normalizeNfc(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) >= 0x300) {
                return Normalizer.normalize(
                        text.length() < CombiningMarks.MIN_RUN_LENGTH ? text : CombiningMarks.sortLongRuns(text),
                        Normalizer.Form.NFC);
            }
        }
        return text;
    }

    /// Returns the 0-based column index for a `name` such as `c1` or `c2`, or -1.
    public static int parseColumnIndex(String name) {
        if (name.length() < 2 || name.length() > 8 || (name.charAt(0) | 0x20) != 'c' || name.charAt(1) == '0') {
            return -1;
        }
        for (int i = 1; i < name.length(); i++) {
            if (name.charAt(i) < '0' || name.charAt(i) > '9') {
                return -1;
            }
        }
        return Integer.parseInt(name, 1, name.length(), 10) - 1;
    }

    public static String formatPositionalName(int columnIndex) {
        return "c" + (columnIndex + 1);
    }

    /// Returns `text` quoted, with line breaks escaped, and truncated to `MAX_QUOTED_LENGTH` code points.
    public static String quote(String text) {
        boolean truncated = text.codePointCount(0, text.length()) > MAX_QUOTED_LENGTH;
        String displayed = truncated ? text.substring(0, text.offsetByCodePoints(0, MAX_QUOTED_LENGTH)) + "..." : text;
        return '"' + displayed.replace("\n", "\\n").replace("\r", "\\r").replace("\t", "\\t") + '"';
    }

    /// Formats the first 20 `names` for a message.
    public static String formatList(Collection<String> names) {
        String displayed = names.stream().limit(20).map(Identifiers::quote).collect(joining(", "));
        return names.isEmpty()
                ? "none"
                : names.size() > 20 ? displayed + " and " + (names.size() - 20) + " more" : displayed;
    }

    /// Returns the candidate with the smallest edit distance to `name`, if it is close enough to be a typo.
    public static Optional<String> findClosestMatch(String name, Collection<String> candidates) {
        String canonicalName = canonicalize(name);
        String closest = null;
        int minDistance = Math.max(1, (canonicalName.length() + 1) / 3) + 1;
        for (String candidate : candidates) {
            int distance = Math.abs(candidate.length() - canonicalName.length()) > minDistance
                    ? minDistance
                    : computeEditDistance(canonicalName, canonicalize(candidate));
            if (distance < minDistance && distance < canonicalName.length()) {
                closest = candidate;
                minDistance = distance;
            }
        }
        return Optional.ofNullable(closest);
    }

    /// Returns the edit distance, counting a transposition of adjacent characters as one edit.
    public static int computeEditDistance(String left, String right) {
        int[] secondPreviousRow = new int[right.length() + 1];
        int[] previousRow = IntStream.rangeClosed(0, right.length()).toArray();
        for (int i = 1; i <= left.length(); i++) {
            int[] row = new int[previousRow.length];
            row[0] = i;
            for (int j = 1; j < row.length; j++) {
                int substitutionCost = left.charAt(i - 1) == right.charAt(j - 1) ? 0 : 1;
                row[j] = Math.min(Math.min(previousRow[j], row[j - 1]) + 1, previousRow[j - 1] + substitutionCost);
                if (i > 1
                        && j > 1
                        && left.charAt(i - 1) == right.charAt(j - 2)
                        && left.charAt(i - 2) == right.charAt(j - 1)) {
                    row[j] = Math.min(row[j], secondPreviousRow[j - 2] + 1);
                }
            }
            secondPreviousRow = previousRow;
            previousRow = row;
        }
        return previousRow[right.length()];
    }
}
