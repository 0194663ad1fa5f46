package dev.tally.type;

import dev.tally.util.SwarBytes;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Arrays;

/// Exact decimal arithmetic. A compact decimal is an unscaled `long` and a scale; a big decimal is a `BigDecimal`.
public final class Decimals {
    /// The maximum number of digits on either side of the decimal point.
    public static final int MAX_DIGITS = 1000;

    /// The maximum compact scale. With the two tags for big and null values, a serialized scale fits in five bits.
    public static final int MAX_SCALE = 29;

    /// The significant digits of a quotient or square root.
    public static final int PRECISION = 15;

    /// The buffer size that is sufficient to format any compact decimal.
    public static final int MAX_FORMATTED_LENGTH = 40;

    private static final MathContext DIVISION_CONTEXT = new MathContext(PRECISION, RoundingMode.HALF_EVEN);
    private static final long ASCII_ZEROS = SwarBytes.ONES * '0';

    /// Entries above 10^18 overflow, and are correct modulo 2^64.
    private static final long[] POWERS_OF_TEN = new long[64];

    private static final double[] DOUBLE_POWERS_OF_TEN = new double[POWERS_OF_TEN.length];

    private static final double[] INVERSE_POWERS_OF_TEN = new double[Decimal128.MAX_SCALE + 1];

    static {
        for (int exponent = 0; exponent < INVERSE_POWERS_OF_TEN.length; exponent++) {
            INVERSE_POWERS_OF_TEN[exponent] = Math.pow(10, -exponent);
        }
        Arrays.setAll(DOUBLE_POWERS_OF_TEN, exponent -> Math.pow(10, exponent));
        POWERS_OF_TEN[0] = 1;
        for (int exponent = 1; exponent < POWERS_OF_TEN.length; exponent++) {
            POWERS_OF_TEN[exponent] = POWERS_OF_TEN[exponent - 1] * 10;
        }
    }

    private Decimals() {}

    public static long powerOfTen(int exponent) {
        return POWERS_OF_TEN[exponent & 63];
    }

    public static double doublePowerOfTen(int exponent) {
        return DOUBLE_POWERS_OF_TEN[exponent & 63];
    }

    /// Returns 10^-`exponent`, for an `exponent` from 0 to [Decimal128#MAX_SCALE].
    public static double inversePowerOfTen(int exponent) {
        return INVERSE_POWERS_OF_TEN[exponent];
    }

    /// Returns whether `unscaledValue` fits in 63 bits, so that adding two such values cannot overflow.
    public static boolean isCompact(long unscaledValue) {
        return unscaledValue + (1L << 62) >= 0;
    }

    /// Returns the product, or a non-compact value on overflow.
    public static long multiply(long left, long right) {
        long product = left * right;
        return Math.multiplyHigh(left, right) == product >> 63 ? product : Long.MIN_VALUE;
    }

    /// Returns `unscaledValue` times 10^`exponent`, or a non-compact value on overflow.
    public static long scaleUp(long unscaledValue, int exponent) {
        return exponent <= 18 ? multiply(unscaledValue, powerOfTen(exponent)) : Long.MIN_VALUE;
    }

    public static int compare(long left, int leftScale, long right, int rightScale) {
        int scale = Math.max(leftScale, rightScale);
        long shiftedLeft = scaleUp(left, scale - leftScale);
        long shiftedRight = scaleUp(right, scale - rightScale);
        if (isCompact(shiftedLeft) && isCompact(shiftedRight)) {
            return Long.compare(shiftedLeft, shiftedRight);
        }
        // Only one operand was rescaled. It overflowed, so unless it is zero it has the larger magnitude.
        if (isCompact(shiftedRight)) {
            return left == 0 ? -Long.signum(right) : Long.signum(left);
        }
        return right == 0 ? Long.signum(left) : -Long.signum(right);
    }

    /// Returns the number of decimal digits of the non-negative `value`; 0 for zero.
    public static int countDigits(long value) {
        int estimate = ((64 - Long.numberOfLeadingZeros(value)) * 1233) >>> 12;
        return estimate + (int) ((powerOfTen(estimate) - 1 - value) >>> 63);
    }

    public static boolean isWithinLimit(BigDecimal value) {
        return (long) value.precision() - value.scale() <= MAX_DIGITS
                && (value.scale() <= MAX_DIGITS || value.stripTrailingZeros().scale() <= MAX_DIGITS);
    }

    /// Returns the quotient, rounded once to 15 significant digits, or to an integer if that retains more.
    public static BigDecimal divide(BigDecimal dividend, BigDecimal divisor) {
        BigDecimal quotient = dividend.divide(divisor, DIVISION_CONTEXT);
        return quotient.scale() >= 0 ? quotient : dividend.divide(divisor, 0, RoundingMode.HALF_EVEN);
    }

    /// Returns the square root of a positive quotient, rounded once as in [#divide].
    public static BigDecimal sqrtOfQuotient(BigDecimal dividend, BigDecimal divisor) {
        int magnitude = (dividend.precision() - dividend.scale()) - (divisor.precision() - divisor.scale());
        int scale = Math.max(0, PRECISION - magnitude / 2) + 3;
        BigDecimal scaled = dividend.movePointRight(2 * scale);
        BigInteger floor =
                scaled.divide(divisor, 0, RoundingMode.DOWN).toBigInteger().sqrt();
        // A sticky digit of 1 represents the truncated remainder, so an inexact root is never rounded as a tie.
        boolean exact = new BigDecimal(floor.multiply(floor)).multiply(divisor).compareTo(scaled) == 0;
        BigInteger withStickyDigit = floor.multiply(BigInteger.TEN).add(exact ? BigInteger.ZERO : BigInteger.ONE);
        return divide(new BigDecimal(withStickyDigit, scale + 1), BigDecimal.ONE);
    }

    /// Formats a compact decimal without an exponent, and returns the end offset in `target`.
    public static int format(long unscaledValue, int scale, boolean keepTrailingZeros, byte[] target, int start) {
        target[start] = '-';
        int offset = start + (int) (unscaledValue >>> 63);
        long value = Math.abs(unscaledValue);
        if (value < 100_000_000 && scale < Long.BYTES) {
            return formatShort(value, scale, keepTrailingZeros, target, offset);
        }
        int fractionDigits = scale;
        while (!keepTrailingZeros && fractionDigits > 0 && value % 10 == 0) {
            value /= 10;
            fractionDigits--;
        }
        int length = Math.max(countDigits(value), fractionDigits + 1);
        formatDigits(value, length, target, offset);
        if (fractionDigits == 0) {
            return offset + length;
        }
        int pointOffset = offset + length - fractionDigits;
        if (fractionDigits <= 8) {
            SwarBytes.putLong(target, pointOffset + 1, SwarBytes.getLong(target, pointOffset));
        } else {
            System.arraycopy(target, pointOffset, target, pointOffset + 1, fractionDigits);
        }
        target[pointOffset] = '.';
        return offset + length + 1;
    }

    /// Formats up to eight digits in registers, with no branch on their values.
    private static int formatShort(long value, int scale, boolean keepTrailingZeros, byte[] target, int offset) {
        long digits = formatEightDigits(value);
        long values = digits - ASCII_ZEROS;
        int pointIndex = Long.BYTES - scale;
        int zeroCount = Long.numberOfTrailingZeros(values | 1L << (8 * pointIndex - 8)) >>> 3;
        SwarBytes.putLong(target, offset, digits >>> (8 * zeroCount));
        int pointOffset = offset + pointIndex - zeroCount;
        SwarBytes.putLong(target, pointOffset, digits >>> (8 * pointIndex) << 8 | '.');
        int excess = scale - (keepTrailingZeros ? 0 : Long.numberOfLeadingZeros(values) >>> 3);
        return pointOffset + ((excess + 1) & (-excess >> 31));
    }

    /// Writes `value`, which has at most `length` digits, zero-padded to `length`.
    public static void formatDigits(long value, int length, byte[] target, int offset) {
        if (length <= 8) {
            SwarBytes.putLong(target, offset, formatEightDigits(value) >>> (64 - 8 * length));
        } else {
            formatDigits(value / 100_000_000, length - 8, target, offset);
            SwarBytes.putLong(target, offset + length - 8, formatEightDigits(value % 100_000_000));
        }
    }

    /// Splits `value` into groups of four, two and one digits, dividing all SWAR lanes with one multiplication per
    /// step.
    private static long formatEightDigits(long value) {
        long digitQuads = value / 10_000 | (value % 10_000) << 32;
        long hundreds = ((digitQuads * 10_486) >>> 20) & 0x0000007F0000007FL;
        long digitPairs = hundreds | (digitQuads - hundreds * 100) << 16;
        long tens = ((digitPairs * 103) >>> 10) & 0x000F000F000F000FL;
        return (tens | (digitPairs - tens * 10) << 8) + ASCII_ZEROS;
    }

    public static String format(BigDecimal value, boolean keepTrailingZeros) {
        String text = value.toPlainString();
        int end = text.length();
        if (!keepTrailingZeros && value.scale() > 0) {
            // This is much faster than stripTrailingZeros.
            while (text.charAt(end - 1) == '0') {
                end--;
            }
            end -= text.charAt(end - 1) == '.' ? 1 : 0;
        }
        return text.substring(0, end);
    }
}
