package dev.tally.vector;

import dev.tally.util.PaddedByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/// The current rows of a source: their columns, input positions and row errors. One thread reuses each instance.
public abstract class RowBatch {
    /// A dozen vectors of this many rows fit in the L1 cache, and per-call overhead is amortized. It is not a power
    /// of two, to avoid cache set conflicts between vectors.
    public static final int DEFAULT_CAPACITY = 896;

    /// A source that copies text ends the batch early once it contains this many bytes.
    public static final int MAX_TEXT_BYTES = 1 << 20;

    /// Whether error messages can be omitted, because bad rows are skipped and an earlier one is reported.
    public boolean omitErrorMessages;

    /// The scanned rows for which an expression may fail after a join. The scan clears it while it samples bad rows.
    public final BitSet suspectRows = new BitSet();

    private final int[] identityIndexes;
    private final @Nullable RowError[] rowErrors;
    private boolean hasErrors;
    private long generation;

    protected RowBatch(int capacity) {
        identityIndexes = new int[capacity];
        for (int row = 0; row < capacity; row++) {
            identityIndexes[row] = row;
        }
        rowErrors = new RowError[capacity];
    }

    /// Returns the values of `column` for at least `rows`.
    public abstract Vector getColumn(int column, SelectionVector rows);

    /// A cheaper [#getColumn] for text, which may retain whitespace and quoting. A field that contains only digits,
    /// a sign and a decimal separator is identical in both.
    public BytesVector getRawColumn(int column, SelectionVector rows) {
        return (BytesVector) getColumn(column, rows);
    }

    /// Returns the first `columnCount` columns joined by `delimiter`, if the source stores them that way and none
    /// needs quoting; otherwise null.
    public @Nullable BytesVector getRawRowPrefix(int columnCount, byte delimiter, SelectionVector rows) {
        return null;
    }

    /// Returns the dictionary encoding of `column`, if the source stores it that way.
    public @Nullable DictionaryIds getDictionaryIds(int column) {
        return null;
    }

    /// Whether [#getColumn] may mark a row as bad, because the source stores a value that no vector can hold.
    public boolean mayHaveOutOfRangeValues() {
        return false;
    }

    /// Appends what identifies a row in its input, for reporting it as bad later. Only a table scan can.
    public void encodeOrigin(int row, PaddedByteBuffer out) {
        throw new UnsupportedOperationException("the rows do not come from a table scan");
    }

    /// Returns a value for each row that increases in input order.
    public abstract long[] getPositions(SelectionVector rows);

    /// Reports any total row among `rows`, which have passed the filters: as an error if they are `aggregated`.
    public void checkTotalRows(SelectionVector rows, boolean aggregated) {
        // Only a file has total rows.
    }

    public final int getCapacity() {
        return identityIndexes.length;
    }

    /// Resets the batch for new rows.
    public final void clear() {
        generation++;
        if (hasErrors) {
            Arrays.fill(rowErrors, null);
            hasErrors = false;
        }
    }

    /// Selects the first `rowCount` rows.
    public final SelectionVector selectFirst(int rowCount) {
        return new SelectionVector(this, identityIndexes, rowCount, null, generation);
    }

    /// Marks `row` as invalid. Only its first error is retained.
    public final void setRowError(int row, RowError error) {
        if (rowErrors[row] == null) {
            rowErrors[row] = error;
            hasErrors = true;
        }
    }

    public final boolean hasErrors() {
        return hasErrors;
    }

    public final @Nullable RowError getRowError(int row) {
        return rowErrors[row];
    }
}
