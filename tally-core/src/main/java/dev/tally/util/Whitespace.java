package dev.tally.util;

/// The whitespace that is trimmed from unquoted fields: space, tab, no-break space and ideographic space.
public final class Whitespace {
    private static final int NO_BREAK_SPACE = 0xA0C2;
    private static final int IDEOGRAPHIC_SPACE = 0x8080E3;

    private static final int BYTE_ORDER_MARK = 0xBFBBEF;

    private Whitespace() {}

    /// Returns whether the text starts with a byte-order mark, which is also trimmed at the start of a row.
    public static boolean startsWithBom(byte[] bytes, int start, int end) {
        return end - start >= 3 && (SwarBytes.getInt(bytes, start) & 0xFFFFFF) == BYTE_ORDER_MARK;
    }

    /// Returns the byte length of the whitespace character at `start`, or 0.
    public static int getLeadingSpaceLength(byte[] bytes, int start, int end) {
        int word = (int) SwarBytes.maskLowBytes(SwarBytes.getLong(bytes, start), end - start);
        if ((word & 0xFF) == ' ' || (word & 0xFF) == '\t') {
            return 1;
        }
        return (word & 0xFFFF) == NO_BREAK_SPACE ? 2 : (word & 0xFFFFFF) == IDEOGRAPHIC_SPACE ? 3 : 0;
    }

    /// Returns the byte length of the whitespace character that ends at `end`, or 0.
    public static int getTrailingSpaceLength(byte[] bytes, int start, int end) {
        for (int length = 1; length <= Math.min(3, end - start); length++) {
            if (getLeadingSpaceLength(bytes, end - length, end) == length) {
                return length;
            }
        }
        return 0;
    }
}
