package dev.tally.exec.aggregate;

import dev.tally.exchange.RecordLayout;
import dev.tally.exchange.VectorSerde;
import dev.tally.memory.SpillablePageStore;
import dev.tally.util.DontInline;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.vector.BytesVector;
import dev.tally.vector.MaterializedBatch;
import dev.tally.vector.Vector;
import java.util.List;

/// Reads the blocks that a [StateWriter] wrote.
final class StateReader {
    private final SpillablePageStore store;
    private final PaddedByteBuffer block = new PaddedByteBuffer();
    private final MaterializedBatch batch;
    private final BytesVector keys;
    private final int[] cursors;
    private int nextOffset;

    StateReader(List<AggregationSpec.AccumulatorKind> kinds, int capacity, SpillablePageStore store) {
        this.store = store;
        batch = AggregationSpec.createStateBatch(kinds, capacity);
        keys = new BytesVector(capacity);
        cursors = new int[capacity];
    }

    /// Passes the states of a block to `target`, and frees the block.
    void readAndFree(long handle, PartialStateConsumer target) {
        block.size = 0;
        store.readAndFree(handle, block);
        keys.bytes = block.bytes;
        for (nextOffset = 0; nextOffset < block.size; ) {
            int count = indexRecords();
            batch.clear();
            for (Vector column : batch.columns) {
                VectorSerde.read(block.bytes, cursors, count, column);
            }
            target.accept(keys, batch.columns, batch.selectFirst(count));
        }
    }

    /// Locates the keys and payloads of the next batch of records, and returns the record count.
    @DontInline
    private int indexRecords() {
        byte[] bytes = block.bytes;
        int record = nextOffset;
        int count = 0;
        for (; count < cursors.length && record < block.size; count++) {
            int keyOffset = RecordLayout.getKeyOffset(bytes, record);
            int length = RecordLayout.getKeyLength(bytes, record);
            record = keyOffset + length + RecordLayout.getPayloadLength(bytes, record);
            keys.setSlice(count, keyOffset, length);
            cursors[count] = keyOffset + length;
        }
        nextOffset = record;
        return count;
    }
}
