package dev.tally.format.csv;

import dev.tally.format.io.Chunk;
import dev.tally.type.ValueParser;
import dev.tally.util.Limits;
import dev.tally.util.SwarBytes;
import dev.tally.util.Whitespace;
import dev.tally.vector.BytesVector;
import dev.tally.vector.RowBatch;
import dev.tally.vector.SelectionVector;
import java.util.ArrayList;
import java.util.List;

/// Extracts fields from a [CsvTokenizer]: trimmed, unquoted, and null if empty or `\N`.
public final class FieldExtractor {
    /// Nonzero for a byte that, at the start or end of a field, may require more than slicing. A tab has a lower
    /// weight, because it is adjacent to every empty field of a tab-separated file.
    private static final byte[] EDGE_WEIGHTS = new byte[256];

    static {
        EDGE_WEIGHTS['\\'] = EDGE_WEIGHTS[' '] = EDGE_WEIGHTS[0xC2] =
                EDGE_WEIGHTS[0xE3] = EDGE_WEIGHTS[0xEF] = EDGE_WEIGHTS[0xA0] = EDGE_WEIGHTS[0x80] = 2;
        EDGE_WEIGHTS['\t'] = 1;
    }

    private final CsvTokenizer tokenizer;
    private final CsvDialect dialect;
    private final int edgeThreshold;
    private final int[] slowPathRows = new int[RowBatch.DEFAULT_CAPACITY];
    private final BytesVector scratch = new BytesVector(1);

    public FieldExtractor(CsvTokenizer tokenizer, CsvDialect dialect) {
        this.tokenizer = tokenizer;
        this.dialect = dialect;
        edgeThreshold = dialect.delimiter().equals("\t") ? 1 : 0;
    }

    /// Slices the field at `fieldOffset` of each row. Returns false if a value may contain a character that
    /// requires quoting.
    public boolean extractColumn(
            Chunk chunk, int[] firstFields, int fieldOffset, SelectionVector rows, BytesVector out) {
        byte[] bytes = chunk.bytes;
        int[] starts = tokenizer.fieldStarts;
        int[] ends = tokenizer.fieldEnds;
        int[] outStarts = out.offsets;
        int[] outLengths = out.lengths;
        boolean hasDoubledQuotes = tokenizer.boundsIncludeQuotes && tokenizer.quoteMask.hasDoubledQuotes;
        int quoted = 0;
        int count = 0;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            int field = firstFields[row] + fieldOffset;
            int quoteWidth = getQuoteWidth(bytes, starts[field]);
            int start = starts[field] + quoteWidth;
            int end = ends[field] - quoteWidth;
            outStarts[row] = start;
            outLengths[row] = (end - start) | (end - start - 1) >> 31;
            quoted |= quoteWidth;
            if (start < 0
                    || hasSpecialEdge(bytes, start, end)
                    || (hasDoubledQuotes && SwarBytes.indexOf(bytes, start, end, '"') < end)) {
                slowPathRows[count++] = row;
            }
        }
        boolean needsNoQuoting = !tokenizer.boundsIncludeQuotes
                || (count == 0 && (quoted == 0 || !tokenizer.quoteMask.hasQuotedStructurals));
        for (int i = 0; i < count; i++) {
            int row = slowPathRows[i];
            extractField(chunk, firstFields[row] + fieldOffset, row, out);
            needsNoQuoting &= !Whitespace.startsWithBom(chunk.bytes, outStarts[row], outStarts[row] + outLengths[row]);
        }
        out.bytes = chunk.bytes;
        return needsNoQuoting;
    }

    /// Returns 1 if the field's bounds include its quotes, otherwise 0.
    private int getQuoteWidth(byte[] bytes, int start) {
        return tokenizer.boundsIncludeQuotes ? (((bytes[start] & 0xFF) ^ '"') - 1) >>> 31 : 0;
    }

    private boolean hasSpecialEdge(byte[] bytes, int start, int end) {
        return (EDGE_WEIGHTS[bytes[start] & 0xFF] | EDGE_WEIGHTS[bytes[end - 1] & 0xFF]) > edgeThreshold;
    }

    /// Like [#extractColumn], without trimming or unescaping. A field that needs unescaping is null, or keeps its
    /// doubled quotes.
    public void extractRawColumn(
            Chunk chunk, int[] firstFields, int fieldOffset, SelectionVector rows, BytesVector out) {
        int[] starts = tokenizer.fieldStarts;
        int[] ends = tokenizer.fieldEnds;
        int[] outStarts = out.offsets;
        int[] outLengths = out.lengths;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            int field = firstFields[row] + fieldOffset;
            int quoteWidth = getQuoteWidth(chunk.bytes, starts[field]);
            int start = starts[field] + quoteWidth;
            outStarts[row] = start & ~(start >> 31);
            outLengths[row] = (ends[field] - quoteWidth - start) | start >> 31;
        }
        out.bytes = chunk.bytes;
    }

    /// Returns whether any field of a verbatim chunk needs trimming or starts with a BOM.
    public boolean anyFieldNeedsTrimming(Chunk chunk) {
        if (tokenizer.structuralIndex.isAscii() && !SwarBytes.contains(chunk.bytes, chunk.from, chunk.to, ' ')) {
            return false;
        }
        byte[] bytes = chunk.bytes;
        int[] starts = tokenizer.fieldStarts;
        int[] ends = tokenizer.fieldEnds;
        for (int field = 0, count = tokenizer.firstFields[tokenizer.recordCount]; field < count; field++) {
            // After a generated loop, only the deferred records have their starts.
            int start = !tokenizer.hasContiguousFields() ? starts[field] : field > 0 ? ends[field - 1] + 1 : chunk.from;
            int end = ends[field];
            if (isPadded(bytes, start, end)) {
                return true;
            }
        }
        return false;
    }

    /// Whether a field of a verbatim chunk needs trimming or starts with a BOM. Such a chunk has no tab in a field.
    public static boolean isPadded(byte[] bytes, int start, int end) {
        return (EDGE_WEIGHTS[bytes[start] & 0xFF] | EDGE_WEIGHTS[bytes[end - 1] & 0xFF]) > 1
                && needsTrimming(bytes, start, end);
    }

    private static boolean needsTrimming(byte[] bytes, int start, int end) {
        return Whitespace.getLeadingSpaceLength(bytes, start, end)
                                + Whitespace.getTrailingSpaceLength(bytes, start, end)
                        > 0
                || Whitespace.startsWithBom(bytes, start, end);
    }

    /// Stores the value of `field` in `out` at `row`, as a slice of the chunk.
    public void extractField(Chunk chunk, int field, int row, BytesVector out) {
        byte[] bytes = chunk.bytes;
        int quoteWidth = getQuoteWidth(bytes, tokenizer.fieldStarts[field]);
        int start = Math.max(tokenizer.fieldStarts[field], ~tokenizer.fieldStarts[field]) + quoteWidth;
        int end = tokenizer.fieldEnds[field] - quoteWidth;
        boolean quoted = bytes[start - 1] == dialect.quote();
        for (int spaceLength;
                !quoted
                        && dialect.trim()
                        && (spaceLength = Whitespace.getLeadingSpaceLength(bytes, start, end)) > 0; ) {
            start += spaceLength;
        }
        for (int spaceLength;
                !quoted
                        && dialect.trim()
                        && (spaceLength = Whitespace.getTrailingSpaceLength(bytes, start, end)) > 0; ) {
            end -= spaceLength;
        }
        if (start == end || (!quoted && ValueParser.isNullMarker(bytes, start, end))) {
            out.setSlice(row, start, ~(end - start));
            return;
        }
        if (tokenizer.fieldStarts[field] < 0 || (quoteWidth > 0 && SwarBytes.indexOf(bytes, start, end, '"') < end)) {
            int unescapedStart = chunk.size;
            appendUnescaped(chunk, start, end, quoted);
            out.setSlice(row, unescapedStart, chunk.size - unescapedStart);
        } else {
            out.setSlice(row, start, end - start);
        }
    }

    /// Appends the unescaped field after the end of the chunk, so that the raw row is preserved.
    private void appendUnescaped(Chunk chunk, int start, int end, boolean quoted) {
        byte[] bytes = chunk.ensureCapacity(end - start);
        for (int index = start; index < end; index++) {
            byte value = bytes[index];
            if (index + 1 < end && (value == dialect.escape() || (quoted && value == dialect.quote()))) {
                value = value == '\\' ? unescape(bytes[++index]) : bytes[++index];
            }
            bytes[chunk.size++] = value;
        }
    }

    /// Decodes the escapes used by database dumps.
    private static byte unescape(byte value) {
        return value == 'n' ? (byte) '\n' : value == 't' ? (byte) '\t' : value == 'r' ? (byte) '\r' : value;
    }

    public boolean isEmpty(Chunk chunk, int field) {
        extractField(chunk, field, 0, scratch);
        return scratch.lengths[0] == BytesVector.NULL_LENGTH;
    }

    /// The texts of a record's fields, up to one more than the column limit.
    public List<String> readRecord(Chunk chunk, int record) {
        List<String> texts = new ArrayList<>();
        int end = Math.min(tokenizer.getEndField(record), tokenizer.firstFields[record] + Limits.MAX_COLUMNS + 1);
        for (int field = tokenizer.firstFields[record]; field < end; field++) {
            texts.add(getString(chunk, field));
        }
        return texts;
    }

    /// Returns the text of a field, or an empty string for null.
    public String getString(Chunk chunk, int field) {
        extractField(chunk, field, 0, scratch);
        return scratch.isNull(0) ? "" : SwarBytes.decodeUtf8(chunk.bytes, scratch.offsets[0], scratch.lengths[0]);
    }
}
