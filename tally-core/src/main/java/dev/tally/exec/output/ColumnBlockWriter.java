package dev.tally.exec.output;

import dev.tally.util.DontInline;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;
import java.math.BigDecimal;

/// Serializes rows as [ColumnBlock]s, on one thread.
final class ColumnBlockWriter {
    /// A longer block has only one row.
    private static final int MAX_TEXT_BYTES = 1 << 20;

    private final int[] maxLengths;

    ColumnBlockWriter(int columnCount) {
        maxLengths = new int[columnCount];
    }

    /// Appends `rows` of `columns` to `out`.
    void write(Vector[] columns, SelectionVector rows, PaddedByteBuffer out) {
        long maxRowBytes = 1;
        for (int column = 0; column < columns.length; column++) {
            maxLengths[column] = columns[column] instanceof BytesVector text ? text.getMaxRawLength(rows) : 0;
            maxRowBytes += maxLengths[column];
        }
        int blockRowCount = Math.clamp(MAX_TEXT_BYTES / maxRowBytes, 1, ColumnBlock.getMaxRowCount(columns.length));
        for (int from = 0; from < rows.count; from += blockRowCount) {
            writeBlock(columns, rows.rowIndexes, from, Math.min(rows.count, from + blockRowCount), out);
        }
    }

    private void writeBlock(Vector[] columns, int[] rowIndexes, int from, int to, PaddedByteBuffer out) {
        int blockStart = out.size;
        int textBytes = 0;
        out.ensureCapacity(ColumnBlock.HEADER_BYTES);
        out.size += ColumnBlock.HEADER_BYTES;
        for (int column = 0; column < columns.length; column++) {
            int columnStart = out.size;
            if (columns[column] instanceof BytesVector text) {
                boolean isShort = maxLengths[column] <= SwarBytes.MAX_COPY_OVERRUN;
                int start = beginColumn(isShort ? 1 : Integer.BYTES, ColumnBlock.TEXT_TAG, to - from, out);
                int textStart = out.size;
                if (isShort) {
                    writeShortText(text, maxLengths[column], rowIndexes, from, to, start, out);
                } else {
                    writeLongText(text, rowIndexes, from, to, start, out);
                }
                textBytes += out.size - textStart;
            } else {
                writeNumbers((DecimalVector) columns[column], rowIndexes, from, to, out);
            }
            SwarBytes.putInt(out.bytes, columnStart, out.size - columnStart);
        }
        SwarBytes.putInt(out.bytes, blockStart, out.size - blockStart);
        SwarBytes.putInt(out.bytes, blockStart + Integer.BYTES, to - from);
        SwarBytes.putInt(out.bytes, blockStart + 2 * Integer.BYTES, textBytes);
    }

    /// Appends a column's header and the space for its integers, whose offset it returns.
    private static int beginColumn(int width, int tag, int rowCount, PaddedByteBuffer out) {
        byte[] bytes = out.ensureCapacity(ColumnBlock.COLUMN_HEADER_BYTES + rowCount * width);
        int start = out.size + ColumnBlock.COLUMN_HEADER_BYTES;
        bytes[start - 2] = (byte) width;
        bytes[start - 1] = (byte) tag;
        out.size = start + rowCount * width;
        return start;
    }

    @DontInline
    private static void writeShortText(
            BytesVector text, int maxLength, int[] rowIndexes, int from, int to, int start, PaddedByteBuffer out) {
        byte[] target = out.ensureCapacity((to - from) * maxLength);
        byte[] source = text.bytes;
        int[] offsets = text.offsets;
        int[] lengths = text.lengths;
        int size = out.size;
        for (int i = from; i < to; i++) {
            int row = rowIndexes[i];
            int nullMask = lengths[row] >> 31;
            int length = lengths[row] & ~nullMask;
            target[start - from + i] = (byte) (length | nullMask);
            SwarBytes.copy(source, offsets[row], target, size, length, maxLength);
            size += length;
        }
        out.size = size;
    }

    @DontInline
    private static void writeLongText(
            BytesVector text, int[] rowIndexes, int from, int to, int start, PaddedByteBuffer out) {
        for (int i = from; i < to; i++) {
            int length = Math.max(text.lengths[rowIndexes[i]], BytesVector.NULL_LENGTH);
            SwarBytes.putInt(out.bytes, start + (i - from) * Integer.BYTES, length);
            if (length > 0) {
                out.add(text.bytes, text.offsets[rowIndexes[i]], length);
            }
        }
    }

    private static void writeNumbers(DecimalVector numbers, int[] rowIndexes, int from, int to, PaddedByteBuffer out) {
        int magnitudeBits = numbers.hasCommonScale()
                ? numbers.getMagnitudeBits()
                : measureMagnitudes(numbers.unscaledValues, rowIndexes, from, to);
        int width = Math.min(Long.BYTES, magnitudeBits / Byte.SIZE + 1);
        int start = beginColumn(width, numbers.getCommonScale(), to - from, out);
        packIntegers(numbers.unscaledValues, rowIndexes, from, to, width, out.bytes, start);
        if (!numbers.hasCommonScale() && writeScales(numbers.scales, rowIndexes, from, to, out)) {
            for (int i = from; i < to; i++) {
                if (numbers.scales[rowIndexes[i]] == DecimalVector.BIG) {
                    writeBigDecimal(numbers.getBigDecimal(rowIndexes[i]), out);
                }
            }
        }
    }

    /// Returns the greatest two's complement bit length.
    @DontInline
    private static int measureMagnitudes(long[] values, int[] rowIndexes, int from, int to) {
        long magnitudes = 0;
        for (int i = from; i < to; i++) {
            magnitudes |= values[rowIndexes[i]] ^ values[rowIndexes[i]] >> 63;
        }
        return Long.SIZE - Long.numberOfLeadingZeros(magnitudes);
    }

    @DontInline
    private static void packIntegers(
            long[] values, int[] rowIndexes, int from, int to, int width, byte[] target, int start) {
        for (int i = from, offset = start; i < to; i++, offset += width) {
            SwarBytes.putLong(target, offset, values[rowIndexes[i]]);
        }
    }

    /// Returns whether any value is big.
    @DontInline
    private static boolean writeScales(byte[] scales, int[] rowIndexes, int from, int to, PaddedByteBuffer out) {
        byte[] target = out.ensureCapacity(to - from);
        int start = out.size;
        for (int i = from; i < to; i++) {
            target[start - from + i] = scales[rowIndexes[i]];
        }
        out.size += to - from;
        return SwarBytes.contains(target, start, out.size, DecimalVector.BIG);
    }

    private static void writeBigDecimal(BigDecimal value, PaddedByteBuffer out) {
        byte[] unscaledBytes = value.unscaledValue().toByteArray();
        SwarBytes.putInt(out.ensureCapacity(Long.BYTES), out.size, unscaledBytes.length);
        SwarBytes.putInt(out.bytes, out.size + Integer.BYTES, value.scale());
        out.size += Long.BYTES;
        out.add(unscaledBytes);
    }
}
