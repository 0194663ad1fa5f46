package dev.tally.stage;

import dev.tally.codegen.MergeEmitter;
import dev.tally.exchange.BlockSink;
import dev.tally.exchange.Exchange;
import dev.tally.exec.BatchSource;
import dev.tally.exec.SinkOperator;
import dev.tally.exec.aggregate.AggregationSpec;
import dev.tally.exec.aggregate.FinalAggregationSource;
import dev.tally.exec.aggregate.HashPartitioning;
import dev.tally.exec.aggregate.PartialAggregationSink;
import dev.tally.expression.ExpressionCompiler;
import dev.tally.memory.MemoryBudget;
import dev.tally.vector.SelectionVector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/// Hash aggregation: partial states before the exchange, and finished groups after it.
///
/// @param groupingSets have the same accumulators and number of keys, and their groups never have equal keys
/// @param requiredGroups the keys, as text, of the groups that exist even without rows
public record AggregateOperator(List<AggregationSpec> groupingSets, List<List<String>> requiredGroups)
        implements ExchangeOperator {
    public AggregateOperator(List<AggregationSpec> groupingSets) {
        this(groupingSets, List.of());
    }

    @Override
    public Distribution getDistribution() {
        AggregationSpec grouping = groupingSets.getFirst();
        return new Distribution.Hash(
                grouping.getSectionCount(),
                grouping.keys().isEmpty() && grouping.distinctInputs().isEmpty() ? 1 : Integer.MAX_VALUE,
                true);
    }

    /// Whether there is one group even without rows, which only one task may produce.
    public boolean isGlobal() {
        return groupingSets.getFirst().keys().isEmpty();
    }

    @Override
    public Function<ExpressionCompiler, SinkOperator> open(StageContext context) {
        if (!requiredGroups.isEmpty()) {
            EmptyGroupWriter.writeGroups(groupingSets.getFirst(), requiredGroups, context);
        }
        return compiler ->
                createSink(compiler, groupingSets, context.getHashing(), context.records(), context.budget());
    }

    static SinkOperator createSink(
            ExpressionCompiler compiler,
            List<AggregationSpec> groupings,
            HashPartitioning hashing,
            BlockSink records,
            MemoryBudget budget) {
        List<PartialAggregationSink> sinks = new ArrayList<>();
        for (AggregationSpec grouping : groupings) {
            sinks.add(
                    new PartialAggregationSink(compiler, grouping, hashing, records, budget, MergeEmitter::createLoop));
        }
        return sinks.size() == 1 ? sinks.getFirst() : new CompositeSink(sinks);
    }

    /// Returns the parts of a sink from [#createSink].
    static List<PartialAggregationSink> listPartialSinks(SinkOperator sink) {
        return sink instanceof CompositeSink composite ? composite.sinks() : List.of((PartialAggregationSink) sink);
    }

    @Override
    public BatchSource createSource(Exchange records, StageContext context) {
        return new FinalAggregationSource(
                groupingSets.getFirst(), context.getHashing(), records, context.capacity(), context.getResources());
    }

    private record CompositeSink(List<PartialAggregationSink> sinks) implements SinkOperator {
        @Override
        public void prepare(SelectionVector rows) {
            for (SinkOperator sink : sinks) {
                sink.prepare(rows);
            }
        }

        @Override
        public void add(SelectionVector rows) {
            for (SinkOperator sink : sinks) {
                sink.add(rows);
            }
        }

        @Override
        public void finish() {
            for (SinkOperator sink : sinks) {
                sink.finish();
            }
        }
    }
}
