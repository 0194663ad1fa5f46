package dev.tally.exec.aggregate;

import dev.tally.exchange.BlockSink;
import dev.tally.memory.MemoryBudget;
import dev.tally.vector.BytesVector;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;
import java.util.concurrent.atomic.AtomicLong;

/// Prepares quantile inputs that are too large for a [QuantileSelector] for sorting. It appends a unique position to
/// each value, and adds a record per group that sorts first and contains the group's value count.
final class QuantileCountWriter implements PartialStateConsumer {
    private final StateWriter writer;
    private final PartialAggregator countAggregator;
    private final BytesVector groupKeys;
    private final BytesVector countKeys;
    private final long[] positions;
    private final AtomicLong nextPosition;

    /// @param nextPosition the position counter, shared by all threads
    QuantileCountWriter(
            AtomicLong nextPosition, HashPartitioning partitioning, BlockSink out, int capacity, MemoryBudget budget) {
        this.nextPosition = nextPosition;
        writer = new StateWriter(out, partitioning, capacity, budget);
        countAggregator = new PartialAggregator(
                new AggregationHashTable(HolisticValueWriter.COUNT_STATE, capacity, partitioning.seed()),
                budget.getHashTableBytes(),
                this::write);
        groupKeys = new BytesVector(capacity);
        countKeys = new BytesVector(capacity);
        positions = new long[capacity];
    }

    @Override
    public void accept(BytesVector values, Vector[] counts, SelectionVector rows) {
        write(values, counts, rows);
        countKeys.size = 0;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            int start = values.offsets[row];
            countKeys.set(row, values.bytes, start, HolisticKeyLayout.getValueOffset(values.bytes, start) + 1 - start);
            countKeys.bytes[countKeys.size - 1] = 0;
        }
        countAggregator.accept(countKeys, counts, rows);
    }

    private void write(BytesVector values, Vector[] counts, SelectionVector rows) {
        long firstPosition = nextPosition.getAndAdd(rows.count);
        for (int i = 0; i < rows.count; i++) {
            positions[rows.getRow(i)] = firstPosition + i;
        }
        writer.acceptWithPositions(
                values, HolisticKeyLayout.sliceGroupKeys(values, rows, groupKeys), positions, counts[0], rows);
    }

    void finish() {
        countAggregator.flush();
        writer.finish();
    }
}
