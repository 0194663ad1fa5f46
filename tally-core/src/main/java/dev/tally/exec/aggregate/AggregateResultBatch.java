package dev.tally.exec.aggregate;

import dev.tally.util.DontInline;
import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import dev.tally.vector.RowBatch;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;
import java.util.Arrays;

/// A batch of final groups: one column per key, sliced from the composite key, followed by the accumulator columns.
final class AggregateResultBatch extends RowBatch {
    private static final long ABOVE_QUOTE_BIAS = SwarBytes.broadcast(0x7F - '"');
    private static final long SEPARATORS = SwarBytes.broadcast(AggregationSpec.KEY_SEPARATOR);
    private static final long COMMAS = SwarBytes.broadcast(',');
    private static final long BACKSLASHES = SwarBytes.broadcast('\\');

    private final BytesVector[] keys;
    /// All zero: groups are ordered by their keys.
    private final long[] positions;

    /// For each row, the offset of the next key in its composite key.
    private final int[] cursors;

    private Vector[] states = {};

    AggregateResultBatch(int keyCount, int capacity) {
        super(capacity);
        positions = new long[capacity];
        cursors = new int[capacity];
        keys = new BytesVector[keyCount];
        Arrays.setAll(keys, _ -> new BytesVector(capacity));
    }

    /// @param compositeKeys must own its buffer, as the keys read from a hash table do
    SelectionVector load(BytesVector compositeKeys, Vector[] values, int count) {
        clear();
        states = values;
        int safeDelimiter = needsNoQuoting(compositeKeys) ? ',' : 0;
        System.arraycopy(compositeKeys.offsets, 0, cursors, 0, count);
        for (int keyIndex = 0; keyIndex < keys.length; keyIndex++) {
            BytesVector out = keys[keyIndex].shareBytes(compositeKeys);
            out.setNfc(true);
            out.setSafeDelimiter(safeDelimiter);
            if (out.mayHaveLiterals()) {
                out.setAllLiteral(false);
            }
            sliceKeys(compositeKeys, keyIndex == keys.length - 1, count, out);
        }
        return selectFirst(count);
    }

    @DontInline
    private void sliceKeys(BytesVector compositeKeys, boolean isLast, int count, BytesVector out) {
        byte[] bytes = compositeKeys.bytes;
        for (int row = 0; row < count; row++) {
            int start = cursors[row];
            int end = isLast ? compositeKeys.offsets[row] + compositeKeys.lengths[row] : findSeparator(bytes, start);
            cursors[row] = end + 1;
            out.setSlice(row, start, end - start);
            if (end == start) {
                out.setSlice(row, start, BytesVector.NULL_LENGTH);
                out.setLiteral(row, true);
            }
        }
    }

    private static int findSeparator(byte[] bytes, int start) {
        long separators = SwarBytes.matchBytes(SwarBytes.getLong(bytes, start), SEPARATORS);
        return separators != 0
                ? start + (Long.numberOfTrailingZeros(separators) >>> 3)
                : SwarBytes.indexOf(bytes, start + Long.BYTES, bytes.length, AggregationSpec.KEY_SEPARATOR);
    }

    /// Returns whether the keys, which fill their buffer, contain no character that may need quoting. One pass over
    /// the buffer is much cheaper than a check per key.
    private static boolean needsNoQuoting(BytesVector compositeKeys) {
        long safeMask = -1;

        for (int offset = 0; offset < compositeKeys.size; offset += Long.BYTES) {
            long word = SwarBytes.getLong(compositeKeys.bytes, offset);
            long lowBits = word & SwarBytes.LOW_BITS;
            long separators = (lowBits + SwarBytes.ONES) & word;
            long mismatchMask =
                    ((lowBits ^ COMMAS) + SwarBytes.LOW_BITS) & ((lowBits ^ BACKSLASHES) + SwarBytes.LOW_BITS);
            safeMask &= ((lowBits + ABOVE_QUOTE_BIAS) & mismatchMask & ~word)
                    | separators
                    | ~SwarBytes.maskLowBytes(-1, compositeKeys.size - offset);
        }
        return (~safeMask & SwarBytes.HIGH_BITS) == 0;
    }

    @Override
    public Vector getColumn(int column, SelectionVector rows) {
        return column < keys.length ? keys[column] : states[column - keys.length];
    }

    @Override
    public long[] getPositions(SelectionVector rows) {
        return positions;
    }
}
