package dev.tally.exchange;

import dev.tally.type.LogicalType;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.vector.BytesVector;
import dev.tally.vector.MaterializedBatch;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;
import java.util.List;
import java.util.function.Consumer;

/// Decodes records whose payload is a list of columns, one batch at a time. Text refers to the block's bytes.
public final class RecordDecoder {
    private final MaterializedBatch batch;
    private final BytesVector keys;
    private final int[] payloadOffsets;

    public RecordDecoder(List<LogicalType> types, int capacity) {
        batch = new MaterializedBatch(types, capacity);
        keys = new BytesVector(capacity);
        payloadOffsets = new int[capacity];
    }

    /// The keys of the current batch.
    public BytesVector getKeys() {
        return keys;
    }

    /// The columns of the current batch.
    public Vector[] getColumns() {
        return batch.columns;
    }

    /// Passes every record of `block` to `consumer`, in order.
    public void decode(PaddedByteBuffer block, Consumer<SelectionVector> consumer) {
        byte[] bytes = block.bytes;
        keys.bytes = bytes;
        for (int offset = 0; offset < block.size; ) {
            int rowCount = 0;
            for (; rowCount < payloadOffsets.length && offset < block.size; rowCount++) {
                offset = indexRecord(bytes, offset, rowCount);
            }
            consumer.accept(decodeColumns(bytes, rowCount));
        }
    }

    /// Decodes the records at the first `rowCount` of `recordOffsets` as one batch.
    public SelectionVector decode(byte[] bytes, int[] recordOffsets, int rowCount) {
        keys.bytes = bytes;
        for (int row = 0; row < rowCount; row++) {
            indexRecord(bytes, recordOffsets[row], row);
        }
        return decodeColumns(bytes, rowCount);
    }

    /// Returns the offset of the next record.
    private int indexRecord(byte[] bytes, int offset, int row) {
        int keyOffset = RecordLayout.getKeyOffset(bytes, offset);
        int keyLength = RecordLayout.getKeyLength(bytes, offset);
        keys.setSlice(row, keyOffset, keyLength);
        payloadOffsets[row] = keyOffset + keyLength;
        return keyOffset + keyLength + RecordLayout.getPayloadLength(bytes, offset);
    }

    private SelectionVector decodeColumns(byte[] bytes, int rowCount) {
        batch.clear();
        for (Vector column : batch.columns) {
            VectorSerde.read(bytes, payloadOffsets, rowCount, column);
        }
        return batch.selectFirst(rowCount);
    }
}
