package dev.tally.codegen;

import dev.tally.codegen.AggregationPlan.StateKind;
import dev.tally.exec.aggregate.AggregationSpec;
import dev.tally.expression.RowCandidate;
import dev.tally.sql.Expr;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Plans the group key and the states of a generated aggregation.
final class AggregationPlanner {
    /// The bit length up to which [AggregationLoop#MAX_ROWS] values sum to a `long`.
    private static final int NARROW_SUM_BITS = 32;

    /// Each varying scale takes a byte of the key, and the sentinel's key has the top one.
    private static final int MAX_EXTRA_SCALES = Long.BYTES - 1;
    private static final int MAX_STATES = 48;

    private final ExpressionTranslator translator;
    private final BestRowPlanner bestRows;
    private final List<AggregationPlan.State> states = new ArrayList<>();
    private final List<LoopPlan.Key> keys = new ArrayList<>();
    private final List<Node> extraScales = new ArrayList<>();

    AggregationPlanner(ExpressionTranslator translator) {
        this.translator = translator;
        bestRows = new BestRowPlanner(translator, keys);
    }

    /// Returns null if some expression has no translation.
    @Nullable
    LoopPlan plan(AggregationSpec aggregation) {

        for (Expr expression : aggregation.listKeysWithDistinct()) {
            LoopPlan.Key key = translator.translateKey(expression);
            if (key == null) {
                return null;
            }
            keys.add(key);
        }
        List<AggregationPlan.Result> results = new ArrayList<>();
        for (AggregationSpec.AccumulatorSpec accumulator : aggregation.accumulators()) {
            AggregationPlan.Result result = planAccumulator(accumulator.kind(), accumulator.input());
            if (result == null) {
                return null;
            }
            results.add(result);
        }
        List<NullableNode> quantileInputs = new ArrayList<>();
        for (AggregationSpec.HolisticInput input : aggregation.holisticInputs()) {
            if (!input.isQuantile()) {
                continue;
            }
            NullableNode values = translator.nullables.translate(input.values());
            if (values == null) {
                return null;
            }
            quantileInputs.add(values);
        }
        if (keys.isEmpty() || !extraScales.isEmpty()) {
            keys.add(new LoopPlan.ComputedKey(packExtraScales()));
        }
        int keyWordCount = LoopPlan.countWords(keys);
        // The groups of a distinct input are hashed again, and several counted inputs multiply them. A loop then pays
        // only if they are few.
        boolean allowsPartitions = aggregation.distinctInputs().isEmpty()
                && aggregation.listKeysWithDistinct().size()
                        <= aggregation.keys().size() + 1;
        if (!allowsPartitions
                && keys.get(aggregation.keys().size()) instanceof LoopPlan.FieldKey key
                && !translator.sampler.hasRepeats(key.field().field())) {
            return null;
        }
        return keyWordCount <= LoopPlan.MAX_KEY_WORDS
                        && extraScales.size() <= MAX_EXTRA_SCALES
                        && states.size() <= MAX_STATES
                ? translator.createPlan(
                        keys, new AggregationPlan(keyWordCount, states, results, quantileInputs, allowsPartitions))
                : null;
    }

    private Node packExtraScales() {
        Node word = Node.Constant.FALSE;
        for (Node scale : extraScales.reversed()) {
            word = new Node.Call(AggregationPlanner.class, "appendByte", "(JJ)J", List.of(word, scale), Node.MAX_BITS);
        }
        return word;
    }

    static long appendByte(long word, long value) {
        return (word << Byte.SIZE) | value;
    }

    private AggregationPlan.@Nullable Result planAccumulator(AggregationSpec.AccumulatorKind kind, Expr expression) {
        if (kind == AggregationSpec.AccumulatorKind.LEAST) {
            return expression instanceof Expr.Null || requireNoTextCandidate(expression)
                    ? AggregationPlan.Result.EMPTY
                    : planBestRow(expression);
        }
        if (expression instanceof Expr.Call call
                && call.function().equals("_try_number")
                && call.getArgument(0) instanceof Expr.ColumnReference column
                && bestRows.requireDate(column)) {
            return AggregationPlan.Result.EMPTY;
        }
        WideNode number = kind == AggregationSpec.AccumulatorKind.SUM
                ? translator.wideNumbers.translate(expression)
                : translator.wideNumbers.translateOneWord(expression);
        if (number == null) {
            return null;
        }
        NullableNode input = number.low();
        StateKind stateKind = switch (kind) {
            case MIN -> StateKind.MIN;
            case MAX -> StateKind.MAX;
            default -> input.value().bits() <= NARROW_SUM_BITS ? StateKind.SUM : StateKind.WIDE_SUM;
        };
        return new AggregationPlan.Result(
                findOrAddState(stateKind, input),
                kind == AggregationSpec.AccumulatorKind.SUM && !input.isAlwaysPresent()
                        ? findOrAddState(StateKind.SUM, NullableNode.ofPresent(input.isPresent()))
                        : -1,
                number.high() == null ? -1 : findOrAddState(StateKind.WIDE_SUM, NullableNode.ofPresent(number.high())),
                number.hasExtraScale() ? findOrAddExtraScale(number.extraScale()) : -1);
    }

    private AggregationPlan.@Nullable Result planBestRow(Expr input) {
        RowCandidate row = RowCandidate.find(input);
        // A number is a candidate of `_candidate_unless_number` only if it has leading zeros.
        AggregationPlan.State state = input instanceof Expr.Call call
                        && (call.function().equals("_candidate")
                                || call.function().equals("_candidate_by_position")
                                || (call.function().equals("_candidate_unless_number")
                                        && call.getArgument(1) instanceof Expr.ColumnReference column
                                        && translator.hasDates(column)))
                ? bestRows.planState(call)
                : row != null ? bestRows.planState(row) : null;
        return state != null && states.add(state) ? new AggregationPlan.Result(states.size() - 1, -1, -1, -1) : null;
    }

    private int findOrAddExtraScale(Node scale) {
        if (Node.indexOf(extraScales, scale) < 0) {
            extraScales.add(scale);
        }
        return Node.indexOf(extraScales, scale);
    }

    @SuppressWarnings("ReferenceEquality") // The translator shares equal nodes.
    private int findOrAddState(StateKind kind, NullableNode input) {
        for (int index = 0; index < states.size(); index++) {
            AggregationPlan.State state = states.get(index);
            if (state.kind() == kind
                    && state.bestRow() == null
                    && state.input().value() == input.value()
                    && state.input().isPresent() == input.isPresent()) {
                return index;
            }
        }
        states.add(new AggregationPlan.State(kind, input, null));
        return states.size() - 1;
    }

    /// `min` and `max` of a column keep the text of a value unless it is missing or a number without leading zeros.
    private boolean requireNoTextCandidate(Expr input) {
        return input instanceof Expr.Call call
                && call.function().equals("_candidate_unless_number")
                && call.getArgument(1) instanceof Expr.ColumnReference column
                && translator.requireNoLeadingZero(column);
    }
}
