package dev.tally.exec.aggregate;

import dev.tally.hash.BytesHashTable;
import dev.tally.memory.MemoryBudget;
import dev.tally.util.DontInline;
import dev.tally.vector.BytesVector;
import dev.tally.vector.SelectionVector;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/// Drops rows whose key one thread has already seen at a lower position. It is only an optimization: it passes the
/// duplicates of keys that do not fit its table, and stops looking if those are most rows.
public final class DuplicateFilter {
    /// In a larger table, a lookup costs as much as exchanging the row.
    private static final long MAX_TABLE_BYTES = 32 << 20;

    /// The hit rate of a full table is checked after this many rows.
    private static final int WINDOW_ROWS = 1 << 16;

    private final long maxBytes;
    private final int[] entries;
    private final int[] selectedRows;

    /// The state of a key is the complement of its lowest position, which is never 0.
    private @Nullable BytesHashTable table;

    private int windowRowCount;
    private int windowPassedCount;

    public DuplicateFilter(int capacity, MemoryBudget budget) {
        maxBytes = Math.min(MAX_TABLE_BYTES, budget.getHashTableBytes() / 2);
        entries = new int[capacity];
        selectedRows = new int[capacity];
        table = new BytesHashTable(1, capacity, ThreadLocalRandom.current().nextLong());
    }

    /// Selects the rows that may be the first with their keys.
    ///
    /// @param positions non-negative; rows with equal positions are all selected
    public SelectionVector selectFirstRows(BytesVector keys, long[] positions, SelectionVector rows) {
        if (table == null) {
            return rows;
        }
        boolean isFull = table.getSizeInBytes() > maxBytes;
        table.findAll(keys, rows, entries, !isFull);
        int selectedCount = selectRows(table.getEntries(), positions, rows);
        if (isFull) {
            checkHitRate(rows.count, selectedCount);
        }
        return rows.select(selectedRows, selectedCount);
    }

    @DontInline
    private int selectRows(long[] states, long[] positions, SelectionVector rows) {
        int selectedCount = 0;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            int entry = entries[i];
            if (entry < 0) {
                selectedRows[selectedCount++] = row;
            } else if (Long.compareUnsigned(~positions[row], states[entry]) >= 0) {
                selectedRows[selectedCount++] = row;
                states[entry] = ~positions[row];
            }
        }
        return selectedCount;
    }

    private void checkHitRate(int rowCount, int passedCount) {
        windowRowCount += rowCount;
        windowPassedCount += passedCount;
        if (windowRowCount >= WINDOW_ROWS) {
            table = windowPassedCount > windowRowCount / 4 * 3 ? null : table;
            windowRowCount = windowPassedCount = 0;
        }
    }
}
