package dev.tally.expression;

import dev.tally.sql.Expr;
import dev.tally.sql.MacroExpander;
import dev.tally.type.LogicalType;
import dev.tally.vector.BytesVector;
import dev.tally.vector.SelectionVector;
import java.util.List;

/// Keeps an empty string of Parquet or ORC input apart from null in a hash key, where both have length 0. Such a key is
/// escaped: NUL is prepended to a value that is empty or starts with NUL.
public final class EmptyStrings {
    /// Names the empty string where a value becomes a label.
    public static final String LABEL = "(empty)";

    private static final String ESCAPE = "_escape_empty";
    private static final String ESCAPE_MISSING = "_escape_missing";
    private static final String UNESCAPE = "_unescape_empty";

    static final List<ScalarFunction> FUNCTIONS = List.of(
            ScalarFunction.createHidden(ESCAPE, 1, 1, EmptyStrings::compileMapping)
                    .markInfallible(),
            ScalarFunction.createHidden(ESCAPE_MISSING, 1, 1, EmptyStrings::compileMapping),
            ScalarFunction.createHidden(UNESCAPE, 1, 1, EmptyStrings::compileMapping)
                    .markInfallible());

    private EmptyStrings() {}

    /// Whether an empty result of `expr` is a value. In text input, it is missing.
    public static boolean isEmptyAValue(ExpressionCompiler compiler, Expr expr) {
        return compiler.compile(expr).getType() == LogicalType.TEXT
                && compiler.resolveValueFormat(expr).hasEmptyStrings();
    }

    /// Returns `key`, escaped if its empty string is a value.
    public static Expr escapeKey(ExpressionCompiler compiler, Expr key) {
        return isEmptyAValue(compiler, key) ? Expr.createCall(ESCAPE, key) : key;
    }

    /// Escapes the text `key` with null as the empty string, so that the result is never missing.
    public static Expr escapeMissing(Expr key) {
        return Expr.createCall(ESCAPE_MISSING, key);
    }

    /// Returns the value of `key`, given `stored`, which refers to the result of `escapeKey` for it.
    public static Expr unescapeKey(Expr key, Expr stored) {
        return key instanceof Expr.Call call && call.function().equals(ESCAPE)
                ? Expr.createCall(UNESCAPE, stored)
                : stored;
    }

    /// Returns `value`, with [#LABEL] for an empty string that is a value. The label itself, in any number of
    /// parentheses, gets another pair, so that different values keep different labels.
    public static Expr labelEmpty(ExpressionCompiler compiler, Expr value) {
        String template = "case when length(x) = 0 then '" + LABEL + "'"
                + " when starts_with(x, '(') and trim(x, '()') = 'empty' and ends_with(x, ')') then '(' || x || ')' else x end";
        return isEmptyAValue(compiler, value) ? MacroExpander.expand(template, value.span(), List.of(value)) : value;
    }

    /// Returns the value of a key that may be escaped, for a message or a name.
    public static String unescape(String key) {
        return key.startsWith("\0") ? key.substring(1) : key;
    }

    /// The vector is copied only if some value changes.
    private static ExpressionEvaluator compileMapping(CallContext context) {
        boolean isEscaping = !context.call().function().equals(UNESCAPE);
        boolean mapsNulls = context.call().function().equals(ESCAPE_MISSING);
        ExpressionEvaluator source = context.compileArgument(0);
        BytesVector out = new BytesVector(context.compiler().getCapacity());
        return new ExpressionEvaluator(LogicalType.TEXT, rows -> {
            BytesVector text = source.evaluateText(rows);
            if (!needsAnyMapping(text, rows, mapsNulls)) {
                return text;
            }
            out.beginWrite(rows).setNfc(text.isNfc());
            for (int i = 0; i < rows.count; i++) {
                int row = rows.getRow(i);
                if (!needsMapping(text, row, mapsNulls)) {
                    out.set(row, text, row);
                } else if (isEscaping) {
                    int start = out.size;
                    out.add(0);
                    out.add(text.bytes, text.offsets[row], Math.max(0, text.lengths[row]));
                    out.finishValue(row, start);
                } else {
                    out.set(row, text.bytes, text.offsets[row] + 1, text.lengths[row] - 1);
                }
            }
            return out;
        });
    }

    private static boolean needsAnyMapping(BytesVector text, SelectionVector rows, boolean mapsNulls) {
        for (int i = 0; i < rows.count; i++) {
            if (needsMapping(text, rows.getRow(i), mapsNulls)) {
                return true;
            }
        }
        return false;
    }

    private static boolean needsMapping(BytesVector text, int row, boolean mapsNulls) {
        return text.lengths[row] > 0 ? text.bytes[text.offsets[row]] == 0 : text.lengths[row] == 0 || mapsNulls;
    }
}
