package dev.tally.format.json;

import dev.tally.util.DontInline;
import dev.tally.util.SwarBytes;

/// Finds the brackets outside strings, and the line terminators, in consecutive blocks of JSON text. It classifies 64
/// bytes at a time into bit masks, as simdjson does.
final class JsonBracketIndex {
    private static final long QUOTES = SwarBytes.broadcast('"');
    private static final long BACKSLASHES = SwarBytes.broadcast('\\');

    /// Setting these bits turns each bracket, and `Y`, `_` and `y`, into 0x7F.
    private static final long BRACKET_BITS = SwarBytes.broadcast(0x26);

    private static final long ABOVE_CARRIAGE_RETURN_BIAS = SwarBytes.broadcast(0x7F - '\r');

    /// In ascending order. A line terminator inside a string has the complement of its offset.
    final int[] offsets;

    /// All ones inside a string, and otherwise zero.
    private long stringMask;

    /// 1 if the next byte is escaped, and otherwise zero.
    private long escapeCarry;

    JsonBracketIndex(int maxBlockBytes) {
        offsets = new int[maxBlockBytes];
    }

    /// Fills [#offsets] from the first `length` bytes of the padded array `bytes`, and returns their count.
    int indexBlock(byte[] bytes, int length) {
        int count = 0;
        for (int start = 0; start < length; start += Long.SIZE) {
            count = indexWindow(bytes, start, Math.min(Long.SIZE, length - start), count);
        }
        return count;
    }

    @DontInline
    private int indexWindow(byte[] bytes, int start, int length, int firstIndex) {
        long quotes = 0;
        long brackets = 0;
        long controls = 0;
        long noBackslash = -1;
        for (int shift = 0; shift < Long.SIZE; shift += Long.BYTES) {
            long word = SwarBytes.getLong(bytes, start + shift);
            long lowBits = word & SwarBytes.LOW_BITS;
            long ascii = ~word & SwarBytes.HIGH_BITS;
            quotes |= SwarBytes.gatherHighBits(ascii & ~((lowBits ^ QUOTES) + SwarBytes.LOW_BITS)) << shift;
            brackets |= SwarBytes.gatherHighBits(ascii & ((lowBits | BRACKET_BITS) + SwarBytes.ONES)) << shift;
            controls |= SwarBytes.gatherHighBits(ascii & ~(lowBits + ABOVE_CARRIAGE_RETURN_BIAS)) << shift;
            noBackslash &= ((lowBits ^ BACKSLASHES) + SwarBytes.LOW_BITS) | word;
        }
        long validBits = -1L >>> (Long.SIZE - length);
        if (((~noBackslash & SwarBytes.HIGH_BITS) | escapeCarry) != 0) {
            quotes &= ~findEscaped(bytes, start, length);
        }
        long inString = SwarBytes.computePrefixXor(quotes & validBits) ^ stringMask;
        stringMask = inString >> (Long.SIZE - 1);
        return addOffsets(bytes, start, ((brackets & ~inString) | controls) & validBits, inString, firstIndex);
    }

    /// Returns the mask of the bytes that follow an unescaped backslash.
    private long findEscaped(byte[] bytes, int start, int length) {
        long escaped = escapeCarry;
        int end = start + length;
        int offset = start + (int) escapeCarry;
        while (offset < end && (offset = SwarBytes.indexOf(bytes, offset, end, '\\')) < end) {
            escaped |= 2L << (offset - start);
            offset += 2;
        }
        escapeCarry = offset > end ? 1 : 0;
        return escaped;
    }

    private int addOffsets(byte[] bytes, int start, long candidates, long inString, int firstIndex) {
        int count = firstIndex;
        for (long remaining = candidates; remaining != 0; remaining &= remaining - 1) {
            int bit = Long.numberOfTrailingZeros(remaining);
            int value = bytes[start + bit];
            if (value == '\n' || value == '\r' || (value | 0x20) == '{' || (value | 0x20) == '}') {
                offsets[count++] = (start + bit) ^ -(int) (inString >>> bit & 1);
            }
        }
        return count;
    }
}
