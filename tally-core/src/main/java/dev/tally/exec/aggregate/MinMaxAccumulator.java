package dev.tally.exec.aggregate;

import static java.util.Objects.requireNonNull;

import dev.tally.hash.BytesHashTable;
import dev.tally.type.Decimals;
import dev.tally.util.FastPath;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;

/// The minimum or maximum decimal. A state is the biased unscaled value, which is greater for a better value and 0 if
/// empty. The table's overflow word stores the difference between its scale and `baseScale`. A big decimal's state is
/// its approximation, and its value is in a separate map.
final class MinMaxAccumulator implements Accumulator {
    private static final int UNKNOWN_SCALE = -1;
    private static final int BIG_DECIMAL_BYTES = 200;

    private final BytesHashTable table;
    private final int offset;
    private final int sign;
    private final Map<Integer, BigDecimal> bigDecimals = new HashMap<>();
    private final DecimalVector currentBest = new DecimalVector(1);

    /// The scale of the first value, and whether any state has had a different scale.
    private int baseScale = UNKNOWN_SCALE;

    private boolean hasMixedScales;

    /// @param sign -1 for the minimum, 1 for the maximum
    MinMaxAccumulator(BytesHashTable table, int offset, int sign) {
        this.table = table;
        this.offset = offset;
        this.sign = sign;
    }

    /// Maps a compact unscaled value to an unsigned state of at least 1.
    private long encodeState(long unscaledValue) {
        return unscaledValue * sign + Long.MIN_VALUE;
    }

    private long decodeState(long state) {
        return (state - Long.MIN_VALUE) * sign;
    }

    @Override
    public void add(Vector vector, SelectionVector rows, int[] entries) {
        DecimalVector values = (DecimalVector) vector;
        if (values.hasCommonScale() && planUpdate(values, rows) != StateUpdate.NONE) {
            addFixedScale(values, rows, entries);
        } else {
            addMixedScale(values, rows, entries);
        }
    }

    @Override
    public StateUpdate planUpdate(Vector vector, SelectionVector rows) {
        DecimalVector values = (DecimalVector) vector;
        if (baseScale == UNKNOWN_SCALE
                || values.getNonNullScale() != baseScale
                || hasMixedScales
                || !FastPath.FIXED_SCALE_MIN_MAX.tryUse()) {
            return StateUpdate.NONE;
        }
        if (values.hasCommonScale()) {
            return sign < 0 ? StateUpdate.MIN : StateUpdate.MAX;
        }
        return sign < 0 ? StateUpdate.NULLABLE_MIN : StateUpdate.NULLABLE_MAX;
    }

    private void addFixedScale(DecimalVector values, SelectionVector rows, int[] entries) {
        long[] states = table.getEntries();
        long[] unscaledValues = values.unscaledValues;
        for (int i = 0; i < rows.count; i++) {
            int stateIndex = entries[i] + offset;
            states[stateIndex] = StateUpdate.keepMax(states[stateIndex], unscaledValues[rows.getRow(i)] * sign, -1);
        }
    }

    private void addMixedScale(DecimalVector values, SelectionVector rows, int[] entries) {
        long[] states = table.getEntries();
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            int stateIndex = entries[i] + offset;
            long state = states[stateIndex];
            int bestScale = getStateScale(stateIndex);
            // Floating point decides nearly every row, whatever its scale.
            boolean isWorse = state != 0 && isClearlyWorse(values.approximate(row), state, bestScale);
            if (!isWorse && bestScale >= 0 && values.scales[row] == bestScale) {
                long candidate = encodeState(values.unscaledValues[row]);
                states[stateIndex] = Long.compareUnsigned(candidate, state) > 0 ? candidate : state;
            } else if (!isWorse) {
                addSlowPath(values, row, stateIndex);
            }
        }
    }

    private int getStateScale(int stateIndex) {
        return baseScale + (int) table.getOverflowWord(stateIndex);
    }

    private boolean isClearlyWorse(double value, long state, int bestScale) {
        double best = bestScale < 0
                ? Double.longBitsToDouble(state)
                : decodeState(state) * Decimals.inversePowerOfTen(bestScale);
        return (best - value) * sign > Math.abs(best) * 1e-12;
    }

    private void addSlowPath(DecimalVector values, int row, int stateIndex) {
        if (values.isNull(row)) {
            return;
        }
        read(stateIndex, currentBest, 0);
        int comparison = currentBest.isNull(0) ? 1 : values.compare(row, currentBest, 0) * sign;
        // Fixed-scale decimals print their scale, so the choice between equal values must not depend on input order.
        if (comparison > 0 || (comparison == 0 && getValueScale(values, row) > getValueScale(currentBest, 0))) {
            int scale = values.scales[row];
            baseScale = baseScale == UNKNOWN_SCALE ? Math.max(0, scale) : baseScale;
            hasMixedScales |= scale != baseScale;
            table.getEntries()[stateIndex] = encodeState(values.unscaledValues[row]);
            if (hasMixedScales) {
                table.getOverflowWords()[stateIndex] = (long) scale - baseScale;
            }
            if (scale == DecimalVector.BIG) {
                // A state of 0 is empty, so a zero becomes NaN, which decides nothing.
                double approximation = values.approximate(row);
                table.getEntries()[stateIndex] =
                        Double.doubleToLongBits(approximation == 0 ? Double.NaN : approximation);
                bigDecimals.put(stateIndex, values.getBigDecimal(row));
            }
        }
    }

    private static int getValueScale(DecimalVector values, int row) {
        return values.scales[row] == DecimalVector.BIG
                ? values.getBigDecimal(row).scale()
                : values.scales[row];
    }

    @Override
    public void read(int[] entries, int count, Vector out) {
        DecimalVector results = (DecimalVector) out;
        for (int row = 0; row < count; row++) {
            read(entries[row] + offset, results, row);
        }
        results.detectCommonScale(count);
    }

    private void read(int stateIndex, DecimalVector out, int row) {
        long state = table.getEntries()[stateIndex];
        if (state == 0) {
            out.setNull(row);
        } else if (getStateScale(stateIndex) == DecimalVector.BIG) {
            out.set(row, requireNonNull(bigDecimals.get(stateIndex)));
        } else {
            out.set(row, decodeState(state), getStateScale(stateIndex));
        }
    }

    @Override
    public long getRetainedBytes() {
        return (long) BIG_DECIMAL_BYTES * bigDecimals.size();
    }

    @Override
    public void clear() {
        bigDecimals.clear();
        baseScale = UNKNOWN_SCALE;
        hasMixedScales = false;
    }
}
