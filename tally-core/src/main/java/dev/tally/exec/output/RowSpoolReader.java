package dev.tally.exec.output;

import dev.tally.concurrent.WorkerGroup;
import dev.tally.format.columnar.ColumnarWriter;
import dev.tally.type.LogicalType;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.MaterializedBatch;
import dev.tally.vector.SelectionVector;
import java.util.List;
import java.util.function.Consumer;

/// Reads the [ColumnBlock]s of a [RowSpool] on one thread, one at a time.
final class RowSpoolReader {
    /// Consecutive rows of the spool.
    ///
    /// @param position the position of the block with the first row
    /// @param firstRow the index of the first row in that block
    record RowRange(long position, int firstRow, int rowCount) {}

    final MaterializedBatch batch;

    private final RowSpool spool;
    private final ColumnBlock block;

    /// The spool from `windowStart`, up to the end of a segment.
    private final PaddedByteBuffer window = new PaddedByteBuffer();

    private long windowStart;

    RowSpoolReader(RowSpool spool, List<LogicalType> types) {
        this.spool = spool;
        batch = new MaterializedBatch(types, ColumnBlock.getMaxRowCount(types.size()));
        block = new ColumnBlock(types.size());
    }

    /// Passes the rows of `range` to `consumer`, in the batches that [ColumnarWriter.RowGroupEncoder#addBatch] accepts.
    void readBatches(RowRange range, boolean includesText, Consumer<SelectionVector> consumer) {
        long position = range.position();
        windowStart = position - position % RowSpool.SEGMENT_BYTES;
        window.size = 0;
        for (int readCount = 0, from = range.firstRow(); readCount < range.rowCount(); from = 0) {
            WorkerGroup.checkCancelled();
            position += openBlock(position);
            for (int count; from < block.getRowCount() && readCount < range.rowCount(); from += count) {
                count = Math.min(
                        Math.min(block.getRowCount() - from, range.rowCount() - readCount),
                        ColumnarWriter.BATCH_ALIGNMENT - readCount % ColumnarWriter.BATCH_ALIGNMENT);
                batch.clear();
                for (int column = 0; column < batch.columns.length; column++) {
                    if (includesText || batch.columns[column] instanceof DecimalVector) {
                        block.readColumn(column, from, from + count, batch.columns[column]);
                    }
                }
                consumer.accept(batch.selectFirst(count));
                readCount += count;
            }
        }
    }

    /// Returns the byte length of the block.
    private int openBlock(long position) {
        int start = (int) (position - windowStart);
        if (start >= RowSpool.SEGMENT_BYTES) {
            window.size -= start;
            System.arraycopy(window.bytes, start, window.bytes, 0, window.size);
            windowStart = position;
            start = 0;
        }
        loadUpTo(start + ColumnBlock.HEADER_BYTES);
        int length = ColumnBlock.getLength(window.bytes, start);
        loadUpTo(start + length);
        block.open(window.bytes, start);
        return length;
    }

    private void loadUpTo(int end) {
        while (window.size < end) {
            spool.readSegment(windowStart + window.size, window);
        }
    }
}
