package dev.tally.exec.aggregate;

import static java.util.Objects.requireNonNull;

import dev.tally.concurrent.WorkerGroup;
import dev.tally.exchange.BlockSink;
import dev.tally.exchange.Exchange;
import dev.tally.exchange.PartitionBuffer;
import dev.tally.exec.ExecutionContext;
import dev.tally.util.PaddedByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// Merges the partial states of one process before they are sent to others. [PartialAggregator] stops at the size of a
/// cache, which suits an exchange in memory; this uses the whole page store, because a shuffle costs far more.
public final class PartialStateCombiner implements BlockSink {
    /// A section is merged while that leaves at most this share of its bytes.
    private static final double MAX_OUTPUT_RATIO = 0.8;

    private static final long MIN_BYTES_FOR_RATIO = 4 << 20;

    private final HashPartitioning partitioning;
    private final int capacity;
    private final ExecutionContext context;
    private final BlockSink out;
    private final List<Section> sections = new ArrayList<>();
    private final long maxBufferedBytes;
    private Exchange buffer;
    private long bufferedBytes;

    /// @param kinds null if the records cannot be merged
    /// @param inputBytes the size of the partitions that were merged
    /// @param outputBytes their size afterwards
    private record Section(
            @Nullable List<AggregationSpec.AccumulatorKind> kinds, AtomicLong inputBytes, AtomicLong outputBytes) {
        boolean shouldMerge() {
            return kinds != null
                    && (inputBytes.get() < MIN_BYTES_FOR_RATIO
                            || outputBytes.doubleValue() <= MAX_OUTPUT_RATIO * inputBytes.doubleValue());
        }
    }

    /// @param hasQuantileRuns whether the input may contain [QuantileRuns], of which equal ones must stay separate
    public PartialStateCombiner(
            AggregationSpec spec,
            HashPartitioning partitioning,
            boolean hasQuantileRuns,
            int capacity,
            ExecutionContext context,
            BlockSink out) {
        this.partitioning = partitioning;
        this.capacity = capacity;
        this.context = context;
        this.out = out;
        for (int sectionIndex = 0; sectionIndex < spec.getSectionCount(); sectionIndex++) {
            sections.add(new Section(
                    findStateKinds(spec, sectionIndex, hasQuantileRuns), new AtomicLong(), new AtomicLong()));
        }
        maxBufferedBytes = context.budget().getPageStoreBytes() / 4 * 3;
        buffer = createBuffer();
    }

    private static @Nullable List<AggregationSpec.AccumulatorKind> findStateKinds(
            AggregationSpec spec, int sectionIndex, boolean hasQuantileRuns) {
        if (sectionIndex == 0) {
            return spec.getAccumulatorKinds();
        }
        if (sectionIndex >= spec.getDistinctSection(0)) {
            return List.of();
        }
        return !hasQuantileRuns && spec.hasHolisticInput(true) && sectionIndex == spec.getHolisticSection(true)
                ? HolisticValueWriter.COUNT_STATE
                : null;
    }

    private Exchange createBuffer() {
        return context.createExchange(sections.size() * partitioning.partitionCount());
    }

    private Section getSection(int partition) {
        return sections.get(partition / partitioning.partitionCount());
    }

    @Override
    public void accept(int partition, byte[] block, int length) {
        if (getSection(partition).shouldMerge()) {
            addToBuffer(partition, block, length);
        } else {
            out.accept(partition, block, length);
        }
    }

    private synchronized void addToBuffer(int partition, byte[] block, int length) {
        buffer.accept(partition, block, length);
        bufferedBytes += length;
        if (bufferedBytes < maxBufferedBytes) {
            return;
        }
        Exchange merged = createBuffer();
        mergeBuffer(merged);
        buffer = merged;
        bufferedBytes = PartitionBuffer.sealAndGetTotalBytes(merged.getPartitions());
        // Merging again after only a few more blocks would take quadratic time.
        if (bufferedBytes > maxBufferedBytes / 2) {
            for (int index = 0; index < merged.getPartitions().size(); index++) {
                forwardPartition(index);
            }
            buffer = createBuffer();
            bufferedBytes = 0;
        }
    }

    /// Writes the remaining states.
    public synchronized void finish() {
        mergeBuffer(out);
    }

    /// Frees the buffer. Merged partitions go to `target`, and the others to `out`.
    private void mergeBuffer(BlockSink target) {
        List<PartitionBuffer> partitions = buffer.getPartitions();
        PartitionBuffer.sealAll(partitions);
        WorkerGroup.forEach(context.budget().threads(), partitions.size(), () -> {
            PartitionMerger[] mergers = new PartitionMerger[sections.size()];
            return partition -> {
                Section section = getSection(partition);
                if (partitions.get(partition).getSizeInBytes() == 0 || !section.shouldMerge()) {
                    forwardPartition(partition);
                    return;
                }
                int sectionIndex = partition / partitioning.partitionCount();
                if (mergers[sectionIndex] == null) {
                    mergers[sectionIndex] =
                            new PartitionMerger(requireNonNull(section.kinds()), partitioning, capacity, context);
                }
                mergePartition(mergers[sectionIndex], partition, target);
            };
        });
    }

    private void mergePartition(PartitionMerger merger, int partition, BlockSink target) {
        PartitionBuffer states = buffer.getPartitions().get(partition);
        Section section = getSection(partition);
        section.inputBytes().addAndGet(states.getSizeInBytes());
        BlockSink samePartition = (_, block, length) -> {
            section.outputBytes().addAndGet(length);
            target.accept(partition, block, length);
        };
        StateWriter writer = new StateWriter(samePartition, partitioning.reseed(1), capacity, context.budget());
        merger.merge(states, partitioning, writer);
        writer.finish();
    }

    private void forwardPartition(int partition) {
        PartitionBuffer states = buffer.getPartitions().get(partition);
        PaddedByteBuffer block = new PaddedByteBuffer();
        for (int blockIndex = 0; blockIndex < states.getBlockCount(); blockIndex++) {
            block.size = 0;
            context.store().readAndFree(states.getBlockHandle(blockIndex), block);
            out.accept(partition, block.bytes, block.size);
        }
    }
}
