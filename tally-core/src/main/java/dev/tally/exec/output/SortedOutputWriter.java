package dev.tally.exec.output;

import dev.tally.concurrent.Sequencer;
import dev.tally.exchange.RecordLayout;
import dev.tally.exec.sort.ExternalSampleSorter;
import dev.tally.exec.sort.MsbRadixSorter;
import dev.tally.type.LogicalType;
import dev.tally.type.SortKeyCodec;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.util.SwarBytes;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// Copies the payloads of each sorted range, which are formatted rows, and writes the ranges in sequence order.
public final class SortedOutputWriter implements ExternalSampleSorter.SortedRangeConsumer {
    private final boolean isPartitioned;
    private final @Nullable RowTransposer transposer;
    private final OutputWriter writer;
    private final Sequencer sequencer;
    private final AtomicLong rowsWritten;
    private final PaddedByteBuffer rowBuffer = new PaddedByteBuffer();
    private final List<FileSegment> segments = new ArrayList<>();

    /// The rows of one output file, which start at `offset` in the row buffer.
    private record FileSegment(String partitionPath, int offset) {}

    /// @param isPartitioned whether each key starts with the row's partition path
    /// @param columnarTypes the column types if the format is columnar, and otherwise null
    public SortedOutputWriter(
            boolean isPartitioned,
            @Nullable List<LogicalType> columnarTypes,
            OutputWriter writer,
            Sequencer sequencer,
            AtomicLong rowsWritten) {
        transposer = columnarTypes == null ? null : new RowTransposer(columnarTypes);
        this.isPartitioned = isPartitioned;
        this.writer = writer;
        this.sequencer = sequencer;
        this.rowsWritten = rowsWritten;
    }

    @Override
    public void accept(MsbRadixSorter sorted, int sequenceNumber) {
        rowBuffer.size = 0;
        rowBuffer.ensureCapacity(sorted.data.size);
        segments.clear();
        for (int first = 0, end; first < sorted.recordCount; first = end) {
            int keyOffset = RecordLayout.getKeyOffset(sorted.data.bytes, sorted.recordOffsets[first]);
            end = isPartitioned ? findPartitionEnd(sorted, first, keyOffset) : sorted.recordCount;
            segments.add(new FileSegment(
                    isPartitioned ? SortKeyCodec.decodeText(sorted.data.bytes, keyOffset) : "", rowBuffer.size));
            if (transposer == null) {
                copyPayloads(sorted, first, end);
            } else {
                transposer.transposeRows(sorted, first, end, rowBuffer);
            }
        }
        sequencer.runInOrder(sequenceNumber, () -> {
            for (int segmentIndex = 0; segmentIndex < segments.size(); segmentIndex++) {
                writer.write(
                        segments.get(segmentIndex).partitionPath(),
                        rowBuffer.bytes,
                        segments.get(segmentIndex).offset(),
                        segmentIndex + 1 < segments.size()
                                ? segments.get(segmentIndex + 1).offset()
                                : rowBuffer.size);
            }
        });
        rowsWritten.addAndGet(sorted.recordCount);
        writer.processWrittenRows();
    }

    private static int findPartitionEnd(MsbRadixSorter sorted, int first, int keyOffset) {
        byte[] bytes = sorted.data.bytes;
        int length = SortKeyCodec.getTextKeyLength(bytes, keyOffset);
        int end = first + 1;
        while (end < sorted.recordCount
                && SwarBytes.rangeEquals(
                        bytes, keyOffset, bytes, RecordLayout.getKeyOffset(bytes, sorted.recordOffsets[end]), length)) {
            end++;
        }
        return end;
    }

    private void copyPayloads(MsbRadixSorter sorted, int from, int to) {
        byte[] bytes = sorted.data.bytes;
        int[] records = sorted.recordOffsets;
        byte[] target = rowBuffer.bytes;
        int maxLength = sorted.maxPayloadLength;
        int size = rowBuffer.size;
        for (int i = from; i < to; i++) {
            int length = RecordLayout.getPayloadLength(bytes, records[i]);
            SwarBytes.copy(bytes, RecordLayout.getPayloadOffset(bytes, records[i]), target, size, length, maxLength);
            size += length;
        }
        rowBuffer.size = size;
    }
}
