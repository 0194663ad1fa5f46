package dev.tally.planner.tree;

import dev.tally.exec.aggregate.AggregationSpec;
import dev.tally.sql.Expr;
import dev.tally.sql.SourceSpan;
import dev.tally.stage.AggregateOperator;
import dev.tally.stage.ValueClassifyOperator;
import dev.tally.stage.ValueCountOperator;
import dev.tally.stage.ValueExchangeOperator;
import dev.tally.type.LogicalType;
import dev.tally.type.ValueFormat;
import java.util.List;

/// Counts the occurrences of each distinct value of each of `columns`, and classifies those values. Only its own
/// columns are available above it.
///
/// @param formats how the text of each of `columns` is parsed
/// @param outputs a column for each [ValueClassifyOperator.Channel]
public record ValueCountNode(
        PlanNode source, List<Expr> columns, List<ValueFormat> formats, List<Expr.ColumnReference> outputs)
        implements UnaryNode {
    @Override
    public boolean aggregatesRows() {
        return true;
    }

    @Override
    public String describe() {
        return "Count the values of each column";
    }

    @Override
    public PipelineBuilder buildPipeline(Fragmenter fragmenter, ColumnSet required) {
        PipelineBuilder pipeline = source.buildPipeline(fragmenter, ColumnSet.EMPTY.with(columns));
        List<Expr> bound = pipeline.bind(columns);
        pipeline.addTransform(downstream -> new ValueCountOperator(bound, formats, downstream));
        pipeline.getOrigins().clear();
        pipeline.addAggregations(2);
        AggregateOperator aggregation = new AggregateOperator(List.of(new AggregationSpec(
                List.of(createChannel(0, LogicalType.TEXT), createChannel(1, LogicalType.TEXT)),
                List.of(new AggregationSpec.AccumulatorSpec(
                        AggregationSpec.AccumulatorKind.COUNT, createChannel(2, LogicalType.NUMBER))),
                List.of(),
                List.of())));
        pipeline.addExchange(new ValueExchangeOperator(aggregation, columns.size()));
        pipeline.addTransform(downstream -> new ValueClassifyOperator(formats, downstream));
        pipeline.defineChannels(outputs, 0);
        return pipeline;
    }

    private static Expr createChannel(int index, LogicalType type) {
        return new Expr.ColumnReference(index, type, "value", SourceSpan.of("value"));
    }
}
