package dev.tally.exec.output;

import dev.tally.format.io.FormattedValue;
import dev.tally.format.io.RowWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Consumer;

/// Consumes formatted rows in their final order, from one thread at a time.
public interface OutputWriter extends AutoCloseable {
    /// Writes the complete rows between `start` and `end`.
    ///
    /// @param partitionPath the rows' partition directories and part number, from `OutputNode.path`; empty
    /// if the output is not partitioned
    /// @param bytes a padded array
    void write(String partitionPath, byte[] bytes, int start, int end);

    /// Does work that [#write] has deferred, so that it does not delay the next rows. Any number of threads may call
    /// this, also during another call. Calling it is optional.
    default void processWrittenRows() {}

    /// Completes the output. Called after the last row, and only if the job succeeded.
    void finish();

    /// Closes any open file, whether or not [#finish] was called.
    @Override
    default void close() {}

    /// Returns a writer that passes the values of each row to `callback`.
    static OutputWriter of(OutputSchema schema, Consumer<List<FormattedValue>> callback) {
        RowWriter writer = new RowWriter() {
            @Override
            public void writeRow(List<FormattedValue> values) {
                callback.accept(values);
            }

            @Override
            public void finish() {}
        };
        return new OutputWriter() {
            @Override
            public void write(String partitionPath, byte[] bytes, int start, int end) {
                try {
                    SerializedRowFormat.deserializeRows(bytes, start, end, schema.types(), writer);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }

            @Override
            public void finish() {}
        };
    }
}
