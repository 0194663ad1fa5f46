package dev.tally.exec.scan;

import dev.tally.format.columnar.ColumnarReader;
import dev.tally.format.columnar.DictionaryGatherer;
import dev.tally.format.columnar.DictionaryMatcher;
import dev.tally.format.columnar.VectorBuilder;
import dev.tally.type.ColumnType;
import dev.tally.util.DontInline;
import dev.tally.vector.DictionaryIds;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Converts one field of a row group to vectors of the table's type. A dictionary's entries are converted once.
final class ColumnarColumn {
    /// Caching by dictionary id is worthwhile if an entry has this many rows on average.
    private static final int MIN_ROWS_PER_ENTRY = 4;

    private static final int MAX_CACHED_ENTRIES = 1 << 16;

    private final ColumnarReader.Cursor cursor;
    private final int field;
    private final ColumnType tableType;
    private final List<byte[]> nullMarkers;
    private final long rowGroupRowCount;
    private final VectorBuilder valueBuilder;
    private final DictionaryMatcher matcher;

    /// The builder of the current values, or of the dictionary that `ids` refers to.
    private VectorBuilder currentBuilder;

    private int @Nullable [] ids;
    private @Nullable VectorBuilder entryBuilder;
    private @Nullable DictionaryGatherer gatherer;

    ColumnarColumn(
            ColumnarReader.Cursor cursor,
            int field,
            VectorBuilder valueBuilder,
            DictionaryMatcher matcher,
            ColumnType tableType,
            List<byte[]> nullMarkers,
            long rowGroupRowCount) {
        this.cursor = cursor;
        this.field = field;
        this.valueBuilder = valueBuilder;
        this.matcher = matcher;
        this.tableType = tableType;
        this.nullMarkers = nullMarkers;
        this.rowGroupRowCount = rowGroupRowCount;
        currentBuilder = valueBuilder;
    }

    /// Returns the ids of the cursor's batch, or null unless it has a dictionary whose entries repeat.
    @Nullable
    DictionaryIds getDictionaryIds() {
        ColumnarReader.EncodedBatch encoded = cursor.getEncodedBatch(field);
        if (encoded == null || !repeats(encoded.dictionary())) {
            return null;
        }
        ColumnarReader.Dictionary dictionary = encoded.dictionary();
        int idCount = dictionary.entryCount() + 1;
        return new DictionaryIds(
                dictionary,
                idCount,
                encoded.hasNulls() ? idCount : idCount - 1,
                encoded.ids(),
                matcher.findPredecessor(dictionary));
    }

    private boolean repeats(ColumnarReader.Dictionary dictionary) {
        return dictionary.entryCount() <= Math.min(MAX_CACHED_ENTRIES, rowGroupRowCount / MIN_ROWS_PER_ENTRY);
    }

    /// Converts the cursor's batch.
    ///
    /// @param rows every row of the batch
    @DontInline
    Vector convert(SelectionVector rows) {
        ColumnarReader.EncodedBatch encoded = cursor.getEncodedBatch(field);
        if (encoded == null) {
            ids = null;
            currentBuilder = valueBuilder;
            valueBuilder.begin();
            cursor.decode(field, valueBuilder);
            return build(valueBuilder, rows.count);
        }
        if (gatherer == null) {
            gatherer = convertDictionary(encoded.dictionary(), rows.batch.getCapacity());
        }
        ids = encoded.ids();
        currentBuilder = Objects.requireNonNull(entryBuilder);
        return gatherer.gather(encoded.ids(), encoded.hasNulls(), rows);
    }

    private DictionaryGatherer convertDictionary(ColumnarReader.Dictionary dictionary, int capacity) {
        int entryCount = dictionary.entryCount();
        VectorBuilder builder = new VectorBuilder(valueBuilder.getType(), entryCount + 1);
        entryBuilder = builder;
        // The first pass over floating-point entries finds the scale that they can share.
        for (int pass = builder.getType().isFloatingPoint() ? 0 : 1; pass < 2; pass++) {
            builder.begin();
            dictionary.entries().decode(entryCount, builder);
        }
        builder.setNull(entryCount);
        return new DictionaryGatherer(build(builder, entryCount + 1), entryCount + 1, repeats(dictionary), capacity);
    }

    private Vector build(VectorBuilder builder, int rowCount) {
        Vector vector = builder.build(rowCount, tableType);
        for (byte[] marker : nullMarkers) {
            builder.replaceWithNull(marker, rowCount);
        }
        return vector;
    }

    /// Returns false if [#getOutOfRangeValue] is null for every converted row.
    boolean mayHaveOutOfRangeValues() {
        return !currentBuilder.getOutOfRangeValues().isEmpty();
    }

    /// Returns the text of the value that [#convert] replaced with null in `row`, if any.
    @Nullable
    String getOutOfRangeValue(int row) {
        return currentBuilder.getOutOfRangeValues().get(ids == null ? row : ids[row]);
    }

    /// Returns the text of a converted value, which is empty for null.
    String formatRow(int row) {
        return currentBuilder.formatRow(ids == null ? row : ids[row]);
    }
}
