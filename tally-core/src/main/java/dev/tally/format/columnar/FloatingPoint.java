package dev.tally.format.columnar;

import dev.tally.type.Decimals;
import dev.tally.vector.DecimalVector;
import java.math.BigDecimal;

/// Converts binary floating-point values to the shortest decimals that round-trip.
final class FloatingPoint {
    /// Two decimals of at most 15 digits never round to the same `double`, so one that round-trips is the shortest.
    private static final double MAX_DOUBLE_UNSCALED = 1e15;

    /// The same bound for `float`.
    private static final double MAX_FLOAT_UNSCALED = 1e6;

    /// Powers of ten up to this exponent are exact as `float`, so dividing by one rounds correctly.
    private static final int MAX_SHARED_SCALE = 10;

    /// Powers of ten up to this exponent are exact as `double`.
    private static final int MAX_EXACT_SCALE = 22;

    /// Far above the rounding error of a distance. A comparison that is closer is left to the JDK.
    private static final double TIE_MARGIN = 1e-9;

    private static final double LOG10_2 = Math.log10(2);

    private final boolean isFloat;
    private final double maxUnscaled;

    /// The scale that the previous values needed. Sharing it gives a vector a common scale.
    private int sharedScale;

    private double sharedPower = 1;

    /// @param isFloat whether the values are widened `float`s
    FloatingPoint(boolean isFloat) {
        this.isFloat = isFloat;
        maxUnscaled = isFloat ? MAX_FLOAT_UNSCALED : MAX_DOUBLE_UNSCALED;
    }

    /// Stores `value` at the shared scale, or returns false if that does not represent it.
    boolean tryConvertAtSharedScale(double value, int row, DecimalVector out) {
        double unscaled = Math.rint(value * sharedPower);
        out.set(row, (long) unscaled, sharedScale);
        return Math.abs(unscaled) < maxUnscaled
                && (isFloat ? (float) unscaled / (float) sharedPower : unscaled / sharedPower) == value;
    }

    /// Stores the finite `value`, and adopts its scale if it has few digits.
    void convert(double value, int row, DecimalVector out) {
        if (!tryConvertExactly(value, row, out)) {
            out.set(row, toDecimal(value, isFloat));
        }
        int scale = out.scales[row];
        if (scale >= 0 && scale <= MAX_SHARED_SCALE && Math.abs(out.unscaledValues[row]) < maxUnscaled) {
            sharedScale = scale;
            sharedPower = Decimals.doublePowerOfTen(scale);
        }
    }

    /// The values that round to `value` form an interval of one ulp. At the largest scale where that is at most one
    /// unit wide, it contains at most one integer, which is then the shortest decimal. Otherwise the nearest
    /// integer at the next scale is.
    private boolean tryConvertExactly(double value, int row, DecimalVector out) {
        double ulp = isFloat ? Math.ulp((float) value) : Math.ulp(value);
        int scale = (int) Math.floor(-Math.getExponent(ulp) * LOG10_2);
        // The interval of a power of two is asymmetric.
        if (scale < 0 || scale >= MAX_EXACT_SCALE || Double.doubleToRawLongBits(value) << 12 == 0) {
            return false;
        }
        for (int lastScale = scale + 1; scale <= lastScale; scale++) {
            double power = Decimals.doublePowerOfTen(scale);
            double product = value * power;
            double integerPart = Math.rint(product);
            double remainder = (product - integerPart) + Math.fma(value, power, -product);
            double carry = Math.rint(remainder);
            double distance = Math.abs(remainder - carry);
            double maxDistance = Math.min(1, ulp * power) / 2;
            if (Math.abs(distance - maxDistance) < TIE_MARGIN) {
                return false;
            }
            if (distance < maxDistance) {
                setWithoutTrailingZeros((long) integerPart + (long) carry, scale, row, out);
                return true;
            }
        }
        return false;
    }

    private static void setWithoutTrailingZeros(long unscaled, int scale, int row, DecimalVector out) {
        long digits = unscaled;
        int remainingScale = scale;
        for (; remainingScale > 0 && digits % 10 == 0; remainingScale--) {
            digits /= 10;
        }
        out.set(row, digits, remainingScale);
    }

    static BigDecimal toDecimal(double value, boolean isFloat) {
        return (isFloat ? new BigDecimal(Float.toString((float) value)) : BigDecimal.valueOf(value))
                .stripTrailingZeros();
    }
}
