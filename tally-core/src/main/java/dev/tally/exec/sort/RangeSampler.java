package dev.tally.exec.sort;

import dev.tally.exchange.BlockSink;
import dev.tally.util.PaddedByteBuffer;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/// Chooses the ranges of a stage from its first records, which it holds until then. They are a fair sample if the stage
/// reads hash partitions. If they are not, [ExternalSampleSorter] splits the ranges that have become too large.
public final class RangeSampler implements BlockSink {
    /// The sample is outside the memory budget, so it is small, and a longer record than this ends it.
    private static final int MAX_RECORD_BYTES = 1 << 10;

    /// The assumed size of a record.
    private static final int RECORD_BYTES = 64;

    private final int rangeCount;
    private final Queue<PaddedByteBuffer> blocks = new ArrayDeque<>();
    private long byteCount;
    private @Nullable RangePartitioner partitioner;

    public RangeSampler(int rangeCount) {
        this.rangeCount = rangeCount;
    }

    @Override
    public synchronized void accept(int partition, byte[] block, int length) {
        PaddedByteBuffer copy = new PaddedByteBuffer();
        copy.add(block, 0, length);
        blocks.add(copy);
        byteCount += length;
    }

    /// Whether the sample should receive records of up to `maxLength` bytes.
    synchronized boolean needsRecords(int maxLength) {
        return partitioner == null && !isComplete() && maxLength <= MAX_RECORD_BYTES;
    }

    private boolean isComplete() {
        return byteCount >= (long) rangeCount * KeySampler.KEYS_PER_RANGE * RECORD_BYTES;
    }

    /// Returns the partitioner, which the first call creates. It has one range if the sample is incomplete.
    synchronized RangePartitioner getOrCreatePartitioner() {
        if (partitioner == null && isComplete()) {
            KeySampler keys = new KeySampler(
                    byteCount / ((long) rangeCount * KeySampler.KEYS_PER_RANGE), KeySampler.DEFAULT_MAX_BYTES);
            for (PaddedByteBuffer block : blocks) {
                keys.accept(0, block.bytes, block.size);
            }
            partitioner = keys.createPartitioner(rangeCount);
        } else if (partitioner == null) {
            partitioner = RangePartitioner.SINGLE_RANGE;
        }
        return partitioner;
    }

    /// Removes a block of the sample, which the caller must write to its ranges.
    synchronized @Nullable PaddedByteBuffer pollBlock() {
        return blocks.poll();
    }
}
