package dev.tally.exec;

import dev.tally.vector.RowBatch;
import dev.tally.vector.SelectionVector;
import org.jspecify.annotations.Nullable;

/// Consumes the batches of a [BatchSource] on one thread.
public interface BatchConsumer {
    /// Consumes `rows`. Invalid rows are marked in their batch and have no other effect.
    void accept(SelectionVector rows);

    /// May consume the next rows of a large `source` in place, before they become a batch. Returns their count.
    default int consumeInPlace(RowBatch source) {
        return 0;
    }

    /// Returns null unless the source may omit the rows that the cutoff excludes, and pass the others in any order.
    default @Nullable RankCutoff findRankCutoff() {
        return null;
    }

    /// Emits the buffered output. An ordered source calls this on one consumer at a time, in source order.
    default void emitOutput() {}

    /// Does the output's work that needs no order. A source may call this after [#emitOutput], when no other thread
    /// waits for this one.
    default void processEmittedOutput() {}

    /// Called after the thread's last batch.
    default void finish() {}
}
