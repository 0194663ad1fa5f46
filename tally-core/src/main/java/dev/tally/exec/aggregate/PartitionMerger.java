package dev.tally.exec.aggregate;

import dev.tally.concurrent.WorkerGroup;
import dev.tally.exchange.Exchange;
import dev.tally.exchange.PartitionBuffer;
import dev.tally.exec.ExecutionContext;
import java.util.List;

/// Merges the states of each partition in a hash table, on one thread. A partition that exceeds the table's budget is
/// repartitioned recursively with a new seed.
final class PartitionMerger {
    private static final int MAX_FAN_OUT = 64;

    private final ExecutionContext context;
    private final int capacity;
    private final AggregationHashTable table;
    private final StateReader reader;

    PartitionMerger(
            List<AggregationSpec.AccumulatorKind> kinds,
            HashPartitioning partitioning,
            int capacity,
            ExecutionContext context) {
        this.context = context;
        this.capacity = capacity;
        table = new AggregationHashTable(kinds, capacity, ~partitioning.seed());
        reader = new StateReader(kinds, capacity, context.store());
    }

    /// See [AggregationHashTable#addEmptyKey].
    void addEmptyKey() {
        table.addEmptyKey();
    }

    /// Passes each key of `partition` to `target` once, and frees the partition.
    void merge(PartitionBuffer partition, HashPartitioning partitioning, PartialStateConsumer target) {
        int mergedBlockCount = 0;
        int blockCount = partition.getBlockCount();
        while (mergedBlockCount < blockCount
                && (table.size() <= 1
                        || table.getRetainedBytes() <= context.budget().getHashTableBytes())) {
            WorkerGroup.checkCancelled();
            reader.readAndFree(partition.getBlockHandle(mergedBlockCount++), table);
        }
        if (mergedBlockCount == blockCount) {
            table.drainTo(target);
            return;
        }
        int maxPartitionCount = Math.min(
                MAX_FAN_OUT,
                Math.max(2, context.budget().getFanOut() / context.budget().threads()));
        HashPartitioning subpartitioning =
                partitioning.reseed(Math.clamp(2L * blockCount / mergedBlockCount, 2, maxPartitionCount));
        Exchange subpartitions = context.createExchange(subpartitioning.partitionCount());
        StateWriter writer = new StateWriter(subpartitions, subpartitioning, capacity, context.budget());
        table.drainTo(writer);
        while (mergedBlockCount < blockCount) {
            WorkerGroup.checkCancelled();
            reader.readAndFree(partition.getBlockHandle(mergedBlockCount++), writer);
        }
        writer.finish();
        PartitionBuffer.sealAll(subpartitions.getPartitions());
        for (PartitionBuffer subpartition : subpartitions.getPartitions()) {
            merge(subpartition, subpartitioning, target);
        }
    }
}
