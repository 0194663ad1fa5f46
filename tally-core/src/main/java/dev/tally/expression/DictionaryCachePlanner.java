package dev.tally.expression;

import dev.tally.sql.Expr;
import dev.tally.sql.ExpressionInterner;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/// Wraps each maximal subexpression that depends on only one column in a [DictionaryCache].
final class DictionaryCachePlanner {
    private static final int NO_COLUMN = -1;
    private static final int NOT_CACHEABLE = -2;

    private final ExpressionInterner interner;
    private final int capacity;
    private final Map<Integer, Integer> columnsByExpressionId = new HashMap<>();
    private final Map<Integer, ExpressionEvaluator> cachedEvaluators = new HashMap<>();
    private boolean inCachedExpression;

    DictionaryCachePlanner(ExpressionInterner interner, int capacity) {
        this.interner = interner;
        this.capacity = capacity;
    }

    /// @param compiler compiles an expression without this cache, and its arguments through this method
    ExpressionEvaluator compile(Expr expr, Function<Expr, ExpressionEvaluator> compiler) {
        int column = inCachedExpression || !(expr instanceof Expr.Call) ? NO_COLUMN : findSingleColumn(expr);
        if (column < 0) {
            return compiler.apply(expr);
        }
        ExpressionEvaluator cached = cachedEvaluators.get(interner.getId(expr));
        if (cached == null) {
            inCachedExpression = true;
            ExpressionEvaluator evaluator = compiler.apply(expr);
            inCachedExpression = false;
            cached = new ExpressionEvaluator(evaluator.getType(), new DictionaryCache(column, evaluator, capacity));
            cachedEvaluators.put(interner.getId(expr), cached);
        }
        return cached;
    }

    /// Returns the index of the only column that determines `expr`, `NO_COLUMN` or `NOT_CACHEABLE`.
    int findSingleColumn(Expr expr) {
        if (!(expr instanceof Expr.Call call)) {
            return expr instanceof Expr.ColumnReference column ? column.index() : NO_COLUMN;
        }
        Integer known = columnsByExpressionId.get(interner.getId(call));
        if (known != null) {
            return known;
        }
        int column = FunctionRegistry.resolve(call).isCacheable() ? NO_COLUMN : NOT_CACHEABLE;
        for (Expr argument : call.arguments()) {
            int other = findSingleColumn(argument);
            if (other != NO_COLUMN) {
                column = column == NO_COLUMN || column == other ? other : NOT_CACHEABLE;
            }
        }
        columnsByExpressionId.put(interner.getId(call), column);
        return column;
    }
}
