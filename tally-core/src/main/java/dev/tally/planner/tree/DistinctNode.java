package dev.tally.planner.tree;

import dev.tally.expression.SortKey;
import dev.tally.sql.Expr;
import dev.tally.stage.DistinctOperator;
import java.util.List;

/// Keeps the first row, by `order`, of each combination of `keys`.
public record DistinctNode(PlanNode source, List<Expr> keys, List<SortKey> order) implements UnaryNode {
    @Override
    public String describe() {
        return "Distinct " + PlanText.formatExpressions(keys);
    }

    @Override
    public PipelineBuilder buildPipeline(Fragmenter fragmenter, ColumnSet required) {
        PipelineBuilder pipeline =
                source.buildPipeline(fragmenter, required.with(keys).withKeys(order));
        List<Expr.ColumnReference> carried = pipeline.selectColumns(required);
        // Rows arrive in a defined order only by positions.
        Expr position =
                pipeline.isOrderedBy(order) ? pipeline.bind(order.getFirst().value()) : null;
        pipeline.addAggregations(1);
        pipeline.addExchange(new DistinctOperator(
                pipeline.bind(keys),
                pipeline.bindKeys(order),
                position,
                pipeline.bind(carried),
                PipelineBuilder.getTypes(carried)));
        pipeline.defineChannels(carried, 0);
        return pipeline;
    }
}
