package dev.tally;

/// What happens to a file's first or last row if it is labelled as a total.
public enum TotalRows {
    /// It is not a row, and neither are the subtotal rows in between.
    SKIP,
    /// It is a row like any other.
    KEEP
}
