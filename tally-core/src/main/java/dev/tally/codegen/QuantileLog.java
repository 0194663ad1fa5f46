package dev.tally.codegen;

import dev.tally.util.DontInline;
import java.util.List;

/// The quantile inputs of the rows that a generated loop has merged, with their groups' entries. They are sorted by
/// group and written as runs when the log is full, and before the table is drained.
final class QuantileLog {
    /// The value of a row whose input is missing.
    static final long MISSING = Long.MIN_VALUE;

    /// A log of this length is sorted in a core's private cache.
    private static final int MIN_ROWS = 1 << 18;

    private static final int MAX_ROWS = 1 << 20;

    /// Writing a run costs about as much as logging this many rows.
    private static final int ROWS_PER_KEY = 64;

    /// By row: its entry, and one value for each input. Generated code appends to these.
    int[] entries = {};

    long[] values = {};
    int size;

    private final List<NullableNode> inputs;
    private final GroupReader reader;
    private final int maxSize;
    private long[] sortedValues = {};
    private boolean isEffective = true;

    QuantileLog(List<NullableNode> inputs, GroupReader reader, long maxBytes) {
        this.inputs = inputs;
        this.reader = reader;
        maxSize =
                Math.clamp(maxBytes / (Integer.BYTES + Long.BYTES * (inputs.size() + 1L)), RowBlock.CAPACITY, MAX_ROWS);
    }

    /// Makes room for a block of rows whose groups are in `table`.
    void reserve(WordHashTable table) {
        if (size + RowBlock.CAPACITY > entries.length) {
            // With fewer values for each group, runs save nothing.
            isEffective &= entries.length < maxSize || size >= 2 * table.size();
            flush(table);
            int capacity = (int) Math.min(maxSize, Math.max(MIN_ROWS, (long) ROWS_PER_KEY * table.size()));
            if (capacity > entries.length + entries.length / 2 || (capacity == maxSize && capacity > entries.length)) {
                entries = new int[capacity];
                values = new long[capacity * inputs.size()];
                sortedValues = new long[capacity];
            }
        }
    }

    boolean isEffective() {
        return isEffective;
    }

    void flush(WordHashTable table) {
        for (int input = 0; size > 0 && input < inputs.size(); input++) {
            // By entry: first its value count, then the start of its values, and at last their end.
            int[] bounds = new int[table.entriesEnd];
            for (int from = 0; from < size; from += RowBlock.CAPACITY) {
                countValues(input, from, bounds);
            }
            for (int entry = 0, total = 0; entry < bounds.length; entry += table.entryWordCount) {
                total += bounds[entry];
                bounds[entry] = total - bounds[entry];
            }
            for (int from = 0; from < size; from += RowBlock.CAPACITY) {
                distributeValues(input, from, bounds);
            }
            reader.writeQuantileRuns(
                    table, input, sortedValues, inputs.get(input).value().scale(), bounds);
        }
        size = 0;
    }

    @DontInline
    private void countValues(int input, int from, int[] counts) {
        int inputCount = inputs.size();
        for (int row = from, to = Math.min(size, from + RowBlock.CAPACITY); row < to; row++) {
            counts[entries[row]] += values[row * inputCount + input] == MISSING ? 0 : 1;
        }
    }

    @DontInline
    private void distributeValues(int input, int from, int[] cursors) {
        int inputCount = inputs.size();
        for (int row = from, to = Math.min(size, from + RowBlock.CAPACITY); row < to; row++) {
            long value = values[row * inputCount + input];
            if (value != MISSING) {
                sortedValues[cursors[entries[row]]++] = value;
            }
        }
    }
}
