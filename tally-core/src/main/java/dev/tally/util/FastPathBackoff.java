package dev.tally.util;

/// Temporarily bypasses a [FastPath] that is ineffective on the current input.
public final class FastPathBackoff {
    /// After a batch of mostly misses, the backoff lasts for this multiple of its row count.
    private static final int BACKOFF_FACTOR = 31;

    /// The minimum sample size for a meaningful miss rate.
    private static final int MIN_ROWS = 64;

    private final FastPath fastPath;
    private long remainingRowCount;

    public FastPathBackoff(FastPath fastPath) {
        this.fastPath = fastPath;
    }

    /// Returns whether a batch of `rowCount` rows should take the fast path, and otherwise advances the backoff.
    public boolean shouldTryFastPath(int rowCount) {
        return isActive(rowCount) && fastPath.tryUse();
    }

    /// Like [#shouldTryFastPath], for a caller that records the use itself.
    public boolean isActive(int rowCount) {
        if (remainingRowCount > 0) {
            remainingRowCount -= rowCount;
            return false;
        }
        return fastPath.isEnabled();
    }

    /// Bypasses the fast path for the next `rowCount` rows.
    public void suspend(long rowCount) {
        remainingRowCount = rowCount;
    }

    /// Starts a backoff if `rowCount >= MIN_ROWS` and `missCount` exceeds `rowCount / 2`.
    public void recordResult(int rowCount, int missCount) {
        suspend(rowCount >= MIN_ROWS && 2 * missCount > rowCount ? (long) BACKOFF_FACTOR * rowCount : 0);
    }
}
