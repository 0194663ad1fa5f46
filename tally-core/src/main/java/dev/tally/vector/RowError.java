package dev.tally.vector;

import java.io.Serializable;

/// The reason that a row is invalid.
///
/// @param hint a remedy other than skipping the row, or an empty string
/// @param fatal whether it fails even a job that skips bad rows, because the error is not specific to the row
public record RowError(String reason, String hint, boolean fatal) implements Serializable {
    /// The error to use when [RowBatch#omitErrorMessages] is set.
    public static final RowError WITHOUT_MESSAGE = new RowError("");

    public RowError(String reason) {
        this(reason, "", false);
    }
}
