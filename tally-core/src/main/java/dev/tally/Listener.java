package dev.tally;

/// Receives progress events. It is called frequently from any worker thread, so its methods must be fast and
/// thread-safe.
public interface Listener {
    /// Reports the progress of `phase`, such as `reading` or `sorting`.
    ///
    /// @param done the bytes processed so far
    /// @param total the total bytes, or -1 if unknown
    default void progress(String phase, long done, long total) {}

    /// Reports a status `message` during the run, such as a cluster job's tracking URL.
    default void status(String message) {}
}
