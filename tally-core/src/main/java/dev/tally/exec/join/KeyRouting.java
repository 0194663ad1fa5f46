package dev.tally.exec.join;

import java.io.Serializable;

/// The exceptions to partitioning one input of a join by the hash of its key.
///
/// @param spreadKeys their rows are spread over all partitions; the rows must come from stored blocks
/// @param copiedKeys their rows are written to every partition
/// @param dropsDuplicates whether one row of each key is enough, as for the right input of a semi join
public record KeyRouting(KeySet spreadKeys, KeySet copiedKeys, boolean dropsDuplicates) implements Serializable {
    public static final KeyRouting BY_HASH = new KeyRouting(KeySet.EMPTY, KeySet.EMPTY, false);
    public static final KeyRouting DISTINCT = new KeyRouting(KeySet.EMPTY, KeySet.EMPTY, true);
}
