package dev.tally.exec.window;

import dev.tally.hash.BytesHashTable;
import dev.tally.memory.MemoryBudget;
import dev.tally.util.DontInline;
import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import dev.tally.vector.SelectionVector;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/// Keeps [ScoreHeaps] by encoded partition key, to drop the rows that cannot be in the top N.
final class TopScoreTable {
    /// In a larger table, a lookup costs as much as sorting the row.
    private static final long MAX_TABLE_BYTES = 24 << 20;

    private final int limit;
    private final long maxBytes;
    private final boolean isPartitioned;

    private final BytesHashTable table;

    private final int[] entries;
    private final int[] selectedRows;

    TopScoreTable(RankingSpec spec, int capacity, MemoryBudget budget) {
        limit = (int) spec.limit();
        maxBytes = Math.min(MAX_TABLE_BYTES, budget.getHashTableBytes());
        isPartitioned = !spec.partitionKeys().isEmpty();
        table = new BytesHashTable(limit, capacity, ThreadLocalRandom.current().nextLong());
        entries = new int[capacity];
        selectedRows = new int[capacity];
        if (!isPartitioned) {
            Arrays.fill(entries, table.find(new byte[SwarBytes.PADDING], 0, 0, true));
        }
    }

    int getPartitionCount() {
        return table.size();
    }

    boolean isEffective() {
        return table.getSizeInBytes() <= maxBytes;
    }

    /// Whether `limit` earlier rows of the only partition sort before a row with `score`.
    boolean excludes(long score) {
        return ScoreHeaps.testCandidate(table.getEntries(), entries[0], score) == 0;
    }

    /// Selects the rows that are known to sort after fewer than `limit` earlier rows.
    ///
    /// @param partitionKeys equal only for rows of one partition
    /// @param scores in selection order; negative for a row that has none
    SelectionVector filterRows(BytesVector partitionKeys, SelectionVector rows, long[] scores) {
        if (isPartitioned) {
            table.findAll(partitionKeys, rows, entries, true);
        }
        int candidateCount = findCandidates(rows.count, scores);
        return rows.select(selectedRows, addCandidates(rows, candidateCount, scores));
    }

    /// Stores selection indexes in `selectedRows`. It has no branch, so that its cache misses overlap.
    @DontInline
    private int findCandidates(int rowCount, long[] scores) {
        long[] states = table.getEntries();
        int count = 0;
        for (int i = 0; i < rowCount; i++) {
            selectedRows[count] = i;
            count += ScoreHeaps.testCandidate(states, entries[i], scores[i]);
        }
        return count;
    }

    private int addCandidates(SelectionVector rows, int candidateCount, long[] scores) {
        long[] states = table.getEntries();
        int count = 0;
        for (int candidate = 0; candidate < candidateCount; candidate++) {
            int i = selectedRows[candidate];
            if (ScoreHeaps.offer(states, entries[i], limit, scores[i])) {
                selectedRows[count++] = rows.getRow(i);
            }
        }
        return count;
    }
}
