package dev.tally.exec;

import java.util.function.Supplier;

/// A source that pushes batches to one [BatchConsumer] per thread.
public interface BatchSource {
    /// Pushes every batch, and returns when all consumers have finished. A thread may replace its consumer between
    /// chunks, and then creates the new one before it finishes the old one.
    ///
    /// @param ordered whether the consumers' output must be emitted in source order
    void run(Supplier<BatchConsumer> consumerFactory, boolean ordered);
}
