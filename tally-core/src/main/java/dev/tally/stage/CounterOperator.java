package dev.tally.stage;

import dev.tally.exchange.BlockSink;
import dev.tally.exec.SinkOperator;
import dev.tally.exec.aggregate.AggregationSpec;
import dev.tally.exec.aggregate.HashPartitioning;
import dev.tally.expression.ExpressionCompiler;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;

/// The partial aggregation of one counter. Its records are merged when the job has ended.
///
/// @param groupings each has one key and a count, so their records merge
public record CounterOperator(int counterIndex, List<AggregationSpec> groupings) implements Operator {
    @Override
    public Function<ExpressionCompiler, SinkOperator> open(StageContext context) {
        HashPartitioning hashing =
                new HashPartitioning(ThreadLocalRandom.current().nextLong(), 1, true);
        BlockSink records = context.task().counterRecords().selectPartition(counterIndex);
        return compiler -> AggregateOperator.createSink(compiler, groupings, hashing, records, context.budget());
    }
}
