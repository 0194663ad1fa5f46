package dev.tally.exec.sort;

import dev.tally.type.SortKeyCodec;
import dev.tally.util.DontInline;
import dev.tally.util.SwarBytes;
import dev.tally.vector.SelectionVector;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Maps keys to ranges by searching the range boundaries. Keys include the record's position, so equal values also
/// spread over ranges.
///
/// The search uses an 8-byte key prefix. Its high bits index `bucketStarts`, and a branch-free binary search continues
/// from there, one step at a time for the whole batch to avoid data dependencies. If the prefix equals that of several
/// boundaries, their next prefixes are searched; if it equals that of one, the full keys are compared. Keys are
/// prefix-free and truncated boundaries are zero-padded, so bytes past the end of a key do not affect the result.
public final class RangePartitioner implements Serializable {
    /// A partitioner without boundaries.
    public static final RangePartitioner SINGLE_RANGE = new RangePartitioner(List.of());

    private static final long serialVersionUID = 1;

    /// A shorter common prefix leaves enough distinguishing bytes, and is not worth comparing.
    private static final int MIN_COMMON_PREFIX_LENGTH = 3;

    private final byte[][] boundaries;

    /// The length of the common prefix of all boundaries. `prefixes` are read after it.
    private final int commonPrefixLength;

    private final long[] prefixes;
    /// For each bucket of prefixes from `minPrefix`, the number of boundaries before it.
    private final int[] bucketStarts;

    private final long minPrefix;
    private final long prefixSpan;
    private final int shift;

    /// The initial binary search step, which covers the largest bucket.
    private final int firstStep;

    /// At the index of the first of several boundaries with equal prefixes, a partitioner of only those boundaries.
    private final @Nullable RangePartitioner[] tiePartitioners;

    /// @param sortedBoundaries padded keys in ascending order
    RangePartitioner(List<byte[]> sortedBoundaries) {
        boundaries = sortedBoundaries.toArray(new byte[0][]);
        int commonLength = boundaries.length < 2
                ? 0
                : Math.min(
                        SwarBytes.getUnpaddedLength(boundaries[0]),
                        Arrays.mismatch(boundaries[0], boundaries[boundaries.length - 1]));
        commonPrefixLength = commonLength < MIN_COMMON_PREFIX_LENGTH ? 0 : commonLength;
        prefixes = new long[3 * boundaries.length + 1];
        Arrays.fill(prefixes, Long.MAX_VALUE);
        for (int i = 0; i < boundaries.length; i++) {
            prefixes[i] = SwarBytes.getSortPrefix(
                    boundaries[i], commonPrefixLength, SwarBytes.getUnpaddedLength(boundaries[i]) - commonPrefixLength);
        }
        bucketStarts = new int[8 * Integer.highestOneBit(boundaries.length + 1) + 1];
        minPrefix = prefixes[0];
        prefixSpan = boundaries.length == 0 ? 0 : prefixes[boundaries.length - 1] - minPrefix;
        shift = Math.max(
                0, 64 - Long.numberOfLeadingZeros(prefixSpan) - Integer.numberOfTrailingZeros(bucketStarts.length - 1));
        for (int i = 0; i < boundaries.length; i++) {
            bucketStarts[(int) ((prefixes[i] - prefixes[0]) >> shift) + 1]++;
        }
        int maxBucketSize = 0;
        for (int bucket = 1; bucket < bucketStarts.length; bucket++) {
            maxBucketSize = Math.max(maxBucketSize, bucketStarts[bucket]);
            bucketStarts[bucket] += bucketStarts[bucket - 1];
        }
        firstStep = Integer.highestOneBit(maxBucketSize);
        tiePartitioners = new RangePartitioner[boundaries.length];
        for (int first = 0, end = 1; first < boundaries.length; end++) {
            if (end == boundaries.length || prefixes[end] != prefixes[first]) {
                tiePartitioners[first] = end - first > 1 && end - first < boundaries.length
                        ? new RangePartitioner(sortedBoundaries.subList(first, end))
                        : null;
                first = end;
            }
        }
    }

    public int getRangeCount() {
        return boundaries.length + 1;
    }

    /// Truncates the boundaries to their first key, which must be text, so that records with equal first keys are
    /// in the same range.
    public RangePartitioner truncateToFirstKey() {
        List<byte[]> truncated = new ArrayList<>();
        for (byte[] key : boundaries) {
            byte[] firstKey = SwarBytes.toPaddedArray(key, 0, SortKeyCodec.getTextKeyLength(key, 0));
            if (truncated.isEmpty() || !Arrays.equals(truncated.getLast(), firstKey)) {
                truncated.add(firstKey);
            }
        }
        return new RangePartitioner(truncated);
    }

    /// Stores the range of each row's key in `rangeIndexes`.
    ///
    /// @param scratch has one element per row
    @DontInline
    void findRanges(
            byte[] bytes, int[] starts, int[] lengths, SelectionVector rows, long[] scratch, int[] rangeIndexes) {
        int count = rows.count;
        if (boundaries.length == 0 || count == 0) {
            Arrays.fill(rangeIndexes, 0);
            return;
        }
        if (startSearch(bytes, starts, lengths, rows, scratch, rangeIndexes)) {
            return;
        }
        for (int step = firstStep; step > 0; step /= 2) {
            advanceSearch(step, count, scratch, rangeIndexes);
        }
        // `row >= i`, so iterating backwards overwrites no element that is still needed.
        for (int i = count - 1; i >= 0; i--) {
            int row = rows.rowIndexes[i];
            int range = rangeIndexes[i];
            rangeIndexes[row] =
                    prefixes[range] == scratch[i] ? resolveTie(bytes, starts[row], lengths[row], range) : range;
        }
    }

    /// Returns true if all rows are in one range, as is common for sorted input. `rangeIndexes` is then final.
    @DontInline
    private boolean startSearch(
            byte[] bytes, int[] starts, int[] lengths, SelectionVector rows, long[] keyPrefixes, int[] rangeIndexes) {
        int range = findRange(bytes, starts[rows.rowIndexes[0]], lengths[rows.rowIndexes[0]]);
        long lowerBound = range == 0 ? 0 : prefixes[range - 1];
        long upperBound = prefixes[range];
        long allInRangeMask = -1;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            keyPrefixes[i] = getKeyPrefix(bytes, starts[row], lengths[row]);
            rangeIndexes[i] = getSearchStart(keyPrefixes[i]);
            allInRangeMask &= (lowerBound - keyPrefixes[i]) & (keyPrefixes[i] - upperBound);
        }
        if (allInRangeMask < 0) {
            Arrays.fill(rangeIndexes, range);
        }
        return allInRangeMask < 0;
    }

    private int getSearchStart(long prefix) {
        long distance = prefix - minPrefix;
        long excess = (distance & ~(distance >> 63)) - prefixSpan;
        return bucketStarts[(int) ((prefixSpan + (excess & excess >> 63)) >> shift)];
    }

    private int applySearchStep(int range, int step, long prefix) {
        return range + (step & (int) ((prefixes[range + step - 1] - prefix) >> 63));
    }

    @DontInline
    private void advanceSearch(int step, int count, long[] keyPrefixes, int[] rangeIndexes) {
        for (int i = 0; i < count; i++) {
            rangeIndexes[i] = applySearchStep(rangeIndexes[i], step, keyPrefixes[i]);
        }
    }

    private long getKeyPrefix(byte[] bytes, int start, int length) {
        if (commonPrefixLength == 0) {
            return Long.reverseBytes(SwarBytes.getLong(bytes, start)) >>> 1;
        }
        if (length >= commonPrefixLength && SwarBytes.rangeEquals(bytes, start, boundaries[0], 0, commonPrefixLength)) {
            return SwarBytes.getSortPrefix(bytes, start + commonPrefixLength, length - commonPrefixLength);
        }
        return SwarBytes.compare(bytes, start, length, boundaries[0], 0, commonPrefixLength) < 0 ? 0 : Long.MAX_VALUE;
    }

    /// Returns the number of boundaries less than or equal to a key whose prefix equals `prefixes[first]`.
    private int resolveTie(byte[] bytes, int start, int length, int first) {
        RangePartitioner tiePartitioner = first < boundaries.length ? tiePartitioners[first] : null;
        if (tiePartitioner != null) {
            return first + tiePartitioner.findRange(bytes, start, length);
        }
        int range = first;
        while (range < boundaries.length
                && SwarBytes.compare(
                                bytes,
                                start,
                                length,
                                boundaries[range],
                                0,
                                SwarBytes.getUnpaddedLength(boundaries[range]))
                        >= 0) {
            range++;
        }
        return range;
    }

    @DontInline
    private int findRange(byte[] bytes, int start, int length) {
        long prefix = getKeyPrefix(bytes, start, length);
        int range = getSearchStart(prefix);
        for (int step = firstStep; step > 0; step /= 2) {
            range = applySearchStep(range, step, prefix);
        }
        return prefixes[range] == prefix ? resolveTie(bytes, start, length, range) : range;
    }
}
