package dev.tally.exchange;

import dev.tally.type.Decimals;
import dev.tally.util.DontInline;
import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.RowEncoder;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;

/// Serializes vectors to and from record payloads.
///
/// A compact decimal is a header byte with its scale and byte length, followed by its unscaled value. Text is its
/// tagged length, encoded the same way, followed by its bytes. A big decimal is its unscaled bytes, encoded like text,
/// followed by its scale.
public final class VectorSerde {
    private static final int NULL_TAG = Decimals.MAX_SCALE + 1;
    private static final int BIG_TAG = Decimals.MAX_SCALE + 2;
    private static final int MAX_INTEGER_BYTES = 9;

    private static final byte[] ENCODED_NULL_TEXT =
            Arrays.copyOf(new byte[] {1 << 3, BytesVector.NULL_LENGTH}, 2 + SwarBytes.PADDING);

    private VectorSerde() {}

    public static void write(Vector column, SelectionVector rows, RowEncoder out) {
        if (column instanceof DecimalVector numbers) {
            if (numbers.hasCommonScale() && numbers.getMagnitudeBits() < 56) {
                writeFixedScale(numbers, rows, out);
                return;
            }
            for (int i = 0; i < rows.count; i++) {
                write(numbers, rows.rowIndexes[i], out);
            }
            return;
        }
        BytesVector text = (BytesVector) column;
        if (text.isAllNull()) {
            out.add(ENCODED_NULL_TEXT, rows);
            return;
        }
        if (!text.mayHaveLiterals()) {
            writeText(text, rows, out);
            return;
        }
        for (int i = 0; i < rows.count; i++) {
            int row = rows.rowIndexes[i];
            write(text.lengths[row], text.isLiteral(row) ? 1 : 0, row, out);
            out.add(row, text.bytes, text.offsets[row], BytesVector.getRawLength(text.lengths[row]));
        }
    }

    private static void writeText(BytesVector text, SelectionVector rows, RowEncoder out) {
        int maxLength = out.ensureCapacity(rows, text, 1 + Integer.BYTES);
        byte[] bytes = out.encoded.bytes;
        int[] offsets = out.encoded.offsets;
        int[] lengths = out.encoded.lengths;
        byte[] source = text.bytes;
        int[] sourceOffsets = text.offsets;
        int[] sourceLengths = text.lengths;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            int rowOffset = offsets[row];
            int length = sourceLengths[row];
            int rawLength = BytesVector.getRawLength(length);
            int start = putLength(bytes, rowOffset + lengths[row], length);
            SwarBytes.copy(source, sourceOffsets[row], bytes, start, rawLength, maxLength);
            lengths[row] = start + rawLength - rowOffset;
        }
    }

    /// Writes every value with the maximum length. Each fits in one 64-bit word with its header byte.
    private static void writeFixedScale(DecimalVector numbers, SelectionVector rows, RowEncoder out) {
        int extraBytes = numbers.getMagnitudeBits() >>> 3;
        int header = numbers.getCommonScale() << 3 | extraBytes;
        byte[] bytes = out.ensureCapacity(rows, 2 + extraBytes);
        int[] offsets = out.encoded.offsets;
        int[] lengths = out.encoded.lengths;
        long[] unscaledValues = numbers.unscaledValues;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            SwarBytes.putLong(bytes, offsets[row] + lengths[row], unscaledValues[row] << 8 | header);
            lengths[row] += 2 + extraBytes;
        }
    }

    private static void write(DecimalVector numbers, int row, RowEncoder out) {
        if (numbers.scales[row] >= 0) {
            write(numbers.unscaledValues[row], numbers.scales[row], row, out);
        } else if (numbers.isNull(row)) {
            write(0, NULL_TAG, row, out);
        } else {
            byte[] unscaledBytes = numbers.getBigDecimal(row).unscaledValue().toByteArray();
            write(unscaledBytes.length, BIG_TAG, row, out);
            out.add(row, unscaledBytes);
            write(numbers.getBigDecimal(row).scale(), 0, row, out);
        }
    }

    /// Writes one variable-length integer per row.
    public static void writeLengths(int[] values, SelectionVector rows, RowEncoder out) {
        byte[] bytes = out.ensureCapacity(rows, 1 + Integer.BYTES);
        int[] offsets = out.encoded.offsets;
        int[] lengths = out.encoded.lengths;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            lengths[row] = putLength(bytes, offsets[row] + lengths[row], values[row]) - offsets[row];
        }
    }

    /// Writes a variable-length integer at `offset`, and returns its end offset.
    private static int putLength(byte[] bytes, int offset, int length) {
        int extraBytes = (32 - Integer.numberOfLeadingZeros(BytesVector.getRawLength(length))) >>> 3;
        SwarBytes.putLong(bytes, offset, (long) length << 8 | extraBytes);
        return offset + 2 + extraBytes;
    }

    /// Writes one variable-length integer with a five-bit `tag`.
    private static void write(long value, int tag, int row, RowEncoder out) {
        int extraBytes = (64 - Long.numberOfLeadingZeros(value ^ value >> 63)) >>> 3;
        int offset = out.ensureCapacity(row, MAX_INTEGER_BYTES);
        out.encoded.bytes[offset] = (byte) (tag << 3 | extraBytes);
        SwarBytes.putLong(out.encoded.bytes, offset + 1, value);
        out.setRowEnd(row, offset + 2 + extraBytes);
    }

    /// Returns the variable-length integer at `offset`.
    public static long readInteger(byte[] block, int offset) {
        int unusedBits = 56 - 8 * (block[offset] & 7);
        return SwarBytes.getLong(block, offset + 1) << unusedBits >> unusedBits;
    }

    /// Returns the end offset of the variable-length integer at `offset`.
    public static int skipInteger(byte[] block, int offset) {
        return offset + 2 + (block[offset] & 7);
    }

    /// Reads the leading rows that have the first row's scale, and returns their count.
    @DontInline
    private static int readFixedScale(byte[] block, int[] cursors, int rowCount, DecimalVector out) {
        int scale = rowCount == 0 ? NULL_TAG : (block[cursors[0]] & 0xFF) >>> 3;
        long[] unscaledValues = out.unscaledValues;
        int lengths = 0;
        int row = 0;
        for (int end = scale < NULL_TAG ? rowCount : 0; row < end; row++) {
            long word = SwarBytes.getLong(block, cursors[row]);
            int extraBytes = ((int) word & 0xFF) ^ (scale << 3);
            if (extraBytes > 6) {
                break;
            }
            unscaledValues[row] = word << (48 - 8 * extraBytes) >> (56 - 8 * extraBytes);
            cursors[row] += 2 + extraBytes;
            lengths |= extraBytes;
        }
        Arrays.fill(out.scales, 0, row, (byte) scale);
        out.declareCommonScale(
                row == rowCount && scale < NULL_TAG ? scale : DecimalVector.MIXED_SCALE, 8 * Math.min(6, lengths) + 8);
        return row;
    }

    /// Reads the next column of the first `rowCount` rows and advances `cursors`. Text values alias `block`.
    @DontInline
    public static void read(byte[] block, int[] cursors, int rowCount, Vector column) {
        if (column instanceof DecimalVector numbers) {
            for (int row = readFixedScale(block, cursors, rowCount, numbers); row < rowCount; row++) {
                int offset = cursors[row];
                int tag = (block[offset] & 0xFF) >>> 3;
                cursors[row] = skipInteger(block, offset);
                numbers.set(row, readInteger(block, offset), tag);
                if (tag == NULL_TAG) {
                    numbers.setNull(row);
                } else if (tag == BIG_TAG) {
                    int scaleOffset = cursors[row] + (int) readInteger(block, offset);
                    BigInteger unscaledValue = new BigInteger(block, cursors[row], scaleOffset - cursors[row]);
                    numbers.set(row, new BigDecimal(unscaledValue, (int) readInteger(block, scaleOffset)));
                    cursors[row] = skipInteger(block, scaleOffset);
                }
            }
            return;
        }
        readText(block, cursors, rowCount, (BytesVector) column);
    }

    @DontInline
    private static void readText(byte[] block, int[] cursors, int rowCount, BytesVector text) {
        text.bytes = block;

        for (int row = 0; row < rowCount; row++) {
            int offset = cursors[row];
            int length = (int) readInteger(block, offset);
            text.setSlice(row, skipInteger(block, offset), length);
            text.setLiteral(row, block[offset] >>> 3 != 0);
            cursors[row] = skipInteger(block, offset) + BytesVector.getRawLength(length);
        }
    }
}
