package dev.tally.expression;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tally.sql.Expr;
import dev.tally.sql.SourceSpan;
import dev.tally.type.LogicalType;
import dev.tally.util.Limits;
import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import java.util.List;

/// Substring search functions.
final class StringSearchFunctions {
    static final List<ScalarFunction> FUNCTIONS = List.of(
            new ScalarFunction(
                            "contains(text, part)",
                            2,
                            2,
                            "whether part is in the text",
                            context -> compilePredicate(context, StringSearchFunctions::contains))
                    .markInfallible(),
            new ScalarFunction(
                            "starts_with(text, part)",
                            2,
                            2,
                            "whether the text starts with part",
                            context -> compilePredicate(context, StringSearchFunctions::startsWith))
                    .markInfallible(),
            new ScalarFunction(
                            "ends_with(text, part)",
                            2,
                            2,
                            "whether the text ends with part",
                            context -> compilePredicate(context, StringSearchFunctions::endsWith))
                    .markInfallible(),
            new ScalarFunction(
                            "replace(text, from, to)",
                            3,
                            3,
                            "with every from replaced by to",
                            StringSearchFunctions::compileReplace)
                    .markExpensive(),
            new ScalarFunction(
                            "split_part(text, separator, n)",
                            3,
                            3,
                            "the nth piece, counted from 1, or from the end if n is negative",
                            StringSearchFunctions::compileSplitPart)
                    .markExpensive(),
            ScalarFunction.createHidden("like", 2, 3, StringSearchFunctions::compileLike)
                    .markExpensive(),
            ScalarFunction.createHidden(
                    "ilike",
                    2,
                    3,
                    context -> context.compileMacro(
                            "lower(x) like lower(y)" + (context.getArgumentCount() > 2 ? " escape z" : ""))));

    /// A predicate on two non-null strings.
    private interface StringPredicate {
        boolean test(BytesVector text, BytesVector substring, int row);
    }

    private StringSearchFunctions() {}

    private static ExpressionEvaluator compilePredicate(CallContext context, StringPredicate predicate) {
        ExpressionEvaluator textEvaluator = context.compileWrapped("_key", 0);
        ExpressionEvaluator substringEvaluator = context.compileWrapped("_key", 1);
        return context.createDecimalEvaluator(LogicalType.BOOLEAN, (rows, out) -> {
            BytesVector text = textEvaluator.evaluateText(rows);
            BytesVector substring = substringEvaluator.evaluateText(rows);
            for (int i = 0; i < rows.count; i++) {
                int row = rows.rowIndexes[i];
                if (text.isNull(row) || substring.isNull(row)) {
                    out.setNull(row);
                } else {
                    out.set(row, predicate.test(text, substring, row) ? 1 : 0, 0);
                }
            }
        });
    }

    /// Returns the next offset of `substring` in `text` for `row`, or -1. An empty substring never matches.
    static int indexOf(BytesVector text, int from, BytesVector substring, int row) {
        int end = text.offsets[row] + text.lengths[row];
        return substring.lengths[row] == 0
                ? -1
                : SwarBytes.indexOf(
                        text.bytes, from, end, substring.bytes, substring.offsets[row], substring.lengths[row]);
    }

    private static boolean contains(BytesVector text, BytesVector substring, int row) {
        return substring.lengths[row] == 0 || indexOf(text, text.offsets[row], substring, row) >= 0;
    }

    private static boolean startsWith(BytesVector text, BytesVector substring, int row) {
        return text.lengths[row] >= substring.lengths[row]
                && SwarBytes.rangeEquals(
                        text.bytes, text.offsets[row], substring.bytes, substring.offsets[row], substring.lengths[row]);
    }

    private static boolean endsWith(BytesVector text, BytesVector substring, int row) {
        int suffixOffset = text.lengths[row] - substring.lengths[row];
        return suffixOffset >= 0
                && SwarBytes.rangeEquals(
                        text.bytes,
                        text.offsets[row] + suffixOffset,
                        substring.bytes,
                        substring.offsets[row],
                        substring.lengths[row]);
    }

    private static ExpressionEvaluator compileLike(CallContext context) {
        byte[] escape = context.getArgumentCount() > 2 ? context.getLiteral(2).getBytes(UTF_8) : new byte[0];
        if (escape.length > 1) {
            throw context.getArgument(2).span().createError("the escape must be one ASCII character");
        }
        if (escape.length == 0
                && context.getArgument(1) instanceof Expr.Literal(LogicalType _, String pattern, SourceSpan span)) {
            // Most patterns are a prefix, suffix or substring search.
            int from = pattern.startsWith("%") ? 1 : 0;
            int to = Math.max(from, pattern.length() - (pattern.endsWith("%") ? 1 : 0));
            String substring = pattern.substring(from, to);
            if (substring.length() < pattern.length() && !substring.contains("%") && !substring.contains("_")) {
                String function = from == 0 ? "starts_with" : to == pattern.length() ? "ends_with" : "contains";
                return context.compiler()
                        .compile(Expr.createCall(
                                function, context.getArgument(0), Expr.createTextLiteral(substring, span)));
            }
        }
        int escapeByte = escape.length == 0 ? Integer.MAX_VALUE : escape[0];
        return compileLike(context, escapeByte);
    }

    private static ExpressionEvaluator compileLike(CallContext context, int escape) {
        ExpressionEvaluator textEvaluator = context.compileWrapped("_key", 0);
        ExpressionEvaluator patternEvaluator = context.compileWrapped("_key", 1);
        LikeMatcher matcher = new LikeMatcher(escape);
        return context.createDecimalEvaluator(LogicalType.BOOLEAN, (rows, out) -> {
            BytesVector text = textEvaluator.evaluateText(rows);
            BytesVector patterns = patternEvaluator.evaluateText(rows);
            for (int i = 0; i < rows.count; i++) {
                int row = rows.rowIndexes[i];
                if (text.isNull(row) || patterns.isNull(row)) {
                    out.setNull(row);
                } else if (matcher.trySetPattern(patterns.bytes, patterns.offsets[row], patterns.lengths[row])) {
                    int start = text.offsets[row];
                    out.set(row, matcher.matches(text.bytes, start, start + text.lengths[row]) ? 1 : 0, 0);
                } else {
                    context.setRowError(rows, row, out, LikeMatcher.LIMIT_MESSAGE);
                }
            }
        });
    }

    private static ExpressionEvaluator compileReplace(CallContext context) {
        ExpressionEvaluator textEvaluator = context.compileAsText(0);
        ExpressionEvaluator fromEvaluator = context.compileAsText(1);
        ExpressionEvaluator toEvaluator = context.compileAsText(2);
        return context.createTextEvaluator(LogicalType.TEXT, (rows, out) -> {
            BytesVector text = textEvaluator.evaluateText(rows);
            BytesVector from = fromEvaluator.evaluateText(rows);
            BytesVector to = toEvaluator.evaluateText(rows);
            for (int i = 0; i < rows.count; i++) {
                int row = rows.rowIndexes[i];
                if (text.isNull(row) || from.isNull(row) || to.isNull(row)) {
                    out.setNull(row);
                } else if (!replaceAll(text, from, to, row, out)) {
                    context.setRowError(rows, row, out, Limits.TOO_LONG_MESSAGE);
                }
            }
        });
    }

    private static boolean replaceAll(BytesVector text, BytesVector from, BytesVector to, int row, BytesVector out) {
        int start = out.size;
        int offset = text.offsets[row];
        for (int matchOffset;
                (matchOffset = indexOf(text, offset, from, row)) >= 0;
                offset = matchOffset + from.lengths[row]) {
            out.add(text.bytes, offset, matchOffset - offset);
            out.add(to.bytes, to.offsets[row], to.lengths[row]);
            if (out.size - start > Limits.MAX_ROW_BYTES) {
                out.size = start;
                return false;
            }
        }
        out.add(text.bytes, offset, text.offsets[row] + text.lengths[row] - offset);
        out.finishValue(row, start);
        return true;
    }

    private static ExpressionEvaluator compileSplitPart(CallContext context) {
        if (context.getArgument(1) instanceof Expr.Literal separator
                && separator.text().isEmpty()) {
            return context.compileMacro("substr(x, z, 1)");
        }
        ExpressionEvaluator textEvaluator = context.compileAsText(0);
        ExpressionEvaluator separatorEvaluator = context.compileAsText(1);
        ExpressionEvaluator indexEvaluator = context.compileAsNumber(2);
        boolean isConstant = context.getArgument(1) instanceof Expr.Literal && isDigitConstant(context.getArgument(2));
        return context.createTextEvaluator(LogicalType.TEXT, (rows, out) -> {
            BytesVector text = textEvaluator.evaluateText(rows);
            BytesVector separators = separatorEvaluator.evaluateText(rows);
            DecimalVector numbers = indexEvaluator.evaluateDecimal(rows);
            out.shareBytes(text);
            int first = rows.count == 0 ? 0 : rows.rowIndexes[0];
            if (isConstant
                    && rows.count > 0
                    && separators.lengths[first] == 1
                    && SplitPartKernel.slice(
                            text,
                            separators.bytes[separators.offsets[first]],
                            (int) numbers.floorToLong(first),
                            rows,
                            out)) {
                return;
            }
            for (int i = 0; i < rows.count; i++) {
                int row = rows.rowIndexes[i];
                if (text.isNull(row) || separators.isNull(row) || numbers.isNull(row)) {
                    out.setNull(row);
                } else {
                    slicePart(text, separators, row, numbers.floorToLong(row), out);
                }
            }
        });
    }

    /// Returns whether `expr` is a digit from 1 to 9, or its negation, which the parser represents as a subtraction.
    private static boolean isDigitConstant(Expr expr) {
        Expr magnitude = expr instanceof Expr.Call call
                        && call.function().equals("-")
                        && call.getArgument(0) instanceof Expr.Literal zero
                        && zero.text().equals("0")
                ? call.getArgument(1)
                : expr;
        return magnitude instanceof Expr.Literal literal
                && literal.text().length() == 1
                && "123456789".contains(literal.text());
    }

    private static void slicePart(BytesVector text, BytesVector separator, int row, long number, BytesVector out) {
        long partIndex = number;
        if (number < 0) {
            partIndex += 2;
            for (int offset = text.offsets[row];
                    (offset = indexOf(text, offset, separator, row)) >= 0;
                    offset += separator.lengths[row]) {
                partIndex++;
            }
        }
        int start = text.offsets[row];
        int next = indexOf(text, start, separator, row);
        for (; partIndex > 1 && next >= 0; partIndex--) {
            start = next + separator.lengths[row];
            next = indexOf(text, start, separator, row);
        }
        int end = next >= 0 ? next : text.offsets[row] + text.lengths[row];
        out.setSlice(row, start, partIndex == 1 ? end - start : 0);
    }
}
