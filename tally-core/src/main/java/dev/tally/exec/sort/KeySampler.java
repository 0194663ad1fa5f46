package dev.tally.exec.sort;

import dev.tally.exchange.BlockSink;
import dev.tally.exchange.RecordLayout;
import dev.tally.util.SwarBytes;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/// A systematic sample of record keys, for choosing range boundaries. When the sample is full, every second key is
/// dropped and `stride` doubles, so the input size need not be known in advance.
public final class KeySampler implements BlockSink, Serializable {
    /// With this many keys per range, few ranges exceed 1.5 times the mean size.
    public static final int KEYS_PER_RANGE = 16;

    /// The default limit on the total key bytes. Long keys result in a smaller sample.
    public static final int DEFAULT_MAX_BYTES = 4 << 20;

    private static final long serialVersionUID = 1;

    private final int maxBytes;

    /// Padded arrays.
    private ArrayList<byte[]> keys = new ArrayList<>();

    private long keyBytes;
    private long stride;
    private long inputBytes;
    private long bytesSinceLastSample;

    /// @param stride the initial number of record bytes per sampled key
    public KeySampler(long stride, int maxBytes) {
        this.stride = Math.max(1, stride);
        this.maxBytes = maxBytes;
    }

    @Override
    public synchronized void accept(int partition, byte[] block, int length) {
        for (int record = 0, end; record < length; record = end) {
            end = RecordLayout.getEndOffset(block, record);
            offer(
                    block,
                    RecordLayout.getKeyOffset(block, record),
                    RecordLayout.getKeyLength(block, record),
                    end - record);
        }
        inputBytes += length;
    }

    /// Merges a sample of other records into this sample.
    public synchronized void merge(KeySampler other) {
        long weight = other.inputBytes / Math.max(1, other.keys.size());
        // A key is sampled at most once, so `weight` must not exceed `stride`.
        while (stride < weight) {
            downsample();
        }
        for (byte[] key : other.keys) {
            offer(key, 0, SwarBytes.getUnpaddedLength(key), weight);
        }
        inputBytes += other.inputBytes;
    }

    /// The first two keys are always sampled, because two keys are enough to split any range.
    private void offer(byte[] bytes, int start, int length, long weight) {
        bytesSinceLastSample += weight;
        if (bytesSinceLastSample >= stride || keys.size() < 2) {
            bytesSinceLastSample %= stride;
            keys.add(SwarBytes.toPaddedArray(bytes, start, length));
            keyBytes += length;
            if (keyBytes > maxBytes && keys.size() > 2) {
                downsample();
            }
        }
    }

    private void downsample() {
        List<byte[]> sampledKeys = keys;
        keys = new ArrayList<>();
        keyBytes = 0;
        for (int index = 0; index < sampledKeys.size(); index += 2) {
            keys.add(sampledKeys.get(index));
            keyBytes += SwarBytes.getUnpaddedLength(sampledKeys.get(index));
        }
        stride = Math.min(2 * stride, Long.MAX_VALUE / 4);
    }

    /// Returns the total size of all input records.
    public synchronized long getInputBytes() {
        return inputBytes;
    }

    /// Creates a partitioner with at most `maxRangeCount` ranges, each containing a sampled key.
    public synchronized RangePartitioner createPartitioner(int maxRangeCount) {
        MsbRadixSorter sorter = new MsbRadixSorter();
        sorter.data.ensureCapacity(Math.toIntExact(keyBytes + (long) keys.size() * RecordLayout.MAX_HEADER_BYTES));
        for (byte[] key : keys) {
            RecordLayout.append(
                    key, 0, SwarBytes.getUnpaddedLength(key), SwarBytes.getUnpaddedLength(key), sorter.data);
        }
        sorter.sort();
        int count = Math.min(maxRangeCount, sorter.recordCount);
        List<byte[]> boundaries = new ArrayList<>();
        byte[] bytes = sorter.data.bytes;
        for (int range = 1; range < count; range++) {
            int record = sorter.recordOffsets[(int) ((long) range * sorter.recordCount / count)];
            boundaries.add(SwarBytes.toPaddedArray(
                    bytes, RecordLayout.getKeyOffset(bytes, record), RecordLayout.getKeyLength(bytes, record)));
        }
        return new RangePartitioner(boundaries);
    }
}
