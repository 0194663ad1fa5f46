package dev.tally.exec.aggregate;

import static java.util.Objects.requireNonNull;

import dev.tally.expression.EmptyStrings;
import dev.tally.expression.ExpressionCompiler;
import dev.tally.expression.OffsetTimestamps;
import dev.tally.sql.Expr;
import dev.tally.sql.ExpressionInterner;
import dev.tally.sql.SourceSpan;
import dev.tally.type.LogicalType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Collects and deduplicates the accumulators and holistic inputs of a job's aggregates.
public final class AggregationSpecBuilder {
    /// The index of a holistic input is encoded in one byte.
    private static final int MAX_HOLISTIC_INPUTS = 256;

    private static final Set<String> SELECTING_AGGREGATES =
            Set.of("min", "max", "first", "last", "arg_min", "arg_max", "mode");

    private final List<Expr> keys;
    private final ExpressionCompiler inputCompiler;
    private final ExpressionInterner interner = new ExpressionInterner();
    private final List<AggregationSpec.AccumulatorSpec> accumulators = new ArrayList<>();
    private final Map<Integer, AggregationSpec.HolisticInput> holisticInputs = new LinkedHashMap<>();
    private final List<AggregationSpec.DistinctInput> distinctInputs = new ArrayList<>();
    private final Map<Integer, Expr> loweredCalls = new HashMap<>();

    /// @param inputCompiler compiles expressions over the input rows, to infer their types
    public AggregationSpecBuilder(List<Expr> keys, ExpressionCompiler inputCompiler) {
        this.keys = keys;
        this.inputCompiler = inputCompiler;
    }

    /// Returns the key at `index` as an expression over a final group.
    public Expr createKeyReference(int index, SourceSpan span) {
        Expr key = keys.get(index);
        LogicalType type = inferType(key);
        Expr reference = new Expr.ColumnReference(
                index,
                type.isText() ? type : LogicalType.TEXT,
                key instanceof Expr.ColumnReference column
                        ? column.label()
                        : key.span().getText(),
                span,
                inputCompiler.findValueFormat(key));
        return type.isText()
                ? EmptyStrings.unescapeKey(key, reference)
                : Expr.createCall("_cast", reference, Expr.createTextLiteral(type.name(), span));
    }

    /// Registers an aggregate call, and returns it as an expression over a final group.
    public Expr addAggregate(Expr.Call call, @Nullable Expr filter) {
        int expressionId = interner.getId(filter == null ? call : Expr.createCall("filter", call, filter));
        Expr result = loweredCalls.get(expressionId);
        if (result == null) {
            result = AggregateRegistry.lowerCall(new AggregateCallContext(this, preserveOffset(call), filter));
            loweredCalls.put(expressionId, result);
        }
        return result;
    }

    /// Whether the result of the aggregate `call` is one of the values of its first argument.
    public static boolean selectsValue(Expr.Call call) {
        return SELECTING_AGGREGATES.contains(call.function())
                && !call.arguments().isEmpty()
                && !(call.getArgument(0) instanceof Expr.Call first
                        && first.function().equals("distinct"));
    }

    private Expr.Call preserveOffset(Expr.Call call) {
        if (!selectsValue(call)) {
            return call;
        }
        List<Expr> arguments = new ArrayList<>(call.arguments());
        arguments.set(0, OffsetTimestamps.preserveOffset(inputCompiler, call.getArgument(0)));
        return new Expr.Call(call.function(), arguments, call.span());
    }

    public AggregationSpec build() {
        List<AggregationSpec.AccumulatorSpec> states = new ArrayList<>(accumulators);
        List<AggregationSpec.HolisticInput> inputs = new ArrayList<>(holisticInputs.values());
        int countIndex = findRowCountBesideOrderedValues();
        if (countIndex >= 0) {
            // A row with a value is counted from that value's record, and so needs no second record for a state.
            AggregationSpec.HolisticInput input = inputs.getFirst();
            Map<Integer, SortedAccumulator.Factory> factories = new LinkedHashMap<>(input.accumulatorFactories());
            factories.put(countIndex, SortedAccumulators.ValueCountAccumulator::new);
            inputs.set(0, new AggregationSpec.HolisticInput(input.values(), null, input.kind(), factories));
            states.set(
                    countIndex,
                    new AggregationSpec.AccumulatorSpec(
                            AggregationSpec.AccumulatorKind.COUNT, Expr.createCall("is null", input.values())));
        }
        return new AggregationSpec(keys, List.copyOf(states), List.copyOf(inputs), List.copyOf(distinctInputs));
    }

    /// Returns the index of the accumulator of `count(*)` if the first holistic input is ordered, and otherwise -1.
    private int findRowCountBesideOrderedValues() {
        if (holisticInputs.isEmpty()
                || holisticInputs.values().iterator().next().kind() != AggregationSpec.HolisticKind.ORDERED) {
            return -1;
        }
        for (int index = 0; index < accumulators.size(); index++) {
            if (accumulators.get(index).kind() == AggregationSpec.AccumulatorKind.COUNT
                    && accumulators.get(index).input() instanceof Expr.Literal literal
                    && literal.text().equals("1")) {
                return index;
            }
        }
        return -1;
    }

    LogicalType inferType(Expr inputExpression) {
        return inputCompiler.compile(inputExpression).getType();
    }

    /// Whether `inputExpression` is untyped text from a column of dates.
    boolean hasDates(Expr inputExpression) {
        return inferType(inputExpression) == LogicalType.UNTYPED
                && inputCompiler.resolveValueFormat(inputExpression).hasDates();
    }

    boolean hasDecimalComma(Expr inputExpression) {
        return inputCompiler.resolveValueFormat(inputExpression).hasDecimalComma();
    }

    Expr addAccumulator(AggregationSpec.AccumulatorKind kind, Expr input, SourceSpan span) {
        int index = 0;
        while (index < accumulators.size()
                && (accumulators.get(index).kind() != kind
                        || interner.getId(accumulators.get(index).input()) != interner.getId(input))) {
            index++;
        }
        if (index == accumulators.size()) {
            inferType(input);
            accumulators.add(new AggregationSpec.AccumulatorSpec(kind, input));
        }
        return new Expr.ColumnReference(
                keys.size() + index, kind.getStateType(), span.getText(), span, inputCompiler.findValueFormat(input));
    }

    Expr addDistinctCount(Expr values, SourceSpan span) {
        inputCompiler.compileGroupKey(values);
        distinctInputs.add(
                new AggregationSpec.DistinctInput(EmptyStrings.escapeKey(inputCompiler, values), accumulators.size()));
        accumulators.add(new AggregationSpec.AccumulatorSpec(
                AggregationSpec.AccumulatorKind.COUNT, new Expr.Literal(LogicalType.NUMBER, "0", span)));
        return new Expr.ColumnReference(
                keys.size() + accumulators.size() - 1, LogicalType.NUMBER, span.getText(), span);
    }

    Expr addHolisticAggregate(
            Expr values,
            @Nullable Expr weights,
            AggregationSpec.HolisticKind kind,
            SortedAccumulator.Factory accumulatorFactory,
            SourceSpan span) {
        int inputId = interner.getId(weights == null ? values : Expr.createCall("weighted", values, weights));
        inferType(values);
        holisticInputs.putIfAbsent(
                inputId, new AggregationSpec.HolisticInput(values, weights, kind, new LinkedHashMap<>()));
        if (holisticInputs.size() > MAX_HOLISTIC_INPUTS) {
            throw span.createError(
                    "a job can have medians and modes of at most " + MAX_HOLISTIC_INPUTS + " expressions");
        }
        requireNonNull(holisticInputs.get(inputId)).accumulatorFactories().put(accumulators.size(), accumulatorFactory);
        accumulators.add(
                new AggregationSpec.AccumulatorSpec(AggregationSpec.AccumulatorKind.LEAST, new Expr.Null(span)));
        return new Expr.ColumnReference(
                keys.size() + accumulators.size() - 1,
                LogicalType.TEXT,
                span.getText(),
                span,
                inputCompiler.findValueFormat(values));
    }
}
