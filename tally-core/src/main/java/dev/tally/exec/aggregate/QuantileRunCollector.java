package dev.tally.exec.aggregate;

import dev.tally.hash.BytesHashTable;
import dev.tally.type.Decimals;
import dev.tally.util.DontInline;
import dev.tally.util.FastPath;
import dev.tally.util.FastPathBackoff;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.MaterializedBatch;
import dev.tally.vector.RowBatch;
import dev.tally.vector.SelectionVector;
import java.util.List;

/// Collects a quantile's input into [QuantileRuns], so that a value costs eight bytes in the exchange, and neither a
/// sort key nor a copy of its group key.
final class QuantileRunCollector {
    /// A run and a typical key fit in a short record.
    private static final int RUN_LENGTH = 16;

    /// Selection has a cache miss for each run, so runs have this length until their table outgrows the private caches.
    private static final int LONG_RUN_LENGTH = 256;

    private static final long MAX_LONG_RUN_TABLE_BYTES = 512 << 10;

    /// Past this size, cache misses cost what the runs save.
    private static final long MAX_TABLE_BYTES = 32 << 20;

    /// This bounds the records of values that are already grouped.
    private static final int MAX_RUN_LENGTH = 2048;
    private static final int MAX_BATCH_BYTES = 64 << 10;

    /// Receives a run for each of `rows`.
    interface RunConsumer {
        void accept(BytesVector groupKeys, BytesVector runs, SelectionVector rows);
    }

    /// A state is the length of the group's open run, and its values.
    private BytesHashTable table;

    private final long seed;
    private final RunConsumer target;
    private final long maxBytes;
    private final FastPathBackoff backoff = new FastPathBackoff(FastPath.QUANTILE_RUNS);
    private final BytesVector runs;
    private final BytesVector drainedKeys;
    private final RowBatch drainedBatch;
    private final long[] rescaledValues;
    private final int[] entries;
    private final int[] packedRows;
    private final int[] otherRows;
    private final int[] fullRows;
    private int runLength;
    private int scale;

    /// The values that the table has received since it was last empty.
    private long valueCount;

    QuantileRunCollector(int capacity, long seed, long maxBytes, RunConsumer target) {
        this.target = target;
        this.maxBytes = Math.min(maxBytes / 2, MAX_TABLE_BYTES);
        this.seed = seed;
        // One batch may add a group for each row.
        runLength = this.maxBytes >= 2L * capacity * LONG_RUN_LENGTH * Long.BYTES ? LONG_RUN_LENGTH : RUN_LENGTH;
        table = new BytesHashTable(1 + runLength, capacity, seed);
        runs = new BytesVector(capacity);
        drainedKeys = new BytesVector(capacity);
        drainedBatch = new MaterializedBatch(List.of(), capacity);
        rescaledValues = new long[capacity];
        entries = new int[capacity];
        packedRows = new int[capacity];
        otherRows = new int[capacity];
        fullRows = new int[capacity];
    }

    /// Returns the rows that it did not take, and whose values may not be null.
    SelectionVector add(BytesVector groupKeys, DecimalVector values, SelectionVector rows) {
        if (!backoff.shouldTryFastPath(rows.count)) {
            return rows;
        }
        if (values.getCommonScale() == scale) {
            append(groupKeys, values.unscaledValues, rows);
            return rows.select(otherRows, 0);
        }
        raiseScale(values, rows);
        int packedCount = 0;
        int otherCount = 0;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            int valueScale = values.scales[row];
            rescaledValues[row] =
                    valueScale < 0 ? Long.MIN_VALUE : Decimals.scaleUp(values.unscaledValues[row], scale - valueScale);
            if (Decimals.isCompact(rescaledValues[row])) {
                packedRows[packedCount++] = row;
            } else if (!values.isNull(row)) {
                otherRows[otherCount++] = row;
            }
        }
        if (otherCount > 0) {
            // The group's runs would have to be expanded again, since its values have no common scale.
            backoff.suspend(Long.MAX_VALUE);
        }
        append(groupKeys, rescaledValues, rows.select(packedRows, packedCount));
        return rows.select(otherRows, otherCount);
    }

    private void raiseScale(DecimalVector values, SelectionVector rows) {
        int maxScale = scale;
        for (int i = 0; i < rows.count; i++) {
            maxScale = Math.max(maxScale, values.scales[rows.getRow(i)]);
        }
        if (maxScale > scale) {
            flush();
            scale = maxScale;
        }
    }

    private void append(BytesVector groupKeys, long[] unscaledValues, SelectionVector rows) {
        table.findAll(groupKeys, rows, entries, true);
        runs.size = 0;
        int fullCount = rows.count >= RUN_LENGTH && hasOneGroup(rows.count)
                ? writeWholeBatch(rows, unscaledValues)
                : appendValues(rows, unscaledValues);
        if (fullCount > 0) {
            target.accept(groupKeys, runs, rows.select(fullRows, fullCount));
        }
        valueCount += rows.count;
        if (runLength == LONG_RUN_LENGTH && table.getSizeInBytes() > MAX_LONG_RUN_TABLE_BYTES) {
            flush();
            runLength = RUN_LENGTH;
            table = new BytesHashTable(1 + runLength, entries.length, seed);
        } else if (table.getSizeInBytes() > maxBytes) {
            if (valueCount < 4L * table.size()) {
                backoff.suspend(Long.MAX_VALUE);
            }
            flush();
        }
    }

    private boolean hasOneGroup(int rowCount) {
        int differences = 0;
        for (int i = 0; i < rowCount; i++) {
            differences |= entries[i] ^ entries[0];
        }
        return differences == 0;
    }

    /// Like [#appendValues], for rows of one group, which become one run.
    @DontInline
    private int writeWholeBatch(SelectionVector rows, long[] unscaledValues) {
        // A row's index is at least `i`, so the arrays may be the same.
        for (int i = 0; i < rows.count; i++) {
            rescaledValues[i] = unscaledValues[rows.getRow(i)];
        }
        fullRows[0] = rows.getRow(0);
        QuantileRuns.write(rescaledValues, 0, rows.count, scale, runs, fullRows[0]);
        return 1;
    }

    /// Returns the number of rows that complete a run, which it stores in `fullRows`.
    private int appendValues(SelectionVector rows, long[] unscaledValues) {
        long[] states = table.getEntries();
        int fullCount = 0;
        for (int i = 0; i < rows.count; i++) {
            int entry = entries[i];
            int length = (int) ++states[entry];
            states[entry + length] = unscaledValues[rows.getRow(i)];
            if (length == runLength) {
                QuantileRuns.write(states, entry + 1, runLength, scale, runs, rows.getRow(i));
                fullRows[fullCount++] = rows.getRow(i);
                states[entry] = 0;
            }
        }
        return fullCount;
    }

    /// Writes runs for values that are already grouped. Row `n` has those from `bounds[n]` to `bounds[n + 1]`.
    @DontInline
    void writeGrouped(
            BytesVector groupKeys, long[] unscaledValues, int valueScale, int[] bounds, SelectionVector rows) {
        runs.size = 0;
        int runCount = 0;
        for (int skipCount = 0, maxCount = 1; skipCount < maxCount; skipCount += MAX_RUN_LENGTH) {
            for (int row = 0; row < rows.count; row++) {
                maxCount = Math.max(maxCount, bounds[row + 1] - bounds[row]);
                int length = Math.min(MAX_RUN_LENGTH, bounds[row + 1] - bounds[row] - skipCount);
                if (length > 0) {
                    QuantileRuns.write(unscaledValues, bounds[row] + skipCount, length, valueScale, runs, row);
                    fullRows[runCount++] = row;
                }
                // The encoder holds a copy of each run.
                if (runs.size > MAX_BATCH_BYTES || (row == rows.count - 1 && runCount > 0)) {
                    target.accept(groupKeys, runs, rows.select(fullRows, runCount));
                    runs.size = runCount = 0;
                }
            }
        }
    }

    /// Writes the open runs, and clears the table.
    void flush() {
        long[] states = table.getEntries();
        for (int first = 0; first < table.size(); first += entries.length) {
            int count = Math.min(entries.length, table.size() - first);
            table.copyKeys(first, count, entries, drainedKeys);
            runs.size = 0;
            int runCount = 0;
            for (int row = 0; row < count; row++) {
                if (states[entries[row]] > 0) {
                    QuantileRuns.write(states, entries[row] + 1, (int) states[entries[row]], scale, runs, row);
                    fullRows[runCount++] = row;
                }
            }
            drainedBatch.clear();
            target.accept(drainedKeys, runs, drainedBatch.selectFirst(count).select(fullRows, runCount));
        }
        table.clear();
        valueCount = 0;
    }
}
