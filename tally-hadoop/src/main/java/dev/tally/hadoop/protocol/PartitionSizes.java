package dev.tally.hadoop.protocol;

import dev.tally.exchange.BlockSink;
import java.io.Serializable;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/// The bytes in each partition of an exchange, or of a sample of it.
public final class PartitionSizes implements BlockSink, Serializable {
    private static final long serialVersionUID = 1;

    /// A partition is skewed if it exceeds its expected share by this factor, which sampling error does not reach.
    private static final double SKEW_FACTOR = 1.4;

    private final TreeMap<Integer, Long> bytesByPartition = new TreeMap<>();

    @Override
    public synchronized void accept(int partition, byte[] block, int length) {
        bytesByPartition.merge(partition, (long) length, Long::sum);
    }

    public synchronized void merge(PartitionSizes other) {
        other.bytesByPartition.forEach((partition, bytes) -> bytesByPartition.merge(partition, bytes, Long::sum));
    }

    /// Returns the partitions that are larger than both an average partition and half of a reducer's share.
    public synchronized Set<Integer> findSkewedPartitions(int partitionCount, int reducerCount) {
        long totalBytes =
                bytesByPartition.values().stream().mapToLong(Long::longValue).sum();
        double maxBytes = SKEW_FACTOR * totalBytes / Math.min(partitionCount, 2 * reducerCount);
        return bytesByPartition.entrySet().stream()
                .filter(partition -> partition.getValue() > maxBytes)
                .map(Map.Entry::getKey)
                .collect(Collectors.toUnmodifiableSet());
    }
}
