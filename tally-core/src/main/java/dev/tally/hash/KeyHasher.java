package dev.tally.hash;

import dev.tally.util.DontInline;
import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import dev.tally.vector.SelectionVector;

/// Packs keys into two 64-bit words and hashes them. A key of up to 15 bytes is stored inline with its length; a longer
/// key is represented by its hash and length. The seed is random per job, to prevent precomputed collisions.
public final class KeyHasher {
    public static final int MAX_INLINE_LENGTH = 15;

    /// Set in the high word of a key that is not inline.
    static final long LONG_KEY_FLAG = Long.MIN_VALUE;

    /// The masks of the key bytes in the low and high words, indexed by key length.
    private static final long[] LOW_WORD_MASKS = new long[MAX_INLINE_LENGTH + 1];

    private static final long[] HIGH_WORD_MASKS = new long[MAX_INLINE_LENGTH + 1];

    static {
        for (int length = 0; length <= MAX_INLINE_LENGTH; length++) {
            LOW_WORD_MASKS[length] = SwarBytes.maskLowBytes(-1, length);
            HIGH_WORD_MASKS[length] = SwarBytes.maskLowBytes(-1, length - 8);
        }
    }

    private final long lowSeed;
    private final long highSeed;
    private final int emptyKeyHash;
    private long[] packedLowWords = {};
    private long[] packedHighWords = {};

    public KeyHasher(long seed) {
        lowSeed = mix(seed ^ 0x9E3779B97F4A7C15L, 0xD1B54A32D192ED03L);
        highSeed = mix(lowSeed, 0x8CB92BA72F3D8DD7L);
        emptyKeyHash = hash(0, 0);
    }

    private static long mix(long left, long right) {
        return (left * right) ^ Math.unsignedMultiplyHigh(left, right);
    }

    /// Returns the low word of an inline key.
    public static long getLowWord(byte[] bytes, int start, int length) {
        return SwarBytes.getLong(bytes, start) & LOW_WORD_MASKS[length & MAX_INLINE_LENGTH];
    }

    /// Returns the high word of an inline key, with `length` in its top byte.
    public static long getHighWord(byte[] bytes, int start, int length) {
        return (SwarBytes.getLong(bytes, start + 8) & HIGH_WORD_MASKS[length & MAX_INLINE_LENGTH])
                | (long) length << 56;
    }

    /// Returns the hash that serves as the low word of a long key.
    long hashLongKey(byte[] bytes, int start, int length) {
        long state = mix(SwarBytes.getLong(bytes, start) ^ lowSeed, SwarBytes.getLong(bytes, start + 8) ^ highSeed);
        int lastOffset = start + length - 16;
        for (int offset = start + 16; offset < lastOffset; offset += 16) {
            state = mix(SwarBytes.getLong(bytes, offset) ^ lowSeed, SwarBytes.getLong(bytes, offset + 8) ^ state);
        }
        return mix(SwarBytes.getLong(bytes, lastOffset) ^ lowSeed, SwarBytes.getLong(bytes, lastOffset + 8) ^ state);
    }

    public int hash(long lowWord, long highWord) {
        long mixed = mix(lowWord ^ lowSeed, highWord ^ highSeed);
        return (int) (mixed ^ mixed >>> 32);
    }

    /// Packs each key into `lowWords` and `highWords`, in selection order. A null key is packed as the empty key.
    void packKeys(BytesVector keys, SelectionVector rows, long[] lowWords, long[] highWords) {
        byte[] bytes = keys.bytes;
        int[] offsets = keys.offsets;
        int[] lengths = keys.lengths;
        int maxLength = keys.getMaxRawLength(rows);
        if (maxLength > MAX_INLINE_LENGTH) {
            packAnyKeys(keys, rows, lowWords, highWords);
            return;
        }
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            int length = lengths[row] & ~(lengths[row] >> 31);
            lowWords[i] = getLowWord(bytes, offsets[row], length);
            highWords[i] = maxLength <= 8 ? (long) length << 56 : getHighWord(bytes, offsets[row], length);
        }
    }

    @DontInline
    private void packAnyKeys(BytesVector keys, SelectionVector rows, long[] lowWords, long[] highWords) {
        byte[] bytes = keys.bytes;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.rowIndexes[i];
            int start = keys.offsets[row];
            int length = Math.max(0, keys.lengths[row]);
            boolean isLong = length > MAX_INLINE_LENGTH;
            lowWords[i] = isLong ? hashLongKey(bytes, start, length) : getLowWord(bytes, start, length);
            highWords[i] = isLong ? LONG_KEY_FLAG | length : getHighWord(bytes, start, length);
        }
    }

    /// Stores each row's partition, below `partitionCount`, in `partitions`. The empty key maps to partition 0.
    public void assignPartitions(BytesVector keys, SelectionVector rows, int partitionCount, int[] partitions) {
        if (packedLowWords.length < rows.count) {
            packedLowWords = new long[partitions.length];
            packedHighWords = new long[partitions.length];
        }
        packKeys(keys, rows, packedLowWords, packedHighWords);
        for (int i = 0; i < rows.count; i++) {
            partitions[rows.getRow(i)] = toPartition(hash(packedLowWords[i], packedHighWords[i]), partitionCount);
        }
    }

    /// Like [#assignPartitions], for one key that is not null.
    public int computePartition(byte[] bytes, int start, int length, int partitionCount) {
        int hash = length > MAX_INLINE_LENGTH
                ? hash(hashLongKey(bytes, start, length), LONG_KEY_FLAG | length)
                : hash(getLowWord(bytes, start, length), getHighWord(bytes, start, length));
        return toPartition(hash, partitionCount);
    }

    private int toPartition(int hash, int partitionCount) {
        return (int) ((Integer.toUnsignedLong(hash - emptyKeyHash) * partitionCount) >>> 32);
    }
}
