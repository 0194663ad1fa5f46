package dev.tally.exec.join;

import static java.util.Objects.requireNonNull;

import dev.tally.JoinType;
import dev.tally.exec.SinkOperator;
import dev.tally.exec.aggregate.GroupKeyEncoder;
import dev.tally.expression.ExpressionCompiler;
import dev.tally.hash.KeyHasher;
import dev.tally.sql.Expr;
import dev.tally.type.LogicalType;
import dev.tally.util.DontInline;
import dev.tally.vector.BytesVector;
import dev.tally.vector.SelectionVector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One thread of a broadcast semi or anti join. It only narrows the selection of a batch, so the later operators read
/// the same columns as without it.
public final class SemiJoinFilter implements SinkOperator {
    private final List<Expr> keyExpressions;
    private final GroupKeyEncoder keyEncoder;
    private final JoinTable table;
    private final KeyHasher hasher;
    private final JoinLookup lookup;
    private final int absentResult;
    private final JoinStatistics statistics = new JoinStatistics();
    private final JoinStatistics totalStatistics;
    private final int[] validRows;
    private final int[] selectedRows;
    private @Nullable SelectionVector selected;
    private boolean hasMatch;

    /// @param totalStatistics receives this thread's counts at the end
    public SemiJoinFilter(
            ExpressionCompiler compiler,
            List<Expr> keys,
            JoinType type,
            JoinTable table,
            JoinStatistics totalStatistics) {
        keyExpressions = keys;
        keyEncoder = new GroupKeyEncoder(compiler, keys);
        this.table = table;
        this.totalStatistics = totalStatistics;
        hasher = new KeyHasher(table.seed);
        lookup = new JoinLookup(table, compiler.getCapacity());
        absentResult = type == JoinType.ANTI ? 1 : 0;
        validRows = new int[compiler.getCapacity()];
        selectedRows = new int[compiler.getCapacity()];
    }

    @Override
    public void prepare(SelectionVector input) {
        BytesVector keys = keyEncoder.encodeForJoin(input);
        SelectionVector rows = input.selectValid(validRows);
        lookup.findAll(keys, rows);
        statistics.recordBatch(keys, rows, lookup.foundCount);
        hasMatch |= lookup.foundCount > 0;
        selected = rows.select(selectedRows, selectRows(rows));
    }

    @DontInline
    private int selectRows(SelectionVector rows) {
        int count = 0;
        for (int i = 0; i < rows.count; i++) {
            selectedRows[count] = rows.getRow(i);
            count += getResult(i);
        }
        return count;
    }

    /// The prepared rows that pass the join.
    public SelectionVector getSelectedRows() {
        return requireNonNull(selected);
    }

    @Override
    public void add(SelectionVector rows) {}

    @Override
    public void finish() {
        statistics.recordRightKeys(table);
        totalStatistics.merge(statistics);
    }

    /// Returns the column whose text is the whole key, or null if there is none.
    public Expr.@Nullable ColumnReference findKeyColumn() {
        return keyExpressions.size() == 1
                        && keyExpressions.getFirst() instanceof Expr.ColumnReference column
                        && column.type() == LogicalType.UNTYPED
                ? column
                : null;
    }

    /// Whether a prepared row has matched. The join then has no notice, so later rows need not be counted.
    public boolean hasMatch() {
        return hasMatch;
    }

    public int hashKey(byte[] bytes, int start, int length) {
        return table.hashKey(hasher, bytes, start, length);
    }

    /// Sets the lowest bit of `results` at the index of each row that passes the join.
    ///
    /// @param keys in NFC
    /// @param hashes the result of [#hashKey] for each row
    @DontInline
    public void testKeys(BytesVector keys, int[] hashes, SelectionVector rows, int[] results) {
        lookup.findAll(keys, hashes, rows);
        for (int i = 0; i < rows.count; i++) {
            results[i] |= getResult(i);
        }
    }

    /// Returns 1 if the row at `index` of the last lookup passes the join, and otherwise 0.
    private int getResult(int index) {
        return (-lookup.entries[index] >>> 31) ^ absentResult;
    }
}
