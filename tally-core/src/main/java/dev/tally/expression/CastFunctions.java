package dev.tally.expression;

import dev.tally.sql.Expr;
import dev.tally.type.AmountParser;
import dev.tally.type.DateParser;
import dev.tally.type.Decimals;
import dev.tally.type.LogicalType;
import dev.tally.type.ParseStatus;
import dev.tally.type.TimeOfDayParser;
import dev.tally.type.ValueFormat;
import dev.tally.type.ValueParser;
import dev.tally.vector.BytesVector;
import dev.tally.vector.ColumnFacts;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.RowError;
import dev.tally.vector.SelectionVector;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Function;

/// Casts from text to number, date or boolean. `_try_number` and `_try_date` only tag unparseable values, as ordering
/// requires; `number` and `_date` also set row errors.
final class CastFunctions {
    static final String DIGIT_LIMIT_MESSAGE =
            "is past the limit of " + Decimals.MAX_DIGITS + " digits on each side of the point";

    static final List<ScalarFunction> FUNCTIONS = List.of(
            new ScalarFunction("number(x)", 1, 1, "x read as a number", CastFunctions::compileNumberCast),
            ScalarFunction.createHidden("_date", 1, 1, context -> compileDateCast(context, false)),
            ScalarFunction.createHidden("_date_literal", 1, 1, context -> compileDateCast(context, false))
                    .markInfallible(),
            ScalarFunction.createHidden("_timestamp_literal", 1, 1, context -> compileDateCast(context, false))
                    .markInfallible(),
            ScalarFunction.createHidden("_time", 1, 1, CastFunctions::compileTimeOfDay),
            ScalarFunction.createHidden("_try_time", 1, 1, CastFunctions::compileTryTime)
                    .markInfallible()
                    .markUncacheable(),
            ScalarFunction.createHidden("_condition", 1, 1, BooleanCast::compile),
            ScalarFunction.createHidden("_try_number", 1, 1, CastFunctions::compileTryNumber)
                    .markInfallible()
                    .markUncacheable(),
            ScalarFunction.createHidden("_try_date", 1, 1, context -> compileTryDate(context, false))
                    .markInfallible()
                    .markExpensive()
                    .markUncacheable(),
            ScalarFunction.createHidden("_cast", 2, 2, CastFunctions::compileCast)
                    .markInfallible());

    private CastFunctions() {}

    private static ExpressionEvaluator compileNumberCast(CallContext context) {
        LogicalType type = context.getArgumentType(0);
        if (type.isDate()) {
            throw context.getArgument(0)
                    .span()
                    .createError(
                            "this is a date, where a number is needed",
                            "date_diff('day', from, to) gives the days between two dates.");
        }
        if (!type.isText()) {
            return context.compileArgument(0).withType(LogicalType.NUMBER);
        }
        return compileStrictCast(
                context, LogicalType.NUMBER, "_try_number", new AmountParser(ValueFormat.DecimalSeparator.POINT));
    }

    /// A time of day, as seconds from midnight.
    private static ExpressionEvaluator compileTimeOfDay(CallContext context) {
        if (context.getArgument(0) instanceof Expr.Literal) {
            return compileStrictCast(context, LogicalType.NUMBER, "_try_time", new TimeOfDayParser());
        }
        ExpressionEvaluator source = context.compileArgument(0);
        ExpressionEvaluator tryCast = context.compileWrapped("_try_time", 0);
        return new ExpressionEvaluator(LogicalType.NUMBER, rows -> {
            DecimalVector times = tryCast.evaluateDecimal(rows);
            BytesVector text = source.evaluateText(rows);
            for (int i = 0; i < rows.count; i++) {
                int row = rows.rowIndexes[i];
                if (times.isNull(row) && !text.isNullOrPlaceholder(row)) {
                    rows.batch.setRowError(
                            row, CastErrors.createTimeError(context.getArgument(0), text.getString(row)));
                }
            }
            return times;
        });
    }

    private static ExpressionEvaluator compileTryTime(CallContext context) {
        ExpressionEvaluator source = context.compileArgument(0);
        TimeOfDayParser parser = new TimeOfDayParser();
        return context.createDecimalEvaluator(LogicalType.NUMBER, (rows, out) -> {
            BytesVector text = source.evaluateText(rows);
            for (int i = 0; i < rows.count; i++) {
                parseValue(text, rows.rowIndexes[i], parser, out);
            }
        });
    }

    /// @param usesLocalTime see [LocalTimes]
    static ExpressionEvaluator compileDateCast(CallContext context, boolean usesLocalTime) {
        LogicalType type = context.getArgumentType(0);
        if (!type.isText() && !type.isDate()) {
            throw context.getArgument(0)
                    .span()
                    .createError(
                            "this is a number, where a date is needed",
                            "Write a date in quotes, as '2015-05-03'. to_timestamp(x) reads seconds from 1970.");
        }
        if (type.isDate()) {
            return context.compileArgument(0);
        }
        ValueFormat columnFormat = context.compiler().getValueFormat();
        if (DateLiteral.isTyped(context.call())) {
            columnFormat = columnFormat.withIsoDates();
        }
        if (context.getArgument(0) instanceof Expr.Literal literal
                && new DateParser(columnFormat).parse(literal.text()) == null) {
            columnFormat = columnFormat.withDates(columnFormat.dateFieldOrder(), null);
        }
        return compileStrictCast(
                context,
                LogicalType.DATE,
                usesLocalTime ? "_try_local" : "_try_date",
                new DateParser(columnFormat, usesLocalTime));
    }

    private static ExpressionEvaluator compileStrictCast(
            CallContext context, LogicalType type, String tryFunction, ValueParser literalParser) {
        Expr source = context.getArgument(0);
        ExpressionCompiler compiler = context.compiler();
        if (source instanceof Expr.Null) {
            return compiler.createNullConstant(type);
        }
        if (source instanceof Expr.Literal literal) {
            BigDecimal value = literalParser.parse(literal.text());
            if (value == null) {
                throw source.span()
                        .createError(
                                source.span().getText() + " is not a " + CastErrors.getTypeName(type),
                                (type.isDate() ? "Write a date as '2015-05-03'. " : "")
                                        + "A column's name goes in \"double quotes\".");
            }
            return compiler.createConstant(type, value);
        }
        Expr pushed = ConditionalFunctions.pushIntoBranches(context.call().function(), source);
        if (pushed != null && !(type.isDate() && hasNumberArgument(compiler, (Expr.Call) source))) {
            return compiler.compile(pushed);
        }
        compiler.markParsed(source);
        ExpressionEvaluator text = context.compileArgument(0);
        ExpressionEvaluator tryCast = context.compileWrapped(tryFunction, 0);
        int[] scratch = context.allocateSelection();
        ValueFormat columnFormat = compiler.resolveValueFormat(source);
        ColumnFacts facts = compiler.getFacts(source);
        return new ExpressionEvaluator(type, rows -> {
            DecimalVector values = tryCast.evaluateDecimal(rows);
            facts.addCurrencies(values, rows);
            if (!values.isAllParsed()
                    && reportCastErrors(source, columnFormat, type, text, values, rows.selectNull(values, scratch))
                    && type == LogicalType.NUMBER
                    && source instanceof Expr.ColumnReference column
                    && column.type() == LogicalType.UNTYPED) {
                compiler.getWarningCollector().recordNullNumber(column.label());
            }
            return values;
        });
    }

    /// Whether a branch may be a number, as in `max` of a column. As a date, that is a bad value and no usage error.
    private static boolean hasNumberArgument(ExpressionCompiler compiler, Expr.Call call) {
        for (Expr argument : call.arguments()) {
            if (compiler.compile(argument).getType().isNumber()) {
                return true;
            }
        }
        return false;
    }

    /// Sets a row error for each value that failed to parse. Returns whether any value was null or a null placeholder.
    private static boolean reportCastErrors(
            Expr source,
            ValueFormat columnFormat,
            LogicalType type,
            ExpressionEvaluator input,
            DecimalVector values,
            SelectionVector rows) {
        BytesVector text = input.evaluateText(rows);
        boolean hasNull = false;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.rowIndexes[i];
            if (text.isNullOrPlaceholder(row)) {
                hasNull = true;
            } else if (rows.batch.omitErrorMessages && values.scales[row] != DecimalVector.AMBIGUOUS) {
                rows.batch.setRowError(row, RowError.WITHOUT_MESSAGE);
            } else {
                rows.batch.setRowError(
                        row,
                        CastErrors.createError(source, columnFormat, type, text.getString(row), values.scales[row]));
            }
        }
        return hasNull;
    }

    private static ExpressionEvaluator compileTryNumber(CallContext context) {
        ExpressionEvaluator text = context.compileArgument(0);
        DecimalColumnParser parser = new DecimalColumnParser(
                context.compiler().resolveValueFormat(context.getArgument(0)).decimalSeparator(),
                context.compiler().getCapacity());
        Function<SelectionVector, BytesVector> rawInput = context.getArgument(0) instanceof Expr.ColumnReference column
                ? rows ->
                        text.isEvaluated(rows) ? text.evaluateText(rows) : rows.batch.getRawColumn(column.index(), rows)
                : text::evaluateText;
        return context.createDecimalEvaluator(
                LogicalType.NUMBER, (rows, out) -> parser.parse(rawInput, text, rows, out));
    }

    static void parseValue(BytesVector text, int row, ValueParser parser, DecimalVector out) {
        ParseStatus status =
                text.isNull(row) ? ParseStatus.INVALID : parser.parse(text.bytes, text.offsets[row], text.lengths[row]);
        out.set(row, status, parser);
        out.setAllParsed(out.isAllParsed() && status.isSuccess());
    }

    static ExpressionEvaluator compileTryDate(CallContext context, boolean usesLocalTime) {
        ExpressionEvaluator text = context.compileArgument(0);
        DateColumnParser parser = new DateColumnParser(
                new DateParser(context.compiler().resolveValueFormat(context.getArgument(0)), usesLocalTime),
                context.compiler().getCapacity());
        return context.createDecimalEvaluator(
                LogicalType.DATE, (rows, out) -> parser.parse(text.evaluateText(rows), rows, out));
    }

    /// Restores the logical type, given by name, of a value that was serialized as a decimal or as formatted text.
    private static ExpressionEvaluator compileCast(CallContext context) {
        LogicalType type = LogicalType.valueOf(context.getLiteral(1));
        ExpressionEvaluator text = context.compileArgument(0);
        if (type.isText() == text.getType().isText()) {
            return text.withType(type);
        }
        if (type == LogicalType.BOOLEAN) {
            return context.compileWrapped("_condition", 0);
        }
        DecimalColumnParser decimalParser = new DecimalColumnParser(
                ValueFormat.DecimalSeparator.POINT, context.compiler().getCapacity());
        DateParser dateParser = new DateParser(ValueFormat.CANONICAL);
        BigDecimal constant = type.isDate() && context.getArgument(0) instanceof Expr.Literal literal
                ? dateParser.parse(literal.text())
                : null;
        if (constant != null) {
            return context.compiler().createConstant(type, constant);
        }
        DateColumnParser dateColumnParser =
                new DateColumnParser(dateParser, context.compiler().getCapacity());
        return context.createDecimalEvaluator(type, (rows, out) -> {
            if (type.isDate()) {
                dateColumnParser.parse(text.evaluateText(rows), rows, out);
            } else {
                decimalParser.parseVariableScale(text.evaluateText(rows), text, rows, out);
                for (int i = 0; !out.isAllParsed() && i < rows.count; i++) {
                    if (out.scales[rows.rowIndexes[i]] == DecimalVector.TOO_LONG) {
                        context.setRowError(rows, rows.rowIndexes[i], out, DIGIT_LIMIT_MESSAGE);
                    }
                }
            }
        });
    }
}
