package dev.tally.planner.tree;

import dev.tally.exec.aggregate.AggregationSpec;
import dev.tally.sql.Expr;
import dev.tally.stage.CounterOperator;
import dev.tally.type.LogicalType;
import java.util.ArrayList;
import java.util.List;

/// Counts rows by value, as a side output, and passes them on unchanged.
///
/// @param counterIndex identifies the counter in the job
public record CounterNode(PlanNode source, int counterIndex, String name, List<Expr> values) implements UnaryNode {
    /// The aggregation that counts rows by `value`.
    public static AggregationSpec createGrouping(Expr value) {
        Expr one = new Expr.Literal(LogicalType.NUMBER, "1", value.span());
        return new AggregationSpec(
                List.of(value),
                List.of(new AggregationSpec.AccumulatorSpec(AggregationSpec.AccumulatorKind.COUNT, one)),
                List.of(),
                List.of());
    }

    @Override
    public boolean aggregatesRows() {
        return true;
    }

    @Override
    public String describe() {
        return "Counter " + name;
    }

    @Override
    public PipelineBuilder buildPipeline(Fragmenter fragmenter, ColumnSet required) {
        PipelineBuilder pipeline = source.buildPipeline(fragmenter, required.with(values));
        List<AggregationSpec> groupings = new ArrayList<>();
        for (Expr value : pipeline.bind(values)) {
            groupings.add(createGrouping(value));
        }
        pipeline.addCounter(new CounterOperator(counterIndex, groupings));
        return pipeline;
    }
}
