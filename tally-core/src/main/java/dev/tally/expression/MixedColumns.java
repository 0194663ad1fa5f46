package dev.tally.expression;

import dev.tally.Format;
import dev.tally.sql.Expr;
import dev.tally.sql.MacroExpander;
import dev.tally.type.LogicalType;
import dev.tally.type.ValueFormat;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.SelectionVector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Keeps an output whose values have several formats from being read back as other values.
public final class MixedColumns {
    /// A key has no literal flags, so a field is padded like the computed number that shares its group.
    private static final String PAD_KEY =
            "if(regexp_matches(x, '^-?[1-9][0-9]{0,2},[0-9]{3}$'), _cast(x || '0', 'UNTYPED'), x)";

    /// A workbook stores ISO 8601 text as a date.
    private static final String PRINT_ISO_DATE = "coalesce(_cast(_print(_try_date(x)), 'UNTYPED'), x)";

    private MixedColumns() {}

    /// Returns the expressions to write in place of `columns`.
    ///
    /// @param outputFormat null for a callback
    public static List<Expr> prepareForOutput(
            ExpressionCompiler compiler, List<Expr> columns, @Nullable Format outputFormat, String delimiter) {
        // Between semicolons, a column that shows no decimal mark is read with the comma of another.
        boolean padsPoints = delimiter.equals(";")
                && columns.stream().anyMatch(column -> mayHaveComma(compiler.findValueFormat(column)));
        List<Expr> prepared = new ArrayList<>();
        for (Expr column : columns) {
            Expr unified = unifyFormat(compiler, column, outputFormat);
            prepared.add(
                    padsPoints && !mayHaveComma(compiler.findValueFormat(column))
                            ? padPoints(compiler, unified)
                            : unified);
        }
        return prepared;
    }

    private static boolean mayHaveComma(@Nullable ValueFormat format) {
        return format != null && (format.hasDecimalComma() || format.hasDecimalConflict());
    }

    private static Expr padPoints(ExpressionCompiler compiler, Expr column) {
        LogicalType type = compiler.compile(column).getType();
        // The conditional prints a number and flags it as a literal.
        return type.isNumber() || type == LogicalType.UNTYPED
                ? MacroExpander.expand(
                        "_with_evident_point(if(true, x, _cast(null, 'UNTYPED')))", column.span(), List.of(column))
                : column;
    }

    /// Gives the computed numbers of `column` its decimal comma, and refuses a field whose format would be lost.
    private static Expr unifyFormat(ExpressionCompiler compiler, Expr column, @Nullable Format outputFormat) {
        ValueFormat format = compiler.findValueFormat(column);
        if (format == null
                || !(mayHaveComma(format) || format.hasDateConflict() || format.misreadsIsoDates())
                || compiler.compile(column).getType() != LogicalType.UNTYPED) {
            return column;
        }
        Expr checked = format.hasDecimalConflict() || format.hasDateConflict()
                ? Expr.createCall("_refuse_ambiguous", column)
                : column;
        if (outputFormat == Format.XLSX ? format.misreadsIsoDates() : format.hasPrintedKeys()) {
            checked = MacroExpander.expand(
                    outputFormat == Format.XLSX ? PRINT_ISO_DATE : PAD_KEY, column.span(), List.of(checked));
        }
        boolean keepsNumbers =
                outputFormat == Format.JSON || outputFormat == Format.JSONL || outputFormat == Format.XLSX;
        return !keepsNumbers && mayHaveComma(format) ? Expr.createCall("_with_evident_comma", checked) : checked;
    }

    static ExpressionEvaluator compileAmbiguityCheck(CallContext context) {
        Expr source = context.getArgument(0);
        ValueFormat format = context.compiler().resolveValueFormat(source);
        ExpressionEvaluator value = context.compileArgument(0);
        ExpressionEvaluator numbers = context.compileWrapped("_try_number", 0);
        ExpressionEvaluator dates = context.compileWrapped("_try_date", 0);
        return new ExpressionEvaluator(value.getType(), rows -> {
            BytesVector text = value.evaluateText(rows);
            for (int i = 0; i < rows.count; i++) {
                int row = rows.getRow(i);
                LogicalType ambiguousType = null;
                if (format.hasDecimalConflict() && isAmbiguous(numbers, rows, row)) {
                    ambiguousType = LogicalType.NUMBER;
                } else if (format.hasDateConflict()
                        && isAmbiguous(dates, rows, row)
                        && !CastErrors.hasOnlyOneOrder(
                                format, text.getString(row).strip())) {
                    ambiguousType = LogicalType.DATE;
                }
                if (ambiguousType != null) {
                    rows.batch.setRowError(
                            row,
                            CastErrors.createError(
                                    source, format, ambiguousType, text.getString(row), DecimalVector.AMBIGUOUS));
                }
            }
            return text;
        });
    }

    private static boolean isAmbiguous(ExpressionEvaluator parser, SelectionVector rows, int row) {
        return parser.evaluateDecimal(rows).scales[row] == DecimalVector.AMBIGUOUS;
    }
}
