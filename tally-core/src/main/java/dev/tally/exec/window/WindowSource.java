package dev.tally.exec.window;

import dev.tally.concurrent.WorkerGroup;
import dev.tally.exchange.PartitionBuffer;
import dev.tally.exec.BatchConsumer;
import dev.tally.exec.BatchSource;
import dev.tally.exec.ExecutionContext;
import dev.tally.exec.sort.MsbRadixSorter;
import dev.tally.type.LogicalType;
import dev.tally.vector.BytesVector;
import dev.tally.vector.MaterializedBatch;
import dev.tally.vector.RowBatch;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Emits each input row followed by the values of the window functions.
///
/// Each thread takes whole runs. A run with more than one thread's share of the rows, such as that of a window without
/// partition keys, is shared: its pages are evaluated in turn, but decoded and consumed in parallel.
public record WindowSource(
        List<LogicalType> inputTypes,
        List<WindowFunction> functions,
        List<PartitionBuffer> partitions,
        int capacity,
        ExecutionContext resources)
        implements BatchSource {
    /// A hash partition up to this size is sorted and evaluated within the cache, without being stored again.
    private static final long MAX_IN_MEMORY_BYTES = 3 << 20;

    @Override
    public void run(Supplier<BatchConsumer> consumers, boolean ordered) {
        PartitionBuffer.sealAll(partitions);
        long maxBytes = Math.min(MAX_IN_MEMORY_BYTES, resources.budget().getSortRangeBytes());
        List<PartitionBuffer> small = new ArrayList<>();
        List<PartitionBuffer> large = new ArrayList<>();
        for (PartitionBuffer partition : partitions) {
            if (partition.getSizeInBytes() > 0) {
                (partition.getSizeInBytes() <= maxBytes ? small : large).add(partition);
            }
        }
        List<SortedRun> runs = large.isEmpty() ? List.of() : SortedRunBuilder.sort(large, capacity, resources);
        List<Assignment> assignments = assignRuns(runs);
        WorkerGroup.forEach(
                resources.budget().threads(),
                assignments.size() + small.size(),
                () -> new Worker(this, assignments, small, consumers.get()));
    }

    private List<Assignment> assignRuns(List<SortedRun> runs) {
        int threadCount = resources.budget().threads();
        long totalRowCount = runs.stream().mapToLong(SortedRun::getRowCount).sum();
        List<Assignment> assignments = new ArrayList<>();
        for (SortedRun run : runs) {
            if (run.getRowCount() * threadCount > totalRowCount) {
                RunEvaluator evaluator = new RunEvaluator(this, new PageCache(inputTypes, capacity), run);
                assignments.addAll(
                        0,
                        Collections.nCopies(
                                threadCount, new Assignment(run, evaluator, new AtomicInteger(threadCount))));
            } else {
                assignments.add(new Assignment(run, null, new AtomicInteger(1)));
            }
        }
        return assignments;
    }

    /// One thread's work on a stored run.
    ///
    /// @param sharedEvaluator null if no other thread works on the run
    /// @param remainingCount the assignments of the run that have not finished
    private record Assignment(SortedRun run, @Nullable RunEvaluator sharedEvaluator, AtomicInteger remainingCount) {}

    /// The consecutive rows of one page that have been evaluated, by their indexes in the page.
    private record RowRange(long firstRowOfPage, int start, int end) {}

    /// Evaluates the functions for the rows of one run, in order.
    private static final class RunEvaluator {
        private final SortedRun run;
        private final WindowPosition position;
        private final WindowEvaluator[] evaluators;

        RunEvaluator(WindowSource source, PageCache pages, SortedRun run) {
            this.run = run;
            pages.setRun(run);
            position = new WindowPosition(pages);
            evaluators = new WindowEvaluator[source.functions.size()];
            Arrays.setAll(
                    evaluators, index -> WindowEvaluator.create(source.functions.get(index), source.inputTypes, pages));
        }

        /// Evaluates the rest of the current page, or less if the results have much text. Returns null at the end.
        synchronized @Nullable RowRange evaluateNext(Vector[] results) {
            long nextRow = position.row + 1;
            if (nextRow == run.getRowCount()) {
                return null;
            }
            int pageIndex = run.findPage(nextRow);
            long firstRow = run.getFirstRow(pageIndex);
            int start = (int) (nextRow - firstRow);
            int rowCount = (int) (run.getFirstRow(pageIndex + 1) - firstRow);
            int end = start;
            for (long textBytes = 0; end < rowCount && textBytes < RowBatch.MAX_TEXT_BYTES; end++) {
                position.advance();
                textBytes = 0;
                for (int index = 0; index < evaluators.length; index++) {
                    evaluators[index].evaluate(position, results[index], end);
                    textBytes += results[index] instanceof BytesVector text ? text.size : 0;
                }
            }
            return new RowRange(firstRow, start, end);
        }
    }

    private static final class Worker implements WorkerGroup.Worker {
        private final WindowSource source;
        private final List<Assignment> assignments;
        private final List<PartitionBuffer> smallPartitions;
        private final MsbRadixSorter sorter = new MsbRadixSorter();
        private final BatchConsumer consumer;
        private final PageCache pages;
        private final MaterializedBatch results;
        private final MaterializedBatch output;

        Worker(
                WindowSource source,
                List<Assignment> assignments,
                List<PartitionBuffer> smallPartitions,
                BatchConsumer consumer) {
            this.smallPartitions = smallPartitions;
            this.source = source;
            this.assignments = assignments;
            this.consumer = consumer;
            pages = new PageCache(source.inputTypes, source.capacity);
            List<LogicalType> types = new ArrayList<>(source.inputTypes);
            for (WindowFunction function : source.functions) {
                types.add(function.getResultType(source.inputTypes));
            }
            output = new MaterializedBatch(types, source.capacity);
            results = new MaterializedBatch(types.subList(source.inputTypes.size(), types.size()), source.capacity);
            System.arraycopy(results.columns, 0, output.columns, source.inputTypes.size(), results.columns.length);
        }

        @Override
        public void process(int index) {
            if (index >= assignments.size()) {
                emitRun(
                        SortedRunBuilder.sortInMemory(
                                smallPartitions.get(index - assignments.size()), source.capacity, sorter),
                        null);
                return;
            }
            Assignment assignment = assignments.get(index);
            emitRun(assignment.run, assignment.sharedEvaluator);
            if (assignment.remainingCount.decrementAndGet() == 0) {
                assignment.run.free();
            }
        }

        private void emitRun(SortedRun run, @Nullable RunEvaluator sharedEvaluator) {
            pages.setRun(run);
            RunEvaluator evaluator = sharedEvaluator != null ? sharedEvaluator : new RunEvaluator(source, pages, run);
            PageCursor cursor = new PageCursor(pages);
            for (RowRange range; (range = evaluator.evaluateNext(results.columns)) != null; results.clearText()) {
                var _ = cursor.seek(range.firstRowOfPage);
                System.arraycopy(cursor.getPage().columns, 0, output.columns, 0, source.inputTypes.size());
                output.clear();
                SelectionVector rows = output.selectFirst(range.end);
                consumer.accept(
                        range.start == 0
                                ? rows
                                : rows.select(
                                        IntStream.range(range.start, range.end).toArray(), range.end - range.start));
            }
        }

        @Override
        public void finish() {
            consumer.finish();
        }
    }
}
