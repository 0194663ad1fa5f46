package dev.tally.exec.join;

import dev.tally.hash.KeyHasher;
import dev.tally.util.DontInline;
import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import dev.tally.vector.SelectionVector;
import java.util.Arrays;

/// One thread's batched lookups in a [JoinTable]. Each step is a short loop over the whole batch without unpredictable
/// branches, so that the cache misses of different rows overlap.
final class JoinLookup {
    /// The entries of a smaller table are already in the cache.
    private static final int MIN_PREFETCHED_BYTES = 1 << 20;

    /// The first entry with each row's key, or [JoinTable#NO_ENTRY], in selection order.
    final int[] entries;

    /// The number of `entries` other than [JoinTable#NO_ENTRY].
    int foundCount;

    private final JoinTable table;
    private final KeyHasher hasher;
    private final int[] hashes;

    /// The indexes into `entries` whose keys have not been compared yet.
    private final int[] pending;

    /// For each element of `pending`, 1 if it stays and 0 if not. A loop that compacted `pending` itself would make
    /// each load wait for the preceding row's result.
    private final int[] flags;

    /// Keeps the JIT from removing the prefetching loads.
    @SuppressWarnings("UnusedVariable")
    private int prefetchChecksum;

    /// Whether most keys of the last batch were absent. Otherwise a filter only adds a cache miss.
    private boolean usesFilters;

    JoinLookup(JoinTable table, int capacity) {
        this.table = table;
        hasher = new KeyHasher(table.seed);
        entries = new int[capacity];
        hashes = new int[capacity];
        pending = new int[capacity];
        flags = new int[capacity];
    }

    void findAll(BytesVector keys, SelectionVector rows) {
        table.hashKeys(hasher, keys, rows, hashes);
        findAll(keys, hashes, rows);
    }

    /// @param bitIndexes the result of [JoinTable#hashKeys]
    @DontInline
    void findAll(BytesVector keys, int[] bitIndexes, SelectionVector rows) {
        int candidateCount = rows.count;
        for (int i = 0; i < rows.count; i++) {
            pending[i] = i;
        }
        if (usesFilters) {
            testFilters(bitIndexes, rows);
            candidateCount = retainFlagged(rows.count);
            Arrays.fill(entries, 0, rows.count, JoinTable.NO_ENTRY);
        }
        loadBuckets(bitIndexes, rows, candidateCount);
        boolean hasLongKeys = keys.getMaxRawLength(rows) > KeyHasher.MAX_INLINE_LENGTH;
        for (int pendingCount = candidateCount; pendingCount > 0; ) {
            if (table.entries.length >= MIN_PREFETCHED_BYTES) {
                prefetchEntries(pendingCount);
            }
            if (hasLongKeys) {
                compareLongKeys(keys, rows, pendingCount);
            } else {
                compareShortKeys(keys, rows, pendingCount);
            }
            pendingCount = retainFlagged(pendingCount);
        }
        foundCount = countFound(rows.count);
        usesFilters = 2 * foundCount < rows.count;
    }

    /// Flags the rows whose keys may be in the table.
    @DontInline
    private void testFilters(int[] bitIndexes, SelectionVector rows) {
        for (int i = 0; i < rows.count; i++) {
            flags[i] = table.testFilter(bitIndexes[rows.getRow(i)]);
        }
    }

    /// Returns the number of rows that are still pending.
    @DontInline
    private int retainFlagged(int pendingCount) {
        int count = 0;
        for (int index = 0; index < pendingCount; index++) {
            pending[count] = pending[index];
            count += flags[index];
        }
        return count;
    }

    @DontInline
    private void loadBuckets(int[] bitIndexes, SelectionVector rows, int candidateCount) {
        int[] buckets = table.buckets;
        for (int index = 0; index < candidateCount; index++) {
            int i = pending[index];
            entries[i] = buckets[JoinTable.getBucket(bitIndexes[rows.getRow(i)])];
        }
    }

    @DontInline
    private int countFound(int rowCount) {
        int count = 0;
        for (int i = 0; i < rowCount; i++) {
            count += -entries[i] >>> 31;
        }
        return count;
    }

    /// Loads each entry's first byte, and the byte at which an entry of the mean length ends.
    @DontInline
    private void prefetchEntries(int pendingCount) {
        byte[] bytes = table.entries;
        int lastOffset = Math.min(SwarBytes.PADDING, bytes.length / (table.rowEntries.length + 1)) - 1;
        int checksum = 0;
        for (int index = 0; index < pendingCount; index++) {
            int entry = entries[pending[index]];
            checksum += bytes[entry] + bytes[entry + lastOffset];
        }
        prefetchChecksum = checksum;
    }

    /// Advances each pending row with another key along its chain, and flags it unless the chain ends.
    @DontInline
    private void compareShortKeys(BytesVector keys, SelectionVector rows, int pendingCount) {
        byte[] bytes = table.entries;
        byte[] keyBytes = keys.bytes;
        for (int index = 0; index < pendingCount; index++) {
            int i = pending[index];
            int row = rows.getRow(i);
            int entry = entries[i];
            int start = keys.offsets[row];
            int length = keys.lengths[row];
            int keyOffset = entry + JoinTable.HEADER_BYTES;
            long difference = (JoinTable.getKeyLength(SwarBytes.getInt(bytes, entry + JoinTable.TAG)) ^ length)
                    | (KeyHasher.getLowWord(bytes, keyOffset, length) ^ KeyHasher.getLowWord(keyBytes, start, length))
                    | (KeyHasher.getHighWord(bytes, keyOffset, length)
                            ^ KeyHasher.getHighWord(keyBytes, start, length));
            int mismatchMask = (int) ((difference | -difference) >> 63);
            int next = SwarBytes.getInt(bytes, entry + JoinTable.NEXT_KEY) & mismatchMask;
            entries[i] = next | (entry & ~mismatchMask);
            flags[index] = -next >>> 31;
        }
    }

    /// Like [#compareShortKeys], for keys of any length.
    @DontInline
    private void compareLongKeys(BytesVector keys, SelectionVector rows, int pendingCount) {
        for (int index = 0; index < pendingCount; index++) {
            flags[index] = 0;
            int i = pending[index];
            int row = rows.getRow(i);
            int entry = entries[i];
            int length = keys.lengths[row];
            if (JoinTable.getKeyLength(table.getTag(entry)) != length
                    || !SwarBytes.rangeEquals(
                            table.entries, entry + JoinTable.HEADER_BYTES, keys.bytes, keys.offsets[row], length)) {
                entries[i] = table.getNextKey(entry);
                flags[index] = -entries[i] >>> 31;
            }
        }
    }
}
