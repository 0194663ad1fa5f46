package dev.tally.exec.aggregate;

import dev.tally.exchange.RecordLayout;
import dev.tally.hash.BytesHashTable;
import dev.tally.util.DontInline;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.vector.BytesVector;
import dev.tally.vector.MaterializedBatch;
import dev.tally.vector.RowBatch;
import java.util.Arrays;
import java.util.List;

/// Buckets the records of a partition by group and holistic input, which is the prefix of a [HolisticKeyLayout]. A
/// group's records keep their stored order.
final class RecordGrouper {
    private static final int CAPACITY = RowBatch.DEFAULT_CAPACITY;

    /// For each group: first its record count, then the end index of its records.
    private final BytesHashTable table;

    private final RowBatch selectionBatch = new MaterializedBatch(List.of(), CAPACITY);
    private final BytesVector prefixes = new BytesVector(CAPACITY);
    private final int[] batchEntries = new int[CAPACITY];

    /// The offset and the table entry of each record, in stored order.
    private int[] storedOffsets = {};

    private int[] entries = {};
    private int[] groupedOffsets = {};
    private int recordCount;

    RecordGrouper(long seed) {
        table = new BytesHashTable(1, CAPACITY, seed);
    }

    /// Returns the offsets of the records in `data`, by group. The array is reused, and may have more elements.
    int[] groupRecords(PaddedByteBuffer data) {
        table.clear();
        recordCount = 0;
        for (int record = 0; record < data.size; ) {
            record = countBatch(data, record);
        }
        long[] states = table.getEntries();
        for (int index = 0, total = 0; index < table.size(); index++) {
            int size = (int) states[table.getStateOffset(index)];
            states[table.getStateOffset(index)] = total;
            total += size;
        }
        for (int first = 0; first < recordCount; first += CAPACITY) {
            distributeRecords(first, Math.min(recordCount, first + CAPACITY));
        }
        return groupedOffsets;
    }

    int getRecordCount() {
        return recordCount;
    }

    int getGroupCount() {
        return table.size();
    }

    /// Returns the index after the group's last record, which is that of the next group's first.
    int getGroupEnd(int groupIndex) {
        return (int) table.getEntries()[table.getStateOffset(groupIndex)];
    }

    /// Counts one batch of records from offset `first`, and returns the offset of the next record.
    private int countBatch(PaddedByteBuffer data, int first) {
        if (entries.length < recordCount + CAPACITY) {
            long estimatedCount = (long) recordCount * data.size / Math.max(1, first);
            entries = Arrays.copyOf(entries, (int) estimatedCount + recordCount / 8 + CAPACITY);
            storedOffsets = Arrays.copyOf(storedOffsets, entries.length);
            groupedOffsets = new int[entries.length];
        }
        byte[] bytes = data.bytes;
        prefixes.bytes = bytes;
        int record = first;
        int rowCount = 0;
        for (; rowCount < CAPACITY && record < data.size; rowCount++) {
            int keyOffset = RecordLayout.getKeyOffset(bytes, record);
            prefixes.setSlice(rowCount, keyOffset, HolisticKeyLayout.getValueOffset(bytes, keyOffset) - keyOffset);
            storedOffsets[recordCount + rowCount] = record;
            record = RecordLayout.getEndOffset(bytes, record);
        }
        table.findAll(prefixes, selectionBatch.selectFirst(rowCount), batchEntries, true);
        long[] states = table.getEntries();
        for (int row = 0; row < rowCount; row++) {
            states[batchEntries[row]]++;
        }
        System.arraycopy(batchEntries, 0, entries, recordCount, rowCount);
        recordCount += rowCount;
        return record;
    }

    @DontInline
    private void distributeRecords(int from, int to) {
        long[] states = table.getEntries();
        for (int i = from; i < to; i++) {
            groupedOffsets[(int) states[entries[i]]++] = storedOffsets[i];
        }
    }
}
