package dev.tally.exec.aggregate;

import dev.tally.util.DontInline;
import dev.tally.util.FastPath;
import dev.tally.util.FastPathBackoff;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.DictionaryIds;
import dev.tally.vector.SelectionVector;
import org.jspecify.annotations.Nullable;

/// Gives numbers and dates of one scale dictionary ids by arithmetic, while they are evenly spaced in a small range,
/// as identifiers, hours and days are. The id of `base + n * step` is `n + 1`, and that of null is 0.
final class IntegerRangeIds {
    private static final int MIN_SIZE = 64;

    private final int[] ids;
    private final int maxSize;
    private final FastPathBackoff backoff = new FastPathBackoff(FastPath.INTEGER_GROUPING);

    /// Replaced with the range.
    private @Nullable DictionaryIds encoding;

    /// The extremes of the unscaled values that the range was fitted to, and the greatest common divisor of their
    /// differences, which is 0 while they are all equal.
    private long minValue;

    private long maxValue;
    private long divisor;
    private int scale;
    private long base;

    /// The number of steps, a power of two.
    private int size;

    /// The inverse modulo 2^64 of the step's odd factor, and the exponent of its other factor. Multiplying by the one
    /// and rotating by the other divides a multiple of the step, and makes any other value large.
    private long stepInverse;

    private int stepShift;

    /// @param maxSize the limit for the number of ids
    IntegerRangeIds(int capacity, int maxSize) {
        ids = new int[capacity];
        this.maxSize = maxSize;
    }

    /// Whether to call [#findIds] for a batch of `rowCount` rows.
    boolean isActive(int rowCount) {
        return backoff.isActive(rowCount);
    }

    /// Makes the next batch start a new range.
    void reset() {
        encoding = null;
    }

    /// Returns ids for `rows` alone, or null if their values fit no range.
    @Nullable
    DictionaryIds findIds(DecimalVector values, SelectionVector rows) {
        if ((encoding != null && tryEncode(values, rows)) || (tryFitRange(values, rows) && tryEncode(values, rows))) {
            FastPath.INTEGER_GROUPING.recordUse();
            return encoding;
        }
        reset();
        backoff.recordResult(rows.count, rows.count);
        return null;
    }

    private boolean tryEncode(DecimalVector values, SelectionVector rows) {
        long[] unscaledValues = values.unscaledValues;
        byte[] scales = values.scales;
        int[] target = ids;
        long origin = base;
        long inverse = stepInverse;
        int shift = stepShift;
        int expectedScale = scale;
        long indexBits = 0;
        int scaleDifferences = 0;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            int presentMask = (DecimalVector.NULL - scales[row]) >> 31;
            long index = Long.rotateRight((unscaledValues[row] - origin) * inverse, shift) & presentMask;
            indexBits |= index;
            scaleDifferences |= (scales[row] ^ expectedScale) & presentMask;
            target[row] = (int) index - presentMask;
        }
        return scaleDifferences == 0 && (indexBits & -size) == 0;
    }

    /// Extends the range to the values of `rows`, with room on both sides.
    @DontInline
    private boolean tryFitRange(DecimalVector values, SelectionVector rows) {
        boolean isEmpty = encoding == null;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            long value = values.unscaledValues[row];
            if (isEmpty && values.scales[row] >= 0) {
                isEmpty = false;
                scale = values.scales[row];
                minValue = maxValue = value;
                divisor = 0;
            }
            if (!values.isNull(row)) {
                divisor = computeGcd(divisor, Math.abs(value - minValue));
                minValue = Math.min(minValue, value);
                maxValue = Math.max(maxValue, value);
            }
        }
        long step = Math.max(1, divisor);
        long stepCount = (maxValue - minValue) / step;
        if (isEmpty || stepCount >= maxSize / 2) {
            return false;
        }
        size = Math.max(MIN_SIZE, Integer.highestOneBit((int) stepCount * 3 + 1));
        base = minValue - (size - stepCount) / 2 * step;
        stepShift = Long.numberOfTrailingZeros(step);
        stepInverse = invertOdd(step >> stepShift);
        encoding = new DictionaryIds(new Object(), size + 1, ids);
        return true;
    }

    private static long computeGcd(long first, long second) {
        return second == 0 ? first : computeGcd(second, first % second);
    }

    /// Each of Newton's steps doubles the number of correct bits, from three.
    private static long invertOdd(long value) {
        long inverse = value;
        for (int bits = 3; bits < Long.SIZE; bits *= 2) {
            inverse *= 2 - value * inverse;
        }
        return inverse;
    }
}
