package dev.tally.exec.aggregate;

import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;

/// Maintains one aggregate state for all groups of a table, in one `long` per entry. Zero is the empty state.
interface Accumulator {

    /// Adds each row's value to the state of its entry. `entries` is in selection order.
    void add(Vector values, SelectionVector rows, int[] entries);

    /// Returns the update that the caller may apply to the states in place of [#add].
    default StateUpdate planUpdate(Vector values, SelectionVector rows) {
        return StateUpdate.NONE;
    }

    /// Writes the states of the first `count` entries to `out`.
    void read(int[] entries, int count, Vector out);

    /// Returns the memory used outside the hash table.
    default long getRetainedBytes() {
        return 0;
    }

    default void clear() {}
}
