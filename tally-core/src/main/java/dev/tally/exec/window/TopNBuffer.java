package dev.tally.exec.window;

import dev.tally.exchange.EncodedRecords;
import dev.tally.exchange.RecordLayout;
import dev.tally.exec.sort.MsbRadixSorter;
import dev.tally.exec.sort.RangePartitionWriter;
import dev.tally.memory.MemoryBudget;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import dev.tally.vector.SelectionVector;

/// Buffers one thread's top-N candidates. Each time the buffer doubles, it is sorted and pruned, and the last retained
/// key of each partition becomes the threshold for later rows. If the retained records exceed the memory limit, they
/// are flushed and the buffer is cleared.
final class TopNBuffer {
    /// A smaller buffer is not worth sorting.
    private static final int MIN_PRUNE_BYTES = 64 << 10;

    /// With more partition keys, the buffer exceeds the CPU caches and sorting all rows is faster.
    private static final int MAX_PARTITION_KEYS = 20_000;

    private final RankingSpec spec;
    private final RangePartitionWriter out;
    private final long maxBytes;
    private final MsbRadixSorter candidates = new MsbRadixSorter();
    private final PaddedByteBuffer retained = new PaddedByteBuffer();

    /// For each partition key that has reached the limit: the offset in `retained` of its last record, and that
    /// record's sort key prefix, which decides most comparisons without reading the record.
    private final PartitionKeyTable thresholds;
    private final int[] selectedRows;
    private int partitionKeyCount;

    TopNBuffer(RankingSpec spec, RangePartitionWriter out, int capacity, MemoryBudget budget) {
        this.spec = spec;
        this.out = out;
        maxBytes = budget.getSortRangeBytes();
        thresholds = new PartitionKeyTable(2, capacity);
        selectedRows = new int[capacity];
    }

    /// @param knownKeyCount the number of partition keys that the caller has seen
    boolean isEffective(int knownKeyCount) {
        return Math.max(knownKeyCount, partitionKeyCount) <= MAX_PARTITION_KEYS;
    }

    /// Selects the rows whose partition and sort keys do not exceed the threshold.
    SelectionVector filterRows(BytesVector keys, int[] partitionKeyLengths, SelectionVector rows) {
        if (thresholds.table.size() == 0) {
            return rows;
        }
        thresholds.findEntries(keys, partitionKeyLengths, rows, false);
        byte[] bytes = retained.bytes;
        long[] states = thresholds.table.getEntries();
        int count = 0;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.rowIndexes[i];
            int entry = thresholds.entries[i];
            long prefixDifference = entry < 0 ? -1 : thresholds.getSortKeyPrefix(keys, row) - states[entry + 1];
            if (prefixDifference < 0
                    || (prefixDifference == 0 && isWithinThreshold(keys, row, bytes, (int) states[entry]))) {
                selectedRows[count++] = row;
            }
        }
        return rows.select(selectedRows, count);
    }

    private static boolean isWithinThreshold(BytesVector keys, int row, byte[] bytes, int thresholdRecord) {
        return SwarBytes.compare(
                        keys.bytes,
                        keys.offsets[row],
                        keys.lengths[row],
                        bytes,
                        RecordLayout.getKeyOffset(bytes, thresholdRecord),
                        RankingSpec.getRankKeyLength(bytes, thresholdRecord))
                <= 0;
    }

    void add(EncodedRecords records, SelectionVector rows) {
        BytesVector encoded = records.encoder.encoded;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.rowIndexes[i];
            RecordLayout.append(
                    encoded.bytes,
                    encoded.offsets[row],
                    records.keyLengths[row],
                    encoded.lengths[row],
                    candidates.data);
        }
        if (candidates.data.size >= Math.min(maxBytes, Math.max(MIN_PRUNE_BYTES, 2L * retained.size))) {
            prune();
            if (retained.size > maxBytes * 2 / 3) {
                out.add(retained);
                candidates.data.size = 0;
            }
        }
    }

    private void prune() {
        candidates.sort();
        byte[] bytes = candidates.data.bytes;
        RankState rankState = new RankState();
        retained.size = 0;
        thresholds.table.clear();
        partitionKeyCount = 0;
        for (int i = 0; i < candidates.recordCount; i++) {
            int record = candidates.recordOffsets[i];
            rankState.addRecord(bytes, record);
            partitionKeyCount += rankState.getRowNumber() == 1 ? 1 : 0;
            if (rankState.getRowNumber() == spec.limit()) {
                int keyOffset = RecordLayout.getKeyOffset(bytes, record);
                int partitionKeyLength = RankingSpec.getPartitionKeyLength(bytes, record);
                int entry = thresholds.table.find(bytes, keyOffset, partitionKeyLength, true);
                thresholds.table.getEntries()[entry] = retained.size;
                thresholds.table.getEntries()[entry + 1] = SwarBytes.getSortPrefix(
                        bytes,
                        keyOffset + partitionKeyLength,
                        RankingSpec.getRankKeyLength(bytes, record) - partitionKeyLength);
            }
            if (spec.isWithinLimit(rankState)) {
                retained.add(bytes, record, RecordLayout.getEndOffset(bytes, record) - record);
            }
        }
        candidates.data.size = 0;
        candidates.data.add(retained.bytes, 0, retained.size);
    }

    /// Writes the candidates without sorting them again.
    void abandon() {
        out.add(candidates.data);
    }

    void finish() {
        prune();
        out.add(retained);
    }
}
