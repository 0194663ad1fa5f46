package dev.tally.exec.scan;

import dev.tally.BadRowException;
import dev.tally.vector.WarningCollector;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// The counts, warnings and first errors of a scan. Instances can be merged in any order.
public final class ScanStatistics implements Serializable {
    private static final long serialVersionUID = 1;

    /// The result of reading one split.
    ///
    /// @param endsInsideField if true, the next split did not start at a row boundary, and both must be read again
    /// as one
    public record SplitResult(FileSplit split, long lineCount, boolean endsInsideField) implements Serializable {}

    private final TreeMap<FileSplit, SplitResult> splitResults = new TreeMap<>();
    private final WarningCollector warningCollector = new WarningCollector();
    /// For each source, its sampled bad rows minus its sampled valid rows.
    private final TreeMap<Integer, Integer> badRowExcess = new TreeMap<>();

    private boolean failsMostJoinedRows;
    private long truncatedRowCount;
    private long subtotalRowCount;
    private long readCount;
    private long skippedCount;
    private @Nullable BadRowInfo firstSkipped;
    private @Nullable BadRowInfo fatalRow;

    public synchronized void add(ScanStatistics other) {
        splitResults.putAll(other.splitResults);
        warningCollector.merge(other.warningCollector);
        addRowCounts(other.readCount, other.skippedCount);
        countTruncated(other.truncatedRowCount);
        countSubtotals(other.subtotalRowCount);
        failsMostJoinedRows |= other.failsMostJoinedRows;
        other.badRowExcess.forEach(this::addSample);
        firstSkipped = minByPosition(firstSkipped, other.firstSkipped);
        fatalRow = minByPosition(fatalRow, other.fatalRow);
    }

    synchronized void add(SplitResult splitResult) {
        splitResults.put(splitResult.split(), splitResult);
    }

    public synchronized void addRowCounts(long rowCount, long badRowCount) {
        readCount += rowCount;
        skippedCount += badRowCount;
    }

    synchronized void countTruncated(long rowCount) {
        truncatedRowCount += rowCount;
    }

    synchronized void countSubtotals(long rowCount) {
        subtotalRowCount += rowCount;
    }

    synchronized void addSample(int source, int excess) {
        badRowExcess.put(source, badRowExcess.getOrDefault(source, 0) + excess);
    }

    /// Records that an expression over several inputs, which no scan can sample, fails for most joined rows.
    public synchronized void markMostJoinedRowsBad() {
        failsMostJoinedRows = true;
    }

    public synchronized void recordSkippedRow(BadRowInfo row) {
        firstSkipped = minByPosition(firstSkipped, row);
    }

    public synchronized void recordFatalRow(BadRowInfo row) {
        fatalRow = minByPosition(fatalRow, row);
    }

    private static @Nullable BadRowInfo minByPosition(@Nullable BadRowInfo first, @Nullable BadRowInfo second) {
        return first == null || (second != null && second.position() < first.position()) ? second : first;
    }

    /// Returns the earliest row that fails the job. Later splits may be incompletely read.
    public synchronized @Nullable BadRowInfo getFatalRow() {
        return fatalRow;
    }

    public synchronized List<SplitResult> getSplitResults() {
        return List.copyOf(splitResults.values());
    }

    public WarningCollector getWarningCollector() {
        return warningCollector;
    }

    public synchronized long getRowsRead() {
        return readCount;
    }

    public synchronized long getRowsSkipped() {
        return skippedCount;
    }

    /// Returns the one-based number of the first line of `split`. The earlier splits of its file must be recorded.
    public synchronized long getFirstLineNumber(FileSplit split, InputDescriptor descriptor) {
        long line = descriptor.files().get(split.fileIndex()).firstLine();
        for (SplitResult splitResult : splitResults
                .subMap(FileSplit.ofEntireFile(split.fileIndex()), split)
                .values()) {
            line += splitResult.lineCount();
        }
        return line;
    }

    /// Throws if there is a fatal row, or if every row was skipped.
    public synchronized void checkNoFatalRow(InputDescriptor descriptor) {
        if (fatalRow != null) {
            String hint = fatalRow.error().hint();
            if (!fatalRow.error().fatal()
                    && !failsMostJoinedRows
                    && badRowExcess.getOrDefault(fatalRow.split().fileIndex(), 0) <= 0) {
                hint += "\nUse --bad-rows skip to leave such rows out, or --rejects FILE to keep them for repair.";
            }
            throw createException(fatalRow, "", hint.strip(), descriptor);
        }
        if (firstSkipped != null && skippedCount == readCount) {
            throw createException(
                    firstSkipped,
                    "; every row is bad, so none is left",
                    firstSkipped.error().hint(),
                    descriptor);
        }
    }

    private BadRowException createException(BadRowInfo row, String suffix, String hint, InputDescriptor descriptor) {
        return new BadRowException(
                descriptor.files().get(row.split().fileIndex()).name(),
                getFirstLineNumber(row.split(), descriptor) + row.lineOffset(),
                row.error().reason() + suffix,
                hint);
    }

    public synchronized List<String> getWarnings(InputDescriptor descriptor) {
        List<String> warnings = new ArrayList<>();
        if (firstSkipped != null) {
            String location =
                    descriptor.files().get(firstSkipped.split().fileIndex()).name() + ":"
                            + (getFirstLineNumber(firstSkipped.split(), descriptor) + firstSkipped.lineOffset());
            warnings.add((skippedCount == 1
                            ? "1 bad row was skipped, at "
                            : skippedCount + " bad rows were skipped, the first at ")
                    + location + ": " + firstSkipped.error().reason());
        }
        if (subtotalRowCount > 0) {
            warnings.add("--total-rows skip excluded " + subtotalRowCount
                    + (subtotalRowCount == 1 ? " subtotal row" : " subtotal rows"));
        }
        if (truncatedRowCount > 0) {
            warnings.add(truncatedRowCount + (truncatedRowCount == 1 ? " row" : " rows")
                    + " had extra fields, which --ragged dropped");
        }
        warnings.addAll(warningCollector.getWarnings());
        return warnings;
    }
}
