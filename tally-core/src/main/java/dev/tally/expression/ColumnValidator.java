package dev.tally.expression;

import dev.tally.sql.Expr;
import dev.tally.vector.SelectionVector;
import java.util.ArrayList;
import java.util.List;

/// Marks the rows in which a column fails, for a sink that otherwise evaluates its columns only for the rows it keeps.
public final class ColumnValidator {
    private final List<ExpressionEvaluator> evaluators = new ArrayList<>();
    private final List<ExpressionEvaluator> fallibleEvaluators = new ArrayList<>();

    public ColumnValidator(ExpressionCompiler compiler, List<Expr> columns) {
        for (Expr column : columns) {
            evaluators.add(compiler.compile(column));
            if (canFail(column)) {
                fallibleEvaluators.add(evaluators.getLast());
            }
        }
    }

    /// Whether evaluating `expression` may mark a row as bad even if the source has no value that is out of range.
    public static boolean canFail(Expr expression) {
        return expression instanceof Expr.Call call
                && !call.function().equals("_origin")
                && !call.function().equals("_position");
    }

    public void validate(SelectionVector rows) {
        for (ExpressionEvaluator column : rows.batch.mayHaveOutOfRangeValues() ? evaluators : fallibleEvaluators) {
            column.evaluate(rows);
        }
    }
}
