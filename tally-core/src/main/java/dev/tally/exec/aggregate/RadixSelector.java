package dev.tally.exec.aggregate;

import dev.tally.exchange.RecordLayout;
import dev.tally.exchange.VectorSerde;
import dev.tally.type.SortKeyCodec;
import dev.tally.util.SwarBytes;
import java.math.BigDecimal;
import java.util.Arrays;

/// Radix select over the records of a holistic input. It builds a histogram of the high bits of the sort key prefixes,
/// retains the bucket that contains the rank, and repeats until one value remains.
final class RadixSelector {

    /// A histogram for this many bits fits in the L1 cache.
    private static final int MAX_RADIX_BITS = 11;

    private final long[] histogram = new long[1 << MAX_RADIX_BITS];
    private byte[] bytes = {};
    private int[] recordOffsets = {};
    private long[] prefixes = {};

    /// Whether any record represents more than one row.
    private boolean weighted;

    /// The records that may still have the requested rank.
    private int[] candidateRecords = {};

    private long[] candidatePrefixes = {};
    private int candidateCount;

    /// Prepares for a list of `count` records in `data`.
    void reset(byte[] data, int count) {
        bytes = data;
        weighted = false;
        if (recordOffsets.length < count) {
            recordOffsets = new int[count + count / 8];
            prefixes = new long[recordOffsets.length];
        }
    }

    void setRecord(int index, int record) {
        recordOffsets[index] = record;
        prefixes[index] = getValuePrefix(record, 0);
        weighted |= getWeight(record) > 1;
    }

    int getRecord(int index) {
        return recordOffsets[index];
    }

    private long getValuePrefix(int record, int depth) {
        int start = HolisticKeyLayout.getRecordValueOffset(bytes, record) + depth;
        int remainingLength = RecordLayout.getPayloadOffset(bytes, record) - start;
        return remainingLength <= 0 ? -1 : SwarBytes.getSortPrefix(bytes, start, remainingLength);
    }

    long getWeight(int record) {
        return VectorSerde.readInteger(bytes, RecordLayout.getPayloadOffset(bytes, record));
    }

    /// Computes `quantile` over the records in `[from, to)`.
    void computeQuantile(SortedAccumulators.QuantileAccumulator quantile, int from, int to) {
        quantile.beginGroup(getTotalWeight(from, to));
        BigDecimal low = readValue(selectByRank(from, to, quantile.getLowerRank()));
        quantile.interpolate(
                low,
                quantile.needsInterpolation() ? readValue(selectByRank(from, to, quantile.getLowerRank() + 1)) : low);
    }

    private BigDecimal readValue(int record) {
        return SortKeyCodec.decodeDecimal(bytes, HolisticKeyLayout.getRecordValueOffset(bytes, record));
    }

    /// Returns the number of rows that the records in `[from, to)` represent.
    private long getTotalWeight(int from, int to) {
        long total = (long) to - from;
        for (int i = from; weighted && i < to; i++) {
            total += getWeight(recordOffsets[i]) - 1;
        }
        return total;
    }

    /// Returns a record with the value at zero-based `rank` among the rows of `[from, to)`.
    private int selectByRank(int from, int to, long rank) {
        long remainingRank = selectBucket(recordOffsets, prefixes, from, to, rank);
        for (int depth = 0, previousCount = to - from; candidateCount > 1; ) {
            if (candidateCount == previousCount) {
                // All prefixes are equal. Keys are prefix-free, so if one key ends here, all do.
                depth += SwarBytes.PREFIX_BYTES;
                if (getValuePrefix(candidateRecords[0], depth) < 0) {
                    break;
                }
                for (int i = 0; i < candidateCount; i++) {
                    candidatePrefixes[i] = getValuePrefix(candidateRecords[i], depth);
                }
            }
            previousCount = candidateCount;
            remainingRank = selectBucket(candidateRecords, candidatePrefixes, 0, candidateCount, remainingRank);
        }
        return candidateRecords[0];
    }

    /// Retains the bucket that contains `rank`, and returns the rank within that bucket.
    private long selectBucket(int[] sourceRecords, long[] sourcePrefixes, int from, int to, long rank) {
        long minPrefix = Long.MAX_VALUE;
        long maxPrefix = 0;
        for (int i = from; i < to; i++) {
            minPrefix = Math.min(minPrefix, sourcePrefixes[i]);
            maxPrefix = Math.max(maxPrefix, sourcePrefixes[i]);
        }
        int bits = Math.min(MAX_RADIX_BITS, 32 - Integer.numberOfLeadingZeros(to - from));
        int shift = Math.max(0, 64 - Long.numberOfLeadingZeros(maxPrefix - minPrefix) - bits);
        Arrays.fill(histogram, 0, 1 << bits, 0);
        for (int i = from; i < to; i++) {
            histogram[(int) ((sourcePrefixes[i] - minPrefix) >>> shift)] += weighted ? getWeight(sourceRecords[i]) : 1;
        }
        long remainingRank = rank;
        int bucket = 0;
        for (; remainingRank >= histogram[bucket]; bucket++) {
            remainingRank -= histogram[bucket];
        }
        int maxCandidateCount = (int) Math.min(to - from, histogram[bucket]);
        if (candidateRecords.length <= maxCandidateCount) {
            candidateRecords = new int[maxCandidateCount + maxCandidateCount / 8 + 1];
            candidatePrefixes = new long[candidateRecords.length];
        }
        retainBucket(sourceRecords, sourcePrefixes, from, to, minPrefix + ((long) bucket << shift), shift);
        return remainingRank;
    }

    private void retainBucket(
            int[] sourceRecords, long[] sourcePrefixes, int from, int to, long bucketMinPrefix, int shift) {
        int count = 0;
        for (int i = from; i < to; i++) {
            long prefix = sourcePrefixes[i];
            candidateRecords[count] = sourceRecords[i];
            candidatePrefixes[count] = prefix;
            long bucketDistance = (prefix - bucketMinPrefix) >> shift;
            count += 1 - (int) ((bucketDistance | -bucketDistance) >>> 63);
        }
        candidateCount = count;
    }
}
