package dev.tally.hash;

import dev.tally.util.DontInline;
import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import dev.tally.vector.SelectionVector;
import java.util.function.IntConsumer;

/// Counts the occurrences of byte keys. A short key and its count share one slot, so that counting it costs one cache
/// miss, where a [BytesHashTable] has two. Longer keys are in such a table.
public final class KeyCounter {
    /// A slot is two words. The second has the key's last 4 bytes, then its length plus 1, and then its count.
    private static final int MAX_SHORT_LENGTH = 12;

    private static final int LENGTH_SHIFT = Integer.SIZE;
    private static final int COUNT_SHIFT = LENGTH_SHIFT + 4;
    private static final long KEY_MASK = (1L << COUNT_SHIFT) - 1;

    /// The counter must be drained after this many rows and one more batch.
    public static final long MAX_ROW_COUNT = 1L << (Long.SIZE - COUNT_SHIFT - 1);

    /// A collision costs a branch misprediction, so a table that fits the cache anyway is sparse.
    private static final int SMALL_TABLE_SLOTS_PER_KEY = 8;

    private static final int SMALL_TABLE_WORDS = 1 << 15;

    /// The keys for a larger table are buffered by the region of this size in which their slots are. A region is then
    /// loaded into the cache once for several keys on each of its lines.
    private static final int REGION_WORDS = 1 << 16;

    /// Keys are buffered only once they have occurred this many times on average, so that few are new.
    private static final int MIN_ROWS_PER_KEY = 3;

    /// The working arrays for one batch, which the counters of a thread share.
    public static final class Scratch {
        private final long[] lowWords;
        private final long[] highWords;
        private final int[] offsets;
        private final int[] longRows;

        public Scratch(int capacity) {
            lowWords = new long[capacity];
            highWords = new long[capacity];
            offsets = new int[capacity];
            longRows = new int[capacity];
        }
    }

    private final KeyHasher hasher;
    private final BytesHashTable longKeys;
    private final long[] lowWords;
    private final long[] highWords;
    private final int[] offsets;
    private final int[] longRows;
    private long[] slots = new long[32];
    /// [#REGION_WORDS] for each region, of which the keys use `pendingSizes`. Empty if keys are counted at once.
    private long[] pendingWords = {};

    private int[] pendingSizes = {};
    private int shortKeyCount;
    private long rowCount;

    /// Keeps the JIT from removing the prefetching loads.
    @SuppressWarnings("UnusedVariable")
    private long prefetchChecksum;

    public KeyCounter(Scratch scratch, long seed) {
        hasher = new KeyHasher(seed);
        longKeys = new BytesHashTable(1, scratch.offsets.length, seed);
        lowWords = scratch.lowWords;
        highWords = scratch.highWords;
        offsets = scratch.offsets;
        longRows = scratch.longRows;
    }

    /// Returns the number of distinct keys, without the new ones that are still buffered.
    public int size() {
        return shortKeyCount + longKeys.size();
    }

    public long getRowCount() {
        return rowCount;
    }

    public long getSizeInBytes() {
        return (long) Long.BYTES * (slots.length + pendingWords.length) + longKeys.getSizeInBytes();
    }

    /// Counts each row's key. A null is the empty key.
    ///
    /// @param mayBuffer whether it may double its size to count faster
    public void addAll(BytesVector keys, SelectionVector rows, boolean mayBuffer) {
        rowCount += rows.count;
        int shortCount = packShortKeys(keys, rows);
        if (mayBuffer
                && pendingSizes.length == 0
                && slots.length > 2 * REGION_WORDS
                && rowCount > (long) MIN_ROWS_PER_KEY * shortKeyCount) {
            pendingWords = new long[slots.length];
            pendingSizes = new int[slots.length / REGION_WORDS];
        }
        if (pendingSizes.length == 0) {
            countPackedKeys(shortCount);
        } else {
            bufferPackedKeys(shortCount);
            flushRegions(REGION_WORDS - 2 * offsets.length);
        }
        if (shortCount < rows.count) {
            countLongKeys(keys, rows);
        }
    }

    private void countPackedKeys(int count) {
        if (slots.length > SMALL_TABLE_WORDS) {
            prefetchSlots(count);
        }
        for (int index = 0; (index = countShortKeys(index, count)) < count; ) {
            insertShortKey(index++);
        }
    }

    @DontInline
    private void bufferPackedKeys(int count) {
        long[] words = pendingWords;
        int[] sizes = pendingSizes;
        for (int i = 0; i < count; i++) {
            int regionStart = offsets[i] & (words.length - REGION_WORDS);
            int size = sizes[regionStart / REGION_WORDS];
            words[regionStart + size] = lowWords[i];
            words[regionStart + size + 1] = highWords[i];
            sizes[regionStart / REGION_WORDS] = size + 2;
        }
    }

    /// Counts the keys of each region that has more than `maxSize` buffered words.
    private void flushRegions(int maxSize) {
        for (int region = 0; region < pendingSizes.length; region++) {
            if (pendingSizes[region] > maxSize) {
                int end = region * REGION_WORDS + pendingSizes[region];
                for (int from = region * REGION_WORDS; from < end; from += 2 * offsets.length) {
                    countPackedKeys(loadPendingKeys(from, Math.min(offsets.length, (end - from) / 2)));
                }
                pendingSizes[region] = 0;
            }
        }
    }

    /// Returns `count`.
    @DontInline
    private int loadPendingKeys(int from, int count) {
        for (int i = 0; i < count; i++) {
            lowWords[i] = pendingWords[from + 2 * i];
            highWords[i] = pendingWords[from + 2 * i + 1];
            offsets[i] = 2 * hasher.hash(lowWords[i], highWords[i]);
        }
        return count;
    }

    /// Stores the words and the hash of each short key, and returns their count.
    @DontInline
    private int packShortKeys(BytesVector keys, SelectionVector rows) {
        byte[] bytes = keys.bytes;
        int[] starts = keys.offsets;
        int[] lengths = keys.lengths;
        int count = 0;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            int length = lengths[row] & ~(lengths[row] >> 31);
            if (length <= MAX_SHORT_LENGTH) {
                long lowWord = KeyHasher.getLowWord(bytes, starts[row], length);
                long tail = length > Long.BYTES ? KeyHasher.getHighWord(bytes, starts[row], length) & 0xFFFF_FFFFL : 0;
                long highWord = tail | (length + 1L) << LENGTH_SHIFT;
                lowWords[count] = lowWord;
                highWords[count] = highWord;
                offsets[count++] = 2 * hasher.hash(lowWord, highWord);
            }
        }
        return count;
    }

    @DontInline
    private void prefetchSlots(int count) {
        long[] words = slots;
        long checksum = 0;
        for (int i = 0; i < count; i++) {
            checksum += words[offsets[i] & (words.length - 1)];
        }
        prefetchChecksum = checksum;
    }

    /// Counts the packed keys from index `from`, and returns the index of the first that is absent, or `to`.
    @DontInline
    private int countShortKeys(int from, int to) {
        long[] words = slots;
        int mask = words.length - 1;
        for (int i = from; i < to; i++) {
            int offset = offsets[i];
            long word;
            while (((words[offset & mask] ^ lowWords[i])
                            | (((word = words[(offset + 1) & mask]) ^ highWords[i]) & KEY_MASK))
                    != 0) {
                if (word == 0) {
                    return i;
                }
                offset += 2;
            }
            words[(offset + 1) & mask] = word + (1L << COUNT_SHIFT);
        }
        return to;
    }

    @DontInline
    private void insertShortKey(int index) {
        int slotsPerKey = slots.length < SMALL_TABLE_WORDS ? SMALL_TABLE_SLOTS_PER_KEY : 2;
        if (2L * slotsPerKey * ++shortKeyCount > slots.length) {
            long[] oldSlots = slots;
            slots = new long[2 * oldSlots.length];
            for (int offset = 0; offset < oldSlots.length; offset += 2) {
                if (oldSlots[offset + 1] != 0) {
                    storeSlot(oldSlots[offset], oldSlots[offset + 1]);
                }
            }
        }
        storeSlot(lowWords[index], highWords[index] | 1L << COUNT_SHIFT);
    }

    private void storeSlot(long lowWord, long highWord) {
        int offset = 2 * hasher.hash(lowWord, highWord & KEY_MASK) & (slots.length - 1);
        while (slots[offset + 1] != 0) {
            offset = (offset + 2) & (slots.length - 1);
        }
        slots[offset] = lowWord;
        slots[offset + 1] = highWord;
    }

    @DontInline
    private void countLongKeys(BytesVector keys, SelectionVector rows) {
        int count = 0;
        for (int i = 0; i < rows.count; i++) {
            longRows[count] = rows.getRow(i);
            count += (MAX_SHORT_LENGTH - keys.lengths[rows.getRow(i)]) >>> 31;
        }
        longKeys.findAll(keys, rows.select(longRows, count), offsets, true);
        long[] states = longKeys.getEntries();
        for (int i = 0; i < count; i++) {
            states[offsets[i]]++;
        }
    }

    /// Passes all keys and their counts to `consumer`, a batch at a time.
    ///
    /// @param consumer receives the number of rows that `keys` and `counts` have
    public void readAll(BytesVector keys, long[] counts, IntConsumer consumer) {
        flushRegions(0);
        for (int offset = 0, remainingCount = shortKeyCount; remainingCount > 0; remainingCount -= offsets.length) {
            int count = Math.min(offsets.length, remainingCount);
            offset = readShortKeys(offset, count, keys, counts);
            consumer.accept(count);
        }
        for (int first = 0; first < longKeys.size(); first += offsets.length) {
            int count = Math.min(offsets.length, longKeys.size() - first);
            longKeys.copyKeys(first, count, offsets, keys);
            for (int row = 0; row < count; row++) {
                counts[row] = longKeys.getEntries()[offsets[row]];
            }
            consumer.accept(count);
        }
    }

    /// Reads `count` keys from the slot at offset `from`, and returns the offset of the next slot.
    @DontInline
    private int readShortKeys(int from, int count, BytesVector keys, long[] counts) {
        keys.size = 0;
        int offset = from;
        for (int row = 0; row < count; offset += 2) {
            long highWord = slots[offset + 1];
            if (highWord != 0) {
                byte[] bytes = keys.ensureCapacity(2 * Long.BYTES);
                SwarBytes.putLong(bytes, keys.size, slots[offset]);
                SwarBytes.putLong(bytes, keys.size + Long.BYTES, highWord);
                keys.setSlice(row, keys.size, (int) ((highWord & KEY_MASK) >>> LENGTH_SHIFT) - 1);
                keys.size += keys.lengths[row];
                counts[row++] = highWord >>> COUNT_SHIFT;
            }
        }
        return offset;
    }
}
