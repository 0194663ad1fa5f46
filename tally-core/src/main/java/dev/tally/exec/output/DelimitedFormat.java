package dev.tally.exec.output;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tally.exchange.RecordBlock;
import dev.tally.expression.ExpressionCompiler;
import dev.tally.format.text.NonDataLines;
import dev.tally.sql.Expr;
import dev.tally.type.Decimals;
import dev.tally.type.LogicalType;
import dev.tally.type.ValueParser;
import dev.tally.util.DontInline;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.util.SwarBytes;
import dev.tally.util.Whitespace;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.RowEncoder;
import dev.tally.vector.SelectionVector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Formats TSV and CSV. A field is quoted only if it would not round-trip otherwise.
public final class DelimitedFormat implements RowFormat {
    private static final long CONTROL_CHARACTER_BIAS = SwarBytes.broadcast(0x80 - 0x0E);

    /// The bytes that, at the start or end of a field, may belong to a quote, `\N`, whitespace or a byte-order mark.
    private static final boolean[] SPECIAL_BOUNDARY_BYTES = new boolean[256];

    /// The first bytes of the lines that [NonDataLines] may match.
    private static final boolean[] NON_DATA_FIRST_BYTES = new boolean[256];

    static {
        for (char firstByte : "-=+:|(\032".toCharArray()) {
            NON_DATA_FIRST_BYTES[firstByte] = true;
        }
        for (int boundaryByte : new int[] {'"', '\\', ' ', 0xC2, 0xE3, 0xEF, 0xA0, 0x80}) {
            SPECIAL_BOUNDARY_BYTES[boundaryByte] = true;
        }
    }

    private final byte delimiter;
    private final List<Expr> expressions;
    private final OutputColumn[] columns;
    /// The number of leading output columns that are the batch's own columns, in the same order.
    private final int passThroughColumnCount;

    private final byte[] header;
    private final long headerWord;
    private final long headerMask;
    private final int[] rowStarts;
    private final PaddedByteBuffer quoteBuffer = new PaddedByteBuffer();

    /// The delimiter that replaces the commas of each formatted row, or null.
    private final @Nullable String rewrittenDelimiter;

    DelimitedFormat(String delimiterText, ExpressionCompiler compiler, List<Expr> expressions, List<String> names) {
        rewrittenDelimiter = needsRewriting(delimiterText) ? delimiterText : null;
        delimiter = (byte) (rewrittenDelimiter == null ? delimiterText.charAt(0) : ',');
        this.expressions = expressions;
        columns = OutputColumn.compileAll(compiler, expressions);
        int prefixLength = 0;
        while (prefixLength < expressions.size()
                && expressions.get(prefixLength) instanceof Expr.ColumnReference reference
                && reference.index() == prefixLength) {
            prefixLength++;
        }
        passThroughColumnCount = prefixLength;
        header = SwarBytes.toPaddedArray(formatHeader(Character.toString(delimiter), names));
        headerWord = SwarBytes.getLong(header, 0);
        headerMask = SwarBytes.maskLowBytes(-1, SwarBytes.getUnpaddedLength(header));
        rowStarts = new int[compiler.getCapacity()];
    }

    public List<Expr> getExpressions() {
        return expressions;
    }

    /// Whether [#getDelimiter] is the delimiter of the output, and not one that is replaced afterwards.
    public boolean hasSingleByteDelimiter() {
        return rewrittenDelimiter == null;
    }

    public byte getDelimiter() {
        return delimiter;
    }

    private static boolean needsRewriting(String delimiter) {
        return delimiter.length() > 1 || !",\t;|".contains(delimiter);
    }

    static String formatHeader(String delimiterText, List<String> names) {
        if (needsRewriting(delimiterText)) {
            return DelimiterRewriter.rewriteRow(formatHeader(",", names), delimiterText);
        }
        char delimiter = delimiterText.charAt(0);
        PaddedByteBuffer line = new PaddedByteBuffer();
        for (int column = 0; column < names.size(); column++) {
            byte[] name = SwarBytes.toPaddedArray(names.get(column));
            if (needsQuotes(name, 0, SwarBytes.getUnpaddedLength(name), (byte) delimiter)) {
                appendQuoted(name, 0, SwarBytes.getUnpaddedLength(name), line);
            } else {
                line.add(name, 0, SwarBytes.getUnpaddedLength(name));
            }
            line.add(column == names.size() - 1 ? '\n' : delimiter);
        }
        String header = SwarBytes.decodeUtf8(line.bytes, 0, line.size);
        return line.size > 0 && NonDataLines.needsQuotes(line.bytes, 0, line.size, (byte) delimiter)
                ? '"'
                        + names.getFirst()
                        + '"'
                        + header.substring(names.getFirst().length())
                : header;
    }

    @Override
    public void write(SelectionVector rows, RowEncoder out) {
        System.arraycopy(out.encoded.lengths, 0, rowStarts, 0, rowStarts.length);
        BytesVector rawPrefix = passThroughColumnCount == 0
                ? null
                : rows.batch.getRawRowPrefix(passThroughColumnCount, delimiter, rows);
        if (rawPrefix != null) {
            out.add(rawPrefix, true, passThroughColumnCount == columns.length ? '\n' : delimiter, rows);
        }
        for (int column = rawPrefix == null ? 0 : passThroughColumnCount; column < columns.length; column++) {
            byte terminator = column == columns.length - 1 ? (byte) '\n' : delimiter;
            if (columns[column].getType().isNumber()) {
                writeNumbers(columns[column], terminator, rows, out);
            } else {
                writeText(columns[column].textEvaluator().evaluateText(rows), terminator, rows, out);
            }
        }
        quoteAmbiguousRows(rows, out);
        for (int i = 0; rewrittenDelimiter != null && i < rows.count; i++) {
            int row = rows.getRow(i);
            BytesVector encoded = out.encoded;
            String csvRow = SwarBytes.decodeUtf8(
                    encoded.bytes, encoded.offsets[row] + rowStarts[row], encoded.lengths[row] - rowStarts[row]);
            byte[] rewritten = SwarBytes.toPaddedArray(DelimiterRewriter.rewriteRow(csvRow, rewrittenDelimiter));
            encoded.lengths[row] = rowStarts[row];
            out.add(row, rewritten, 0, SwarBytes.getUnpaddedLength(rewritten));
        }
    }

    private void quoteAmbiguousRows(SelectionVector rows, RowEncoder out) {
        BytesVector encoded = out.encoded;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            if (isAmbiguousRow(
                    encoded.bytes, encoded.offsets[row] + rowStarts[row], encoded.lengths[row] - rowStarts[row])) {
                quoteFirstField(row, out);
            }
        }
    }

    /// Whether the payload of some record is a row whose first field must be quoted.
    @DontInline
    public boolean hasAmbiguousRow(RecordBlock records) {
        for (int row = 0; row < records.recordCount; row++) {
            int keyLength = records.keyLengths[row];
            if (isAmbiguousRow(records.data.bytes, records.starts[row] + keyLength, records.lengths[row] - keyLength)) {
                return true;
            }
        }
        return false;
    }

    /// A reader skips a row of empty fields, a rule line and a footer, and rejects a row that equals the header.
    /// Quoting the first field prevents that.
    private boolean isAmbiguousRow(byte[] bytes, int start, int length) {
        long word = SwarBytes.getLong(bytes, start);
        return (length == columns.length
                        || (word & headerMask) == headerWord
                        || NON_DATA_FIRST_BYTES[(int) word & 0xFF])
                && bytes[start] != '"'
                && (length == columns.length
                        || NonDataLines.needsQuotes(bytes, start, start + length, delimiter)
                        || (length == SwarBytes.getUnpaddedLength(header)
                                && SwarBytes.rangeEquals(bytes, start, header, 0, length)));
    }

    private void quoteFirstField(int row, RowEncoder out) {
        BytesVector encoded = out.encoded;
        int start = encoded.offsets[row] + rowStarts[row];
        int end = encoded.offsets[row] + encoded.lengths[row];
        int firstFieldEnd = SwarBytes.indexOf(encoded.bytes, start, end - 1, delimiter);
        quoteBuffer.size = 0;
        appendQuoted(encoded.bytes, start, firstFieldEnd - start, quoteBuffer);
        quoteBuffer.add(encoded.bytes, firstFieldEnd, end - firstFieldEnd);
        encoded.lengths[row] = rowStarts[row];
        out.add(row, quoteBuffer.bytes, 0, quoteBuffer.size);
    }

    private static void writeNumbers(OutputColumn column, byte terminator, SelectionVector rows, RowEncoder out) {
        DecimalVector numbers = column.valueEvaluator().evaluateDecimal(rows);
        boolean keepTrailingZeros = column.getType() == LogicalType.FIXED_SCALE_DECIMAL;
        int maxLength = numbers.hasCommonScale()
                ? Math.max(numbers.getMagnitudeBits() / 3, numbers.getCommonScale()) + 5
                : Decimals.MAX_FORMATTED_LENGTH;
        out.ensureCapacity(rows, maxLength);
        int[] starts = out.encoded.offsets;
        int[] lengths = out.encoded.lengths;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.rowIndexes[i];
            if (numbers.scales[row] >= 0) {
                byte[] bytes = out.encoded.bytes;
                int end = Decimals.format(
                        numbers.unscaledValues[row],
                        numbers.scales[row],
                        keepTrailingZeros,
                        bytes,
                        starts[row] + lengths[row]);
                bytes[end] = terminator;
                lengths[row] = end + 1 - starts[row];
            } else {
                out.add(
                        row,
                        (numbers.isNull(row) ? "" : Decimals.format(numbers.getBigDecimal(row), keepTrailingZeros))
                                .getBytes(US_ASCII));
                out.add(row, terminator);
            }
        }
    }

    /// Whether the source of `text` has shown that no value needs quotes.
    public static boolean isSafe(BytesVector text, byte delimiter) {
        return text.getSafeDelimiter() == delimiter || (text.getSafeDelimiter() != 0 && delimiter == '\t');
    }

    private boolean needsQuotes(BytesVector text, SelectionVector rows) {
        if (isSafe(text, delimiter)) {
            return false;
        }

        for (int i = 0; i < rows.count; i++) {
            int row = rows.rowIndexes[i];
            if (needsQuotes(text.bytes, text.offsets[row], BytesVector.getRawLength(text.lengths[row]), delimiter)) {
                return true;
            }
        }
        return false;
    }

    private void writeText(BytesVector text, byte terminator, SelectionVector rows, RowEncoder out) {
        if (!needsQuotes(text, rows)) {
            out.add(text, true, terminator, rows);
            return;
        }
        byte[] bytes = text.bytes;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.rowIndexes[i];
            int start = text.offsets[row];
            int length = BytesVector.getRawLength(text.lengths[row]);
            if (needsQuotes(bytes, start, length, delimiter)
                    && !(text.isNull(row) && ValueParser.isNullMarker(bytes, start, start + length))) {
                quoteBuffer.size = 0;
                appendQuoted(bytes, start, length, quoteBuffer);
                quoteBuffer.add(terminator);
                out.add(row, quoteBuffer.bytes, 0, quoteBuffer.size);
            } else {
                int offset = out.ensureCapacity(row, length + 1);
                SwarBytes.copy(bytes, start, out.encoded.bytes, offset, length);
                out.encoded.bytes[offset + length] = terminator;
                out.setRowEnd(row, offset + length + 1);
            }
        }
    }

    public static boolean needsQuotes(byte[] bytes, int start, int length, byte delimiter) {
        if (length == 0) {
            return false;
        }
        long delimiters = SwarBytes.broadcast(delimiter);
        long quotes = SwarBytes.broadcast('"');
        long specialMask = 0;
        for (int offset = 0; offset < length; offset += 8) {
            long word = SwarBytes.getLong(bytes, start + offset);
            long lowBits = word & SwarBytes.LOW_BITS;
            long ordinaryMask = (lowBits + CONTROL_CHARACTER_BIAS)
                    & ((lowBits ^ delimiters) + SwarBytes.LOW_BITS)
                    & ((lowBits ^ quotes) + SwarBytes.LOW_BITS);
            specialMask |= SwarBytes.maskLowBytes(~(ordinaryMask | word), length - offset);
        }
        return ((specialMask & SwarBytes.HIGH_BITS) != 0
                        || SPECIAL_BOUNDARY_BYTES[bytes[start] & 0xFF]
                        || SPECIAL_BOUNDARY_BYTES[bytes[start + length - 1] & 0xFF])
                && isAmbiguousUnquoted(bytes, start, start + length, delimiter);
    }

    /// Copies an input field that is quoted, or needs no quotes, as [#write] would write its value. Returns the end
    /// offset in `target`.
    @DontInline
    public static int copyField(byte[] bytes, int start, int end, byte delimiter, byte[] target, int offset) {
        int quoteWidth = bytes[start] == '"' && !needsQuotes(bytes, start + 1, end - start - 2, delimiter) ? 1 : 0;
        int from = start + quoteWidth;
        int to = end - quoteWidth;
        int targetEnd = offset;
        // Between tabs, a quote after the first character needs no quoting, so doubled ones become single.
        for (int next;
                quoteWidth > 0 && delimiter == '\t' && (next = SwarBytes.indexOf(bytes, from, to, '"') + 1) < to;
                from = next + 1) {
            SwarBytes.copy(bytes, from, target, targetEnd, next - from);
            targetEnd += next - from;
        }
        SwarBytes.copy(bytes, from, target, targetEnd, to - from);
        return targetEnd + to - from;
    }

    private static boolean isAmbiguousUnquoted(byte[] bytes, int start, int end, byte delimiter) {
        for (int offset = start; offset < end; offset++) {
            if (bytes[offset] == delimiter
                    || bytes[offset] == '\n'
                    || bytes[offset] == '\r'
                    || (bytes[offset] == '"' && (delimiter != '\t' || offset == start))) {
                return true;
            }
        }
        return Whitespace.startsWithBom(bytes, start, end)
                || ValueParser.isNullMarker(bytes, start, end)
                || Whitespace.getLeadingSpaceLength(bytes, start, end) > 0
                || Whitespace.getTrailingSpaceLength(bytes, start, end) > 0;
    }

    private static void appendQuoted(byte[] bytes, int start, int length, PaddedByteBuffer out) {
        out.add('"');
        int end = start + length;
        for (int offset = start, next; offset < end; offset = next + 1) {
            next = SwarBytes.indexOf(bytes, offset, end, '"');
            out.add(bytes, offset, next - offset);
            if (next < end) {
                out.add('"');
                out.add('"');
            }
        }
        out.add('"');
    }
}
