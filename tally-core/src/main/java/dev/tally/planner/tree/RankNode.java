package dev.tally.planner.tree;

import dev.tally.exec.window.RankingSpec;
import dev.tally.expression.RowFunctions;
import dev.tally.expression.SortKey;
import dev.tally.sql.Expr;
import dev.tally.stage.RankOperator;
import dev.tally.type.LogicalType;
import java.util.List;

/// Sorts rows, numbers them, and keeps the top ones of each partition.
///
/// @param spec has no carried columns yet
/// @param position increases with the row's index in the result
public record RankNode(
        PlanNode source,
        RankingSpec spec,
        Expr.ColumnReference rank,
        Expr.ColumnReference denseRank,
        Expr.ColumnReference position)
        implements UnaryNode {
    /// A node whose ranks are not used.
    public static RankNode of(PlanNode source, RankingSpec spec, ColumnAllocator allocator) {
        return new RankNode(
                source,
                spec,
                allocator.allocate(LogicalType.NUMBER, "rank"),
                allocator.allocate(LogicalType.NUMBER, "dense_rank"),
                allocator.allocate(LogicalType.NUMBER, PlanText.ROW_ORDER));
    }

    @Override
    public String describe() {
        return (spec.limit() == RankingSpec.NO_LIMIT ? "Rank" : "Top " + spec.limit())
                + PlanText.formatKeys(" per ", spec.partitionKeys())
                + PlanText.formatKeys(" by ", spec.sortKeys());
    }

    @Override
    public PipelineBuilder buildPipeline(Fragmenter fragmenter, ColumnSet required) {
        PipelineBuilder pipeline = RankLimitPushdown.reduceSource(this, fragmenter)
                .buildPipeline(fragmenter, addKeyColumns(required, spec));
        List<Expr.ColumnReference> carried = pipeline.selectColumns(required);
        pipeline.addExchange(new RankOperator(bindLayout(pipeline, spec, carried), PipelineBuilder.getTypes(carried)));
        pipeline.define(rank, rank.withIndex(RankingSpec.RANK_COLUMN));
        pipeline.define(denseRank, denseRank.withIndex(RankingSpec.DENSE_RANK_COLUMN));
        pipeline.defineChannels(carried, RankingSpec.FIRST_PAYLOAD_COLUMN);
        pipeline.define(position, RowFunctions.createPosition(Long.BYTES));
        pipeline.setOrder(List.of(SortKey.ascending(position)));
        return pipeline;
    }

    static ColumnSet addKeyColumns(ColumnSet required, RankingSpec spec) {
        return required.withKeys(spec.partitionKeys()).withKeys(spec.sortKeys()).withKeys(spec.tieBreakKeys());
    }

    static RankingSpec bindLayout(PipelineBuilder pipeline, RankingSpec spec, List<? extends Expr> carried) {
        return new RankingSpec(
                pipeline.bindKeys(spec.partitionKeys()),
                pipeline.bindKeys(spec.sortKeys()),
                pipeline.bindKeys(spec.tieBreakKeys()),
                pipeline.bind(carried),
                spec.limit(),
                spec.withTies(),
                spec.validatesColumns());
    }
}
