package dev.tally.exec.aggregate;

import dev.tally.sql.Expr;
import dev.tally.sql.MacroExpander;
import dev.tally.type.LogicalType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The context of one aggregate function call.
///
/// @param filter the condition of its `filter (where ...)` clause
record AggregateCallContext(
        AggregationSpecBuilder builder,
        Expr.Call call,
        @Nullable Expr filter) {
    boolean isDistinct() {
        return !call.arguments().isEmpty()
                && call.getArgument(0) instanceof Expr.Call first
                && first.function().equals("distinct");
    }

    LogicalType getArgumentType(int argumentIndex) {
        return builder.inferType(call.getArgument(argumentIndex));
    }

    /// Returns a copy with different `arguments`.
    AggregateCallContext withArguments(List<Expr> arguments) {
        return new AggregateCallContext(builder, new Expr.Call(call.function(), arguments, call.span()), filter);
    }

    /// Expands `template`, registers each accumulator call in it, and replaces the call with a reference to its column.
    Expr expandTemplate(String template) {
        return replaceAccumulatorCalls(MacroExpander.expand(template, call.span(), call.arguments()));
    }

    private Expr replaceAccumulatorCalls(Expr expr) {
        if (!(expr instanceof Expr.Call nestedCall)) {
            return expr;
        }
        for (AggregationSpec.AccumulatorKind kind : AggregationSpec.AccumulatorKind.values()) {
            if (nestedCall.function().equalsIgnoreCase("_" + kind.name())) {
                return builder.addAccumulator(kind, applyFilter(nestedCall.getArgument(0)), call.span());
            }
        }
        return nestedCall.mapArguments(this::replaceAccumulatorCalls);
    }

    /// Returns a reference to the column with the formatted result of a holistic aggregate.
    ///
    /// @param valuesTemplate a template for [AggregationSpec.HolisticInput#values]
    Expr addHolisticAggregate(
            String valuesTemplate, AggregationSpec.HolisticKind kind, SortedAccumulator.Factory accumulatorFactory) {
        return builder.addHolisticAggregate(
                applyFilter(MacroExpander.expand(valuesTemplate, call.span(), call.arguments())),
                null,
                kind,
                accumulatorFactory,
                call.span());
    }

    /// Returns a reference to the column with the number of distinct `values`.
    Expr addDistinctCount(Expr values) {
        return builder.addDistinctCount(applyFilter(values), call.span());
    }

    private Expr applyFilter(Expr input) {
        return filter == null ? input : MacroExpander.expand("if(x, y, null)", input.span(), List.of(filter, input));
    }
}
