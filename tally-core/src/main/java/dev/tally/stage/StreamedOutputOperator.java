package dev.tally.stage;

import static java.util.Objects.requireNonNull;

import dev.tally.exec.SinkOperator;
import dev.tally.exec.output.OrderedOutputSink;
import dev.tally.exec.output.OutputWriter;
import dev.tally.expression.ExpressionCompiler;
import java.util.function.Function;

/// Formats rows that are already in order, and writes them as they come.
public record StreamedOutputOperator(OutputProjection projection) implements StageOutput {
    @Override
    public Function<ExpressionCompiler, SinkOperator> open(StageContext context) {
        OutputWriter destination = requireNonNull(context.destination());
        return compiler -> new OrderedOutputSink(
                projection.createFormat(compiler),
                context.capacity(),
                destination,
                context.task().statistics().getWrittenRowCount(),
                context.getResources().store());
    }
}
