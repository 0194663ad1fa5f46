package dev.tally;

/// Which rows a join keeps.
public enum JoinType {
    /// Each pair of rows with equal keys.
    INNER,
    /// Also the rows so far that have no match.
    LEFT,
    /// Also the rows of both sides that have no match.
    FULL,
    /// The rows so far that have a match, once each.
    SEMI,
    /// The rows so far that have no match.
    ANTI;

    /// Whether the result has the joined input's columns.
    public boolean addsColumns() {
        return this != SEMI && this != ANTI;
    }
}
