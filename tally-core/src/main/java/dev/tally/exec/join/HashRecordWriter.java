package dev.tally.exec.join;

import dev.tally.exchange.BlockSink;
import dev.tally.exchange.EncodedRecords;
import dev.tally.exchange.PartitionedWriter;
import dev.tally.exchange.VectorSerde;
import dev.tally.exec.aggregate.HashPartitioning;
import dev.tally.hash.KeyHasher;
import dev.tally.memory.MemoryBudget;
import dev.tally.vector.BytesVector;
import dev.tally.vector.RowEncoder;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;

/// Writes rows as records. If there are several partitions, the hash of the join key chooses among them.
public final class HashRecordWriter {
    /// Fibonacci hashing maps consecutive integers evenly to any range.
    private static final int GOLDEN_RATIO = 0x9E3779B9;

    private final KeyHasher hasher;
    private final int partitionCount;
    private final KeyRouting routing;
    private final EncodedRecords records;
    private final PartitionedWriter writer;
    private final int[] spreadRows;

    public HashRecordWriter(
            HashPartitioning hashing, KeyRouting routing, BlockSink out, int capacity, MemoryBudget budget) {
        this.routing = routing;
        hasher = new KeyHasher(hashing.seed());
        partitionCount = hashing.partitionCount();
        records = new EncodedRecords(capacity);
        writer = new PartitionedWriter(out, partitionCount, budget);
        spreadRows = new int[capacity];
    }

    /// Starts a batch, and returns the encoder to which the caller appends each record's sort key.
    RowEncoder startRecords(SelectionVector rows) {
        records.encoder.reset(rows);
        return records.encoder;
    }

    /// Completes and writes the batch's records.
    ///
    /// @param channels the payload, in the layout that [JoinSpec] describes
    void writeRecords(Vector[] channels, SelectionVector rows) {
        records.finishKeys(rows);
        for (Vector channel : channels) {
            VectorSerde.write(channel, rows, records.encoder);
        }
        if (partitionCount > 1) {
            BytesVector keys = (BytesVector) channels[JoinSpec.KEY_CHANNEL];
            hasher.assignPartitions(keys, rows, partitionCount, records.partitions);
            spreadMissingKeys(keys, rows);
            if (!routing.spreadKeys().isEmpty() || !routing.copiedKeys().isEmpty()) {
                routeSkewedKeys(keys, rows);
            }
        }
        writer.add(records, rows);
    }

    /// A missing key matches nothing, so its row may be in any partition. A retried task must choose the same one.
    private void spreadMissingKeys(BytesVector keys, SelectionVector rows) {
        int spreadCount = 0;
        for (int i = 0; i < rows.count; i++) {
            if (keys.lengths[rows.getRow(i)] <= 0) {
                spreadRows[spreadCount++] = rows.getRow(i);
            }
        }
        if (spreadCount > 0) {
            hasher.assignPartitions(
                    records.encoder.encoded, rows.select(spreadRows, spreadCount), partitionCount, records.partitions);
        }
    }

    private void routeSkewedKeys(BytesVector keys, SelectionVector rows) {
        BytesVector encoded = records.encoder.encoded;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            if (routing.spreadKeys().contains(keys, row)) {
                // A stored row has the same index in its batch in every attempt.
                records.partitions[row] =
                        (int) ((Integer.toUnsignedLong(row * GOLDEN_RATIO) * partitionCount) >>> Integer.SIZE);
            } else if (routing.copiedKeys().contains(keys, row)) {
                records.partitions[row] = 0;
                for (int partition = 1; partition < partitionCount; partition++) {
                    writer.add(
                            partition,
                            encoded.bytes,
                            encoded.offsets[row],
                            records.keyLengths[row],
                            encoded.lengths[row]);
                }
            }
        }
    }

    void finish() {
        writer.finish();
    }
}
