package dev.tally.exec.join;

import java.io.Serializable;

/// The keys that have a large share of either input of a partitioned join. That input's rows with such a key are spread
/// over all partitions, and the other input's are copied to each.
///
/// A key is in at most one set. At least two rows of that input have it and pass the join's filter, so a copy is known
/// to have matches even where its partition has none.
public record SkewedKeys(KeySet left, KeySet right) implements Serializable {
    public static final SkewedKeys NONE = new SkewedKeys(KeySet.EMPTY, KeySet.EMPTY);

    public boolean isEmpty() {
        return left.isEmpty() && right.isEmpty();
    }
}
