package dev.tally.exec.aggregate;

import static java.util.Objects.requireNonNull;

import dev.tally.expression.ExpressionCompiler;
import dev.tally.expression.ExpressionEvaluator;
import dev.tally.memory.MemoryBudget;
import dev.tally.sql.Expr;
import dev.tally.type.SortKeyCodec;
import dev.tally.util.DontInline;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.RowEncoder;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Writes the values of one holistic input to their groups' partitions, pre-aggregating duplicates. A quantile's
/// values that seldom repeat are written as [QuantileRuns].
///
/// Keys follow [HolisticKeyLayout]. The state is the value's count and, except for quantiles, the position of its first
/// row. An ordered value has no sort key and no state: its key ends in its position, and its text is the payload.
final class HolisticValueWriter {
    static final List<AggregationSpec.AccumulatorKind> COUNT_STATE = List.of(AggregationSpec.AccumulatorKind.COUNT);
    private static final List<AggregationSpec.AccumulatorKind> COUNT_AND_POSITION_STATE =
            List.of(AggregationSpec.AccumulatorKind.COUNT, AggregationSpec.AccumulatorKind.MIN);

    /// Up to this weight, repeating a value in a run is cheaper than a record of its own.
    private static final int MAX_REPEATED_WEIGHT = 4;

    private final int inputIndex;
    private final boolean isQuantile;
    private final boolean isOrdered;
    private final ExpressionEvaluator valueEvaluator;
    private final ExpressionEvaluator sortKeyEvaluator;
    private final @Nullable ExpressionEvaluator weightEvaluator;
    private final PartialStateConsumer target;
    private final @Nullable QuantileRunCollector runCollector;

    private final PartialAggregator aggregator;
    private final StateWriter writer;
    private final RowEncoder keyEncoder;
    private final BytesVector countedKeys;
    private final DecimalVector positions;
    private final Vector[] inputStates;
    private final int[] selectedRows;

    private final int[] weightedRows;
    private final int[] groupLengths;

    /// Whether the distinct values have exceeded the aggregator's table.
    private boolean hasManyValues;

    /// The inputs of one thread share `writer` and `keyEncoder`, whose buffers are large once they have held runs.
    HolisticValueWriter(
            ExpressionCompiler compiler,
            AggregationSpec.HolisticInput input,
            int inputIndex,
            HashPartitioning partitioning,
            StateWriter writer,
            RowEncoder keyEncoder,
            MemoryBudget budget) {
        int capacity = compiler.getCapacity();
        this.inputIndex = inputIndex;
        isQuantile = input.isQuantile();
        valueEvaluator = compiler.compile(input.values());
        weightEvaluator = input.weights() == null ? null : compiler.compile(input.weights());
        weightedRows = new int[weightEvaluator == null ? 0 : capacity];
        sortKeyEvaluator = isQuantile ? compiler.compile(Expr.createCall("_sort_key", input.values())) : valueEvaluator;
        runCollector = isQuantile
                ? new QuantileRunCollector(capacity, partitioning.seed(), budget.getHashTableBytes(), this::writeRuns)
                : null;
        isOrdered = input.kind() == AggregationSpec.HolisticKind.ORDERED;
        this.writer = writer;
        BytesVector groupKeys = new BytesVector(capacity);
        target = isQuantile
                ? (values, counts, rows) ->
                        writer.accept(values, HolisticKeyLayout.sliceGroupKeys(values, rows, groupKeys), counts, rows)
                : (values, states, rows) -> writer.acceptWithPositions(
                        values,
                        HolisticKeyLayout.sliceGroupKeys(values, rows, groupKeys),
                        ((DecimalVector) states[1]).unscaledValues,
                        states[0],
                        rows);
        aggregator = new PartialAggregator(
                new AggregationHashTable(
                        isQuantile ? COUNT_STATE : COUNT_AND_POSITION_STATE, capacity, partitioning.seed()),
                budget.getHashTableBytes(),
                (values, states, rows) -> {
                    hasManyValues = true;
                    target.accept(values, states, rows);
                });
        this.keyEncoder = keyEncoder;
        countedKeys = new BytesVector(capacity);
        DecimalVector ones = new DecimalVector(capacity);
        Arrays.fill(ones.unscaledValues, 1);
        ones.declareCommonScale(0, 1);
        positions = new DecimalVector(capacity);
        inputStates = isQuantile ? new Vector[] {ones} : new Vector[] {ones, positions};
        selectedRows = new int[capacity];
        groupLengths = new int[capacity];
    }

    void prepare(SelectionVector rows) {
        valueEvaluator.evaluate(rows);
    }

    /// Selects the rows for which [#add] writes nothing. The result is valid until that is called.
    SelectionVector selectSkippedRows(SelectionVector rows) {
        Vector values = valueEvaluator.evaluate(rows);
        int count = 0;
        for (int i = 0, end = maySkipRows(values, rows) ? rows.count : 0; i < end; i++) {
            selectedRows[count] = rows.getRow(i);
            count += isSkipped(values, rows.getRow(i)) ? 1 : 0;
        }
        return rows.select(selectedRows, count);
    }

    private boolean maySkipRows(Vector values, SelectionVector rows) {
        return !isOrdered || ((BytesVector) values).mayHaveNulls(rows);
    }

    private boolean isSkipped(Vector values, int row) {
        return values.isNull(row)
                || (!isOrdered
                        && values instanceof BytesVector sortKeys
                        && sortKeys.bytes[sortKeys.offsets[row]] == SortKeyCodec.NULL_TAG);
    }

    private SelectionVector selectValues(BytesVector values, SelectionVector rows) {
        if (!maySkipRows(values, rows)) {
            return rows;
        }
        int count = 0;
        for (int i = 0; i < rows.count; i++) {
            selectedRows[count] = rows.getRow(i);
            count += isSkipped(values, rows.getRow(i)) ? 0 : 1;
        }
        return rows.select(selectedRows, count);
    }

    void add(BytesVector groupKeys, SelectionVector rows) {
        if (isOrdered) {
            BytesVector values = valueEvaluator.evaluateText(rows);
            SelectionVector valueRows = selectValues(values, rows);
            encodePrefixes(groupKeys, valueRows, writer.getEncoder());
            writer.acceptOrdered(groupKeys, values, valueRows);
            return;
        }
        if (weightEvaluator == null) {
            addUnweighted(groupKeys, rows);
            return;
        }
        DecimalVector weights = weightEvaluator.evaluateDecimal(rows);
        int maxWeight = hasManyValues ? MAX_REPEATED_WEIGHT : 1;
        // All subsets then reuse these values.
        valueEvaluator.evaluate(rows);
        addSortKeys(groupKeys, new Vector[] {weights}, selectByWeight(weights, maxWeight + 1, Long.MAX_VALUE, rows));
        SelectionVector repeatedRows = selectByWeight(weights, 1, maxWeight, rows);
        for (int weight = 2; repeatedRows.count > 0; weight++) {
            addUnweighted(groupKeys, repeatedRows);
            repeatedRows = selectByWeight(weights, weight, maxWeight, repeatedRows);
        }
    }

    @DontInline
    private SelectionVector selectByWeight(DecimalVector weights, long min, long max, SelectionVector rows) {
        int count = 0;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            long weight = weights.unscaledValues[row];
            weightedRows[count] = row;
            count += (int) (~((weight - min) | (max - weight)) >>> 63);
        }
        return rows.select(weightedRows, count);
    }

    private void addUnweighted(BytesVector groupKeys, SelectionVector rows) {
        SelectionVector remainingRows = runCollector != null && hasManyValues
                ? runCollector.add(groupKeys, valueEvaluator.evaluateDecimal(rows), rows)
                : rows;
        if (remainingRows.count > 0) {
            addSortKeys(groupKeys, inputStates, remainingRows);
        }
    }

    boolean hasManyValues() {
        return hasManyValues;
    }

    /// See [PartialAggregationSink#writeQuantileRuns].
    void addGrouped(BytesVector groupKeys, long[] unscaledValues, int scale, int[] bounds, SelectionVector rows) {
        requireNonNull(runCollector).writeGrouped(groupKeys, unscaledValues, scale, bounds, rows);
    }

    /// Writes values of [AggregationSpec.HolisticInput#findCountedKey] that were counted elsewhere.
    ///
    /// @param states each value's count and first position
    void addCounted(BytesVector groupKeys, BytesVector values, Vector[] states, SelectionVector inputRows) {
        countedKeys.size = 0;
        int count = 0;
        for (int i = 0; i < inputRows.count; i++) {
            int row = inputRows.getRow(i);
            int length = values.lengths[row];
            if (length > 0) {
                int start = countedKeys.size;
                countedKeys.size = SortKeyCodec.encodeText(
                        values.bytes,
                        values.offsets[row],
                        length,
                        false,
                        countedKeys.ensureCapacity(length + 2),
                        start);
                countedKeys.finishValue(row, start);
                selectedRows[count++] = row;
            }
        }
        SelectionVector rows = inputRows.select(selectedRows, count);
        target.accept(encodeKeys(groupKeys, countedKeys, rows), states, rows);
    }

    private void writeRuns(BytesVector groupKeys, BytesVector runs, SelectionVector rows) {
        target.accept(encodeKeys(groupKeys, runs, rows), inputStates, rows);
    }

    private BytesVector encodeKeys(BytesVector groupKeys, BytesVector values, SelectionVector rows) {
        encodePrefixes(groupKeys, rows, keyEncoder);
        keyEncoder.add(values, rows);
        return keyEncoder.encoded;
    }

    private void encodePrefixes(BytesVector groupKeys, SelectionVector rows, RowEncoder out) {
        for (int i = 0; i < rows.count; i++) {
            groupLengths[rows.getRow(i)] = Math.max(0, groupKeys.lengths[rows.getRow(i)]);
        }
        HolisticKeyLayout.writePrefixes(groupKeys, groupLengths, inputIndex, rows, out);
    }

    private void addSortKeys(BytesVector groupKeys, Vector[] states, SelectionVector inputRows) {
        BytesVector sortKeys = sortKeyEvaluator.evaluateText(inputRows);
        SelectionVector rows = selectValues(sortKeys, inputRows);
        if (!isQuantile) {
            System.arraycopy(rows.batch.getPositions(rows), 0, positions.unscaledValues, 0, rows.getEndIndex());
        }
        aggregator.accept(encodeKeys(groupKeys, sortKeys, rows), states, rows);
    }

    void finish() {
        aggregator.flush();
        if (runCollector != null) {
            runCollector.flush();
        }

        writer.finish();
    }
}
