package dev.tally.planner;

import dev.tally.JoinType;
import dev.tally.exec.aggregate.AggregationSpecBuilder;
import dev.tally.planner.tree.AggregateNode;
import dev.tally.planner.tree.Assignment;
import dev.tally.planner.tree.ColumnAllocator;
import dev.tally.planner.tree.ColumnSet;
import dev.tally.planner.tree.JoinNode;
import dev.tally.planner.tree.PlanNode;
import dev.tally.planner.tree.SpoolNode;
import dev.tally.sql.Expr;
import dev.tally.sql.MacroExpander;
import dev.tally.sql.SourceSpan;
import dev.tally.type.LogicalType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Plans `share`: the groups are joined to one row that has the sums over all of them.
final class SharePlanner {
    private final ColumnAllocator allocator;
    private final List<Expr> values = new ArrayList<>();
    private final List<Expr.ColumnReference> totals = new ArrayList<>();

    SharePlanner(ColumnAllocator allocator) {
        this.allocator = allocator;
    }

    boolean isEmpty() {
        return values.isEmpty();
    }

    /// Returns `value` as a percentage of its sum over all groups.
    Expr add(Expr value, SourceSpan span) {
        if (ColumnSet.of(value).containsAny(totals)) {
            throw span.createError("share cannot be taken of a share");
        }
        values.add(value);
        totals.add(allocator.allocate(LogicalType.NUMBER, span.getText()));
        return MacroExpander.expand("100 * x / y", span, List.of(value, totals.getLast()));
    }

    /// @param isDetail whether a group counts towards the totals; null if all do
    PlanNode build(SpoolNode groups, @Nullable Expr isDetail, PlanningContext context) {
        AggregationSpecBuilder builder = new AggregationSpecBuilder(List.of(), allocator.getCompiler());
        List<Assignment> sums = new ArrayList<>();
        for (int index = 0; index < values.size(); index++) {
            sums.add(new Assignment(
                    totals.get(index), builder.addAggregate(Expr.createCall("sum", values.get(index)), isDetail)));
        }
        PlanNode sumNode = new AggregateNode(groups, List.of(builder.build()), sums, "the totals for share");
        List<Expr> constantKey = List.of(Expr.createTextLiteral("all", SourceSpan.of("all")));
        return new JoinNode(
                context.addJoin(new Plan.Join("", JoinType.INNER, true)),
                JoinType.INNER,
                groups,
                sumNode,
                constantKey,
                constantKey,
                JoinNode.TRUE,
                List.of(),
                List.of(),
                null,
                "of each group to the totals");
    }
}
