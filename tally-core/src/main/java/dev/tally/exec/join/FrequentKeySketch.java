package dev.tally.exec.join;

import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.SelectionVector;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/// Finds the join keys that have a large share of the rows, by the Misra-Gries algorithm over a sample. Its counts
/// never exceed the true ones.
public final class FrequentKeySketch implements Serializable {
    private static final long serialVersionUID = 1;

    private static final int MAX_KEY_COUNT = 32;
    private static final int MAX_KEY_LENGTH = 1 << 10;
    private static final int MEAN_SAMPLE_STRIDE = 32;

    /// A key is frequent if one in this many rows has it.
    private static final int MAX_ROWS_PER_OCCURRENCE = 6;

    /// By key, with one character for each byte.
    private final HashMap<String, Long> counts = new HashMap<>();

    private long sampledRowCount;
    private int nextSampleIndex;

    /// Samples the rows that have a key and pass `filter`.
    void addRows(BytesVector keys, DecimalVector filter, SelectionVector rows) {
        for (;
                nextSampleIndex < rows.count;
                nextSampleIndex += ThreadLocalRandom.current().nextInt(1, 2 * MEAN_SAMPLE_STRIDE)) {
            int row = rows.getRow(nextSampleIndex);
            sampledRowCount++;
            if (keys.lengths[row] > 0 && keys.lengths[row] <= MAX_KEY_LENGTH && filter.unscaledValues[row] != 0) {
                addKey(new String(keys.bytes, keys.offsets[row], keys.lengths[row], StandardCharsets.ISO_8859_1), 1);
            }
        }
        nextSampleIndex -= rows.count;
    }

    private void addKey(String key, long count) {
        counts.put(key, counts.getOrDefault(key, 0L) + count);
        if (counts.size() > MAX_KEY_COUNT) {
            long minCount = Collections.min(counts.values());
            counts.replaceAll((_, keyCount) -> keyCount - minCount);
            counts.values().removeIf(keyCount -> keyCount == 0);
        }
    }

    public synchronized void merge(FrequentKeySketch other) {
        sampledRowCount += other.sampledRowCount;
        other.counts.forEach(this::addKey);
    }

    /// Returns the frequent keys that have enough rows to give several to each of `partitionCount` partitions.
    public synchronized KeySet findFrequentKeys(int partitionCount) {
        long minCount =
                Math.max(2 + 4L * partitionCount / MEAN_SAMPLE_STRIDE, sampledRowCount / MAX_ROWS_PER_OCCURRENCE);
        List<byte[]> keys = new ArrayList<>();
        for (Map.Entry<String, Long> entry : counts.entrySet()) {
            if (entry.getValue() >= minCount && partitionCount > 1) {
                byte[] key = entry.getKey().getBytes(StandardCharsets.ISO_8859_1);
                keys.add(SwarBytes.toPaddedArray(key, 0, key.length));
            }
        }
        return new KeySet(keys.toArray(new byte[0][]));
    }
}
