package dev.tally.planner;

import dev.tally.expression.OffsetTimestamps;
import dev.tally.planner.tree.Assignment;
import dev.tally.planner.tree.ColumnAllocator;
import dev.tally.planner.tree.ColumnSet;
import dev.tally.planner.tree.PlanNode;
import dev.tally.planner.tree.ProjectNode;
import dev.tally.sql.Expr;
import dev.tally.sql.ExpressionInterner;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/// Collects the assignments of a [ProjectNode]. Equal expressions share a column.
final class Projection {
    private final ColumnAllocator allocator;
    private final ExpressionInterner interner = new ExpressionInterner();
    private final Map<Integer, Assignment> assignments = new LinkedHashMap<>();

    Projection(ColumnAllocator allocator) {
        this.allocator = allocator;
    }

    Expr.ColumnReference add(Expr value) {
        if (value instanceof Expr.ColumnReference column) {
            return column;
        }
        Expr expression = OffsetTimestamps.preserveOffset(allocator.getCompiler(), value);
        return assignments
                .computeIfAbsent(
                        interner.getId(expression), _ -> new Assignment(allocator.allocateCopy(expression), expression))
                .column();
    }

    /// Replaces each value by a column, unless it uses one of `laterColumns`, which do not exist yet.
    List<NamedExpression> addAll(List<NamedExpression> columns, Collection<Expr.ColumnReference> laterColumns) {
        List<NamedExpression> projected = new ArrayList<>();
        for (NamedExpression column : columns) {
            boolean isLater = column.value() instanceof Expr.Call
                    && ColumnSet.of(column.value()).containsAny(laterColumns);
            projected.add(isLater ? column : new NamedExpression(column.name(), add(column.value())));
        }
        return projected;
    }

    List<Expr.ColumnReference> listColumns() {
        return assignments.values().stream().map(Assignment::column).toList();
    }

    PlanNode build(PlanNode source) {
        return ProjectNode.of(source, List.copyOf(assignments.values()));
    }
}
