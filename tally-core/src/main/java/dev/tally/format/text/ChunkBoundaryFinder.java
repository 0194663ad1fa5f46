package dev.tally.format.text;

import dev.tally.format.csv.CsvDialect;
import dev.tally.format.io.LineTerminators;
import dev.tally.util.SwarBytes;

/// Finds chunk boundaries. Any line start is correct, because the split reader repairs a boundary inside a quoted
/// field. The repair is slow, so for files with multiline fields the following quotes are examined.
public final class ChunkBoundaryFinder {
    private static final int MAX_LOOKAHEAD_BYTES = 8 << 10;

    private final boolean splitsWords;
    private final int quote;
    private final int delimiter;
    private final int lookaheadBytes;

    public ChunkBoundaryFinder(FileFormat format, int chunkSize) {
        splitsWords = format instanceof FileFormat.Words;
        CsvDialect dialect = format instanceof FileFormat.Delimited delimited && delimited.multiline()
                ? delimited.dialect()
                : CsvDialect.WHOLE_LINES;
        quote = dialect.quote();
        delimiter = dialect.getDelimiterBytes()[0];
        lookaheadBytes = quote == CsvDialect.NONE ? 0 : Math.min(chunkSize, MAX_LOOKAHEAD_BYTES);
    }

    /// Returns the number of bytes after an offset that determine its boundary, unless the line is longer.
    public int getLookaheadBytes() {
        return lookaheadBytes;
    }

    /// Returns the first boundary in `[from, to)`, or `to`. The result is the same for all callers that have loaded
    /// the lookahead bytes.
    public int findBoundary(byte[] bytes, int from, int to) {
        if (splitsWords) {
            int start = from;
            while (start < to
                    && bytes[start - 1] != ' '
                    && bytes[start - 1] != '\t'
                    && LineTerminators.findLineStart(bytes, start, start + 1) > start) {
                start++;
            }
            return start;
        }
        int start = LineTerminators.findLineStart(bytes, from, to);
        int limit = Math.min(to, from + lookaheadBytes);
        return start < limit && isInQuotes(bytes, start, limit) ? findNextRecord(bytes, start, limit) : start;
    }

    /// The first quote with a field boundary on exactly one side is known to be opening or closing.
    private boolean isInQuotes(byte[] bytes, int start, int limit) {
        boolean flipped = false;
        for (int offset = start; (offset = SwarBytes.indexOf(bytes, offset, limit, quote)) < limit; ) {
            int runStart = offset;
            while (offset < limit && bytes[offset] == quote) {
                offset++;
            }
            if (offset < limit && (offset - runStart) % 2 == 1) {
                if (isFieldBoundary(bytes[runStart - 1]) != isFieldBoundary(bytes[offset])) {
                    return isFieldBoundary(bytes[offset]) != flipped;
                }
                flipped = !flipped;
            }
        }
        return false;
    }

    private boolean isFieldBoundary(byte value) {
        return value == delimiter || LineTerminators.isTerminator(value);
    }

    private int findNextRecord(byte[] bytes, int start, int limit) {
        boolean inQuotes = true;
        for (int offset = start; offset + 1 < limit; offset++) {
            inQuotes ^= bytes[offset] == quote;
            if (!inQuotes && LineTerminators.findLineStart(bytes, offset + 1, offset + 2) == offset + 1) {
                return offset + 1;
            }
        }
        return start;
    }
}
