package dev.tally.util;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/// SWAR operations that process eight bytes per `long`. Every value array ends in [#PADDING] extra bytes, so a 64-bit
/// access may cross the end of its last value.
public final class SwarBytes {
    public static final int PADDING = 64;
    /// Up to this length, copying 64-bit words is faster than `arraycopy`.
    public static final int MAX_COPY_OVERRUN = 40;

    /// [#getSortPrefix] has 63 bits, so it fully orders only this many bytes.
    public static final int PREFIX_BYTES = 7;

    public static final long ONES = 0x0101010101010101L;
    public static final long HIGH_BITS = 0x8080808080808080L;
    public static final long LOW_BITS = 0x7F7F7F7F7F7F7F7FL;

    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    /// After this many false candidates, the search for a needle longer than this switches to a linear algorithm.
    private static final int NAIVE_SEARCH_LIMIT = 64;

    private SwarBytes() {}

    /// Returns the little-endian `long` at `offset`.
    public static long getLong(byte[] bytes, int offset) {
        return (long) LONG.get(bytes, offset);
    }

    public static void putLong(byte[] bytes, int offset, long word) {
        LONG.set(bytes, offset, word);
    }

    public static int getInt(byte[] bytes, int offset) {
        return (int) INT.get(bytes, offset);
    }

    public static void putInt(byte[] bytes, int offset, int value) {
        INT.set(bytes, offset, value);
    }

    /// Writes the low `length` bytes of `value` in big-endian order, so that byte order matches numeric order.
    public static void putBigEndian(byte[] bytes, int offset, long value, int length) {
        putLong(bytes, offset, Long.reverseBytes(value << (64 - 8 * length)));
    }

    /// Returns the low `length` bytes of `word`: none if `length` is negative, and all if it exceeds 8.
    public static long maskLowBytes(long word, int length) {
        int excessLength = length - 8;
        long mask = ~(-1L << (8 * length)) | ~(excessLength >> 31);
        return word & mask & ~(length >> 31);
    }

    /// Returns the first eight of `length` bytes as a non-negative, order-preserving `long`, dropping the last bit.
    public static long getSortPrefix(byte[] bytes, int offset, int length) {
        return Long.reverseBytes(maskLowBytes(getLong(bytes, offset), length)) >>> 1;
    }

    public static long broadcast(int value) {
        return ONES * (value & 0xFF);
    }

    /// Returns a mask with the high bit set in each byte where `word` equals `pattern`.
    public static long matchBytes(long word, long pattern) {
        long difference = word ^ pattern;
        return ~(((difference & LOW_BITS) + LOW_BITS) | difference) & HIGH_BITS;
    }

    /// Returns the first index of `value` from `from` to `to` (exclusive), or `to` if it is absent.
    public static int indexOf(byte[] bytes, int from, int to, int value) {
        long pattern = broadcast(value);
        for (int offset = from; offset < to; offset += 8) {
            long matchMask = matchBytes(getLong(bytes, offset), pattern);
            if (matchMask != 0) {
                return Math.min(to, offset + (Long.numberOfTrailingZeros(matchMask) >>> 3));
            }
        }
        return to;
    }

    /// Returns whether `value` occurs from `from` to `to` (exclusive). For rare values it is three times as fast as
    /// [#indexOf].
    public static boolean contains(byte[] bytes, int from, int to, int value) {
        long pattern = broadcast(value);
        long matchMask = 0;
        int offset = from;
        for (; offset < to - 8; offset += 8) {
            long difference = getLong(bytes, offset) ^ pattern;
            matchMask |= (difference - ONES) & ~difference;
        }
        return (matchMask & HIGH_BITS) != 0 || indexOf(bytes, offset, to, value) < to;
    }

    /// Returns the first index of the non-empty `needle` from `from` to `to` (exclusive), or -1.
    public static int indexOf(byte[] bytes, int from, int to, byte[] needle, int needleStart, int needleLength) {
        int lastOffset = to - needleLength + 1;
        int candidateCount = 0;
        long firstBytes = broadcast(needle[needleStart]);
        long lastBytes = broadcast(needle[needleStart + needleLength - 1]);
        for (int offset = from; offset < lastOffset; offset += 8) {
            // Few offsets have both the needle's first byte and its last.
            long differences =
                    (getLong(bytes, offset) ^ firstBytes) | (getLong(bytes, offset + needleLength - 1) ^ lastBytes);
            for (long matchMask = matchBytes(differences, 0); matchMask != 0; matchMask &= matchMask - 1) {
                int start = offset + (Long.numberOfTrailingZeros(matchMask) >>> 3);
                if (start >= lastOffset) {
                    return -1;
                }
                if (needleLength <= 2 || rangeEquals(bytes, start, needle, needleStart, needleLength)) {
                    return start;
                }
                if (needleLength > NAIVE_SEARCH_LIMIT && ++candidateCount > NAIVE_SEARCH_LIMIT) {
                    return findWithKmp(
                            bytes, start, to, Arrays.copyOfRange(needle, needleStart, needleStart + needleLength));
                }
            }
        }
        return -1;
    }

    /// Knuth-Morris-Pratt search.
    private static int findWithKmp(byte[] bytes, int from, int to, byte[] needle) {
        int[] borders = new int[needle.length];
        for (int index = 1; index < needle.length; index++) {
            borders[index] = extendMatch(needle, borders, borders[index - 1], needle[index]);
        }
        for (int index = from, matchLength = 0; index < to; index++) {
            matchLength = extendMatch(needle, borders, matchLength, bytes[index]);
            if (matchLength == needle.length) {
                return index + 1 - matchLength;
            }
        }
        return -1;
    }

    private static int extendMatch(byte[] needle, int[] borders, int matchLength, byte next) {
        int length = matchLength;
        while (length > 0 && needle[length] != next) {
            length = borders[length - 1];
        }
        return needle[length] == next ? length + 1 : 0;
    }

    /// Copies `length` bytes, and may overwrite up to 16 more in `target`.
    public static void copy(byte[] source, int from, byte[] target, int to, int length) {
        putLong(target, to, getLong(source, from));
        putLong(target, to + 8, getLong(source, from + 8));
        if (length > 16) {
            System.arraycopy(source, from, target, to, length);
        }
    }

    /// Copies `length` bytes, and may overwrite up to [#MAX_COPY_OVERRUN] more in `target`.
    ///
    /// @param maxLength the maximum `length` in the caller's loop, so that every iteration takes the same branches
    public static void copy(byte[] source, int from, byte[] target, int to, int length, int maxLength) {
        if (maxLength > MAX_COPY_OVERRUN) {
            System.arraycopy(source, from, target, to, length);
            return;
        }
        putLong(target, to, getLong(source, from));
        putLong(target, to + 8, getLong(source, from + 8));
        // The JIT compiles a caller's loop once for each branch, so there are few.
        if (maxLength > 16) {
            putLong(target, to + 16, getLong(source, from + 16));
            putLong(target, to + 24, getLong(source, from + 24));
            putLong(target, to + 32, getLong(source, from + 32));
        }
    }

    public static boolean rangeEquals(byte[] left, int leftStart, byte[] right, int rightStart, int length) {
        if (length >= 16 && length <= 32) {
            // Overlapping loads cover these lengths without a loop, whose exit branch would be mispredicted.
            int lastOffset = length - 16;
            return ((getLong(left, leftStart) ^ getLong(right, rightStart))
                            | (getLong(left, leftStart + 8) ^ getLong(right, rightStart + 8))
                            | (getLong(left, leftStart + lastOffset) ^ getLong(right, rightStart + lastOffset))
                            | (getLong(left, leftStart + lastOffset + 8) ^ getLong(right, rightStart + lastOffset + 8)))
                    == 0;
        }
        int index = 0;
        for (; length - index > 8; index += 8) {
            if (getLong(left, leftStart + index) != getLong(right, rightStart + index)) {
                return false;
            }
        }
        return maskLowBytes(getLong(left, leftStart + index) ^ getLong(right, rightStart + index), length - index) == 0;
    }

    /// Compares as unsigned bytes, which for UTF-8 is the order of code points.
    public static int compare(
            byte[] left, int leftStart, int leftLength, byte[] right, int rightStart, int rightLength) {
        int commonLength = Math.min(leftLength, rightLength);
        for (int index = 0; index < commonLength; index += 8) {
            long difference = getLong(left, leftStart + index) ^ getLong(right, rightStart + index);
            if (difference != 0) {
                int offset = index + (Long.numberOfTrailingZeros(difference) >>> 3);
                if (offset < commonLength) {
                    return (left[leftStart + offset] & 0xFF) - (right[rightStart + offset] & 0xFF);
                }
            }
        }
        return leftLength - rightLength;
    }

    /// Returns the UTF-8 encoding of `text`, followed by padding.
    public static byte[] toPaddedArray(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return Arrays.copyOf(bytes, bytes.length + PADDING);
    }

    /// Returns a copy of `length` bytes from `start`, followed by padding.
    public static byte[] toPaddedArray(byte[] bytes, int start, int length) {
        byte[] copy = new byte[length + PADDING];
        System.arraycopy(bytes, start, copy, 0, length);
        return copy;
    }

    /// Packs the high bit of each byte into the low eight bits. All other bits of `highBits` must be zero.
    public static long gatherHighBits(long highBits) {
        return (highBits * 0x0002_0408_1020_4081L) >>> (Long.SIZE - Byte.SIZE);
    }

    /// Sets each bit to the XOR of that bit and all lower bits.
    public static long computePrefixXor(long bits) {
        long parity = bits ^ bits << 1;
        parity ^= parity << 2;
        parity ^= parity << 4;
        parity ^= parity << 8;
        parity ^= parity << 16;
        return parity ^ parity << 32;
    }

    /// Returns the data length of an array from [#toPaddedArray].
    public static int getUnpaddedLength(byte[] padded) {
        return padded.length - PADDING;
    }

    public static String decodeUtf8(byte[] bytes, int start, int length) {
        return new String(bytes, start, length, UTF_8);
    }
}
