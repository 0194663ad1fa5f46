package dev.tally.stage;

import static java.util.Objects.requireNonNull;

import dev.tally.codegen.FusedPipeline;
import dev.tally.exec.BatchConsumer;
import dev.tally.exec.RankCutoff;
import dev.tally.exec.SinkOperator;
import dev.tally.exec.join.SemiJoinFilter;
import dev.tally.expression.ExpressionCompiler;
import dev.tally.expression.ExpressionEvaluator;
import dev.tally.expression.FailureTests;
import dev.tally.sql.Expr;
import dev.tally.vector.RowBatch;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.WarningCollector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One thread's instance of a [PipelineSpec]. No sink receives a row until all have evaluated it without error.
final class Pipeline implements BatchConsumer {
    static final class Branch {
        private final ExpressionEvaluator[] filters;
        private final SinkOperator sink;
        private final int[][] scratch;
        private @Nullable SelectionVector selected;

        Branch(ExpressionCompiler compiler, List<Expr> conditions, SinkOperator sink) {
            this.sink = sink;
            filters = new ExpressionEvaluator[conditions.size()];
            Arrays.setAll(filters, index -> compiler.compileCondition(conditions.get(index)));
            scratch = new int[filters.length + 1][compiler.getCapacity()];
        }

        SinkOperator getSink() {
            return sink;
        }

        private SelectionVector prepare(SelectionVector input) {
            SelectionVector rows = input;
            for (int index = 0; index < filters.length && rows.count > 0; index++) {
                rows = filters[index].selectTrue(rows, scratch[index]);
            }
            if (rows.count > 0) {
                sink.prepare(rows);
            }
            selected = rows;
            return rows.count > 0 && sink instanceof SemiJoinFilter join ? join.getSelectedRows() : rows;
        }

        private void add() {
            SelectionVector rows = requireNonNull(selected).selectValid(scratch[filters.length]);
            if (rows.count > 0) {
                sink.add(rows);
            }
        }
    }

    private final ExpressionCompiler compiler;
    private final List<Branch> branches;
    private final @Nullable RowErrorHandler errorHandler;
    private final WarningCollector warnings;
    private final boolean isAggregated;
    private final @Nullable FusedPipeline fusedPipeline;

    /// @param errorHandler null if the source reports the rows that have errors
    /// @param isAggregated whether a row of totals that passes the filters would be counted twice
    Pipeline(
            ExpressionCompiler compiler,
            List<Branch> branches,
            @Nullable RowErrorHandler errorHandler,
            WarningCollector warnings,
            boolean isAggregated,
            @Nullable FusedPipeline fusedPipeline) {
        this.fusedPipeline = fusedPipeline;
        this.isAggregated = isAggregated;
        this.compiler = compiler;
        this.branches = branches;
        this.errorHandler = errorHandler;
        this.warnings = warnings;
    }

    @Override
    public void accept(SelectionVector input) {
        SelectionVector rows = input;
        for (Branch branch : branches) {
            rows = branch.prepare(rows);
        }
        input.batch.checkTotalRows(requireNonNull(branches.getFirst().selected), isAggregated);
        for (Branch branch : branches) {
            branch.add();
        }
        if (fusedPipeline != null) {
            fusedPipeline.populateCaches(input);
        }
        if (errorHandler != null && input.batch.hasErrors()) {
            errorHandler.report(input);
        }
    }

    @Override
    public int consumeInPlace(RowBatch source) {
        return fusedPipeline == null ? 0 : fusedPipeline.consume(source);
    }

    /// Which rows are omitted depends on timing, so none may be counted, or cause an error or a warning.
    @Override
    public @Nullable RankCutoff findRankCutoff() {
        RankCutoff cutoff = branches.size() == 1 ? branches.getFirst().sink.findRankCutoff() : null;
        return cutoff == null || FailureTests.mayReportRows(compiler) ? null : cutoff;
    }

    @Override
    public void emitOutput() {
        if (errorHandler == null || !errorHandler.hasFatalRow()) {
            for (Branch branch : branches) {
                branch.sink.emitOutput();
            }
        }
    }

    @Override
    public void processEmittedOutput() {
        branches.getLast().sink.processEmittedOutput();
    }

    @Override
    public void finish() {
        if (fusedPipeline != null) {
            fusedPipeline.finish();
        }
        for (Branch branch : branches) {
            branch.sink.finish();
        }
        if (errorHandler != null) {
            errorHandler.finish();
        }
        warnings.merge(compiler.getWarningCollector());
    }
}
