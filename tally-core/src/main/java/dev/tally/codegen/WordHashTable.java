package dev.tally.codegen;

import dev.tally.hash.KeyHasher;
import dev.tally.util.SwarBytes;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/// An open-addressing hash table whose keys are a fixed number of words, so that generated code compares them in
/// registers. An entry is its key followed by its state, which is initially zero, and is identified by its offset in
/// [#entries]. [TableEmitter] emits the probes and insertions.
final class WordHashTable {
    /// Keys and partitions of all tables agree, and classes do not depend on the seed.
    static final KeyHasher HASHER = new KeyHasher(ThreadLocalRandom.current().nextLong());

    /// The mask of a key word's bytes, indexed by `MASK_ORIGIN` plus the length that remains at that word.
    private static final long[] BYTE_MASKS = new long[256];

    private static final int MASK_ORIGIN = 64;

    /// The inverse of the maximum load factor. A collision costs a branch misprediction, and a slot only four bytes.
    private static final int SLOTS_PER_ENTRY = 3;

    private static final int SMALL_TABLE_SLOTS_PER_ENTRY = 24;
    private static final int SMALL_TABLE_SLOT_COUNT = 1 << 15;

    static {
        for (int index = 0; index < BYTE_MASKS.length; index++) {
            BYTE_MASKS[index] = SwarBytes.maskLowBytes(-1, index - MASK_ORIGIN);
        }
    }

    final int keyWordCount;
    final int entryWordCount;

    /// Entry 0 is a sentinel that empty slots reference. No key equals it, because UTF-8 has no byte 0xFF.
    long[] entries;

    /// The used length of [#entries].
    int entriesEnd;

    int[] slots = new int[256];

    WordHashTable(int keyWordCount, int entryWordCount) {
        this.keyWordCount = keyWordCount;
        this.entryWordCount = entryWordCount;
        entries = new long[entryWordCount];
        entries[0] = -1;
        entriesEnd = entryWordCount;
    }

    /// Returns word `index` of a field of at most 64 bytes, padded with zeros.
    static long loadKeyWord(byte[] bytes, int start, int length, int index) {
        return SwarBytes.getLong(bytes, start + Long.BYTES * index)
                & BYTE_MASKS[(length & 0x7F) + (MASK_ORIGIN - Long.BYTES * index)];
    }

    /// Extends `hash`, which starts at 0, by two key words. An odd last word is paired with 0.
    static int extendHash(KeyHasher hasher, int hash, long firstWord, long secondWord) {
        return hasher.hash(firstWord, secondWord + hash);
    }

    int size() {
        return entriesEnd / entryWordCount - 1;
    }

    /// Returns the entry at the 0-based insertion `index`.
    int getEntry(int index) {
        return (index + 1) * entryWordCount;
    }

    /// Returns the bytes in use. The allocated size is up to twice as large.
    long getSizeInBytes() {
        return (long) Long.BYTES * entriesEnd + (long) Integer.BYTES * slots.length;
    }

    /// Makes room for `count` insertions, so that the arrays are not replaced while generated code uses them.
    void reserve(int count) {
        reserveEntries(count * entryWordCount);
        if (computeSlotCount(size() + count) > slots.length) {
            slots = new int[computeSlotCount(size() + count)];
            indexEntries();
        }
    }

    void reserveEntries(int wordCount) {
        if (entriesEnd + wordCount > entries.length) {
            entries = Arrays.copyOf(entries, entriesEnd + wordCount + entriesEnd / 2);
        }
    }

    private static int computeSlotCount(int entryCount) {
        int slotCount = Math.max(
                entryCount * SLOTS_PER_ENTRY,
                Math.min(SMALL_TABLE_SLOT_COUNT, entryCount * SMALL_TABLE_SLOTS_PER_ENTRY));
        return Integer.highestOneBit(2 * slotCount - 1);
    }

    /// Fills the slots, which must be empty and sufficient, from [#entries].
    void indexEntries() {
        for (int entry = entryWordCount; entry < entriesEnd; entry += entryWordCount) {
            indexEntry(entry);
        }
    }

    private void indexEntry(int entry) {
        int mask = slots.length - 1;
        int slot = computeHash(entries, entry) & mask;
        while (slots[slot] != 0) {
            slot = (slot + 1) & mask;
        }
        slots[slot] = entry;
    }

    /// Returns the entry for `key`, which is inserted if it is absent.
    int findOrInsert(long[] key) {
        reserve(1);
        int mask = slots.length - 1;
        int slot = computeHash(key, 0) & mask;
        for (; slots[slot] != 0; slot = (slot + 1) & mask) {
            if (Arrays.equals(entries, slots[slot], slots[slot] + keyWordCount, key, 0, keyWordCount)) {
                return slots[slot];
            }
        }
        System.arraycopy(key, 0, entries, entriesEnd, keyWordCount);
        slots[slot] = entriesEnd;
        entriesEnd += entryWordCount;
        return slots[slot];
    }

    private int computeHash(long[] words, int offset) {
        int hash = 0;
        for (int index = 0; index < keyWordCount; index += 2) {
            hash = extendHash(
                    HASHER, hash, words[offset + index], index + 1 < keyWordCount ? words[offset + index + 1] : 0);
        }
        return hash;
    }

    /// Removes all entries, and keeps the capacity.
    void clear() {
        Arrays.fill(entries, entryWordCount, entriesEnd, 0);
        Arrays.fill(slots, 0);
        entriesEnd = entryWordCount;
    }
}
