package dev.tally.expression;

import dev.tally.type.Decimals;
import dev.tally.type.LogicalType;
import dev.tally.vector.DecimalVector;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Powers and logarithms. Inexact results come from `StrictMath`, so they are identical on every machine.
final class MathFunctions {
    static final List<ScalarFunction> FUNCTIONS = List.of(
            ScalarFunction.createMacro(
                            "sign(x)",
                            1,
                            "-1, 0 or 1",
                            "case when number(x) > 0 then 1 when number(x) < 0 then -1 when number(x) = 0 then 0 end")
                    .markInfallible(),
            new ScalarFunction(
                    "power(x, y)", 2, 2, "x to the power y; exact for an integer y", MathFunctions::compilePower),
            defineUnary("exp(x)", "e to the power x, to 15 digits", value -> computeExp(value.doubleValue())),
            defineUnary("ln(x)", "the natural logarithm, to 15 digits", value -> round(computeLn(value))),
            defineUnary("log10(x)", "the base-10 logarithm, to 15 digits", MathFunctions::computeLog10));

    private static final MathContext RESULT_CONTEXT = new MathContext(Decimals.PRECISION, RoundingMode.HALF_EVEN);
    private static final double LN_10 = StrictMath.log(10);
    /// The largest argument of `exp` whose result is a normal `double` with either sign.
    private static final double MAX_DOUBLE_LN = 700;
    private static final int MAX_INTEGER_EXPONENT = 999_999_999;

    private interface UnaryFunction {
        BigDecimal apply(BigDecimal value) throws RowKernels.InvalidArgumentException;
    }

    private MathFunctions() {}

    private static ScalarFunction defineUnary(String usage, String description, UnaryFunction function) {
        return new ScalarFunction(
                usage,
                1,
                1,
                description,
                context -> RowKernels.compileDecimal(
                        context,
                        LogicalType.NUMBER,
                        List.of(context.compileAsNumber(0)),
                        (arguments, row, out) ->
                                store(function.apply(RowKernels.getDecimal(arguments[0], row)), row, out)));
    }

    private static ExpressionEvaluator compilePower(CallContext context) {
        return RowKernels.compileDecimal(
                context,
                LogicalType.NUMBER,
                List.of(context.compileAsNumber(0), context.compileAsNumber(1)),
                (arguments, row, out) -> {
                    BigDecimal base = RowKernels.getDecimal(arguments[0], row).stripTrailingZeros();
                    BigDecimal exponent =
                            RowKernels.getDecimal(arguments[1], row).stripTrailingZeros();
                    if (base.signum() != 0) {
                        store(computePower(base, exponent), row, out);
                    } else if (exponent.signum() < 0) {
                        out.setNull(row);
                    } else {
                        out.set(row, 1 - exponent.signum(), 0);
                    }
                });
    }

    private static void store(BigDecimal value, int row, DecimalVector out) throws RowKernels.InvalidArgumentException {
        BigDecimal stripped = value.stripTrailingZeros();
        if (!Decimals.isWithinLimit(stripped)) {
            throw new RowKernels.InvalidArgumentException(CastFunctions.DIGIT_LIMIT_MESSAGE);
        }
        out.set(row, stripped.setScale(Math.max(0, stripped.scale())));
    }

    private static BigDecimal computePower(BigDecimal base, BigDecimal exponent)
            throws RowKernels.InvalidArgumentException {
        boolean isInteger = exponent.scale() <= 0;
        if (base.signum() < 0 && !isInteger) {
            throw new RowKernels.InvalidArgumentException("is a fractional power of a negative number");
        }
        double resultLn =
                exponent.multiply(new BigDecimal(computeLn(base.abs()))).doubleValue();
        checkMagnitude(resultLn);
        if (isInteger && exponent.abs().compareTo(BigDecimal.valueOf(MAX_INTEGER_EXPONENT)) <= 0) {
            return computeIntegerPower(base, exponent.intValue(), resultLn);
        }
        // Converting a base near 1 to double would lose the digits that a large exponent amplifies.
        boolean useLogarithm = Math.abs(resultLn) > MAX_DOUBLE_LN
                || Math.abs(resultLn) < Math.abs(exponent.doubleValue()) / 2
                || !isNormal(base.doubleValue());
        BigDecimal magnitude = useLogarithm
                ? computeExp(resultLn)
                : round(StrictMath.pow(base.abs().doubleValue(), exponent.doubleValue()));
        return base.signum() < 0 && exponent.toBigInteger().testBit(0) ? magnitude.negate() : magnitude;
    }

    /// Returns the exact power, or if its fraction exceeds the digit limit, the power rounded like a quotient.
    private static BigDecimal computeIntegerPower(BigDecimal base, int exponent, double resultLn) {
        if (exponent >= 0 && (long) base.scale() * exponent <= Decimals.MAX_DIGITS) {
            return base.pow(exponent);
        }
        BigDecimal reciprocal = exponent < 0 ? findExactReciprocal(base) : null;
        if (reciprocal != null) {
            return computeIntegerPower(reciprocal, -exponent, resultLn);
        }
        int integerDigits = (int) Math.max(0, resultLn / LN_10);
        return Decimals.divide(
                base.pow(exponent, new MathContext(integerDigits + 3 * Decimals.PRECISION)), BigDecimal.ONE);
    }

    private static @Nullable BigDecimal findExactReciprocal(BigDecimal value) {
        // A terminating reciprocal has fewer than three times the digits of the value.
        BigDecimal reciprocal = BigDecimal.ONE.divide(value, new MathContext(3 * value.precision() + 1));
        return reciprocal.multiply(value).compareTo(BigDecimal.ONE) == 0 ? reciprocal.stripTrailingZeros() : null;
    }

    /// Rejects a result by its natural logarithm, before any digit is computed.
    private static void checkMagnitude(double resultLn) throws RowKernels.InvalidArgumentException {
        if (Math.abs(resultLn) > (Decimals.MAX_DIGITS + 1) * LN_10) {
            throw new RowKernels.InvalidArgumentException(CastFunctions.DIGIT_LIMIT_MESSAGE);
        }
    }

    private static BigDecimal computeExp(double exponent) throws RowKernels.InvalidArgumentException {
        checkMagnitude(exponent);
        return Math.abs(exponent) <= MAX_DOUBLE_LN
                ? round(StrictMath.exp(exponent))
                : new BigDecimal(StrictMath.exp(exponent / 4)).pow(4).round(RESULT_CONTEXT);
    }

    private static double computeLn(BigDecimal value) throws RowKernels.InvalidArgumentException {
        if (value.signum() <= 0) {
            throw new RowKernels.InvalidArgumentException(
                    "needs a positive number, not " + Decimals.format(value, false));
        }
        double approximation = value.doubleValue();
        if (approximation > 0.5 && approximation < 2) {
            return StrictMath.log1p(value.subtract(BigDecimal.ONE).doubleValue());
        }
        if (isNormal(approximation)) {
            return StrictMath.log(approximation);
        }
        int exponent = value.precision() - value.scale();
        return StrictMath.log(value.movePointLeft(exponent).doubleValue()) + exponent * LN_10;
    }

    private static BigDecimal computeLog10(BigDecimal value) throws RowKernels.InvalidArgumentException {
        double approximation = value.doubleValue();
        return round(
                approximation >= 2 && isNormal(approximation)
                        ? StrictMath.log10(approximation)
                        : computeLn(value) / LN_10);
    }

    private static boolean isNormal(double value) {
        return Double.isFinite(value) && Math.abs(value) >= Double.MIN_NORMAL;
    }

    private static BigDecimal round(double value) {
        return new BigDecimal(value, RESULT_CONTEXT);
    }
}
