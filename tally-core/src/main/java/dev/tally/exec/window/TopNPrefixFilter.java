package dev.tally.exec.window;

import dev.tally.memory.MemoryBudget;
import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import dev.tally.vector.SelectionVector;

/// Drops rows that cannot be in the top N of their partition, by the prefixes of their encoded sort keys, when there
/// are too many partition keys for a [TopNBuffer].
final class TopNPrefixFilter {
    private final TopScoreTable topScores;
    private final BytesVector partitionKeys;
    private final long[] scores;

    TopNPrefixFilter(RankingSpec spec, int capacity, MemoryBudget budget) {
        topScores = new TopScoreTable(spec, capacity, budget);
        partitionKeys = new BytesVector(capacity);
        scores = new long[capacity];
    }

    boolean isEffective() {
        return topScores.isEffective();
    }

    SelectionVector filterRows(BytesVector keys, int[] partitionKeyLengths, SelectionVector rows) {
        partitionKeys.shareBytes(keys);
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            int length = partitionKeyLengths[row];
            partitionKeys.setSlice(row, keys.offsets[row], length);
            scores[i] = Long.MAX_VALUE
                    - SwarBytes.getSortPrefix(keys.bytes, keys.offsets[row] + length, keys.lengths[row] - length);
        }
        return topScores.filterRows(partitionKeys, rows, scores);
    }
}
