package dev.tally.exec.window;

import dev.tally.exchange.VectorSerde;
import dev.tally.exec.RankCutoff;
import dev.tally.expression.EmptyStrings;
import dev.tally.expression.ExpressionCompiler;
import dev.tally.expression.ExpressionEvaluator;
import dev.tally.expression.SortKey;
import dev.tally.expression.SortKeyEncoder;
import dev.tally.memory.MemoryBudget;
import dev.tally.sql.Expr;
import dev.tally.type.LogicalType;
import dev.tally.vector.BytesVector;
import dev.tally.vector.RowEncoder;
import dev.tally.vector.SelectionVector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Drops rows that cannot be in the top N before their keys are encoded, if the first sort key is a number or a date.
final class TopNValueFilter {
    /// Null unless there is one partition, and the first sort key is a typed column.
    final @Nullable RankCutoff cutoff;

    private final List<ExpressionEvaluator> partitionValues = new ArrayList<>();
    private final List<SortKeyEncoder> keys;
    private final SortKeyEncoder firstSortKey;
    private final TopScoreTable topScores;
    private final RowEncoder keyEncoder;
    private final long[] scores;

    /// Whether the first batch had one partition key of plain text, which needs no serialization.
    private @Nullable Boolean usesRawKeys;

    private boolean hasScores = true;

    TopNValueFilter(ExpressionCompiler compiler, RankingSpec spec, MemoryBudget budget) {
        for (SortKey key : spec.partitionKeys()) {
            partitionValues.add(compiler.compile(EmptyStrings.escapeKey(compiler, key.value())));
        }
        keys = SortKeyEncoder.of(compiler, spec.partitionKeys());
        keys.addAll(SortKeyEncoder.of(compiler, spec.sortKeys()));
        firstSortKey = keys.get(partitionValues.size());
        topScores = new TopScoreTable(spec, compiler.getCapacity(), budget);
        keyEncoder = new RowEncoder(compiler.getCapacity());
        scores = new long[compiler.getCapacity()];
        cutoff = createCutoff(compiler, spec);
    }

    private @Nullable RankCutoff createCutoff(ExpressionCompiler compiler, RankingSpec spec) {
        for (SortKey key : SortKey.concatenate(spec.sortKeys(), spec.tieBreakKeys())) {
            // Ordering untyped values has errors and warnings of its own.
            if (compiler.compile(key.value()).getType() == LogicalType.UNTYPED) {
                return null;
            }
        }
        SortKey key = spec.sortKeys().getFirst();
        return spec.partitionKeys().isEmpty()
                        && key.value() instanceof Expr.ColumnReference column
                        && !column.type().isText()
                ? new RankCutoff(
                        column,
                        key.descending(),
                        value -> topScores.excludes(SortKeyEncoder.computeScore(value, key.descending())))
                : null;
    }

    boolean isEffective() {
        return hasScores && topScores.isEffective();
    }

    int getPartitionCount() {
        return topScores.getPartitionCount();
    }

    /// Reports the errors and warnings that encoding the keys of `rows` would.
    void prepare(SelectionVector rows) {
        for (SortKeyEncoder key : keys) {
            key.inspect(rows);
        }
    }

    /// @param rows a subset of those of the last [#prepare] call
    SelectionVector filterRows(SelectionVector rows) {
        hasScores = firstSortKey.computeScores(rows, scores);
        BytesVector partitionKeys = hasScores ? encodePartitionKeys(rows) : null;
        return partitionKeys == null ? rows : topScores.filterRows(partitionKeys, rows, scores);
    }

    /// Different notations of one partition's key get different thresholds, which only keeps more rows.
    private @Nullable BytesVector encodePartitionKeys(SelectionVector rows) {
        BytesVector rawKeys = partitionValues.size() == 1
                        && partitionValues.getFirst().evaluate(rows) instanceof BytesVector text
                        && !text.mayHaveLiterals()
                ? text
                : null;
        usesRawKeys = usesRawKeys == null ? rawKeys != null : usesRawKeys;
        if (usesRawKeys) {
            return rawKeys;
        }
        keyEncoder.reset(rows);
        for (ExpressionEvaluator values : partitionValues) {
            VectorSerde.write(values.evaluate(rows), rows, keyEncoder);
        }
        return keyEncoder.encoded;
    }
}
