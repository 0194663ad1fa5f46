package dev.tally.exec.window;

import dev.tally.exchange.EncodedRecords;
import dev.tally.exchange.VectorSerde;
import dev.tally.expression.ExpressionCompiler;
import dev.tally.expression.ExpressionEvaluator;
import dev.tally.expression.SortKeyEncoder;
import dev.tally.vector.SelectionVector;
import java.util.List;

/// Encodes rows as the records that a [RankingSpec] describes, in two steps, so that rows can be dropped between
/// them.
public final class RankingKeyEncoder {
    private final List<SortKeyEncoder> partitionKeys;
    private final List<SortKeyEncoder> sortKeys;
    private final List<SortKeyEncoder> tieBreakKeys;
    private final EncodedRecords records;
    private final int[] partitionKeyLengths;
    private final int[] rankKeyLengths;

    public RankingKeyEncoder(ExpressionCompiler compiler, RankingSpec spec, EncodedRecords records) {
        this.records = records;
        partitionKeys = SortKeyEncoder.of(compiler, spec.partitionKeys());
        sortKeys = SortKeyEncoder.of(compiler, spec.sortKeys());
        tieBreakKeys = SortKeyEncoder.of(compiler, spec.tieBreakKeys());
        partitionKeyLengths = new int[compiler.getCapacity()];
        rankKeyLengths = new int[compiler.getCapacity()];
    }

    public int[] getPartitionKeyLengths() {
        return partitionKeyLengths;
    }

    /// Starts each row's record with the keys that rows of one rank share.
    public void encodeRankKeys(SelectionVector rows) {
        records.encoder.reset(rows);
        SortKeyEncoder.encodeAll(partitionKeys, rows, records.encoder);
        records.copyLengths(rows, partitionKeyLengths);
        SortKeyEncoder.encodeAll(sortKeys, rows, records.encoder);
        records.copyLengths(rows, rankKeyLengths);
    }

    /// Appends the tie-break keys and the payload.
    public void finishRecords(List<ExpressionEvaluator> columns, SelectionVector rows) {
        SortKeyEncoder.encodeAll(tieBreakKeys, rows, records.encoder);
        records.finishKeys(rows);
        VectorSerde.writeLengths(partitionKeyLengths, rows, records.encoder);
        VectorSerde.writeLengths(rankKeyLengths, rows, records.encoder);
        for (ExpressionEvaluator column : columns) {
            VectorSerde.write(column.evaluate(rows), rows, records.encoder);
        }
    }
}
