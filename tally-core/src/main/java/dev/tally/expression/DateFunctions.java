package dev.tally.expression;

import dev.tally.sql.Expr;
import dev.tally.type.DateParser;
import dev.tally.type.Decimals;
import dev.tally.type.EpochDays;
import dev.tally.type.LogicalType;
import dev.tally.type.StrftimeFormat;
import dev.tally.util.Identifiers;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.RowError;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.LongUnaryOperator;

/// Date and time functions.
final class DateFunctions {
    static final List<ScalarFunction> FUNCTIONS = List.of(
            new ScalarFunction(
                            "date(x)",
                            1,
                            1,
                            "x read as a date, without its time",
                            context -> context.compileMacro("date_trunc('day', x)"))
                    .markInfallible(),
            new ScalarFunction(
                            "year(date)",
                            1,
                            1,
                            "the year",
                            context -> compileExtraction(
                                    context,
                                    0,
                                    LogicalType.NUMBER,
                                    epochSecond -> EpochDays.getYear(toPackedDate(epochSecond))))
                    .markInfallible(),
            new ScalarFunction(
                            "month(date)",
                            1,
                            1,
                            "the month, from 1 to 12",
                            context -> compileExtraction(
                                    context,
                                    0,
                                    LogicalType.NUMBER,
                                    epochSecond -> EpochDays.getMonth(toPackedDate(epochSecond))))
                    .markInfallible(),
            new ScalarFunction(
                            "day(date)",
                            1,
                            1,
                            "the day of the month",
                            context -> compileExtraction(
                                    context,
                                    0,
                                    LogicalType.NUMBER,
                                    epochSecond -> EpochDays.getDay(toPackedDate(epochSecond))))
                    .markInfallible(),
            new ScalarFunction(
                            "hour(date)",
                            1,
                            1,
                            "the hour, from 0 to 23",
                            context -> compileExtraction(
                                    context,
                                    0,
                                    LogicalType.NUMBER,
                                    epochSecond -> Math.floorMod(epochSecond, EpochDays.SECONDS_PER_DAY) / 3600))
                    .markInfallible(),
            new ScalarFunction(
                            "date_trunc(unit, date)",
                            2,
                            2,
                            "the start of its year, quarter, month, week, day, hour, minute or second",
                            DateFunctions::compileDateTrunc)
                    .markInfallible(),
            new ScalarFunction(
                            "date_diff(unit, from, to)",
                            3,
                            3,
                            "the unit's boundaries between two dates",
                            DateFunctions::compileDateDiff)
                    .markInfallible(),
            new ScalarFunction(
                            "strftime(date, format)",
                            2,
                            2,
                            "the date as text, in a format such as '%Y-%m'",
                            DateFunctions::compileStrftime)
                    .markInfallible(),
            new ScalarFunction(
                            "strptime(text, format)",
                            2,
                            2,
                            "text read as a date in that format",
                            context -> compileStrptime(context, false))
                    .markExpensive(),
            new ScalarFunction(
                            "to_timestamp(seconds)",
                            1,
                            1,
                            "the time that many seconds after 1970 began, in UTC",
                            DateFunctions::compileToTimestamp)
                    .markExpensive(),
            ScalarFunction.createHidden("_month", 1, 1, DateFunctions::compileMonthStart)
                    .markInfallible());

    private DateFunctions() {}

    private static int toPackedDate(long epochSecond) {
        return EpochDays.toPackedDate(EpochDays.toEpochDay(epochSecond));
    }

    static int getNanos(DecimalVector dates, int row) {
        int scale = dates.scales[row];
        if (scale >= 0 && scale <= 9) {
            return (int) (Math.floorMod(dates.unscaledValues[row], Decimals.powerOfTen(scale))
                    * Decimals.powerOfTen(9 - scale));
        }
        return dates.getBigDecimal(row)
                .subtract(BigDecimal.valueOf(dates.floorToLong(row)))
                .movePointRight(9)
                .intValue();
    }

    static ExpressionEvaluator compileExtraction(
            CallContext context, int argument, LogicalType type, LongUnaryOperator extractor) {
        ExpressionEvaluator source = context.compileWrapped("_local", argument);
        return context.createDecimalEvaluator(type, (rows, out) -> {
            DecimalVector dates = source.evaluateDecimal(rows);
            long magnitudes = 0;
            boolean hasNull = false;
            for (int i = 0; i < rows.count; i++) {
                int row = rows.getRow(i);
                if (dates.isNull(row)) {
                    out.setNull(row);
                    hasNull = true;
                } else {
                    out.set(row, extractor.applyAsLong(dates.floorToLong(row)), 0);
                    magnitudes |= Math.abs(out.unscaledValues[row]);
                }
            }
            out.declareCommonScale(
                    hasNull ? DecimalVector.MIXED_SCALE : 0, Long.SIZE - Long.numberOfLeadingZeros(magnitudes));
        });
    }

    private static DateUnit parseUnit(CallContext context) {
        return DateUnit.parse(context.getLiteral(0), context.getArgument(0).span());
    }

    private static ExpressionEvaluator compileDateTrunc(CallContext context) {
        DateUnit unit = parseUnit(context);
        return compileExtraction(
                context, 1, unit.isShorterThanDay() ? LogicalType.TIMESTAMP : LogicalType.DATE, unit::truncate);
    }

    private static ExpressionEvaluator compileDateDiff(CallContext context) {
        DateUnit unit = parseUnit(context);
        // Days and longer units begin at midnight in the job's time zone.
        String conversion = TimeZones.findZone(context.compiler(), context.call()) == null || unit.isShorterThanDay()
                ? "_date"
                : "_local";
        ExpressionEvaluator fromEvaluator = context.compileWrapped(conversion, 1);
        ExpressionEvaluator toEvaluator = context.compileWrapped(conversion, 2);
        return context.createDecimalEvaluator(LogicalType.NUMBER, (rows, out) -> {
            DecimalVector from = fromEvaluator.evaluateDecimal(rows);
            DecimalVector to = toEvaluator.evaluateDecimal(rows);
            for (int i = 0; i < rows.count; i++) {
                int row = rows.rowIndexes[i];
                if (from.isNull(row) || to.isNull(row)) {
                    out.setNull(row);
                } else {
                    out.set(row, unit.countBoundaries(from.floorToLong(row), to.floorToLong(row)), 0);
                }
            }
        });
    }

    /// Compiles the start of the month of a date, or of text such as `2015-05`.
    private static ExpressionEvaluator compileMonthStart(CallContext context) {

        if (context.getArgumentType(0).isDate()) {
            return context.compileMacro("date_trunc('month', x)");
        }
        return context.compileMacro(
                "if(length(x) = 7 and substr(x, 5, 1) = '-', _date(x || '-01'), date_trunc('month', x))");
    }

    private static ExpressionEvaluator compileStrftime(CallContext context) {
        if (context.getArgument(0) instanceof Expr.Literal && !(context.getArgument(1) instanceof Expr.Literal)) {
            return context.compileMacro("strftime(y, x)");
        }
        ExpressionEvaluator source = context.compileWrapped("_local", 0);
        StrftimeFormat format = StrftimeFormat.forFormatting(context.getLiteral(1));
        ExpressionEvaluator instants = format.hasOffset() ? context.compileAsDate(0) : source;
        boolean isNfc = Identifiers.normalizeNfc(context.getLiteral(1)).equals(context.getLiteral(1));
        ExpressionEvaluator formatter = context.createTextEvaluator(LogicalType.TEXT, (rows, out) -> {
            DecimalVector dates = source.evaluateDecimal(rows);
            DecimalVector utc = instants.evaluateDecimal(rows);
            out.setNfc(isNfc);
            for (int i = 0; i < rows.count; i++) {
                int row = rows.rowIndexes[i];
                int start = out.size;
                if (dates.isNull(row)) {
                    out.setNull(row);
                } else {
                    long seconds = dates.floorToLong(row);
                    format.format(seconds, getNanos(dates, row), (int) (seconds - utc.floorToLong(row)), out);
                    out.finishValue(row, start);
                }
            }
        });
        // Timestamps rarely repeat, so cache by the value truncated to the format's resolution.
        return format.getResolution().isEmpty() || format.hasOffset()
                ? formatter
                : ExpressionCache.cacheByValue(
                        context, context.compileMacro("date_trunc('" + format.getResolution() + "', x)"), formatter);
    }

    static ExpressionEvaluator compileStrptime(CallContext context, boolean usesLocalTime) {
        ExpressionEvaluator source = context.compileAsText(0);
        StrftimeFormat format = StrftimeFormat.forParsing(context.getLiteral(1));
        DateColumnParser parser = new DateColumnParser(
                new DateParser(format, TimeZones.findZone(context.compiler(), context.call()), usesLocalTime),
                context.compiler().getCapacity());
        return context.createDecimalEvaluator(
                format.hasTime() ? LogicalType.TIMESTAMP : LogicalType.DATE, (rows, out) -> {
                    BytesVector text = source.evaluateText(rows);
                    parser.parse(text, rows, out);
                    for (int i = 0; !out.isAllParsed() && i < rows.count; i++) {
                        int row = rows.rowIndexes[i];
                        if (out.isNull(row) && !text.isNullOrPlaceholder(row)) {
                            rows.batch.setRowError(
                                    row,
                                    new RowError(CallContext.describeValue(context.getArgument(0), text.getString(row))
                                            + ", which is not a date in the format '" + context.getLiteral(1) + "'"));
                        }
                    }
                });
    }

    private static ExpressionEvaluator compileToTimestamp(CallContext context) {
        ExpressionEvaluator source = context.compileAsNumber(0);
        return context.createDecimalEvaluator(LogicalType.TIMESTAMP, (rows, out) -> {
            DecimalVector seconds = source.evaluateDecimal(rows);
            for (int i = 0; i < rows.count; i++) {
                int row = rows.rowIndexes[i];
                if (seconds.isNull(row)) {
                    out.setNull(row);
                } else if (seconds.floorToLong(row) < EpochDays.MIN_EPOCH_SECOND
                        || seconds.floorToLong(row) > EpochDays.MAX_EPOCH_SECOND) {
                    context.setRowError(rows, row, out, "is outside the years 0 to 9999; milliseconds need / 1000");
                } else if (seconds.scales[row] < 0 || seconds.scales[row] > 9) {
                    out.set(row, seconds.getBigDecimal(row).setScale(9, RoundingMode.FLOOR));
                } else {
                    out.set(row, seconds, row);
                }
            }
        });
    }
}
