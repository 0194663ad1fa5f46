package dev.tally.bench.data;

/// The size of a generated data set.
public enum DataSize {
    /// About 1 MB.
    SMALL,
    /// About 100 MB.
    MEDIUM,
    /// The data set's full row count, typically about 1 GB.
    LARGE;

    public long getRowCount(DataSet data, double scale) {
        long rowCount = switch (this) {
            case SMALL -> 1_000_000 / data.rowBytes();
            case MEDIUM -> 100_000_000 / data.rowBytes();
            case LARGE -> data.largeRowCount();
        };
        return Math.max(1, Math.round(rowCount * scale));
    }
}
