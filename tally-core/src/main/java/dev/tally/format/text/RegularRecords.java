package dev.tally.format.text;

import dev.tally.format.io.Chunk;
import dev.tally.util.SwarBytes;
import dev.tally.util.Utf8;
import dev.tally.vector.BytesVector;
import dev.tally.vector.SelectionVector;
import java.util.List;

/// Direct access to a chunk of valid text whose fields are contiguous. A generated loop consumes the regular records in
/// place, and defers those that it cannot handle to the scanner's next batch.
public abstract class RegularRecords {
    private final TextScanner scanner;

    /// The record of each row of the scanner's batch. Deferred records are listed here.
    private final int[] recordIndexes;

    private int deferredCount;

    protected RegularRecords(TextScanner scanner, int[] recordIndexes) {
        this.scanner = scanner;
        this.recordIndexes = recordIndexes;
    }

    public abstract FileFormat getFormat();

    /// The end offset of each field, quotes included.
    public abstract int[] getFieldEnds();

    /// The start offset of each record's first field.
    public abstract int[] getRecordStarts();

    protected int getRecordStart(int record) {
        return getRecordStarts()[record];
    }

    /// Returns the index in [#getFieldEnds] of the first field of `record`.
    public abstract int getFirstField(int record);

    /// The number of elements of [#getFieldEnds] for each regular record.
    public abstract int getStride();

    /// The number of bytes from the end of a field to the start of the next.
    public abstract int getDelimiterWidth();

    public abstract int getRecordCount();

    /// Returns the first record from `from` to `to` (exclusive) that lacks a row's width or may not be a row, or `to`.
    public abstract int findIrregularRecord(int from, int to);

    /// Whether a field that starts with `"` is quoted. The chunk has no other quote character.
    public boolean hasDoubleQuoting() {
        return false;
    }

    /// Whether a field without quotes, padding or a leading backslash is its value in NFC, and so is the content of a
    /// quoted field without other quotes.
    public boolean hasVerbatimFields() {
        return false;
    }

    /// Whether the fields without quotes or padding can be written unchanged between `outputDelimiter`s.
    public boolean canCopyFields(byte outputDelimiter) {
        return false;
    }

    /// Sets `out` to the values of `rows`, given one raw field of this format on each line of `lines`.
    /// By default a field is its value, and an empty one is null.
    void extractValues(Chunk lines, SelectionVector rows, BytesVector out) {
        out.bytes = lines.bytes;
        out.setNfc(Utf8.validate(lines.bytes, lines.from, lines.to) == Utf8.ValidationResult.NFC);
        for (int row = 0, start = lines.from; row < rows.count; row++) {
            int end = SwarBytes.indexOf(lines.bytes, start, lines.to, '\n');
            out.setSlice(row, start, end == start ? BytesVector.NULL_LENGTH : end - start);
            start = end + 1;
        }
    }

    /// Sets `out` to what the scanner would read, given one raw field of this format on each line of `lines`.
    public final void decodeFields(Chunk lines, SelectionVector rows, BytesVector out) {
        extractValues(lines, rows, out);
        scanner.applyNullMarkers(rows, out);
    }

    /// Returns the field of `column`, or -1 if it has none, or if a null marker could be taken for a number.
    public int findField(int column) {
        return scanner.hasNumericNullMarker() ? -1 : getFieldIndexes().get(column);
    }

    public final byte[] getBytes() {
        return scanner.chunk.bytes;
    }

    public final long getChunkPosition() {
        return scanner.chunk.position;
    }

    public final int getFieldStart(int record, int field) {
        return field == 0 ? getRecordStarts()[record] : getFieldEnd(record, field - 1) + getDelimiterWidth();
    }

    public final int getFieldEnd(int record, int field) {
        return getFieldEnds()[getFirstField(record) + field];
    }

    /// See [ColumnMapping#fieldIndexes].
    public final List<Integer> getFieldIndexes() {
        return scanner.mapping.fieldIndexes();
    }

    public final int getNextRecord() {
        return scanner.nextRecord;
    }

    /// Returns the record of a row of the scanner's batch.
    public final int getRecord(int row) {
        return recordIndexes[row];
    }

    public final void advance(int recordCount) {
        scanner.nextRecord += recordCount;
    }

    /// Adds `record` to the scanner's next batch. Records must be deferred in ascending order.
    public final void defer(int record) {
        recordIndexes[deferredCount++] = record;
    }

    public final int getDeferredCount() {
        return deferredCount;
    }

    /// Returns the number of records from `firstRecord` that start before `offset`, and were consumed and not deferred.
    public final int countConsumedBefore(int firstRecord, int offset) {
        int endRecord = firstRecord;
        while (endRecord < getNextRecord() && getRecordStart(endRecord) < offset) {
            endRecord++;
        }
        int count = endRecord - firstRecord;
        for (int i = 0; i < deferredCount && recordIndexes[i] < endRecord; i++) {
            count--;
        }
        return count;
    }

    /// Returns the number of deferred records, and resets it.
    public final int takeDeferredCount() {
        int count = deferredCount;
        deferredCount = 0;
        return count;
    }
}
