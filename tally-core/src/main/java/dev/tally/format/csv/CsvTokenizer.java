package dev.tally.format.csv;

import dev.tally.format.io.Chunk;
import dev.tally.format.io.LineTerminators;
import dev.tally.format.io.StructuralIndex;
import dev.tally.util.Limits;
import dev.tally.util.SwarBytes;
import dev.tally.vector.RowError;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/// The general tokenizer of delimited text. It iterates over a chunk's structural characters and records the bounds of
/// each record and field. [FastCsvTokenizer] is the fast path for regular chunks.
///
/// Field bounds exclude quotes. A field with doubled quotes or escapes has a complemented start offset, and is
/// unescaped only on access. An unmatched opening quote invalidates only its own line.
public final class CsvTokenizer {
    private static final int STRAY_QUOTE = -1;
    private static final int UNCLOSED_QUOTE = -2;
    private static final int UNQUOTED = Integer.MAX_VALUE;
    private static final String QUOTE_HINT =
            "If quotes mean nothing here, use --quote none; if a backslash escapes them, use --escape '\\'.";

    public final StructuralIndex structuralIndex = new StructuralIndex();

    /// Valid only if [#boundsIncludeQuotes] is true.
    final QuoteMask quoteMask = new QuoteMask();

    /// The errors, by record index.
    public final Map<Integer, RowError> recordErrors = new HashMap<>();

    public int[] fieldStarts = {};
    public int[] fieldEnds = {};

    /// The start offset and first field index of each record, plus a sentinel after the last.
    public int[] recordStarts = {0};

    public int[] firstFields = {0};
    public int recordCount;
    public final int fieldCount;

    /// Whether all records are known to have `fieldCount` fields.
    boolean allFieldCountsValid;

    /// 1 if each record has an extra empty field between its CR and LF, otherwise 0.
    int extraFieldCount;

    /// Whether the bounds of quoted fields include the quotes, as they do after the fast path.
    public boolean boundsIncludeQuotes;

    /// The number of line terminators inside fields.
    public int embeddedLineCount;

    /// Whether the dialect trims fields and the chunk has no escapes, no control characters other than line
    /// terminators and a single-byte delimiter, and no quotes unless [#boundsIncludeQuotes] is true.
    public boolean isVerbatim;

    private final FastCsvTokenizer fastTokenizer;

    private final CsvDialect dialect;

    private final byte[] delimiterBytes;
    private final int firstDelimiterByte;
    private final int singleByteDelimiter;
    private final int quote;
    private final int escape;
    private boolean needsUnescaping;

    /// Whether [#fieldStarts] is still to be computed for the chunk.
    private boolean lacksFieldStarts;

    /// @param fieldCount the number of fields per row, or 0 if unknown
    public CsvTokenizer(CsvDialect dialect, int fieldCount) {
        this.dialect = dialect;
        this.fieldCount = fieldCount;
        delimiterBytes = dialect.getDelimiterBytes();
        firstDelimiterByte = SwarBytes.getUnpaddedLength(delimiterBytes) == 0 ? CsvDialect.NONE : delimiterBytes[0];
        singleByteDelimiter = dialect.getSingleByteDelimiter();
        quote = dialect.quote();
        escape = dialect.escape();
        fastTokenizer = new FastCsvTokenizer(this, dialect, fieldCount);
    }

    public int getQuote() {
        return quote;
    }

    /// Whether each field starts directly after the end of the previous one, as it does after the fast path.
    public boolean hasContiguousFields() {
        return lacksFieldStarts;
    }

    /// The number of elements of [#fieldEnds] for a record with [#fieldCount] fields.
    public int getStride() {
        return fieldCount + extraFieldCount;
    }

    /// Returns the first record from `from` to `to` (exclusive) that does not have [#fieldCount] fields, or `to`.
    public int findWrongFieldCount(int from, int to) {
        int record = allFieldCountsValid ? to : from;
        while (record < to && firstFields[record + 1] - firstFields[record] == getStride()) {
            record++;
        }
        return record;
    }

    /// Returns the exclusive end index of the fields of `record`.
    public int getEndField(int record) {
        return firstFields[record + 1] - extraFieldCount;
    }

    /// Returns the end offset of the last complete record. Any remaining bytes belong to a record with a field that
    /// continues in the next chunk.
    public int tokenize(Chunk chunk) {
        int end = findFieldEnds(chunk);
        computeFieldStarts(0, recordCount);
        return end;
    }

    /// Like [#tokenize], but [#fieldStarts] is valid only after [#computeFieldStarts].
    public int findFieldEnds(Chunk chunk) {
        buildStructuralIndex(chunk);
        recordErrors.clear();
        embeddedLineCount = 0;
        isVerbatim = quote == '"' && dialect.trim() && singleByteDelimiter != CsvDialect.NONE;
        boundsIncludeQuotes = false;
        lacksFieldStarts = fastTokenizer.tryTokenize(chunk);
        if (!lacksFieldStarts) {
            collectOffsets(structuralIndex.masks);
            allFieldCountsValid = false;
            extraFieldCount = 0;
            recordCount = parseRecords(chunk, structuralIndex.count);
        }
        recordStarts[0] = chunk.from;
        int end = recordStarts[recordCount];
        if (end < chunk.to || escape != CsvDialect.NONE) {
            embeddedLineCount = LineTerminators.countLines(chunk.bytes, chunk.from, end) - recordCount;
        }
        return end;
    }

    /// Makes [#fieldStarts] valid for the records from `first` to `end` (exclusive).
    public void computeFieldStarts(int first, int end) {
        if (lacksFieldStarts) {
            int[] starts = fieldStarts;
            int[] ends = fieldEnds;
            starts[firstFields[first]] = recordStarts[first];
            for (int index = firstFields[first] + 1, endIndex = firstFields[end]; index < endIndex; index++) {
                starts[index] = ends[index - 1] + 1;
            }
        }
    }

    /// Removes the records from `record` on, and returns where that one starts.
    public int truncate(Chunk chunk, int record) {
        recordCount = record;
        embeddedLineCount = LineTerminators.countLines(chunk.bytes, chunk.from, recordStarts[record]) - recordCount;
        return recordStarts[record];
    }

    /// Copies a record's fields to the unused index `target`, and adds empty fields at `lineEnd` up to [#fieldCount].
    public void pad(int record, int target, int lineEnd) {
        if (target + fieldCount > Math.min(fieldStarts.length, fieldEnds.length)) {
            fieldStarts = Arrays.copyOf(fieldStarts, Math.max(fieldStarts.length, 2 * (target + fieldCount)));
            fieldEnds = Arrays.copyOf(fieldEnds, 2 * (target + fieldCount));
        }
        int count = getEndField(record) - firstFields[record];
        System.arraycopy(fieldStarts, firstFields[record], fieldStarts, target, count);
        System.arraycopy(fieldEnds, firstFields[record], fieldEnds, target, count);
        Arrays.fill(fieldStarts, target + count, target + fieldCount, lineEnd);
        Arrays.fill(fieldEnds, target + count, target + fieldCount, lineEnd);
    }

    private void buildStructuralIndex(Chunk chunk) {
        if (firstDelimiterByte == CsvDialect.NONE) {
            structuralIndex.indexLines(chunk);
            return;
        }
        structuralIndex.indexDelimited(
                chunk, firstDelimiterByte < 0 ? '\n' : firstDelimiterByte, quote == '"', fastTokenizer.hadQuotes);
        for (int extraByte : new int[] {
            firstDelimiterByte < 0 ? firstDelimiterByte : CsvDialect.NONE,
            quote == '"' ? CsvDialect.NONE : quote,
            escape
        }) {
            if (extraByte != CsvDialect.NONE) {
                structuralIndex.indexByte(extraByte);
            }
        }
    }

    /// Uses the offsets of the bits in `masks` as `fieldEnds`, and grows the other arrays to match.
    void collectOffsets(long[] masks) {
        structuralIndex.collectOffsets(masks);
        fieldEnds = structuralIndex.offsets;
        if (recordStarts.length <= fieldEnds.length) {
            // The extra length avoids 4K aliasing: with equal power-of-two sizes, loads from one array
            // would stall on stores to another.
            fieldStarts = new int[fieldEnds.length + 200];
            recordStarts = new int[fieldEnds.length + 200];
            firstFields = new int[fieldEnds.length + 200];
        }
    }

    /// Field ends overwrite the structural offsets in place, behind the read index.
    private int parseRecords(Chunk chunk, int count) {
        byte[] bytes = chunk.bytes;
        int[] offsets = fieldEnds;
        int field = 0;
        int record = 0;
        int start = chunk.from;
        recordStarts[0] = start;
        int closingOffset = UNQUOTED;
        for (int index = 0; index < count; index++) {
            int offset = offsets[index];
            int character = bytes[offset];
            if (character == singleByteDelimiter || character == '\n' || character == '\r') {
                fieldStarts[field] = start;
                offsets[field++] = Math.min(offset, closingOffset);
                closingOffset = UNQUOTED;
                start = offset + 1;
                if (character != singleByteDelimiter) {
                    if (character == '\r' && bytes[start] == '\n') {
                        start++;
                        index++;
                    }
                    recordStarts[++record] = start;
                    firstFields[record] = field;
                }
            } else if (bytes[recordStarts[record]] == dialect.comment()) {
                // Quotes and escapes have no meaning in a comment.
                isVerbatim = false;
            } else if (character == quote) {
                isVerbatim = false;
                int next = offsets[index + 1];
                if (offset == start
                        && index + 2 < count
                        && bytes[next] == quote
                        && (bytes[next + 1] == singleByteDelimiter || LineTerminators.isTerminator(bytes[next + 1]))) {
                    // Most quoted fields contain no structural character.
                    start++;
                    closingOffset = next;
                    index++;
                    continue;
                }
                int closingIndex = offset == start || isQuoteAfterSpaces(bytes, start, offset)
                        ? findClosingQuote(chunk, index, record)
                        : STRAY_QUOTE;
                if (closingIndex == UNCLOSED_QUOTE) {
                    break;
                } else if (closingIndex != STRAY_QUOTE) {
                    start = needsUnescaping ? ~(offset + 1) : offset + 1;
                    closingOffset = offsets[closingIndex];
                    index = closingIndex;
                }
            } else if (character == escape) {
                isVerbatim = false;
                start = Math.min(start, ~start);
                index = skipEscaped(chunk, index);
            } else {
                isVerbatim = false;
                int next = skipDelimiter(bytes, offset);
                if (next > offset && dialect.isWhitespaceDelimited() && offset == start) {
                    start = next;
                } else if (next > offset
                        && dialect.isWhitespaceDelimited()
                        && LineTerminators.isTerminator(bytes[next])) {
                    closingOffset = Math.min(offset, closingOffset);
                } else if (next > offset) {
                    fieldStarts[field] = start;
                    offsets[field++] = Math.min(offset, closingOffset);
                    closingOffset = UNQUOTED;
                    start = next;
                }
                while (index + 1 < count && offsets[index + 1] < next) {
                    index++;
                }
            }
        }
        return record;
    }

    /// Returns the end of the delimiter at `offset`, or `offset` if there is none.
    private int skipDelimiter(byte[] bytes, int offset) {
        if (!dialect.isWhitespaceDelimited()) {
            int length = SwarBytes.getUnpaddedLength(delimiterBytes);
            return bytes[offset] == firstDelimiterByte
                            && offset + length < bytes.length - 8
                            && SwarBytes.rangeEquals(bytes, offset, delimiterBytes, 0, length)
                    ? offset + length
                    : offset;
        }
        int next = offset;
        while (bytes[next] == ' ' || bytes[next] == '\t') {
            next++;
        }
        return next;
    }

    /// Returns the index of the last structural character that the escape at `index` consumes. The file's last line
    /// terminator is never escaped.
    private int skipEscaped(Chunk chunk, int index) {
        int offset = fieldEnds[index] + 1;
        int escapedLength = chunk.bytes[offset] == '\r' && chunk.bytes[offset + 1] == '\n' ? 2 : 1;
        return fieldEnds[index + 1] != offset || (chunk.isLast && offset + escapedLength == chunk.to)
                ? index
                : index + escapedLength;
    }

    /// Returns whether only spaces occur between the field start and the quote at `offset`.
    private boolean isQuoteAfterSpaces(byte[] bytes, int start, int offset) {
        int first = start;
        while (first >= 0 && bytes[first] == ' ') {
            first++;
        }
        return first == offset && dialect.trim();
    }

    /// Returns the index of the quote that closes the field opened at `openingIndex`, or `STRAY_QUOTE` or
    /// `UNCLOSED_QUOTE`.
    private int findClosingQuote(Chunk chunk, int openingIndex, int record) {
        byte[] bytes = chunk.bytes;
        int lineCount = 0;
        needsUnescaping = false;
        for (int index = openingIndex + 1; index < structuralIndex.count; index++) {
            int offset = fieldEnds[index];
            int character = bytes[offset];
            if (character == quote && bytes[offset + 1] != quote) {
                boolean isSimpleClose = lineCount == 0
                        && (bytes[offset + 1] == singleByteDelimiter
                                || LineTerminators.isTerminator(bytes[offset + 1]));
                return isSimpleClose || validateClosingQuote(chunk, fieldEnds[openingIndex], offset, lineCount, record)
                        ? index
                        : STRAY_QUOTE;
            } else if (character == quote || character == escape) {
                needsUnescaping = true;
                index = character == quote ? index + 1 : skipEscaped(chunk, index);
            } else if (character == '\n' || (character == '\r' && bytes[offset + 1] != '\n')) {
                lineCount++;
            }
        }
        if (chunk.to - fieldEnds[openingIndex] > Limits.MAX_ROW_BYTES) {
            reportFieldTooLong(record);
        } else if (chunk.isLast) {
            reportStrayQuote(record, "a quote opens a field and is never closed");
        } else {
            return UNCLOSED_QUOTE;
        }
        return STRAY_QUOTE;
    }

    private boolean validateClosingQuote(Chunk chunk, int openingOffset, int offset, int lineCount, int record) {
        byte[] bytes = chunk.bytes;
        int next = offset + 1;
        while (bytes[next] == ' ' && dialect.trim() && skipDelimiter(bytes, next) == next) {
            next++;
        }
        if (offset - openingOffset > Limits.MAX_ROW_BYTES) {
            reportFieldTooLong(record);
            return false;
        }
        if (!LineTerminators.isTerminator(bytes[next]) && skipDelimiter(bytes, next) == next) {
            reportStrayQuote(record, "a quoted field continues after its closing quote");
            return false;
        }
        if (lineCount > 0 && dialect.allowsStrayQuotes() && spansCompleteRows(chunk, openingOffset, lineCount)) {
            recordErrors.putIfAbsent(
                    record,
                    new RowError(
                            "a quoted field spans " + (lineCount + 1) + " lines that each look like a row",
                            "If these quotes are literal characters, use --quote none.",
                            true));
        }
        embeddedLineCount += lineCount;
        return true;
    }

    private boolean spansCompleteRows(Chunk chunk, int openingOffset, int lineCount) {
        int start = openingOffset;
        while (start > chunk.from && !LineTerminators.isTerminator(chunk.bytes[start - 1])) {
            start--;
        }
        for (int line = 0; line <= lineCount; line++) {
            int lineFieldCount = 1;
            boolean blank = LineTerminators.isTerminator(chunk.bytes[start]);
            for (int end = LineTerminators.findLineStart(chunk.bytes, start + 1, chunk.to); start < end; start++) {
                lineFieldCount += chunk.bytes[start] == firstDelimiterByte ? 1 : 0;
            }
            if (lineFieldCount != fieldCount && !blank) {
                return false;
            }
        }
        return fieldCount > 1;
    }

    private void reportStrayQuote(int record, String reason) {
        if (!dialect.allowsStrayQuotes()) {
            recordErrors.putIfAbsent(record, new RowError(reason, QUOTE_HINT, false));
        }
    }

    private void reportFieldTooLong(int record) {
        if (!dialect.allowsStrayQuotes()) {
            recordErrors.putIfAbsent(
                    record,
                    new RowError("a quote is never closed, or its field " + Limits.TOO_LONG_MESSAGE, QUOTE_HINT, true));
        }
    }
}
