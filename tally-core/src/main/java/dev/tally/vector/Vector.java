package dev.tally.vector;

import dev.tally.type.LogicalType;

/// One column of a batch, indexed by row. Only the rows that it was computed for have defined values.
public sealed interface Vector permits DecimalVector, BytesVector {
    static Vector of(LogicalType type, int capacity) {
        return type.isText() ? new BytesVector(capacity) : new DecimalVector(capacity);
    }

    boolean isNull(int row);

    void setNull(int row);

    /// Clears every property that enables a fast path. A producer that reuses a vector calls it before each batch.
    void resetProperties();
}
