package dev.tally.exec.output;

import dev.tally.expression.ExpressionCompiler;
import dev.tally.expression.ExpressionEvaluator;
import dev.tally.sql.Expr;
import dev.tally.type.LogicalType;
import java.util.List;

/// The evaluators of one output column, for one thread.
///
/// @param valueEvaluator computes the value in its logical type
/// @param textEvaluator computes the formatted text
record OutputColumn(ExpressionEvaluator valueEvaluator, ExpressionEvaluator textEvaluator) {
    static OutputColumn[] compileAll(ExpressionCompiler compiler, List<Expr> expressions) {
        OutputColumn[] columns = new OutputColumn[expressions.size()];
        for (int column = 0; column < columns.length; column++) {
            ExpressionEvaluator value = compiler.compile(expressions.get(column));
            // Text is already formatted, and a call for each of 100,000 columns would cost 30 MB a thread.
            columns[column] = new OutputColumn(
                    value,
                    value.getType() == LogicalType.UNTYPED
                            ? value
                            : compiler.compileFormatted(expressions.get(column)));
        }
        return columns;
    }

    LogicalType getType() {
        return valueEvaluator.getType();
    }
}
