package dev.tally.exec.aggregate;

import dev.tally.hash.BytesHashTable;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;

/// The lexicographically smallest byte string. A state packs the value's offset in `valueBuffer` and its length plus 1.
/// Each value is preceded by its capacity, which doubles on overflow so that repeated replacement wastes little memory.
final class MinBytesAccumulator implements Accumulator {
    private final PaddedByteBuffer valueBuffer = new PaddedByteBuffer();

    private final BytesHashTable table;
    private final int offset;

    MinBytesAccumulator(BytesHashTable table, int offset) {
        this.table = table;
        this.offset = offset;
    }

    @Override
    public void add(Vector vector, SelectionVector rows, int[] entries) {
        long[] states = table.getEntries();
        BytesVector values = (BytesVector) vector;
        for (int i = 0; !values.isAllNull() && i < rows.count; i++) {
            int row = rows.rowIndexes[i];
            if (!values.isNull(row)) {
                add(values.bytes, values.offsets[row], values.lengths[row], states, entries[i] + offset);
            }
        }
    }

    private void add(byte[] bytes, int start, int length, long[] states, int stateIndex) {
        int storedOffset = (int) (states[stateIndex] >>> 32);
        int storedLength = (int) states[stateIndex] - 1;
        if (storedLength < 0
                || SwarBytes.compare(bytes, start, length, valueBuffer.bytes, storedOffset, storedLength) < 0) {
            storeValue(bytes, start, length, states, stateIndex);
        }
    }

    private void storeValue(byte[] bytes, int start, int length, long[] states, int stateIndex) {
        int storedOffset = (int) (states[stateIndex] >>> 32);
        int storedLength = (int) states[stateIndex] - 1;
        if (storedLength < 0 || length > SwarBytes.getInt(valueBuffer.bytes, storedOffset - Integer.BYTES)) {
            int capacity = storedLength < 0 ? length : 2 * length;
            SwarBytes.putInt(valueBuffer.ensureCapacity(Integer.BYTES + capacity), valueBuffer.size, capacity);
            storedOffset = valueBuffer.size + Integer.BYTES;
            valueBuffer.size = storedOffset + capacity;
        }
        System.arraycopy(bytes, start, valueBuffer.bytes, storedOffset, length);
        states[stateIndex] = (long) storedOffset << 32 | (length + 1);
    }

    @Override
    public void read(int[] entries, int count, Vector vector) {
        BytesVector out = (BytesVector) vector;
        out.bytes = valueBuffer.bytes;
        for (int row = 0; row < count; row++) {
            long state = table.getEntries()[entries[row] + offset];
            out.setSlice(row, (int) (state >>> 32), (int) state - 1);
        }
    }

    @Override
    public long getRetainedBytes() {
        return valueBuffer.size;
    }

    @Override
    public void clear() {
        valueBuffer.size = 0;
    }
}
