package dev.tally.planner.tree;

import dev.tally.exec.window.RankingSpec;
import dev.tally.exec.window.WindowFunction;
import dev.tally.expression.SortKey;
import dev.tally.sql.Expr;
import dev.tally.type.LogicalType;
import java.util.List;

/// Replaces a ranking window under a filter such as `row_number() over (...) <= 3` with a top-N of each partition,
/// which drops most rows before they are sorted. The first rows of small partitions are found by an aggregation.
final class RankLimitPushdown {
    private static final long NO_LIMIT = -1;

    /// Where the filter keeps more than one row in this many, a top-N drops too few to make up for its range sort.
    private static final int MIN_ROWS_PER_KEPT_ROW = 20;

    private RankLimitPushdown() {}

    /// Returns a node that has at least the rows of `window` that pass `condition`, or `window` itself.
    static PlanNode tryRewrite(WindowNode window, Expr condition, Fragmenter fragmenter) {
        RankingSpec spec = window.spec();
        // Across tasks, ranking takes one more MapReduce job than a window does.
        if (!fragmenter.getScheduler().isSingleProcess() || window.functions().size() > 1) {

            return window;
        }
        Expr.ColumnReference result = window.results().getFirst();
        WindowFunction.Kind kind = window.functions().getFirst().kind();
        boolean isRank = kind == WindowFunction.Kind.RANK;
        long limit = findLimit(condition, result);
        if (limit < 1 || (!isRank && kind != WindowFunction.Kind.ROW_NUMBER)) {
            return window;
        }
        WindowPartitions partitions = window.getPartitions(fragmenter);
        if (spec.sortKeys().isEmpty() || areSmall(partitions, limit)) {
            Expr one = new Expr.Literal(LogicalType.NUMBER, "1", result.span());
            return isRank || limit > 1 || spec.partitionKeys().isEmpty()
                    ? window
                    : new ProjectNode(keepFirstRows(partitions), List.of(new Assignment(result, one)));
        }
        RankNode top = RankNode.of(
                window.source(),
                new RankingSpec(
                        spec.partitionKeys(), spec.sortKeys(), spec.tieBreakKeys(), List.of(), limit, isRank, true),
                fragmenter.getAllocator());
        // The first row's rank is also its row number. Later rows may tie, so the window numbers them.
        return isRank || limit == 1
                ? new RankNode(top.source(), top.spec(), result, top.denseRank(), top.position())
                : new WindowNode(top, spec, window.inputs(), window.functions(), window.results());
    }

    /// Returns a node that has at least the rows that `top` keeps of its source.
    static PlanNode reduceSource(RankNode top, Fragmenter fragmenter) {
        RankingSpec spec = top.spec();
        WindowPartitions partitions = new WindowPartitions(top.source(), spec, fragmenter);
        return spec.limit() == 1
                        && !spec.withTies()
                        && spec.validatesColumns()
                        && !spec.partitionKeys().isEmpty()
                        && fragmenter.getScheduler().isSingleProcess()
                        && areSmall(partitions, 1)
                ? keepFirstRows(partitions)
                : top.source();
    }

    private static boolean areSmall(WindowPartitions partitions, long limit) {
        return partitions.findLargeScan() != null && !partitions.hasMeanSizeOfAtLeast(limit * MIN_ROWS_PER_KEPT_ROW);
    }

    private static PlanNode keepFirstRows(WindowPartitions partitions) {
        RankingSpec spec = partitions.spec();
        return new DistinctNode(
                partitions.source(),
                partitions.listGroupKeys(),
                SortKey.concatenate(spec.sortKeys(), spec.tieBreakKeys()));
    }

    /// Returns the greatest value of `column` that can pass `condition`, or [#NO_LIMIT].
    private static long findLimit(Expr condition, Expr.ColumnReference column) {
        if (condition instanceof Expr.Call call
                && call.arguments().size() == 2
                && call.getArgument(0) instanceof Expr.ColumnReference left
                && left.index() == column.index()
                && call.getArgument(1) instanceof Expr.Literal literal
                && literal.type() == LogicalType.NUMBER
                && literal.text().matches("[0-9]{1,9}")) {
            return switch (call.function()) {
                case "=", "<=" -> Long.parseLong(literal.text());
                case "<" -> Long.parseLong(literal.text()) - 1;
                default -> NO_LIMIT;
            };
        }
        return NO_LIMIT;
    }
}
