package dev.tally.stage;

import dev.tally.exchange.Exchange;
import dev.tally.exec.BatchSource;
import dev.tally.exec.SinkOperator;
import dev.tally.exec.window.RankingSpec;
import dev.tally.exec.window.WindowFunction;
import dev.tally.exec.window.WindowSink;
import dev.tally.exec.window.WindowSource;
import dev.tally.expression.ExpressionCompiler;
import dev.tally.type.LogicalType;
import java.util.List;
import java.util.function.Function;

/// Computes window functions that share a partitioning and an order.
///
/// @param layout has the partition keys, the order keys, the tie-break and the input columns
public record WindowOperator(RankingSpec layout, List<LogicalType> types, List<WindowFunction> functions)
        implements ExchangeOperator {
    static Distribution createDistribution(RankingSpec layout) {
        return new Distribution.Hash(1, layout.partitionKeys().isEmpty() ? 1 : Integer.MAX_VALUE, false);
    }

    @Override
    public Distribution getDistribution() {
        return createDistribution(layout);
    }

    @Override
    public Function<ExpressionCompiler, SinkOperator> open(StageContext context) {
        return compiler -> new WindowSink(compiler, layout, context.getHashing(), context.records(), context.budget());
    }

    @Override
    public BatchSource createSource(Exchange records, StageContext context) {
        return new WindowSource(types, functions, records.getPartitions(), context.capacity(), context.getResources());
    }
}
