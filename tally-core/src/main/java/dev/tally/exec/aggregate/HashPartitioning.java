package dev.tally.exec.aggregate;

import dev.tally.exchange.BlockSink;
import dev.tally.exchange.Exchange;
import dev.tally.exchange.PartitionBuffer;
import java.io.Serializable;
import java.util.List;

/// The hash partitioning of groups. All tasks of a job share it, so a retried task produces the same partitions.
///
/// @param singleProcess whether one process reads all partitions, so that a group's values may be in any of them
public record HashPartitioning(long seed, int partitionCount, boolean singleProcess) implements Serializable {
    public static final HashPartitioning ONE_PARTITION = new HashPartitioning(0, 1, true);

    /// Returns a partitioning with a new seed, for repartitioning an oversized partition.
    public HashPartitioning reseed(int newPartitionCount) {
        return new HashPartitioning(seed * 0x2545F4914F6CDD1DL + 1, newPartitionCount, true);
    }

    /// Returns a sink for one section of an exchange. Each section has `partitionCount` partitions.
    BlockSink getSection(int sectionIndex, BlockSink out) {
        return (partition, block, length) -> out.accept(sectionIndex * partitionCount + partition, block, length);
    }

    List<PartitionBuffer> getSection(int sectionIndex, Exchange exchange) {
        return exchange.getPartitions().subList(sectionIndex * partitionCount, (sectionIndex + 1) * partitionCount);
    }
}
