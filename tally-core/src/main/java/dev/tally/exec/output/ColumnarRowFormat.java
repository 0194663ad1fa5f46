package dev.tally.exec.output;

import dev.tally.exchange.VectorSerde;
import dev.tally.expression.ExpressionCompiler;
import dev.tally.expression.ExpressionEvaluator;
import dev.tally.sql.Expr;
import dev.tally.vector.RowEncoder;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/// Evaluates the typed columns of a [ColumnarOutputWriter]. It serializes rows only for a sort, in the exchange's
/// encoding.
final class ColumnarRowFormat implements RowFormat {
    private final List<ExpressionEvaluator> evaluators = new ArrayList<>();

    /// The result of [#evaluateColumns].
    final Vector[] columns;

    private ColumnarRowFormat(ExpressionCompiler compiler, List<Expr> expressions) {
        expressions.forEach(expression -> evaluators.add(compiler.compile(expression)));
        columns = new Vector[expressions.size()];
    }

    static RowFormat create(ExpressionCompiler compiler, List<Expr> expressions) {
        return new ColumnarRowFormat(compiler, expressions);
    }

    void evaluateColumns(SelectionVector rows) {
        for (int column = 0; column < columns.length; column++) {
            columns[column] = evaluators.get(column).evaluate(rows);
        }
    }

    @Override
    public void write(SelectionVector rows, RowEncoder out) {
        evaluateColumns(rows);
        for (Vector column : columns) {
            VectorSerde.write(column, rows, out);
        }
    }
}
