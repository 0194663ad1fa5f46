package dev.tally.exec.aggregate;

import dev.tally.exchange.BlockSink;
import dev.tally.exec.SinkOperator;
import dev.tally.expression.ExpressionCompiler;
import dev.tally.expression.ExpressionEvaluator;
import dev.tally.memory.MemoryBudget;
import dev.tally.sql.Expr;
import dev.tally.util.DontInline;
import dev.tally.vector.BytesVector;
import dev.tally.vector.RowEncoder;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Partial aggregation on one thread: consumes rows and writes partial states.
public final class PartialAggregationSink implements SinkOperator {

    private final List<ExpressionEvaluator> keyEvaluators = new ArrayList<>();
    private final List<ExpressionEvaluator> inputEvaluators = new ArrayList<>();
    private final AggregationSpec spec;
    private final AggregationSpec stateSpec;
    private final boolean hasOnlyHolisticStates;
    private final BytesVector[] keys;
    private final Vector[] values;
    private final RowEncoder keyEncoder;
    private final GroupEntryCache entryCache;
    private final BytesVector emptyKeys;
    private final PartialAggregator aggregator;
    private final StateWriter writer;
    private final List<HolisticValueWriter> holisticWriters = new ArrayList<>();
    private final List<DistinctAggregator> distinctAggregators = new ArrayList<>();

    /// The rows of the last lookup in `entryCache`, and those that it missed, which is null if it does not apply.
    private @Nullable SelectionVector preparedRows;

    private @Nullable SelectionVector missedRows;

    /// @param budget the job's budget, of which this sink uses one thread's share
    public PartialAggregationSink(
            ExpressionCompiler compiler,
            AggregationSpec spec,
            HashPartitioning partitioning,
            BlockSink out,
            MemoryBudget budget,
            MergeLoop.Factory mergeLoops) {
        this.spec = spec;
        int holisticCount = 0;
        for (AggregationSpec.HolisticInput input : spec.holisticInputs()) {
            holisticCount += input.accumulatorFactories().size();
        }
        hasOnlyHolisticStates =
                holisticCount > 0 && holisticCount == spec.accumulators().size();
        stateSpec = spec.hasHolisticInput(false) ? spec.withCountAndPosition() : spec;
        int capacity = compiler.getCapacity();
        for (Expr key : spec.keys()) {
            keyEvaluators.add(compiler.compileGroupKey(key));
        }
        for (AggregationSpec.AccumulatorSpec accumulatorSpec : spec.accumulators()) {
            inputEvaluators.add(compiler.compile(accumulatorSpec.input()));
        }
        keys = new BytesVector[keyEvaluators.size()];
        values = new Vector[inputEvaluators.size()];
        keyEncoder = new RowEncoder(capacity);

        emptyKeys = new BytesVector(capacity);

        MemoryBudget budgetShare = budget.divide(
                1 + spec.holisticInputs().size() + spec.distinctInputs().size());
        entryCache = new GroupEntryCache(compiler, spec.keys(), budgetShare.getHashTableBytes() / 2);
        writer = new StateWriter(out, partitioning, capacity, budgetShare);
        aggregator = new PartialAggregator(
                new AggregationHashTable(spec.getAccumulatorKinds(), capacity, partitioning.seed())
                        .useMergeLoops(mergeLoops),
                budgetShare.getHashTableBytes(),
                writer);
        addHolisticWriters(compiler, partitioning, out, budgetShare);
        for (AggregationSpec.DistinctInput distinct : spec.distinctInputs()) {
            distinctAggregators.add(new DistinctAggregator(
                    compiler,
                    distinct,
                    partitioning,
                    partitioning.getSection(spec.getDistinctSection(distinctAggregators.size()), out),
                    budgetShare));
        }
    }

    private void addHolisticWriters(
            ExpressionCompiler compiler, HashPartitioning partitioning, BlockSink out, MemoryBudget budget) {
        int capacity = compiler.getCapacity();
        RowEncoder valueKeyEncoder = new RowEncoder(spec.holisticInputs().isEmpty() ? 0 : capacity);
        Map<Integer, StateWriter> writersBySection = new HashMap<>();
        for (AggregationSpec.HolisticInput input : spec.holisticInputs()) {

            int section = spec.getHolisticSection(input.isQuantile());
            if (!writersBySection.containsKey(section)) {
                writersBySection.put(
                        section,
                        new StateWriter(partitioning.getSection(section, out), partitioning, capacity, budget));
            }
            holisticWriters.add(new HolisticValueWriter(
                    compiler,
                    input,
                    holisticWriters.size(),
                    partitioning,
                    writersBySection.get(section),
                    valueKeyEncoder,
                    budget));
        }
    }

    @DontInline
    @Override
    public void prepare(SelectionVector rows) {
        // A cached key has been evaluated without an error.
        SelectionVector misses = lookUpEntries(rows);
        if (misses == null || misses.count > 0) {
            evaluateKeys(misses == null ? rows : misses);
        }
        for (int inputIndex = 0; inputIndex < values.length; inputIndex++) {
            values[inputIndex] = inputEvaluators.get(inputIndex).evaluate(rows);
        }
        for (HolisticValueWriter aggregate : holisticWriters) {
            aggregate.prepare(rows);
        }
        for (DistinctAggregator aggregate : distinctAggregators) {
            aggregate.prepare(rows);
        }
    }

    private @Nullable SelectionVector lookUpEntries(SelectionVector rows) {
        preparedRows = rows;
        missedRows = aggregator.isFilling() ? entryCache.lookUp(rows, aggregator.getFlushCount()) : null;
        return missedRows;
    }

    private BytesVector[] evaluateKeys(SelectionVector rows) {
        for (int index = 0; index < keys.length; index++) {
            keys[index] = keyEvaluators.get(index).evaluateText(rows);
        }
        return keys;
    }

    @Override
    @DontInline
    @SuppressWarnings("ReferenceEquality")
    public void add(SelectionVector rows) {

        SelectionVector misses = rows == preparedRows ? missedRows : lookUpEntries(rows);
        if (misses != null && misses.count > 0) {
            entryCache.addEntries(
                    misses, aggregator.findEntries(encodeGroupKeys(evaluateKeys(misses), misses), misses));
        }
        boolean needsKeys = misses == null || !holisticWriters.isEmpty() || !distinctAggregators.isEmpty();
        BytesVector groupKeys = needsKeys ? encodeGroupKeys(evaluateKeys(rows), rows) : emptyKeys;
        if (misses == null) {
            // A holistic result creates its group, so states that are all empty are needed only for the other rows.
            SelectionVector stateRows =
                    hasOnlyHolisticStates ? holisticWriters.getFirst().selectSkippedRows(rows) : rows;
            if (stateRows.count > 0) {
                aggregator.accept(groupKeys, values, stateRows);
            }
        } else {
            aggregator.mergeAtCachedEntries(values, rows, entryCache.getEntries());
        }
        for (HolisticValueWriter aggregate : holisticWriters) {
            aggregate.add(groupKeys, rows);
        }
        for (DistinctAggregator aggregate : distinctAggregators) {
            aggregate.add(groupKeys, rows);
        }
    }

    /// Describes the input of [#writeStates]. Counted keys add accumulators to those of the aggregation.
    public AggregationSpec getStateSpec() {
        return stateSpec;
    }

    /// Writes states that were aggregated elsewhere, with a column for each of [AggregationSpec#listKeysWithDistinct]
    /// and for each accumulator.
    public void writeStates(BytesVector[] keyColumns, Vector[] states, SelectionVector rows) {
        BytesVector groupKeys = encodeGroupKeys(Arrays.copyOf(keyColumns, keys.length), rows);
        (keyColumns.length == keys.length ? writer : aggregator)
                .accept(groupKeys, Arrays.copyOf(states, values.length), rows);
        int column = keys.length;
        for (DistinctAggregator aggregate : distinctAggregators) {
            aggregate.add(groupKeys, keyColumns[column++], rows);
        }
        for (int index = 0; column < keyColumns.length; index++) {
            Vector[] countAndPosition = Arrays.copyOfRange(states, values.length, states.length);
            holisticWriters.get(index).addCounted(groupKeys, keyColumns[column++], countAndPosition, rows);
        }
    }

    /// Whether the distinct values of some holistic input have exceeded a table that fits the cache.
    public boolean hasManyHolisticValues() {
        for (HolisticValueWriter holisticWriter : holisticWriters) {
            if (holisticWriter.hasManyValues()) {
                return true;
            }
        }
        return false;
    }

    /// Writes quantile values that were grouped elsewhere. Row `n` has those from `bounds[n]` to `bounds[n + 1]`.
    public void writeQuantileRuns(
            int inputIndex,
            BytesVector[] keyColumns,
            long[] unscaledValues,
            int scale,
            int[] bounds,
            SelectionVector rows) {
        holisticWriters
                .get(inputIndex)
                .addGrouped(encodeGroupKeys(keyColumns, rows), unscaledValues, scale, bounds, rows);
    }

    private BytesVector encodeGroupKeys(BytesVector[] keyColumns, SelectionVector rows) {
        if (keyColumns.length <= 1) {
            return keyColumns.length == 0 ? emptyKeys : keyColumns[0];
        }
        keyEncoder.reset(rows);
        for (int i = 0; i < keyColumns.length; i++) {
            keyEncoder.add(keyColumns[i], false, i + 1 < keyColumns.length ? AggregationSpec.KEY_SEPARATOR : -1, rows);
        }
        return keyEncoder.encoded;
    }

    @Override
    public void finish() {
        aggregator.flush();
        writer.finish();
        for (HolisticValueWriter aggregate : holisticWriters) {
            aggregate.finish();
        }
        for (DistinctAggregator aggregate : distinctAggregators) {
            aggregate.finish();
        }
    }
}
