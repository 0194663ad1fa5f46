package dev.tally.planner.tree;

import dev.tally.expression.FailureTests;
import dev.tally.expression.SortKey;
import dev.tally.sql.Expr;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/// An immutable set of columns, in the order of their ids, with the calls that use them.
public final class ColumnSet {
    public static final ColumnSet EMPTY = new ColumnSet(new TreeMap<>(), List.of());

    private final SortedMap<Integer, Expr.ColumnReference> columnsById;
    private final List<Expr> calls;

    private ColumnSet(SortedMap<Integer, Expr.ColumnReference> columnsById, List<Expr> calls) {
        this.columnsById = columnsById;
        this.calls = calls;
    }

    /// The columns that `expression` refers to.
    public static ColumnSet of(Expr expression) {
        return EMPTY.with(List.of(expression));
    }

    /// This set and the columns that `expressions` refer to.
    public ColumnSet with(Collection<? extends Expr> expressions) {
        TreeMap<Integer, Expr.ColumnReference> union = new TreeMap<>(columnsById);
        for (Expr expression : Expr.listSubexpressions(expressions)) {
            if (expression instanceof Expr.ColumnReference column) {
                union.putIfAbsent(column.index(), column);
            }
        }
        List<Expr> allCalls = new ArrayList<>(calls);
        for (Expr expression : expressions) {
            if (expression instanceof Expr.Call) {
                allCalls.add(expression);
            }
        }
        return new ColumnSet(union, allCalls);
    }

    ColumnSet withKeys(List<SortKey> keys) {
        List<Expr> values = new ArrayList<>();
        for (SortKey key : keys) {
            values.add(
                    key.role() == SortKey.Role.EXPLICIT
                            ? Expr.createCall(FailureTests.CHECK_SORT_KEY, key.value())
                            : key.value());
        }
        return with(values);
    }

    public boolean contains(Expr.ColumnReference column) {
        return columnsById.containsKey(column.index());
    }

    public boolean containsAll(ColumnSet other) {
        return columnsById.keySet().containsAll(other.columnsById.keySet());
    }

    public boolean containsAny(Collection<Expr.ColumnReference> columns) {
        for (Expr.ColumnReference column : columns) {
            if (contains(column)) {
                return true;
            }
        }
        return false;
    }

    /// Whether the set is not empty, and all its ids are from `startId` up to `endId`, exclusive.
    public boolean isWithin(int startId, int endId) {
        return !columnsById.isEmpty() && columnsById.firstKey() >= startId && columnsById.lastKey() < endId;
    }

    /// The expressions that were added, other than columns and constants.
    List<Expr> getCalls() {
        return calls;
    }

    Collection<Expr.ColumnReference> getColumns() {
        return columnsById.values();
    }
}
