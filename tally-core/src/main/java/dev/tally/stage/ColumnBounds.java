package dev.tally.stage;

import dev.tally.util.DontInline;
import dev.tally.vector.DecimalVector;
import java.util.Arrays;

/// The least and the greatest number or date of each column.
final class ColumnBounds {
    /// This exceeds the relative error of [DecimalVector#approximate].
    private static final double TOLERANCE = 1e-12;

    /// A column's lower bound is at the index `2 * column`, and its upper bound at the next.
    private final DecimalVector exact;

    /// A value whose approximation is between a column's two elements is between its bounds.
    private final double[] inner;

    ColumnBounds(int columnCount) {
        exact = new DecimalVector(2 * columnCount);
        Arrays.fill(exact.scales, DecimalVector.NULL);
        inner = new double[2 * columnCount];
    }

    /// Returns whether the value at `row` reaches either bound of `column`. Equal values may differ in their text.
    boolean update(DecimalVector decimals, int row, int column) {
        double value = decimals.approximate(row);
        return !(value > inner[2 * column] && value < inner[2 * column + 1])
                && (updateBound(decimals, row, 2 * column, -1) + updateBound(decimals, row, 2 * column + 1, 1) > 0);
    }

    /// Returns 1 if the value reaches the bound, and otherwise 0.
    ///
    /// @param sign -1 for a lower bound, and 1 for an upper one
    @DontInline
    private int updateBound(DecimalVector decimals, int row, int boundIndex, int sign) {
        if (!exact.isNull(boundIndex) && sign * decimals.compare(row, exact, boundIndex) < 0) {
            return 0;
        }
        exact.set(boundIndex, decimals, row);
        double value = decimals.approximate(row);
        inner[boundIndex] = value - sign * Math.abs(value) * TOLERANCE;
        return 1;
    }
}
