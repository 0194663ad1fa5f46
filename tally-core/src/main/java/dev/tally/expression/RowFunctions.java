package dev.tally.expression;

import dev.tally.sql.Expr;
import dev.tally.sql.SourceSpan;
import dev.tally.type.LogicalType;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.SelectionVector;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/// Internal functions of the row itself, and not of its values.
public final class RowFunctions {
    static final List<ScalarFunction> FUNCTIONS = List.of(
            ScalarFunction.createHidden("_position", 1, 1, RowFunctions::compilePosition)
                    .markInfallible()
                    .markUncacheable(),
            ScalarFunction.createHidden("_origin", 2, 2, RowFunctions::compileOrigin)
                    .markUncacheable());

    private RowFunctions() {}

    /// The row's position in its batch's source, which as a sort key takes `byteCount` bytes.
    public static Expr createPosition(int byteCount) {
        return Expr.createCall(
                "_position",
                new Expr.Literal(LogicalType.NUMBER, Integer.toString(byteCount), SourceSpan.of("position")));
    }

    /// Returns the `byteCount` of an expression from [#createPosition], or 0 for any other.
    public static int getPositionBytes(Expr expression) {
        return expression instanceof Expr.Call call && call.function().equals("_position")
                ? Integer.parseInt(((Expr.Literal) call.getArgument(0)).text())
                : 0;
    }

    static boolean isColumnConversion(Expr.Call call) {
        return (call.function().equals("number")
                        || call.function().equals("_date")
                        || call.function().equals("_local"))
                && call.getArgument(0) instanceof Expr.ColumnReference column
                && column.type().isText();
    }

    /// Whether some rows may skip part of `expression`.
    public static boolean isConditional(Expr expression) {
        for (Expr part : Expr.listSubexpressions(List.of(expression))) {
            if (part instanceof Expr.Call call
                    && Set.of("if", "case", "_case_of", "coalesce", "and", "or").contains(call.function())) {
                return true;
            }
        }
        return false;
    }

    private static ExpressionEvaluator compilePosition(CallContext context) {
        return context.createDecimalEvaluator(LogicalType.NUMBER, (rows, out) -> {
            System.arraycopy(rows.batch.getPositions(rows), 0, out.unscaledValues, 0, rows.getEndIndex());
            long magnitudes = 0;
            for (int i = 0; i < rows.count; i++) {
                magnitudes |= out.unscaledValues[rows.getRow(i)];
            }
            out.setCommonScale(0, magnitudes, rows);
        });
    }

    /// `_origin(isSuspect, includesAllRows)` is a byte with `isSuspect` and then the row's encoded origin. It is null
    /// where both arguments are false.
    private static ExpressionEvaluator compileOrigin(CallContext context) {
        ExpressionEvaluator condition = context.compileArgument(0);
        boolean includesAllRows = Boolean.parseBoolean(context.getLiteral(1));
        int[] scratch = context.allocateSelection();
        ExpressionEvaluator nulls = context.compiler().createNullConstant(LogicalType.TEXT);
        BytesVector out = new BytesVector(context.compiler().getCapacity());
        return new ExpressionEvaluator(LogicalType.TEXT, rows -> {
            DecimalVector isSuspect = condition.evaluateDecimal(rows);
            SelectionVector selected = includesAllRows ? rows : rows.selectTrue(isSuspect, scratch);
            if (selected.count == 0) {
                return nulls.evaluate(rows);
            }
            Arrays.fill(out.beginWrite(rows).lengths, BytesVector.NULL_LENGTH);
            for (int i = 0; i < selected.count; i++) {
                int start = out.size;
                int row = selected.getRow(i);
                boolean isSuspectRow = !isSuspect.isNull(row) && isSuspect.unscaledValues[row] != 0;
                if (isSuspectRow) {
                    rows.batch.suspectRows.set(row);
                }
                out.add(isSuspectRow ? 1 : 0);
                rows.batch.encodeOrigin(row, out);
                out.finishValue(row, start);
            }
            return out;
        });
    }
}
