package dev.tally.format.io;

import dev.tally.util.SwarBytes;

/// Finds positions in gzip data at which a member or a deflate block appears to start, as pugz and rapidgzip do. A
/// false positive is very rare, and [GzipSegment] detects it.
final class GzipBoundaryFinder {
    /// The maximum number of bytes that are read past the searched range.
    static final int LOOKAHEAD_BYTES = 640;

    private static final int MAX_CODE_LENGTH = 15;
    private static final int MAX_PRECODE_LENGTH = 7;
    private static final int END_OF_BLOCK = 256;

    /// The order in which a block's header lists the lengths of its precode (RFC 1951, section 3.2.7).
    private static final int[] PRECODE_ORDER = {16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15};

    /// The Kraft sum of four 3-bit code lengths, in units of 2^-7.
    private static final short[] KRAFT_SUMS = new short[1 << 12];

    static {
        for (int lengths = 1; lengths < KRAFT_SUMS.length; lengths++) {
            KRAFT_SUMS[lengths] = (short) (KRAFT_SUMS[lengths >>> 3] + ((0x80 >>> (lengths & 7)) & 0x7F));
        }
    }

    private GzipBoundaryFinder() {}

    /// Returns the offset of the first member header in `[from, to)`, or -1.
    static int findMember(byte[] bytes, int from, int to) {
        for (int offset = from; (offset = SwarBytes.indexOf(bytes, offset, to, 0x8B)) < to; offset++) {
            // Compressors write 0, 2 or 4 as the extra flags.
            if (offset > from && isMemberHeader(bytes, offset - 1) && (bytes[offset + 7] & ~6) == 0) {
                return offset - 1;
            }
        }
        return -1;
    }

    /// Checks the magic number, the compression method and the reserved flags.
    static boolean isMemberHeader(byte[] bytes, int offset) {
        return (SwarBytes.getInt(bytes, offset) & 0xE0FFFFFF) == 0x088B1F;
    }

    /// Returns the bit offset of the first non-final block with dynamic codes that starts near `[from, to)`, or -1.
    static int findBlock(byte[] bytes, int from, int to) {
        for (int offset = from; offset < to; offset += 6) {
            long word = SwarBytes.getLong(bytes, offset);
            // Tests 48 positions at once: BFINAL = 0, BTYPE = 2, HLIT <= 29, HDIST <= 29, and HCLEN >= 8 as in text.
            long fourOnes = word & word >>> 1 & word >>> 2 & word >>> 3;
            long candidates = ~(word | word >>> 1 | fourOnes >>> 4 | fourOnes >>> 9) & word >>> 2 & word >>> 16;
            for (; candidates != 0; candidates &= candidates - 1) {
                int bitOffset = 8 * offset + Long.numberOfTrailingZeros(candidates);
                int precodeCount = 4 + (int) (word >>> (Long.numberOfTrailingZeros(candidates) + 13) & 15);
                long precodeLengths = getBits(bytes, bitOffset + 17, 3 * precodeCount);
                if (isCompletePrecode(precodeLengths)
                        && hasCompleteCodes(bytes, bitOffset, precodeCount, precodeLengths)) {
                    return bitOffset;
                }
            }
        }
        return -1;
    }

    /// @param bitCount at most 57
    private static long getBits(byte[] bytes, int bitOffset, int bitCount) {
        return SwarBytes.getLong(bytes, bitOffset >>> 3) >>> (bitOffset & 7) & ~(-1L << bitCount);
    }

    private static boolean isCompletePrecode(long lengths) {
        return KRAFT_SUMS[(int) lengths & 0xFFF]
                        + KRAFT_SUMS[(int) (lengths >>> 12) & 0xFFF]
                        + KRAFT_SUMS[(int) (lengths >>> 24) & 0xFFF]
                        + KRAFT_SUMS[(int) (lengths >>> 36) & 0xFFF]
                        + KRAFT_SUMS[(int) (lengths >>> 48) & 0xFFF]
                == 1 << MAX_PRECODE_LENGTH;
    }

    /// Maps the next seven bits to a symbol, shifted left by three, and its code length.
    private static byte[] buildPrecodeTable(long precodeLengths) {
        int[] lengths = new int[PRECODE_ORDER.length];
        for (int i = 0; i < lengths.length; i++) {
            lengths[PRECODE_ORDER[i]] = (int) (precodeLengths >>> (3 * i)) & 7;
        }
        byte[] table = new byte[1 << MAX_PRECODE_LENGTH];
        for (int length = 1, code = 0; length <= MAX_PRECODE_LENGTH; length++, code <<= 1) {
            for (int symbol = 0; symbol < lengths.length; symbol++) {
                if (lengths[symbol] == length) {
                    for (int i = Integer.reverse(code++) >>> -length; i < table.length; i += 1 << length) {
                        table[i] = (byte) (symbol << 3 | length);
                    }
                }
            }
        }
        return table;
    }

    /// Returns whether the header at `start` defines complete literal and distance codes, with an end-of-block symbol.
    private static boolean hasCompleteCodes(byte[] bytes, int start, int precodeCount, long precodeLengths) {
        byte[] table = buildPrecodeTable(precodeLengths);
        int literalCount = 257 + (int) getBits(bytes, start + 3, 5);
        int symbolCount = literalCount + 1 + (int) getBits(bytes, start + 8, 5);
        int bitOffset = start + 17 + 3 * precodeCount;
        int kraftSum = 0;
        for (int symbol = 0, length = 0; symbol < symbolCount; ) {
            int entry = table[(int) getBits(bytes, bitOffset, MAX_PRECODE_LENGTH)] & 0xFF;
            int code = entry >>> 3;
            int extraBits = code < 16 ? 0 : code == 18 ? 7 : code - 14;
            int runLength =
                    (code < 16 ? 1 : code == 18 ? 11 : 3) + (int) getBits(bytes, bitOffset + (entry & 7), extraBits);
            bitOffset += (entry & 7) + extraBits;
            length = code < 16 ? code : code == 16 ? length : 0;
            for (int end = symbol + runLength; symbol < end; symbol++) {
                if (symbol == symbolCount
                        || (symbol == END_OF_BLOCK && length == 0)
                        || (symbol == literalCount
                                ? kraftSum != 1 << MAX_CODE_LENGTH
                                : symbol < literalCount && kraftSum > 1 << MAX_CODE_LENGTH)) {
                    return false;
                }
                kraftSum += length == 0 ? 0 : 1 << (MAX_CODE_LENGTH - length);
            }
        }
        return kraftSum == 2 << MAX_CODE_LENGTH;
    }
}
