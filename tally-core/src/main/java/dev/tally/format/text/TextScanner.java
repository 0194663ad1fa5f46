package dev.tally.format.text;

import dev.tally.format.csv.CsvDialect;
import dev.tally.format.io.Chunk;
import dev.tally.format.io.StructuralIndex;
import dev.tally.util.Limits;
import dev.tally.util.Utf8;
import dev.tally.vector.RowError;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Finds and validates the rows in chunks of one [FileFormat].
public abstract class TextScanner extends TextBatch {
    /// The DOS end-of-file character.
    protected static final int END_OF_FILE = 0x1A;

    private static final RowError TOO_LONG = new RowError("the row " + Limits.TOO_LONG_MESSAGE, "", true);
    public static final RowError MALFORMED = new RowError(
            "the row is not valid text in the file's encoding, which is UTF-8 unless it is named",
            "Name the encoding, as in --encoding GB18030 or --encoding windows-1252.",
            false);

    /// The index in the chunk of the next record to read.
    protected int nextRecord;

    /// Whether some row of the chunk may be malformed or too long.
    protected boolean needsRowValidation;
    /// The character that starts a comment line of a pattern's or JSON's input, or [CsvDialect#NONE].
    public int comment = CsvDialect.NONE;

    protected TextScanner(int capacity) {
        super(capacity);
    }

    /// Finds the rows of `newChunk`, and returns the end offset of the last complete row.
    public abstract int tokenize(Chunk newChunk);

    /// Returns the number of line terminators before the offset that [#tokenize] returned.
    public abstract int getLineCount();

    /// Advances to the next batch of the chunk, sets the errors of malformed rows, and returns the row count
    /// including them.
    public abstract int nextBatch();

    /// Returns the remaining records of the chunk, if there are any and a generated loop can read them.
    public @Nullable RegularRecords findRegularRecords() {
        return null;
    }

    /// Returns the end offset of `row`, excluding its line terminator.
    public abstract int getRowEnd(int row);

    /// Marks the total rows of the chunk that [#tokenize] ended at `end`, and returns where its rows now end.
    public int markTotalRows(int end) {
        return end;
    }

    /// Whether a row of the batch is the file's first or last, and is labelled as a total.
    public boolean isTotalRow(int row) {
        return false;
    }

    /// The notices for the chunk's rows that are labelled as totals, and passed the filters as data.
    public Set<String> getTotalRowNotices() {
        return Set.of();
    }

    /// How many of the chunk's rows so far were skipped as subtotals.
    public int getSubtotalRowCount() {
        return 0;
    }

    /// How many of the chunk's rows so far have lost fields to `--ragged`.
    public int getTruncatedRowCount() {
        return 0;
    }

    /// Validates the text of the chunk up to `end`.
    final void validateChunk(int end, StructuralIndex structuralIndex) {
        Utf8.ValidationResult result = structuralIndex.validateUtf8(end);
        isNfc = result == Utf8.ValidationResult.NFC;
        needsRowValidation = result == Utf8.ValidationResult.MALFORMED || end - chunk.from > Limits.MAX_ROW_BYTES;
    }

    /// Sets the error of `row` if it is malformed or too long.
    protected final void validateRow(int row) {
        if (getRowEnd(row) - getRowStart(row) > Limits.MAX_ROW_BYTES) {
            setRowError(row, TOO_LONG);
        } else if (Utf8.validate(chunk.bytes, getRowStart(row), getRowEnd(row)) == Utf8.ValidationResult.MALFORMED) {
            setRowError(row, MALFORMED);
        }
    }
}
