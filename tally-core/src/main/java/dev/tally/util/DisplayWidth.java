package dev.tally.util;

import com.ibm.icu.lang.UCharacter;
import com.ibm.icu.lang.UProperty;
import com.ibm.icu.text.BreakIterator;
import com.ibm.icu.util.ULocale;

/// Measures and truncates text in terminal columns.
public final class DisplayWidth {
    private static final char EMOJI_SELECTOR = 0xFE0F;
    private static final char FIRST_IDEOGRAPH = 0x4E00;
    private static final char LAST_IDEOGRAPH = 0x9FFF;

    private DisplayWidth() {}

    /// Returns `text` if its display width is at most `maxWidth`; otherwise the grapheme clusters that fit,
    /// followed by an ellipsis.
    public static String truncate(String text, int maxWidth) {
        if (getDisplayWidth(text) <= maxWidth) {
            return text;
        }
        if (text.chars().allMatch(character -> character <= '~')) {
            return text.substring(0, Math.max(0, maxWidth - 1)) + "…";
        }
        BreakIterator clusters = createClusterIterator(text);
        int start = 0;
        for (int remainingWidth = maxWidth - 1, end = clusters.next();
                end != BreakIterator.DONE;
                start = end, end = clusters.next()) {
            remainingWidth -= getClusterWidth(text.substring(start, end));
            if (remainingWidth < 0) {
                break;
            }
        }
        return text.substring(0, start) + "…";
    }

    /// Returns the number of terminal columns that sanitized `text` occupies.
    public static int getDisplayWidth(String text) {
        int width = 0;
        for (int index = 0; index < text.length(); index++) {
            // Loading ICU takes longer than a small job, so the most common characters are measured without it.
            char character = text.charAt(index);
            if (character <= '~' || character == '…') {
                width++;
            } else if (character >= FIRST_IDEOGRAPH && character <= LAST_IDEOGRAPH) {
                width += 2;
            } else {
                return sumClusterWidths(text);
            }
        }
        return width;
    }

    private static int sumClusterWidths(String text) {
        BreakIterator clusters = createClusterIterator(text);
        int width = 0;
        for (int start = 0, end = clusters.next(); end != BreakIterator.DONE; start = end, end = clusters.next()) {
            width += getClusterWidth(text.substring(start, end));
        }
        return width;
    }

    private static BreakIterator createClusterIterator(String text) {
        BreakIterator clusters = BreakIterator.getCharacterInstance(ULocale.ROOT);
        clusters.setText(text);
        return clusters;
    }

    private static int getClusterWidth(String cluster) {
        int firstCodePoint = cluster.codePointAt(0);
        int eastAsianWidth = UCharacter.getIntPropertyValue(firstCodePoint, UProperty.EAST_ASIAN_WIDTH);
        if (eastAsianWidth == UCharacter.EastAsianWidth.WIDE
                || eastAsianWidth == UCharacter.EastAsianWidth.FULLWIDTH
                || UCharacter.hasBinaryProperty(firstCodePoint, UProperty.EMOJI_PRESENTATION)
                || (cluster.indexOf(EMOJI_SELECTOR) > 0
                        && UCharacter.hasBinaryProperty(firstCodePoint, UProperty.EMOJI))) {
            return 2;
        }
        return (int) cluster.codePoints().filter(DisplayWidth::hasNonZeroWidth).count();
    }

    private static boolean hasNonZeroWidth(int codePoint) {
        int type = UCharacter.getType(codePoint);
        return type != UCharacter.NON_SPACING_MARK && type != UCharacter.ENCLOSING_MARK && type != UCharacter.FORMAT;
    }
}
