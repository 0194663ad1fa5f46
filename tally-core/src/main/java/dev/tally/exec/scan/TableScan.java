package dev.tally.exec.scan;

import dev.tally.concurrent.Sequencer;
import dev.tally.concurrent.WorkerGroup;
import dev.tally.exec.BatchConsumer;
import dev.tally.exec.BatchSource;
import dev.tally.exec.ExecutionContext;
import dev.tally.filesystem.IoErrors;
import dev.tally.format.columnar.BufferPool;
import dev.tally.format.io.CompressionCodec;
import dev.tally.memory.MemoryArbiter;
import dev.tally.sql.Expr;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// A parallel scan of input splits. While there are enough splits, each thread reads its own, so that several files are
/// decompressed concurrently. After that, or if the output is ordered, threads share a split.
public final class TableScan implements BatchSource {
    private final InputResolver inputResolver;
    private final List<FileSplit> splits;
    private final int capacity;
    private final int chunkSize;
    private final int threadCount;
    private final ExecutionContext resources;
    private final int rowCopyCount;
    private final LongConsumer progress;
    private final @Nullable Supplier<RejectSink> rejects;
    private final int tableId;
    private final ScanStatistics statistics;
    private final Sequencer outputSequencer = new Sequencer();
    private final SequencedMap<Integer, SplitAssignment> openSplits = new LinkedHashMap<>();
    private List<Expr> filters = List.of();
    private int nextSplitIndex;
    private long sequenceBase;

    /// @param rowCopyCount the number of copies of a row that a consumer holds
    /// @param progress receives the number of bytes read
    public TableScan(
            InputResolver inputResolver,
            int tableId,
            List<FileSplit> splits,
            int capacity,
            int chunkSize,
            ExecutionContext resources,
            int rowCopyCount,
            LongConsumer progress,
            @Nullable Supplier<RejectSink> rejects,
            ScanStatistics statistics) {
        this.tableId = tableId;
        this.statistics = statistics;
        this.resources = resources;
        this.rowCopyCount = rowCopyCount;
        this.inputResolver = inputResolver;
        this.splits = splits;
        this.capacity = capacity;
        this.chunkSize = chunkSize;
        this.progress = progress;
        this.rejects = rejects;
        long bytes = inputResolver.getDescriptor().getStoredBytes(splits);
        boolean isUnsplittable = !splits.isEmpty()
                && !inputResolver
                        .getDescriptor()
                        .files()
                        .get(splits.getFirst().fileIndex())
                        .isSplittable();
        int maxThreadCount = resources.budget().threads();
        threadCount = bytes < 0 || isUnsplittable
                ? maxThreadCount
                : Math.clamp(Math.ceilDiv(bytes, chunkSize), 1, maxThreadCount);
    }

    /// Lets the scan skip the row groups in which no row passes all of `conditions`. It filters no rows.
    ///
    /// @param conditions over the indexes of the table's columns
    public TableScan pruneBy(List<Expr> conditions) {
        filters = conditions;
        return this;
    }

    /// A fatal row ends the scan early, and is recorded in the statistics.
    @Override
    public void run(Supplier<BatchConsumer> consumerFactory, boolean ordered) {
        MemoryArbiter arbiter = new MemoryArbiter(resources.pool(), resources.budget(), ordered);
        WorkerGroup.run(threadCount, () -> new ScanThread(consumerFactory, ordered, arbiter.createLease()).run());
    }

    public ScanStatistics getStatistics() {
        return statistics;
    }

    private final class ScanThread {
        private final Supplier<BatchConsumer> consumerFactory;
        private final boolean ordered;
        private final MemoryArbiter.Lease lease;
        private final LongRowReservation reservation;
        private Workers workers;

        ScanThread(Supplier<BatchConsumer> consumerFactory, boolean ordered, MemoryArbiter.Lease lease) {
            this.consumerFactory = consumerFactory;
            this.ordered = ordered;
            this.lease = lease;
            reservation = new LongRowReservation(resources, lease, rowCopyCount);
            workers = new Workers(consumerFactory.get());
        }

        void run() {
            for (SplitAssignment assignment = nextAssignment(null, ordered);
                    assignment != null;
                    assignment = nextAssignment(assignment, ordered)) {
                OpenSplit split = assignment.openSplit();
                try {
                    readChunks(assignment);
                } finally {
                    if (split.release()) {
                        statistics.add(split.toSplitResult());
                    }
                }
            }
            workers.textWorker.finish();
        }

        private void readChunks(SplitAssignment assignment) {
            OpenSplit split = assignment.openSplit();
            reservation.startSplit(assignment.splitIndex(), split.sourceFile.name());
            for (long chunkIndex;
                    (!isCutOffByFatalRow(split.split) || !split.isSampleTaken())
                            && (chunkIndex = processChunk(split)) >= 0; ) {
                if (ordered) {
                    outputSequencer.runInOrder(
                            assignment.firstSequenceNumber() + chunkIndex,
                            split instanceof SplitReader
                                    ? workers.textWorker::emitOutput
                                    : workers.getRowGroupWorker()::emitOutput);
                }
                if (!lease.isActive()) {
                    workers.consumer.processEmittedOutput();
                } else if (split.isInsideRow()) {
                    reservation.retain();
                } else {
                    releaseLongRow();
                }
            }
            releaseLongRow();
        }

        private long processChunk(OpenSplit split) {
            return split instanceof SplitReader text
                    ? workers.textWorker.processChunk(text, reservation)
                    : workers.getRowGroupWorker().processChunk((RowGroupSplit) split, lease);
        }

        /// Buffers never shrink, so the pipeline that has held a long row is replaced.
        private void releaseLongRow() {
            if (lease.isActive()) {
                Workers replacement = new Workers(consumerFactory.get());
                workers.textWorker.finish();
                workers = replacement;
                lease.close();
            }
        }
    }

    /// A consumer, and the workers that feed it.
    private final class Workers {
        final ScanWorker textWorker;
        private final BatchConsumer consumer;
        private final @Nullable RejectSink rejectSink = rejects == null ? null : rejects.get();
        private @Nullable RowGroupWorker rowGroupWorker;

        Workers(BatchConsumer consumer) {
            this.consumer = consumer;
            textWorker = new ScanWorker(
                    tableId, inputResolver.getDescriptor(), capacity, chunkSize, consumer, rejectSink, statistics);
        }

        RowGroupWorker getRowGroupWorker() {
            if (rowGroupWorker == null) {
                rowGroupWorker = createRowGroupWorker(consumer, rejectSink);
            }
            return rowGroupWorker;
        }
    }

    private RowGroupWorker createRowGroupWorker(BatchConsumer consumer, @Nullable RejectSink rejectSink) {
        InputDescriptor descriptor = inputResolver.getDescriptor();
        return new RowGroupWorker(
                new ColumnarBatch(tableId, descriptor, capacity),
                new RowGroupPruner(filters, consumer.findRankCutoff(), descriptor.schema()),
                new BufferPool(resources.budget().getScanBufferBytes() / threadCount),
                descriptor.skipBadRows(),
                consumer,
                rejectSink,
                statistics,
                progress);
    }

    private boolean isCutOffByFatalRow(FileSplit split) {
        WorkerGroup.checkCancelled();
        BadRowInfo fatalRow = statistics.getFatalRow();
        return fatalRow != null && split.compareTo(fatalRow.split()) >= 0;
    }

    /// @param splitIndex the index in `splits`
    /// @param firstSequenceNumber the output sequence number of the split's first chunk, if the output is ordered
    private record SplitAssignment(OpenSplit openSplit, int splitIndex, long firstSequenceNumber) {}

    /// @param exhausted the assignment that has no chunks left
    private @Nullable SplitAssignment nextAssignment(@Nullable SplitAssignment exhausted, boolean ordered) {
        int splitIndex;
        synchronized (this) {
            if (exhausted != null && openSplits.remove(exhausted.splitIndex()) != null) {
                sequenceBase += exhausted.openSplit().getChunkCount();
            }
            if (ordered || nextSplitIndex == splits.size()) {
                for (SplitAssignment open : openSplits.values()) {
                    if (!isCutOffByFatalRow(open.openSplit().split)
                            && open.openSplit().tryRetain()) {
                        return open;
                    }
                }
            }
            if (ordered && !openSplits.isEmpty()) {
                // The last thread has released this split but has not yet removed it.
                sequenceBase +=
                        openSplits.pollFirstEntry().getValue().openSplit().getChunkCount();
            }
            if (nextSplitIndex == splits.size() || isCutOffByFatalRow(splits.get(nextSplitIndex))) {
                return null;
            }
            splitIndex = nextSplitIndex++;
            // The last split is opened under the lock, so that other threads find it and share it.
            if (ordered || nextSplitIndex == splits.size()) {
                return assignSplit(splitIndex);
            }
        }
        return assignSplit(splitIndex);
    }

    private SplitAssignment assignSplit(int splitIndex) {
        OpenSplit opened = openSplit(splits.get(splitIndex));
        synchronized (this) {
            SplitAssignment assignment = new SplitAssignment(opened, splitIndex, sequenceBase);
            openSplits.put(splitIndex, assignment);
            return assignment;
        }
    }

    private ChunkReader openChunkReader(FileSplit split, SourceFile sourceFile) throws IOException {
        return sourceFile.isSplittable()
                ? new SeekableChunkReader(inputResolver.resolvePath(sourceFile), sourceFile, split, chunkSize, progress)
                : new StreamChunkReader(
                        inputResolver.openStream(split.fileIndex(), progress),
                        sourceFile,
                        // Handing a decoder over to another thread adds latency, so larger chunks are used.
                        sourceFile.codec() == CompressionCodec.NONE
                                        && sourceFile.encoding().converter() == null
                                ? chunkSize
                                : 4 * chunkSize,
                        sourceFile.size() < 0 ? progress : _ -> {});
    }

    private OpenSplit openSplit(FileSplit split) {
        SourceFile sourceFile = inputResolver.getDescriptor().files().get(split.fileIndex());
        try {
            return sourceFile.isColumnar()
                    ? new RowGroupSplit(
                            split,
                            sourceFile,
                            inputResolver.resolvePath(sourceFile),
                            inputResolver.isSampling(),
                            threadCount)
                    : new SplitReader(split, sourceFile, openChunkReader(split, sourceFile));

        } catch (IOException e) {
            throw IoErrors.createReadError(sourceFile.name(), e);
        }
    }
}
