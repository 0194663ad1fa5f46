package dev.tally.exec.aggregate;

import dev.tally.exchange.BlockSink;
import dev.tally.exchange.EncodedRecords;
import dev.tally.exchange.PartitionedWriter;
import dev.tally.exchange.VectorSerde;
import dev.tally.hash.KeyHasher;
import dev.tally.memory.MemoryBudget;
import dev.tally.vector.BytesVector;
import dev.tally.vector.RowEncoder;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;

/// Writes partial states to partitions by key hash.
final class StateWriter implements PartialStateConsumer {
    static final int POSITION_BYTES = Long.BYTES;

    private final int partitionCount;
    private final KeyHasher hasher;
    private final EncodedRecords records;
    private final PartitionedWriter writer;

    StateWriter(BlockSink sink, HashPartitioning partitioning, int capacity, MemoryBudget budget) {
        partitionCount = partitioning.partitionCount();
        hasher = new KeyHasher(partitioning.seed());
        records = new EncodedRecords(capacity);
        writer = new PartitionedWriter(sink, partitionCount, budget);
    }

    @Override
    public void accept(BytesVector keys, Vector[] values, SelectionVector rows) {
        accept(keys, keys, values, rows);
    }

    /// Partitions by `partitionKeys` instead of `keys`.
    void accept(BytesVector keys, BytesVector partitionKeys, Vector[] values, SelectionVector rows) {
        beginRecords(keys, partitionKeys, rows);
        endRecords(rows, values);
    }

    /// Writes counts that will be sorted, appending a position to each key.
    void acceptWithPositions(
            BytesVector keys, BytesVector partitionKeys, long[] positions, Vector counts, SelectionVector rows) {
        beginRecords(keys, partitionKeys, rows);
        records.encoder.addPositions(positions, POSITION_BYTES, rows);
        endRecords(rows, counts);
    }

    /// Returns the encoder in which the caller starts each row's key for [#acceptOrdered].
    RowEncoder getEncoder() {
        return records.encoder;
    }

    /// Appends its position to each row's key, and writes its text as the payload.
    void acceptOrdered(BytesVector partitionKeys, BytesVector values, SelectionVector rows) {
        hasher.assignPartitions(partitionKeys, rows, partitionCount, records.partitions);
        records.encoder.addPositions(rows.batch.getPositions(rows), POSITION_BYTES, rows);
        records.finishKeys(rows);
        records.encoder.add(values, rows);
        writer.add(records, rows);
    }

    private void beginRecords(BytesVector keys, BytesVector partitionKeys, SelectionVector rows) {
        hasher.assignPartitions(partitionKeys, rows, partitionCount, records.partitions);
        records.encoder.reset(rows);
        records.encoder.add(keys, rows);
    }

    private void endRecords(SelectionVector rows, Vector... values) {
        records.finishKeys(rows);
        for (Vector column : values) {
            VectorSerde.write(column, rows, records.encoder);
        }
        writer.add(records, rows);
    }

    void finish() {
        writer.finish();
    }
}
