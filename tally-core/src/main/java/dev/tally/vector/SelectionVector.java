package dev.tally.vector;

import org.jspecify.annotations.Nullable;

/// The selected row indexes of a batch, in ascending order. Each selection references its parent, so a result computed
/// for the parent is reused for the subset.
public final class SelectionVector {
    public final RowBatch batch;
    public final int[] rowIndexes;
    public final int count;

    private final boolean dense;
    private final @Nullable SelectionVector parent;
    private final long generation;

    SelectionVector(RowBatch batch, int[] rowIndexes, int count, @Nullable SelectionVector parent, long generation) {
        this.batch = batch;
        this.rowIndexes = rowIndexes;
        this.count = count;
        this.parent = parent;
        this.generation = generation;
        dense = getEndIndex() == count;
    }

    /// Returns the last selected row index plus one, or 0 if the selection is empty.
    public int getEndIndex() {
        return count == 0 ? 0 : rowIndexes[count - 1] + 1;
    }

    /// Returns the element `i` of `rowIndexes`. The JIT specializes hot loops for dense selections, without bounds
    /// checks.
    public int getRow(int i) {
        return dense ? i : rowIndexes[i];
    }

    /// Selects the first `selectedCount` entries of `selectedRows`, which must be a subset of this selection.
    public SelectionVector select(int[] selectedRows, int selectedCount) {
        return selectedCount == count
                ? this
                : new SelectionVector(batch, selectedRows, selectedCount, this, generation);
    }

    /// Selects the rows where `condition` is true. The result may alias `scratch`.
    public SelectionVector selectTrue(DecimalVector condition, int[] scratch) {
        long[] values = condition.unscaledValues;
        int selectedCount = 0;
        for (int i = 0; i < count; i++) {
            int row = rowIndexes[i];
            scratch[selectedCount] = row;
            selectedCount += (int) values[row];
        }
        return select(scratch, selectedCount);
    }

    /// Selects the rows where `values` is null. The result may alias `scratch`.
    public SelectionVector selectNull(DecimalVector values, int[] scratch) {
        int selectedCount = 0;
        for (int i = 0; i < count; i++) {
            scratch[selectedCount] = rowIndexes[i];
            selectedCount += (values.scales[rowIndexes[i]] - DecimalVector.BIG) >>> 31;
        }
        return select(scratch, selectedCount);
    }

    /// Selects the rows without errors. The result may alias `scratch`.
    public SelectionVector selectValid(int[] scratch) {
        if (!batch.hasErrors()) {
            return this;
        }
        int selectedCount = 0;
        for (int i = 0; i < count; i++) {
            if (batch.getRowError(rowIndexes[i]) == null) {
                scratch[selectedCount++] = rowIndexes[i];
            }
        }
        return select(scratch, selectedCount);
    }

    @SuppressWarnings("ReferenceEquality")
    public boolean isDerivedFrom(@Nullable SelectionVector other) {
        return this == other || (parent != null && parent.isDerivedFrom(other));
    }

    @SuppressWarnings("ReferenceEquality")
    boolean isSameBatch(SelectionVector other) {
        return batch == other.batch && generation == other.generation;
    }
}
