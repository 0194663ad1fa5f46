package dev.tally.util;

/// Input size limits. They are independent of the memory budget, so that a job's result is too.
public final class Limits {
    /// The maximum size of one row or one computed value.
    public static final int MAX_ROW_BYTES = 16 << 20;

    public static final String TOO_LONG_MESSAGE = "is longer than the limit of " + (MAX_ROW_BYTES >> 20) + " MiB";

    public static final int MAX_COLUMNS = 100_000;

    /// The maximum expression depth, after inlining `--let` columns.
    public static final int MAX_EXPRESSION_DEPTH = 1000;

    private Limits() {}
}
