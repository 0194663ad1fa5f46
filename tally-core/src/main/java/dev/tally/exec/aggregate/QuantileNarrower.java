package dev.tally.exec.aggregate;

import dev.tally.concurrent.WorkerGroup;
import dev.tally.exchange.Exchange;
import dev.tally.exchange.PartitionBuffer;
import dev.tally.exec.ExecutionContext;
import dev.tally.util.FastPath;
import dev.tally.util.PaddedByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/// Shrinks a partition of quantile values that is too large for selection, by collapsing the [QuantileRanges] that
/// contain no required rank. That takes one pass, where a sort takes ten times as long.
record QuantileNarrower(AggregationSpec spec, ExecutionContext context) {

    private static final int MAX_SAMPLED_BLOCKS = 256;
    private static final int MAX_SAMPLED_VALUES = 1 << 13;

    /// A group with fewer bytes of keys in the sample would keep too many of its values.
    private static final int MIN_SAMPLED_GROUP_BYTES = 4 << 10;

    /// Returns a sealed partition with the same quantiles, and frees `partition` if that is another one.
    PartitionBuffer narrow(PartitionBuffer partition) {
        List<Long> blocks = PartitionBuffer.listBlocks(List.of(partition));
        Optional<QuantileRanges> ranges = sampleRanges(blocks, partition.getSizeInBytes());
        if (ranges.isEmpty() || !FastPath.QUANTILE_NARROWING.tryUse()) {
            return partition;
        }
        while (true) {
            Exchange narrowed = context.createExchange(1);
            ranges = ranges.get().findCorrection(spec, filterBlocks(blocks, ranges.get(), narrowed));
            PartitionBuffer.sealAll(narrowed.getPartitions());
            List<Long> obsoleteBlocks =
                    ranges.isEmpty() ? blocks : PartitionBuffer.listBlocks(narrowed.getPartitions());
            obsoleteBlocks.forEach(context.store()::freeBlock);
            if (ranges.isEmpty()) {
                return narrowed.getPartitions().getFirst();
            }
        }
    }

    private Optional<QuantileRanges> sampleRanges(List<Long> blocks, long byteCount) {
        int blockCount = Math.min(blocks.size(), MAX_SAMPLED_BLOCKS);
        long valueCount = byteCount / Long.BYTES * blockCount / blocks.size();
        QuantileRangeSampler sampler = new QuantileRangeSampler(spec, 1 + valueCount / MAX_SAMPLED_VALUES);
        PaddedByteBuffer block = new PaddedByteBuffer();
        for (long index = 0; index < blockCount; index++) {
            block.size = 0;
            context.store().read(blocks.get((int) (index * blocks.size() / blockCount)), block);
            sampler.accept(spec.getHolisticSection(true), block.bytes, block.size);
        }
        return sampler.createRanges(MIN_SAMPLED_GROUP_BYTES, MAX_SAMPLED_BLOCKS);
    }

    /// Returns each thread's row counts by range.
    private List<List<Long>> filterBlocks(List<Long> blocks, QuantileRanges ranges, Exchange out) {
        List<List<Long>> rowCounts = Collections.synchronizedList(new ArrayList<>());
        WorkerGroup.forEach(context.budget().threads(), blocks.size(), () -> new WorkerGroup.Worker() {
            private final QuantileRangeFilter filter =
                    new QuantileRangeFilter(ranges, spec, HashPartitioning.ONE_PARTITION, out.selectPartition(0));
            private final PaddedByteBuffer block = new PaddedByteBuffer();

            @Override
            public void process(int index) {
                block.size = 0;
                context.store().read(blocks.get(index), block);
                filter.accept(spec.getHolisticSection(true), block.bytes, block.size);
            }

            @Override
            public void finish() {
                rowCounts.add(filter.finish(context.budget()));
            }
        });
        return rowCounts;
    }
}
