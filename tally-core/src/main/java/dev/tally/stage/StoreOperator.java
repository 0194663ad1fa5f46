package dev.tally.stage;

import dev.tally.exec.SinkOperator;
import dev.tally.exec.aggregate.DuplicateFilter;
import dev.tally.exec.aggregate.HashPartitioning;
import dev.tally.exec.join.HashRecordSink;
import dev.tally.exec.join.HashRecordWriter;
import dev.tally.exec.join.KeyRouting;
import dev.tally.expression.ExpressionCompiler;
import dev.tally.expression.SortKey;
import dev.tally.sql.Expr;
import java.util.List;
import java.util.function.Function;

/// Stores rows for a later chain. A record's payload is `columns`.
///
/// @param joinKeys empty, or the keys by whose hash the rows are partitioned; their encoding precedes the
/// columns
/// @param order the record's key
public record StoreOperator(
        int storedId,
        HashPartitioning hashing,
        KeyRouting routing,
        List<Expr> joinKeys,
        List<SortKey> order,
        List<Expr> columns)
        implements StoringOperator {

    @Override
    public Function<ExpressionCompiler, SinkOperator> open(StageContext context) {
        return compiler -> new HashRecordSink(
                compiler,
                joinKeys,
                order,
                columns,
                new HashRecordWriter(hashing, routing, context.records(), context.capacity(), context.budget()),
                routing.dropsDuplicates() ? new DuplicateFilter(context.capacity(), context.budget()) : null,
                (rowCount, frequentKeys) -> {
                    context.task().statistics().addStoredRows(storedId, rowCount);
                    context.task().statistics().getFrequentKeys(storedId).merge(frequentKeys);
                });
    }
}
