package dev.tally.format.io;

import dev.tally.util.SwarBytes;
import dev.tally.util.Utf8;
import java.util.Arrays;

/// The offsets of the structural characters in a chunk. They are found eight bytes at a time as one bitmask per 64-byte
/// block, and the set bits are then converted to offsets.
public final class StructuralIndex {
    private static final long SHIFT_OUT_BIAS = SwarBytes.broadcast(0x80 - 0x0E);
    private static final long TAB_BIAS = SwarBytes.broadcast(0x80 - '\t');
    private static final long SPACES = SwarBytes.broadcast(' ');

    private static final int MAX_OFFSET_COUNT = (1 << 30) - 1;

    /// One mask per block, followed by a zero mask.
    public long[] masks = {};

    /// The masks of the double quotes alone, after [#indexQuotes] or a request to [#indexDelimited].
    public long[] quoteMasks = {};

    private boolean hasQuoteMasks;

    public int blockCount;

    /// The number of structural characters other than the delimiter.
    public int nonDelimiterCount;

    public int[] offsets = new int[256];
    public int count;

    /// The indexes of the blocks that contain non-ASCII bytes.
    private int[] nonAsciiBlocks = {};

    private int nonAsciiBlockCount;
    private Chunk chunk = new Chunk();

    // Not final, because the JIT rematerializes a constant before each use, in up to four instructions.
    private long lowBits = SwarBytes.LOW_BITS;
    private long highBits = SwarBytes.HIGH_BITS;
    private long gatherMultiplier = 0x0002040810204081L;

    /// Indexes line terminators, some other control characters, the ASCII `delimiter`, and `"` if `includeQuotes`
    /// is true.
    ///
    /// @param expectsQuotes whether to compute [#quoteMasks] too, which costs less here than in a pass of its own
    public void indexDelimited(Chunk input, int delimiter, boolean includeQuotes, boolean expectsQuotes) {
        byte[] bytes = reset(input);
        hasQuoteMasks = expectsQuotes;
        // With this bit flipped, a quote directly follows the control characters, so one comparison finds both.
        long flipMask = includeQuotes ? SwarBytes.broadcast('"' ^ ' ') : 0;
        long controlBias = includeQuotes ? SwarBytes.broadcast(0x80 - '!') : SHIFT_OUT_BIAS;
        long delimiters = SwarBytes.broadcast(delimiter) ^ flipMask;
        for (int block = 0; block < blockCount; block++) {
            int offset = input.from + 64 * block;
            long mask = 0;
            long combinedBits = 0;
            long counts = 0;
            long quoteMask = 0;
            for (int wordOffset = 56; wordOffset >= 0; wordOffset -= 8) {
                long word = SwarBytes.getLong(bytes, offset + wordOffset);
                long low = (word ^ flipMask) & SwarBytes.LOW_BITS;
                long nonDelimiterMask = (low ^ delimiters) + lowBits;
                long structuralMask = highBits & ~(((low + controlBias) & nonDelimiterMask) | word);
                mask = gatherHighBits(mask, structuralMask);
                counts += (structuralMask & nonDelimiterMask) >>> 7;
                combinedBits |= word;
                if (expectsQuotes) {
                    // Unlike a control character, a quote has bit 5.
                    quoteMask = gatherHighBits(quoteMask, structuralMask & nonDelimiterMask & word << 2);
                }
            }
            quoteMasks[block] = quoteMask;
            storeMask(block, mask, combinedBits);
            nonDelimiterCount += (int) ((counts * SwarBytes.ONES) >>> 56);
        }
    }

    /// Indexes only the line terminators and lower control characters.
    public void indexLines(Chunk input) {
        byte[] bytes = reset(input);
        for (int block = 0; block < blockCount; block++) {
            int offset = input.from + 64 * block;
            long mask = 0;
            long combinedBits = 0;
            for (int wordOffset = 56; wordOffset >= 0; wordOffset -= 8) {
                long word = SwarBytes.getLong(bytes, offset + wordOffset);
                mask = gatherHighBits(
                        mask, (((word & SwarBytes.LOW_BITS) + SHIFT_OUT_BIAS) | word) & SwarBytes.HIGH_BITS);
                combinedBits |= word;
            }
            storeMask(block, ~mask, combinedBits);
            nonDelimiterCount += Long.bitCount(~mask);
        }
    }

    /// Indexes the start and end of each word. The chunk must end in ASCII whitespace.
    public void indexWords(Chunk input) {
        byte[] bytes = reset(input);
        long inWord = 0;
        for (int block = 0; block < blockCount; block++) {
            int offset = input.from + 64 * block;
            long mask = 0;
            long combinedBits = 0;
            for (int wordOffset = 56; wordOffset >= 0; wordOffset -= 8) {
                long word = SwarBytes.getLong(bytes, offset + wordOffset);
                long low = word & SwarBytes.LOW_BITS;
                long wordMask = (~(low + TAB_BIAS) | (low + SHIFT_OUT_BIAS)) & ((low ^ SPACES) + lowBits);
                mask = gatherHighBits(mask, (wordMask | word) & SwarBytes.HIGH_BITS);
                combinedBits |= word;
            }
            storeMask(block, mask ^ (mask << 1 | inWord), combinedBits);
            inWord = mask >>> 63;
        }
    }

    /// Also indexes the byte `value`, in an additional pass.
    public void indexByte(int value) {
        for (int block = 0; block < blockCount; block++) {
            long mask = computeMatchMask(block, SwarBytes.broadcast(value));
            nonDelimiterCount += Long.bitCount(mask & ~masks[block]);
            masks[block] |= mask;
        }
    }

    public void indexQuotes() {
        for (int block = 0; !hasQuoteMasks && block < blockCount; block++) {
            quoteMasks[block] = computeMatchMask(block, SwarBytes.broadcast('"'));
        }
    }

    /// Returns the mask of the bytes in `block` that equal the repeated byte in `pattern`.
    private long computeMatchMask(int block, long pattern) {
        int offset = chunk.from + 64 * block;
        long mask = 0;
        for (int wordOffset = 56; wordOffset >= 0; wordOffset -= 8) {
            long difference = SwarBytes.getLong(chunk.bytes, offset + wordOffset) ^ pattern;
            mask = gatherHighBits(
                    mask, (((difference & SwarBytes.LOW_BITS) + lowBits) | difference) & SwarBytes.HIGH_BITS);
        }
        return ~mask;
    }

    /// Shifts `mask` left by 8 and packs the high bit of each byte of `high` into its low byte. Eight calls fill
    /// the mask, last word first.
    private long gatherHighBits(long mask, long high) {
        return mask << 8 | (high * gatherMultiplier) >>> 56;
    }

    /// Overwrites the chunk's padding.
    private byte[] reset(Chunk input) {
        chunk = input;
        blockCount = Math.ceilDiv(chunk.to - chunk.from, 64);
        if (masks.length <= blockCount) {
            masks = new long[blockCount + blockCount / 8 + 1];
            quoteMasks = new long[masks.length];
            nonAsciiBlocks = new int[masks.length];
        }
        hasQuoteMasks = false;
        masks[blockCount] = 0;
        nonDelimiterCount = nonAsciiBlockCount = 0;
        // The last block extends past the end of the chunk, where no structural character may occur.
        Arrays.fill(chunk.bytes, chunk.to, chunk.from + 64 * blockCount, (byte) 0x7F);
        return chunk.bytes;
    }

    private void storeMask(int block, long mask, long combinedBits) {
        masks[block] = mask;
        nonAsciiBlocks[nonAsciiBlockCount] = block;
        nonAsciiBlockCount += (int) (-((combinedBits & SwarBytes.HIGH_BITS) >>> 1) >>> 63);
    }

    /// Fills `offsets` from the set bits of `selectedMasks`.
    public void collectOffsets(long[] selectedMasks) {
        count = 0;
        for (int block = 0; (block = collectBlockOffsets(selectedMasks, block, chunk.from)) < blockCount; ) {
            offsets = Arrays.copyOf(offsets, 2 * offsets.length + 100);
        }
        while (count > 0 && offsets[count - 1] >= chunk.to) {
            count--;
        }
    }

    /// Converts blocks from `first` while `offsets` has capacity, and returns the next block index. Writes eight
    /// offsets unconditionally, which is faster than an unpredictable branch per bit.
    private int collectBlockOffsets(long[] selectedMasks, int first, int from) {
        int[] out = offsets;
        int total = count;
        int block = first;
        for (; block < blockCount && total + 64 < out.length; block++) {
            long remainingBits = selectedMasks[block];
            int base = from + 64 * block;
            // The mask tells the JIT that the indexes cannot overflow, which saves most of their checks.
            int offset = total & MAX_OFFSET_COUNT;
            total += Long.bitCount(remainingBits);
            remainingBits = storeFourOffsets(remainingBits, base, out, offset);
            remainingBits = storeFourOffsets(remainingBits, base, out, offset + 4);
            if (remainingBits != 0) {
                remainingBits = storeFourOffsets(remainingBits, base, out, offset + 8);
                for (offset += 12; remainingBits != 0; offset += 4) {
                    remainingBits = storeFourOffsets(remainingBits, base, out, offset & MAX_OFFSET_COUNT);
                }
            }
        }
        count = total;
        return block;
    }

    /// Returns `bits` without its four lowest set bits.
    private static long storeFourOffsets(long bits, int base, int[] out, int index) {
        long second = bits & (bits - 1);
        long third = second & (second - 1);
        long fourth = third & (third - 1);
        out[index] = base + Long.numberOfTrailingZeros(bits);
        out[index + 1] = base + Long.numberOfTrailingZeros(second);
        out[index + 2] = base + Long.numberOfTrailingZeros(third);
        out[index + 3] = base + Long.numberOfTrailingZeros(fourth);
        return fourth & (fourth - 1);
    }

    public boolean isAscii() {
        return nonAsciiBlockCount == 0;
    }

    /// Validates the chunk up to `end`. If few blocks are non-ASCII, reads only those.
    public Utf8.ValidationResult validateUtf8(int end) {
        if (4 * nonAsciiBlockCount > blockCount) {
            return Utf8.validate(chunk.bytes, chunk.from, end);
        }
        Utf8.ValidationResult worst = Utf8.ValidationResult.NFC;
        for (int i = 0, first = 0; i < nonAsciiBlockCount; i++) {
            if (i + 1 == nonAsciiBlockCount || nonAsciiBlocks[i + 1] > nonAsciiBlocks[i] + 1) {
                int to = Math.min(end, chunk.from + 64 * nonAsciiBlocks[i] + 64);
                Utf8.ValidationResult result = Utf8.validate(chunk.bytes, chunk.from + 64 * nonAsciiBlocks[first], to);
                worst = result.compareTo(worst) > 0 ? result : worst;
                first = i + 1;
            }
        }
        return worst;
    }
}
