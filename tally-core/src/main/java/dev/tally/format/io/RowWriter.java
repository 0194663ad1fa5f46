package dev.tally.format.io;

import java.io.IOException;
import java.util.List;

/// Consumes result rows in order, from one thread at a time.
public interface RowWriter {
    void writeRow(List<FormattedValue> values) throws IOException;

    /// Writes a row that `--subtotals` added, which a format with styles emphasizes.
    default void writeSubtotalRow(List<FormattedValue> values) throws IOException {
        writeRow(values);
    }

    /// Writes any buffered rows. Does not close the underlying stream.
    void finish() throws IOException;
}
