package dev.tally.stage;

import dev.tally.exchange.Exchange;
import dev.tally.exec.BatchSource;
import dev.tally.exec.SinkOperator;
import dev.tally.exec.window.PivotSource;
import dev.tally.exec.window.PivotSpec;
import dev.tally.exec.window.RankingSpec;
import dev.tally.exec.window.WindowSink;
import dev.tally.expression.ExpressionCompiler;
import java.util.function.Function;

/// Collects the groups of each output row in one window partition, and emits them as one row.
public record PivotOperator(RankingSpec layout, PivotSpec spec) implements ExchangeOperator {
    @Override
    public Distribution getDistribution() {
        return WindowOperator.createDistribution(layout);
    }

    @Override
    public Function<ExpressionCompiler, SinkOperator> open(StageContext context) {
        return compiler -> new WindowSink(compiler, layout, context.getHashing(), context.records(), context.budget());
    }

    @Override
    public BatchSource createSource(Exchange records, StageContext context) {
        return new PivotSource(spec, records.getPartitions(), context.capacity(), context.getResources());
    }
}
