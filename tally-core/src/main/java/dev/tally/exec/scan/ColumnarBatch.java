package dev.tally.exec.scan;

import dev.tally.format.columnar.ColumnarReader;
import dev.tally.format.columnar.DictionaryMatcher;
import dev.tally.format.columnar.Field;
import dev.tally.format.columnar.VectorBuilder;
import dev.tally.format.text.ColumnMapping;
import dev.tally.type.ColumnType;
import dev.tally.util.Identifiers;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.util.SwarBytes;
import dev.tally.vector.DictionaryIds;
import dev.tally.vector.RowBatch;
import dev.tally.vector.RowError;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/// The current rows of a row group. A column is converted to a vector when it is first requested.
final class ColumnarBatch extends RowBatch {
    private final int tableId;
    private final List<ColumnType> types;
    private final List<byte[]> nullMarkers = new ArrayList<>();
    private final long[] positions;
    private final @Nullable VectorBuilder[] builders;
    private final DictionaryMatcher[] matchers;

    /// Null for a column that is constant in the file.
    private final @Nullable ColumnarColumn[] columns;

    /// All zero: the dictionary ids of a constant column.
    private final int[] constantIds;

    /// The vectors that hold the current rows.
    private final @Nullable Vector[] vectors;

    private @Nullable RowGroupSplit split;

    private int rowGroup;

    /// Null until it is requested, because most jobs need no statistics.
    private @Nullable Boolean mayHaveOutOfRangeValues;

    private long firstRow;

    private int rowCount;

    ColumnarBatch(int tableId, InputDescriptor descriptor, int capacity) {
        super(capacity);
        this.tableId = tableId;
        types = descriptor.schema().types();
        descriptor.nullMarkers().forEach(marker -> nullMarkers.add(marker.getBytes(StandardCharsets.UTF_8)));
        positions = new long[capacity];
        builders = new VectorBuilder[types.size()];
        matchers = new DictionaryMatcher[types.size()];
        columns = new ColumnarColumn[types.size()];
        constantIds = new int[capacity];
        vectors = new Vector[types.size()];
    }

    /// @param cursor null if the job reads no field
    @SuppressWarnings("ReferenceEquality")
    void startRowGroup(RowGroupSplit newSplit, ColumnarReader.@Nullable Cursor cursor, RowGroupSplit.Slice slice) {
        ColumnMapping mapping = newSplit.sourceFile.mapping();
        for (int column = 0; column < columns.length; column++) {
            int field = mapping.fieldIndexes().get(column);
            if (newSplit != split) {
                builders[column] = field < 0
                        ? null
                        : new VectorBuilder(
                                newSplit.reader.getFields().get(field).type(), getCapacity());
                matchers[column] = new DictionaryMatcher();
                vectors[column] = null;
            }
            VectorBuilder builder = builders[column];
            columns[column] = builder == null
                    ? null
                    : new ColumnarColumn(
                            Objects.requireNonNull(cursor),
                            field,
                            builder,
                            matchers[column],
                            types.get(column),
                            nullMarkers,
                            slice.rowCount());
        }
        split = newSplit;
        rowGroup = slice.rowGroup();
        mayHaveOutOfRangeValues = null;
    }

    @Override
    public boolean mayHaveOutOfRangeValues() {
        if (mayHaveOutOfRangeValues == null) {
            mayHaveOutOfRangeValues = getSplit().mayHaveOutOfRangeValues(rowGroup);
        }
        return mayHaveOutOfRangeValues;
    }

    /// Creates the vector of a partition column, or of nulls.
    static Vector createConstant(ColumnType type, @Nullable String text, int capacity) {
        VectorBuilder builder = new VectorBuilder(type, capacity);
        byte[] bytes = Objects.requireNonNullElse(text, "").getBytes(StandardCharsets.UTF_8);
        builder.useDictionary(bytes, 1);
        for (int row = 0; row < capacity; row++) {
            if (text == null) {
                builder.setNull(row);
            } else {
                builder.setDictionaryEntry(row, 0, bytes, 0, bytes.length);
            }
        }
        return builder.build(capacity, type);
    }

    /// Advances to the first `newRowCount` rows of the cursor's batch.
    ///
    /// @param newFirstRow the zero-based index of the first of them in the file
    void advance(long newFirstRow, int newRowCount) {
        clear();
        firstRow = newFirstRow;
        rowCount = newRowCount;
        for (int column = 0; column < columns.length; column++) {
            vectors[column] = columns[column] == null ? vectors[column] : null;
        }
    }

    @Override
    public Vector getColumn(int column, SelectionVector rows) {
        Vector vector = getVector(column);
        ColumnarColumn source = columns[column];
        if (source != null && source.mayHaveOutOfRangeValues()) {
            markOutOfRangeRows(column, source, rows);
        }
        return vector;
    }

    private void markOutOfRangeRows(int column, ColumnarColumn source, SelectionVector rows) {
        for (int i = 0; i < rows.count; i++) {
            String value = source.getOutOfRangeValue(rows.getRow(i));
            if (value != null) {
                Field field = getSplit().reader.getFields().get(getField(column));
                // Statistics do not show an oversized string in time to skip its row. It is fatal in text files too.
                boolean isFatal = field.type().getLogicalType().isText();
                setRowError(
                        rows.getRow(i),
                        new RowError(
                                "column " + Identifiers.quote(field.name()) + " is out of range: " + value,
                                "",
                                isFatal));
            }
        }
    }

    @Override
    public @Nullable DictionaryIds getDictionaryIds(int column) {
        ColumnarColumn source = columns[column];
        try {
            return source == null ? new DictionaryIds(getSplit(), 1, constantIds) : source.getDictionaryIds();
        } catch (RuntimeException e) {
            throw getSplit().input.translateError(e);
        }
    }

    private Vector getVector(int column) {
        Vector vector = vectors[column];
        if (vector != null) {
            return vector;
        }
        ColumnarColumn source = columns[column];
        try {
            vector = source != null
                    ? source.convert(selectFirst(rowCount))
                    : createConstant(
                            types.get(column),
                            getSplit().sourceFile.mapping().constants().get(column),
                            getCapacity());
        } catch (RuntimeException e) {
            throw getSplit().input.translateError(e);
        }
        vectors[column] = vector;
        return vector;
    }

    private int getField(int column) {
        return getSplit().sourceFile.mapping().fieldIndexes().get(column);
    }

    private RowGroupSplit getSplit() {
        return Objects.requireNonNull(split);
    }

    @Override
    public long[] getPositions(SelectionVector rows) {
        long firstPosition = getSplit().sourceFile.basePosition() + firstRow;
        for (int row = 0; row < rowCount; row++) {
            positions[row] = firstPosition + row;
        }
        return positions;
    }

    BadRowInfo locateRow(int row, RowError error) {
        return new BadRowInfo(
                getSplit().sourceFile.basePosition() + firstRow + row, getSplit().split, firstRow + row, error);
    }

    /// Returns the fields of `row` that the job reads, separated by tabs, in a padded array.
    byte[] formatRow(int row) {
        StringJoiner text = new StringJoiner("\t");
        for (int column = 0; column < columns.length; column++) {
            ColumnarColumn source = columns[column];
            if (source != null) {
                var _ = getVector(column);
                text.add(source.formatRow(row));
            }
        }
        return SwarBytes.toPaddedArray(text.toString());
    }

    @Override
    public void encodeOrigin(int row, PaddedByteBuffer out) {
        byte[] text = formatRow(row);
        RowOrigin.encode(
                tableId, locateRow(row, RowError.WITHOUT_MESSAGE), text, 0, SwarBytes.getUnpaddedLength(text), out);
    }
}
