package dev.tally.expression;

import dev.tally.type.Decimals;
import dev.tally.util.DontInline;
import dev.tally.util.FastPath;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.SelectionVector;

/// Arithmetic kernels for vectors with a common scale and bounded magnitudes. Overflow is impossible and nulls are
/// zero, so the loops cover every row up to the last selected one and the JIT vectorizes them. Each returns false, with
/// no effect, if its operands do not qualify.
final class FixedScaleKernels {
    private static final int COMPACT_BITS = 62;

    /// A value with this many bits has at most [Decimals#PRECISION] digits.
    private static final int MAX_EXACT_QUOTIENT_BITS = 49;

    private FixedScaleKernels() {}

    /// Returns an upper bound on the bit length of `values` after rescaling to `scale`.
    private static int getBitsAtScale(DecimalVector values, int scale) {
        return values.getMagnitudeBits() + (10 * (scale - values.getNonNullScale()) + 2) / 3;
    }

    private static boolean canAlignScales(DecimalVector left, DecimalVector right) {
        int scale = Math.max(left.getNonNullScale(), right.getNonNullScale());
        return Math.min(left.getNonNullScale(), right.getNonNullScale()) >= 0
                && Math.max(getBitsAtScale(left, scale), getBitsAtScale(right, scale)) < COMPACT_BITS;
    }

    /// Completes `out`, whose values have `scale` and at most the bit length of `magnitudes`, with the operands'
    /// nulls.
    private static void finishResult(
            DecimalVector left,
            DecimalVector right,
            int scale,
            long magnitudes,
            SelectionVector rows,
            DecimalVector out) {
        out.setCommonScale(scale, magnitudes, rows);
        if (!left.hasCommonScale() || !right.hasCommonScale()) {
            copyNulls(left.scales, right.scales, rows.getEndIndex(), out);
            out.declareNulls();
        }
    }

    @DontInline
    private static void copyNulls(byte[] leftScales, byte[] rightScales, int endIndex, DecimalVector out) {
        long[] values = out.unscaledValues;
        byte[] scales = out.scales;
        for (int row = 0; row < endIndex; row++) {
            int nullMask = (leftScales[row] | rightScales[row]) >> Byte.SIZE;
            values[row] &= ~nullMask;
            scales[row] = (byte) ((scales[row] & ~nullMask) | (DecimalVector.NULL & nullMask));
        }
    }

    static boolean add(DecimalVector left, int sign, DecimalVector right, SelectionVector rows, DecimalVector out) {
        if (!tryAddValues(left, sign, right, rows, out)) {
            return false;
        }
        int scale = Math.max(left.getNonNullScale(), right.getNonNullScale());
        finishResult(
                left,
                right,
                scale,
                1L << Math.max(getBitsAtScale(left, scale), getBitsAtScale(right, scale)),
                rows,
                out);
        return true;
    }

    private static boolean tryAddValues(
            DecimalVector left, int sign, DecimalVector right, SelectionVector rows, DecimalVector out) {
        assert left.satisfiesCommonScale(rows) && right.satisfiesCommonScale(rows);
        if (!canAlignScales(left, right) || !FastPath.FIXED_SCALE_ARITHMETIC.tryUse()) {
            return false;
        }
        int scale = Math.max(left.getNonNullScale(), right.getNonNullScale());
        addScaled(
                left.unscaledValues,
                Decimals.powerOfTen(scale - left.getNonNullScale()),
                right.unscaledValues,
                sign * Decimals.powerOfTen(scale - right.getNonNullScale()),
                out.unscaledValues,
                rows.getEndIndex());
        return true;
    }

    private static void addScaled(
            long[] left, long leftFactor, long[] right, long rightFactor, long[] out, int endIndex) {
        for (int row = 0; row < endIndex; row++) {
            out[row] = left[row] * leftFactor + right[row] * rightFactor;
        }
    }

    static boolean multiply(DecimalVector left, DecimalVector right, SelectionVector rows, DecimalVector out) {
        assert left.satisfiesCommonScale(rows) && right.satisfiesCommonScale(rows);
        int scale = left.getNonNullScale() + right.getNonNullScale();
        if (Math.min(left.getNonNullScale(), right.getNonNullScale()) < 0
                || left.getMagnitudeBits() + right.getMagnitudeBits() >= COMPACT_BITS
                || scale > Decimals.MAX_SCALE
                || !FastPath.FIXED_SCALE_ARITHMETIC.tryUse()) {
            return false;
        }
        long[] leftValues = left.unscaledValues;
        long[] rightValues = right.unscaledValues;
        long[] products = out.unscaledValues;
        for (int row = 0, endIndex = rows.getEndIndex(); row < endIndex; row++) {
            products[row] = leftValues[row] * rightValues[row];
        }
        finishResult(left, right, scale, (1L << (left.getMagnitudeBits() + right.getMagnitudeBits())) - 1, rows, out);
        return true;
    }

    /// Divides by 10^`exponent`, as for cents or milliseconds.
    static boolean divideByPowerOfTen(DecimalVector values, int exponent, SelectionVector rows, DecimalVector out) {
        if (!values.hasCommonScale()
                || values.getMagnitudeBits() > MAX_EXACT_QUOTIENT_BITS
                || values.getCommonScale() + exponent > Decimals.MAX_SCALE
                || !FastPath.FIXED_SCALE_ARITHMETIC.tryUse()) {
            return false;
        }
        System.arraycopy(values.unscaledValues, 0, out.unscaledValues, 0, rows.getEndIndex());
        out.setCommonScale(values.getCommonScale() + exponent, (1L << values.getMagnitudeBits()) - 1, rows);
        return true;
    }

    /// @param less the result, 1 or 0, where `left` is less than `right`; likewise `equal` and `greater`
    static boolean compare(
            DecimalVector left,
            DecimalVector right,
            long less,
            long equal,
            long greater,
            SelectionVector rows,
            DecimalVector out) {
        if (!tryAddValues(left, -1, right, rows, out)) {
            return false;
        }
        long[] values = out.unscaledValues;
        for (int row = 0, endIndex = rows.getEndIndex(); row < endIndex; row++) {
            long difference = values[row];
            values[row] = equal ^ ((difference >>> 63) & (less ^ equal)) ^ ((-difference >>> 63) & (greater ^ equal));
        }
        finishResult(left, right, 0, 1, rows, out);
        return true;
    }

    static boolean not(DecimalVector values, SelectionVector rows, DecimalVector out) {
        boolean applicable = values.hasCommonScale() && FastPath.FIXED_SCALE_ARITHMETIC.tryUse();
        if (applicable) {
            long[] source = values.unscaledValues;
            long[] target = out.unscaledValues;
            for (int row = 0, endIndex = rows.getEndIndex(); row < endIndex; row++) {
                target[row] = source[row] ^ 1;
            }
            out.setCommonScale(0, 1, rows);
        }
        return applicable;
    }
}
