package dev.tally.stage;

import dev.tally.exec.SinkOperator;
import dev.tally.exec.aggregate.HashPartitioning;
import dev.tally.exec.window.RankingSpec;
import dev.tally.exec.window.StreamingWindow;
import dev.tally.exec.window.WindowFunction;
import dev.tally.expression.ExpressionCompiler;
import dev.tally.type.LogicalType;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/// Stores rows in their order, with the results of a [StreamingWindow], for a [StageChain.SpooledInput]. One process
/// must read all rows.
///
/// @param layout has the partition keys, the order keys and the input columns
/// @param hasFailed is set if the stored rows lack results
public record StreamingWindowOperator(
        int storedId,
        RankingSpec layout,
        List<LogicalType> types,
        List<WindowFunction> functions,
        AtomicBoolean hasFailed)
        implements StoringOperator {
    @Override
    public HashPartitioning hashing() {
        return HashPartitioning.ONE_PARTITION;
    }

    @Override
    public Function<ExpressionCompiler, SinkOperator> open(StageContext context) {
        return new StreamingWindow(
                layout,
                types,
                functions,
                context.capacity(),
                context.records(),
                context.getResources(),
                rowCount -> context.task().statistics().addStoredRows(storedId, rowCount),
                hasFailed)::createSink;
    }
}
