package dev.tally.expression;

import dev.tally.sql.Expr;
import dev.tally.sql.MacroExpander;
import dev.tally.type.Decimals;
import dev.tally.type.LogicalType;
import dev.tally.util.Identifiers;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.RowError;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;
import java.math.BigDecimal;

/// The compilation context of one function call: access to its arguments with casts, and factories for its evaluator.
record CallContext(ExpressionCompiler compiler, Expr.Call call) {
    /// A loop that fills `out` for `rows`.
    interface Kernel<V extends Vector> {
        void run(SelectionVector rows, V out);
    }

    int getArgumentCount() {
        return call.arguments().size();
    }

    Expr getArgument(int index) {
        return call.getArgument(index);
    }

    ExpressionEvaluator compileArgument(int index) {
        return compiler.compile(getArgument(index));
    }

    LogicalType getArgumentType(int index) {
        return compileArgument(index).getType();
    }

    /// Compiles the argument at `index`, wrapped in a call of the unary `function`.
    ExpressionEvaluator compileWrapped(String function, int index) {
        return compiler.compile(Expr.createCall(function, getArgument(index)));
    }

    ExpressionEvaluator compileAsNumber(int index) {
        return compileWrapped("number", index);
    }

    ExpressionEvaluator compileAsDate(int index) {
        return compileWrapped("_date", index);
    }

    /// Compiles the argument at `index` as text that keeps its value without literal flags. See [DecimalMarks].
    ExpressionEvaluator compileAsText(int index) {
        boolean hasDecimalComma = getArgumentType(index).isText()
                && compiler.resolveValueFormat(getArgument(index)).hasDecimalComma();
        return compileWrapped(hasDecimalComma ? "_with_decimal_comma" : "_print", index);
    }

    /// Compiles the argument at `index` as it is output, for a caller that copies its literal flags.
    ExpressionEvaluator compileFormatted(int index) {
        return compiler.compileFormatted(getArgument(index));
    }

    /// Returns the text of the argument at `index`, which must be a literal.
    String getLiteral(int index) {
        if (getArgument(index) instanceof Expr.Literal literal) {
            return literal.text();
        }
        throw getArgument(index).span().createError(call.function() + " needs a constant here");
    }

    /// Compiles `template` with the call's arguments substituted for `x`, `y` and `z`.
    ExpressionEvaluator compileMacro(String template) {
        return compiler.compile(MacroExpander.expand(template, call.span(), call.arguments()));
    }

    ExpressionEvaluator createDecimalEvaluator(LogicalType type, Kernel<DecimalVector> kernel) {
        DecimalVector out = new DecimalVector(compiler.getCapacity());
        return new ExpressionEvaluator(type, rows -> {
            out.resetProperties();
            kernel.run(rows, out);
            return out;
        });
    }

    ExpressionEvaluator createTextEvaluator(LogicalType type, Kernel<BytesVector> kernel) {
        BytesVector out = new BytesVector(compiler.getCapacity());
        return new ExpressionEvaluator(type, rows -> {
            kernel.run(rows, out.beginWrite(rows));
            return out;
        });
    }

    /// Allocates a scratch array for a selection vector.
    int[] allocateSelection() {
        return new int[compiler.getCapacity()];
    }

    /// Sets an error on `row` that names this call, and sets its result to null.
    void setRowError(SelectionVector rows, int row, Vector out, String message) {
        rows.batch.setRowError(row, new RowError(call.span().getText() + " " + message));
        out.setNull(row);
    }

    /// Stores `value`, or sets a row error if it exceeds the digit limit.
    void storeBigDecimal(SelectionVector rows, int row, DecimalVector out, BigDecimal value) {
        if (Decimals.isWithinLimit(value)) {
            // Repeatedly squaring 1.0 would otherwise double its trailing zeros each time.
            out.set(row, value.scale() > Decimals.MAX_DIGITS ? value.stripTrailingZeros() : value);
        } else {
            setRowError(rows, row, out, CastFunctions.DIGIT_LIMIT_MESSAGE);
        }
    }

    /// Returns the start of an error message that names `expr` and quotes its `value`.
    static String describeValue(Expr expr, String value) {
        return expr instanceof Expr.ColumnReference column
                ? "column " + Identifiers.quote(column.label()) + " contains " + Identifiers.quote(value)
                : expr.span().getText() + " gives " + Identifiers.quote(value);
    }
}
