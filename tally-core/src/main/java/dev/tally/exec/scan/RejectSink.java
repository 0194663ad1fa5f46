package dev.tally.exec.scan;

/// Consumes the rows that one thread skips.
public interface RejectSink {
    /// `bytes` is a padded array that contains the row's text.
    void add(BadRowInfo row, byte[] bytes, int start, int length);

    void finish();
}
