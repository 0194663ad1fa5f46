package dev.tally.exec.aggregate;

import dev.tally.exchange.RecordLayout;
import dev.tally.exec.sort.MsbRadixSorter;
import dev.tally.util.DontInline;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.util.SwarBytes;

/// Aggregates a partition that fits in memory and has only [AggregationSpec.HolisticKind#ORDERED] values, without a
/// sort by key. Threads write their records nearly in input order, so an insertion sort of each group moves few of
/// them.
final class OrderedValueAggregator {
    /// Past this many moves for each record, a radix sort is faster.
    private static final int MAX_MOVES_PER_RECORD = 16;

    private final HolisticResultWriter resultWriter;
    private final RecordGrouper grouper;
    private final MsbRadixSorter groupSorter = new MsbRadixSorter();

    OrderedValueAggregator(HolisticResultWriter resultWriter, long seed) {
        this.resultWriter = resultWriter;
        grouper = new RecordGrouper(seed);
    }

    void aggregate(PaddedByteBuffer data) {
        int[] records = grouper.groupRecords(data);
        for (int group = 0, from = 0; group < grouper.getGroupCount(); from = grouper.getGroupEnd(group++)) {
            int to = grouper.getGroupEnd(group);
            if (trySortByPosition(data.bytes, records, from, to)) {
                aggregateGroup(data.bytes, records, from, to);
                continue;
            }
            groupSorter.data.size = 0;
            for (int i = from; i < to; i++) {
                groupSorter.data.add(
                        data.bytes, records[i], RecordLayout.getEndOffset(data.bytes, records[i]) - records[i]);
            }
            groupSorter.sort();
            aggregateGroup(groupSorter.data.bytes, groupSorter.recordOffsets, 0, to - from);
        }
    }

    @DontInline
    private void aggregateGroup(byte[] bytes, int[] records, int from, int to) {
        int keyOffset = RecordLayout.getKeyOffset(bytes, records[from]);
        for (SortedAccumulator accumulator :
                resultWriter.getAccumulators(HolisticKeyLayout.getInputIndex(bytes, keyOffset))) {
            accumulator.beginGroup(0);
            addValues(bytes, records, from, to, accumulator);
        }
        resultWriter.add(bytes, keyOffset);
    }

    /// Returns false if the records are too far out of order.
    @DontInline
    private static boolean trySortByPosition(byte[] bytes, int[] records, int from, int to) {
        long remainingMoveCount = (long) MAX_MOVES_PER_RECORD * (to - from);
        long maxPosition = Long.MIN_VALUE;
        for (int i = from; i < to && remainingMoveCount >= 0; i++) {
            int record = records[i];
            long position = getPosition(bytes, record);
            if (position < maxPosition) {
                int index = i;
                for (; index > from && getPosition(bytes, records[index - 1]) > position; index--) {
                    records[index] = records[index - 1];
                }
                records[index] = record;
                remainingMoveCount -= i - index;
            }
            maxPosition = Math.max(maxPosition, position);
        }
        return remainingMoveCount >= 0;
    }

    private static long getPosition(byte[] bytes, int record) {
        return Long.reverseBytes(
                SwarBytes.getLong(bytes, RecordLayout.getPayloadOffset(bytes, record) - StateWriter.POSITION_BYTES));
    }

    @DontInline
    private static void addValues(byte[] bytes, int[] records, int from, int to, SortedAccumulator accumulator) {
        for (int i = from; i < to; i++) {
            addValue(bytes, records[i], accumulator);
        }
    }

    /// An ordered value is its record's payload.
    static void addValue(byte[] bytes, int record, SortedAccumulator accumulator) {
        accumulator.add(
                bytes,
                RecordLayout.getPayloadOffset(bytes, record),
                RecordLayout.getPayloadLength(bytes, record),
                1,
                getPosition(bytes, record));
    }
}
