package dev.tally.exec.sort;

import dev.tally.concurrent.WorkerGroup;
import dev.tally.exchange.Exchange;
import dev.tally.exchange.PartitionBuffer;
import dev.tally.exec.ExecutionContext;
import dev.tally.memory.MemoryBudget;
import dev.tally.util.PaddedByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/// Sorts key ranges in parallel. A range that is too large, because its input was skewed or could not be sampled, is
/// first sampled and repartitioned recursively.
public final class ExternalSampleSorter {
    /// A range of this size is sorted within the L2 cache.
    private static final long TARGET_RANGE_BYTES = 1 << 20;

    /// Repartitioning a smaller range costs more than the cache misses and idle threads that it avoids.
    private static final long REPARTITION_THRESHOLD_BYTES = 3 << 20;

    /// A block contains hundreds of keys, so this many blocks are a sufficient sample for any fan-out.
    private static final int MAX_SAMPLED_BLOCKS = 512;

    private final ExecutionContext context;
    private final List<PartitionBuffer> ranges = new ArrayList<>();
    private final long maxRangeBytes;

    /// A per-thread consumer of sorted ranges. `rangeIndex` counts from 0 in key order.
    public interface SortedRangeConsumer {
        void accept(MsbRadixSorter sorted, int rangeIndex);

        default void finish() {}
    }

    private ExternalSampleSorter(ExecutionContext context) {
        this.context = context;
        MemoryBudget budget = context.budget();
        // After a spill, repartitioning costs an extra pass of disk reads and writes.
        maxRangeBytes = context.store().hasSpilled()
                ? budget.getSortRangeBytes()
                : Math.min(budget.getSortRangeBytes(), REPARTITION_THRESHOLD_BYTES);
    }

    /// Sorts each of `partitions`, passes its ranges to the consumers, and frees them.
    public static void sort(
            List<PartitionBuffer> partitions,
            ExecutionContext context,
            Supplier<? extends SortedRangeConsumer> consumerFactory) {
        PartitionBuffer.sealAll(partitions);
        ExternalSampleSorter sorter = new ExternalSampleSorter(context);
        sorter.addRanges(partitions);
        sorter.forEachSortedRange(consumerFactory);
    }

    /// Returns the number of ranges for records of total size `bytes`.
    public static int computeRangeCount(long bytes, MemoryBudget budget) {
        long targetBytes = Math.max(1, Math.min(TARGET_RANGE_BYTES, budget.getSortRangeBytes() / 2));
        return Math.clamp(Math.ceilDiv(bytes, targetBytes), 1, budget.getFanOut());
    }

    private void addRanges(List<PartitionBuffer> partitions) {
        List<PartitionBuffer> oversized = new ArrayList<>();
        for (PartitionBuffer partition : partitions) {
            if (partition.getSizeInBytes() > maxRangeBytes && partition.getBlockCount() > 1) {
                oversized.add(partition);
            }
        }
        Map<PartitionBuffer, Exchange> subranges = repartition(oversized);
        for (PartitionBuffer partition : partitions) {
            if (subranges.containsKey(partition)) {
                addRanges(subranges.get(partition).getPartitions());
            } else if (partition.getBlockCount() > 0) {
                ranges.add(partition);
            }
        }
    }

    /// With few ranges, all threads repartition each range together. With many, each thread repartitions its own
    /// with a share of the budget.
    private Map<PartitionBuffer, Exchange> repartition(List<PartitionBuffer> oversized) {
        Map<PartitionBuffer, Exchange> subranges = new ConcurrentHashMap<>();
        MemoryBudget budget = context.budget();
        LongConsumer progress =
                context.createProgressReporter("splitting", PartitionBuffer.sealAndGetTotalBytes(oversized));
        int parallelRangeCount = oversized.size() < 2 * budget.threads() ? 1 : budget.threads();
        WorkerGroup.forEach(parallelRangeCount, oversized.size(), () -> index -> {
            PartitionBuffer range = oversized.get(index);
            RangePartitioner partitioner = samplePartitioner(range, budget.divide(parallelRangeCount));
            Exchange exchange = context.createExchange(partitioner.getRangeCount());
            WorkerGroup.forEach(
                    parallelRangeCount == 1 ? budget.threads() : 1,
                    range.getBlockCount(),
                    () -> new RepartitionWorker(
                            range, new RangePartitionWriter(partitioner, exchange, budget), progress));
            PartitionBuffer.sealAll(exchange.getPartitions());
            subranges.put(range, exchange);
        });
        return subranges;
    }

    private final class RepartitionWorker implements WorkerGroup.Worker {
        private final PartitionBuffer range;
        private final RangePartitionWriter writer;
        private final LongConsumer progress;
        private final PaddedByteBuffer block = new PaddedByteBuffer();

        RepartitionWorker(PartitionBuffer range, RangePartitionWriter writer, LongConsumer progress) {
            this.range = range;
            this.writer = writer;
            this.progress = progress;
        }

        @Override
        public void process(int index) {
            block.size = 0;
            context.store().readAndFree(range.getBlockHandle(index), block);
            writer.add(block);
            progress.accept(block.size);
        }

        @Override
        public void finish() {
            writer.finish();
        }
    }

    private RangePartitioner samplePartitioner(PartitionBuffer range, MemoryBudget budget) {
        int rangeCount = Math.max(2, computeRangeCount(range.getSizeInBytes(), budget));
        int blockCount = Math.min(range.getBlockCount(), Math.min(4 * rangeCount, MAX_SAMPLED_BLOCKS));
        KeySampler sampler = new KeySampler(
                range.getSizeInBytes()
                        / range.getBlockCount()
                        * blockCount
                        / ((long) rangeCount * KeySampler.KEYS_PER_RANGE),
                KeySampler.DEFAULT_MAX_BYTES);
        for (int i = 0; i < blockCount; i++) {
            // A block can be as large as a row, so none is retained while the sample is sorted.
            PaddedByteBuffer block = new PaddedByteBuffer();
            context.store().read(range.getBlockHandle((int) ((long) i * range.getBlockCount() / blockCount)), block);
            sampler.accept(0, block.bytes, block.size);
        }
        return sampler.createPartitioner(rangeCount);
    }

    private void forEachSortedRange(Supplier<? extends SortedRangeConsumer> consumerFactory) {
        LongConsumer progress = context.createProgressReporter("sorting", PartitionBuffer.sealAndGetTotalBytes(ranges));
        WorkerGroup.forEach(context.budget().threads(), ranges.size(), () -> new WorkerGroup.Worker() {
            private final MsbRadixSorter sorter = new MsbRadixSorter();
            private final SortedRangeConsumer consumer = consumerFactory.get();

            @Override
            public void process(int index) {
                sorter.sort(ranges.get(index));
                consumer.accept(sorter, index);
                progress.accept(sorter.data.size);
            }

            @Override
            public void finish() {
                consumer.finish();
            }
        });
    }
}
