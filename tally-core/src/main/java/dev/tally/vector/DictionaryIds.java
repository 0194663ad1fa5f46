package dev.tally.vector;

import org.jspecify.annotations.Nullable;

/// The dictionary encoding of one column of a batch. Rows with equal ids have equal values, across all
/// batches with the same `dictionary`.
///
/// @param dictionary compared by identity
/// @param idCount the exclusive upper bound of the ids, one of which stands for null
/// @param usedIdCount the same for this batch, which is less if the last id is that of null and no row has it
/// @param ids by row, for every row of the batch
@SuppressWarnings("ArrayRecordComponent")
public record DictionaryIds(
        Object dictionary,
        int idCount,
        int usedIdCount,
        int[] ids,
        @Nullable Predecessor predecessor) {
    /// The column's previous dictionary. Most values recur in each row group, so their cached results carry over.
    ///
    /// @param previousIds by id, that of the equal value in `dictionary`, or -1
    public record Predecessor(Object dictionary, int[] previousIds) {}

    public DictionaryIds(Object dictionary, int idCount, int[] ids) {
        this(dictionary, idCount, idCount, ids, null);
    }

    /// Returns [Predecessor#previousIds] if `previous` is the predecessor, and otherwise null.
    @SuppressWarnings("ReferenceEquality")
    public int @Nullable [] findPreviousIds(@Nullable Object previous) {
        return predecessor != null && predecessor.dictionary == previous ? predecessor.previousIds : null;
    }
}
