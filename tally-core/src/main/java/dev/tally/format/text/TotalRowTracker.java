package dev.tally.format.text;

import dev.tally.TotalRows;
import dev.tally.format.csv.CsvTokenizer;
import dev.tally.format.csv.FieldExtractor;
import dev.tally.format.io.Chunk;
import dev.tally.util.Identifiers;
import dev.tally.vector.RowError;
import java.util.BitSet;

/// The records of one chunk that are labelled as totals: the file's first and last row, and under `--total-rows skip`
/// those in between.
final class TotalRowTracker {
    private final BitSet labelledRecords = new BitSet();

    /// Record numbers, or -1.
    private int firstRecord = -1;

    private int lastRecord = -1;
    private boolean needsSubtotalSearch;

    private final CsvTokenizer tokenizer;
    private final FieldExtractor extractor;
    private final FileFormat.Delimited format;

    TotalRowTracker(CsvTokenizer tokenizer, FieldExtractor extractor, FileFormat.Delimited format) {
        this.tokenizer = tokenizer;
        this.extractor = extractor;
        this.format = format;
    }

    private boolean isRow(int record, DelimitedScanner scanner) {
        tokenizer.computeFieldStarts(record, record + 1);
        return scanner.isRow(record);
    }

    /// Marks the chunk's total rows, and returns where its rows end. If only a later chunk can show whether a labelled
    /// row is the file's last, that row is removed from the tokenizer, to be joined to the next chunk.
    int mark(Chunk chunk, int end, DelimitedScanner scanner) {
        firstRecord = lastRecord = -1;
        labelledRecords.clear();
        needsSubtotalSearch = format.fieldCount() > 1 && format.rules().totalRows() == TotalRows.SKIP;
        if (format.fieldCount() == 1 || format.rules().totalRows() == TotalRows.KEEP || tokenizer.recordCount == 0) {
            return end;
        }
        if (chunk.first && isRow(0, scanner) && !findLabel(chunk, 0).isEmpty()) {
            firstRecord = 0;
            labelledRecords.set(0);
        }
        if (end < chunk.to || chunk.rowFollows) {
            return end;
        }
        int record = tokenizer.recordCount - 1;
        while (record >= 0 && !isRow(record, scanner)) {
            record--;
        }
        if (record < 0 || findLabel(chunk, record).isEmpty()) {
            return end;
        }
        if (chunk.isLast) {
            lastRecord = record;
            labelledRecords.set(record);
            return end;
        }
        return tokenizer.truncate(chunk, record);
    }

    /// Marks the labelled rows between the first and the last. [#mark] runs in chunk order, and this on all threads.
    void markSubtotals(Chunk chunk, DelimitedScanner scanner) {
        for (int record = 0; needsSubtotalSearch && record < tokenizer.recordCount; record++) {
            if (TotalRowDetector.mayContainLabel(
                            chunk.bytes, tokenizer.recordStarts[record], tokenizer.recordStarts[record + 1])
                    && isRow(record, scanner)
                    && !findSubtotalLabel(chunk, record).isEmpty()) {
                labelledRecords.set(record);
            }
        }
        needsSubtotalSearch = false;
    }

    boolean isEmpty() {
        return labelledRecords.isEmpty();
    }

    boolean contains(int record) {
        return labelledRecords.get(record);
    }

    /// Returns the first labelled record that is not before `record`, or the record count.
    int findNext(int record) {
        int next = labelledRecords.nextSetBit(record);
        return next < 0 ? tokenizer.recordCount : next;
    }

    boolean isFirstOrLast(int record) {
        return record == firstRecord || record == lastRecord;
    }

    /// Whether `record` is a subtotal by its label, or by the sums in the file's sample. A plain `Total` may be
    /// data.
    boolean isSubtotal(Chunk chunk, int record) {
        return contains(record)
                && (format.rules().hasSubtotals()
                        || TotalRowDetector.isSubtotalLabel(findSubtotalLabel(chunk, record)));
    }

    /// Returns the notice for a labelled row that is read as data.
    String createNotice(Chunk chunk, int record) {
        return isFirstOrLast(record)
                ? describe(chunk, record) + ", and is read as data unless --total-rows skip is given"
                : "a row labelled " + Identifiers.quote(findSubtotalLabel(chunk, record))
                        + " is read as data, because no sums in the first rows show subtotals; if it is a subtotal, exclude it with --where";
    }

    private String describe(Chunk chunk, int record) {
        return "the " + (record == lastRecord ? "last" : "first") + " row is labelled "
                + Identifiers.quote(findLabel(chunk, record));
    }

    private String findSubtotalLabel(Chunk chunk, int record) {
        return TotalRowDetector.findSubtotalLabel(extractor.readRecord(chunk, record));
    }

    RowError createError(Chunk chunk, int record) {
        return new RowError(
                describe(chunk, record) + ", so aggregating it may count the other rows twice",
                "Use --total-rows skip to exclude it, or --total-rows keep if it is data.",
                true);
    }

    private String findLabel(Chunk chunk, int record) {
        return TotalRowDetector.findLabel(extractor.readRecord(chunk, record));
    }
}
