package dev.tally.exec.join;

import dev.tally.exchange.BlockSink;
import dev.tally.exchange.RecordLayout;
import dev.tally.exchange.VectorSerde;
import dev.tally.hash.BytesHashTable;
import java.util.concurrent.ThreadLocalRandom;

/// Estimates the number of distinct join keys of an input, from the stored records of a sample.
public final class KeyCardinalitySampler implements BlockSink {
    /// With fewer keys that occur twice, the estimate is unreliable.
    private static final int MIN_DOUBLETON_COUNT = 4;

    /// For each key, the number of runs of adjacent rows that have it. A sample is made of contiguous splits, so only
    /// its runs are independent.
    private final BytesHashTable runCounts =
            new BytesHashTable(1, 1, ThreadLocalRandom.current().nextLong());

    private long rowCount;

    private int previousEntry = -1;

    @Override
    public synchronized void accept(int partition, byte[] block, int length) {
        for (int record = 0; record < length; record = RecordLayout.getEndOffset(block, record)) {
            int offset = RecordLayout.getPayloadOffset(block, record);
            int keyLength = (int) Math.max(0, VectorSerde.readInteger(block, offset));
            int entry = runCounts.find(block, VectorSerde.skipInteger(block, offset), keyLength, true);
            rowCount++;
            if (entry != previousEntry) {
                runCounts.getEntries()[entry]++;

                previousEntry = entry;
            }
        }
    }

    /// Extrapolates the sample's row count by `scale`, the size of the input divided by that of the sample.
    public synchronized double estimateRowCount(double scale) {
        return rowCount * scale;
    }

    /// Returns the Chao1 estimate, which a few frequent keys do not affect.
    ///
    /// @param scale the size of the input divided by that of the sample
    public synchronized double estimateKeyCount(double scale) {
        double singletonCount = 0;
        int doubletonCount = 0;
        for (int index = 0; index < runCounts.size(); index++) {
            long count = runCounts.getEntries()[runCounts.getStateOffset(index)];
            singletonCount += count == 1 ? 1 : 0;
            doubletonCount += count == 2 ? 1 : 0;
        }
        double unseenCount = singletonCount * (scale - 1);
        if (doubletonCount >= MIN_DOUBLETON_COUNT) {
            unseenCount = Math.min(unseenCount, singletonCount * singletonCount / (2 * doubletonCount));
        }
        return runCounts.size() + unseenCount;
    }
}
