package dev.tally.planner.tree;

import dev.tally.expression.RowFunctions;
import dev.tally.expression.SortKey;
import dev.tally.sql.Expr;
import dev.tally.stage.StageChain;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/// Reads a table: the files of one input.
///
/// @param position increases with each row's offset in the table
public record ScanNode(int tableId, String name, List<Expr.ColumnReference> columns, Expr.ColumnReference position)
        implements PlanNode {
    @Override
    public List<PlanNode> getSources() {
        return List.of();
    }

    @Override
    public long estimateInputBytes(Fragmenter fragmenter) {
        return fragmenter.getTableBytes(tableId);
    }

    @Override
    public String describe() {
        return "Scan " + name;
    }

    @Override
    public PipelineBuilder buildPipeline(Fragmenter fragmenter, ColumnSet required) {
        return buildPipeline(fragmenter, List.of());
    }

    /// @param conditions those of the filter directly above this node
    PipelineBuilder buildPipeline(Fragmenter fragmenter, List<Expr> conditions) {
        List<Expr> filters = new ArrayList<>();
        for (Expr condition : fragmenter.isColumnar(tableId) ? conditions : List.<Expr>of()) {
            if (!ColumnSet.of(condition).containsAny(List.of(position))) {
                filters.add(Expr.replaceColumns(
                        condition,
                        new IdentityHashMap<>(),
                        column -> column.withIndex(
                                column.index() - columns.getFirst().index())));
            }
        }
        PipelineBuilder pipeline = new PipelineBuilder(
                new StageChain.TableInput(tableId, fragmenter.isAggregated(tableId), filters),
                fragmenter.getTableBytes(tableId));
        pipeline.defineChannels(columns, 0);
        pipeline.define(position, RowFunctions.createPosition(fragmenter.getPositionBytes(tableId)));
        pipeline.setOrder(List.of(SortKey.ascending(position)));
        return pipeline;
    }
}
