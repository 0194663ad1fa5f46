package dev.tally.expression;

import dev.tally.type.Decimals;
import dev.tally.type.LogicalType;
import dev.tally.vector.DecimalVector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;

/// `round`, `floor` and `ceil`.
final class RoundingFunctions {
    static final List<ScalarFunction> FUNCTIONS = List.of(
            new ScalarFunction(
                    "round(x[, digits])",
                    1,
                    2,
                    "x rounded half away from zero; it prints with that many decimals",
                    context -> compileRound(context, RoundingMode.HALF_UP, LogicalType.FIXED_SCALE_DECIMAL)),
            new ScalarFunction(
                            "floor(x)",
                            1,
                            1,
                            "the integer at or below x",
                            context -> compileRound(context, RoundingMode.FLOOR, LogicalType.NUMBER))
                    .markInfallible(),
            new ScalarFunction(
                            "ceil(x)",
                            1,
                            1,
                            "the integer at or above x",
                            context -> compileRound(context, RoundingMode.CEILING, LogicalType.NUMBER))
                    .markInfallible());

    private RoundingFunctions() {}

    private static ExpressionEvaluator compileRound(CallContext context, RoundingMode mode, LogicalType type) {
        ExpressionEvaluator valueEvaluator = context.compileAsNumber(0);
        ExpressionEvaluator scaleEvaluator = context.getArgumentCount() > 1
                ? context.compileAsNumber(1)
                : context.compiler().createConstant(LogicalType.NUMBER, BigDecimal.ZERO);
        return context.createDecimalEvaluator(type, (rows, out) -> {
            DecimalVector values = valueEvaluator.evaluateDecimal(rows);
            DecimalVector targetScales = scaleEvaluator.evaluateDecimal(rows);
            for (int i = 0; i < rows.count; i++) {
                int row = rows.rowIndexes[i];
                if (values.isNull(row) || targetScales.isNull(row)) {
                    out.setNull(row);
                } else if (!targetScales.isInteger(row)
                        || Math.abs(targetScales.floorToLong(row)) > Decimals.MAX_DIGITS) {
                    context.setRowError(
                            rows,
                            row,
                            out,
                            "needs an integer from " + -Decimals.MAX_DIGITS + " to " + Decimals.MAX_DIGITS
                                    + " for digits");
                } else {
                    int targetScale = (int) targetScales.floorToLong(row);
                    long unscaledValue =
                            roundCompact(values.unscaledValues[row], values.scales[row], targetScale, mode);
                    if (Decimals.isCompact(unscaledValue)) {
                        out.set(row, unscaledValue, targetScale);
                    } else {
                        context.storeBigDecimal(
                                rows, row, out, values.getBigDecimal(row).setScale(targetScale, mode));
                    }
                }
            }
        });
    }

    /// Returns the unscaled value at `targetScale`, or a non-compact value if it cannot be computed in a `long`.
    private static long roundCompact(long unscaledValue, int scale, int targetScale, RoundingMode mode) {
        if (scale < 0 || targetScale < 0 || targetScale > Decimals.MAX_SCALE || scale - targetScale > 18) {
            return Long.MIN_VALUE;
        }
        if (targetScale >= scale) {
            return Decimals.scaleUp(unscaledValue, targetScale - scale);
        }
        long divisor = Decimals.powerOfTen(scale - targetScale);
        return switch (mode) {
            case FLOOR -> Math.floorDiv(unscaledValue, divisor);
            case CEILING -> Math.ceilDiv(unscaledValue, divisor);
            default -> (unscaledValue + Long.signum(unscaledValue) * (divisor / 2)) / divisor;
        };
    }
}
