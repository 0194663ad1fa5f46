package dev.tally.exec.join;

import dev.tally.hash.KeyHasher;
import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import dev.tally.vector.SelectionVector;
import java.util.BitSet;

/// The stored rows of a join in a chained hash table. Threads share it once a [JoinTableBuilder] has filled it.
///
/// Each row is one contiguous entry: a header, its key and its serialized columns. So a match costs two cache misses,
/// for the bucket and the entry, however many columns it has. An entry is identified by its offset in `entries`.
public final class JoinTable {
    /// The entry that ends each chain. It has an empty key, and all of its columns are null.
    static final int NO_ENTRY = 0;

    /// The offsets of the header's fields: the next key in the bucket, the next row with the same key, and the tag.
    static final int NEXT_KEY = 0;

    static final int NEXT_MATCH = 4;
    static final int TAG = 8;
    static final int HEADER_BYTES = 12;

    /// A tag is the key's length, followed by this many bits for the number of rows from this entry on that have the
    /// key and pass the join's filter: 0, 1, or 2 for several.
    static final int MATCH_COUNT_BITS = 2;

    /// A key's hash selects one of this many bits in its bucket's element of `filters`.
    static final int FILTER_BITS = Byte.SIZE;

    final byte[] entries;
    final int[] buckets;
    /// For each bucket, a Bloom filter of its keys. It rejects most absent keys without a load of an entry.
    final byte[] filters;

    final long seed;

    /// The entry of each row, in the order of the stored records.
    final int[] rowEntries;

    /// The columns that may have text that is not in NFC.
    final BitSet unnormalizedColumns = new BitSet();

    int maxColumnBytes;
    boolean hasDuplicateKeys;

    JoinTable(byte[] entries, int bucketCount, long seed, int rowCount) {
        this.entries = entries;
        this.seed = seed;
        buckets = new int[bucketCount];
        filters = new byte[bucketCount];
        rowEntries = new int[rowCount];
    }

    static int getKeyLength(int tag) {
        return tag >>> MATCH_COUNT_BITS;
    }

    static int getMatchCount(int tag) {
        return tag & ((1 << MATCH_COUNT_BITS) - 1);
    }

    /// Maps the entries to distinct small indexes, for arrays of their states.
    static int getStateIndex(int entry) {
        return entry / HEADER_BYTES;
    }

    /// Stores the index of each key's bit in `filters`. Its quotient by [#FILTER_BITS] is the key's bucket.
    void hashKeys(KeyHasher hasher, BytesVector keys, SelectionVector rows, int[] bitIndexes) {
        hasher.assignPartitions(keys, rows, Math.multiplyExact(buckets.length, FILTER_BITS), bitIndexes);
    }

    /// Like [#hashKeys], for one key.
    int hashKey(KeyHasher hasher, byte[] bytes, int start, int length) {
        return hasher.computePartition(bytes, start, length, buckets.length * FILTER_BITS);
    }

    static int getBucket(int bitIndex) {
        return bitIndex >>> Integer.numberOfTrailingZeros(FILTER_BITS);
    }

    /// Returns 0 if no key has `bitIndex`, and otherwise 1.
    int testFilter(int bitIndex) {
        return (filters[getBucket(bitIndex)] >> (bitIndex & (FILTER_BITS - 1))) & 1;
    }

    int getStateCount() {
        return getStateIndex(entries.length);
    }

    int getTag(int entry) {
        return SwarBytes.getInt(entries, entry + TAG);
    }

    int getNextKey(int entry) {
        return SwarBytes.getInt(entries, entry + NEXT_KEY);
    }

    int getNextMatch(int entry) {
        return SwarBytes.getInt(entries, entry + NEXT_MATCH);
    }

    int getColumnsOffset(int entry) {
        return entry + HEADER_BYTES + getKeyLength(getTag(entry));
    }

    /// Returns the number of rows with each key at the state index of the key's first row, and 0 at the other indexes.
    int[] countRowsByKey() {
        int[] rowCounts = new int[getStateCount()];
        for (int row = rowEntries.length - 1; row >= 0; row--) {
            int nextIndex = getStateIndex(getNextMatch(rowEntries[row]));
            rowCounts[getStateIndex(rowEntries[row])] = 1 + rowCounts[nextIndex];
            rowCounts[nextIndex] = 0;
        }
        return rowCounts;
    }
}
