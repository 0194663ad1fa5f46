package dev.tally.format.parquet;

import dev.hardwood.reader.ColumnReaders;
import dev.tally.format.columnar.ColumnarReader;
import dev.tally.format.columnar.JsonRenderer;
import dev.tally.format.columnar.VectorBuilder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Advances the columns of one row group together. Hardwood's column readers assemble the lists and maps.
final class RowGroupCursor implements ColumnarReader.Cursor {
    /// By field index; null for a field that is nested or not read.
    private final @Nullable FlatColumnCursor[] flatColumns;

    private final List<FlatColumnCursor> openColumns = new ArrayList<>();
    private final Map<Integer, JsonRenderer> renderers;
    private final @Nullable ColumnReaders nestedReaders;
    private final int capacity;
    private long remainingRowCount;
    private int rowCount;

    /// The index of the first current row in the batch of `nestedReaders`, and that batch's size.
    private int nestedOffset;

    private int nestedRowCount;

    /// @param renderers by field index, over `nestedReaders`
    RowGroupCursor(
            @Nullable FlatColumnCursor[] flatColumns,
            Map<Integer, JsonRenderer> renderers,
            @Nullable ColumnReaders nestedReaders,
            long totalRowCount,
            int capacity) {
        this.flatColumns = flatColumns;
        this.renderers = renderers;
        this.nestedReaders = nestedReaders;
        this.capacity = capacity;
        remainingRowCount = totalRowCount;
        for (FlatColumnCursor column : flatColumns) {
            if (column != null) {
                openColumns.add(column);
            }
        }
    }

    @Override
    public int nextBatch() throws IOException {
        nestedOffset += rowCount;
        rowCount = (int) Math.min(capacity, remainingRowCount);
        if (nestedReaders != null) {
            if (nestedOffset == nestedRowCount) {
                nestedOffset = 0;
                nestedRowCount = nestedReaders.nextBatch() ? nestedReaders.getRecordCount() : 0;
            }
            rowCount = Math.min(rowCount, nestedRowCount - nestedOffset);
        }
        if (rowCount == 0) {
            return 0;
        }
        for (FlatColumnCursor column : openColumns) {
            rowCount = Math.min(rowCount, column.prepareRows());
        }
        for (FlatColumnCursor column : openColumns) {
            column.advance(rowCount);
        }
        remainingRowCount -= rowCount;
        return rowCount;
    }

    @Override
    public ColumnarReader.@Nullable EncodedBatch getEncodedBatch(int field) {
        FlatColumnCursor column = flatColumns[field];
        return column == null ? null : column.getEncodedBatch();
    }

    @Override
    public void decode(int field, VectorBuilder out) {
        FlatColumnCursor column = flatColumns[field];
        if (column != null) {
            column.decode(out);
        } else {
            Objects.requireNonNull(renderers.get(field)).decode(nestedOffset, rowCount, out);
        }
    }

    @Override
    public void close() throws IOException {
        if (nestedReaders != null) {
            nestedReaders.close();
        }
    }
}
