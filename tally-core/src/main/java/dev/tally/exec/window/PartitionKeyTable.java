package dev.tally.exec.window;

import dev.tally.hash.BytesHashTable;
import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import dev.tally.vector.SelectionVector;
import java.util.concurrent.ThreadLocalRandom;

/// A hash table with a fixed-size state per partition key (`--per` value), used to filter rows before sorting.
final class PartitionKeyTable {
    final BytesHashTable table;

    /// The entries from the last [#findEntries] call, in selection order.
    final int[] entries;

    private final BytesVector partitionKeys;

    PartitionKeyTable(int stateWordCount, int capacity) {
        table = new BytesHashTable(
                stateWordCount, capacity, ThreadLocalRandom.current().nextLong());
        entries = new int[capacity];
        partitionKeys = new BytesVector(capacity);
    }

    /// Looks up the partition key of each row, which is the first `partitionKeyLengths[row]` bytes of its key.
    void findEntries(BytesVector keys, int[] partitionKeyLengths, SelectionVector rows, boolean insertIfAbsent) {
        partitionKeys.shareBytes(keys);
        System.arraycopy(keys.offsets, 0, partitionKeys.offsets, 0, rows.getEndIndex());
        System.arraycopy(partitionKeyLengths, 0, partitionKeys.lengths, 0, rows.getEndIndex());
        table.findAll(partitionKeys, rows, entries, insertIfAbsent);
    }

    /// Returns the sort key prefix of a row from the last [#findEntries] call. The prefix decides most comparisons.
    long getSortKeyPrefix(BytesVector keys, int row) {
        return SwarBytes.getSortPrefix(
                keys.bytes,
                keys.offsets[row] + partitionKeys.lengths[row],
                keys.lengths[row] - partitionKeys.lengths[row]);
    }
}
