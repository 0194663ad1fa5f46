package dev.tally.exec.output;

import dev.tally.exchange.VectorSerde;
import dev.tally.expression.ExpressionCompiler;
import dev.tally.expression.ExpressionEvaluator;
import dev.tally.format.io.FormattedValue;
import dev.tally.format.io.RowWriter;
import dev.tally.sql.Expr;
import dev.tally.sql.MacroExpander;
import dev.tally.sql.SourceSpan;
import dev.tally.type.LogicalType;
import dev.tally.vector.BytesVector;
import dev.tally.vector.RowEncoder;
import dev.tally.vector.SelectionVector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/// Serializes rows in the exchange's encoding for a [RowWriter], which can format them only once they are in order.
public final class SerializedRowFormat implements RowFormat {
    /// A marker that is null unless the row is a subtotal, then the text of each column, followed for an untyped column
    /// by its numeric value.
    private final List<ExpressionEvaluator> fieldEvaluators = new ArrayList<>();

    /// @param includeNumericValues whether the writer needs to know which untyped values are numbers
    SerializedRowFormat(ExpressionCompiler compiler, List<Expr> expressions, boolean includeNumericValues) {
        fieldEvaluators.add(compiler.compile(new Expr.Null(SourceSpan.of("null"))));
        for (Expr expression : expressions) {
            fieldEvaluators.add(compiler.compileFormatted(expression));
            if (compiler.compile(expression).getType() == LogicalType.UNTYPED) {
                fieldEvaluators.add(compiler.compileFormatted(
                        includeNumericValues
                                ? Expr.createCall("_try_number", expression)
                                : Expr.createTextLiteral("", expression.span())));
            }
        }
    }

    /// Makes the rows in which `isSubtotal` is true reach [RowWriter#writeSubtotalRow].
    public void markSubtotals(ExpressionCompiler compiler, Expr isSubtotal) {
        fieldEvaluators.set(
                0, compiler.compile(MacroExpander.expand("if(x, 's', null)", isSubtotal.span(), List.of(isSubtotal))));
    }

    @Override
    public void write(SelectionVector rows, RowEncoder out) {
        for (ExpressionEvaluator evaluator : fieldEvaluators) {
            VectorSerde.write(evaluator.evaluateText(rows), rows, out);
        }
    }

    /// Decodes the rows between `start` and `end` of the padded array `bytes`, and passes them to `writer`.
    static void deserializeRows(byte[] bytes, int start, int end, List<LogicalType> types, RowWriter writer)
            throws IOException {
        BytesVector text = new BytesVector(1);
        for (int[] cursor = {start}; cursor[0] < end; ) {
            VectorSerde.read(bytes, cursor, 1, text);
            boolean isSubtotal = !text.isNull(0);
            List<FormattedValue> values = new ArrayList<>(types.size());
            for (LogicalType type : types) {
                VectorSerde.read(bytes, cursor, 1, text);
                FormattedValue value = text.isNull(0)
                        ? new FormattedValue(FormattedValue.Kind.NULL, "")
                        : new FormattedValue(toValueKind(type), text.getString(0));
                if (type == LogicalType.UNTYPED) {
                    VectorSerde.read(bytes, cursor, 1, text);
                    value = value.kind() == FormattedValue.Kind.NULL
                            ? value
                            : FormattedValue.ofUntyped(value.text(), text.isNull(0) ? "" : text.getString(0));
                }
                values.add(value);
            }
            if (isSubtotal) {
                writer.writeSubtotalRow(values);
            } else {
                writer.writeRow(values);
            }
        }
    }

    private static FormattedValue.Kind toValueKind(LogicalType type) {
        return switch (type) {
            case UNTYPED, TEXT -> FormattedValue.Kind.TEXT;
            case NUMBER, FIXED_SCALE_DECIMAL -> FormattedValue.Kind.NUMBER;
            case DATE, TIMESTAMP -> FormattedValue.Kind.DATE;
            case BOOLEAN -> FormattedValue.Kind.BOOLEAN;
        };
    }
}
