package dev.tally.stage;

import dev.tally.concurrent.WorkerGroup;
import dev.tally.exchange.Exchange;
import dev.tally.exchange.PartitionBuffer;
import dev.tally.exec.BatchConsumer;
import dev.tally.exec.BatchSource;
import dev.tally.exec.ExecutionContext;
import dev.tally.exec.SinkOperator;
import dev.tally.exec.aggregate.HashPartitioning;
import dev.tally.exec.join.HashRecordSink;
import dev.tally.exec.join.HashRecordWriter;
import dev.tally.exec.join.JoinSpec;
import dev.tally.exec.join.KeyRouting;
import dev.tally.exec.join.PartitionJoiner;
import dev.tally.expression.ExpressionCompiler;
import dev.tally.sql.Expr;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongConsumer;

/// Partitions the left rows as the stored right rows are partitioned, and joins each pair of partitions.
///
/// @param keys empty if `columns` start with the encoded key
/// @param columns the filter flag, which is always true, followed by the left columns
public record PartitionedJoinOperator(
        JoinSpec spec, int storedId, HashPartitioning hashing, List<Expr> keys, List<Expr> columns)
        implements ExchangeOperator {
    @Override
    public Distribution getDistribution() {
        return new Distribution.CoPartitioned(storedId, hashing);
    }

    @Override
    public Function<ExpressionCompiler, SinkOperator> open(StageContext context) {
        KeyRouting routing = new KeyRouting(spec.skew().left(), spec.skew().right(), false);
        return compiler -> new HashRecordSink(
                compiler,
                keys,
                List.of(),
                columns,
                new HashRecordWriter(hashing, routing, context.records(), context.capacity(), context.budget()),
                null,
                null);
    }

    @Override
    public BatchSource createSource(Exchange records, StageContext context) {
        List<PartitionBuffer> left = records.getPartitions();
        List<PartitionBuffer> right =
                context.task().storedExchanges().apply(storedId).getPartitions();
        ExecutionContext resources = context.getResources();
        LongConsumer progress = resources.createProgressReporter(
                "joining", PartitionBuffer.sealAndGetTotalBytes(left) + PartitionBuffer.sealAndGetTotalBytes(right));
        return (consumers, _) ->
                WorkerGroup.forEach(resources.budget().threads(), left.size(), () -> new WorkerGroup.Worker() {
                    private final BatchConsumer consumer = consumers.get();
                    private final PartitionJoiner joiner =
                            new PartitionJoiner(spec, context.capacity(), resources, consumer);

                    @Override
                    public void process(int index) {
                        joiner.join(left.get(index), right.get(index), hashing, index);
                        progress.accept(left.get(index).getSizeInBytes()
                                + right.get(index).getSizeInBytes());
                    }

                    @Override
                    public void finish() {
                        consumer.finish();
                        context.task().statistics().getJoin(spec.id()).merge(joiner.getStatistics());
                    }
                });
    }
}
