package dev.tally.type;

import dev.tally.util.SwarBytes;

/// Parses numbers that have only a minus sign, digits and a decimal separator, without a loop. The vectorized kernels
/// and the generated loops share these methods, and leave any other format to [AmountParser].
public final class PlainDecimals {
    /// The result for text that is not in the expected form.
    public static final long NO_MATCH = Long.MIN_VALUE;

    /// A byte that never occurs in UTF-8.
    public static final byte NO_SEPARATOR = -1;

    private static final long ASCII_ZEROS = SwarBytes.ONES * '0';

    private PlainDecimals() {}

    /// Returns the decimal separator, or [#NO_SEPARATOR] if it varies, in which case only integers match.
    public static byte getSeparator(ValueFormat.DecimalSeparator style) {
        if (style == ValueFormat.DecimalSeparator.EITHER) {
            return NO_SEPARATOR;
        }
        return (byte) (style == ValueFormat.DecimalSeparator.COMMA ? ',' : '.');
    }

    /// Returns a negative value if the text at `start` begins with a zero and another digit.
    public static long testLeadingZero(byte[] bytes, int start) {
        return ((SwarBytes.getLong(bytes, start) ^ ASCII_ZEROS) & 0xF0FF) - 1;
    }

    /// Returns the unscaled value of a number with exactly `scale` fraction digits, or [#NO_MATCH]. It is fastest
    /// if the last four arguments are constant.
    ///
    /// @param scale from 0 to 7
    /// @param isLong whether to accept 16 bytes rather than 8
    public static long parseFixedScale(
            byte[] bytes, int start, int length, int scale, byte separator, boolean isSigned, boolean isLong) {
        long first = SwarBytes.getLong(bytes, start) ^ ASCII_ZEROS;
        long negative = 0;
        if (isSigned) {
            // Replace the sign with a leading zero.
            negative = (((first & 0xFF) ^ ('-' ^ '0')) - 1) >> 63;
            first ^= negative & ('-' ^ '0');
        }
        if (length + (int) negative < 1 || length > (isLong ? 16 : 8)) {
            return NO_MATCH;
        }
        long last = first << (-8 * length);
        long value = 0;
        if (isLong && length > 8) {
            if ((((last + SwarBytes.ONES * 0x76) | last) & SwarBytes.HIGH_BITS) != 0) {
                return NO_MATCH;
            }
            value = DecimalParser.parseEightDigits(last) * (scale == 0 ? 100_000_000 : 10_000_000);
            last = SwarBytes.getLong(bytes, start + length - 8) ^ ASCII_ZEROS;
        }
        long separatorBit = scale == 0 ? 0 : 1L << (56 - 8 * scale);
        last ^= separatorBit * (separator ^ '0');
        if ((((last + SwarBytes.ONES * 0x76 + separatorBit * 9) | last) & SwarBytes.HIGH_BITS) != 0) {
            return NO_MATCH;
        }
        long integerDigits = scale == 0 ? 0 : last & (separatorBit - 1);
        value += DecimalParser.parseEightDigits(last + (integerDigits << 8) - integerDigits);
        return (value ^ negative) - negative;
    }

    /// Stores the unscaled value in `unscaledValues` at `index`, and returns its scale, or -1 if it does not match.
    public static int parse(byte[] bytes, int start, int length, byte separator, long[] unscaledValues, int index) {
        int first = bytes[start] & 0xFF;
        int negative = ((first ^ '-') - 1) >>> 31;
        int digitLength = length - negative;
        int scale = first > '9'
                ? -1
                : ((digitLength - 1) & ~7) == 0
                        ? DecimalParser.parseUpTo8Bytes(
                                bytes, start + negative, digitLength, separator, unscaledValues, index)
                        : DecimalParser.parseUpTo24Bytes(
                                bytes, start + negative, digitLength, separator, unscaledValues, index);
        unscaledValues[index] = (unscaledValues[index] ^ -negative) + negative;
        return scale;
    }

    /// Returns the value at `minScale` or at its own scale, whichever is larger, or [#NO_MATCH]. Stores the excess of
    /// that scale over `minScale` in `extraScales` at `index`.
    public static long parseWithMinScale(
            byte[] bytes, int start, int length, int minScale, byte separator, long[] extraScales, int index) {
        int valueScale = parse(bytes, start, length, separator, extraScales, index);
        long value = extraScales[index];
        int shift = Math.max(0, minScale - valueScale);
        extraScales[index] = Math.max(0, valueScale - minScale);
        return valueScale < 0 ? NO_MATCH : Decimals.multiply(value, Decimals.powerOfTen(shift));
    }

    /// Returns the value at `scale`, or [#NO_MATCH] if it has more fraction digits or a magnitude of more than
    /// `bits`.
    public static long parseAndRescale(
            byte[] bytes, int start, int length, int scale, byte separator, int bits, long[] scratch) {
        int valueScale = parse(bytes, start, length, separator, scratch, 0);
        if (valueScale < 0 || valueScale > scale) {
            return NO_MATCH;
        }
        long value = Decimals.scaleUp(scratch[0], scale - valueScale);
        return Math.abs(value) >>> bits == 0 ? value : NO_MATCH;
    }
}
