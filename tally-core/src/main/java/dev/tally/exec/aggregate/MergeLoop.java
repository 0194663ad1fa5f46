package dev.tally.exec.aggregate;

import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The superclass of generated loops that update all states of a row's group together. A pass for each accumulator
/// would load each entry again, and with few groups would wait for its own previous store.
public abstract class MergeLoop {
    /// Creates the loop for one [StateUpdate] for each accumulator, or returns null if it would be too large.
    public interface Factory {
        @Nullable
        MergeLoop create(List<StateUpdate> updates);
    }

    /// Merges `rows` into their groups' states.
    ///
    /// @param values for each accumulator, its input
    /// @param entries for each row, in selection order, the offset in `states` of its first accumulator's state
    public abstract void merge(SelectionVector rows, Vector[] values, int[] entries, long[] states);
}
