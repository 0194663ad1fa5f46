package dev.tally.exec.join;

import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;

/// The columns of the rows that probe a [JoinTable].
public interface JoinColumns {
    /// Returns the values of `channel` for at least `rows`.
    Vector getColumn(int channel, SelectionVector rows);
}
