package dev.tally.format.csv;

import dev.tally.format.io.Chunk;
import dev.tally.format.io.LineTerminators;
import dev.tally.format.io.StructuralIndex;
import dev.tally.util.SwarBytes;

/// Finds the structural characters outside quoted fields by prefix XOR: a byte is quoted if an odd number of quotes
/// precede it. This requires every quote to be at a field boundary or doubled, which is also checked.
final class QuoteMask {

    /// The masks of the unquoted structural characters, and how many of them are not the delimiter.
    long[] unquotedMasks = {};

    int nonDelimiterCount;

    /// Whether any quote is doubled, and whether any quoted field contains another structural character.
    boolean hasDoubledQuotes;

    boolean hasQuotedStructurals;

    /// The number of line terminators inside fields.
    int embeddedLineCount;

    private int[] quotedBlocks = {};
    private long[] quotedMasks = {};

    /// Returns whether all quotes are balanced, and at a field boundary or doubled.
    boolean computeMasks(Chunk chunk, StructuralIndex structuralIndex, int delimiter) {
        long[] masks = structuralIndex.masks;
        if (unquotedMasks.length < masks.length) {
            unquotedMasks = new long[masks.length];
            quotedBlocks = new int[masks.length];
            quotedMasks = new long[masks.length];
        }
        structuralIndex.indexQuotes();
        long[] quoteMasks = structuralIndex.quoteMasks;
        int quoteCount = 0;
        int quotedBlockCount = 0;
        long misplaced = 0;
        long doubledQuotes = 0;
        long inQuoteMask = 0;
        long previousStructurals = -1;
        long previousQuotes = 0;
        for (int block = 0; block < structuralIndex.blockCount; block++) {
            long quotes = quoteMasks[block];
            long structurals = masks[block];
            inQuoteMask = SwarBytes.computePrefixXor(quotes) ^ (inQuoteMask >> 63);
            long opening = quotes & inQuoteMask;
            misplaced |= opening & ~(structurals << 1 | previousStructurals >>> 63);
            misplaced |= quotes & ~inQuoteMask & ~(structurals >>> 1 | masks[block + 1] << 63);
            doubledQuotes |= opening & (quotes << 1 | previousQuotes >>> 63);
            long quotedStructurals = structurals & inQuoteMask & ~quotes;
            quotedBlocks[quotedBlockCount] = block;
            quotedMasks[quotedBlockCount] = quotedStructurals;
            quotedBlockCount += (int) ((quotedStructurals | -quotedStructurals) >>> 63);
            unquotedMasks[block] = structurals & ~inQuoteMask & ~quotes;
            quoteCount += Long.bitCount(quotes);
            previousStructurals = structurals;
            previousQuotes = quotes;
        }
        hasDoubledQuotes = doubledQuotes != 0;
        hasQuotedStructurals = quotedBlockCount > 0;
        nonDelimiterCount = structuralIndex.nonDelimiterCount - quoteCount;
        countQuotedStructurals(chunk, quotedBlockCount, delimiter);
        return misplaced == 0 && inQuoteMask >= 0;
    }

    private void countQuotedStructurals(Chunk chunk, int count, int delimiter) {
        byte[] bytes = chunk.bytes;
        embeddedLineCount = 0;
        for (int i = 0; i < count; i++) {
            for (long remainingBits = quotedMasks[i]; remainingBits != 0; remainingBits &= remainingBits - 1) {
                int offset = chunk.from + 64 * quotedBlocks[i] + Long.numberOfTrailingZeros(remainingBits);
                if (bytes[offset] != delimiter) {
                    nonDelimiterCount--;
                    embeddedLineCount +=
                            LineTerminators.findLineStart(bytes, offset + 1, offset + 2) == offset + 1 ? 1 : 0;
                }
            }
        }
    }
}
