package dev.tally.exec.aggregate;

import dev.tally.exchange.BlockSink;
import dev.tally.exchange.RecordLayout;
import dev.tally.exchange.VectorSerde;
import dev.tally.util.PaddedByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/// Chooses [QuantileRanges] from the records of a sample, which are in one partition for each section.
public final class QuantileRangeSampler implements BlockSink {
    private static final int MIN_GROUP_ROWS = 64;

    /// Four standard deviations of the rank of a sample's median, in square roots of the sample's size.
    private static final double RANK_ERROR_FACTOR = 2;

    private final AggregationSpec spec;

    /// The row count of each key, by the key's prefix of group and input index.
    private final SortedMap<byte[], SortedMap<byte[], Long>> groups = new TreeMap<>(Arrays::compareUnsigned);

    private final List<byte[]> boundaries = new ArrayList<>();
    private final List<Long> rowCounts = new ArrayList<>(List.of(0L));

    private final long stride;
    private final PaddedByteBuffer key = new PaddedByteBuffer();

    /// The number of rows to pass before the next one that is taken.
    private long skipCount;

    /// @param stride one in this many of the rows that it receives is taken
    public QuantileRangeSampler(AggregationSpec spec, long stride) {
        this.spec = spec;
        this.stride = stride;
    }

    public static boolean hasQuantiles(AggregationSpec spec) {
        return spec.hasHolisticInput(true);
    }

    @Override
    public synchronized void accept(int section, byte[] block, int length) {
        if (section != spec.getHolisticSection(true)) {
            return;
        }
        for (int record = 0; record < length; record = RecordLayout.getEndOffset(block, record)) {
            int keyOffset = RecordLayout.getKeyOffset(block, record);
            int valueOffset = HolisticKeyLayout.getValueOffset(block, keyOffset);
            int payloadOffset = RecordLayout.getPayloadOffset(block, record);
            boolean isRun = QuantileRuns.isRun(block, valueOffset);
            long rowCount = isRun
                    ? QuantileRuns.getCount(valueOffset, payloadOffset)
                    : VectorSerde.readInteger(block, payloadOffset);
            long takenCount = Math.ceilDiv(rowCount - skipCount, stride);
            for (int index = 0; isRun && index < takenCount; index++) {
                QuantileRuns.copyValueKey(block, keyOffset, (int) (skipCount + index * stride), key);
                addKey(Arrays.copyOf(key.bytes, key.size), valueOffset - keyOffset, 1);
            }
            if (!isRun && takenCount > 0) {
                addKey(Arrays.copyOfRange(block, keyOffset, payloadOffset), valueOffset - keyOffset, takenCount);
            }
            skipCount += takenCount * stride - rowCount;
        }
    }

    private void addKey(byte[] valueKey, int prefixLength, long rowCount) {
        groups.computeIfAbsent(Arrays.copyOf(valueKey, prefixLength), _ -> new TreeMap<>(Arrays::compareUnsigned))
                .merge(valueKey, rowCount, Long::sum);
    }

    /// Returns the ranges of the groups that have at least `minGroupBytes` of keys in the sample, if there are any.
    ///
    /// @param splitCount the number of evenly spaced splits, which limits the sample's accuracy on sorted input
    public synchronized Optional<QuantileRanges> createRanges(double minGroupBytes, int splitCount) {
        List<QuantileRanges.Group> largeGroups = new ArrayList<>();
        groups.forEach((prefix, values) -> {
            long rowCount = values.values().stream().mapToLong(Long::longValue).sum();
            if (rowCount >= MIN_GROUP_ROWS
                    && values.keySet().stream()
                                    .mapToDouble(value -> value.length)
                                    .sum()
                            >= minGroupBytes) {
                // Ranges that are much smaller than the sample's error would only lengthen the search.
                largeGroups.add(addGroup(prefix, values, (long) Math.sqrt((double) rowCount)));
            }
        });
        return largeGroups.isEmpty()
                ? Optional.empty()
                : Optional.of(new QuantileRanges(
                        spec,
                        boundaries.toArray(new byte[0][]),
                        largeGroups,
                        rowCounts.stream().mapToLong(Long::longValue).toArray(),
                        count -> (long) (RANK_ERROR_FACTOR * Math.sqrt((double) count)) + count / splitCount));
    }

    private QuantileRanges.Group addGroup(byte[] prefix, SortedMap<byte[], Long> values, long rowsPerRange) {
        int firstRange = rowCounts.size();
        startRange(prefix);
        values.forEach((value, count) -> {
            if (rowCounts.getLast() >= rowsPerRange) {
                startRange(value);
            }
            rowCounts.add(rowCounts.removeLast() + count);
        });
        // The tag of a number is less than 0xFF, so this is greater than each key of the group.
        byte[] upperBound = Arrays.copyOf(prefix, prefix.length + 1);
        upperBound[prefix.length] = (byte) 0xFF;
        startRange(upperBound);
        return new QuantileRanges.Group(prefix[prefix.length - 1] & 0xFF, firstRange, rowCounts.size() - 1);
    }

    private void startRange(byte[] lowerBound) {
        boundaries.add(lowerBound);
        rowCounts.add(0L);
    }
}
