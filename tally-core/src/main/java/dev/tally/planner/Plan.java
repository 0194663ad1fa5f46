package dev.tally.planner;

import dev.tally.JoinType;
import dev.tally.planner.tree.ColumnAllocator;
import dev.tally.planner.tree.OutputNode;
import dev.tally.sql.Expr;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A planned job.
///
/// @param joins by join id
/// @param counters by counter index
/// @param pivotValueQuery if it is not null, the plan is incomplete: the job must be planned again with this query's
///     result
public record Plan(
        OutputNode root,
        ColumnAllocator columns,
        List<Join> joins,
        List<Counter> counters,
        @Nullable OutputNode pivotValueQuery) {
    /// A join whose statistics are reported.
    ///
    /// @param name of the joined input; empty for a join that the job did not ask for
    /// @param hasTextKeys whether any key is compared as text
    public record Join(String name, JoinType type, boolean hasTextKeys) {}

    /// A `--counter` group.
    ///
    /// @param value the key channel of its finished groups
    public record Counter(String name, Expr.ColumnReference value) implements Serializable {}
}
