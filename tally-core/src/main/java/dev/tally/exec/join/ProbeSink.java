package dev.tally.exec.join;

import dev.tally.exec.BatchConsumer;
import dev.tally.exec.SinkOperator;
import dev.tally.exec.aggregate.GroupKeyEncoder;
import dev.tally.expression.ColumnValidator;
import dev.tally.expression.ExpressionCompiler;
import dev.tally.expression.ExpressionEvaluator;
import dev.tally.sql.Expr;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.SelectionVector;
import java.util.ArrayList;
import java.util.List;

/// One thread of a broadcast join.
public final class ProbeSink implements SinkOperator {
    /// Joins the streamed rows to a table.
    public interface Probe {
        /// Joins one batch.
        ///
        /// @param filter whether each streamed row passes the join's filter
        void probe(BytesVector keys, JoinColumns columns, DecimalVector filter, SelectionVector rows);

        /// Emits any remaining rows, and returns this thread's statistics.
        JoinStatistics finish();
    }

    private final GroupKeyEncoder keyEncoder;
    private final ExpressionEvaluator filter;
    private final List<ExpressionEvaluator> evaluators = new ArrayList<>();
    private final ColumnValidator validator;
    private final Probe probe;
    private final BatchConsumer downstream;
    private final JoinStatistics statistics;
    private BytesVector keys = new BytesVector(0);

    /// Creates a sink whose `probe` emits to `downstream`.
    ///
    /// @param statistics receives this thread's counts at the end
    public ProbeSink(
            ExpressionCompiler compiler,
            List<Expr> keys,
            Expr filter,
            List<Expr> columns,
            Probe probe,
            BatchConsumer downstream,
            JoinStatistics statistics) {
        keyEncoder = new GroupKeyEncoder(compiler, keys);
        this.filter = compiler.compileCondition(filter);
        for (Expr column : columns) {
            evaluators.add(compiler.compile(column));
        }
        validator = new ColumnValidator(compiler, columns);
        this.probe = probe;
        this.downstream = downstream;
        this.statistics = statistics;
    }

    @Override
    public void prepare(SelectionVector rows) {
        keys = keyEncoder.encodeForJoin(rows);
        filter.evaluate(rows);
        validator.validate(rows);
    }

    @Override
    public void add(SelectionVector rows) {
        probe.probe(
                keys,
                (channel, selected) -> evaluators.get(channel).evaluate(selected),
                filter.evaluateDecimal(rows),
                rows);
    }

    @Override
    public void emitOutput() {
        downstream.emitOutput();
    }

    @Override
    public void processEmittedOutput() {
        downstream.processEmittedOutput();
    }

    @Override
    public void finish() {
        statistics.merge(probe.finish());
        downstream.finish();
    }
}
