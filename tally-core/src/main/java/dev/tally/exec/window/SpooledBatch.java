package dev.tally.exec.window;

import dev.tally.type.LogicalType;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.util.SwarBytes;
import dev.tally.vector.MaterializedBatch;
import dev.tally.vector.RowBatch;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;
import java.util.Arrays;
import java.util.List;

/// A batch in the layout of [ColumnSerde], whose columns are decoded when they are requested.
///
/// Its header has its length in bytes, its row count and the position of its first row.
final class SpooledBatch extends RowBatch {
    static final int HEADER_BYTES = 2 * Integer.BYTES + Long.BYTES;

    private final ColumnSerde serde;
    private final Vector[] columns;
    private final int[] columnOffsets;
    private final boolean[] isDecoded;
    private final long[] positions;
    private byte[] bytes = {};
    private int start;

    /// @param types of the leading columns, which may be followed by others
    SpooledBatch(List<LogicalType> types, int capacity) {
        super(capacity);
        serde = new ColumnSerde(capacity);
        columns = new MaterializedBatch(types, capacity).columns;
        columnOffsets = new int[columns.length + 1];
        isDecoded = new boolean[columns.length];
        positions = new long[capacity];
    }

    /// Reserves a header in `out`, and returns its offset.
    static int startBatch(PaddedByteBuffer out) {
        out.ensureCapacity(HEADER_BYTES);
        out.size += HEADER_BYTES;
        return out.size - HEADER_BYTES;
    }

    /// Fills in the header at `offset`, after the batch's columns have been appended to `out`.
    static void finishBatch(int offset, int rowCount, long firstPosition, PaddedByteBuffer out) {
        SwarBytes.putInt(out.bytes, offset, out.size - offset);
        SwarBytes.putInt(out.bytes, offset + Integer.BYTES, rowCount);
        SwarBytes.putLong(out.bytes, offset + 2 * Integer.BYTES, firstPosition);
    }

    /// Moves to the batch at `offset` of `block`, and selects its rows.
    SelectionVector load(byte[] block, int offset) {
        clear();
        bytes = block;
        start = offset;
        Arrays.fill(isDecoded, false);
        columnOffsets[0] = offset + HEADER_BYTES;
        for (int column = 0; column < columns.length; column++) {
            columnOffsets[column + 1] = ColumnSerde.skipColumn(block, columnOffsets[column]);
        }
        return selectFirst(getRowCount());
    }

    private int getRowCount() {
        return SwarBytes.getInt(bytes, start + Integer.BYTES);
    }

    /// Returns the offset of the next batch.
    int getEndOffset() {
        return start + SwarBytes.getInt(bytes, start);
    }

    /// Appends the serialized columns from `firstColumn` on to `out`.
    void copyColumns(int firstColumn, PaddedByteBuffer out) {
        out.add(bytes, columnOffsets[firstColumn], getEndOffset() - columnOffsets[firstColumn]);
    }

    @Override
    public Vector getColumn(int column, SelectionVector rows) {
        if (!isDecoded[column]) {
            isDecoded[column] = true;
            serde.read(bytes, columnOffsets[column], getRowCount(), columns[column]);
        }
        return columns[column];
    }

    @Override
    public long[] getPositions(SelectionVector rows) {
        long firstPosition = SwarBytes.getLong(bytes, start + 2 * Integer.BYTES);
        for (int row = 0, end = rows.getEndIndex(); row < end; row++) {
            positions[row] = firstPosition + row;
        }
        return positions;
    }
}
