package dev.tally.expression;

import dev.tally.sql.Expr;
import dev.tally.type.LogicalType;
import dev.tally.type.ValueFormat;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Finds the value format of text from the columns that it is computed from.
final class ColumnFormats {
    private static final List<String> CONDITIONALS = List.of("if", "case", "_case_of", "coalesce");
    private static final List<String> CONCATENATIONS = List.of("||", "concat", "concat_ws");

    private ColumnFormats() {}

    /// The value format of the columns whose text reaches the result of `call`, or null if there are none.
    static @Nullable ValueFormat derive(ExpressionCompiler compiler, Expr.Call call) {
        if (call.function().equals(OffsetTimestamps.WITH_OFFSET)) {
            return compiler.getValueFormat().withOffsets();
        }
        if (isWithDecimalPoint(call)) {
            return compiler.resolveValueFormat(call.getArgument(0))
                    .withDecimalSeparator(ValueFormat.DecimalSeparator.POINT);
        }
        ValueFormat merged = mergeArguments(compiler, call);
        ValueFormat.DecimalSeparator replacement = findReplacementSeparator(call);
        if (replacement != null) {
            return (merged == null ? compiler.getValueFormat() : merged).withDecimalSeparator(replacement);
        }
        if (call.function().equals("strftime") && call.getArgument(1) instanceof Expr.Literal pattern) {
            ValueFormat printed = withPrintedDates(merged == null ? compiler.getValueFormat() : merged, pattern.text());
            return merged == null && printed.equals(compiler.getValueFormat()) ? null : printed;
        }
        if ((merged == null ? compiler.getValueFormat() : merged).misreadsIsoDates() && printsDate(compiler, call)) {
            ValueFormat iso = withPrintedDates(compiler.getValueFormat(), "%F");
            return merged == null
                    ? iso
                    : CONDITIONALS.contains(call.function()) ? merged.merge(iso) : withPrintedDates(merged, "%F");
        }
        if (merged == null || !merged.hasDecimalComma()) {
            return merged;
        }
        if (addsDecimalPoint(compiler, call)) {
            return merged.merge(merged.withDecimalSeparator(ValueFormat.DecimalSeparator.POINT));
        }
        return printsFraction(compiler, call) ? merged.withPrintedNumbers() : merged;
    }

    /// Whether the untyped result of `call` may be a computed number with a fraction.
    private static boolean printsFraction(ExpressionCompiler compiler, Expr.Call call) {
        for (int i = 0;
                compiler.compile(call).getType() == LogicalType.UNTYPED
                        && i < call.arguments().size();
                i++) {
            Expr argument = call.getArgument(i);
            ValueFormat format = compiler.findValueFormat(argument);
            if (reachesResult(call, i)
                    && (format == null || !format.hasDecimalComma())
                    && (argument instanceof Expr.Call || mayHaveFraction(argument))) {
                return true;
            }
        }
        return false;
    }

    /// Whether a result of `call` may start with a printed date, or with text that has no format and comes from one.
    private static boolean printsDate(ExpressionCompiler compiler, Expr.Call call) {
        List<Expr> sources = new ArrayList<>();
        for (int i = 0; i < call.arguments().size(); i++) {
            Expr argument = call.getArgument(i);
            if (reachesResult(call, i)
                    && compiler.findValueFormat(argument) == null
                    && !compiler.compile(argument).getType().isNumber()) {
                sources.add(argument);
            }
            if (!CONDITIONALS.contains(call.function()) && !(argument instanceof Expr.Literal)) {
                break;
            }
        }
        return Expr.listSubexpressions(sources).stream()
                .anyMatch(part -> compiler.compile(part).getType().isDate());
    }

    /// Returns the separator that `call` substitutes for the other, as `replace(x, ',', '.')` does, or null.
    private static ValueFormat.@Nullable DecimalSeparator findReplacementSeparator(Expr.Call call) {
        if (!List.of("replace", "regexp_replace").contains(call.function())
                || !(call.getArgument(1) instanceof Expr.Literal from)
                || !(call.getArgument(2) instanceof Expr.Literal to)) {
            return null;
        }
        return switch (from.text() + " " + to.text()) {
            case ", ." -> ValueFormat.DecimalSeparator.POINT;
            case ". ,", "\\. ," -> ValueFormat.DecimalSeparator.COMMA;
            default -> null;
        };
    }

    /// Text that `pattern` prints has the pattern's day-month order, whatever that of the `source` column.
    private static ValueFormat withPrintedDates(ValueFormat source, String pattern) {
        ValueFormat.DateFieldOrder order = source.dateFieldOrder();
        if (pattern.matches("%-?[de].%-?m.*")) {
            order = ValueFormat.DateFieldOrder.DAY_FIRST;
        } else if (pattern.matches("%-?m.%-?[de].*")) {
            order = ValueFormat.DateFieldOrder.MONTH_FIRST;
        }
        return source.withDates(order, pattern.equals(source.dateFormat()) ? pattern : null);
    }

    /// Whether `call` copies text from no column that may have a decimal point, and that no literal flag marks.
    private static boolean addsDecimalPoint(ExpressionCompiler compiler, Expr.Call call) {
        for (int i = 0; i < call.arguments().size(); i++) {
            Expr argument = call.getArgument(i);
            boolean isCopiedAsText = CONCATENATIONS.contains(call.function())
                    || (CONDITIONALS.contains(call.function())
                            && reachesResult(call, i)
                            && compiler.compile(argument).getType() == LogicalType.TEXT);
            if (isCopiedAsText && compiler.findValueFormat(argument) == null && mayHaveFraction(argument)) {
                return true;
            }
        }
        return false;
    }

    private static boolean mayHaveFraction(Expr expression) {
        for (Expr part : Expr.listSubexpressions(List.of(expression))) {
            if (part instanceof Expr.ColumnReference
                    || (part instanceof Expr.Literal literal && literal.text().matches("[^.,]*\\d\\.\\d[^.,]*"))) {
                return true;
            }
        }
        return false;
    }

    static @Nullable ValueFormat mergeArguments(ExpressionCompiler compiler, Expr.Call call) {
        ValueFormat merged = mergeArguments(compiler, call, false);
        // A conditional keeps printed numbers marked as literals, so they do not conflict with a decimal comma.
        return merged != null && merged.hasDecimalConflict() && CONDITIONALS.contains(call.function())
                ? mergeArguments(compiler, call, true)
                : merged;
    }

    private static @Nullable ValueFormat mergeArguments(
            ExpressionCompiler compiler, Expr.Call call, boolean ignoresPrintedPoints) {
        ValueFormat merged = null;
        for (int i = 0; i < call.arguments().size(); i++) {
            Expr argument =
                    ignoresPrintedPoints && call.getArgument(i) instanceof Expr.Call inner && isWithDecimalPoint(inner)
                            ? inner.getArgument(0)
                            : call.getArgument(i);
            ValueFormat columnFormat = reachesResult(call, i) ? compiler.findValueFormat(argument) : null;
            if (columnFormat != null) {
                merged = merged == null ? columnFormat : merged.merge(columnFormat);
            }
        }
        return merged;
    }

    private static boolean isWithDecimalPoint(Expr.Call call) {
        return call.function().equals("_with_decimal_point");
    }

    static boolean reachesResult(Expr.Call call, int index) {
        int count = call.arguments().size();
        return switch (call.function()) {
            case "case", "if" -> ConditionalFunctions.isBranch(index, count);
            case "_case_of" -> index > 0 && ConditionalFunctions.isBranch(index - 1, count - 1);
            case "nullif", "_candidate" -> index == 0;
            default -> true;
        };
    }
}
