package dev.tally.stage;

import dev.tally.DataException;
import dev.tally.exec.join.FrequentKeySketch;
import dev.tally.exec.join.JoinStatistics;
import dev.tally.exec.scan.InputResolver;
import dev.tally.exec.scan.ScanStatistics;
import dev.tally.vector.RowError;
import dev.tally.vector.WarningCollector;
import java.io.Serializable;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// What tasks counted and observed. Instances merge in any order to the same result.
public final class RunStatistics implements Serializable {
    private static final long serialVersionUID = 1;

    private final TreeMap<Integer, ScanStatistics> scans = new TreeMap<>();
    private final TreeMap<Integer, JoinStatistics> joins = new TreeMap<>();
    private final TreeMap<Integer, Long> storedRowCounts = new TreeMap<>();
    private final TreeMap<Integer, FrequentKeySketch> frequentKeys = new TreeMap<>();

    private final WarningCollector warnings = new WarningCollector();
    private final AtomicLong writtenRowCount = new AtomicLong();

    /// The least message among the errors in rows that have no input position, such as groups.
    private @Nullable RowError groupError;

    public synchronized ScanStatistics getScan(int tableId) {
        return scans.computeIfAbsent(tableId, _ -> new ScanStatistics());
    }

    public synchronized JoinStatistics getJoin(int joinId) {
        return joins.computeIfAbsent(joinId, _ -> new JoinStatistics());
    }

    public WarningCollector getWarningCollector() {
        return warnings;
    }

    /// The number of rows in the job's result.
    public AtomicLong getWrittenRowCount() {
        return writtenRowCount;
    }

    public synchronized long getStoredRowCount(int storedId) {
        return storedRowCounts.getOrDefault(storedId, 0L);
    }

    /// The join keys of the rows that were stored under `storedId`.
    public synchronized FrequentKeySketch getFrequentKeys(int storedId) {
        return frequentKeys.computeIfAbsent(storedId, _ -> new FrequentKeySketch());
    }

    synchronized void addStoredRows(int storedId, long rowCount) {
        storedRowCounts.put(storedId, getStoredRowCount(storedId) + rowCount);
    }

    /// Records an error that fails the job after its stage. Groups arrive in no fixed order, so all are evaluated.
    synchronized void recordGroupError(RowError error) {
        if (groupError == null
                || (error.reason() + error.hint()).compareTo(groupError.reason() + groupError.hint()) < 0) {
            groupError = error;
        }
    }

    synchronized boolean hasGroupError() {
        return groupError != null;
    }

    /// Whether a bad row has failed the job.
    public synchronized boolean hasFatalRow() {
        for (ScanStatistics scan : scans.values()) {
            if (scan.getFatalRow() != null) {
                return true;
            }
        }
        return false;
    }

    /// Whether any row was bad, or any value caused a warning.
    public synchronized boolean hasBadRowsOrWarnings() {
        return hasFatalRow()
                || hasGroupError()
                || !warnings.getWarnings().isEmpty()
                || scans.values().stream().anyMatch(scan -> scan.getRowsSkipped() > 0);
    }

    /// Throws for the fatal row, if there is one, or for a column whose values conflict.
    public synchronized void check(List<InputResolver> tables) {

        scans.forEach(
                (tableId, scan) -> scan.checkNoFatalRow(tables.get(tableId).getDescriptor()));
        if (groupError != null) {
            throw new DataException(groupError.reason(), groupError.hint());
        }
        warnings.check();
    }

    public synchronized void merge(RunStatistics other) {
        other.scans.forEach((tableId, scan) -> getScan(tableId).add(scan));
        other.joins.forEach((joinId, join) -> getJoin(joinId).merge(join));
        other.storedRowCounts.forEach(this::addStoredRows);
        other.frequentKeys.forEach((storedId, keys) -> getFrequentKeys(storedId).merge(keys));

        if (other.groupError != null) {
            recordGroupError(other.groupError);
        }
        warnings.merge(other.warnings);
        writtenRowCount.addAndGet(other.writtenRowCount.get());
    }
}
