package dev.tally.exec.output;

import dev.tally.exchange.RecordLayout;
import dev.tally.exchange.VectorSerde;
import dev.tally.exec.sort.MsbRadixSorter;
import dev.tally.type.LogicalType;
import dev.tally.util.DontInline;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.vector.MaterializedBatch;
import dev.tally.vector.Vector;
import java.util.List;

/// Converts sorted records, whose payloads are in the [ColumnarRowFormat], to [ColumnBlock]s.
final class RowTransposer {
    private final MaterializedBatch batch;
    private final ColumnBlockWriter blockWriter;
    private final int[] cursors;

    RowTransposer(List<LogicalType> types) {
        batch = new MaterializedBatch(types, ColumnBlock.getMaxRowCount(types.size()));
        blockWriter = new ColumnBlockWriter(types.size());
        cursors = new int[batch.getCapacity()];
    }

    /// Appends the records from `from` to `to` (exclusive) to `out`.
    void transposeRows(MsbRadixSorter sorted, int from, int to, PaddedByteBuffer out) {
        for (int first = from; first < to; first += cursors.length) {
            int rowCount = Math.min(cursors.length, to - first);
            findPayloads(sorted, first, rowCount);
            batch.clear();
            for (Vector column : batch.columns) {
                VectorSerde.read(sorted.data.bytes, cursors, rowCount, column);
            }
            blockWriter.write(batch.columns, batch.selectFirst(rowCount), out);
        }
    }

    @DontInline
    private void findPayloads(MsbRadixSorter sorted, int first, int rowCount) {
        for (int row = 0; row < rowCount; row++) {
            cursors[row] = RecordLayout.getPayloadOffset(sorted.data.bytes, sorted.recordOffsets[first + row]);
        }
    }
}
