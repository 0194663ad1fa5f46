package dev.tally.format.json;

import dev.tally.format.io.Chunk;
import dev.tally.util.DontInline;
import dev.tally.vector.BytesVector;
import java.util.Arrays;
import java.util.BitSet;

/// The values of a chunk's used fields, in input order, as slices of the chunk.
final class JsonTape {
    /// Kinds of value.
    static final int STRING = 0;

    static final int NUMBER_OR_LITERAL = 1;
    static final int ARRAY_OR_OBJECT = 2;
    static final int ESCAPED_STRING = 3;
    private static final int DECODED_STRING = 4;
    private static final int KIND_BITS = 3;
    private static final int KIND_MASK = (1 << KIND_BITS) - 1;

    /// The row, the field and kind, the start and the end. A null is empty.
    private static final int ENTRY_LENGTH = 4;

    /// A short loop is compiled early, and without on-stack replacement.
    private static final int ENTRIES_PER_CALL = 256;

    private int[] entries = new int[256];
    private int size;

    /// The row that [#add] appends to.
    int row;

    void clear() {
        size = row = 0;
    }

    void add(int field, int kind, int start, int end) {
        int index = size;
        if (index + ENTRY_LENGTH > entries.length) {
            entries = Arrays.copyOf(entries, 2 * index);
        }
        int[] target = entries;
        target[index + 3] = end;
        target[index + 2] = start;
        target[index + 1] = field << KIND_BITS | kind;
        target[index] = row;
        size = index + ENTRY_LENGTH;
    }

    /// Removes the values of the current row.
    void discardRow() {
        while (size > 0 && entries[size - ENTRY_LENGTH] == row) {
            size -= ENTRY_LENGTH;
        }
    }

    /// Stores each value's start and end in `bounds`, at `stride` times its row plus the slot of its field.
    ///
    /// @param irregularRows receives the rows with a control character or a backslash in a value
    void readBounds(Chunk chunk, int[] slots, int stride, int[] bounds, BitSet irregularRows) {
        for (int from = 0; from < size; from += ENTRIES_PER_CALL * ENTRY_LENGTH) {
            readBounds(from, chunk, slots, stride, bounds, irregularRows);
        }
    }

    @DontInline
    private void readBounds(int from, Chunk chunk, int[] slots, int stride, int[] bounds, BitSet irregularRows) {
        int[] source = entries;
        for (int index = from, to = Math.min(size, from + ENTRIES_PER_CALL * ENTRY_LENGTH);
                index < to;
                index += ENTRY_LENGTH) {
            int kind = source[index + 1] & KIND_MASK;
            if (kind == ESCAPED_STRING && !decodeString(index, chunk)) {
                irregularRows.set(source[index]);
            }
            int slot = source[index] * stride + slots[source[index + 1] >>> KIND_BITS];
            bounds[slot + 1] = source[index + 3];
            bounds[slot] = source[index + 2];
        }
    }

    /// Decodes an escaped string after the end of `chunk`. Returns whether it has no control character or backslash.
    @DontInline
    private boolean decodeString(int index, Chunk chunk) {
        int start = chunk.size;
        JsonScalarScanner.unescape(chunk.bytes, entries[index + 2], entries[index + 3], chunk);
        entries[index + 1] += DECODED_STRING - ESCAPED_STRING;
        entries[index + 2] = start;
        entries[index + 3] = chunk.size;
        boolean isPlain = true;
        for (int offset = start; offset < chunk.size; offset++) {
            isPlain &= (chunk.bytes[offset] & 0xFF) >= ' ' && chunk.bytes[offset] != '\\';
        }
        return isPlain;
    }

    /// Returns the index of the first entry of `firstRow` or a later row.
    private int findRow(int firstRow) {
        int low = 0;
        for (int high = size / ENTRY_LENGTH; low < high; ) {
            int middle = (low + high) >>> 1;
            if (entries[middle * ENTRY_LENGTH] < firstRow) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low * ENTRY_LENGTH;
    }

    /// Stores the values of the rows `[firstRow, endRow)` in `columns`, from the index `firstBatchRow`.
    @DontInline
    void readRows(int firstRow, int endRow, int firstBatchRow, Chunk chunk, BytesVector[] columns) {
        int[] source = entries;
        for (int index = findRow(firstRow); index < size && source[index] < endRow; index += ENTRY_LENGTH) {
            int batchRow = source[index] - firstRow + firstBatchRow;
            int kind = source[index + 1] & KIND_MASK;
            BytesVector out = columns[source[index + 1] >>> KIND_BITS];
            if (kind >= ARRAY_OR_OBJECT) {
                // Neither decoded escapes nor member names are known to be in NFC.
                out.setNfc(false);
            }
            if (kind == ESCAPED_STRING) {
                decodeString(index, chunk);
            }
            int length = source[index + 3] - source[index + 2];
            out.setSlice(batchRow, source[index + 2], length == 0 ? BytesVector.NULL_LENGTH : length);
            out.getLiteralFlags()[batchRow] = kind == NUMBER_OR_LITERAL || kind == ARRAY_OR_OBJECT;
        }
    }
}
