package dev.tally.exec.aggregate;

import dev.tally.vector.Vector;
import java.io.Serializable;
import java.util.function.Supplier;

/// An aggregate that consumes a group's distinct values in ascending order, or all of them in input order. See
/// [AggregationSpec.HolisticKind].
public interface SortedAccumulator {
    /// Creates one for each thread. It is part of the plan.
    interface Factory extends Supplier<SortedAccumulator>, Serializable {}

    /// Resets the state for a new group.
    ///
    /// @param valueCount the number of values in the group; valid only for quantiles
    void beginGroup(long valueCount);

    /// Adds a value, its number of occurrences, and the position of its first row.
    void add(byte[] key, int start, int length, long count, long position);

    /// Writes the result to `row` of `out`, which has the type of the accumulator's state.
    void writeResult(Vector out, int row);
}
