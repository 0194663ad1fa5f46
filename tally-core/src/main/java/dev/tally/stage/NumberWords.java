package dev.tally.stage;

import dev.tally.type.PlainDecimals;
import dev.tally.vector.BytesVector;

/// Packs a column's index and a number into a non-negative word, from which the number's text could be restored. So
/// two values are equal exactly if their words are.
final class NumberWords {
    /// The result for a value that has no word.
    static final long NONE = -1;

    private static final int COLUMN_BITS = 10;
    static final int MAX_COLUMNS = 1 << COLUMN_BITS;

    private static final int SCALE_BITS = 4;
    private static final int VALUE_SHIFT = COLUMN_BITS + SCALE_BITS;
    private static final long VALUE_BIAS = 1L << (Long.SIZE - 2 - VALUE_SHIFT);

    /// A number of this length has a digit before its separator, so its scale fits.
    private static final int MAX_LENGTH = 1 << SCALE_BITS;

    private NumberWords() {}

    /// Returns [#NONE] unless the text is a number without a leading zero, a bare separator or a sign before zero.
    ///
    /// @param usualScale the scale to try first, from 0 to 7
    /// @param scratch has an element at `row`
    static long encode(int column, BytesVector text, int row, byte separator, int usualScale, long[] scratch) {
        byte[] bytes = text.bytes;
        int start = text.offsets[row];
        int length = text.lengths[row];
        int scale = usualScale;
        long value = PlainDecimals.parseFixedScale(bytes, start, length, scale, separator, true, true);
        if (value == PlainDecimals.NO_MATCH) {
            scale = length <= 0 || length > MAX_LENGTH
                    ? -1
                    : PlainDecimals.parse(bytes, start, length, separator, scratch, row);
            if (scale < 0) {
                return NONE;
            }
            value = scratch[row];
        }
        // The sign of a negative zero is not skipped, and so fails the test for a digit.
        int digitStart = start + (int) (value >>> 63);
        boolean isCanonical = bytes[digitStart] >= '0'
                && bytes[start + length - 1] >= '0'
                && (digitStart + 1 == start + length || PlainDecimals.testLeadingZero(bytes, digitStart) >= 0);
        return isCanonical && Math.abs(value) < VALUE_BIAS
                ? (value + VALUE_BIAS) << VALUE_SHIFT | (long) scale << COLUMN_BITS | column
                : NONE;
    }

    static int getColumn(long word) {
        return (int) word & (MAX_COLUMNS - 1);
    }

    static int getScale(long word) {
        return (int) (word >>> COLUMN_BITS) & ((1 << SCALE_BITS) - 1);
    }

    static long getUnscaledValue(long word) {
        return (word >>> VALUE_SHIFT) - VALUE_BIAS;
    }
}
