package dev.tally.exec.aggregate;

import dev.tally.vector.BytesVector;
import dev.tally.vector.MaterializedBatch;
import dev.tally.vector.RowBatch;
import dev.tally.vector.Vector;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/// Owns one thread's sorted accumulators, and writes their results for each group as a partial state.
final class HolisticResultWriter {
    private final List<Map<Integer, SortedAccumulator>> accumulatorsByInput = new ArrayList<>();
    private final StateWriter target;
    private final MaterializedBatch results;
    private final BytesVector groupKeys;
    private int rowCount;

    HolisticResultWriter(AggregationSpec spec, int capacity, StateWriter target) {
        this.target = target;
        for (AggregationSpec.HolisticInput input : spec.holisticInputs()) {
            Map<Integer, SortedAccumulator> accumulators = new LinkedHashMap<>();
            input.accumulatorFactories()
                    .forEach((accumulatorIndex, factory) -> accumulators.put(accumulatorIndex, factory.get()));
            accumulatorsByInput.add(accumulators);
        }
        results = spec.createStateBatch(capacity);
        groupKeys = new BytesVector(capacity);
    }

    Collection<SortedAccumulator> getAccumulators(int inputIndex) {
        return accumulatorsByInput.get(inputIndex).values();
    }

    /// Adds the results for the group and holistic input of the key at `keyOffset`.
    void add(byte[] bytes, int keyOffset) {
        groupKeys.set(
                rowCount,
                bytes,
                HolisticKeyLayout.getGroupKeyOffset(bytes, keyOffset),
                HolisticKeyLayout.getGroupKeyLength(bytes, keyOffset));
        for (Vector column : results.columns) {
            column.setNull(rowCount);
        }
        long size = 0;
        for (Map.Entry<Integer, SortedAccumulator> entry : accumulatorsByInput
                .get(HolisticKeyLayout.getInputIndex(bytes, keyOffset))
                .entrySet()) {
            Vector out = results.columns[entry.getKey()];
            entry.getValue().writeResult(out, rowCount);
            size += out instanceof BytesVector text ? text.size : 0;
        }
        if (++rowCount == results.getCapacity() || size + groupKeys.size > RowBatch.MAX_TEXT_BYTES) {
            flush();
        }
    }

    private void flush() {
        target.accept(groupKeys, results.columns, results.selectFirst(rowCount));
        results.clearText();
        groupKeys.size = 0;
        rowCount = 0;
    }

    void finish() {
        flush();
        target.finish();
    }
}
