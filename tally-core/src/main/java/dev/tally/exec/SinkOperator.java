package dev.tally.exec;

import dev.tally.vector.SelectionVector;
import org.jspecify.annotations.Nullable;

/// The terminal operator of one thread's pipeline. It consumes rows in two phases, so that an invalid row has no effect
/// on its state.
public interface SinkOperator {
    /// Evaluates every expression that can fail.
    void prepare(SelectionVector rows);

    /// Consumes the prepared rows that have no error.
    void add(SelectionVector rows);

    /// Consumes valid rows that have passed a filter for the top rows of each partition, in place of both phases.
    ///
    /// @param partitionCount the number of partitions that the filter has seen
    default void addFiltered(SelectionVector rows, int partitionCount) {
        prepare(rows);
        add(rows);
    }

    /// See [BatchConsumer#findRankCutoff].
    default @Nullable RankCutoff findRankCutoff() {
        return null;
    }

    /// See [BatchConsumer#emitOutput].
    default void emitOutput() {}

    /// See [BatchConsumer#processEmittedOutput].
    default void processEmittedOutput() {}

    default void finish() {}
}
