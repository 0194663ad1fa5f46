package dev.tally.codegen;

import dev.tally.exec.ExecutionContext;
import dev.tally.exec.SinkOperator;
import dev.tally.exec.aggregate.PartialAggregationSink;
import dev.tally.exec.output.DelimitedFormat;
import dev.tally.exec.output.OrderedOutputSink;
import dev.tally.exec.sort.SortSink;
import dev.tally.exec.window.RankingSpec;
import dev.tally.exec.window.ScoreHeaps;
import dev.tally.expression.ExpressionCompiler;
import dev.tally.format.text.RegularRecords;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One thread's sinks, which a generated loop can fill in place of the vectorized path.
public abstract sealed class LoopTarget permits AggregationTarget, OutputTarget, TopNTarget {
    /// Returns the target for a pipeline's last sink and its counters, or null if no loop can fill them.
    ///
    /// @param ranking describes the only rows that `sink` needs, or is null if it needs all
    public static @Nullable LoopTarget find(
            SinkOperator sink, @Nullable RankingSpec ranking, List<PartialAggregationSink> counters) {
        if (sink instanceof SortSink sort && sort.getPayloadWriter() instanceof DelimitedFormat format) {
            return new OutputTarget(format, sort.getKeys(), sort::add, counters);
        }
        if (sink instanceof OrderedOutputSink ordered && ordered.getFormat() instanceof DelimitedFormat format) {
            return new OutputTarget(format, List.of(), ordered::add, counters);
        }
        if (!counters.isEmpty()) {
            return null;
        }
        if (sink instanceof PartialAggregationSink aggregation) {
            return AggregationTarget.isSupported(aggregation.getStateSpec())
                    ? new AggregationTarget(aggregation)
                    : null;
        }
        return ranking != null && ScoreHeaps.isApplicable(ranking) ? new TopNTarget(ranking, sink) : null;
    }

    boolean isReady() {
        return true;
    }

    /// Returns null if no loop can take `records` to the sinks.
    abstract @Nullable LoopPlan planLoop(RegularRecords records, ExpressionTranslator translator);

    /// @param loop an instance of a loop that [#planLoop] planned
    /// @param maxBytes the limit for the consumer's tables and buffers
    abstract BlockConsumer createConsumer(
            CompiledLoop compiled,
            FusedLoop loop,
            RegularRecords records,
            ExpressionCompiler compiler,
            ExecutionContext context,
            long maxBytes);
}
