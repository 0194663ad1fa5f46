package dev.tally.expression;

import dev.tally.sql.Expr;
import dev.tally.sql.MacroExpander;
import dev.tally.type.Decimals;
import dev.tally.type.LogicalType;
import dev.tally.util.Identifiers;
import dev.tally.vector.DecimalVector;
import java.math.BigInteger;
import java.util.List;

/// `cast` and `try_cast`. Their arguments are the value, the type name and the type's parameters.
final class SqlCasts {
    static final List<ScalarFunction> FUNCTIONS = List.of(
            new ScalarFunction(
                    "cast(x as type)",
                    2,
                    4,
                    "x as that type; also written x::type",
                    context -> compileCast(context, false)),
            new ScalarFunction(
                    "try_cast(x as type)",
                    2,
                    4,
                    "x as that type, or missing if it is not convertible",
                    context -> compileCast(context, true)),
            ScalarFunction.createHidden("_is_invalid", 1, 1, SqlCasts::compileIsInvalid),
            ScalarFunction.createHidden("_out_of_range", 1, 1, SqlCasts::compileRangeError));

    private static final String TO_TIMESTAMP = "_cast(_date(x), 'TIMESTAMP')";

    private SqlCasts() {}

    static boolean isDateCast(Expr.Call call) {
        return (call.function().equals("cast") || call.function().equals("try_cast"))
                && call.getArgument(1) instanceof Expr.Literal type
                && type.text().equals("date");
    }

    private static ExpressionEvaluator compileCast(CallContext context, boolean isTry) {
        String type = context.getLiteral(1);
        String notNumber = "_is_invalid(_try_number(x))";
        String notDate = "_is_invalid(_try_date(x))";
        return switch (type) {
            case "varchar", "text", "string", "char", "character" -> context.compileMacro("text(x)");
            case "double", "float", "real", "float4", "float8" ->
                compileConversion(context, isTry, notNumber, "number(x)");
            case "decimal", "numeric" ->
                compileConversion(context, isTry, notNumber, createDecimalTemplate(context, isTry));
            case "date" -> compileConversion(context, isTry, notDate, "date(x)");
            case "timestamp", "datetime" -> compileConversion(context, isTry, notDate, TO_TIMESTAMP);
            case "boolean", "bool" ->
                compileConversion(
                        context,
                        isTry,
                        notNumber + " and lower(x) not in ('true', 't', 'yes', 'y', 'false', 'f', 'no', 'n')",
                        context.getArgumentType(0).isText()
                                ? "coalesce(_try_number(x) != 0, _condition(_print(x)))"
                                : "_condition(x)");
            default -> compileConversion(context, isTry, notNumber, createIntegerTemplate(context, type, isTry));
        };
    }

    /// @param invalidTest a template that is true for the text that `conversion` rejects
    private static ExpressionEvaluator compileConversion(
            CallContext context, boolean isTry, String invalidTest, String conversion) {
        if (!isTry || !context.getArgumentType(0).isText()) {
            return context.compileMacro(conversion);
        }
        // An invalid literal is a compile error in the conversion, unless it is wrapped.
        Expr source = context.getArgument(0) instanceof Expr.ColumnReference column
                ? column
                : Expr.createCall("_print", context.getArgument(0));
        return context.compiler()
                .compile(MacroExpander.expand(
                        "if(" + invalidTest + ", null, " + conversion + ")",
                        context.call().span(),
                        List.of(source)));
    }

    private static String createIntegerTemplate(CallContext context, String type, boolean isTry) {
        boolean isUnsigned = type.startsWith("u");
        int bitCount = switch (isUnsigned ? type.substring(1) : type) {
            case "tinyint", "int1" -> 8;
            case "smallint", "int2", "short" -> 16;
            case "integer", "int", "int4" -> 32;
            case "bigint", "int8", "long" -> 64;
            case "hugeint" -> 128;
            default ->
                throw context.getArgument(1)
                        .span()
                        .createError(
                                "there is no type " + Identifiers.quote(type),
                                "The types are integer, bigint, decimal(p, s), double, date, timestamp, varchar and boolean.");
        };
        BigInteger limit = BigInteger.ONE.shiftLeft(isUnsigned ? bitCount : bitCount - 1);
        return createRangeCheck("number(round(x))", isUnsigned ? "v < 0" : "v < -" + limit, limit.toString(), isTry);
    }

    private static String createDecimalTemplate(CallContext context, boolean isTry) {
        int precision = getParameter(context, 2, 18);
        int scale = getParameter(context, 3, context.getArgumentCount() > 2 ? 0 : 3);
        if (precision < 1 || scale < 0 || scale > precision) {
            throw context.call()
                    .span()
                    .createError("decimal(p, s) needs a precision p from 1 to 999 and a scale s from 0 to p");
        }
        String limit = "1e" + (precision - scale);
        return createRangeCheck("round(x, " + scale + ")", "v <= -" + limit, limit, isTry);
    }

    /// Returns the type parameter at `index`, or -1 if it is invalid.
    private static int getParameter(CallContext context, int index, int defaultValue) {
        if (index >= context.getArgumentCount()) {
            return defaultValue;
        }
        return context.getLiteral(index).matches("\\d{1,3}") ? Integer.parseInt(context.getLiteral(index)) : -1;
    }

    /// @param underflowTest a condition in which `v` denotes `value`
    private static String createRangeCheck(String value, String underflowTest, String exclusiveLimit, boolean isTry) {
        return "if(" + underflowTest.replace("v", value) + " or " + value + " >= " + exclusiveLimit + ", "
                + (isTry ? "null" : "_out_of_range(" + value + ")") + ", " + value + ")";
    }

    /// An ambiguous value is not invalid: it must raise its error, because an option makes it convertible.
    private static ExpressionEvaluator compileIsInvalid(CallContext context) {
        ExpressionEvaluator attempt = context.compileArgument(0);
        return context.createDecimalEvaluator(LogicalType.BOOLEAN, (rows, out) -> {
            DecimalVector values = attempt.evaluateDecimal(rows);
            for (int i = 0; i < rows.count; i++) {
                int row = rows.rowIndexes[i];
                out.set(row, values.isNull(row) && values.scales[row] != DecimalVector.AMBIGUOUS ? 1 : 0, 0);
            }
        });
    }

    private static ExpressionEvaluator compileRangeError(CallContext context) {
        return RowKernels.compileDecimal(
                context, context.getArgumentType(0), List.of(context.compileArgument(0)), (arguments, row, _) -> {
                    throw new RowKernels.InvalidArgumentException(
                            "gives " + Decimals.format(RowKernels.getDecimal(arguments[0], row), false)
                                    + ", which is out of range; cast to a wider type");
                });
    }
}
