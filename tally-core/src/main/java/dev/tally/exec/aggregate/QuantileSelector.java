package dev.tally.exec.aggregate;

import dev.tally.exchange.PartitionBuffer;
import dev.tally.exchange.RecordLayout;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.vector.RowBatch;

/// Computes the quantiles of a partition that fits in memory, without sorting. Records are bucketed by group, and a
/// [RadixSelector] finds the one or two values that each quantile needs.
final class QuantileSelector {
    private final HolisticResultWriter resultWriter;
    private final PaddedByteBuffer data = new PaddedByteBuffer();
    private final RadixSelector radixSelector = new RadixSelector();
    private final RunSelector runSelector = new RunSelector();

    /// The records of one group with one record for each value of its runs.
    private final PaddedByteBuffer expanded = new PaddedByteBuffer();

    private final RadixSelector expandedSelector = new RadixSelector();
    private final PaddedByteBuffer expandedRecord = new PaddedByteBuffer();
    private final RecordGrouper grouper;
    private boolean hasRuns;

    QuantileSelector(HolisticResultWriter resultWriter, long seed) {
        this.resultWriter = resultWriter;
        grouper = new RecordGrouper(seed);
    }

    /// Also frees `partition`.
    void selectQuantiles(PartitionBuffer partition) {
        partition.readAndFreeAll(data);
        int[] records = grouper.groupRecords(data);
        hasRuns = false;
        radixSelector.reset(data.bytes, grouper.getRecordCount());
        for (int first = 0; first < grouper.getRecordCount(); first += RowBatch.DEFAULT_CAPACITY) {
            loadRecords(records, first, Math.min(grouper.getRecordCount(), first + RowBatch.DEFAULT_CAPACITY));
        }
        for (int group = 0, from = 0; group < grouper.getGroupCount(); from = grouper.getGroupEnd(group++)) {
            computeQuantiles(from, grouper.getGroupEnd(group));
        }
    }

    private void loadRecords(int[] records, int from, int to) {
        for (int i = from; i < to; i++) {
            radixSelector.setRecord(i, records[i]);
            hasRuns |= QuantileRuns.isRun(data.bytes, HolisticKeyLayout.getRecordValueOffset(data.bytes, records[i]));
        }
    }

    private void computeQuantiles(int from, int to) {
        byte[] bytes = data.bytes;
        int keyOffset = RecordLayout.getKeyOffset(bytes, radixSelector.getRecord(from));
        boolean isPacked = hasRuns && runSelector.load(bytes, radixSelector, from, to);
        int expandedCount = hasRuns && !isPacked ? expandRuns(from, to) : 0;
        for (SortedAccumulator accumulator :
                resultWriter.getAccumulators(HolisticKeyLayout.getInputIndex(bytes, keyOffset))) {
            SortedAccumulators.QuantileAccumulator quantile = (SortedAccumulators.QuantileAccumulator) accumulator;
            if (isPacked) {
                runSelector.computeQuantile(quantile);
            } else if (expandedCount > 0) {
                expandedSelector.computeQuantile(quantile, 0, expandedCount);
            } else {
                radixSelector.computeQuantile(quantile, from, to);
            }
        }
        resultWriter.add(bytes, keyOffset);
    }

    /// Loads the records `[from, to)` into `expandedSelector`, and returns their new count, or 0 if they have no run.
    private int expandRuns(int from, int to) {
        byte[] bytes = data.bytes;
        boolean hasRun = false;
        for (int i = from; i < to && !hasRun; i++) {
            hasRun = QuantileRuns.isRun(
                    bytes, HolisticKeyLayout.getRecordValueOffset(bytes, radixSelector.getRecord(i)));
        }
        expanded.size = 0;
        int count = 0;
        for (int i = from; hasRun && i < to; i++) {
            count += expandRecord(radixSelector.getRecord(i));
        }
        expandedSelector.reset(expanded.bytes, count);
        for (int i = 0, record = 0; i < count; i++, record = RecordLayout.getEndOffset(expanded.bytes, record)) {
            expandedSelector.setRecord(i, record);
        }
        return count;
    }

    /// Returns the number of records that it appends to `expanded`.
    private int expandRecord(int record) {
        byte[] bytes = data.bytes;
        int start = HolisticKeyLayout.getRecordValueOffset(bytes, record);
        int end = RecordLayout.getPayloadOffset(bytes, record);
        if (!QuantileRuns.isRun(bytes, start)) {
            expanded.add(bytes, record, RecordLayout.getEndOffset(bytes, record) - record);
            return 1;
        }
        int count = QuantileRuns.getCount(start, end);
        for (int index = 0; index < count; index++) {
            // The first bytes stay zero, which is an empty group key. A run's payload is a count of one.
            expandedRecord.size = HolisticKeyLayout.getValueOffset(expandedRecord.bytes, 0);
            QuantileRuns.appendSortKey(bytes, start, index, expandedRecord);
            int keyLength = expandedRecord.size;
            expandedRecord.add(bytes, end, RecordLayout.getEndOffset(bytes, record) - end);
            RecordLayout.append(expandedRecord.bytes, 0, keyLength, expandedRecord.size, expanded);
        }
        return count;
    }
}
