package dev.tally.format.csv;

import dev.tally.format.io.Chunk;
import dev.tally.format.io.StructuralIndex;
import dev.tally.util.DontInline;
import dev.tally.util.FastPath;
import dev.tally.util.Limits;

/// The fast path of [CsvTokenizer], for a chunk whose unquoted structural characters are only delimiters and one kind
/// of line terminator, so that their offsets are the field ends. It checks only the expected end of each record. If the
/// terminators found account for all non-delimiter structural characters, the chunk is regular.
final class FastCsvTokenizer {
    private final CsvTokenizer tokenizer;
    private final QuoteMask quoteMask;
    private final StructuralIndex structuralIndex;
    private final CsvDialect dialect;
    private final int fieldCount;

    /// Whether the previous chunk had quotes, which predicts that the next one does.
    boolean hadQuotes;

    FastCsvTokenizer(CsvTokenizer tokenizer, CsvDialect dialect, int fieldCount) {
        this.tokenizer = tokenizer;
        this.dialect = dialect;
        this.fieldCount = fieldCount;
        structuralIndex = tokenizer.structuralIndex;
        quoteMask = tokenizer.quoteMask;
    }

    /// Returns whether `chunk` is regular. If not, the state of `tokenizer` is undefined.
    boolean tryTokenize(Chunk chunk) {
        if (fieldCount == 0
                || chunk.from == chunk.to
                || (!dialect.delimiter().isEmpty() && dialect.getSingleByteDelimiter() == CsvDialect.NONE)
                || !FastPath.REGULAR_CSV_TOKENIZING.tryUse()) {
            return false;
        }
        if (!hadQuotes && tryTokenizeMasks(chunk, structuralIndex.masks, structuralIndex.nonDelimiterCount)) {
            return true;
        }
        if (dialect.quote() != '"'
                || dialect.escape() != CsvDialect.NONE
                || chunk.to - chunk.from > Limits.MAX_ROW_BYTES) {
            return false;
        }
        boolean regular = quoteMask.computeMasks(chunk, structuralIndex, dialect.getSingleByteDelimiter());
        hadQuotes = quoteMask.nonDelimiterCount < structuralIndex.nonDelimiterCount;
        // If the dialect allows stray quotes, multiline fields need the general tokenizer.
        if (!regular
                || (quoteMask.embeddedLineCount > 0
                        && (dialect.allowsStrayQuotes() || dialect.comment() != CsvDialect.NONE))
                || !tryTokenizeMasks(chunk, quoteMask.unquotedMasks, quoteMask.nonDelimiterCount)) {
            return false;
        }
        tokenizer.boundsIncludeQuotes = hadQuotes;
        tokenizer.embeddedLineCount = quoteMask.embeddedLineCount;
        return true;
    }

    private boolean tryTokenizeMasks(Chunk chunk, long[] masks, int nonDelimiterCount) {
        tokenizer.collectOffsets(masks);
        tokenizer.allFieldCountsValid = true;
        tokenizer.extraFieldCount = chunk.bytes[chunk.to - 2] == '\r' ? 1 : 0;
        tokenizer.recordCount = nonDelimiterCount >> tokenizer.extraFieldCount;
        int count = structuralIndex.count;
        return nonDelimiterCount == tokenizer.recordCount << tokenizer.extraFieldCount
                && findRecordEnds(chunk.bytes, count) == count;
    }

    /// Returns the structural index after the last record, or -1.
    @DontInline
    private int findRecordEnds(byte[] bytes, int count) {
        int[] offsets = structuralIndex.offsets;
        int[] firstFields = tokenizer.firstFields;
        int[] recordStarts = tokenizer.recordStarts;
        int stride = fieldCount + tokenizer.extraFieldCount;
        int next = 0;
        for (int record = 1; record <= tokenizer.recordCount; record++) {
            next += stride;
            if (next > count || bytes[offsets[next - 1]] != '\n') {
                tokenizer.allFieldCountsValid = false;
                next = skipPastLineFeed(bytes, next - stride);
                if (next < 0) {
                    return -1;
                }
            }
            int end = offsets[next - 1];
            if (tokenizer.extraFieldCount > 0 && bytes[end - 1] != '\r') {
                return -1;
            }
            firstFields[record] = next;
            recordStarts[record] = end + 1;
        }
        return next;
    }

    /// Returns the structural index after the first line feed at or after `first`, or -1.
    private int skipPastLineFeed(byte[] bytes, int first) {
        for (int index = first; index < structuralIndex.count; index++) {
            if (bytes[structuralIndex.offsets[index]] == '\n') {
                return index + 1;
            }
        }
        return -1;
    }
}
