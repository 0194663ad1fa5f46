package dev.tally.vector;

import dev.tally.util.SwarBytes;
import java.util.Arrays;

/// Builds a byte string for each row, column by column: a group key, a sort key or an output line.
///
/// Each row starts with the capacity that previous batches required, so one check usually covers a whole column. A row
/// that exceeds its capacity is relocated to the end of the buffer, so one long value costs only its own length.
public final class RowEncoder {
    /// Above this capacity per row, a batch would not fit in the L2 cache.
    private static final int MAX_INITIAL_CAPACITY = 512;

    public final BytesVector encoded;

    private final int[] rowCapacities;
    private int initialCapacity;
    private int preferredCapacity = 16;
    private boolean needsLayout;

    public RowEncoder(int capacity) {
        encoded = new BytesVector(capacity);
        rowCapacities = new int[capacity];
    }

    /// Resets every row to length 0.
    public void reset(SelectionVector rows) {
        if (needsLayout || initialCapacity == 0) {
            initialCapacity = Math.min(MAX_INITIAL_CAPACITY, preferredCapacity);
            needsLayout = false;
            int stride = initialCapacity + SwarBytes.MAX_COPY_OVERRUN;
            encoded.size = 0;
            encoded.ensureCapacity(rowCapacities.length * stride);
            encoded.size = rowCapacities.length * stride;
            for (int row = 0; row < rowCapacities.length; row++) {
                encoded.offsets[row] = row * stride;
            }
            Arrays.fill(rowCapacities, initialCapacity);
        }
        Arrays.fill(encoded.lengths, 0);
    }

    /// Ensures capacity for `additionalBytes` in `row`, and returns the write offset in `encoded.bytes`.
    public int ensureCapacity(int row, int additionalBytes) {
        int length = encoded.lengths[row];
        if (length + additionalBytes > rowCapacities[row]) {
            relocateRow(row, length + additionalBytes);
        }
        return encoded.offsets[row] + length;
    }

    /// Ensures capacity for `additionalBytes` in each row, and returns `encoded.bytes`.
    public byte[] ensureCapacity(SelectionVector rows, int additionalBytes) {
        int requiredCapacity = encoded.getMaxRawLength(rows) + additionalBytes;
        for (int i = 0; requiredCapacity > initialCapacity && i < rows.count; i++) {
            ensureCapacity(rows.rowIndexes[i], additionalBytes);
        }
        return encoded.bytes;
    }

    /// Ensures capacity for each row's raw `text` plus `extraBytes`. Returns the maximum text length.
    public int ensureCapacity(SelectionVector rows, BytesVector text, int extraBytes) {
        int maxLength = text.getMaxRawLength(rows);
        int requiredCapacity = encoded.getMaxRawLength(rows) + maxLength + extraBytes;
        if (requiredCapacity > initialCapacity) {
            // Grow even if no individual row overflows, so that the next batch skips this loop.
            needsLayout |= initialCapacity < MAX_INITIAL_CAPACITY;
            preferredCapacity = Math.max(preferredCapacity, requiredCapacity);
            for (int i = 0; i < rows.count; i++) {
                ensureCapacity(
                        rows.rowIndexes[i], BytesVector.getRawLength(text.lengths[rows.rowIndexes[i]]) + extraBytes);
            }
        }
        return maxLength;
    }

    private void relocateRow(int row, int requiredCapacity) {
        needsLayout = true;
        preferredCapacity = Math.max(preferredCapacity, requiredCapacity);
        if (encoded.offsets[row] + rowCapacities[row] + SwarBytes.MAX_COPY_OVERRUN == encoded.size) {
            // The last row grows in place, so a long row is not held twice.
            encoded.size = encoded.offsets[row];
        }
        rowCapacities[row] = requiredCapacity + Math.min(requiredCapacity, 1 << 16);
        byte[] bytes = encoded.ensureCapacity(rowCapacities[row] + SwarBytes.MAX_COPY_OVERRUN);
        System.arraycopy(bytes, encoded.offsets[row], bytes, encoded.size, encoded.lengths[row]);
        encoded.offsets[row] = encoded.size;
        encoded.size += rowCapacities[row] + SwarBytes.MAX_COPY_OVERRUN;
    }

    /// Sets the end offset of `row` after a direct write that followed [#ensureCapacity].
    public void setRowEnd(int row, int end) {
        encoded.lengths[row] = end - encoded.offsets[row];
    }

    public void add(int row, int value) {
        int offset = ensureCapacity(row, 1);
        encoded.bytes[offset] = (byte) value;
        encoded.lengths[row]++;
    }

    /// Appends a slice of the padded array `source`.
    public void add(int row, byte[] source, int start, int length) {
        int offset = ensureCapacity(row, length);
        SwarBytes.copy(source, start, encoded.bytes, offset, length);
        encoded.lengths[row] += length;
    }

    /// Appends the unpadded array `source`.
    public void add(int row, byte[] source) {
        int offset = ensureCapacity(row, source.length);
        System.arraycopy(source, 0, encoded.bytes, offset, source.length);
        encoded.lengths[row] += source.length;
    }

    /// Appends each row's `text`, or nothing for null.
    public void add(BytesVector text, SelectionVector rows) {
        add(text, false, -1, rows);
    }

    /// Appends each row's `text`, followed by `suffixByte`.
    ///
    /// @param includeNullText whether a null appends its raw text instead of nothing
    /// @param suffixByte the byte, or -1 for none
    public void add(BytesVector text, boolean includeNullText, int suffixByte, SelectionVector rows) {
        int extraBytes = suffixByte < 0 ? 0 : 1;
        int maxLength = ensureCapacity(rows, text, extraBytes);
        byte[] source = text.bytes;
        byte[] target = encoded.bytes;
        int[] sourceOffsets = text.offsets;
        int[] sourceLengths = text.lengths;
        int[] offsets = encoded.offsets;
        int[] lengths = encoded.lengths;
        int dropNullMask = includeNullText ? 0 : -1;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            int nullMask = sourceLengths[row] >> 31;
            int length = (sourceLengths[row] ^ nullMask) & ~(nullMask & dropNullMask);
            int previousLength = lengths[row];
            int offset = offsets[row] + previousLength;
            SwarBytes.copy(source, sourceOffsets[row], target, offset, length, maxLength);
            target[offset + length] = (byte) suffixByte;
            lengths[row] = previousLength + length + extraBytes;
        }
    }

    /// Appends the contents of the array `padded` to each row.
    public void add(byte[] padded, SelectionVector rows) {
        int length = SwarBytes.getUnpaddedLength(padded);
        byte[] target = ensureCapacity(rows, length);
        for (int i = 0; i < rows.count; i++) {
            int row = rows.rowIndexes[i];
            SwarBytes.copy(padded, 0, target, encoded.offsets[row] + encoded.lengths[row], length, length);
            encoded.lengths[row] += length;
        }
    }

    /// Appends each row's position as `width` big-endian bytes.
    public void addPositions(long[] positions, int width, SelectionVector rows) {
        byte[] target = ensureCapacity(rows, width);
        int[] offsets = encoded.offsets;
        int[] lengths = encoded.lengths;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            SwarBytes.putBigEndian(target, offsets[row] + lengths[row], positions[row], width);
            lengths[row] += width;
        }
    }
}
