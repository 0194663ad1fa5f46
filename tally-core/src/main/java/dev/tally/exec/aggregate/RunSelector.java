package dev.tally.exec.aggregate;

import dev.tally.exchange.RecordLayout;
import dev.tally.type.Decimals;
import dev.tally.type.SortKeyCodec;
import dev.tally.util.DontInline;
import java.math.BigDecimal;
import java.util.Arrays;

/// Radix select over a group's values as integers at one scale, for a group that consists mostly of [QuantileRuns].
final class RunSelector {
    /// A histogram for this many bits fits in the L1 cache.
    private static final int MAX_RADIX_BITS = 11;

    private final int[] histogram = new int[1 << MAX_RADIX_BITS];
    private long[] values = {};
    private long[] candidates = {};
    private int valueCount;
    private int scale;
    private long minValue;
    private long maxValue;

    /// The values that the last [#select] call found.
    private long lowValue;

    private long highValue;

    /// Loads the records `[from, to)` of `records`. Returns false if their values are not compact at one scale, or
    /// if there are many more than the records' bytes suggest.
    boolean load(byte[] bytes, RadixSelector records, int from, int to) {
        long packedCount = 0;
        long weightedCount = 0;
        scale = 0;
        for (int i = from; i < to; i++) {
            int start = HolisticKeyLayout.getRecordValueOffset(bytes, records.getRecord(i));
            if (QuantileRuns.isRun(bytes, start)) {
                packedCount += QuantileRuns.getCount(start, RecordLayout.getPayloadOffset(bytes, records.getRecord(i)));
                scale = Math.max(scale, QuantileRuns.getScale(bytes, start));
            } else {
                weightedCount += records.getWeight(records.getRecord(i));
            }
        }
        if (weightedCount > packedCount) {
            return false;
        }
        if (values.length < packedCount + weightedCount) {
            values = new long[(int) ((packedCount + weightedCount) * 9 / 8)];
        }
        valueCount = 0;
        minValue = Long.MAX_VALUE;
        maxValue = Long.MIN_VALUE;
        boolean isCompact = true;
        for (int i = from; isCompact && i < to; i++) {
            int record = records.getRecord(i);
            int start = HolisticKeyLayout.getRecordValueOffset(bytes, record);
            isCompact = QuantileRuns.isRun(bytes, start)
                    ? addRun(bytes, start, RecordLayout.getPayloadOffset(bytes, record))
                    : addValue(SortKeyCodec.decodeDecimal(bytes, start), (int) records.getWeight(record));
        }
        return isCompact;
    }

    @DontInline
    private boolean addRun(byte[] bytes, int start, int end) {
        int exponent = scale - QuantileRuns.getScale(bytes, start);
        int count = QuantileRuns.getCount(start, end);
        long min = minValue;
        long max = maxValue;
        for (int index = 0; index < count; index++) {
            long value = QuantileRuns.getValue(bytes, start, index);
            value = exponent == 0 ? value : Decimals.scaleUp(value, exponent);
            values[valueCount + index] = value;
            min = Math.min(min, value);
            max = Math.max(max, value);
        }
        valueCount += count;
        minValue = min;
        maxValue = max;
        return Decimals.isCompact(min) && Decimals.isCompact(max);
    }

    @DontInline
    private boolean addValue(BigDecimal value, int weight) {
        BigDecimal shifted = value.movePointRight(scale);
        long unscaledValue = shifted.longValue();
        Arrays.fill(values, valueCount, valueCount + weight, unscaledValue);
        valueCount += weight;
        minValue = Math.min(minValue, unscaledValue);
        maxValue = Math.max(maxValue, unscaledValue);
        return Decimals.isCompact(unscaledValue) && shifted.compareTo(BigDecimal.valueOf(unscaledValue)) == 0;
    }

    /// Computes `quantile` over the loaded values.
    void computeQuantile(SortedAccumulators.QuantileAccumulator quantile) {
        quantile.beginGroup(valueCount);
        select((int) quantile.getLowerRank(), quantile.needsInterpolation() ? 1 : 0);
        quantile.interpolate(BigDecimal.valueOf(lowValue, scale), BigDecimal.valueOf(highValue, scale));
    }

    /// Finds the values at the zero-based ranks `firstRank` and `firstRank + gap`, where `gap` is 0 or 1.
    private void select(int firstRank, int gap) {
        long[] source = values;
        int count = valueCount;
        int rank = firstRank;
        lowValue = minValue;
        highValue = maxValue;
        while (lowValue < highValue) {
            int bits = Math.min(MAX_RADIX_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(count) - 1);
            int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(highValue - lowValue) - bits);
            Arrays.fill(histogram, 0, 1 << bits, 0);
            countBuckets(source, count, lowValue, shift);
            int bucket = 0;
            for (; rank >= histogram[bucket]; bucket++) {
                rank -= histogram[bucket];
            }
            long bucketStart = lowValue + ((long) bucket << shift);
            if (rank + gap == histogram[bucket]) {
                findNeighbours(source, count, bucketStart + (1L << shift));
                return;
            }
            if (candidates.length <= histogram[bucket]) {
                candidates = new long[histogram[bucket] * 9 / 8 + 1];
            }
            count = retainBucket(source, count, bucketStart, shift);
            source = candidates;
        }
    }

    @DontInline
    private void countBuckets(long[] source, int count, long min, int shift) {
        for (int i = 0; i < count; i++) {
            histogram[(int) ((source[i] - min) >>> shift)]++;
        }
    }

    /// Finds the greatest value below `boundary`, and the least other value.
    @DontInline
    private void findNeighbours(long[] source, int count, long boundary) {
        long below = Long.MIN_VALUE;
        long above = Long.MAX_VALUE;
        for (int i = 0; i < count; i++) {
            // As unsigned integers, the negative differences are the greatest.
            long difference = source[i] - boundary + Long.MIN_VALUE;
            below = Math.max(below, difference);
            above = Math.min(above, difference);
        }
        lowValue = below - Long.MIN_VALUE + boundary;
        highValue = above - Long.MIN_VALUE + boundary;
    }

    /// Copies one bucket to `candidates`, stores its bounds, and returns its size.
    @DontInline
    private int retainBucket(long[] source, int count, long bucketStart, int shift) {
        int retainedCount = 0;
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (int i = 0; i < count; i++) {
            long value = source[i];
            if ((value - bucketStart) >> shift == 0) {
                candidates[retainedCount++] = value;
                min = Math.min(min, value);
                max = Math.max(max, value);
            }
        }
        lowValue = min;
        highValue = max;
        return retainedCount;
    }
}
