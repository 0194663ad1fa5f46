package dev.tally.exec.sort;

import dev.tally.exchange.PartitionBuffer;
import dev.tally.exchange.RecordLayout;
import dev.tally.util.DontInline;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.util.SwarBytes;
import java.util.Arrays;

/// Sorts one buffer of records by key. No key may be a prefix of another.
///
/// This is an MSB radix sort on a key prefix cached in a `long`. The digit of a run is derived from the difference
/// between its minimum and maximum prefixes, so common bits cost nothing. There are about as many buckets as records,
/// so one pass usually leaves little for insertion sort. If all prefixes of a run are equal, the next key bytes are
/// loaded.
public final class MsbRadixSorter {

    /// Up to this run length, insertion sort is faster than clearing and summing the histogram.
    private static final int INSERTION_SORT_THRESHOLD = 24;

    /// A histogram for this many bits still fits in the L2 cache with the records.
    private static final int MAX_RADIX_BITS = 16;

    public final PaddedByteBuffer data = new PaddedByteBuffer();

    /// The offset of each record in `data`; in key order after [#sort].
    public int[] recordOffsets = new int[64];

    public int recordCount;

    public int maxPayloadLength;

    private long[] prefixes = new long[recordOffsets.length];
    private long[] scratchPrefixes = {};
    private int[] scratchOffsets = {};
    private int[] histogram = {};
    private int[] runStack = new int[96];
    private int runStackSize;

    /// Reads and frees the blocks of `range`, and sorts their records.
    void sort(PartitionBuffer range) {
        range.readAndFreeAll(data);
        sort();
    }

    /// Lists the records in `data` in the order that they are stored.
    public void indexRecords() {
        recordCount = 0;
        maxPayloadLength = 0;
        for (int next = 0; (next = indexRecords(next)) < data.size; ) {
            int estimatedCount = (int) ((long) recordCount * data.size / next);
            recordOffsets = Arrays.copyOf(recordOffsets, estimatedCount + estimatedCount / 4 + 1);
            prefixes = Arrays.copyOf(prefixes, recordOffsets.length);
        }
    }

    /// Sorts the records in `data`.
    public void sort() {
        indexRecords();
        if (scratchOffsets.length < recordCount) {
            scratchPrefixes = new long[recordOffsets.length];
            scratchOffsets = new int[recordOffsets.length];
            histogram = new int[Math.min(2 * recordOffsets.length, 1 << MAX_RADIX_BITS) + 1];
        }
        pushRun(0, recordCount, 0);
        while (runStackSize > 0) {
            runStackSize -= 3;
            sortRun(runStack[runStackSize], runStack[runStackSize + 1], runStack[runStackSize + 2]);
        }
    }

    /// Records offsets and first prefixes until the arrays are full, and returns the offset of the next record.
    /// Keys are prefix-free, so bytes past the end of a key do not affect the order.
    private int indexRecords(int from) {
        byte[] bytes = data.bytes;
        int[] starts = recordOffsets;
        long[] firstPrefixes = prefixes;
        int size = data.size;
        int maxLength = maxPayloadLength;
        int indexedCount = recordCount;
        int record = from;
        for (; indexedCount < starts.length && record < size; indexedCount++) {
            int payloadLength = RecordLayout.getPayloadLength(bytes, record);
            starts[indexedCount] = record;
            firstPrefixes[indexedCount] =
                    Long.reverseBytes(SwarBytes.getLong(bytes, RecordLayout.getKeyOffset(bytes, record))) >>> 1;
            maxLength = Math.max(maxLength, payloadLength);
            record = RecordLayout.getPayloadOffset(bytes, record) + payloadLength;
        }
        recordCount = indexedCount;
        maxPayloadLength = maxLength;
        return record;
    }

    /// Loads the prefixes of a run from key offset `depth`, and pushes the run unless all its keys have ended.
    @DontInline
    private void loadPrefixes(int from, int to, int depth) {
        byte[] bytes = data.bytes;
        int maxLength = 0;
        for (int i = from; i < to; i++) {
            int remaining = RecordLayout.getKeyLength(bytes, recordOffsets[i]) - depth;
            maxLength = Math.max(maxLength, remaining);
            prefixes[i] = SwarBytes.getSortPrefix(
                    bytes,
                    RecordLayout.getKeyOffset(bytes, recordOffsets[i]) + depth + Math.min(0, remaining),
                    remaining);
        }
        if (maxLength > 0) {
            pushRun(from, to, depth);
        }
    }

    /// Returns the length of the common key prefix of a run, compared in 8-byte words from `depth`.
    private int getCommonPrefixLength(int from, int to, int depth) {
        byte[] bytes = data.bytes;
        int referenceKey = RecordLayout.getKeyOffset(bytes, recordOffsets[from]);
        int commonLength = RecordLayout.getKeyLength(bytes, recordOffsets[from]);
        // If the range was filled in input order, the last keys are the most likely to differ.
        for (int i = to - 1; i > from && commonLength > depth; i--) {
            int key = RecordLayout.getKeyOffset(bytes, recordOffsets[i]);
            int matchedLength = depth;
            while (matchedLength + 8 <= commonLength
                    && SwarBytes.getLong(bytes, key + matchedLength)
                            == SwarBytes.getLong(bytes, referenceKey + matchedLength)) {
                matchedLength += 8;
            }
            commonLength = matchedLength;
        }
        return Math.max(depth, commonLength);
    }

    private void pushRun(int from, int to, int depth) {
        if (runStackSize == runStack.length) {
            runStack = Arrays.copyOf(runStack, 2 * runStackSize);
        }
        runStack[runStackSize++] = from;
        runStack[runStackSize++] = to;
        runStack[runStackSize++] = depth;
    }

    private void sortRun(int from, int to, int depth) {
        if (to - from <= INSERTION_SORT_THRESHOLD) {
            insertionSort(from, to, depth);
            return;
        }
        long minPrefix = Long.MAX_VALUE;
        long maxPrefix = 0;
        for (int i = from; i < to; i++) {
            minPrefix = Math.min(minPrefix, prefixes[i]);
            maxPrefix = Math.max(maxPrefix, prefixes[i]);
        }
        if (minPrefix == maxPrefix) {
            loadPrefixes(from, to, getCommonPrefixLength(from, to, depth + SwarBytes.PREFIX_BYTES));
            return;
        }
        int bits = Math.min(MAX_RADIX_BITS, 32 - Integer.numberOfLeadingZeros(to - from));
        int shift = Math.max(0, 64 - Long.numberOfLeadingZeros(maxPrefix - minPrefix) - bits);
        int bucketCount = (int) ((maxPrefix - minPrefix) >>> shift) + 1;
        distribute(from, to, minPrefix, shift, bucketCount);
        sortBuckets(from, to, bucketCount, depth);
    }

    /// Leaves the end offset of each bucket in `histogram`.
    @DontInline
    private void distribute(int from, int to, long minPrefix, int shift, int bucketCount) {
        int[] endOffsets = histogram;
        Arrays.fill(endOffsets, 0, bucketCount + 1, 0);
        for (int i = from; i < to; i++) {
            endOffsets[(int) ((prefixes[i] - minPrefix) >>> shift) + 1]++;
        }
        for (int bucket = 0, total = from; bucket < bucketCount; bucket++) {
            total += endOffsets[bucket];
            endOffsets[bucket] = total;
        }
        for (int i = from; i < to; i++) {
            int targetIndex = endOffsets[(int) ((prefixes[i] - minPrefix) >>> shift)]++;
            scratchPrefixes[targetIndex] = prefixes[i];
            scratchOffsets[targetIndex] = recordOffsets[i];
        }
        System.arraycopy(scratchPrefixes, from, prefixes, from, to - from);
        System.arraycopy(scratchOffsets, from, recordOffsets, from, to - from);
    }

    /// Pushes the large buckets, and insertion-sorts each sequence of small buckets in one pass.
    private void sortBuckets(int from, int to, int bucketCount, int depth) {
        int unsortedStart = from;
        for (int bucket = 0, start = from; bucket < bucketCount; start = histogram[bucket++]) {
            if (histogram[bucket] - start > INSERTION_SORT_THRESHOLD) {
                insertionSort(unsortedStart, start, depth);
                pushRun(start, histogram[bucket], depth);
                unsortedStart = histogram[bucket];
            }
        }
        insertionSort(unsortedStart, to, depth);
    }

    @DontInline
    private void insertionSort(int from, int to, int depth) {
        boolean hasTies = false;
        for (int i = from + 1; i < to; i++) {
            long prefix = prefixes[i];
            if (prefixes[i - 1] >= prefix) {
                int record = recordOffsets[i];
                int insertIndex = i;
                for (; insertIndex > from && prefixes[insertIndex - 1] > prefix; insertIndex--) {
                    prefixes[insertIndex] = prefixes[insertIndex - 1];
                    recordOffsets[insertIndex] = recordOffsets[insertIndex - 1];
                }
                hasTies |= insertIndex > from && prefixes[insertIndex - 1] == prefix;
                prefixes[insertIndex] = prefix;
                recordOffsets[insertIndex] = record;
            }
        }
        if (hasTies) {
            breakTies(from, to, depth);
        }
    }

    private void breakTies(int from, int to, int depth) {
        for (int first = from, end; first < to; first = end) {
            end = first + 1;
            while (end < to && prefixes[end] == prefixes[first]) {
                end++;
            }
            if (end - first > 2) {
                loadPrefixes(first, end, depth + SwarBytes.PREFIX_BYTES);
            } else if (end - first == 2 && isKeyGreater(recordOffsets[first], recordOffsets[first + 1], depth)) {
                int record = recordOffsets[first];
                recordOffsets[first] = recordOffsets[first + 1];
                recordOffsets[first + 1] = record;
            }
        }
    }

    private boolean isKeyGreater(int record, int other, int depth) {
        byte[] bytes = data.bytes;
        return SwarBytes.compare(
                        bytes,
                        RecordLayout.getKeyOffset(bytes, record) + depth,
                        RecordLayout.getKeyLength(bytes, record) - depth,
                        bytes,
                        RecordLayout.getKeyOffset(bytes, other) + depth,
                        RecordLayout.getKeyLength(bytes, other) - depth)
                > 0;
    }
}
