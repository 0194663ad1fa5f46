package dev.tally.stage;

import dev.tally.exec.aggregate.HashPartitioning;

/// An operator that stores rows for a later chain.
public sealed interface StoringOperator extends RecordWriter permits StoreOperator, StreamingWindowOperator {
    int storedId();

    HashPartitioning hashing();

    @Override
    default Distribution getDistribution() {
        return new Distribution.CoPartitioned(storedId(), hashing());
    }
}
