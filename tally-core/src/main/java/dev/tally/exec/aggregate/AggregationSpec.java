package dev.tally.exec.aggregate;

import dev.tally.expression.RowFunctions;
import dev.tally.expression.SortKey;
import dev.tally.hash.BytesHashTable;
import dev.tally.sql.Expr;
import dev.tally.type.LogicalType;
import dev.tally.vector.MaterializedBatch;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// Specifies an aggregation. A batch of final groups has the keys, as text, followed by the accumulator columns.
public record AggregationSpec(
        List<Expr> keys,
        List<AccumulatorSpec> accumulators,
        List<HolisticInput> holisticInputs,
        List<DistinctInput> distinctInputs)
        implements Serializable {
    /// Separates the keys in a composite key. This byte never occurs in UTF-8.
    static final int KEY_SEPARATOR = 0xFF;

    /// A small mergeable state and its input expression.
    public record AccumulatorSpec(AccumulatorKind kind, Expr input) implements Serializable {}

    public enum AccumulatorKind {
        /// Sums integers, counting null as zero.
        COUNT,
        SUM,
        MIN,
        MAX,
        /// The lexicographically smallest byte string.
        LEAST;

        public LogicalType getStateType() {
            return this == LEAST ? LogicalType.TEXT : LogicalType.NUMBER;
        }

        /// Creates an accumulator whose state is at `offset` in each entry of `table`.
        Accumulator createAccumulator(BytesHashTable table, int offset) {
            return switch (this) {
                case COUNT -> new CountAccumulator(table, offset);
                case SUM -> new DecimalSumAccumulator(table, offset);
                case MIN -> new MinMaxAccumulator(table, offset, -1);
                case MAX -> new MinMaxAccumulator(table, offset, 1);
                case LEAST -> new MinBytesAccumulator(table, offset);
            };
        }
    }

    public enum HolisticKind {
        /// The values are numbers, and the aggregates need only their count and two of them.
        QUANTILE,
        /// The values are sort keys, and the aggregates need the count and the first position of each distinct one.
        COUNTED,
        /// The values are text, and the aggregates need them in input order.
        ORDERED
    }

    /// The input of holistic aggregates, which need all values of a group.
    ///
    /// @param values null values are skipped
    /// @param weights for quantiles, how many times each row's value counts; null for once
    /// @param accumulatorFactories the factories, by the index of the accumulator that receives the result
    public record HolisticInput(
            Expr values,
            @Nullable Expr weights,
            HolisticKind kind,
            Map<Integer, SortedAccumulator.Factory> accumulatorFactories)
            implements Serializable {
        public boolean isQuantile() {
            return kind == HolisticKind.QUANTILE;
        }

        /// Returns the expression whose group keys this input counts, or null if it does anything else.
        public @Nullable Expr findCountedKey() {
            return kind == HolisticKind.COUNTED
                            && values instanceof Expr.Call call
                            && call.function().equals("_sort_key")
                    ? SortKey.ascending(call.getArgument(0)).findGroupKey()
                    : null;
        }
    }

    /// The input of `count(distinct)`, and the index of the accumulator that receives the count.
    public record DistinctInput(Expr values, int accumulatorIndex) implements Serializable {}

    public AggregationSpec withKeys(List<Expr> otherKeys) {
        return new AggregationSpec(List.copyOf(otherKeys), accumulators, holisticInputs, distinctInputs);
    }

    /// Returns a copy in which `mapping` has replaced each expression over the input rows.
    public AggregationSpec mapInputs(UnaryOperator<Expr> mapping) {
        AggregationSpec mapped = new AggregationSpec(
                new ArrayList<>(keys),
                new ArrayList<>(accumulators),
                new ArrayList<>(holisticInputs),
                new ArrayList<>(distinctInputs));
        mapped.keys.replaceAll(mapping);
        mapped.accumulators.replaceAll(
                accumulator -> new AccumulatorSpec(accumulator.kind(), mapping.apply(accumulator.input())));
        mapped.holisticInputs.replaceAll(input -> new HolisticInput(
                mapping.apply(input.values()),
                input.weights() == null ? null : mapping.apply(input.weights()),
                input.kind(),
                input.accumulatorFactories()));
        mapped.distinctInputs.replaceAll(distinctIndex ->
                new DistinctInput(mapping.apply(distinctIndex.values()), distinctIndex.accumulatorIndex()));
        return mapped;
    }

    /// The keys, the values of each distinct input, and each [HolisticInput#findCountedKey]. Rows that are equal in all
    /// of them can be merged.
    public List<Expr> listKeysWithDistinct() {
        List<Expr> expressions = new ArrayList<>(keys);
        for (DistinctInput input : distinctInputs) {
            expressions.add(input.values());
        }
        for (HolisticInput input : holisticInputs) {
            Expr key = input.findCountedKey();
            if (key != null) {
                expressions.add(key);
            }
        }
        return expressions;
    }

    /// Returns a copy with two more accumulators: the count of the rows, and their least position.
    AggregationSpec withCountAndPosition() {
        List<AccumulatorSpec> extended = new ArrayList<>(accumulators);
        Expr position = RowFunctions.createPosition(Long.BYTES);
        extended.add(
                new AccumulatorSpec(AccumulatorKind.COUNT, new Expr.Literal(LogicalType.NUMBER, "1", position.span())));
        extended.add(new AccumulatorSpec(AccumulatorKind.MIN, position));
        return new AggregationSpec(keys, extended, holisticInputs, distinctInputs);
    }

    /// Every expression over the input rows.
    public List<Expr> listInputs() {
        List<Expr> inputs = new ArrayList<>();
        var _ = mapInputs(input -> {
            inputs.add(input);
            return input;
        });
        return inputs;
    }

    /// An exchange has one section of partitions for the states, one for each kind of [HolisticInput], and one for
    /// each [DistinctInput].
    public int getSectionCount() {
        return getDistinctSection(distinctInputs.size());
    }

    public boolean hasHolisticInput(boolean isQuantile) {
        for (HolisticInput input : holisticInputs) {
            if (input.isQuantile() == isQuantile) {
                return true;
            }
        }
        return false;
    }

    int getHolisticSection(boolean isQuantile) {
        return isQuantile && hasHolisticInput(false) ? 2 : 1;
    }

    int getDistinctSection(int distinctIndex) {
        return 1 + (hasHolisticInput(false) ? 1 : 0) + (hasHolisticInput(true) ? 1 : 0) + distinctIndex;
    }

    /// Creates a batch with a column for each accumulator.
    public MaterializedBatch createStateBatch(int capacity) {
        return createStateBatch(getAccumulatorKinds(), capacity);
    }

    static MaterializedBatch createStateBatch(List<AccumulatorKind> kinds, int capacity) {
        List<LogicalType> types = new ArrayList<>();
        for (AccumulatorKind kind : kinds) {
            types.add(kind.getStateType());
        }
        return new MaterializedBatch(types, capacity);
    }

    List<AccumulatorKind> getAccumulatorKinds() {
        List<AccumulatorKind> kinds = new ArrayList<>();
        for (AccumulatorSpec accumulator : accumulators) {
            kinds.add(accumulator.kind());
        }
        return kinds;
    }
}
