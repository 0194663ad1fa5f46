package dev.tally.stage;

import dev.tally.codegen.FusedPipeline;
import dev.tally.codegen.FusedSortSink;
import dev.tally.codegen.LoopRegistry;
import dev.tally.codegen.LoopTarget;
import dev.tally.exec.BatchConsumer;
import dev.tally.exec.SinkOperator;
import dev.tally.exec.aggregate.PartialAggregationSink;
import dev.tally.exec.join.SemiJoinFilter;
import dev.tally.expression.ExpressionCompiler;
import dev.tally.sql.Expr;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Filters and operators over one batch layout. Each branch sees the rows that pass its filters, all earlier ones, and
/// each earlier [SemiJoinOperator].
///
/// @param origins columns that identify the input rows of a joined row, for reporting an error in it
public record PipelineSpec(List<Branch> branches, List<Expr> origins) implements Serializable {
    public record Branch(List<Expr> filters, Operator operator) implements Serializable {}

    /// Returns the factory of each thread's pipeline.
    ///
    /// @param readsTable whether the source is a table scan, which reports the rows that have errors
    Supplier<BatchConsumer> open(StageContext context, boolean readsTable) {
        List<Function<ExpressionCompiler, SinkOperator>> sinkFactories = new ArrayList<>();
        for (Branch branch : branches) {
            sinkFactories.add(branch.operator().open(context));
        }
        List<List<Expr>> loopFilters = new ArrayList<>();
        for (Branch branch : branches.subList(0, countLeadingJoins() + 1)) {
            loopFilters.add(branch.filters());
        }
        LoopRegistry loops = new LoopRegistry(loopFilters);
        return () -> {
            ExpressionCompiler compiler = context.createCompiler();
            if (readsTable && context.scansColumnarFiles()) {
                compiler.useDictionaries();
            }
            List<Pipeline.Branch> compiled = new ArrayList<>();
            for (int index = 0; index < branches.size(); index++) {
                SinkOperator sink = sinkFactories.get(index).apply(compiler);
                compiled.add(new Pipeline.Branch(
                        compiler,
                        branches.get(index).filters(),
                        readsTable ? sink : FusedSortSink.wrap(sink, compiler)));
            }
            return new Pipeline(
                    compiler,
                    compiled,
                    readsTable ? null : new RowErrorHandler(compiler, origins, context),
                    context.task().statistics().getWarningCollector(),
                    context.chain().input() instanceof StageChain.TableInput table && table.isAggregated(),
                    readsTable ? createFusedPipeline(loops, compiler, compiled, context) : null);
        };
    }

    private int countLeadingJoins() {
        int count = 0;
        while (branches.get(count).operator() instanceof SemiJoinOperator) {
            count++;
        }
        return count;
    }

    private @Nullable FusedPipeline createFusedPipeline(
            LoopRegistry loops, ExpressionCompiler compiler, List<Pipeline.Branch> compiled, StageContext context) {
        List<SemiJoinFilter> joins = new ArrayList<>();
        for (Pipeline.Branch branch : compiled.subList(0, countLeadingJoins())) {
            joins.add((SemiJoinFilter) branch.getSink());
        }
        List<PartialAggregationSink> counters = new ArrayList<>();
        for (int index = joins.size(); index + 1 < branches.size(); index++) {
            if (!(branches.get(index).operator() instanceof CounterOperator)
                    || !branches.get(index + 1).filters().isEmpty()) {
                return null;
            }
            counters.addAll(
                    AggregateOperator.listPartialSinks(compiled.get(index).getSink()));
        }
        LoopTarget target = LoopTarget.find(
                compiled.getLast().getSink(), branches.getLast().operator().describeRequiredRows(), counters);
        return target == null
                ? null
                : new FusedPipeline(
                        loops,
                        compiler,
                        joins,
                        target,
                        context.getResources(),
                        context.budget().getHashTableBytes());
    }
}
