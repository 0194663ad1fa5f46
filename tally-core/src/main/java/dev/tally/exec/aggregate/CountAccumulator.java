package dev.tally.exec.aggregate;

import dev.tally.hash.BytesHashTable;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;

/// Sums integers that cannot overflow.
record CountAccumulator(BytesHashTable table, int offset) implements Accumulator {
    @Override
    public void add(Vector values, SelectionVector rows, int[] entries) {
        long[] states = table.getEntries();
        long[] counts = ((DecimalVector) values).unscaledValues;
        for (int i = 0; i < rows.count; i++) {
            states[entries[i] + offset] += counts[rows.getRow(i)];
        }
    }

    @Override
    public StateUpdate planUpdate(Vector values, SelectionVector rows) {
        return StateUpdate.COUNT;
    }

    @Override
    public void read(int[] entries, int count, Vector out) {
        DecimalVector counts = (DecimalVector) out;
        for (int row = 0; row < count; row++) {
            counts.set(row, table.getEntries()[entries[row] + offset], 0);
        }
        counts.detectCommonScale(count);
    }
}
