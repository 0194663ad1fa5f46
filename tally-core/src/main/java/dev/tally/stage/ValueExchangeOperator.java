package dev.tally.stage;

import dev.tally.concurrent.WorkerGroup;
import dev.tally.exchange.Exchange;
import dev.tally.exchange.PartitionBuffer;
import dev.tally.exec.BatchSource;
import dev.tally.exec.SinkOperator;
import dev.tally.expression.ExpressionCompiler;
import java.util.List;
import java.util.function.Function;

/// Adds up the counts of each column's equal values. The first section of its exchange has the states of
/// `aggregation`. The second has the numbers of each [NumberCountWriter], which cost half as much as text.
public record ValueExchangeOperator(AggregateOperator aggregation, int columnCount) implements ExchangeOperator {
    @Override
    public Distribution getDistribution() {
        return new Distribution.Hash(2, Integer.MAX_VALUE, true);
    }

    @Override
    public Function<ExpressionCompiler, SinkOperator> open(StageContext context) {
        return aggregation.open(context);
    }

    @Override
    public BatchSource createSource(Exchange records, StageContext context) {
        BatchSource texts = aggregation.createSource(records, context);
        int partitionCount = context.getHashing().partitionCount();
        List<PartitionBuffer> partitions = records.getPartitions().subList(partitionCount, 2 * partitionCount);
        return (consumers, ordered) -> {
            PartitionBuffer.sealAll(partitions);
            WorkerGroup.forEach(
                    context.budget().threads(),
                    partitionCount,
                    () -> new NumberCountMerger(partitions, columnCount, consumers.get(), context));
            texts.run(consumers, ordered);
        };
    }
}
