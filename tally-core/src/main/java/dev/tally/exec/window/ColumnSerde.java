package dev.tally.exec.window;

import dev.tally.util.DontInline;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;
import java.math.BigDecimal;
import java.util.Arrays;

/// Serializes the selected rows of a vector contiguously, which is several times faster than a record for each row.
///
/// A column starts with its length in bytes. Integers have the least width that fits all rows of the column.
final class ColumnSerde {
    /// The header of text: the safe delimiter, then whether it is in NFC and has literal flags.
    private static final int NFC_FLAG = 1;

    private static final int LITERALS_FLAG = 2;

    private final long[] integers;

    ColumnSerde(int capacity) {
        integers = new long[capacity];
    }

    /// Appends `rows` of `column`, which must not be empty, to `out`.
    void write(Vector column, SelectionVector rows, PaddedByteBuffer out) {
        writeIf(true, column, rows, out);
    }

    /// Like [#write] if `isUsed`, and otherwise appends a placeholder that can only be skipped.
    void writeIf(boolean isUsed, Vector column, SelectionVector rows, PaddedByteBuffer out) {
        int start = out.size;
        out.ensureCapacity(Integer.BYTES);
        out.size += Integer.BYTES;
        if (isUsed && column instanceof BytesVector text) {
            writeText(text, rows, out);
        } else if (isUsed) {
            writeDecimals((DecimalVector) column, rows, out);
        }
        SwarBytes.putInt(out.bytes, start, out.size - start);
    }

    /// Returns the offset that follows the column at `offset`.
    static int skipColumn(byte[] bytes, int offset) {
        return offset + SwarBytes.getInt(bytes, offset);
    }

    /// Reads the column at `offset` into the first `rowCount` rows of `out`. Text refers to `bytes`.
    void read(byte[] bytes, int offset, int rowCount, Vector out) {
        if (out instanceof BytesVector text) {
            readText(bytes, offset + Integer.BYTES, rowCount, text);
        } else {
            readDecimals(bytes, offset + Integer.BYTES, rowCount, (DecimalVector) out);
        }
    }

    private void writeText(BytesVector text, SelectionVector rows, PaddedByteBuffer out) {
        out.add(text.getSafeDelimiter());
        out.add((text.isNfc() ? NFC_FLAG : 0) | (text.mayHaveLiterals() ? LITERALS_FLAG : 0));
        if (text.mayHaveLiterals()) {
            writeLiteralFlags(text.getLiteralFlags(), rows, out);
        }
        long totalLength = 0;
        int maxLength = 0;
        for (int i = 0; i < rows.count; i++) {
            int length = text.lengths[rows.getRow(i)];
            integers[i] = length;
            totalLength += BytesVector.getRawLength(length);
            maxLength |= BytesVector.getRawLength(length);
        }
        writeIntegers(rows.count, maxLength, out);
        out.ensureCapacity(Math.toIntExact(totalLength));
        copyValues(text, rows, maxLength, out);
    }

    private static void writeLiteralFlags(boolean[] flags, SelectionVector rows, PaddedByteBuffer out) {
        byte[] bytes = out.ensureCapacity(rows.count);
        for (int i = 0; i < rows.count; i++) {
            bytes[out.size + i] = (byte) (flags[rows.getRow(i)] ? 1 : 0);
        }
        out.size += rows.count;
    }

    @DontInline
    private static void copyValues(BytesVector text, SelectionVector rows, int maxLength, PaddedByteBuffer out) {
        int size = out.size;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            int length = BytesVector.getRawLength(text.lengths[row]);
            SwarBytes.copy(text.bytes, text.offsets[row], out.bytes, size, length, maxLength);
            size += length;
        }
        out.size = size;
    }

    private void readText(byte[] bytes, int start, int rowCount, BytesVector out) {
        out.bytes = bytes;
        out.setSafeDelimiter(bytes[start] & 0xFF);
        out.setNfc((bytes[start + 1] & NFC_FLAG) != 0);
        boolean hasLiterals = (bytes[start + 1] & LITERALS_FLAG) != 0;
        for (int row = 0; (hasLiterals || out.mayHaveLiterals()) && row < rowCount; row++) {
            out.setLiteral(row, hasLiterals && bytes[start + 2 + row] != 0);
        }
        int offset = readIntegers(bytes, start + 2 + (hasLiterals ? rowCount : 0), rowCount, integers);
        for (int row = 0; row < rowCount; row++) {
            out.setSlice(row, offset, (int) integers[row]);
            offset += BytesVector.getRawLength((int) integers[row]);
        }
    }

    /// Writes the common scale, the unscaled values, and if there is no common scale, each row's scale and big value.
    private void writeDecimals(DecimalVector numbers, SelectionVector rows, PaddedByteBuffer out) {
        int firstScale = numbers.scales[rows.getRow(0)];
        int scaleDifferences = 0;
        long magnitudes = 0;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            long value = numbers.unscaledValues[row];
            integers[i] = value;
            magnitudes |= value ^ value >> 63;
            scaleDifferences |= numbers.scales[row] ^ firstScale;
        }
        boolean hasCommonScale = scaleDifferences == 0 && firstScale >= 0;
        out.add(hasCommonScale ? firstScale : DecimalVector.MIXED_SCALE);
        writeIntegers(rows.count, magnitudes, out);
        for (int i = 0; !hasCommonScale && i < rows.count; i++) {
            int row = rows.getRow(i);
            out.add(Math.max(numbers.scales[row], DecimalVector.NULL));
            if (numbers.scales[row] == DecimalVector.BIG) {
                out.add(numbers.getBigDecimal(row).toPlainString());
                out.add(0);
            }
        }
    }

    private static void readDecimals(byte[] bytes, int start, int rowCount, DecimalVector out) {
        int commonScale = bytes[start];
        int offset = readIntegers(bytes, start + 1, rowCount, out.unscaledValues);
        out.declareCommonScale(commonScale, Math.min(bytes[start + 1] + 1, Long.SIZE - 2));
        if (commonScale >= 0) {
            Arrays.fill(out.scales, 0, rowCount, (byte) commonScale);
            return;
        }
        for (int row = 0; row < rowCount; row++) {
            out.scales[row] = bytes[offset++];
            if (out.scales[row] == DecimalVector.BIG) {
                int end = SwarBytes.indexOf(bytes, offset, bytes.length - Long.BYTES, 0);
                out.set(row, new BigDecimal(SwarBytes.decodeUtf8(bytes, offset, end - offset)));
                offset = end + 1;
            }
        }
    }

    /// Writes the bit length of `magnitudes`, and then the first `count` of `integers`, each with a sign bit.
    @DontInline
    private void writeIntegers(int count, long magnitudes, PaddedByteBuffer out) {
        int bitLength = Long.SIZE - Long.numberOfLeadingZeros(magnitudes);
        int width = bitLength / Byte.SIZE + 1;
        out.add(bitLength);
        byte[] bytes = out.ensureCapacity(count * width);
        for (int i = 0, offset = out.size; i < count; i++, offset += width) {
            SwarBytes.putLong(bytes, offset, integers[i]);
        }
        out.size += count * width;
    }

    /// Returns the offset that follows the integers.
    @DontInline
    private static int readIntegers(byte[] bytes, int start, int count, long[] out) {
        int width = bytes[start] / Byte.SIZE + 1;
        int unusedBits = Long.SIZE - Byte.SIZE * width;
        for (int i = 0, offset = start + 1; i < count; i++, offset += width) {
            out[i] = SwarBytes.getLong(bytes, offset) << unusedBits >> unusedBits;
        }
        return start + 1 + count * width;
    }
}
