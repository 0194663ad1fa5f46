package dev.tally.format.json;

import dev.tally.type.DecimalParser;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.util.SwarBytes;
import dev.tally.util.Utf8;

/// Scans JSON strings, numbers and literals. Unsupported input fails the step and falls back to the full parser.
final class JsonScalarScanner {
    private static final long BACKSLASHES = SwarBytes.broadcast('\\');
    private static final long NULL = SwarBytes.getLong(SwarBytes.toPaddedArray("null"), 0);
    private static final long TRUE = SwarBytes.getLong(SwarBytes.toPaddedArray("true"), 0);
    private static final long FALSE = SwarBytes.getLong(SwarBytes.toPaddedArray("false"), 0);

    /// For each byte, its hexadecimal digit value, and its meaning after a backslash; -1 if invalid.
    private static final byte[] HEX_VALUES = new byte[256];

    private static final byte[] ESCAPE_VALUES = new byte[256];

    static {
        for (int value = 0; value < HEX_VALUES.length; value++) {
            int escape = "\"\\/bfnrt".indexOf(value);
            ESCAPE_VALUES[value] = (byte) (escape < 0 ? -1 : "\"\\/\b\f\n\r\t".charAt(escape));
            HEX_VALUES[value] = (byte) Character.digit(value, 16);
        }
    }

    private JsonScalarScanner() {}

    /// Appends the content of a well-formed string to `out`. An unpaired surrogate becomes U+FFFD.
    static void unescape(byte[] bytes, int from, int to, PaddedByteBuffer out) {
        for (int offset = from; offset < to; ) {
            if (bytes[offset] != '\\') {
                int end = SwarBytes.indexOf(bytes, offset, to, '\\');
                out.add(bytes, offset, end - offset);
                offset = end;
                continue;
            }
            char first = (char) decodeEscape(bytes, offset);
            offset = findEscapeEnd(bytes, offset);
            char second =
                    bytes[offset] == '\\' && Character.isSurrogate(first) ? (char) decodeEscape(bytes, offset) : 0;
            if (Character.isSurrogatePair(first, second)) {
                Utf8.encode(Character.toCodePoint(first, second), out);
                offset = findEscapeEnd(bytes, offset);
            } else {
                Utf8.encode(Character.isSurrogate(first) ? 0xFFFD : first, out);
            }
        }
    }

    /// Returns the end offset of the number, `true`, `false` or `null` at `start`, or -1.
    static int findNumberOrLiteralEnd(byte[] bytes, int start) {
        if (bytes[start] <= '9') {
            return findNumberEnd(bytes, bytes[start] == '-' ? start + 1 : start);
        }
        long word = SwarBytes.getLong(bytes, start);
        boolean isNullOrTrue = (int) word == NULL || (int) word == TRUE;
        return isNullOrTrue ? start + 4 : SwarBytes.maskLowBytes(word, 5) == FALSE ? start + 5 : -1;
    }

    /// Returns the number of bytes in `word` before the first quote, backslash or control character.
    static int countPlainBytes(long word) {
        return Long.numberOfTrailingZeros(markSpecialBytes(word) & ~word & SwarBytes.HIGH_BITS) >>> 3;
    }

    /// Sets the high bit of each quote, backslash and control character, and of no other ASCII byte before the first.
    static long markSpecialBytes(long word) {
        // With this bit flipped, a quote directly follows the control characters.
        return ((word ^ SwarBytes.ONES * 2) - SwarBytes.ONES * '!') | ((word ^ BACKSLASHES) - SwarBytes.ONES);
    }

    /// Returns the offset of the quote that ends the string content at `from`, or -1 if it is malformed.
    static int findClosingQuote(byte[] bytes, int from) {
        for (int offset = from; ; ) {
            int length = countPlainBytes(SwarBytes.getLong(bytes, offset));
            offset += length;
            if (length < 8) {
                if (bytes[offset] != '\\' || decodeEscape(bytes, offset) < 0) {
                    return bytes[offset] == '"' ? offset : -1;
                }
                offset = findEscapeEnd(bytes, offset);
            }
        }
    }

    /// Returns the character that the escape at `offset` encodes, or a negative value if it is malformed.
    private static int decodeEscape(byte[] bytes, int offset) {
        if (bytes[offset + 1] != 'u') {
            return ESCAPE_VALUES[bytes[offset + 1] & 0xFF];
        }
        int character = 0;
        for (int digit = 2; digit < 6; digit++) {
            character = character << 4 | HEX_VALUES[bytes[offset + digit] & 0xFF];
        }
        return character;
    }

    private static int findEscapeEnd(byte[] bytes, int offset) {
        return offset + (bytes[offset + 1] == 'u' ? 6 : 2);
    }

    private static int findNumberEnd(byte[] bytes, int from) {
        int integerEnd = DecimalParser.skipDigits(bytes, from);
        int end = bytes[integerEnd] == '.' ? DecimalParser.skipDigits(bytes, integerEnd + 1) : integerEnd;
        if (integerEnd == from || end == integerEnd + 1 || (bytes[from] == '0' && integerEnd > from + 1)) {
            return -1;
        }
        return (bytes[end] | 0x20) == 'e' ? findExponentEnd(bytes, end + 1) : end;
    }

    private static int findExponentEnd(byte[] bytes, int from) {
        int digitsStart = bytes[from] == '-' || bytes[from] == '+' ? from + 1 : from;
        int end = DecimalParser.skipDigits(bytes, digitsStart);
        return end > digitsStart ? end : -1;
    }
}
