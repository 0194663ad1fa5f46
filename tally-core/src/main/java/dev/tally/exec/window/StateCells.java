package dev.tally.exec.window;

import dev.tally.util.PaddedByteBuffer;
import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.Vector;

/// Stores values in the state words of a hash table, two words each. A cell that is all zero has no text allocated.
///
/// A decimal is its unscaled value and its scale. Text is its bytes, or their offset in `longTexts`, and then its
/// length, the capacity at that offset, and its literal flag.
final class StateCells {
    static final int WORD_COUNT = 2;

    /// A value can be repeated in each row of a batch, so longer ones are refused.
    private static final int MAX_TEXT_LENGTH = 1 << 10;

    private static final int CAPACITY_SHIFT = 32;
    private static final int LITERAL_SHIFT = 48;

    private final PaddedByteBuffer longTexts = new PaddedByteBuffer();

    long getRetainedBytes() {
        return longTexts.size;
    }

    /// Returns false if the value is a big decimal or too long.
    boolean tryStore(Vector values, int row, long[] states, int cell) {
        if (values instanceof DecimalVector numbers) {
            states[cell] = numbers.unscaledValues[row];
            states[cell + 1] = numbers.scales[row];
            return numbers.scales[row] != DecimalVector.BIG;
        }
        BytesVector text = (BytesVector) values;
        int rawLength = BytesVector.getRawLength(text.lengths[row]);
        long capacity = getCapacity(states, cell);
        if (capacity == 0 && rawLength <= Long.BYTES) {
            states[cell] = SwarBytes.getLong(text.bytes, text.offsets[row]);
        } else if (rawLength > MAX_TEXT_LENGTH) {
            return false;
        } else {
            if (rawLength > capacity) {
                capacity = Math.max(rawLength, 2 * capacity);
                states[cell] = longTexts.size;
                longTexts.ensureCapacity((int) capacity);
                longTexts.size += (int) capacity;
            }
            System.arraycopy(text.bytes, text.offsets[row], longTexts.bytes, (int) states[cell], rawLength);
        }
        states[cell + 1] = Integer.toUnsignedLong(text.lengths[row])
                | capacity << CAPACITY_SHIFT
                | (text.isLiteral(row) ? 1L : 0L) << LITERAL_SHIFT;
        return true;
    }

    private static int getCapacity(long[] states, int cell) {
        return (char) (states[cell + 1] >>> CAPACITY_SHIFT);
    }

    /// Copies a cell to `row` of `out`. Text is appended to the buffer of `out`.
    void load(long[] states, int cell, Vector out, int row) {
        if (out instanceof DecimalVector numbers) {
            numbers.set(row, states[cell], (int) states[cell + 1]);
            return;
        }
        BytesVector text = (BytesVector) out;
        int length = (int) states[cell + 1];
        if (getCapacity(states, cell) == 0) {
            SwarBytes.putLong(text.ensureCapacity(Long.BYTES), text.size, states[cell]);
            text.setSlice(row, text.size, length);
            // A constant step, so that the next row's store need not wait for this cell to be loaded.
            text.size += Long.BYTES;
        } else {
            text.set(row, longTexts.bytes, (int) states[cell], length);
        }
        text.setLiteral(row, states[cell + 1] >>> LITERAL_SHIFT != 0);
    }

    /// Compares the non-null `row` of `text` with the non-null text in a cell, as unsigned bytes.
    int compareText(BytesVector text, int row, long[] states, int cell) {
        int length = text.lengths[row];
        int cellLength = (int) states[cell + 1];
        if (getCapacity(states, cell) > 0) {
            return SwarBytes.compare(
                    text.bytes, text.offsets[row], length, longTexts.bytes, (int) states[cell], cellLength);
        }
        int order = Long.compareUnsigned(
                Long.reverseBytes(SwarBytes.maskLowBytes(SwarBytes.getLong(text.bytes, text.offsets[row]), length)),
                Long.reverseBytes(SwarBytes.maskLowBytes(states[cell], cellLength)));
        return order != 0 ? order : length - cellLength;
    }
}
