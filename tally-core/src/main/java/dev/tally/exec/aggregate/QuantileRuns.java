package dev.tally.exec.aggregate;

import dev.tally.type.SortKeyCodec;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.MaterializedBatch;
import dev.tally.vector.RowBatch;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;

/// The layout of a run: several values of one group's quantile input in one record. It takes the position of the sort
/// key in [HolisticKeyLayout], and consists of a tag, a scale and the unscaled values.
final class QuantileRuns {
    /// No sort key starts with this byte.
    private static final byte TAG = 1;

    private static final int HEADER_BYTES = 2;

    private QuantileRuns() {}

    static void write(long[] unscaledValues, int from, int count, int scale, BytesVector out, int row) {
        int start = out.size;
        byte[] bytes = out.ensureCapacity(HEADER_BYTES + Long.BYTES * count);
        bytes[start] = TAG;
        bytes[start + 1] = (byte) scale;
        for (int i = 0; i < count; i++) {
            SwarBytes.putLong(bytes, start + HEADER_BYTES + Long.BYTES * i, unscaledValues[from + i]);
        }
        out.size += HEADER_BYTES + Long.BYTES * count;
        out.finishValue(row, start);
    }

    static boolean isRun(byte[] bytes, int start) {
        return bytes[start] == TAG;
    }

    static int getScale(byte[] bytes, int start) {
        return bytes[start + 1];
    }

    static int getCount(int start, int end) {
        return (end - start - HEADER_BYTES) / Long.BYTES;
    }

    static long getValue(byte[] bytes, int start, int index) {
        return SwarBytes.getLong(bytes, start + HEADER_BYTES + Long.BYTES * index);
    }

    /// Appends the sort key of the value at `index` to `out`.
    static void appendSortKey(byte[] bytes, int start, int index, PaddedByteBuffer out) {
        int scale = getScale(bytes, start);
        byte[] target = out.ensureCapacity(SortKeyCodec.getMaxDecimalLength(scale));
        out.size = SortKeyCodec.encodeDecimal(getValue(bytes, start, index), scale, target, out.size);
    }

    /// Replaces the contents of `out` with the key of the value at `index` of the run whose key is at `keyOffset`.
    static void copyValueKey(byte[] bytes, int keyOffset, int index, PaddedByteBuffer out) {
        int start = HolisticKeyLayout.getValueOffset(bytes, keyOffset);
        out.size = 0;
        out.add(bytes, keyOffset, start - keyOffset);
        appendSortKey(bytes, start, index, out);
    }

    /// Passes records on to `target`, with one record for each value of a run.
    static final class Expander implements PartialStateConsumer {
        private final PartialStateConsumer target;
        private final MaterializedBatch counts;
        private final BytesVector keys;
        private int rowCount;

        Expander(PartialStateConsumer target, int capacity) {
            this.target = target;
            counts = AggregationSpec.createStateBatch(HolisticValueWriter.COUNT_STATE, capacity);
            keys = new BytesVector(capacity);
        }

        @Override
        public void accept(BytesVector records, Vector[] states, SelectionVector rows) {
            for (int i = 0; i < rows.count; i++) {
                int row = rows.getRow(i);
                int keyOffset = records.offsets[row];
                int start = HolisticKeyLayout.getValueOffset(records.bytes, keyOffset);
                if (!isRun(records.bytes, start)) {
                    keys.set(rowCount, records.bytes, keyOffset, records.lengths[row]);
                    finishRow(((DecimalVector) states[0]).unscaledValues[row]);
                    continue;
                }
                for (int index = getCount(start, keyOffset + records.lengths[row]) - 1; index >= 0; index--) {
                    keys.set(rowCount, records.bytes, keyOffset, start - keyOffset);
                    appendSortKey(records.bytes, start, index, keys);
                    keys.finishValue(rowCount, keys.offsets[rowCount]);
                    finishRow(1);
                }
            }
            flush();
        }

        private void finishRow(long count) {
            ((DecimalVector) counts.columns[0]).set(rowCount++, count, 0);
            if (rowCount == counts.getCapacity() || keys.size > RowBatch.MAX_TEXT_BYTES) {
                flush();
            }
        }

        private void flush() {
            if (rowCount > 0) {
                counts.clear();
                ((DecimalVector) counts.columns[0]).detectCommonScale(rowCount);
                target.accept(keys, counts.columns, counts.selectFirst(rowCount));
                rowCount = keys.size = 0;
            }
        }
    }
}
