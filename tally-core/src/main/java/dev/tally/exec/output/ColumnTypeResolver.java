package dev.tally.exec.output;

import dev.tally.type.ColumnType;
import dev.tally.type.ColumnType.Kind;
import dev.tally.type.Decimals;
import dev.tally.type.EpochDays;
import dev.tally.type.LogicalType;
import dev.tally.util.DontInline;
import dev.tally.vector.DecimalVector;
import java.math.BigDecimal;

/// Finds the type that holds every value of an output column exactly. Thread-safe.
final class ColumnTypeResolver {
    private static final int MAX_INT64_PRECISION = 18;

    /// The widest decimal that Spark, Hive and DuckDB read exactly.
    private static final int MAX_PORTABLE_PRECISION = 38;

    private final ColumnType declaredType;
    private final boolean keepsTrailingZeros;

    private int maxScale;
    private int maxIntegerDigits = 1;
    private boolean exceedsInt64;
    private boolean hasTimeOfDay;

    ColumnTypeResolver(ColumnType declaredType, LogicalType logicalType) {
        this.declaredType = declaredType;
        keepsTrailingZeros = logicalType == LogicalType.FIXED_SCALE_DECIMAL;
        hasTimeOfDay = logicalType == LogicalType.TIMESTAMP;
    }

    boolean dependsOnValues() {
        return switch (declaredType.kind()) {
            case COMPUTED_NUMBER, COMPUTED_DATE, TIMESTAMP, INSTANT -> true;
            default -> false;
        };
    }

    void addValues(DecimalVector values, int rowCount) {
        int scale = values.getCommonScale();
        int digitCount;
        boolean requiresWholeDays;
        synchronized (this) {
            digitCount = scale <= maxScale ? maxIntegerDigits + scale : 0;
            requiresWholeDays = declaredType.kind() == Kind.COMPUTED_DATE && !hasTimeOfDay;
        }
        boolean keepsType = values.hasCommonScale()
                && digitCount > 0
                && areAllBelow(values.unscaledValues, rowCount, digitCount)
                && (!requiresWholeDays || (scale == 0 && areWholeDays(values.unscaledValues, rowCount)));
        if (!keepsType) {
            synchronized (this) {
                for (int row = 0; row < rowCount; row++) {
                    addValue(values, row);
                }
            }
        }
    }

    /// Returns whether each of the compact `values` has at most `digitCount` digits.
    @DontInline
    private static boolean areAllBelow(long[] values, int rowCount, int digitCount) {
        long max = digitCount > MAX_INT64_PRECISION ? Long.MAX_VALUE : Decimals.powerOfTen(digitCount) - 1;
        long signs = 0;
        for (int row = 0; row < rowCount; row++) {
            signs |= max - Math.abs(values[row]);
        }
        return signs >= 0;
    }

    @DontInline
    private static boolean areWholeDays(long[] epochSeconds, int rowCount) {
        long remainders = 0;
        for (int row = 0; row < rowCount; row++) {
            remainders |= epochSeconds[row] % EpochDays.SECONDS_PER_DAY;
        }
        return remainders == 0;
    }

    private void addValue(DecimalVector values, int row) {
        int scale = values.scales[row];
        hasTimeOfDay |= !values.isNull(row)
                && declaredType.kind() == Kind.COMPUTED_DATE
                && values.floorToLong(row) % EpochDays.SECONDS_PER_DAY != 0;
        if (values.isNull(row)
                || (scale >= 0
                        && scale <= maxScale
                        && Decimals.countDigits(Math.abs(values.unscaledValues[row])) - scale <= maxIntegerDigits)) {
            return;
        }
        BigDecimal value = values.getBigDecimal(row);
        if (value.scale() > maxScale) {
            maxScale = Math.max(maxScale, (keepsTrailingZeros ? value : value.stripTrailingZeros()).scale());
        }
        int integerDigits = value.signum() == 0 ? 1 : value.precision() - value.scale();
        maxIntegerDigits = Math.max(maxIntegerDigits, integerDigits);
        exceedsInt64 |=
                integerDigits > MAX_INT64_PRECISION && value.toBigInteger().bitLength() >= Long.SIZE;
    }

    synchronized ColumnType resolve() {
        if (!dependsOnValues()) {
            return declaredType;
        }
        if (declaredType.kind() == Kind.COMPUTED_NUMBER) {
            int precision = maxIntegerDigits + maxScale;
            return maxScale == 0 && !exceedsInt64
                    ? ColumnType.ofInteger(Long.SIZE)
                    : new ColumnType(
                            Kind.DECIMAL,
                            precision <= MAX_INT64_PRECISION
                                    ? MAX_INT64_PRECISION
                                    : Math.max(precision, MAX_PORTABLE_PRECISION),
                            maxScale);
        }
        if (!hasTimeOfDay && maxScale == 0) {
            return ColumnType.of(Kind.DATE);
        }
        int scale = Math.max(maxScale, declaredType.scale() == 0 ? 6 : declaredType.scale());
        return new ColumnType(
                declaredType.kind() == Kind.INSTANT ? Kind.INSTANT : Kind.TIMESTAMP,
                0,
                Math.min(9, Math.ceilDiv(scale, 3) * 3));
    }
}
