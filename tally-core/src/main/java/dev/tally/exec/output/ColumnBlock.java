package dev.tally.exec.output;

import dev.tally.util.DontInline;
import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.RowBatch;
import dev.tally.vector.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;

/// Reads one block of the rows that a [ColumnarOutputWriter] receives. They are stored by column, so that each column
/// is one short loop, and its integers need only as many bytes as the largest.
///
/// A block has its byte length, its row count, the byte length of all its text, and then the columns. A column has its
/// byte length, the width of its integers, a tag, and one signed integer for each row:
///
/// - For text, these are the lengths, with -1 for null. The values follow.
/// - For decimals, these are the unscaled values, and the tag is the common scale. Without one, each row's scale
///   follows, and then the length, scale and unscaled bytes of each big value.
final class ColumnBlock {
    static final int HEADER_BYTES = 3 * Integer.BYTES;
    static final int COLUMN_HEADER_BYTES = Integer.BYTES + 2;
    static final byte TEXT_TAG = Byte.MIN_VALUE;

    private static final int MAX_VALUE_COUNT = 1 << 16;

    /// The offset of each column's integers.
    private final int[] columnStarts;

    private byte[] bytes = {};
    private int blockStart;

    ColumnBlock(int columnCount) {
        columnStarts = new int[columnCount];
    }

    static int getMaxRowCount(int columnCount) {
        return Math.clamp(MAX_VALUE_COUNT / Math.max(1, columnCount), 1, RowBatch.DEFAULT_CAPACITY);
    }

    /// Returns the byte length of the block at `start`. Only its header has to be present.
    static int getLength(byte[] bytes, int start) {
        return SwarBytes.getInt(bytes, start);
    }

    /// Moves to the block at `start` of the padded array `source`.
    void open(byte[] source, int start) {
        bytes = source;
        blockStart = start;
        for (int column = 0, offset = start + HEADER_BYTES; column < columnStarts.length; column++) {
            columnStarts[column] = offset + COLUMN_HEADER_BYTES;
            offset += SwarBytes.getInt(source, offset);
        }
    }

    int getRowCount() {
        return SwarBytes.getInt(bytes, blockStart + Integer.BYTES);
    }

    /// Returns the sum of [#estimateRowBytes] over all rows.
    long estimateBytes() {
        return SwarBytes.getInt(bytes, blockStart + 2 * Integer.BYTES)
                + (long) Long.BYTES * columnStarts.length * getRowCount();
    }

    /// Returns a size that depends only on the values of `row`, and not on its block.
    long estimateRowBytes(int row) {
        long byteCount = (long) Long.BYTES * columnStarts.length;
        for (int start : columnStarts) {
            int width = bytes[start - 2];
            byteCount += bytes[start - 1] == TEXT_TAG ? Math.max(0, readInteger(bytes, start + row * width, width)) : 0;
        }
        return byteCount;
    }

    private static long readInteger(byte[] bytes, int offset, int width) {
        int unusedBits = Long.SIZE - Byte.SIZE * width;
        return SwarBytes.getLong(bytes, offset) << unusedBits >> unusedBits;
    }

    /// Stores the rows from `from` to `to` (exclusive) of `column` in the first rows of `out`. Text aliases the block.
    void readColumn(int column, int from, int to, Vector out) {
        int start = columnStarts[column];
        int width = bytes[start - 2];
        int tailStart = start + getRowCount() * width;
        if (out instanceof BytesVector text) {
            // The first call only skips the preceding values.
            int textStart = readSlices(start, width, from, tailStart, text);
            readSlices(start + from * width, width, to - from, textStart, text);
            text.bytes = bytes;
            return;
        }
        DecimalVector numbers = (DecimalVector) out;
        int scale = bytes[start - 1];
        unpackIntegers(start + from * width, width, to - from, numbers.unscaledValues);
        numbers.declareCommonScale(scale, Byte.SIZE * width - 1);
        if (scale != DecimalVector.MIXED_SCALE) {
            Arrays.fill(numbers.scales, 0, to - from, (byte) scale);
            return;
        }
        System.arraycopy(bytes, tailStart + from, numbers.scales, 0, to - from);
        if (SwarBytes.contains(bytes, tailStart + from, tailStart + to, DecimalVector.BIG)) {
            readBigDecimals(tailStart, from, to, numbers);
        }
    }

    /// Returns the end offset of the last value.
    @DontInline
    private int readSlices(int start, int width, int count, int textStart, BytesVector out) {
        byte[] source = bytes;
        int[] offsets = out.offsets;
        int[] lengths = out.lengths;
        int textOffset = textStart;
        for (int row = 0, offset = start; row < count; row++, offset += width) {
            int length = (int) readInteger(source, offset, width);
            offsets[row] = textOffset;
            lengths[row] = length;
            textOffset += length & ~(length >> 31);
        }
        return textOffset;
    }

    @DontInline
    private void unpackIntegers(int start, int width, int count, long[] out) {
        byte[] source = bytes;
        for (int row = 0, offset = start; row < count; row++, offset += width) {
            out[row] = readInteger(source, offset, width);
        }
    }

    private void readBigDecimals(int scalesStart, int from, int to, DecimalVector out) {
        for (int row = 0, offset = scalesStart + getRowCount(); row < to; row++) {
            if (bytes[scalesStart + row] == DecimalVector.BIG) {
                int length = SwarBytes.getInt(bytes, offset);
                int scale = SwarBytes.getInt(bytes, offset + Integer.BYTES);
                if (row >= from) {
                    out.set(row - from, new BigDecimal(new BigInteger(bytes, offset + Long.BYTES, length), scale));
                }
                offset += Long.BYTES + length;
            }
        }
    }
}
