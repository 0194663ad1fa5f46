package dev.tally.expression;

import dev.tally.sql.Expr;
import dev.tally.type.AmountParser;
import dev.tally.type.DateParser;
import dev.tally.type.LogicalType;
import dev.tally.type.Quantity;
import dev.tally.type.QuantityHints;
import dev.tally.type.ValueFormat;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.RowError;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Creates error messages for values that cannot be cast to a number or date.
final class CastErrors {
    private static final int MAX_MARKER_LENGTH = 12;

    private CastErrors() {}

    /// Returns the option that can filter by the expression `text`, which may have a window or an aggregate.
    static String findFilterOption(String text) {
        if (text.indexOf('(') < 0) {
            return "--where";
        }
        String option = "--where";
        Matcher call = Pattern.compile("'[^']*'|\"[^\"]*\"|`[^`]*`|\\b(over) *\\(|(\\w+)\\(")
                .matcher(text.toLowerCase(Locale.ROOT));
        while (call.find()) {
            if (call.group(1) != null) {
                return "--qualify";
            }
            option = call.group(2) == null || FunctionRegistry.isRegistered(call.group(2)) ? option : "--having";
        }
        return option;
    }

    static RowError createTimeError(Expr source, String value) {
        return new RowError(
                CallContext.describeValue(source, value) + ", which is not a time of day",
                "To compare its text, write text(" + source.span().getText() + ").",
                false);
    }

    /// Creates the error for a `value` whose cast to `type` failed with `errorTag`.
    static RowError createError(Expr source, ValueFormat columnFormat, LogicalType type, String value, int errorTag) {
        String description = CallContext.describeValue(source, value);
        if (errorTag == DecimalVector.TOO_LONG) {
            return new RowError(
                    description + ", which " + CastFunctions.DIGIT_LIMIT_MESSAGE,
                    "If it is not meant as a number, write text("
                            + source.span().getText() + ").",
                    false);
        }
        if (type.isDate()
                ? columnFormat.hasDateConflict() && value.chars().anyMatch(Character::isDigit)
                : columnFormat.hasDecimalConflict() && errorTag == DecimalVector.AMBIGUOUS) {
            return new RowError(
                    description + ", and combines values that differ in their "
                            + (type.isDate() ? "date format" : "decimal mark"),
                    "Convert each with " + getTypeName(type)
                            + "(x) before they are combined. For an input, write [ FILE --select \"..., "
                            + getTypeName(type) + "(x) as x\" ].",
                    true);
        }
        if (errorTag == DecimalVector.AMBIGUOUS && type.isDate() && hasOnlyOneOrder(columnFormat, value.strip())) {
            return new RowError(
                    description + ", but the day-month order of its column is not known",
                    createDateHint(source.span().getText(), columnFormat, value.strip()),
                    true);
        }
        if (errorTag == DecimalVector.AMBIGUOUS) {
            return type.isDate()
                    ? new RowError(
                            description + ", and nothing shows whether the day or the month comes first",
                            "Say which with --date-format dmy or --date-format mdy.",
                            true)
                    : new RowError(
                            description + ", and nothing shows whether the " + (value.contains(",") ? "comma" : "point")
                                    + " marks thousands or decimals",
                            "Name the decimal mark with --decimal . or --decimal ,",
                            true);
        }
        String expected = type.isDate() && columnFormat.dateFormat() != null
                ? "date in the format '" + columnFormat.dateFormat() + "'"
                : getTypeName(type);
        return new RowError(
                description + ", which is not a " + expected,
                createHint(source.span().getText(), columnFormat, type, value.strip()),
                false);
    }

    private static String createHint(String source, ValueFormat columnFormat, LogicalType type, String value) {
        if (value.chars().noneMatch(Character::isDigit)) {
            return value.length() <= MAX_MARKER_LENGTH ? QuantityHints.createNullHint(value) : "";
        }
        if (type.isDate()) {
            return createDateHint(source, columnFormat, value);
        }
        Quantity quantity = value.length() <= OrderObserver.MAX_QUANTITY_BYTES ? Quantity.classify(value) : null;
        if (!AmountParser.isIpAddress(value)
                && new AmountParser(ValueFormat.DecimalSeparator.EITHER).parse(value) != null) {
            quantity = Quantity.OTHER_DECIMAL_MARK;
        } else if (quantity == Quantity.OTHER_DECIMAL_MARK || quantity == Quantity.DATE) {
            quantity = null;
        }
        return quantity == null ? "" : QuantityHints.createHint(quantity, source, value, true);
    }

    private static boolean isDate(ValueFormat columnFormat, ValueFormat.DateFieldOrder order, String value) {
        return new DateParser(columnFormat.withDates(order, null)).parse(value) != null;
    }

    static boolean hasOnlyOneOrder(ValueFormat columnFormat, String value) {
        return isDate(columnFormat, ValueFormat.DateFieldOrder.DAY_FIRST, value)
                != isDate(columnFormat, ValueFormat.DateFieldOrder.MONTH_FIRST, value);
    }

    private static String createDateHint(String source, ValueFormat columnFormat, String value) {
        boolean dayFirst = isDate(columnFormat, ValueFormat.DateFieldOrder.DAY_FIRST, value);
        boolean monthFirst = isDate(columnFormat, ValueFormat.DateFieldOrder.MONTH_FIRST, value);
        if (!dayFirst && !monthFirst) {
            return QuantityHints.createDateHint(source, value);
        }
        boolean prefersMonth =
                !dayFirst || (monthFirst && columnFormat.dateFieldOrder() == ValueFormat.DateFieldOrder.MONTH_FIRST);
        return "If all dates are written like this, use --date-format " + (prefersMonth ? "mdy" : "dmy") + ".";
    }

    static String getTypeName(LogicalType type) {
        return type.isDate() ? "date" : "number";
    }
}
