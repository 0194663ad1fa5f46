package dev.tally.expression;

import dev.tally.sql.Expr;
import dev.tally.sql.SourceSpan;
import dev.tally.type.Decimal128;
import dev.tally.type.Decimals;
import dev.tally.type.LogicalType;
import dev.tally.util.FastPath;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.SelectionVector;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.BinaryOperator;

/// The operators `+`, `-`, `*`, `/` and `%`. Each has a loop for compact decimals, and falls back to [Decimal128] or
/// `BigDecimal` for rows that overflow.
final class ArithmeticFunctions {
    static final List<ScalarFunction> FUNCTIONS = List.of(
            ScalarFunction.createHidden(
                    "+", 2, 2, context -> new ArithmeticFunctions(context, BigDecimal::add).compileAddition(1)),
            ScalarFunction.createHidden(
                    "-", 2, 2, context -> new ArithmeticFunctions(context, BigDecimal::subtract).compileAddition(-1)),
            ScalarFunction.createHidden(
                    "*",
                    2,
                    2,
                    context -> context.createDecimalEvaluator(
                            LogicalType.NUMBER, new ArithmeticFunctions(context, BigDecimal::multiply)::multiply)),
            ScalarFunction.createHidden(
                    "/", 2, 2, context -> new ArithmeticFunctions(context, Decimals::divide).compileDivision()),
            ScalarFunction.createHidden(
                    "%",
                    2,
                    2,
                    context -> context.createDecimalEvaluator(
                            LogicalType.NUMBER,
                            new ArithmeticFunctions(context, BigDecimal::remainder)::computeRemainder)),
            ScalarFunction.createHidden(
                    "_root",
                    2,
                    2,
                    context -> new ArithmeticFunctions(context, ArithmeticFunctions::computeSignedSqrt)
                            .compileSignedSqrt()),
            new ScalarFunction(
                            "abs(x)",
                            1,
                            1,
                            "x without its sign",
                            context -> context.compileMacro("if(number(x) < 0, 0 - x, number(x))"))
                    .markInfallible(),
            new ScalarFunction("sqrt(x)", 1, 1, "the square root, to 15 digits", ArithmeticFunctions::compileSqrt));

    private final CallContext context;
    private final ExpressionEvaluator leftEvaluator;
    private final ExpressionEvaluator rightEvaluator;
    private final BinaryOperator<BigDecimal> bigOperation;
    private final Decimal128 accumulator = new Decimal128();
    private final Decimal128 operand = new Decimal128();

    private ArithmeticFunctions(CallContext context, BinaryOperator<BigDecimal> bigOperation) {
        this.context = context;
        this.bigOperation = bigOperation;
        leftEvaluator = context.compileAsNumber(0);
        rightEvaluator = context.compileAsNumber(1);
    }

    private ExpressionEvaluator compileAddition(int sign) {
        return context.createDecimalEvaluator(LogicalType.NUMBER, (rows, out) -> add(sign, rows, out));
    }

    private void computeWithBigDecimal(
            SelectionVector rows, int row, DecimalVector left, DecimalVector right, DecimalVector out) {
        if (left.isNull(row) || right.isNull(row)) {
            out.setNull(row);
        } else {
            context.storeBigDecimal(
                    rows, row, out, bigOperation.apply(left.getBigDecimal(row), right.getBigDecimal(row)));
        }
    }

    /// Loads `row` into `accumulator` and `operand`. Returns false if either value is null or does not fit.
    private boolean loadOperands(int row, DecimalVector left, DecimalVector right) {
        return left.getDecimal128(row, accumulator)
                && right.getDecimal128(row, operand)
                && FastPath.DECIMAL128_ARITHMETIC.tryUse();
    }

    private void add(int sign, SelectionVector rows, DecimalVector out) {
        DecimalVector left = leftEvaluator.evaluateDecimal(rows);
        DecimalVector right = rightEvaluator.evaluateDecimal(rows);
        if (FixedScaleKernels.add(left, sign, right, rows, out)) {
            return;
        }
        for (int i = 0; i < rows.count; i++) {
            int row = rows.rowIndexes[i];
            int leftScale = left.scales[row];
            int rightScale = right.scales[row];
            int scale = Math.max(leftScale, rightScale);
            long leftValue = Decimals.scaleUp(left.unscaledValues[row], scale - leftScale);
            long rightValue = Decimals.scaleUp(right.unscaledValues[row], scale - rightScale);
            long sum = leftValue + sign * rightValue;
            if ((leftScale | rightScale) >= 0
                    && Decimals.isCompact(leftValue)
                    && Decimals.isCompact(rightValue)
                    && Decimals.isCompact(sum)) {
                out.set(row, sum, scale);
            } else if (loadOperands(row, left, right)
                    && (sign > 0 ? accumulator.add(operand) : accumulator.subtract(operand))) {
                out.set(row, accumulator);
            } else {
                computeWithBigDecimal(rows, row, left, right, out);
            }
        }
    }

    private void multiply(SelectionVector rows, DecimalVector out) {
        DecimalVector left = leftEvaluator.evaluateDecimal(rows);
        DecimalVector right = rightEvaluator.evaluateDecimal(rows);
        if (FixedScaleKernels.multiply(left, right, rows, out)) {
            return;
        }
        for (int i = 0; i < rows.count; i++) {
            int row = rows.rowIndexes[i];
            int scale = left.scales[row] + right.scales[row];
            long low = left.unscaledValues[row] * right.unscaledValues[row];
            long high = Math.multiplyHigh(left.unscaledValues[row], right.unscaledValues[row]);
            if ((left.scales[row] | right.scales[row]) >= 0) {
                if (high == low >> 63 && scale <= Decimals.MAX_SCALE && Decimals.isCompact(low)) {
                    out.set(row, low, scale);
                } else {
                    out.setDecimal128(row, high, low, scale);
                }
            } else if (loadOperands(row, left, right) && accumulator.multiply(operand)) {
                out.set(row, accumulator);
            } else {
                computeWithBigDecimal(rows, row, left, right, out);
            }
        }
    }

    private ExpressionEvaluator compileDivision() {
        DecimalDivision division = new DecimalDivision(context.compiler().getCapacity());
        int[] fallbackRows = context.allocateSelection();
        int divisorExponent =
                context.getArgument(1) instanceof Expr.Literal(LogicalType type, String text, SourceSpan _)
                                && type == LogicalType.NUMBER
                                && text.matches("10+")
                        ? text.length() - 1
                        : 0;
        return context.createDecimalEvaluator(LogicalType.NUMBER, (rows, out) -> {
            DecimalVector left = leftEvaluator.evaluateDecimal(rows);
            if (divisorExponent == 0 || !FixedScaleKernels.divideByPowerOfTen(left, divisorExponent, rows, out)) {
                DecimalVector right = rightEvaluator.evaluateDecimal(rows);
                SelectionVector wideRows = division.divide(left, right, rows, out);
                int fallbackCount = 0;
                for (int i = 0; i < wideRows.count; i++) {
                    int row = wideRows.rowIndexes[i];
                    if (loadOperands(row, left, right) && accumulator.divide(operand)) {
                        out.set(row, accumulator);
                    } else {
                        fallbackRows[fallbackCount++] = row;
                    }
                }
                divideWithBigDecimal(left, right, wideRows.select(fallbackRows, fallbackCount), out);
            }
        });
    }

    private void computeRemainder(SelectionVector rows, DecimalVector out) {
        DecimalVector left = leftEvaluator.evaluateDecimal(rows);
        DecimalVector right = rightEvaluator.evaluateDecimal(rows);
        for (int i = 0; i < rows.count; i++) {
            int row = rows.rowIndexes[i];
            int scale = Math.max(left.scales[row], right.scales[row]);
            long leftValue = Decimals.scaleUp(left.unscaledValues[row], scale - left.scales[row]);
            long rightValue = Decimals.scaleUp(right.unscaledValues[row], scale - right.scales[row]);
            if (right.signum(row) == 0) {
                out.setNull(row);
            } else if ((left.scales[row] | right.scales[row]) >= 0
                    && Decimals.isCompact(leftValue)
                    && Decimals.isCompact(rightValue)) {
                out.set(row, leftValue % rightValue, scale);
            } else {
                computeWithBigDecimal(rows, row, left, right, out);
            }
        }
    }

    /// Compiles the square root of `x / y` with the sign of `x`, rounded once.
    private ExpressionEvaluator compileSignedSqrt() {
        DecimalSqrt sqrt = new DecimalSqrt(context.compiler().getCapacity());
        return context.createDecimalEvaluator(LogicalType.NUMBER, (rows, out) -> {
            DecimalVector left = leftEvaluator.evaluateDecimal(rows);
            DecimalVector right = rightEvaluator.evaluateDecimal(rows);
            divideWithBigDecimal(left, right, sqrt.computeRoots(left, right, rows, out), out);
        });
    }

    /// The `BigDecimal` fallback of division and square root. A zero divisor produces null.
    private void divideWithBigDecimal(
            DecimalVector left, DecimalVector right, SelectionVector rows, DecimalVector out) {
        for (int i = 0; i < rows.count; i++) {
            if (right.signum(rows.rowIndexes[i]) == 0) {
                out.setNull(rows.rowIndexes[i]);
            } else {
                computeWithBigDecimal(rows, rows.rowIndexes[i], left, right, out);
            }
        }
    }

    private static BigDecimal computeSignedSqrt(BigDecimal dividend, BigDecimal divisor) {
        BigDecimal root = dividend.signum() == 0 ? BigDecimal.ZERO : Decimals.sqrtOfQuotient(dividend.abs(), divisor);
        return dividend.signum() < 0 ? root.negate() : root;
    }

    private static ExpressionEvaluator compileSqrt(CallContext context) {
        ExpressionEvaluator signedRoot = context.compileMacro("_root(x, 1)");
        return context.createDecimalEvaluator(LogicalType.NUMBER, (rows, out) -> {
            DecimalVector roots = signedRoot.evaluateDecimal(rows);
            for (int i = 0; i < rows.count; i++) {
                int row = rows.rowIndexes[i];
                if (roots.signum(row) < 0) {
                    context.setRowError(rows, row, out, "is the root of a negative number");
                } else {
                    out.set(row, roots, row);
                }
            }
        });
    }
}
