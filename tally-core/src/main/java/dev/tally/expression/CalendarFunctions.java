package dev.tally.expression;

import dev.tally.sql.Parser;
import dev.tally.type.EpochDays;
import dev.tally.type.LogicalType;
import dev.tally.util.Identifiers;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalField;
import java.util.List;
import java.util.Locale;

/// Calendar fields of dates, and conversions between dates and numbers.
final class CalendarFunctions {
    static final List<ScalarFunction> FUNCTIONS = List.of(
            defineField("quarter(date)", "the quarter, from 1 to 4", IsoFields.QUARTER_OF_YEAR),
            defineField("week(date)", "the ISO week, from 1 to 53", IsoFields.WEEK_OF_WEEK_BASED_YEAR),
            defineField("minute(date)", "the minute, from 0 to 59", ChronoField.MINUTE_OF_HOUR),
            defineField("second(date)", "the second, from 0 to 59", ChronoField.SECOND_OF_MINUTE),
            ScalarFunction.createMacro(Parser.CURRENT_DATE, 1, "", "x"),
            ScalarFunction.createMacro(
                    "dayofweek(date)", 1, "from 0 for Sunday to 6 for Saturday", "extract(isodow from x) % 7"),
            ScalarFunction.createMacro(
                    "dayname(date)", 1, "the English name of the weekday", "strftime(_date(x), '%A')"),
            ScalarFunction.createMacro(
                    "monthname(date)", 1, "the English name of the month", "strftime(_date(x), '%B')"),
            new ScalarFunction(
                    "extract(field from date)",
                    2,
                    2,
                    "a field: year to second, dow, isodow, doy, isoyear or epoch",
                    CalendarFunctions::compileExtract),
            ScalarFunction.createMacro(
                    "epoch(date)", 1, "the seconds since 1970 began, in UTC", "_cast(_date(x), 'NUMBER')"),
            new ScalarFunction(
                    "epoch_ms(x)",
                    1,
                    1,
                    "a date as milliseconds since 1970, or such a number as a time",
                    CalendarFunctions::compileEpochMs),
            new ScalarFunction(
                    "last_day(date)",
                    1,
                    1,
                    "the last day of its month",
                    context -> DateFunctions.compileExtraction(
                            context, 0, LogicalType.DATE, CalendarFunctions::toLastDay)),
            new ScalarFunction(
                    "make_date(year, month, day)",
                    3,
                    3,
                    "the date with those fields",
                    CalendarFunctions::compileMakeDate));

    private CalendarFunctions() {}

    private static ScalarFunction defineField(String usage, String description, TemporalField field) {
        return new ScalarFunction(usage, 1, 1, description, context -> compileField(context, 0, field))
                .markInfallible();
    }

    private static ExpressionEvaluator compileField(CallContext context, int argument, TemporalField field) {
        return DateFunctions.compileExtraction(
                context,
                argument,
                LogicalType.NUMBER,
                epochSecond -> LocalDateTime.ofEpochSecond(epochSecond, 0, ZoneOffset.UTC)
                        .getLong(field));
    }

    private static ExpressionEvaluator compileExtract(CallContext context) {
        String field = context.getLiteral(0).toLowerCase(Locale.ROOT).replaceFirst("s$", "");
        return switch (field) {
            case "year", "quarter", "month", "week", "day", "hour", "minute", "second", "epoch" ->
                context.compileWrapped(field, 1);
            case "dow", "dayofweek" -> context.compileWrapped("dayofweek", 1);
            case "isodow" -> compileField(context, 1, ChronoField.DAY_OF_WEEK);
            case "doy", "dayofyear" -> compileField(context, 1, ChronoField.DAY_OF_YEAR);
            case "isoyear" -> compileField(context, 1, IsoFields.WEEK_BASED_YEAR);
            default ->
                throw context.getArgument(0)
                        .span()
                        .createError(
                                "there is no date field " + Identifiers.quote(context.getLiteral(0)),
                                "The fields are year, quarter, month, week, day, hour, minute, second, dow, isodow, doy, isoyear and epoch.");
        };
    }

    private static ExpressionEvaluator compileEpochMs(CallContext context) {
        ExpressionEvaluator evaluator = context.compileMacro(
                DateArithmetic.isDate(context.compiler(), context.getArgument(0))
                        ? "floor(epoch(x) * 1000)"
                        : "to_timestamp(x * 0.001)");
        return context.compiler().isSchemaUnknown() ? evaluator.withType(LogicalType.UNTYPED) : evaluator;
    }

    private static long toLastDay(long epochSecond) {
        LocalDate date = LocalDate.ofEpochDay(EpochDays.toEpochDay(epochSecond));
        return date.withDayOfMonth(date.lengthOfMonth()).toEpochDay() * EpochDays.SECONDS_PER_DAY;
    }

    private static ExpressionEvaluator compileMakeDate(CallContext context) {
        return RowKernels.compileDecimal(
                context,
                LogicalType.DATE,
                List.of(context.compileAsNumber(0), context.compileAsNumber(1), context.compileAsNumber(2)),
                (arguments, row, out) -> {
                    int year = RowKernels.getInteger(arguments[0], row, "year");
                    int month = RowKernels.getInteger(arguments[1], row, "month");
                    int day = RowKernels.getInteger(arguments[2], row, "day");
                    if (year < 0 || year > 9999) {
                        throw new RowKernels.InvalidArgumentException(DateArithmetic.RANGE_MESSAGE);
                    }
                    if (month < 1 || month > 12 || !YearMonth.of(year, month).isValidDay(day)) {
                        throw new RowKernels.InvalidArgumentException(
                                "gives " + year + "-" + month + "-" + day + ", which is not a date");
                    }
                    out.set(row, LocalDate.of(year, month, day).toEpochDay() * EpochDays.SECONDS_PER_DAY, 0);
                });
    }
}
