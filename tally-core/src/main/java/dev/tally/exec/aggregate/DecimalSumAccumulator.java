package dev.tally.exec.aggregate;

import dev.tally.hash.BytesHashTable;
import dev.tally.type.Decimal128;
import dev.tally.type.Decimals;
import dev.tally.util.FastPath;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.Map;

/// Exact sums at a common scale, which increases to the maximum input scale. A state is the unscaled sum shifted left
/// by 1, with the low bit set if it is non-null. Overflow carries into the table's overflow word, and from there into a
/// `BigDecimal` in a separate map. Values that do not fit the state are added to [WideSums], or else to that map.
final class DecimalSumAccumulator implements Accumulator {
    /// A value with a larger scale goes to `wideSums`, so that it does not reduce the range of every sum.
    private static final int MAX_SCALE = 22;

    /// The maximum power of ten that one multiplication can apply.
    private static final int MAX_SHIFT = 18;

    /// An overflow word below this limit can be multiplied by 10 without overflow.
    private static final long MAX_CARRY = 1L << 59;

    private static final int BIG_DECIMAL_BYTES = 200;

    private final Map<Integer, BigDecimal> bigDecimals = new HashMap<>();
    private final WideSums wideSums = new WideSums();

    private final Decimal128 narrowSum = new Decimal128();
    private final BytesHashTable table;
    private final int offset;
    private int scale;

    /// No state overflows until the magnitudes of further addends total more than this.
    private long headroom = Long.MAX_VALUE;

    DecimalSumAccumulator(BytesHashTable table, int offset) {
        this.table = table;
        this.offset = offset;
    }

    @Override
    public void add(Vector vector, SelectionVector rows, int[] entries) {
        DecimalVector values = (DecimalVector) vector;
        if (values.isAllNull()) {
            return;
        }
        if (planUpdate(values, rows) == StateUpdate.SUM) {
            addWithoutCarry(values, rows, entries);
        } else if ((values.getNonNullScale() == scale || hasOnlyScaleOrNull(values.scales, rows))
                && FastPath.FIXED_SCALE_SUM.tryUse()) {
            addFixedScaleOrNull(values, rows, entries);
        } else {
            addMixedScale(values, rows, entries);
        }
    }

    /// Deducts the batch from `headroom`.
    @Override
    public StateUpdate planUpdate(Vector vector, SelectionVector rows) {
        DecimalVector values = (DecimalVector) vector;
        assert values.satisfiesCommonScale(rows);
        if (headroom == Long.MAX_VALUE && values.getNonNullScale() <= MAX_SCALE) {
            // There are no states to rescale yet.
            scale = Math.max(scale, values.getNonNullScale());
        }
        headroom =
                values.getNonNullScale() == scale ? computeRemainingHeadroom(values.getMagnitudeBits(), rows.count) : 0;
        if (headroom == 0 || !FastPath.FIXED_SCALE_SUM.tryUse()) {
            return StateUpdate.NONE;
        }
        return values.hasCommonScale() ? StateUpdate.SUM : StateUpdate.NULLABLE_SUM;
    }

    /// Returns `headroom` less `rowCount` addends, or 0 if they may exceed it.
    private long computeRemainingHeadroom(int magnitudeBits, int rowCount) {
        // An addend is twice its value.
        int addendBits = magnitudeBits + 1;
        return addendBits < Long.SIZE && rowCount < headroom >> addendBits
                ? headroom - ((long) rowCount << addendBits)
                : 0;
    }

    private void addWithoutCarry(DecimalVector values, SelectionVector rows, int[] entries) {
        long[] states = table.getEntries();
        long[] unscaledValues = values.unscaledValues;
        for (int i = 0; i < rows.count; i++) {
            int stateIndex = entries[i] + offset;
            states[stateIndex] = StateUpdate.addToSum(states[stateIndex], unscaledValues[rows.getRow(i)], -1);
        }
    }

    /// Stops at the first other scale, so a vector of mixed scales pays little.
    private boolean hasOnlyScaleOrNull(byte[] scales, SelectionVector rows) {
        for (int i = 0; i < rows.count; i++) {
            int valueScale = scales[rows.getRow(i)];
            if ((valueScale - scale) * (valueScale - DecimalVector.NULL) != 0) {
                return false;
            }
        }
        return true;
    }

    /// Masks the nulls, because a branch on them would often be mispredicted.
    private void addFixedScaleOrNull(DecimalVector values, SelectionVector rows, int[] entries) {
        long[] states = table.getEntries();
        long[] unscaledValues = values.unscaledValues;
        byte[] scales = values.scales;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            long presentMask = ~(scales[row] >> 7);
            long addend = (2 * unscaledValues[row]) & presentMask;
            int stateIndex = entries[i] + offset;
            long previous = states[stateIndex];
            long sum = previous + addend;
            states[stateIndex] = sum | -presentMask;
            if (((previous ^ sum) & (addend ^ sum)) < 0) {
                addCarry(addend >> 63 | 1, stateIndex);
            }
        }
    }

    private void addMixedScale(DecimalVector values, SelectionVector rows, int[] entries) {
        long[] states = table.getEntries();
        long[] unscaledValues = values.unscaledValues;
        byte[] scales = values.scales;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            int stateIndex = entries[i] + offset;
            int valueScale = scales[row];
            int shift = scale - valueScale;
            if ((valueScale | shift | (MAX_SHIFT - shift)) >= 0) {
                addScaled(unscaledValues[row], Decimals.powerOfTen(shift), states, stateIndex);
            } else if (valueScale == DecimalVector.BIG) {
                addWide(values, row, states, stateIndex);
            } else if (!values.isNull(row)) {
                addSlowPath(values, row, states, stateIndex);
            }
        }
    }

    private void addScaled(long unscaledValue, long factor, long[] states, int stateIndex) {
        long addend = 2 * unscaledValue * factor;
        long previous = states[stateIndex];
        long sum = previous + addend;
        states[stateIndex] = sum | 1;
        long overflow = ((previous ^ sum) & (addend ^ sum)) >> 63;
        long high = Math.multiplyHigh(2 * unscaledValue, factor) - (addend >> 63) + (overflow & (addend >> 63 | 1));
        if (table.hasOverflowWords() || high != 0) {
            addCarry(high, stateIndex);
        }
    }

    private void addCarry(long high, int stateIndex) {
        long[] highWords = table.getOverflowWords();
        highWords[stateIndex] += high;
        if (Math.abs(highWords[stateIndex]) >= MAX_CARRY) {
            bigDecimals.merge(stateIndex, toBigDecimal(stateIndex), BigDecimal::add);
            table.getEntries()[stateIndex] = 1;
            highWords[stateIndex] = 0;
        }
    }

    private void addSlowPath(DecimalVector values, int row, long[] states, int stateIndex) {
        int valueScale = values.scales[row];
        int excess = scale - valueScale - MAX_SHIFT;
        long partlyRescaled = excess > 0 ? Decimals.scaleUp(values.unscaledValues[row], excess) : Long.MIN_VALUE;
        if (valueScale > scale && valueScale <= MAX_SCALE) {
            while (scale < valueScale) {
                incrementScale(states);
            }
            addScaled(values.unscaledValues[row], 1, states, stateIndex);
        } else if (Decimals.isCompact(partlyRescaled)) {
            addScaled(partlyRescaled, Decimals.powerOfTen(MAX_SHIFT), states, stateIndex);
        } else {
            addWide(values, row, states, stateIndex);
        }
    }

    private void addWide(DecimalVector values, int row, long[] states, int stateIndex) {
        int valueScale = values.getDecimal128Scale(row);
        if (valueScale >= 0 && FastPath.DECIMAL128_SUM.tryUse()) {
            wideSums.add(stateIndex, values.getHighWord(row), values.getLowWord(row), valueScale);
        } else {
            bigDecimals.merge(stateIndex, values.getBigDecimal(row), BigDecimal::add);
        }
        states[stateIndex] |= 1;
    }

    private void incrementScale(long[] states) {
        scale++;
        for (int index = 0; index < table.size(); index++) {
            int stateIndex = table.getStateOffset(index) + offset;
            long unscaledValue = states[stateIndex] >> 1;
            if (states[stateIndex] != 0) {
                states[stateIndex] = 1;
                if (table.hasOverflowWords()) {
                    table.getOverflowWords()[stateIndex] *= 10;
                }
                addScaled(unscaledValue, 10, states, stateIndex);
            }
        }
    }

    private BigDecimal toBigDecimal(int stateIndex) {
        BigInteger high = BigInteger.valueOf(table.getOverflowWord(stateIndex)).shiftLeft(63);
        return new BigDecimal(high.add(BigInteger.valueOf(table.getEntries()[stateIndex] >> 1)), scale);
    }

    @Override
    public void read(int[] entries, int count, Vector out) {
        DecimalVector sums = (DecimalVector) out;
        for (int row = 0; row < count; row++) {
            read(entries[row] + offset, sums, row);
        }
        sums.detectCommonScale(count);
    }

    private void read(int stateIndex, DecimalVector out, int row) {
        long state = table.getEntries()[stateIndex];
        BigDecimal bigDecimal = bigDecimals.isEmpty() ? null : bigDecimals.get(stateIndex);
        BigDecimal wideSum = wideSums.getSum(stateIndex);
        if (state == 0) {
            out.setNull(row);
        } else if (bigDecimal == null && wideSum == null) {
            // The overflow word counts units of 2^63.
            long highWord = table.getOverflowWord(stateIndex);
            long low = (highWord << 63) + (state >> 1);
            narrowSum.set((highWord >> 1) + (state >> 63) + Decimal128.getCarry(low, state >> 1), low, scale);
            out.set(row, narrowSum);
        } else {
            BigDecimal sum = wideSum == null
                    ? toBigDecimal(stateIndex)
                    : toBigDecimal(stateIndex).add(wideSum);
            out.set(row, bigDecimal == null ? sum : sum.add(bigDecimal));
        }
    }

    @Override
    public long getRetainedBytes() {
        return (long) BIG_DECIMAL_BYTES * bigDecimals.size() + wideSums.getRetainedBytes();
    }

    @Override
    public void clear() {
        bigDecimals.clear();
        wideSums.clear();
        headroom = Long.MAX_VALUE;
    }
}
