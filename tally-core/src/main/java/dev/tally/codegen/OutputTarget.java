package dev.tally.codegen;

import dev.tally.exchange.RecordBlock;
import dev.tally.exec.ExecutionContext;
import dev.tally.exec.aggregate.PartialAggregationSink;
import dev.tally.exec.output.DelimitedFormat;
import dev.tally.expression.ExpressionCompiler;
import dev.tally.expression.SortKey;
import dev.tally.format.text.RegularRecords;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// A sort or an output of delimited rows.
final class OutputTarget extends LoopTarget {
    final DelimitedFormat format;

    /// Empty if the rows are written in input order.
    final List<SortKey> sortKeys;

    final Consumer<RecordBlock> sink;

    /// Aggregations that each have one key, and see the same rows.
    final List<PartialAggregationSink> counters;

    OutputTarget(
            DelimitedFormat format,
            List<SortKey> sortKeys,
            Consumer<RecordBlock> sink,
            List<PartialAggregationSink> counters) {
        this.format = format;
        this.sortKeys = sortKeys;
        this.sink = sink;
        this.counters = counters;
    }

    @Override
    @Nullable
    LoopPlan planLoop(RegularRecords records, ExpressionTranslator translator) {
        return records.canCopyFields(format.getDelimiter()) ? new OutputPlanner(translator).plan(this) : null;
    }

    @Override
    BlockConsumer createConsumer(
            CompiledLoop compiled,
            FusedLoop loop,
            RegularRecords records,
            ExpressionCompiler compiler,
            ExecutionContext context,
            long maxBytes) {
        return new RowOutput(
                (OutputPlan) compiled.plan.sink(),
                (OutputLoop) loop,
                this,
                compiled.plan.dictionary(),
                compiler.getCapacity());
    }
}
