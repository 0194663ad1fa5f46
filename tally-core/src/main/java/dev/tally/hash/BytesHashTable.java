package dev.tally.hash;

import dev.tally.util.DontInline;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import dev.tally.vector.SelectionVector;
import java.util.Arrays;

/// An open-addressing hash table from byte keys to a fixed number of zero-initialized state words.
///
/// `entries` stores each entry contiguously, as two key words and then the state, so a lookup and its update touch the
/// same cache lines. An entry is identified by its state offset. Batch lookups run in short branch-free passes, so that
/// cache misses overlap; these resolve every inline key that matches on its first probe.
public final class BytesHashTable {
    private static final int KEY_WORDS = 2;

    /// The inverse of the maximum load factor. A collision costs a branch misprediction, and a slot only four bytes.
    private static final int MIN_SLOTS_PER_ENTRY = 4;

    /// The inverse of the maximum load factor below `SMALL_TABLE_SLOT_LIMIT` slots.
    private static final int SMALL_TABLE_SLOTS_PER_ENTRY = 16;

    private static final int SMALL_TABLE_SLOT_LIMIT = 1 << 16;

    private final int entryWords;
    private final KeyHasher hasher;
    private final PaddedByteBuffer longKeys;
    private final int[] missIndexes;
    private final long[] keyLowWords;
    private final long[] keyHighWords;
    private int[] slots = new int[256];
    private long[] entries;
    private long[] overflowWords = {};

    /// The used length of `entries`. Entry 0 is a sentinel that empty slots reference and that matches no key.
    private int entriesEnd;

    public BytesHashTable(int stateWords, int capacity, long seed) {
        entryWords = KEY_WORDS + stateWords;
        hasher = new KeyHasher(seed);
        longKeys = new PaddedByteBuffer();
        missIndexes = new int[capacity];
        keyLowWords = new long[capacity];
        keyHighWords = new long[capacity];
        entries = new long[16 * entryWords];
        entries[1] = -1;
        entriesEnd = entryWords;
    }

    /// Returns the entry array, which is replaced when the table grows.
    public long[] getEntries() {
        return entries;
    }

    /// Returns a lazily allocated array parallel to [#getEntries], for states that need a second word.
    public long[] getOverflowWords() {
        if (overflowWords.length < entries.length) {
            overflowWords = Arrays.copyOf(overflowWords, entries.length);
        }
        return overflowWords;
    }

    /// Returns the overflow word at `offset`, or 0 if it is not allocated.
    public long getOverflowWord(int offset) {
        return offset < overflowWords.length ? overflowWords[offset] : 0;
    }

    public boolean hasOverflowWords() {
        return overflowWords.length > 0;
    }

    public int size() {
        return entriesEnd / entryWords - 1;
    }

    /// Returns the state offset of the entry at the 0-based insertion `index`.
    public int getStateOffset(int index) {
        return (index + 1) * entryWords + KEY_WORDS;
    }

    /// Returns the bytes in use. The allocated size is up to twice as large.
    public long getSizeInBytes() {
        return (hasOverflowWords() ? 16L : 8L) * entriesEnd + 4L * MIN_SLOTS_PER_ENTRY * size() + longKeys.size;
    }

    /// Stores the state offset of each row's key in `stateOffsets`, in selection order.
    ///
    /// @param insertIfAbsent whether to insert an absent key; otherwise its offset is -1
    public void findAll(BytesVector keys, SelectionVector rows, int[] stateOffsets, boolean insertIfAbsent) {
        if (isConstant(keys, rows.getEndIndex())) {
            Arrays.fill(
                    stateOffsets,
                    0,
                    rows.count,
                    find(keys.bytes, keys.offsets[0], Math.max(0, keys.lengths[0]), insertIfAbsent));
            return;
        }
        hasher.packKeys(keys, rows, keyLowWords, keyHighWords);
        loadSlots(rows.count, stateOffsets);
        int missCount = checkFirstProbes(rows.count, stateOffsets);
        for (int miss = 0; miss < missCount; miss++) {
            int i = missIndexes[miss];
            stateOffsets[i] = !insertIfAbsent && stateOffsets[i] == KEY_WORDS
                    ? -1
                    : find(
                            keyLowWords[i],
                            keyHighWords[i],
                            keys.bytes,
                            keys.offsets[rows.rowIndexes[i]],
                            insertIfAbsent);
        }
    }

    /// Whether there are rows before `endRow`, and all are one slice.
    private static boolean isConstant(BytesVector keys, int endRow) {
        return endRow > 1
                && keys.offsets[0] == keys.offsets[endRow - 1]
                && Arrays.equals(keys.offsets, 0, endRow - 1, keys.offsets, 1, endRow)
                && Arrays.equals(keys.lengths, 0, endRow - 1, keys.lengths, 1, endRow);
    }

    @DontInline
    private void loadSlots(int count, int[] stateOffsets) {
        int[] slotArray = slots;
        for (int i = 0; i < count; i++) {
            stateOffsets[i] = slotArray[hasher.hash(keyLowWords[i], keyHighWords[i]) & (slotArray.length - 1)];
        }
    }

    /// Stores in `missIndexes` the indexes that the first probe did not resolve, and returns their count.
    @DontInline
    private int checkFirstProbes(int count, int[] stateOffsets) {
        long[] words = entries;
        int[] missList = missIndexes;
        int missCount = 0;
        for (int i = 0; i < count; i++) {
            int offset = stateOffsets[i];
            long difference = (words[offset] ^ keyLowWords[i]) | (words[offset + 1] ^ keyHighWords[i]);
            stateOffsets[i] = offset + KEY_WORDS;
            missList[missCount] = i;
            missCount += (int) ((difference | -difference) >>> 63);
        }
        return missCount;
    }

    /// Returns the state offset of a key in the padded array `bytes`, or -1 if it is absent and not inserted.
    public int find(byte[] bytes, int start, int length, boolean insertIfAbsent) {
        if (length > KeyHasher.MAX_INLINE_LENGTH) {
            return find(
                    hasher.hashLongKey(bytes, start, length),
                    KeyHasher.LONG_KEY_FLAG | length,
                    bytes,
                    start,
                    insertIfAbsent);
        }
        return find(
                KeyHasher.getLowWord(bytes, start, length),
                KeyHasher.getHighWord(bytes, start, length),
                bytes,
                start,
                insertIfAbsent);
    }

    private int find(long lowWord, long highWord, byte[] bytes, int start, boolean insertIfAbsent) {
        boolean inline = highWord >= 0;
        int length = (int) highWord;
        int mask = slots.length - 1;
        int slot = hasher.hash(lowWord, highWord) & mask;
        for (int offset; (offset = slots[slot]) != 0; slot = (slot + 1) & mask) {
            if (entries[offset] == lowWord
                    && (inline
                            ? entries[offset + 1] == highWord
                            : matchesLongKey(entries[offset + 1], bytes, start, length))) {
                return offset + KEY_WORDS;
            }
        }
        return insertIfAbsent ? insert(slot, lowWord, inline ? highWord : storeLongKey(bytes, start, highWord)) : -1;
    }

    private boolean matchesLongKey(long word, byte[] bytes, int start, int length) {
        return word < 0
                && (int) word == length
                && SwarBytes.rangeEquals(longKeys.bytes, getLongKeyOffset(word), bytes, start, length);
    }

    /// A stored long key's high word also contains its offset in `longKeys`, so it never equals a probe's high word.
    private long storeLongKey(byte[] bytes, int start, long highWord) {
        long word = highWord | (longKeys.size + 1L) << 32;
        longKeys.add(bytes, start, (int) highWord);
        return word;
    }

    private static int getLongKeyOffset(long word) {
        return (int) (word << 1 >>> 33) - 1;
    }

    private int insert(int slot, long lowWord, long highWord) {
        int offset = entriesEnd;
        entriesEnd += entryWords;
        if (entriesEnd > entries.length) {
            entries = Arrays.copyOf(entries, 2 * entries.length);
        }
        entries[offset] = lowWord;
        entries[offset + 1] = highWord;
        slots[slot] = offset;
        if ((long) entriesEnd
                        * (slots.length < SMALL_TABLE_SLOT_LIMIT ? SMALL_TABLE_SLOTS_PER_ENTRY : MIN_SLOTS_PER_ENTRY)
                > (long) slots.length * entryWords) {
            rehash();
        }
        return offset + KEY_WORDS;
    }

    private void rehash() {
        slots = new int[2 * slots.length];
        int mask = slots.length - 1;
        for (int offset = entryWords; offset < entriesEnd; offset += entryWords) {
            long highWord = entries[offset + 1];
            int slot = hasher.hash(entries[offset], highWord >= 0 ? highWord : KeyHasher.LONG_KEY_FLAG | (int) highWord)
                    & mask;
            while (slots[slot] != 0) {
                slot = (slot + 1) & mask;
            }
            slots[slot] = offset;
        }
    }

    /// Copies the keys of `count` entries from `firstIndex` to `out`, and their state offsets to `stateOffsets`.
    @DontInline
    public void copyKeys(int firstIndex, int count, int[] stateOffsets, BytesVector out) {
        out.size = 0;
        for (int row = 0; row < count; row++) {
            stateOffsets[row] = getStateOffset(firstIndex + row);
            copyKey(stateOffsets[row], out, row);
        }
    }

    private void copyKey(int stateOffset, BytesVector out, int row) {
        long highWord = entries[stateOffset - 1];
        if (highWord < 0) {
            out.set(row, longKeys.bytes, getLongKeyOffset(highWord), (int) highWord);
            return;
        }
        byte[] bytes = out.ensureCapacity(16);
        SwarBytes.putLong(bytes, out.size, entries[stateOffset - KEY_WORDS]);
        SwarBytes.putLong(bytes, out.size + 8, highWord);
        out.setSlice(row, out.size, (int) (highWord >>> 56));
        out.size += out.lengths[row];
    }

    public void clear() {
        if (entriesEnd > entryWords) {
            Arrays.fill(slots, 0);
            Arrays.fill(entries, entryWords, entriesEnd, 0);
            Arrays.fill(overflowWords, 0, Math.min(entriesEnd, overflowWords.length), 0);
            entriesEnd = entryWords;
            longKeys.size = 0;
        }
    }
}
