package dev.tally.stage;

import dev.tally.exchange.PartitionBuffer;
import dev.tally.exec.BatchConsumer;
import dev.tally.exec.SinkOperator;
import dev.tally.exec.join.JoinProbe;
import dev.tally.exec.join.JoinSpec;
import dev.tally.exec.join.JoinStatistics;
import dev.tally.exec.join.JoinTable;
import dev.tally.exec.join.JoinTableBuilder;
import dev.tally.exec.join.ProbeSink;
import dev.tally.exec.join.ReversedJoinProbe;
import dev.tally.expression.ExpressionCompiler;
import dev.tally.sql.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/// Probes a hash table of all the stored rows, and passes the joined rows on in order, without an exchange.
///
/// @param seed that of the stored rows' hash partitioning
/// @param filter a streamed row that fails it matches nothing
/// @param isReversed whether the table has the join's left rows, which `spec` then describes as the right ones
public record BroadcastJoinOperator(
        JoinSpec spec,
        int storedId,
        long seed,
        List<Expr> keys,
        Expr filter,
        List<Expr> columns,
        boolean isReversed,
        PipelineSpec downstream)
        implements Operator {
    @Override
    public Function<ExpressionCompiler, SinkOperator> open(StageContext context) {
        JoinTable table = buildTable(spec, storedId, seed, context);
        Supplier<BatchConsumer> consumers = downstream.open(context, false);
        JoinStatistics statistics = context.task().statistics().getJoin(spec.id());
        if (isReversed) {
            statistics.recordLeftTable(table);
        }
        ReversedJoinProbe.Group group = isReversed ? new ReversedJoinProbe.Group(table) : null;
        return compiler -> {
            BatchConsumer consumer = consumers.get();
            ProbeSink.Probe probe = group != null
                    ? new ReversedJoinProbe(spec, table, group, compiler.getCapacity(), consumer)
                    : new JoinProbe(spec, table, compiler.getCapacity(), consumer);
            return new ProbeSink(compiler, keys, filter, columns, probe, consumer, statistics);
        };
    }

    static JoinTable buildTable(JoinSpec spec, int storedId, long seed, StageContext context) {
        List<List<Long>> partitionBlocks = new ArrayList<>();
        for (PartitionBuffer partition :
                context.task().storedExchanges().apply(storedId).getPartitions()) {
            partition.seal();
            partitionBlocks.add(PartitionBuffer.listBlocks(List.of(partition)));
        }
        return new JoinTableBuilder(
                        spec, partitionBlocks, context.getResources().store())
                .build(seed, context.budget().threads());
    }
}
