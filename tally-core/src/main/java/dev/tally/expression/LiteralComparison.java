package dev.tally.expression;

import dev.tally.sql.Expr;
import dev.tally.sql.MacroExpander;
import dev.tally.sql.SourceSpan;
import dev.tally.type.AmountParser;
import dev.tally.type.LogicalType;
import dev.tally.type.Quantity;
import dev.tally.type.TimeOfDayParser;
import dev.tally.type.ValueFormat;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.RowError;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;
/// Rewrites a comparison with a literal that denotes a date, a time of day or a number as a comparison by
/// value.
///
/// @param operand the other side
/// @param operator as it applies with `operand` on the left

record LiteralComparison(CallContext context, Expr operand, String operator, Expr literal, String text) {
    static final List<ScalarFunction> FUNCTIONS = List.of(
            ScalarFunction.createHidden("_reject_dates", 2, 2, LiteralComparison::compileDateRejection)
                    .markInfallible(),
            ScalarFunction.createHidden("_check_order", 1, 1, LiteralComparison::compileOrderCheck));

    private static final String DATE_HINT = "Write a date in quotes, as '2015-05-03'. To compare text, use text(...).";

    /// The comparison whose literal is argument `side`, or null if the general rules apply.
    static @Nullable ExpressionEvaluator compile(CallContext context, int side) {
        Expr literal = context.getArgument(side);
        Expr operand = context.getArgument(1 - side);
        String function = context.call().function();
        String operator = side == 1 ? function : Expr.flipComparison(function);
        boolean isTypedLiteral =
                literal instanceof Expr.Call call && call.function().equals("_date_literal");
        if (literal instanceof Expr.Call call
                && (isTypedLiteral || call.function().equals("_date"))) {
            literal = call.getArgument(0);
        } else if (literal instanceof Expr.Call call) {
            checkQuoted(context, call, operand);
        }
        if (literal instanceof Expr.Literal(LogicalType type, String text, SourceSpan _) && type == LogicalType.TEXT) {
            return new LiteralComparison(context, operand, operator, literal, text)
                    .rewrite(context.getArgumentType(side).isDate(), isTypedLiteral);
        }
        return null;
    }

    /// An unquoted `2015-12-04` is a subtraction.
    private static void checkQuoted(CallContext context, Expr.Call call, Expr operand) {
        if ((call.function().equals("-") || call.function().equals("/"))
                && DateArithmetic.hasDates(context.compiler(), operand)
                && isDateShaped(call.span().getText())) {
            throw call.span()
                    .createError("a date needs quotes", "Write '" + call.span().getText() + "'.");
        }
    }

    private static boolean isDateShaped(String text) {
        return text.length() >= 6
                && Character.isDigit(text.charAt(0))
                && !text.startsWith("0000-00")
                && text.matches(
                        "\\d{4}-\\d\\d|(\\d{4}([-/.])\\d\\d?\\2\\d\\d?|\\d\\d?([-/.])\\d\\d?\\3\\d{4})([ T].*)?");
    }

    /// Whether `=` compares `text` with `operand` as text, for any value of the operand.
    static boolean isOnlyText(CallContext context, Expr operand, String text) {
        return !text.isEmpty()
                && !isDateShaped(text)
                && !isYearOfDates(context, operand, text)
                && new TimeOfDayParser().parse(text) == null
                && DateLiteral.parse(text, context.compiler().resolveValueFormat(operand)) == null;
    }

    private static boolean isYearOfDates(CallContext context, Expr operand, String text) {
        return text.length() == 4
                && DateArithmetic.hasDates(context.compiler(), operand)
                && text.matches("[1-9]\\d{3}");
    }

    /// @param isDate whether the literal is converted to a date
    /// @param isTypedLiteral whether the literal was written as `date '...'`
    private @Nullable ExpressionEvaluator rewrite(boolean isDate, boolean isTypedLiteral) {
        LogicalType type = context.compiler().compile(operand).getType();
        boolean isEquality = operator.equals("=") || operator.equals("!=");
        if (text.isEmpty() && isEquality) {
            // An empty field is null, but users test for it with `= ''`.
            return compileTemplate("coalesce(length(x), 0) OP 0", literal);
        }
        if (!isDate && isCallOf("text")) {
            return null;
        }
        ValueFormat columnFormat = context.compiler().resolveValueFormat(operand);
        DateLiteral date = DateLiteral.parse(text, isTypedLiteral ? columnFormat.withIsoDates() : columnFormat);
        if (date != null) {
            boolean asText = isCallOf("strftime") || (type == LogicalType.TEXT && date.isoMonth());
            return asText && !isDate ? null : compareDates(date);
        }
        if (isDateShaped(text) && type != LogicalType.TEXT) {
            if (DateArithmetic.hasDates(context.compiler(), operand)) {
                throw literal.span().createError(literal.span().getText() + " is not a date", DATE_HINT);
            }
            return type.isText() ? compileTemplate("text(_reject_dates(x, y)) OP y", literal) : null;
        }
        if (type.isText() && new TimeOfDayParser().parse(text) != null) {
            return compileTemplate(
                    isEquality ? "coalesce(_try_time(x) OP _time(y), text(x) OP y)" : "_time(x) OP _time(y)", literal);
        }
        if (isEquality && isYearOfDates(context, operand, text)) {
            return compileTemplate("coalesce(year(try_cast(x as date)) OP number(y), text(x) OP y)", literal);
        }
        return isEquality ? null : compareNumbers(type, columnFormat);
    }

    private ExpressionEvaluator compareDates(DateLiteral date) {
        if (date.seconds() == null) {
            throw literal.span()
                    .createError(literal.span().getText() + " is not a date whose day and month are known", DATE_HINT);
        }
        Expr value = Expr.createCall(
                "_cast",
                Expr.createTextLiteral(date.toIso(), literal.span()),
                Expr.createTextLiteral(LogicalType.TIMESTAMP.name(), literal.span()));
        // The start of the period decides these two operators.
        boolean truncates = !operator.equals("<") && !operator.equals(">=");
        String template = switch (date.precision()) {
            case MONTH -> "_month(x) OP y";
            case DAY -> truncates ? "date_trunc('day', x) OP y" : "_local(x) OP y";
            case TIME -> "_local(x) OP y";
            case INSTANT -> "_date(x) OP y";
        };
        return compileTemplate(template, value);
    }

    private @Nullable ExpressionEvaluator compareNumbers(LogicalType type, ValueFormat columnFormat) {
        boolean hasDecimalComma =
                columnFormat.decimalSeparator() == ValueFormat.DecimalSeparator.COMMA && text.indexOf(',') >= 0;
        BigDecimal number = new AmountParser(
                        hasDecimalComma ? ValueFormat.DecimalSeparator.COMMA : ValueFormat.DecimalSeparator.POINT)
                .parse(text);
        if (number == null) {
            boolean quantity = OrderObserver.mayBeQuantity(text) && Quantity.classify(text) != null;
            return quantity && type == LogicalType.UNTYPED
                    ? compileTemplate("text(_check_order(x)) OP y", literal)
                    : null;
        }
        Expr value = new Expr.Literal(LogicalType.NUMBER, number.toPlainString(), literal.span());
        boolean isYear = text.length() == 4 && number.scale() == 0 && number.precision() == 4;
        if (isCallOf("strftime")) {
            return compileTemplate("coalesce(_try_number(x) OP y, text(x) OP z)", value);
        }
        if (isYear && type.isText()) {
            return compileTemplate(
                    "if(_try_number(x) is null and _try_date(x) is not null, year(x), number(x)) OP y", value);
        }
        return compileTemplate(isYear && type.isDate() ? "year(x) OP y" : "x OP y", value);
    }

    private boolean isCallOf(String function) {
        return operand instanceof Expr.Call call && call.function().equals(function);
    }

    /// `template` with the operand for `x`, `value` for `y` and the literal for `z`.
    private ExpressionEvaluator compileTemplate(String template, Expr value) {
        return context.compiler()
                .compile(MacroExpander.expand(
                        template.replace("OP", operator), context.call().span(), List.of(operand, value, literal)));
    }

    /// The text `x`, which must not be a date, because it is compared with the invalid date `y`.
    private static ExpressionEvaluator compileDateRejection(CallContext context) {
        ExpressionEvaluator source = context.compileArgument(0);
        ExpressionEvaluator dates = context.compileWrapped("_try_date", 0);
        RowError error = new RowError(
                context.getArgument(0).span().getText() + " contains dates, and '" + context.getLiteral(1)
                        + "' is not a date",
                DATE_HINT,
                true);
        return new ExpressionEvaluator(source.getType(), rows -> {
            DecimalVector values = dates.evaluateDecimal(rows);
            for (int i = 0; i < rows.count; i++) {
                if (!values.isNull(rows.rowIndexes[i])) {
                    rows.batch.setRowError(rows.rowIndexes[i], error);
                }
            }
            return source.evaluate(rows);
        });
    }

    /// The text `x`, whose values are recorded as those of a sort key are.
    private static ExpressionEvaluator compileOrderCheck(CallContext context) {
        ExpressionEvaluator source = context.compileArgument(0);
        ValueClassifier classifier = new ValueClassifier(context.compiler(), context.getArgument(0), false);
        OrderObserver observer = new OrderObserver(context.compiler(), context.getArgument(0));
        return new ExpressionEvaluator(source.getType(), rows -> {
            observer.observe(classifier, rows, classifier.classify(rows));
            return source.evaluate(rows);
        });
    }
}
