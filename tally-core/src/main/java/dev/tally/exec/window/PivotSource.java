package dev.tally.exec.window;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tally.concurrent.WorkerGroup;
import dev.tally.exchange.PartitionBuffer;
import dev.tally.exec.BatchConsumer;
import dev.tally.exec.BatchSource;
import dev.tally.exec.ExecutionContext;
import dev.tally.hash.BytesHashTable;
import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import dev.tally.vector.MaterializedBatch;
import dev.tally.vector.RowBatch;
import dev.tally.vector.Vector;
import dev.tally.vector.Vectors;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;

/// Emits the rows that a [PivotSpec] describes.
public record PivotSource(PivotSpec spec, List<PartitionBuffer> partitions, int capacity, ExecutionContext resources)
        implements BatchSource {
    @Override
    public void run(Supplier<BatchConsumer> consumers, boolean ordered) {
        List<SortedRun> runs = SortedRunBuilder.sort(partitions, capacity, resources);
        WorkerGroup.forEach(resources.budget().threads(), runs.size(), () -> new Worker(this, runs, consumers.get()));
    }

    private static final class Worker implements WorkerGroup.Worker {
        private final PivotSpec spec;

        /// From each pivot value to the index of its first output column.
        private final BytesHashTable firstChannels =
                new BytesHashTable(1, 1, ThreadLocalRandom.current().nextLong());

        private final List<SortedRun> runs;
        private final BatchConsumer consumer;
        private final PageCache pages;
        private final MaterializedBatch output;
        private int rowCount;

        Worker(PivotSource source, List<SortedRun> runs, BatchConsumer consumer) {
            spec = source.spec;
            for (int index = 0; index < spec.pivotValues().size(); index++) {
                byte[] value = spec.pivotValues().get(index).getBytes(UTF_8);
                int entry = firstChannels.find(SwarBytes.toPaddedArray(value, 0, value.length), 0, value.length, true);
                firstChannels.getEntries()[entry] = (long) index * spec.valueCount();
            }
            this.runs = runs;
            this.consumer = consumer;
            pages = new PageCache(spec.inputTypes(), source.capacity);
            output = new MaterializedBatch(spec.getOutputTypes(), source.capacity);
        }

        @Override
        public void process(int runIndex) {
            pages.setRun(runs.get(runIndex));
            PageCursor cursor = new PageCursor(pages);
            for (long start = 0, end; start < pages.getRun().getRowCount(); start = end) {
                end = cursor.findBoundary(start + 1, SortedRun.STARTS_PARTITION);
                for (Vector column : output.columns) {
                    Vectors.setNull(column, rowCount);
                }
                for (long row = start; row < end; row++) {
                    copyRow(cursor, cursor.seek(row));
                }
                if (++rowCount == output.getCapacity() || computeTextBytes() > RowBatch.MAX_TEXT_BYTES) {
                    flush();
                }
            }
        }

        private void copyRow(PageCursor cursor, int index) {
            BytesVector pivotValues = (BytesVector) cursor.getColumn(PivotSpec.PIVOT_CHANNEL);
            boolean isTotal = pivotValues.isNull(index);
            int source = isTotal ? 0 : PivotSpec.FIRST_VALUE_CHANNEL;
            int count = isTotal ? spec.inputTypes().size() : spec.valueCount();
            int target = isTotal
                    ? output.columns.length - count
                    : (int) firstChannels
                            .getEntries()[
                            firstChannels.find(
                                    pivotValues.bytes, pivotValues.offsets[index], pivotValues.lengths[index], false)];
            for (int i = 0; i < count; i++) {
                Vectors.copy(cursor.getColumn(source + i), index, output.columns[target + i], rowCount);
            }
        }

        private long computeTextBytes() {
            long textBytes = 0;
            for (Vector column : output.columns) {
                textBytes += column instanceof BytesVector text ? text.size : 0;
            }
            return textBytes;
        }

        private void flush() {
            consumer.accept(output.selectFirst(rowCount));
            output.clearText();
            rowCount = 0;
        }

        @Override
        public void finish() {
            flush();
            consumer.finish();
        }
    }
}
