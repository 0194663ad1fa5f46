package dev.tally.exec.window;

import dev.tally.exchange.EncodedRecords;
import dev.tally.exec.RankCutoff;
import dev.tally.exec.SinkOperator;
import dev.tally.exec.sort.RangePartitionWriter;
import dev.tally.expression.ColumnValidator;
import dev.tally.expression.ExpressionCompiler;
import dev.tally.expression.ExpressionEvaluator;
import dev.tally.memory.MemoryBudget;
import dev.tally.sql.Expr;
import dev.tally.util.FastPath;
import dev.tally.vector.SelectionVector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Encodes rows as the records that a [RankingSpec] describes.
public final class TopNRankingSink implements SinkOperator {
    private final RankingKeyEncoder keys;
    private final List<ExpressionEvaluator> payloadEvaluators = new ArrayList<>();
    private final ColumnValidator validator;
    private final EncodedRecords records;
    private final RangePartitionWriter out;
    private @Nullable TopNBuffer topNBuffer;

    /// Replaces `topNBuffer` when there are too many partition keys.
    private @Nullable TopNPrefixFilter prefixFilter;

    /// Precedes both, while it is effective.
    private @Nullable TopNValueFilter valueFilter;

    public TopNRankingSink(
            ExpressionCompiler compiler, RankingSpec spec, RangePartitionWriter out, MemoryBudget budget) {
        this.out = out;
        for (Expr column : spec.payloadColumns()) {
            payloadEvaluators.add(compiler.compile(column));
        }
        validator = new ColumnValidator(compiler, spec.validatesColumns() ? spec.payloadColumns() : List.of());
        records = new EncodedRecords(compiler.getCapacity());
        keys = new RankingKeyEncoder(compiler, spec, records);
        topNBuffer =
                spec.limit() == RankingSpec.NO_LIMIT ? null : new TopNBuffer(spec, out, compiler.getCapacity(), budget);
        if (ScoreHeaps.isApplicable(spec)) {
            prefixFilter = new TopNPrefixFilter(spec, compiler.getCapacity(), budget);
            valueFilter = FastPath.TOP_N_VALUE_FILTER.tryUse() ? new TopNValueFilter(compiler, spec, budget) : null;
        }
    }

    @Override
    public void prepare(SelectionVector rows) {
        if (valueFilter != null && valueFilter.isEffective()) {
            valueFilter.prepare(rows);
        } else {
            valueFilter = null;
            keys.encodeRankKeys(rows);
        }
        validator.validate(rows);
    }

    @Override
    public void add(SelectionVector inputRows) {
        SelectionVector rows = inputRows;
        if (valueFilter != null) {
            rows = valueFilter.filterRows(rows);
            if (rows.count == 0) {
                return;
            }
            keys.encodeRankKeys(rows);
        }
        rows = filterRows(rows);
        keys.finishRecords(payloadEvaluators, rows);
        if (topNBuffer == null) {
            out.add(records, rows);
        } else {
            topNBuffer.add(records, rows);
        }
    }

    /// Only the buffer can drop more of these rows, by their tie-break keys.
    @Override
    public void addFiltered(SelectionVector rows, int partitionCount) {
        if (topNBuffer != null && topNBuffer.isEffective(partitionCount)) {
            SinkOperator.super.addFiltered(rows, partitionCount);
        } else {
            keys.encodeRankKeys(rows);
            keys.finishRecords(payloadEvaluators, rows);
            out.add(records, rows);
        }
    }

    private SelectionVector filterRows(SelectionVector rows) {
        if (topNBuffer != null) {
            if (topNBuffer.isEffective(valueFilter == null ? 0 : valueFilter.getPartitionCount())) {
                return topNBuffer.filterRows(records.encoder.encoded, keys.getPartitionKeyLengths(), rows);
            }
            topNBuffer.abandon();
            topNBuffer = null;
        }
        if (valueFilter != null) {
            return rows;
        }
        if (prefixFilter != null && prefixFilter.isEffective()) {
            return prefixFilter.filterRows(records.encoder.encoded, keys.getPartitionKeyLengths(), rows);
        }
        prefixFilter = null;
        return rows;
    }

    @Override
    public @Nullable RankCutoff findRankCutoff() {
        return valueFilter == null ? null : valueFilter.cutoff;
    }

    @Override
    public void finish() {
        if (topNBuffer != null) {
            topNBuffer.finish();
        }
        out.finish();
    }
}
