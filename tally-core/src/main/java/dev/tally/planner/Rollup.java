package dev.tally.planner;

import dev.tally.exec.aggregate.AggregationSpec;
import dev.tally.planner.tree.AggregateNode;
import dev.tally.planner.tree.Assignment;
import dev.tally.planner.tree.ColumnAllocator;
import dev.tally.planner.tree.PlanNode;
import dev.tally.sql.Expr;
import dev.tally.type.LogicalType;
import java.util.ArrayList;
import java.util.List;

/// Splits an aggregation with grouping sets in two, so that each row updates only one group.
///
/// @param details aggregates the rows by all keys, and has each key and state as a column
/// @param grouping merges the states of `details`, with the keys and channels of the original aggregation
record Rollup(AggregateNode details, AggregationSpec grouping) {
    /// @param grouping has only mergeable accumulators
    static Rollup of(PlanNode rows, AggregationSpec grouping, ColumnAllocator allocator) {
        List<Assignment> columns = new ArrayList<>();
        List<Expr> detailKeys = new ArrayList<>();
        List<Expr> keys = new ArrayList<>();
        for (Expr key : grouping.keys()) {
            // A constant needs no channel. Without any key, there would be a group even for no rows.
            if (key instanceof Expr.Literal && !detailKeys.isEmpty()) {
                keys.add(key);
            } else {
                detailKeys.add(key);
                keys.add(addChannel(columns, LogicalType.TEXT, allocator));
            }
        }
        List<AggregationSpec.AccumulatorSpec> accumulators = new ArrayList<>();
        for (AggregationSpec.AccumulatorSpec accumulator : grouping.accumulators()) {
            accumulators.add(new AggregationSpec.AccumulatorSpec(
                    accumulator.kind(), addChannel(columns, accumulator.kind().getStateType(), allocator)));
        }
        return new Rollup(
                new AggregateNode(rows, List.of(grouping.withKeys(detailKeys)), columns, "the states to roll up"),
                new AggregationSpec(keys, accumulators, List.of(), List.of()));
    }

    /// Adds a column for the next channel of a finished group.
    private static Expr addChannel(List<Assignment> columns, LogicalType type, ColumnAllocator allocator) {
        Expr.ColumnReference column = allocator.allocate(type, "state");
        columns.add(new Assignment(column, column.withIndex(columns.size())));
        return column;
    }
}
