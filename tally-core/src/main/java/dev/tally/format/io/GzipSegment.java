package dev.tally.format.io;

import com.fulcrumgenomics.jlibdeflate.DecompressionResult;
import com.fulcrumgenomics.jlibdeflate.LibdeflateDecompressor;
import com.fulcrumgenomics.jlibdeflate.LibdeflateException;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.util.SwarBytes;
import java.util.ArrayDeque;
import java.util.Deque;

/// A range of a gzip file between two boundaries, and its inflated bytes. Instances are reused.
///
/// libdeflate inflates only whole streams, so a range that starts or ends inside a member is made into one. The
/// preamble is a stored block with the preceding window, and empty blocks that reach the range's bit offset. The
/// postamble is a final block with a marker, which the inflater outputs only if a block really started there.
final class GzipSegment {
    /// The maximum distance of a match. The segment's own output starts at this offset.
    static final int WINDOW_BYTES = 32 << 10;

    /// The bit offset of a boundary that is between members.
    static final int BETWEEN_MEMBERS = -1;

    /// The first bits of a non-final block without output, whose only code is the end of the block.
    private static final long EMPTY_BLOCK_HEAD = 0b100 | 15 << 13 | 1 << 23;

    /// Its bits from offset 64: the end of the precode, 256 unused literals, two 1-bit codes, and the end of the block.
    private static final long EMPTY_BLOCK_TAIL = 1 << 4 | (1 | 127 << 1 | 1 << 8 | 107 << 9) << 10;

    /// This length is odd, so up to seven empty blocks reach any bit offset.
    private static final int EMPTY_BLOCK_BITS = 93;

    private static final int STORED_HEADER_BYTES = 5;
    private static final int DATA_OFFSET = STORED_HEADER_BYTES + WINDOW_BYTES + EMPTY_BLOCK_BITS;
    private static final long MARKER = 0xF5C1_9E37_79B9_7FFEL;
    private static final int POSTAMBLE_BYTES = 1 + STORED_HEADER_BYTES + Long.BYTES;
    private static final int FIXED_HEADER_BYTES = 10;

    /// A member that ends at `outputOffset`, with its CRC-32 and size as a little-endian word.
    record MemberEnd(int outputOffset, long trailer) {}

    final Deque<MemberEnd> memberEnds = new ArrayDeque<>();
    byte[] output = {};
    int outputEnd;

    /// Whether the range was inflated, and ended exactly at its boundary.
    boolean isValid;

    private final PaddedByteBuffer input = new PaddedByteBuffer();
    private int inputStart;
    private int length;
    private byte firstByte;
    private int startBit;
    private int endBit;

    /// Copies the range from bit `newStartBit` of `bytes[0]` to bit `newEndBit` of `bytes[newLength]`.
    void setRange(byte[] bytes, int newStartBit, int newLength, int newEndBit) {
        startBit = newStartBit;
        length = newLength;
        endBit = newEndBit;
        firstByte = bytes[0];
        isValid = false;
        input.size = 0;
        System.arraycopy(
                bytes, 0, input.ensureCapacity(DATA_OFFSET + length + POSTAMBLE_BYTES), DATA_OFFSET, length + 1);
        input.size = DATA_OFFSET + length;
        if (endBit != BETWEEN_MEMBERS) {
            int header = (input.bytes[input.size] & ~(-1 << endBit)) | 1 << endBit;
            SwarBytes.putInt(input.bytes, input.size, header);
            input.size += Math.ceilDiv(endBit + 3, 8);
            SwarBytes.putInt(input.bytes, input.size, Long.BYTES | ~Long.BYTES << 16);
            SwarBytes.putLong(input.bytes, input.size + Integer.BYTES, MARKER);
            input.size += Integer.BYTES + Long.BYTES;
        }
    }

    int getStartBit() {
        return startBit;
    }

    /// Returns the number of compressed bytes.
    int getLength() {
        return length;
    }

    /// Appends the compressed bytes to `target`.
    void copyRange(PaddedByteBuffer target) {
        target.add(firstByte);
        target.add(input.bytes, DATA_OFFSET + 1, length - 1);
    }

    /// Returns the blocks that restore an inflater's state at the end of this segment. They replace `nextByte`, which
    /// is the first byte of the next segment.
    byte[] createPreamble(byte nextByte) {
        int emptyBlockCount = endBit * EMPTY_BLOCK_BITS % 8;
        int windowEnd = STORED_HEADER_BYTES + WINDOW_BYTES;
        byte[] preamble = new byte[windowEnd + emptyBlockCount * EMPTY_BLOCK_BITS / 8 + 1];
        SwarBytes.putInt(preamble, 1, WINDOW_BYTES | ~WINDOW_BYTES << 16);
        System.arraycopy(output, outputEnd - WINDOW_BYTES, preamble, STORED_HEADER_BYTES, WINDOW_BYTES);
        for (int bit = 0; bit < emptyBlockCount * EMPTY_BLOCK_BITS; bit++) {
            int index = bit % EMPTY_BLOCK_BITS;
            long value = (index < Long.SIZE ? EMPTY_BLOCK_HEAD : EMPTY_BLOCK_TAIL) >>> index & 1;
            preamble[windowEnd + bit / 8] |= (byte) (value << (bit % 8));
        }
        preamble[preamble.length - 1] |= (byte) (nextByte & -1 << endBit);
        return preamble;
    }

    /// Inflates the range and sets [#isValid].
    ///
    /// @param previous the preceding segment, which must have been inflated if this one starts inside a member
    void inflate(GzipSegment previous, int maxOutputBytes) {
        if (output.length < WINDOW_BYTES + maxOutputBytes) {
            output = new byte[WINDOW_BYTES + maxOutputBytes];
        }
        memberEnds.clear();
        inputStart = DATA_OFFSET;
        outputEnd = WINDOW_BYTES;
        if (startBit != BETWEEN_MEMBERS) {
            if (!previous.isValid) {
                return;
            }
            byte[] preamble = previous.createPreamble(firstByte);
            inputStart = DATA_OFFSET + 1 - preamble.length;
            System.arraycopy(preamble, 0, input.bytes, inputStart, preamble.length);
            outputEnd = 0;
        }
        try (LibdeflateDecompressor inflater = new LibdeflateDecompressor()) {
            isValid = inflateMembers(inflater);
        } catch (LibdeflateException | LinkageError e) {
            // zlib then reports damaged data, or replaces a native library that this platform cannot load.
            isValid = false;
        }
    }

    private boolean inflateMembers(LibdeflateDecompressor inflater) {
        byte[] bytes = input.bytes;
        int end = input.size;
        for (int offset = startBit == BETWEEN_MEMBERS ? skipHeader(inputStart) : inputStart; offset < end; ) {
            DecompressionResult result = inflater.deflateDecompressEx(
                    bytes, offset, end - offset, output, outputEnd, output.length - outputEnd);
            offset += result.inputBytesConsumed();
            outputEnd += result.outputBytesProduced();
            if (offset + Long.BYTES > end) {
                outputEnd -= Long.BYTES;
                return endBit != BETWEEN_MEMBERS
                        && offset == end
                        && outputEnd >= WINDOW_BYTES
                        && SwarBytes.getLong(output, outputEnd) == MARKER;
            }
            memberEnds.add(new MemberEnd(outputEnd, SwarBytes.getLong(bytes, offset)));
            offset += Long.BYTES;
            while (offset < end && bytes[offset] == 0) {
                offset++;
            }
            if (offset == end) {
                return endBit == BETWEEN_MEMBERS;
            }
            offset = skipHeader(offset);
        }
        return false;
    }

    /// Returns the end of the member header at `start` (RFC 1952), or at least `input.size` if it is invalid.
    private int skipHeader(int start) {
        byte[] bytes = input.bytes;
        if (!GzipBoundaryFinder.isMemberHeader(bytes, start)) {
            return input.size;
        }
        int flags = bytes[start + 3];
        int offset = start + FIXED_HEADER_BYTES;
        offset += (flags & 4) == 0 ? 0 : 2 + (SwarBytes.getInt(bytes, offset) & 0xFFFF);
        // The file name and the comment end in a zero byte.
        for (int textCount = Integer.bitCount(flags & (8 | 16)); textCount > 0; textCount--) {
            offset = SwarBytes.indexOf(bytes, offset, input.size, 0) + 1;
        }
        return offset + (flags & 2);
    }
}
