package dev.tally.expression;

import dev.tally.sql.Expr;
import dev.tally.type.DateParser;
import dev.tally.type.LogicalType;
import dev.tally.type.ValueFormat;
import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.RowError;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.WarningCollector;
import java.util.List;

/// The operators `=`, `!=`, `<`, `<=`, `>` and `>=`. Each is a bit mask of the orderings for which it is true.
final class ComparisonFunctions {
    private static final int LESS = 1;
    private static final int EQUAL = 2;
    private static final int GREATER = 4;

    static final List<ScalarFunction> FUNCTIONS = List.of(
            ScalarFunction.createHidden("=", 2, 2, context -> compileComparison(context, EQUAL))
                    .markInfallible(),
            ScalarFunction.createHidden("!=", 2, 2, context -> compileComparison(context, LESS | GREATER))
                    .markInfallible(),
            ScalarFunction.createHidden("<", 2, 2, context -> compileComparison(context, LESS)),
            ScalarFunction.createHidden("<=", 2, 2, context -> compileComparison(context, LESS | EQUAL)),
            ScalarFunction.createHidden(">", 2, 2, context -> compileComparison(context, GREATER)),
            ScalarFunction.createHidden(">=", 2, 2, context -> compileComparison(context, GREATER | EQUAL)),
            ScalarFunction.createHidden("_is_absent", 1, 1, ComparisonFunctions::compileIsNullOrPlaceholder)
                    .markInfallible());

    private ComparisonFunctions() {}

    private static ExpressionEvaluator compileComparison(CallContext context, int operatorMask) {
        LogicalType left = context.getArgumentType(0);
        LogicalType right = context.getArgumentType(1);
        if (context.getArgument(0) instanceof Expr.Null || context.getArgument(1) instanceof Expr.Null) {
            throw context.call()
                    .span()
                    .createError("a comparison with null is never true", "Write is null, or is not null.");
        }
        for (int side = 0; side < 2; side++) {
            ExpressionEvaluator rewritten = LiteralComparison.compile(context, side);
            if (rewritten != null) {
                return rewritten;
            }
        }
        if (left.isDate() || right.isDate()) {
            String conversion =
                    isLocalDate(context.getArgument(0)) || isLocalDate(context.getArgument(1)) ? "_local" : "_date";
            return compileDecimalComparison(
                    context,
                    operatorMask,
                    context.compileWrapped(conversion, 0),
                    context.compileWrapped(conversion, 1));
        }
        if (left.isNumber() || right.isNumber()) {
            return compileDecimalComparison(
                    context, operatorMask, context.compileAsNumber(0), context.compileAsNumber(1));
        }
        if (left == LogicalType.BOOLEAN || right == LogicalType.BOOLEAN) {
            return compileDecimalComparison(
                    context,
                    operatorMask,
                    context.compileWrapped("_condition", 0),
                    context.compileWrapped("_condition", 1));
        }
        return left == LogicalType.UNTYPED && right == LogicalType.UNTYPED
                ? compileUntypedComparison(context, operatorMask)
                : compileTextComparison(context, operatorMask);
    }

    /// Whether `expr` gives calendar fields, which are compared with calendar fields and not with an instant.
    private static boolean isLocalDate(Expr expr) {
        return expr instanceof Expr.Call call
                && (List.of("date", "date_trunc", "last_day", "make_date", "_timestamp_literal")
                                .contains(call.function())
                        || SqlCasts.isDateCast(call))
                && !(call.function().equals("_timestamp_literal") && hasOffset(call.getArgument(0)));
    }

    private static boolean hasOffset(Expr literal) {
        DateLiteral date = DateLiteral.parse(((Expr.Literal) literal).text(), ValueFormat.CANONICAL);
        return date != null && date.precision() == DateParser.Precision.INSTANT;
    }

    private static boolean isEquality(int operatorMask) {
        return operatorMask == EQUAL || operatorMask == (LESS | GREATER);
    }

    private static int testOrder(int operatorMask, int order) {
        return (operatorMask >> (Integer.signum(order) + 1)) & 1;
    }

    private static ExpressionEvaluator compileDecimalComparison(
            CallContext context,
            int operatorMask,
            ExpressionEvaluator leftEvaluator,
            ExpressionEvaluator rightEvaluator) {
        return context.createDecimalEvaluator(LogicalType.BOOLEAN, (rows, out) -> {
            DecimalVector left = leftEvaluator.evaluateDecimal(rows);
            DecimalVector right = rightEvaluator.evaluateDecimal(rows);
            if (FixedScaleKernels.compare(
                    left,
                    right,
                    testOrder(operatorMask, -1),
                    testOrder(operatorMask, 0),
                    testOrder(operatorMask, 1),
                    rows,
                    out)) {
                return;
            }
            for (int i = 0; i < rows.count; i++) {
                int row = rows.rowIndexes[i];
                if (left.scales[row] == right.scales[row] && left.scales[row] >= 0) {
                    out.set(
                            row,
                            testOrder(operatorMask, Long.signum(left.unscaledValues[row] - right.unscaledValues[row])),
                            0);
                } else if (left.isNull(row) || right.isNull(row)) {
                    out.setNull(row);
                } else {
                    out.set(row, testOrder(operatorMask, left.compare(row, right, row)), 0);
                }
            }
        });
    }

    private static ExpressionEvaluator compileTextComparison(CallContext context, int operatorMask) {
        ExpressionEvaluator leftEvaluator = context.compileWrapped("_key", 0);
        ExpressionEvaluator rightEvaluator = context.compileWrapped("_key", 1);
        return context.createDecimalEvaluator(LogicalType.BOOLEAN, (rows, out) -> {
            BytesVector left = leftEvaluator.evaluateText(rows);
            BytesVector right = rightEvaluator.evaluateText(rows);
            for (int i = 0; i < rows.count; i++) {
                int row = rows.rowIndexes[i];
                int leftLength = left.lengths[row];
                int rightLength = right.lengths[row];
                if ((leftLength | rightLength) < 0) {
                    out.setNull(row);
                } else if ((leftLength | rightLength) < 8) {
                    long leftPrefix = SwarBytes.getSortPrefix(left.bytes, left.offsets[row], leftLength) | leftLength;
                    long rightPrefix =
                            SwarBytes.getSortPrefix(right.bytes, right.offsets[row], rightLength) | rightLength;
                    out.set(row, testOrder(operatorMask, Long.signum(leftPrefix - rightPrefix)), 0);
                } else {
                    out.set(
                            row,
                            testOrder(
                                    operatorMask,
                                    SwarBytes.compare(
                                            left.bytes,
                                            left.offsets[row],
                                            leftLength,
                                            right.bytes,
                                            right.offsets[row],
                                            rightLength)),
                            0);
                }
            }
        });
    }

    /// Compares two untyped values as numbers, dates or text if both are of the same kind.
    private static ExpressionEvaluator compileUntypedComparison(CallContext context, int operatorMask) {
        ValueClassifier left = new ValueClassifier(context.compiler(), context.getArgument(0), true);
        ValueClassifier right = new ValueClassifier(context.compiler(), context.getArgument(1), true);
        OrderObserver leftObserver = new OrderObserver(context.compiler(), context.getArgument(0));
        OrderObserver rightObserver = new OrderObserver(context.compiler(), context.getArgument(1));
        ExpressionEvaluator asText = compileTextComparison(context, operatorMask);
        ExpressionEvaluator asNumbers = compileDecimalComparison(
                context,
                operatorMask,
                context.compileWrapped("_try_number", 0),
                context.compileWrapped("_try_number", 1));
        return context.createDecimalEvaluator(LogicalType.BOOLEAN, (rows, out) -> {
            SelectionVector leftOthers = left.classify(rows);
            SelectionVector rightOthers = right.classify(rows);
            if (!isEquality(operatorMask)) {
                leftObserver.observe(left, rows, leftOthers);
                rightObserver.observe(right, rows, rightOthers);
            }
            DecimalVector numericResults = asNumbers.evaluateDecimal(rows);
            for (int i = 0; i < rows.count; i++) {
                int row = rows.rowIndexes[i];
                int kind = left.getKind(row);
                int otherKind = right.getKind(row);
                if (kind == ValueClassifier.NULL_KIND || otherKind == ValueClassifier.NULL_KIND) {
                    out.setNull(row);
                } else if (kind != otherKind || haveDifferentCurrencies(left, right, row)) {
                    compareDifferentKinds(context, operatorMask, rows, row, out);
                } else if (kind == WarningCollector.DATES) {
                    out.set(row, testOrder(operatorMask, left.getDates().compare(row, right.getDates(), row)), 0);
                } else if (kind == WarningCollector.TIMES) {
                    out.set(row, testOrder(operatorMask, left.getTimes().compare(row, right.getTimes(), row)), 0);
                } else {
                    out.set(row, kind == WarningCollector.NUMBERS ? numericResults : asText.evaluateDecimal(rows), row);
                }
            }
        });
    }

    private static boolean haveDifferentCurrencies(ValueClassifier left, ValueClassifier right, int row) {
        String currency = left.getNumbers().getCurrency(row);
        String other = right.getNumbers().getCurrency(row);
        return currency != null && other != null && !currency.equals(other);
    }

    private static void compareDifferentKinds(
            CallContext context, int operatorMask, SelectionVector rows, int row, DecimalVector out) {
        if (isEquality(operatorMask)) {
            out.set(row, operatorMask & LESS, 0);
            return;
        }
        out.setNull(row);
        BytesVector left = context.compileArgument(0).evaluateText(rows);
        BytesVector right = context.compileArgument(1).evaluateText(rows);
        if (!left.isNullOrPlaceholder(row) && !right.isNullOrPlaceholder(row)) {
            String leftDescription = CallContext.describeValue(context.getArgument(0), left.getString(row));
            String rightDescription = CallContext.describeValue(context.getArgument(1), right.getString(row));
            rows.batch.setRowError(
                    row,
                    new RowError(leftDescription + " and " + rightDescription
                            + ", which are of different kinds and have no order"));
        }
    }

    /// Compiles a test for null or an untyped null placeholder such as `NA`.
    private static ExpressionEvaluator compileIsNullOrPlaceholder(CallContext context) {
        if (context.getArgumentType(0) != LogicalType.UNTYPED) {
            return context.compileMacro("x is null");
        }
        ExpressionEvaluator input = context.compileArgument(0);
        return context.createDecimalEvaluator(LogicalType.BOOLEAN, (rows, out) -> {
            BytesVector text = input.evaluateText(rows);
            for (int i = 0; i < rows.count; i++) {
                out.set(rows.rowIndexes[i], text.isNullOrPlaceholder(rows.rowIndexes[i]) ? 1 : 0, 0);
            }
        });
    }
}
