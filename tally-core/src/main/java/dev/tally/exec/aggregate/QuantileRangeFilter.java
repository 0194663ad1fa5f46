package dev.tally.exec.aggregate;

import dev.tally.exchange.BlockSink;
import dev.tally.exchange.RecordLayout;
import dev.tally.exchange.VectorSerde;
import dev.tally.memory.MemoryBudget;
import dev.tally.util.DontInline;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.MaterializedBatch;
import dev.tally.vector.SelectionVector;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Replaces the records of each collapsed range of [QuantileRanges] with one record that has their total count. Its
/// value is any of the range's, so the ranks of all other values are unchanged.
public final class QuantileRangeFilter implements BlockSink {
    private final QuantileRanges ranges;
    private final HashPartitioning partitioning;
    private final int quantileSection;
    private final BlockSink out;
    private final long[] rowCounts;
    private final Map<Integer, PaddedByteBuffer> keysByCollapsedRange = new HashMap<>();

    /// The results of [QuantileRanges#computeLowerBounds], by first range and then by scale.
    private final Map<Integer, Map<Integer, long[]>> lowerBounds = new HashMap<>();

    private final PaddedByteBuffer valueRecord = new PaddedByteBuffer();

    /// For each value of a run: its range, counted from the first of its group.
    private int[] rangeIndexes = {};

    public QuantileRangeFilter(
            QuantileRanges ranges, AggregationSpec spec, HashPartitioning partitioning, BlockSink out) {
        this.ranges = ranges;
        this.partitioning = partitioning;
        this.out = out;
        quantileSection = spec.getHolisticSection(true);
        rowCounts = new long[ranges.getRangeCount()];
    }

    @Override
    public void accept(int partition, byte[] block, int length) {
        if (partition / partitioning.partitionCount() != quantileSection) {
            out.accept(partition, block, length);
            return;
        }
        PaddedByteBuffer keptRecords = filterRecords(block, length);
        if (keptRecords.size > 0) {
            out.accept(partition, keptRecords.bytes, keptRecords.size);
        }
    }

    private synchronized PaddedByteBuffer filterRecords(byte[] block, int length) {
        PaddedByteBuffer keptRecords = new PaddedByteBuffer();
        for (int record = 0; record < length; record = RecordLayout.getEndOffset(block, record)) {
            if (QuantileRuns.isRun(block, HolisticKeyLayout.getRecordValueOffset(block, record))) {
                filterRun(block, record, keptRecords);
            } else {
                filterValue(block, record, keptRecords);
            }
        }
        return keptRecords;
    }

    private void filterValue(byte[] block, int record, PaddedByteBuffer keptRecords) {
        int keyOffset = RecordLayout.getKeyOffset(block, record);
        int payloadOffset = RecordLayout.getPayloadOffset(block, record);
        int range = ranges.findRange(block, keyOffset, payloadOffset);
        if (!ranges.isCollapsed(range)) {
            keptRecords.add(block, record, RecordLayout.getEndOffset(block, record) - record);
        } else if (rowCounts[range] == 0) {
            setCollapsedKey(range, block, keyOffset, payloadOffset - keyOffset);
        }
        rowCounts[range] += VectorSerde.readInteger(block, payloadOffset);
    }

    private void setCollapsedKey(int range, byte[] bytes, int offset, int length) {
        keysByCollapsedRange.computeIfAbsent(range, _ -> new PaddedByteBuffer()).add(bytes, offset, length);
    }

    @DontInline
    private void filterRun(byte[] block, int record, PaddedByteBuffer keptRecords) {
        int keyOffset = RecordLayout.getKeyOffset(block, record);
        int start = HolisticKeyLayout.getValueOffset(block, keyOffset);
        int firstRange = ranges.findRange(block, keyOffset, start);
        long[] bounds = lowerBounds
                .computeIfAbsent(firstRange, _ -> new HashMap<>())
                .computeIfAbsent(
                        QuantileRuns.getScale(block, start), scale -> ranges.computeLowerBounds(firstRange, scale));
        if (bounds.length == 0) {
            keptRecords.add(block, record, RecordLayout.getEndOffset(block, record) - record);
            return;
        }
        int count = QuantileRuns.getCount(start, RecordLayout.getPayloadOffset(block, record));
        rangeIndexes = rangeIndexes.length < count ? new int[count] : rangeIndexes;
        Arrays.fill(rangeIndexes, 0, count, 0);
        for (int step = bounds.length / 2; step > 0; step /= 2) {
            advanceSearch(block, start, count, bounds, step);
        }
        for (int index = 0; index < count; index++) {
            int range = firstRange + rangeIndexes[index];
            if (rowCounts[range]++ == 0 || !ranges.isCollapsed(range)) {
                keepValue(block, record, index, range, keptRecords);
            }
        }
    }

    /// Takes one step of a binary search for every value of a run, without a branch.
    @DontInline
    private void advanceSearch(byte[] block, int start, int count, long[] bounds, int step) {
        int[] indexes = rangeIndexes;
        for (int index = 0; index < count; index++) {
            long difference = QuantileRuns.getValue(block, start, index) - bounds[indexes[index] + step];
            indexes[index] += step & ~(int) (difference >> 63);
        }
    }

    @DontInline
    private void keepValue(byte[] block, int record, int index, int range, PaddedByteBuffer keptRecords) {
        QuantileRuns.copyValueKey(block, RecordLayout.getKeyOffset(block, record), index, valueRecord);
        int keyLength = valueRecord.size;
        if (ranges.isCollapsed(range)) {
            setCollapsedKey(range, valueRecord.bytes, 0, keyLength);
            return;
        }
        // A run's payload is a count of one.
        int payloadOffset = RecordLayout.getPayloadOffset(block, record);
        valueRecord.add(block, payloadOffset, RecordLayout.getEndOffset(block, record) - payloadOffset);
        RecordLayout.append(valueRecord.bytes, 0, keyLength, valueRecord.size, keptRecords);
    }

    /// Writes the records of the collapsed ranges, and returns the row count of each range.
    public synchronized List<Long> finish(MemoryBudget budget) {
        StateWriter writer = new StateWriter(partitioning.getSection(quantileSection, out), partitioning, 1, budget);
        MaterializedBatch counts = AggregationSpec.createStateBatch(HolisticValueWriter.COUNT_STATE, 1);
        BytesVector keys = new BytesVector(1);
        BytesVector groupKeys = new BytesVector(1);
        keysByCollapsedRange.forEach((range, key) -> {
            counts.clear();
            ((DecimalVector) counts.columns[0]).set(0, rowCounts[range], 0);
            keys.set(0, key.bytes, 0, key.size);
            SelectionVector rows = counts.selectFirst(1);
            writer.accept(keys, HolisticKeyLayout.sliceGroupKeys(keys, rows, groupKeys), counts.columns, rows);
        });
        writer.finish();
        return Arrays.stream(rowCounts).boxed().toList();
    }
}
