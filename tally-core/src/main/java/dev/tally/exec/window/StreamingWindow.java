package dev.tally.exec.window;

import dev.tally.exchange.BlockSink;
import dev.tally.exec.ExecutionContext;
import dev.tally.exec.SinkOperator;
import dev.tally.exec.aggregate.GroupKeyEncoder;
import dev.tally.expression.ExpressionCompiler;
import dev.tally.expression.ExpressionEvaluator;
import dev.tally.expression.SortKey;
import dev.tally.expression.SortKeyEncoder;
import dev.tally.memory.PendingOutput;
import dev.tally.memory.SpillablePageStore;
import dev.tally.type.LogicalType;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.vector.BytesVector;
import dev.tally.vector.RowEncoder;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongConsumer;

/// Computes window functions as the rows arrive in input order, without partitioning or sorting them. It spools each
/// batch, followed by the functions' results, for a [SpooledRowSource].
///
/// This is speculative: once the [StreamingEvaluator] fails, batches are spooled without results, and the plan must
/// compute the window from them in the general way.
public final class StreamingWindow {
    /// A block is this many pages, so that the unused end of its last page is a small share.
    private static final int PAGES_PER_BLOCK = 8;

    /// A pending batch has the partition key and the order key before the window's input columns.
    private static final int KEY_COLUMN_COUNT = 2;

    private final RankingSpec layout;
    private final StreamingEvaluator evaluator;
    private final BlockSink out;
    private final SpillablePageStore store;
    private final ColumnSerde serde;
    private final SpooledBatch batch;
    private final PaddedByteBuffer block = new PaddedByteBuffer();
    private final LongConsumer rowCountConsumer;
    private final AtomicBoolean hasFailed;
    /// Its holder evaluates batches, while the other threads scan and fill `queuedBatches`. The states then stay in one
    /// core's cache.
    private final ReentrantLock evaluationLock = new ReentrantLock();

    private PaddedByteBuffer queuedBatches = new PaddedByteBuffer();
    private PaddedByteBuffer dequeuedBatches = new PaddedByteBuffer();
    private int activeSinkCount;
    private long rowCount;

    /// @param types of the layout's payload columns
    /// @param rowCountConsumer receives increments of the number of spooled rows
    /// @param hasFailed is set if the results are incomplete
    public StreamingWindow(
            RankingSpec layout,
            List<LogicalType> types,
            List<WindowFunction> functions,
            int capacity,
            BlockSink out,
            ExecutionContext resources,
            LongConsumer rowCountConsumer,
            AtomicBoolean hasFailed) {
        this.layout = layout;
        this.out = out;
        this.rowCountConsumer = rowCountConsumer;
        this.hasFailed = hasFailed;
        store = resources.store();
        serde = new ColumnSerde(capacity);
        List<LogicalType> pendingTypes = new ArrayList<>(Collections.nCopies(KEY_COLUMN_COUNT, LogicalType.TEXT));
        pendingTypes.addAll(types);
        batch = new SpooledBatch(pendingTypes, capacity);
        // One table serves all threads.
        long maxStateBytes = resources.budget().getHashTableBytes()
                * Math.min(4, resources.budget().threads());
        evaluator = new StreamingEvaluator(functions, types, !layout.sortKeys().isEmpty(), capacity, maxStateBytes);
    }

    /// Creates one thread's sink. Its source must call [SinkOperator#emitOutput] in order.
    public synchronized SinkOperator createSink(ExpressionCompiler compiler) {
        activeSinkCount++;
        return new Sink(compiler);
    }

    /// Moves `pending` to the queue, unless that would then exceed a block.
    private synchronized boolean tryEnqueue(PaddedByteBuffer pending) {
        if (queuedBatches.size + pending.size > PAGES_PER_BLOCK * store.getPageBytes()) {
            return false;
        }
        queuedBatches.add(pending.bytes, 0, pending.size);
        pending.size = 0;
        return true;
    }

    private synchronized boolean tryDequeue() {
        PaddedByteBuffer emptyBuffer = dequeuedBatches;
        dequeuedBatches = queuedBatches;
        queuedBatches = emptyBuffer;
        return dequeuedBatches.size > 0;
    }

    /// Evaluates the queued batches, and then runs `action`.
    ///
    /// @param isOptional whether to return at once if another thread is evaluating
    private void drainQueue(boolean isOptional, Runnable action) {
        if (!isOptional) {
            evaluationLock.lock();
        } else if (!evaluationLock.tryLock()) {
            return;
        }
        try {
            while (tryDequeue()) {
                appendBatches(dequeuedBatches);
            }
            action.run();
        } finally {
            evaluationLock.unlock();
        }
    }

    private void appendBatches(PaddedByteBuffer pending) {
        for (int offset = 0; offset < pending.size; offset = batch.getEndOffset()) {
            SelectionVector rows = batch.load(pending.bytes, offset);
            int header = SpooledBatch.startBatch(block);
            batch.copyColumns(KEY_COLUMN_COUNT, block);
            if (!hasFailed.get()) {
                appendResults(rows);
            }
            SpooledBatch.finishBatch(header, rows.count, rowCount, block);
            rowCount += rows.count;
            // An exchange keeps blocks in order if only the last is shorter than a page.
            if (block.size > PAGES_PER_BLOCK * store.getPageBytes()) {
                flushBlock();
            }
        }
        pending.size = 0;
    }

    private void appendResults(SelectionVector rows) {
        if (evaluator.tryEvaluate(
                (BytesVector) batch.getColumn(0, rows),
                layout.sortKeys().isEmpty() ? null : (BytesVector) batch.getColumn(1, rows),
                channel -> batch.getColumn(KEY_COLUMN_COUNT + channel, rows),
                rows)) {
            for (Vector result : evaluator.getResults()) {
                serde.write(result, rows, block);
            }
        } else {
            hasFailed.set(true);
        }
    }

    private void flushBlock() {
        out.accept(0, block.bytes, block.size);
        block.size = 0;
    }

    private synchronized void finishSink() {
        // A sink that is created after this finds the source exhausted.
        if (--activeSinkCount == 0 && block.size > 0) {
            flushBlock();
        }
    }

    /// Serializes batches in parallel, and queues them in input order.
    private final class Sink implements SinkOperator {
        private final GroupKeyEncoder partitionKeyEncoder;
        private final List<SortKeyEncoder> orderKeyEncoders;
        private final RowEncoder orderKeys;
        private final List<ExpressionEvaluator> columns;
        private final ColumnSerde pendingSerde;
        private final PendingOutput pendingOutput = new PendingOutput(store);
        private BytesVector partitionKeys = new BytesVector(0);
        private long addedRowCount;

        Sink(ExpressionCompiler compiler) {
            partitionKeyEncoder = new GroupKeyEncoder(
                    compiler,
                    layout.partitionKeys().stream().map(SortKey::value).toList());
            orderKeyEncoders = SortKeyEncoder.of(compiler, layout.sortKeys());
            orderKeys = new RowEncoder(compiler.getCapacity());
            columns = layout.payloadColumns().stream().map(compiler::compile).toList();
            pendingSerde = new ColumnSerde(compiler.getCapacity());
        }

        @Override
        public void prepare(SelectionVector rows) {
            partitionKeys = partitionKeyEncoder.encode(rows);
            orderKeys.reset(rows);
            SortKeyEncoder.encodeAll(orderKeyEncoders, rows, orderKeys);
            for (ExpressionEvaluator column : columns) {
                column.evaluate(rows);
            }
        }

        @Override
        public void add(SelectionVector rows) {
            PaddedByteBuffer pending = pendingOutput.buffer;
            int header = SpooledBatch.startBatch(pending);
            boolean isEvaluating = !hasFailed.get();
            pendingSerde.writeIf(isEvaluating, partitionKeys, rows, pending);
            pendingSerde.writeIf(isEvaluating && !orderKeyEncoders.isEmpty(), orderKeys.encoded, rows, pending);
            for (ExpressionEvaluator column : columns) {
                pendingSerde.write(column.evaluate(rows), rows, pending);
            }
            SpooledBatch.finishBatch(header, rows.count, 0, pending);
            addedRowCount += rows.count;
            pendingOutput.spillIfFull();
        }

        @Override
        public void emitOutput() {
            while (pendingOutput.loadNext()) {
                if (!tryEnqueue(pendingOutput.buffer)) {
                    drainQueue(false, () -> appendBatches(pendingOutput.buffer));
                }
            }
        }

        @Override
        public void processEmittedOutput() {
            drainQueue(true, () -> {});
        }

        @Override
        public void finish() {
            rowCountConsumer.accept(addedRowCount);
            drainQueue(false, StreamingWindow.this::finishSink);
        }
    }
}
