package dev.tally.exec.window;

import dev.tally.exchange.BlockSink;
import dev.tally.exchange.EncodedRecords;
import dev.tally.exchange.PartitionedWriter;
import dev.tally.exec.SinkOperator;
import dev.tally.exec.aggregate.HashPartitioning;
import dev.tally.expression.ExpressionCompiler;
import dev.tally.expression.ExpressionEvaluator;
import dev.tally.hash.KeyHasher;
import dev.tally.memory.MemoryBudget;
import dev.tally.sql.Expr;
import dev.tally.vector.BytesVector;
import dev.tally.vector.SelectionVector;
import java.util.ArrayList;
import java.util.List;

/// Writes rows as window records, to the partitions of their partition keys' hashes. See [SortedRunBuilder].
public final class WindowSink implements SinkOperator {
    private final RankingKeyEncoder keys;
    private final List<ExpressionEvaluator> columns = new ArrayList<>();
    private final EncodedRecords records;
    private final BytesVector partitionKeys;
    private final KeyHasher hasher;
    private final int partitionCount;
    private final PartitionedWriter writer;

    public WindowSink(
            ExpressionCompiler compiler,
            RankingSpec spec,
            HashPartitioning hashing,
            BlockSink out,
            MemoryBudget budget) {
        records = new EncodedRecords(compiler.getCapacity());
        keys = new RankingKeyEncoder(compiler, spec, records);
        for (Expr column : spec.payloadColumns()) {
            columns.add(compiler.compile(column));
        }
        partitionKeys = new BytesVector(compiler.getCapacity());
        hasher = new KeyHasher(hashing.seed());
        partitionCount = hashing.partitionCount();
        writer = new PartitionedWriter(out, partitionCount, budget);
    }

    @Override
    public void prepare(SelectionVector rows) {
        keys.encodeRankKeys(rows);
        for (ExpressionEvaluator column : columns) {
            column.evaluate(rows);
        }
    }

    @Override
    public void add(SelectionVector rows) {
        keys.finishRecords(columns, rows);
        partitionKeys.shareBytes(records.encoder.encoded);
        System.arraycopy(records.encoder.encoded.offsets, 0, partitionKeys.offsets, 0, rows.getEndIndex());
        System.arraycopy(keys.getPartitionKeyLengths(), 0, partitionKeys.lengths, 0, rows.getEndIndex());
        hasher.assignPartitions(partitionKeys, rows, partitionCount, records.partitions);
        writer.add(records, rows);
    }

    @Override
    public void finish() {
        writer.finish();
    }
}
