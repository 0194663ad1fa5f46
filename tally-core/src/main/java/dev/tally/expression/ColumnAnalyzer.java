package dev.tally.expression;

import dev.tally.sql.Expr;
import dev.tally.sql.ExpressionInterner;
import dev.tally.type.LogicalType;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/// Determines which input columns an expression depends on, and which of them are parsed as numbers or dates.
final class ColumnAnalyzer {
    private final ExpressionInterner interner;
    private final Set<String> parsedColumns = new HashSet<>();
    private final BitSet parsedExpressionIds = new BitSet();
    private final Map<Integer, Expr> singleInputs = new HashMap<>();

    ColumnAnalyzer(ExpressionInterner interner) {
        this.interner = interner;
    }

    Set<String> getParsedColumns() {
        return parsedColumns;
    }

    /// Records that the input columns of `expr` are parsed as numbers or dates.
    void markParsed(Expr expr) {
        if (expr instanceof Expr.ColumnReference column) {
            parsedColumns.add(column.label());
        } else if (expr instanceof Expr.Call call && !parsedExpressionIds.get(interner.getId(call))) {
            parsedExpressionIds.set(interner.getId(call));
            for (int i = 0; i < call.arguments().size(); i++) {
                if (ColumnFormats.reachesResult(call, i)) {
                    markParsed(call.getArgument(i));
                }
            }
        }
    }

    /// Returns the only untyped column that `expr` depends on, a literal if there is none, or otherwise a call.
    Expr findSingleInput(Expr expr) {
        if (!(expr instanceof Expr.Call call)) {
            return expr instanceof Expr.ColumnReference column && column.type() != LogicalType.UNTYPED
                    ? Expr.createCall("number", column)
                    : expr;
        }
        Expr input = singleInputs.get(interner.getId(call));
        if (input == null) {
            input = FunctionRegistry.resolve(call).isCacheable() ? new Expr.Null(call.span()) : call;
            for (int i = 0; i < call.arguments().size() && !(input instanceof Expr.Call); i++) {
                Expr next = findSingleInput(call.getArgument(i));
                if (next instanceof Expr.Call || next instanceof Expr.ColumnReference) {
                    input = input instanceof Expr.ColumnReference && interner.getId(input) != interner.getId(next)
                            ? call
                            : next;
                }
            }
            singleInputs.put(interner.getId(call), input);
        }
        return input;
    }
}
