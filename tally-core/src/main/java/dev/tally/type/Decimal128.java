package dev.tally.type;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;

/// A mutable decimal with a 128-bit two's complement unscaled value, which holds any 38 digits. Kernels reuse instances
/// as registers, so they do not allocate. An operation that returns false has overflowed, and leaves the value
/// undefined; the caller falls back to `BigDecimal`.
public final class Decimal128 {
    /// The scale of the product of two 38-digit fractions.
    public static final int MAX_SCALE = 76;

    /// The largest exponent for which a power of ten fits in a `long`.
    public static final int MAX_LONG_EXPONENT = 18;

    private long high;
    private long low;
    private int scale;

    public long getHigh() {
        return high;
    }

    public long getLow() {
        return low;
    }

    public int getScale() {
        return scale;
    }

    public void set(long newHigh, long newLow, int newScale) {
        assert newScale >= 0 && newScale <= MAX_SCALE : "scale out of range: " + newScale;
        high = newHigh;
        low = newLow;
        scale = newScale;
    }

    /// Returns whether the value has a compact representation; see [Decimals].
    public boolean isCompact() {
        return fitsInLong() && Decimals.isCompact(low) && scale <= Decimals.MAX_SCALE;
    }

    private boolean fitsInLong() {
        return high == low >> 63;
    }

    /// Parses an optional minus sign, digits and at most one `separator`. Returns false for any other text.
    public boolean parse(byte[] bytes, int start, int length, byte separator) {
        int end = start + length;
        boolean negative = length > 0 && bytes[start] == '-';
        int separatorOffset = -1;
        int digitCount = 0;
        long group = 0;
        set(0, 0, 0);
        for (int offset = negative ? start + 1 : start; offset < end; offset++) {
            int digit = bytes[offset] - '0';
            if (digit >= 0 && digit <= 9) {
                group = group * 10 + digit;
                if (++digitCount % MAX_LONG_EXPONENT == 0) {
                    if (!appendDigits(group, MAX_LONG_EXPONENT)) {
                        return false;
                    }
                    group = 0;
                }
            } else if (bytes[offset] == separator && separatorOffset < 0) {
                separatorOffset = offset;
            } else {
                return false;
            }
        }
        scale = separatorOffset < 0 ? 0 : end - separatorOffset - 1;
        return digitCount > 0
                && digitCount <= MAX_SCALE
                && appendDigits(group, digitCount % MAX_LONG_EXPONENT)
                && (!negative || negate());
    }

    private boolean appendDigits(long digits, int digitCount) {
        return multiplyUnscaled(Decimals.powerOfTen(digitCount)) && addUnscaled(0, digits);
    }

    public boolean negate() {
        boolean isMinimum = high == Long.MIN_VALUE && low == 0;
        high = ~high + (low == 0 ? 1 : 0);
        low = -low;
        return !isMinimum;
    }

    /// Adds `other`. Both operands are rescaled to the larger scale.
    public boolean add(Decimal128 other) {
        return increaseScale(other.scale) && other.increaseScale(scale) && addUnscaled(other.high, other.low);
    }

    /// Subtracts `other`, whose value becomes undefined.
    public boolean subtract(Decimal128 other) {
        return other.negate() && add(other);
    }

    /// Multiplies by `other`. One of the unscaled values must fit in a `long`, or the product exceeds 2^126.
    public boolean multiply(Decimal128 other) {
        long factor = other.low;
        if (!other.fitsInLong()) {
            if (!fitsInLong()) {
                return false;
            }
            factor = low;
            high = other.high;
            low = other.low;
        }
        scale += other.scale;
        return scale <= MAX_SCALE && multiplyUnscaled(factor);
    }

    /// Divides by `other`, whose value becomes undefined, rounding as [Decimals#divide] does. Returns false if the
    /// divisor is zero, or the quotient has more than 15 integer digits or is too near a power of ten.
    public boolean divide(Decimal128 other) {
        boolean isNegative = (high ^ other.high) < 0;
        if ((high < 0 && !negate()) || (other.high < 0 && !other.negate()) || (high | other.high) >>> 59 != 0) {
            return false;
        }
        double ratio = toDouble(high, low) / toDouble(other.high, other.low);
        if (ratio == 0 || !Double.isFinite(ratio)) {
            return ratio == 0;
        }
        int exponent = Decimals.PRECISION - 1 - Math.getExponent(ratio) * 1233 / 4096;
        while (shiftDecimalPoint(ratio, exponent) >= 1e15) {
            exponent--;
        }
        exponent += shiftDecimalPoint(ratio, exponent) < 1e14 ? 1 : 0;
        long quotient = (long) shiftDecimalPoint(ratio, exponent);
        int quotientScale = scale - other.scale + exponent;
        if (quotientScale < 0 || quotientScale > MAX_SCALE) {
            return false;
        }
        // The estimate's remainder is at most twice the divisor, so it is exact although the products overflow.
        (exponent < 0 ? other : this).shiftLeftWrapping(Math.abs(exponent));
        addUnscaled(getProductHigh(other.high, other.low, -quotient), other.low * -quotient);
        for (; high < 0; quotient--) {
            addUnscaled(other.high, other.low);
        }
        other.negate();
        for (; isSumNonNegative(high, low, other); quotient++) {
            addUnscaled(other.high, other.low);
        }
        if (Decimals.countDigits(quotient) != Decimals.PRECISION) {
            return false;
        }
        boolean isExact = (high | low) == 0;
        // Twice the remainder, less one unless a tie rounds up.
        addUnscaled(high, low);
        addUnscaled((quotient & 1) - 1, (quotient & 1) - 1);
        quotient += isSumNonNegative(high, low, other) ? 1 : 0;
        for (; isExact && quotientScale > 0 && quotient % 10 == 0; quotientScale--) {
            quotient /= 10;
        }
        set(isNegative ? -1 : 0, isNegative ? -quotient : quotient, quotientScale);
        return true;
    }

    private static double shiftDecimalPoint(double value, int exponent) {
        return value * (exponent < 0 ? Decimals.inversePowerOfTen(-exponent) : Decimals.doublePowerOfTen(exponent));
    }

    private static boolean isSumNonNegative(long high, long low, Decimal128 other) {
        return high + other.high + getCarry(low + other.low, low) >= 0;
    }

    /// Multiplies the unscaled value by 10^`exponent`, modulo 2^128.
    private void shiftLeftWrapping(int exponent) {
        for (int remaining = exponent; remaining > 0; remaining -= MAX_LONG_EXPONENT) {
            multiplyUnscaled(Decimals.powerOfTen(Math.min(remaining, MAX_LONG_EXPONENT)));
        }
    }

    private boolean increaseScale(int minScale) {
        while (scale < minScale) {
            int exponent = Math.min(minScale - scale, MAX_LONG_EXPONENT);
            if (!multiplyUnscaled(Decimals.powerOfTen(exponent))) {
                return false;
            }
            scale += exponent;
        }
        return true;
    }

    private boolean addUnscaled(long otherHigh, long otherLow) {
        long previousHigh = high;
        low += otherLow;
        high += otherHigh + getCarry(low, otherLow);
        return ((previousHigh ^ high) & (otherHigh ^ high)) >= 0;
    }

    private boolean multiplyUnscaled(long factor) {
        boolean fits = productFits(high, low, factor);
        high = getProductHigh(high, low, factor);
        low *= factor;
        return fits;
    }

    /// Returns the carry, 0 or 1, of an unsigned addition of `addend` that produced `sum`.
    public static long getCarry(long sum, long addend) {
        return (long) (Long.compareUnsigned(sum, addend) >>> 31);
    }

    /// Returns the high word of the product of the unsigned `low` and the signed `factor`.
    private static long multiplyHighMixed(long low, long factor) {
        return Math.multiplyHigh(low, factor) + (low >> 63 & factor);
    }

    private static long getProductHigh(long high, long low, long factor) {
        return high * factor + multiplyHighMixed(low, factor);
    }

    /// Returns whether the third word of the 192-bit product is the sign extension of the second.
    private static boolean productFits(long high, long low, long factor) {
        long partial = multiplyHighMixed(low, factor);
        long second = high * factor + partial;
        return Math.multiplyHigh(high, factor) + (partial >> 63) + getCarry(second, partial) == second >> 63;
    }

    /// Compares two values. It takes words rather than registers, because threads may share the vectors that call it.
    public static int compare(
            long leftHigh, long leftLow, int leftScale, long rightHigh, long rightLow, int rightScale) {
        if (leftScale > rightScale) {
            return -compare(rightHigh, rightLow, rightScale, leftHigh, leftLow, leftScale);
        }
        long high = leftHigh;
        long low = leftLow;
        for (int shift = rightScale - leftScale; shift > 0; shift -= MAX_LONG_EXPONENT) {
            long factor = Decimals.powerOfTen(Math.min(shift, MAX_LONG_EXPONENT));
            if (!productFits(high, low, factor)) {
                // The left operand has the larger magnitude.
                return high < 0 ? -1 : 1;
            }
            high = getProductHigh(high, low, factor);
            low *= factor;
        }
        return high != rightHigh ? Long.compare(high, rightHigh) : Long.compareUnsigned(low, rightLow);
    }

    /// Returns a 128-bit integer with a relative error below 2^-51.
    public static double toDouble(long high, long low) {
        // Reading the low word as signed keeps small negative values exact.
        return (high * 0x1p64 + (low >>> 63) * 0x1p64) + low;
    }

    public static BigDecimal toBigDecimal(long high, long low, int scale) {
        return new BigDecimal(
                new BigInteger(ByteBuffer.allocate(2 * Long.BYTES)
                        .putLong(high)
                        .putLong(low)
                        .array()),
                scale);
    }
}
