package dev.tally.stage;

import dev.tally.codegen.MergeEmitter;
import dev.tally.exec.SinkOperator;
import dev.tally.exec.aggregate.AggregationSpec;
import dev.tally.exec.aggregate.PartialAggregationSink;
import dev.tally.sql.Expr;
import dev.tally.sql.SourceSpan;
import dev.tally.type.LogicalType;
import dev.tally.vector.BytesVector;
import dev.tally.vector.MaterializedBatch;
import dev.tally.vector.SelectionVector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/// Writes the partial states of groups without rows. Merging such a state changes nothing, so every task may write it.
final class EmptyGroupWriter {
    private static final SourceSpan SPAN = SourceSpan.of("empty group");

    private EmptyGroupWriter() {}

    /// @param groupKeys for each group, the text of each key of `grouping`, which is empty for null
    static void writeGroups(AggregationSpec grouping, List<List<String>> groupKeys, StageContext context) {
        List<Expr> keys = new ArrayList<>();
        while (keys.size() < grouping.keys().size()) {
            keys.add(new Expr.ColumnReference(keys.size(), LogicalType.TEXT, "key", SPAN));
        }
        List<AggregationSpec.AccumulatorSpec> accumulators = new ArrayList<>();
        for (AggregationSpec.AccumulatorSpec accumulator : grouping.accumulators()) {
            accumulators.add(
                    new AggregationSpec.AccumulatorSpec(accumulator.kind(), createIdentity(accumulator.kind())));
        }
        SinkOperator sink = new PartialAggregationSink(
                context.createCompiler(),
                new AggregationSpec(keys, accumulators, List.of(), List.of()),
                context.getHashing(),
                context.records(),
                context.budget(),
                MergeEmitter::createLoop);
        MaterializedBatch batch =
                new MaterializedBatch(Collections.nCopies(keys.size(), LogicalType.TEXT), context.capacity());
        for (List<String> key : groupKeys) {
            batch.clearText();
            for (int channel = 0; channel < key.size(); channel++) {
                ((BytesVector) batch.columns[channel]).set(0, key.get(channel));
            }
            SelectionVector rows = batch.selectFirst(1);
            sink.prepare(rows);
            sink.add(rows);
        }
        sink.finish();
    }

    private static Expr createIdentity(AggregationSpec.AccumulatorKind kind) {
        if (kind == AggregationSpec.AccumulatorKind.COUNT) {
            return new Expr.Literal(LogicalType.NUMBER, "0", SPAN);
        }
        return kind.getStateType().isText() ? new Expr.Null(SPAN) : Expr.createCall("number", new Expr.Null(SPAN));
    }
}
