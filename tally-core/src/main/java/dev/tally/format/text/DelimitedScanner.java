package dev.tally.format.text;

import dev.tally.TotalRows;
import dev.tally.format.csv.CsvDialect;
import dev.tally.format.csv.CsvTokenizer;
import dev.tally.format.csv.FieldExtractor;
import dev.tally.format.io.Chunk;
import dev.tally.format.io.LineTerminators;
import dev.tally.util.DontInline;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.util.SwarBytes;
import dev.tally.util.Whitespace;
import dev.tally.vector.BytesVector;
import dev.tally.vector.RowError;
import dev.tally.vector.SelectionVector;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Scans delimited text. Most records pass three fast checks; only the others are fully validated.
public final class DelimitedScanner extends LineRecordScanner {

    private static final RowError REPEATED_HEADER =
            new RowError("the row repeats the header", "Pass concatenated files as separate inputs.", false);

    private final FileFormat.Delimited format;
    private final FieldExtractor extractor;
    private final int[] firstFields;
    private final byte[] header;
    private final RecordStartFilter startFilter;
    private final RegularRecords regularRecords;
    private final byte delimiter;
    private final BytesVector rawColumn;
    private final BytesVector rawRowPrefixes;

    /// A copy of the chunk with its delimiter replaced by the output delimiter.
    private final PaddedByteBuffer convertedChunk = new PaddedByteBuffer();

    /// Whether the chunk's rows can be written unchanged; null until computed.
    private @Nullable Boolean canCopyRawRows;

    /// The result of [#canCopyFields] for the chunk; null until computed.
    private @Nullable Boolean canCopyFields;

    private final TotalRowTracker totalRows;
    private final Set<String> totalRowNotices = new HashSet<>();
    private int subtotalRowCount;
    private int truncatedRowCount;
    /// The fields that the batch's short rows occupy in the tokenizer, after those of the records.
    private int paddedFieldCount;

    public DelimitedScanner(FileFormat.Delimited format, int capacity) {
        super(new CsvTokenizer(format.dialect(), format.fieldCount()), capacity);
        this.format = format;
        extractor = new FieldExtractor(tokenizer, format.dialect());
        firstFields = new int[capacity];
        delimiter = format.dialect().getDelimiterBytes()[0];
        rawColumn = new BytesVector(capacity);
        rawRowPrefixes = new BytesVector(capacity);
        header = SwarBytes.toPaddedArray(format.header().isEmpty() ? "\n" : format.header());
        totalRows = new TotalRowTracker(tokenizer, extractor, format);
        startFilter = new RecordStartFilter(format, header);
        regularRecords = new DelimitedRecords(format, this, startFilter);
    }

    @Override
    public @Nullable RegularRecords findRegularRecords() {
        totalRows.markSubtotals(chunk, this);
        // Padding the short rows of a whole batch could take unbounded memory.
        boolean isRegular = tokenizer.hasContiguousFields()
                && (!format.rules().ragged() || (long) format.fieldCount() * getCapacity() <= MAX_TEXT_BYTES)
                && !needsRowValidation
                && totalRows.isEmpty();
        return isRegular && nextRecord < tokenizer.recordCount ? regularRecords : null;
    }

    @Override
    public int nextBatch() {
        clear();
        paddedFieldCount = 0;
        int count = addDeferredRecords();
        if (count > 0) {
            return count;
        }
        totalRows.markSubtotals(chunk, this);
        computeRemainingFieldStarts();
        while (nextRecord < tokenizer.recordCount
                && count < recordIndexes.length
                && paddedFieldCount < MAX_TEXT_BYTES) {
            count = needsRowValidation || !tokenizer.recordErrors.isEmpty() ? count : addRegularRecords(count);
            if (nextRecord < tokenizer.recordCount && count < recordIndexes.length) {
                firstFields[count] = tokenizer.firstFields[nextRecord];
                recordIndexes[count] = nextRecord++;
                count += validateRecord(count) ? 1 : 0;
            }
        }
        return count;
    }

    /// Fills the batch with the records that a generated loop deferred, and returns the row count.
    private int addDeferredRecords() {
        int count = 0;
        for (int i = 0, deferredCount = regularRecords.takeDeferredCount(); i < deferredCount; i++) {
            int record = recordIndexes[i];
            tokenizer.computeFieldStarts(record, record + 1);
            recordIndexes[count] = record;
            firstFields[count] = tokenizer.firstFields[record];
            count += regularRecords.findIrregularRecord(record, record + 1) > record || validateRecord(count) ? 1 : 0;
        }
        return count;
    }

    /// Appends records to the batch's `count` rows until one needs validation, and returns the new row count.
    @DontInline
    private int addRegularRecords(int count) {
        int first = nextRecord;
        int end = Math.min(totalRows.findNext(first), first + recordIndexes.length - count);
        int next = regularRecords.findIrregularRecord(first, end);
        for (int record = first; record < next; record++) {
            recordIndexes[record + (count - first)] = record;
        }
        System.arraycopy(tokenizer.firstFields, first, firstFields, count, next - first);
        nextRecord = next;
        return count + next - first;
    }

    /// Sets the row's error, if any. Returns false for a blank record.
    private boolean validateRecord(int row) {
        int recordIndex = recordIndexes[row];
        int start = getRowStart(row);
        if (Whitespace.startsWithBom(chunk.bytes, start, chunk.to)
                && tokenizer.fieldStarts[firstFields[row]] == start) {
            start += 3;
            tokenizer.fieldStarts[firstFields[row]] = start;
        }
        if (!isRow(recordIndex)
                || (totalRows.isFirstOrLast(recordIndex) && format.rules().totalRows() == TotalRows.SKIP)) {
            return false;
        }
        if (totalRows.isSubtotal(chunk, recordIndex) && format.rules().totalRows() == TotalRows.SKIP) {
            subtotalRowCount++;
            return false;
        }
        RowError error = tokenizer.recordErrors.isEmpty() ? null : tokenizer.recordErrors.get(recordIndex);
        if (error != null) {
            setRowError(row, error);
        }
        if (needsRowValidation) {
            validateRow(row);
        }
        if (repeatsHeader(recordIndex, start)
                && !NonDataLines.isQuotedCopy(
                        chunk, start, format.header(), format.dialect().delimiter())) {
            setRowError(row, REPEATED_HEADER);
        }
        int fieldCount = countFields(recordIndex);
        if (fieldCount == format.fieldCount()) {
            return true;
        }
        if (!format.rules().ragged()) {
            setRowError(row, omitErrorMessages ? RowError.WITHOUT_MESSAGE : createFieldCountError(row));
        } else if (fieldCount > format.fieldCount()) {
            truncatedRowCount++;
        } else {
            firstFields[row] = tokenizer.firstFields[tokenizer.recordCount] + paddedFieldCount;
            paddedFieldCount += format.fieldCount();
            tokenizer.pad(recordIndex, firstFields[row], getRowEnd(row));
        }
        return true;
    }

    boolean isRow(int recordIndex) {
        return !NonDataLines.matches(tokenizer, chunk, recordIndex, format.dialect())
                && !(format.rules().hashComments()
                        && chunk.bytes[tokenizer.recordStarts[recordIndex]] == '#'
                        && countFields(recordIndex) != format.fieldCount());
    }

    /// Counts a record's fields, without the empty ones that end it past the layout's width.
    private int countFields(int recordIndex) {
        int count = tokenizer.getEndField(recordIndex) - tokenizer.firstFields[recordIndex];
        while (count > format.fieldCount()
                && extractor.isEmpty(chunk, tokenizer.firstFields[recordIndex] + count - 1)) {
            count--;
        }
        return count;
    }

    private boolean repeatsHeader(int recordIndex, int start) {
        List<String> names = format.rules().headerFields();
        long word = SwarBytes.getLong(chunk.bytes, start);
        if (names.size() == 1) {
            // In a single column, a value may equal the column name, and is then quoted.
            return SwarBytes.getUnpaddedLength(header) < chunk.to - start
                    && LineTerminators.isTerminator(chunk.bytes[start + SwarBytes.getUnpaddedLength(header)])
                    && SwarBytes.rangeEquals(chunk.bytes, start, header, 0, SwarBytes.getUnpaddedLength(header));
        }
        // Only a record that addRegularRecords stops at can be a repeat, whatever else is in the chunk.
        return !names.isEmpty()
                && startFilter.needsValidation(word)
                && extractor
                        .getString(chunk, tokenizer.firstFields[recordIndex])
                        .equals(names.getFirst())
                && extractor.readRecord(chunk, recordIndex).equals(names);
    }

    private RowError createFieldCountError(int row) {
        CsvDialect dialect = format.dialect();
        int fieldCount = tokenizer.getEndField(recordIndexes[row]) - firstFields[row];
        String line = SwarBytes.decodeUtf8(chunk.bytes, getRowStart(row), getRowEnd(row) - getRowStart(row));
        String hint = "Use --ragged if short rows only omit their last fields, and extra fields may be dropped.";
        if (dialect.escape() == CsvDialect.NONE
                && (format.rules().looksEscaped()
                        || line.endsWith("\\")
                        || line.contains("\\" + dialect.delimiter()))) {
            hint = "If a backslash escapes delimiters and line ends, as in MySQL's dumps, use --escape '\\'.";
        } else if (dialect.isWhitespaceDelimited() || dialect.delimiter().equals(" ") || format.fieldCount() == 1) {
            hint = "If the lines are free text or a log, use --lines or --pattern.";
        }
        return new RowError(
                "the row has " + fieldCount + (fieldCount == 1 ? " field" : " fields") + " between "
                        + dialect.describe() + ", and should have " + format.fieldCount(),
                hint,
                false);
    }

    @Override
    protected void extractColumn(int field, SelectionVector rows, BytesVector out) {
        out.setSafeDelimiter(
                extractor.extractColumn(chunk, firstFields, field, rows, out) && tokenizer.isVerbatim ? delimiter : 0);
    }

    @Override
    public BytesVector getRawColumn(int column, SelectionVector rows) {
        if (!isUnmodifiedField(column)) {
            return super.getRawColumn(column, rows);
        }
        extractor.extractRawColumn(chunk, firstFields, mapping.fieldIndexes().get(column), rows, rawColumn);
        return rawColumn;
    }

    @Override
    public int tokenize(Chunk newChunk) {
        canCopyRawRows = canCopyFields = null;
        totalRowNotices.clear();
        subtotalRowCount = truncatedRowCount = 0;
        return super.tokenize(newChunk);
    }

    @Override
    public @Nullable BytesVector getRawRowPrefix(int columnCount, byte outputDelimiter, SelectionVector rows) {
        if (canCopyRawRows == null) {
            canCopyRawRows = prepareRawRows(columnCount, outputDelimiter);
        }
        if (!canCopyRawRows) {
            return null;
        }
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            int start = tokenizer.fieldStarts[firstFields[row]];
            rawRowPrefixes.setSlice(row, start, tokenizer.fieldEnds[firstFields[row] + columnCount - 1] - start);
        }
        return rawRowPrefixes;
    }

    /// See [RegularRecords#canCopyFields]. A job has one `outputDelimiter`.
    boolean canCopyFields(byte outputDelimiter) {
        if (canCopyFields == null) {
            canCopyFields = tokenizer.isVerbatim
                    && !hasNullMarkers()
                    && (outputDelimiter == delimiter
                            || outputDelimiter == '\t'
                            || !SwarBytes.contains(chunk.bytes, chunk.from, chunk.to, outputDelimiter));
        }
        return canCopyFields;
    }

    private boolean prepareRawRows(int columnCount, byte outputDelimiter) {
        boolean possible = !tokenizer.boundsIncludeQuotes && !format.rules().ragged();
        for (int column = 0; possible && column < columnCount; column++) {
            possible = isUnmodifiedField(column) && mapping.fieldIndexes().get(column) == column;
        }
        if (!possible || !canCopyFields(outputDelimiter) || extractor.anyFieldNeedsTrimming(chunk)) {
            return false;
        }
        rawRowPrefixes.bytes = chunk.bytes;
        if (outputDelimiter != delimiter) {
            convertedChunk.size = 0;
            convertedChunk.add(chunk.bytes, 0, chunk.to);
            rawRowPrefixes.bytes = convertedChunk.bytes;
            for (int field = 0, fieldCount = tokenizer.firstFields[tokenizer.recordCount];
                    field < fieldCount;
                    field++) {
                rawRowPrefixes.bytes[tokenizer.fieldEnds[field]] = outputDelimiter;
            }
        }
        return true;
    }

    @Override
    public int markTotalRows(int end) {
        return totalRows.mark(chunk, end, this);
    }

    @Override
    public boolean isTotalRow(int row) {
        return totalRows.isFirstOrLast(recordIndexes[row]);
    }

    @Override
    public void checkTotalRows(SelectionVector rows, boolean aggregated) {
        for (int i = 0; !totalRows.isEmpty() && i < rows.count; i++) {
            int row = rows.rowIndexes[i];
            if (isTotalRow(row) && aggregated) {
                setRowError(row, totalRows.createError(chunk, recordIndexes[row]));
            } else if (totalRows.contains(recordIndexes[row])) {
                totalRowNotices.add(totalRows.createNotice(chunk, recordIndexes[row]));
            }
        }
    }

    @Override
    public Set<String> getTotalRowNotices() {
        return totalRowNotices;
    }

    @Override
    public int getSubtotalRowCount() {
        return subtotalRowCount;
    }

    @Override
    public int getTruncatedRowCount() {
        return truncatedRowCount;
    }
}
