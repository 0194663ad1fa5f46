package dev.tally.exec.aggregate;

import dev.tally.type.SortKeyCodec;
import dev.tally.util.SwarBytes;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.LongUnaryOperator;

/// Ranges of values in the largest groups of a quantile, for selection across processes or past memory, in the manner
/// of Floyd and Rivest. A sample predicts which ranges contain the required ranks. Of the others, only the row counts
/// are needed, so a [QuantileRangeFilter] collapses each into one record. The exact counts then show whether the
/// prediction was right.
///
/// Range `i` has the keys from boundary `i - 1` up to boundary `i`, in the layout of [HolisticKeyLayout].
public final class QuantileRanges implements Serializable {
    private static final long serialVersionUID = 1;

    /// Greater than every compact value, and small enough that a difference does not overflow.
    private static final long UNREACHED_BOUND = 1L << 62;

    private final byte[][] boundaries;
    private final List<Group> groups;
    private final BitSet collapsedRanges = new BitSet();

    /// The ranges in `[firstRange, endRange)`, which cover one holistic input of one group.
    record Group(int inputIndex, int firstRange, int endRange) implements Serializable {}

    /// @param rowCounts the number of rows in each range
    /// @param rankMargin maps a group's row count to the distance from a required rank within which values are kept
    QuantileRanges(
            AggregationSpec spec,
            byte[][] boundaries,
            List<Group> groups,
            long[] rowCounts,
            LongUnaryOperator rankMargin) {
        this.boundaries = boundaries;
        this.groups = groups;
        for (Group group : groups) {
            collapsedRanges.set(group.firstRange(), group.endRange());
            long totalCount = Arrays.stream(rowCounts, group.firstRange(), group.endRange())
                    .sum();
            long margin = rankMargin.applyAsLong(totalCount);
            for (SortedAccumulator.Factory factory : spec.holisticInputs()
                    .get(group.inputIndex())
                    .accumulatorFactories()
                    .values()) {
                SortedAccumulators.QuantileAccumulator quantile =
                        (SortedAccumulators.QuantileAccumulator) factory.get();
                quantile.beginGroup(totalCount);
                keepRanks(group, rowCounts, quantile.getLowerRank() - margin, quantile.getLowerRank() + 1 + margin);
            }
        }
    }

    private void keepRanks(Group group, long[] rowCounts, long minRank, long maxRank) {
        long firstRank = 0;
        for (int range = group.firstRange(); range < group.endRange(); range++) {
            if (rowCounts[range] > 0 && firstRank <= maxRank && firstRank + rowCounts[range] > minRank) {
                collapsedRanges.clear(range);
            }
            firstRank += rowCounts[range];
        }
    }

    /// Returns the ranges to run again with if a required rank was in a collapsed range, and otherwise nothing.
    ///
    /// @param rowCountsByProcess the result of each process's [QuantileRangeFilter#finish]
    public Optional<QuantileRanges> findCorrection(AggregationSpec spec, List<List<Long>> rowCountsByProcess) {
        long[] rowCounts = new long[getRangeCount()];
        for (List<Long> counts : rowCountsByProcess) {
            for (int range = 0; range < counts.size(); range++) {
                rowCounts[range] += counts.get(range);
            }
        }
        QuantileRanges exact = new QuantileRanges(spec, boundaries, groups, rowCounts, _ -> 0);
        return collapsedRanges.stream().allMatch(exact::isCollapsed) ? Optional.empty() : Optional.of(exact);
    }

    int getRangeCount() {
        return boundaries.length + 1;
    }

    boolean isCollapsed(int range) {
        return collapsedRanges.get(range);
    }

    /// Returns the lower bounds of the ranges of the group that starts with `firstRange`, as unscaled values at
    /// `scale`. A bound that no value reaches pads them to a power of two. Returns none if no group starts there.
    long[] computeLowerBounds(int firstRange, int scale) {
        int rangeCount = 0;
        for (Group group : groups) {
            rangeCount += group.firstRange() == firstRange ? group.endRange() - firstRange : 0;
        }
        long[] bounds = new long[rangeCount == 0 ? 0 : Integer.highestOneBit(2 * rangeCount - 1)];
        BigDecimal limit = BigDecimal.valueOf(UNREACHED_BOUND);
        Arrays.fill(bounds, UNREACHED_BOUND);
        // The first bound is never compared.
        for (int index = 1; index < rangeCount; index++) {
            BigDecimal bound = SortKeyCodec.decodeDecimal(
                    SwarBytes.toPaddedArray(
                            boundaries[firstRange + index - 1], 0, boundaries[firstRange + index - 1].length),
                    boundaries[firstRange - 1].length);
            bounds[index] = bound.movePointRight(scale)
                    .setScale(0, RoundingMode.CEILING)
                    .min(limit)
                    .max(limit.negate())
                    .longValue();
        }
        return bounds;
    }

    /// Returns the range of the key in `[from, to)`.
    int findRange(byte[] bytes, int from, int to) {
        int low = 0;
        for (int high = boundaries.length; low < high; ) {
            int middle = (low + high) >>> 1;
            if (Arrays.compareUnsigned(bytes, from, to, boundaries[middle], 0, boundaries[middle].length) < 0) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }
}
