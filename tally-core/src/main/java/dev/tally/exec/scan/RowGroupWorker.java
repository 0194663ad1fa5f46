package dev.tally.exec.scan;

import dev.tally.concurrent.WorkerGroup;
import dev.tally.exec.BatchConsumer;
import dev.tally.format.columnar.BufferPool;
import dev.tally.format.columnar.ColumnarReader;
import dev.tally.memory.MemoryArbiter;
import dev.tally.util.SwarBytes;
import dev.tally.vector.RowError;
import java.io.IOException;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/// The part of a [TableScan] thread that reads columnar files. Passes the rows of each row group to its consumer.
final class RowGroupWorker {

    private final boolean skipsBadRows;
    private final BatchConsumer consumer;
    private final @Nullable RejectSink rejects;
    private final ScanStatistics statistics;
    private final LongConsumer progress;
    private final ColumnarBatch batch;
    private final RowGroupPruner pruner;

    private final BufferPool buffers;
    private long endPosition;

    RowGroupWorker(
            ColumnarBatch batch,
            RowGroupPruner pruner,
            BufferPool buffers,
            boolean skipsBadRows,
            BatchConsumer consumer,
            @Nullable RejectSink rejects,
            ScanStatistics statistics,
            LongConsumer progress) {
        this.batch = batch;
        this.pruner = pruner;
        this.buffers = buffers;
        this.skipsBadRows = skipsBadRows;
        this.consumer = consumer;
        this.rejects = rejects;
        this.statistics = statistics;
        this.progress = progress;
    }

    /// Processes the next row group of `split`. Returns its chunk index, or -1 at the end of the split.
    ///
    /// @param lease reserves the memory in which the format's library buffers the row group
    long processChunk(RowGroupSplit split, MemoryArbiter.Lease lease) {
        pruner.prioritize(split);
        RowGroupSplit.Slice slice = split.claimSlice();
        if (slice == null) {
            split.verifyRead();
            return -1;
        }
        endPosition = split.sourceFile.basePosition() + slice.firstRow() + slice.rowCount();
        if (!pruner.canSkip(split, slice.rowGroup())) {
            readSlice(split, slice, lease);
        }
        statistics.addRowCounts(slice.rowCount(), 0);
        progress.accept(slice.byteCount());
        return slice.chunkIndex();
    }

    private void readSlice(RowGroupSplit split, RowGroupSplit.Slice slice, MemoryArbiter.Lease lease) {
        long bufferBytes = 0;
        for (int field : split.fields) {
            bufferBytes += split.reader.estimateBufferBytes(slice.rowGroup(), field);
        }
        lease.reserve(bufferBytes);

        try (lease;
                ColumnarReader.Cursor cursor = split.fields.isEmpty() ? null : openCursor(split, slice)) {
            batch.startRowGroup(split, cursor, slice);
            readBatches(split, slice, cursor);
            buffers.releaseAll();
        } catch (IOException e) {
            throw split.input.translateError(e);
        }
    }

    private ColumnarReader.Cursor openCursor(RowGroupSplit split, RowGroupSplit.Slice slice) throws IOException {
        try {
            return split.reader.openCursor(slice.rowGroup(), split.fields, batch.getCapacity(), buffers);
        } catch (RuntimeException | AssertionError e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private static int nextBatch(ColumnarReader.Cursor cursor) throws IOException {
        try {
            return cursor.nextBatch();
        } catch (RuntimeException | AssertionError e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private void readBatches(RowGroupSplit split, RowGroupSplit.Slice slice, ColumnarReader.@Nullable Cursor cursor)
            throws IOException {
        for (long readCount = 0; readCount < slice.rowCount(); ) {
            WorkerGroup.checkCancelled();
            int batchRowCount = cursor == null ? batch.getCapacity() : nextBatch(cursor);
            int size = (int) Math.min(slice.rowCount() - readCount, batchRowCount);
            if (size == 0) {
                split.verifyRead();
                throw new IOException("row group " + slice.rowGroup() + " ends after " + readCount + " of its "
                        + slice.rowCount() + " rows");
            }
            batch.advance(slice.firstRow() + readCount, batchRowCount);
            consumer.accept(batch.selectFirst(size));
            if (batch.hasErrors() && !recordBadRows(size)) {
                return;
            }
            readCount += size;
        }
    }

    /// Returns false at a fatal row.
    private boolean recordBadRows(int rowCount) {
        for (int row = 0; row < rowCount; row++) {
            RowError error = batch.getRowError(row);
            if (error == null) {
                continue;
            }
            BadRowInfo badRow = batch.locateRow(row, error);
            if (error.fatal() || !skipsBadRows) {
                statistics.recordFatalRow(badRow);
                return false;
            }
            statistics.addRowCounts(0, 1);
            statistics.recordSkippedRow(badRow);
            if (rejects != null) {
                byte[] text = batch.formatRow(row);
                rejects.add(badRow, text, 0, SwarBytes.getUnpaddedLength(text));
            }
        }
        return true;
    }

    /// Emits the output of the last row group, unless a fatal row occurs in or before it.
    void emitOutput() {
        BadRowInfo fatalRow = statistics.getFatalRow();
        if (fatalRow == null || fatalRow.position() >= endPosition) {
            consumer.emitOutput();
        }
    }
}
