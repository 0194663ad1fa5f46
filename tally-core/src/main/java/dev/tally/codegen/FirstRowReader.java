package dev.tally.codegen;

import dev.tally.exec.SinkOperator;
import dev.tally.exec.window.RankingSpec;
import dev.tally.expression.RowFunctions;
import dev.tally.expression.SortKey;
import dev.tally.format.io.Chunk;
import dev.tally.sql.Expr;
import dev.tally.util.DontInline;
import dev.tally.util.FastPath;
import dev.tally.vector.BytesVector;
import dev.tally.vector.SelectionVector;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Passes the first row of each raw key to a sink that needs no other. If the keys are all that the sink reads, as with
/// `--distinct`, finding those rows is an aggregation whose only state is the least position.
final class FirstRowReader implements Consumer<WordHashTable> {
    private final List<LoopPlan.Key> keys;
    private final SinkOperator sink;
    private final DecodedBatch batch;
    private final Chunk[] lines;
    private final BytesVector[] values;

    FirstRowReader(List<LoopPlan.Key> keys, SinkOperator sink, DecodedBatch batch) {
        this.keys = keys;
        this.sink = sink;
        this.batch = batch;
        lines = new Chunk[keys.size()];
        values = new BytesVector[keys.size()];
        for (int index = 0; index < keys.size(); index++) {
            lines[index] = new Chunk();
            values[index] = new BytesVector(batch.getCapacity());
        }
    }

    /// Returns null unless `spec` needs only the first row of each combination of some columns, and only those columns.
    static @Nullable LoopPlan plan(RankingSpec spec, ExpressionTranslator translator) {
        SortKey order = spec.sortKeys().getFirst();
        if (spec.limit() != 1
                || spec.sortKeys().size() + spec.tieBreakKeys().size() != 1
                || order.descending()
                || RowFunctions.getPositionBytes(order.value()) == 0) {
            return null;
        }
        List<LoopPlan.Key> keys = new ArrayList<>();
        BitSet keyColumns = new BitSet();
        for (SortKey key : spec.partitionKeys()) {
            if (!(key.findGroupKey() instanceof Expr.ColumnReference column
                    && translator.translateKey(column) instanceof LoopPlan.FieldKey field)) {
                return null;
            }
            keys.add(field);
            keyColumns.set(column.index());
        }
        for (Expr input : spec.payloadColumns()) {
            if (!(input instanceof Expr.ColumnReference column && keyColumns.get(column.index()))
                    && RowFunctions.getPositionBytes(input) == 0) {
                return null;
            }
        }
        int keyWordCount = LoopPlan.countWords(keys);
        AggregationPlan.State leastPosition = new AggregationPlan.State(
                AggregationPlan.StateKind.MIN, NullableNode.ofPresent(Node.Position.INSTANCE), null);
        return keyWordCount == 0 || keyWordCount > LoopPlan.MAX_KEY_WORDS
                ? null
                : translator.createPlan(
                        keys, new AggregationPlan(keyWordCount, List.of(leastPosition), List.of(), List.of(), true));
    }

    @Override
    public void accept(WordHashTable groups) {
        FastPath.GENERATED_DISTINCT.recordUse();
        for (int first = 0; first < groups.size(); first += batch.getCapacity()) {
            passBatch(groups, groups.getEntry(first), Math.min(batch.getCapacity(), groups.size() - first));
        }
    }

    @DontInline
    private void passBatch(WordHashTable groups, int firstWord, int count) {
        batch.clear();
        SelectionVector rows = batch.selectFirst(count);
        int word = firstWord;
        for (int index = 0; index < keys.size(); index++) {
            batch.decodeWords((LoopPlan.FieldKey) keys.get(index), groups, word, lines[index], rows, values[index]);
            word += keys.get(index).getWordCount();
        }
        for (int row = 0; row < count; row++) {
            batch.positions[row] = AggregationPlan.EXTREMUM_BIAS - groups.entries[word + row * groups.entryWordCount];
        }
        sink.addFiltered(rows, groups.size());
    }
}
