package dev.tally.exec.aggregate;

import dev.tally.hash.BytesHashTable;
import dev.tally.util.DontInline;
import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import dev.tally.vector.MaterializedBatch;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A hash table that merges the aggregate states of equal keys.
final class AggregationHashTable implements PartialStateConsumer {
    private final BytesHashTable table;
    private final Accumulator[] accumulators;

    private final int[] entries;
    private final int[] hitRows;
    private final int[] missRows;
    private final MaterializedBatch outputBatch;
    private final BytesVector outputKeys;
    private @Nullable FusedMerger fusedMerger;

    AggregationHashTable(List<AggregationSpec.AccumulatorKind> kinds, int capacity, long seed) {
        table = new BytesHashTable(kinds.size(), capacity, seed);
        accumulators = new Accumulator[kinds.size()];
        for (int accumulatorIndex = 0; accumulatorIndex < accumulators.length; accumulatorIndex++) {
            accumulators[accumulatorIndex] = kinds.get(accumulatorIndex).createAccumulator(table, accumulatorIndex);
        }
        entries = new int[capacity];
        hitRows = new int[capacity];
        missRows = new int[capacity];
        outputBatch = AggregationSpec.createStateBatch(kinds, capacity);
        outputKeys = new BytesVector(capacity);
    }

    /// Makes this table merge large inputs with generated loops.
    AggregationHashTable useMergeLoops(MergeLoop.Factory loops) {
        fusedMerger = new FusedMerger(accumulators, loops);
        return this;
    }

    @Override
    public void accept(BytesVector keys, Vector[] values, SelectionVector rows) {
        mergeStates(values, rows, findEntries(keys, rows));
    }

    /// Returns the entry of each row's key, in selection order, after inserting the absent ones.
    int[] findEntries(BytesVector keys, SelectionVector rows) {
        table.findAll(keys, rows, entries, true);
        return entries;
    }

    /// Merges the rows whose keys are already in the table, and returns the other rows.
    SelectionVector mergeExisting(BytesVector keys, Vector[] values, SelectionVector rows) {
        table.findAll(keys, rows, entries, false);
        int hitCount = 0;
        for (int i = 0; i < rows.count; i++) {
            int entry = entries[i];
            entries[hitCount] = entry;
            hitRows[hitCount] = missRows[i - hitCount] = rows.getRow(i);
            hitCount += ~entry >>> 31;
        }
        mergeStates(values, rows.select(hitRows, hitCount), entries);
        return rows.select(missRows, rows.count - hitCount);
    }

    /// @param rowEntries the entry of each row, in selection order
    @DontInline
    void mergeStates(Vector[] values, SelectionVector rows, int[] rowEntries) {
        if (fusedMerger != null && fusedMerger.tryMerge(rows, values, rowEntries, table.getEntries())) {
            return;
        }
        for (int accumulatorIndex = 0; accumulatorIndex < accumulators.length; accumulatorIndex++) {
            accumulators[accumulatorIndex].add(values[accumulatorIndex], rows, rowEntries);
        }
    }

    /// Adds the single group of a global aggregation, which exists even if there are no rows.
    void addEmptyKey() {
        table.find(new byte[SwarBytes.PADDING], 0, 0, true);
    }

    int size() {
        return table.size();
    }

    long getRetainedBytes() {
        long bytes = table.getSizeInBytes();
        for (Accumulator accumulator : accumulators) {
            bytes += accumulator.getRetainedBytes();
        }
        return bytes;
    }

    /// Passes all groups to `target` and clears the table.
    void drainTo(PartialStateConsumer target) {
        for (int first = 0; first < table.size(); first += outputBatch.getCapacity()) {
            int count = Math.min(outputBatch.getCapacity(), table.size() - first);
            outputBatch.clear();

            table.copyKeys(first, count, entries, outputKeys);
            for (int accumulatorIndex = 0; accumulatorIndex < accumulators.length; accumulatorIndex++) {
                accumulators[accumulatorIndex].read(entries, count, outputBatch.columns[accumulatorIndex]);
            }
            target.accept(outputKeys, outputBatch.columns, outputBatch.selectFirst(count));
        }
        table.clear();

        for (Accumulator accumulator : accumulators) {
            accumulator.clear();
        }
    }
}
