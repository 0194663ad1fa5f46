package dev.tally.exchange;

import dev.tally.memory.SpillablePageStore;
import dev.tally.util.PaddedByteBuffer;
import java.util.ArrayList;
import java.util.List;

/// The partitioned blocks that one stage has written for the next.
public final class Exchange implements BlockSink {
    private final SpillablePageStore store;
    private final List<PartitionBuffer> partitions = new ArrayList<>();

    public Exchange(SpillablePageStore store, int partitionCount) {
        this.store = store;
        for (int i = 0; i < partitionCount; i++) {
            partitions.add(new PartitionBuffer(store));
        }
    }

    @Override
    public void accept(int partition, byte[] block, int length) {
        partitions.get(partition).add(block, length);
    }

    public List<PartitionBuffer> getPartitions() {
        return partitions;
    }

    /// Returns a view that contains only `partition`.
    public Exchange viewPartition(int partition) {
        Exchange result = new Exchange(store, 0);
        result.partitions.add(partitions.get(partition));
        return result;
    }

    /// Seals the partitions, and copies every block to `sink`.
    public void copyTo(BlockSink sink) {
        PartitionBuffer.sealAll(partitions);
        PaddedByteBuffer block = new PaddedByteBuffer();
        for (int partitionIndex = 0; partitionIndex < partitions.size(); partitionIndex++) {
            PartitionBuffer partition = partitions.get(partitionIndex);
            for (int i = 0; i < partition.getBlockCount(); i++) {
                block.size = 0;
                store.read(partition.getBlockHandle(i), block);
                sink.accept(partitionIndex, block.bytes, block.size);
            }
        }
    }
}
