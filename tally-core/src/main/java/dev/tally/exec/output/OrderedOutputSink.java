package dev.tally.exec.output;

import dev.tally.exchange.RecordBlock;
import dev.tally.exec.SinkOperator;
import dev.tally.memory.PendingOutput;
import dev.tally.memory.SpillablePageStore;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import dev.tally.vector.RowEncoder;
import dev.tally.vector.SelectionVector;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// Formats rows that are already in order, and buffers them until the preceding rows are written.
public final class OrderedOutputSink implements SinkOperator {
    private final RowFormat format;
    private final RowEncoder encoder;
    private final OutputWriter writer;
    private final AtomicLong rowsWritten;
    private final PendingOutput pending;
    /// Null unless the format is columnar.
    private final @Nullable ColumnBlockWriter blockWriter;

    private long pendingRowCount;

    public OrderedOutputSink(
            RowFormat format, int capacity, OutputWriter writer, AtomicLong rowsWritten, SpillablePageStore store) {
        pending = new PendingOutput(store);
        this.format = format;
        this.writer = writer;
        this.rowsWritten = rowsWritten;
        encoder = new RowEncoder(capacity);
        blockWriter =
                format instanceof ColumnarRowFormat columnar ? new ColumnBlockWriter(columnar.columns.length) : null;
    }

    @Override
    public void prepare(SelectionVector rows) {
        if (format instanceof ColumnarRowFormat columnar) {
            columnar.evaluateColumns(rows);
        } else {
            encoder.reset(rows);
            format.write(rows, encoder);
        }
    }

    @Override
    public void add(SelectionVector rows) {
        if (blockWriter != null) {
            blockWriter.write(((ColumnarRowFormat) format).columns, rows, pending.buffer);
        } else {
            copyEncodedRows(rows);
        }
        countPendingRows(rows.count);
    }

    private void copyEncodedRows(SelectionVector rows) {
        PaddedByteBuffer pendingBytes = pending.buffer;
        BytesVector encoded = encoder.encoded;
        int maxLength = encoded.getMaxRawLength(rows);
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            int length = encoded.lengths[row];
            SwarBytes.copy(
                    encoded.bytes,
                    encoded.offsets[row],
                    pendingBytes.ensureCapacity(length),
                    pendingBytes.size,
                    length,
                    maxLength);
            pendingBytes.size += length;
        }
    }

    public RowFormat getFormat() {
        return format;
    }

    /// Adds rows that were formatted elsewhere, as records without keys.
    public void add(RecordBlock block) {
        pending.buffer.add(block.data.bytes, 0, block.data.size);
        countPendingRows(block.recordCount);
    }

    private void countPendingRows(int rowCount) {
        pendingRowCount += rowCount;
        pending.spillIfFull();
    }

    @Override
    public void emitOutput() {
        while (pending.loadNext()) {
            writer.write("", pending.buffer.bytes, 0, pending.buffer.size);
            pending.buffer.size = 0;
        }
        rowsWritten.addAndGet(pendingRowCount);
        pendingRowCount = 0;
    }

    @Override
    public void processEmittedOutput() {
        writer.processWrittenRows();
    }
}
