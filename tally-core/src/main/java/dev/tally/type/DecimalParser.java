package dev.tally.type;

import dev.tally.util.PaddedByteBuffer;
import dev.tally.util.SwarBytes;
import dev.tally.util.Utf8;
import java.math.BigDecimal;

/// Parses decimal numbers. [#parseUpTo8Bytes] and [#parseUpTo24Bytes] are fast paths for digits with an optional
/// decimal separator; [#parseAscii] has the full grammar, with grouping separators and exponents.
public final class DecimalParser extends ValueParser {
    private static final long ASCII_ZEROS = SwarBytes.ONES * '0';

    private final ValueFormat.DecimalSeparator separatorStyle;
    private final byte decimalSeparator;
    private final byte groupingSeparator;
    private final PaddedByteBuffer asciiBuffer = new PaddedByteBuffer();

    public DecimalParser(ValueFormat.DecimalSeparator separatorStyle) {
        this.separatorStyle = separatorStyle;
        decimalSeparator = (byte) (separatorStyle == ValueFormat.DecimalSeparator.COMMA ? ',' : '.');
        groupingSeparator = (byte) (separatorStyle == ValueFormat.DecimalSeparator.COMMA ? '.' : ',');
    }

    /// Parses an unsigned number of 1 to 8 bytes into `unscaledValues` at `row`. Returns its scale, or -1 unless it
    /// consists of digits and an optional `decimalSeparator`.
    public static int parseUpTo8Bytes(
            byte[] bytes, int start, int length, byte decimalSeparator, long[] unscaledValues, int row) {
        long values = (SwarBytes.getLong(bytes, start) ^ ASCII_ZEROS) << (64 - 8 * length);
        long nonDigitMask = getNonDigitMask(values);
        // The lowest bit of the first non-digit byte, or 0.
        long separatorBit = (nonDigitMask & -nonDigitMask) >>> 7;
        long digitValues = values ^ separatorBit * ((decimalSeparator ^ '0') & 0xFF);
        long integerDigits = digitValues & (separatorBit - 1) & (-separatorBit >> 63);
        unscaledValues[row] = parseEightDigits(digitValues + (integerDigits << 8) - integerDigits);
        boolean simple = (getNonDigitMask(digitValues) | (digitValues & separatorBit * 0xFF)) == 0
                && (length > 1 || nonDigitMask == 0);
        return simple ? (Long.numberOfLeadingZeros(separatorBit) >>> 3) & 7 : -1;
    }

    private static long getNonDigitMask(long values) {
        return ((values + SwarBytes.ONES * 0x76) | values) & SwarBytes.HIGH_BITS;
    }

    /// Returns true if the text cannot be a number: it starts with a letter, a Han or Cyrillic character, or a year
    /// such as `2015-0`.
    public static boolean isDefinitelyNotNumber(byte[] bytes, int start, int length) {
        int first = bytes[start] & 0xFF;
        if (first > '9') {
            return first != 0xC2 && (first < 0xE1 || first > 0xE3) && first != 0xEF;
        }
        // Without a digit after it, the hyphen may be a trailing minus, as in `3.10-`.
        return length > 5
                && bytes[start + 4] == '-'
                && Utf8.isAsciiDigit(bytes[start + 3])
                && Utf8.isAsciiDigit(bytes[start + 5]);
    }

    /// Combines eight digit values, one per byte with the most significant in the lowest byte, into an integer.
    public static long parseEightDigits(long values) {
        long digitPairs = (values * 2561) >>> 8 & 0x00FF00FF00FF00FFL;
        long digitQuads = (digitPairs * 6553601) >>> 16 & 0x0000FFFF0000FFFFL;
        return (digitQuads * 42949672960001L) >>> 32;
    }

    /// Like [#parseUpTo8Bytes], for 9 to 24 bytes with any separator in the first eight, as in printed
    /// floating-point numbers. It has no loop, because lengths vary unpredictably.
    public static int parseUpTo24Bytes(
            byte[] bytes, int start, int length, byte decimalSeparator, long[] unscaledValues, int row) {
        if (length <= 8 || length > 24) {
            return -1;
        }
        int parsedScale = parseUpTo8Bytes(bytes, start, 8, decimalSeparator, unscaledValues, row);
        int remainingLength = length - 8;
        int middleLength = (remainingLength - 8) & ((8 - remainingLength) >> 31);
        long middle = (SwarBytes.getLong(bytes, start + 8) ^ ASCII_ZEROS)
                << (32 - 4 * middleLength)
                << (32 - 4 * middleLength);
        long last = (SwarBytes.getLong(bytes, start + 8 + middleLength) ^ ASCII_ZEROS)
                << (-8 * (remainingLength - middleLength));
        long leadingValue = unscaledValues[row];
        long shifted = leadingValue * Decimals.powerOfTen(remainingLength);
        unscaledValues[row] = shifted + parseEightDigits(middle) * 100_000_000 + parseEightDigits(last);
        long overflowBits = Math.multiplyHigh(leadingValue, Decimals.powerOfTen(remainingLength))
                | (shifted | unscaledValues[row]) >>> 62;
        if ((getNonDigitMask(middle) | getNonDigitMask(last) | overflowBits | parsedScale >> 31) != 0) {
            return -1;
        }
        return parsedScale > 0 || bytes[start + 7] == decimalSeparator ? parsedScale + remainingLength : 0;
    }

    @Override
    public ParseStatus parse(byte[] bytes, int start, int length) {
        if (length <= 0 || bytes[start] > '9') {
            return ParseStatus.INVALID;
        }
        int end = start + length;
        if (bytes[start] != ' ' && bytes[end - 1] != ' ' && Utf8.isAscii(bytes, start, length)) {
            return parseAscii(bytes, start, end);
        }
        return convertToAscii(bytes, start, end)
                ? parseAscii(asciiBuffer.bytes, 0, asciiBuffer.size)
                : ParseStatus.INVALID;
    }

    /// Copies the trimmed value to `asciiBuffer` as ASCII. Returns false at a character that is invalid in a number.
    private boolean convertToAscii(byte[] bytes, int start, int end) {
        asciiBuffer.size = 0;
        for (int offset = start; offset < end; ) {
            int length = Utf8.getSequenceLength(bytes[offset]);
            int character = Utf8.decode(bytes, offset, length);
            offset += length;
            if (character >= 0xFF01 && character <= 0xFF5E) {
                character -= 0xFF01 - '!';
            } else if (character == '−') {
                character = '-';
            } else if (character == '’') {
                character = '\'';
            } else if (character >= 0x80 && Utf8.isWhitespace(character)) {
                character = ' ';
            }
            if (character < ' ' || (character > '9' && (character | 0x20) != 'e')) {
                return false;
            }
            if (character != ' ' || asciiBuffer.size > 0) {
                asciiBuffer.add(character);
            }
        }
        while (asciiBuffer.size > 0 && asciiBuffer.bytes[asciiBuffer.size - 1] == ' ') {
            asciiBuffer.size--;
        }
        return asciiBuffer.size > 0;
    }

    /// Parses a sign, grouped integer digits, a fraction and an exponent.
    private ParseStatus parseAscii(byte[] text, int start, int end) {
        int from = skipSign(text, start, end);
        unscaledValue = 0;
        int offset = accumulateDigits(text, from, end);
        int digitCount = offset - from;
        byte separator = peek(text, offset, end);
        int groupCount = 0;
        if (separator == groupingSeparator || separator == ' ' || separator == '\'') {
            int groupLength = digitCount;
            if (digitCount == 0 || digitCount > 3 || text[from] == '0') {
                return ParseStatus.INVALID;
            }
            for (; peek(text, offset, end) == separator; groupCount++) {
                groupLength = accumulateDigits(text, offset + 1, end) - offset - 1;
                // Indian digit grouping has groups of two before the last.
                if (groupLength != 3 && (groupLength != 2 || separator != ',')) {
                    return ParseStatus.INVALID;
                }
                digitCount += groupLength;
                offset += 1 + groupLength;
            }
            if (groupLength != 3) {
                return ParseStatus.INVALID;
            }
        }
        if (separatorStyle == ValueFormat.DecimalSeparator.UNKNOWN
                && groupCount == 1
                && separator == ','
                && offset == end) {
            return ParseStatus.AMBIGUOUS;
        }
        long parsedScale = 0;
        if (peek(text, offset, end) == decimalSeparator) {
            int fractionLength = accumulateDigits(text, offset + 1, end) - offset - 1;
            parsedScale = fractionLength;
            digitCount += fractionLength;
            offset += 1 + fractionLength;
        }
        long value = unscaledValue;
        if (offset < end) {
            int first = skipSign(text, offset + 1, end);
            unscaledValue = 0;
            if ((text[offset] | 0x20) != 'e' || first == end || accumulateDigits(text, first, end) < end) {
                return ParseStatus.INVALID;
            }
            parsedScale +=
                    (text[offset + 1] == '-' ? 1 : -1) * Math.min(unscaledValue & Long.MAX_VALUE, Integer.MAX_VALUE);
        }
        if (digitCount == 0) {
            return ParseStatus.INVALID;
        }
        return tryStoreCompact(value, parsedScale, text[start] == '-')
                ? ParseStatus.COMPACT
                : storeBigDecimal(text, start, digitCount, parsedScale);
    }

    private static byte peek(byte[] text, int offset, int end) {
        return offset < end ? text[offset] : 0;
    }

    private static int skipSign(byte[] text, int offset, int end) {
        return offset < end && (text[offset] == '-' || text[offset] == '+') ? offset + 1 : offset;
    }

    /// Accumulates the digits at `from` into [#unscaledValue], which becomes -1 on overflow. Returns their end offset.
    private int accumulateDigits(byte[] text, int from, int end) {
        for (int offset = from; ; offset += 8) {
            long values = SwarBytes.getLong(text, offset) ^ ASCII_ZEROS;
            int length = Math.min(end - offset, Long.numberOfTrailingZeros(getNonDigitMask(values)) >>> 3);
            long accumulated = Decimals.multiply(unscaledValue, Decimals.powerOfTen(length))
                    + parseEightDigits(values << (32 - 4 * length) << (32 - 4 * length));
            unscaledValue = (unscaledValue | accumulated) >>> 62 == 0 ? accumulated : -1;
            if (length < 8) {
                return offset + length;
            }
        }
    }

    private boolean tryStoreCompact(long value, long parsedScale, boolean negative) {
        if (value < 0 || Math.abs(parsedScale) > Decimals.MAX_SCALE) {
            return false;
        }
        unscaledValue = Decimals.scaleUp(negative ? -value : value, (int) Math.max(0, -parsedScale));
        scale = (int) Math.max(0, parsedScale);
        return Decimals.isCompact(unscaledValue);
    }

    /// Stores the first `digitCount` digits from `start` as a `BigDecimal`.
    private ParseStatus storeBigDecimal(byte[] text, int start, int digitCount, long parsedScale) {
        if (Math.abs(parsedScale) > Decimals.MAX_DIGITS || digitCount - parsedScale > Decimals.MAX_DIGITS) {
            return ParseStatus.TOO_LONG;
        }
        char[] digitChars = new char[digitCount];
        for (int offset = start, size = 0; size < digitCount; offset++) {
            digitChars[size] = (char) text[offset];
            size += text[offset] >= '0' ? 1 : 0;
        }
        BigDecimal magnitude = new BigDecimal(digitChars).scaleByPowerOfTen((int) -parsedScale);
        bigValue = text[start] == '-' ? magnitude.negate() : magnitude;
        return ParseStatus.BIG;
    }

    /// Returns the offset of the first non-digit at or after `from`.
    public static int skipDigits(byte[] text, int from) {
        for (int offset = from; ; offset += 8) {
            long nonDigitMask = getNonDigitMask(SwarBytes.getLong(text, offset) ^ ASCII_ZEROS);
            if (nonDigitMask != 0) {
                return offset + (Long.numberOfTrailingZeros(nonDigitMask) >>> 3);
            }
        }
    }
}
