package dev.tally.exec.aggregate;

import dev.tally.util.FastPath;
import dev.tally.util.FastPathBackoff;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Merges batches into the accumulators of one table with a [MergeLoop] for their current [StateUpdate]s.
final class FusedMerger {
    /// Fewer rows are merged sooner than a loop is generated and compiled.
    private static final int MIN_ROWS = 1 << 16;

    /// Batches differ in their nulls and scales, and each combination is compiled anew.
    private static final int MAX_LOOPS = 8;

    @SuppressWarnings("ArrayRecordComponent")
    private record Variant(StateUpdate[] updates, @Nullable MergeLoop loop) {}

    private final Accumulator[] accumulators;
    private final MergeLoop.Factory factory;
    private final StateUpdate[] updates;
    private final List<Variant> variants = new ArrayList<>();
    private final FastPathBackoff backoff = new FastPathBackoff(FastPath.GENERATED_MERGE);

    FusedMerger(Accumulator[] accumulators, MergeLoop.Factory factory) {
        this.accumulators = accumulators;
        this.factory = factory;
        updates = new StateUpdate[accumulators.length];
        backoff.suspend(MIN_ROWS);
    }

    /// Returns false, without changing a state, if no loop applies.
    boolean tryMerge(SelectionVector rows, Vector[] values, int[] entries, long[] states) {
        MergeLoop loop = backoff.isActive(rows.count) && planUpdates(rows, values) > 1 ? findOrCreateLoop() : null;
        if (loop == null) {
            return false;
        }
        FastPath.GENERATED_MERGE.recordUse();
        loop.merge(rows, values, entries, states);
        for (int index = 0; index < updates.length; index++) {
            if (updates[index] == StateUpdate.NONE) {
                accumulators[index].add(values[index], rows, entries);
            }
        }
        return true;
    }

    /// Returns the number of accumulators that a loop can update.
    private int planUpdates(SelectionVector rows, Vector[] values) {
        int updateCount = 0;
        for (int index = 0; index < updates.length; index++) {
            updates[index] = accumulators[index].planUpdate(values[index], rows);
            updateCount += updates[index] == StateUpdate.NONE ? 0 : 1;
        }
        return updateCount;
    }

    private @Nullable MergeLoop findOrCreateLoop() {
        for (Variant variant : variants) {
            if (Arrays.equals(variant.updates(), updates)) {
                return variant.loop();
            }
        }
        if (variants.size() == MAX_LOOPS) {
            return null;
        }
        variants.add(new Variant(updates.clone(), factory.create(List.of(updates))));
        return variants.getLast().loop();
    }
}
