package dev.tally.codegen;

import dev.tally.exec.ExecutionContext;
import dev.tally.exec.SinkOperator;
import dev.tally.exec.window.RankingSpec;
import dev.tally.expression.ExpressionCompiler;
import dev.tally.format.text.RegularRecords;
import org.jspecify.annotations.Nullable;

/// A sink that needs only the top rows of each partition, in any order.
final class TopNTarget extends LoopTarget {
    private final RankingSpec ranking;
    private final SinkOperator sink;

    TopNTarget(RankingSpec ranking, SinkOperator sink) {
        this.ranking = ranking;
        this.sink = sink;
    }

    @Override
    @Nullable
    LoopPlan planLoop(RegularRecords records, ExpressionTranslator translator) {
        if (!translator.canDecodeValues()) {
            return null;
        }
        LoopPlan firstRows = FirstRowReader.plan(ranking, translator);
        return firstRows != null ? firstRows : new TopNPlanner(translator).plan(ranking);
    }

    @Override
    BlockConsumer createConsumer(
            CompiledLoop compiled,
            FusedLoop loop,
            RegularRecords records,
            ExpressionCompiler compiler,
            ExecutionContext context,
            long maxBytes) {
        DecodedBatch batch = new DecodedBatch(records, compiler.getCapacity());
        if (!(compiled.plan.sink() instanceof TopNPlan plan)) {
            FirstRowReader reader = new FirstRowReader(compiled.plan.keys(), sink, batch);
            return new GroupAggregator(compiled, (AggregationLoop) loop, reader, context, maxBytes);
        }
        CandidateLog log = new CandidateLog(plan, sink, batch, maxBytes / 2);
        return new TopNFilter(plan, (TopNLoop) loop, log, maxBytes / 2);
    }
}
