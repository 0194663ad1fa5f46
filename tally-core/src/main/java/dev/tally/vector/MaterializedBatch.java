package dev.tally.vector;

import dev.tally.type.LogicalType;
import java.util.List;

/// A batch whose source materializes every column in advance.
public final class MaterializedBatch extends RowBatch {
    public final Vector[] columns;
    public final long[] positions;

    public MaterializedBatch(List<LogicalType> types, int capacity) {
        super(capacity);
        columns = new Vector[types.size()];
        for (int column = 0; column < columns.length; column++) {
            columns[column] = Vector.of(types.get(column), capacity);
        }
        positions = new long[capacity];
    }

    /// Resets the batch and empties its text buffers.
    public void clearText() {
        clear();
        for (Vector column : columns) {
            if (column instanceof BytesVector text) {
                text.size = 0;
            }
        }
    }

    @Override
    public Vector getColumn(int column, SelectionVector rows) {
        return columns[column];
    }

    @Override
    public long[] getPositions(SelectionVector rows) {
        return positions;
    }
}
