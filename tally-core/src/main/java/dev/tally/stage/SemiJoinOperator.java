package dev.tally.stage;

import dev.tally.exec.SinkOperator;
import dev.tally.exec.join.JoinSpec;
import dev.tally.exec.join.JoinStatistics;
import dev.tally.exec.join.JoinTable;
import dev.tally.exec.join.SemiJoinFilter;
import dev.tally.expression.ExpressionCompiler;
import dev.tally.sql.Expr;
import java.util.List;
import java.util.function.Function;

/// Drops the rows that fail a semi or anti join to all the stored rows. The later branches of its pipeline see the
/// others.
///
/// @param seed that of the stored rows' hash partitioning
public record SemiJoinOperator(JoinSpec spec, int storedId, long seed, List<Expr> keys) implements Operator {
    @Override
    public Function<ExpressionCompiler, SinkOperator> open(StageContext context) {
        JoinTable table = BroadcastJoinOperator.buildTable(spec, storedId, seed, context);
        JoinStatistics statistics = context.task().statistics().getJoin(spec.id());
        return compiler -> new SemiJoinFilter(compiler, keys, spec.type(), table, statistics);
    }
}
