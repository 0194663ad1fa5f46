package dev.tally.runtime;

import static java.util.Objects.requireNonNull;

import dev.tally.DataException;
import dev.tally.exchange.BlockSink;
import dev.tally.exchange.Exchange;
import dev.tally.exchange.PartitionBuffer;
import dev.tally.exec.ExecutionContext;
import dev.tally.exec.output.OutputSchema;
import dev.tally.exec.output.OutputWriter;
import dev.tally.exec.scan.InputDescriptor;
import dev.tally.exec.scan.InputResolver;
import dev.tally.exec.scan.InputSample;
import dev.tally.exec.sort.ExternalSampleSorter;
import dev.tally.memory.MemoryPool;
import dev.tally.stage.ChainOutput;
import dev.tally.stage.PartitioningScheme;
import dev.tally.stage.RecordWriter;
import dev.tally.stage.Scheduler;
import dev.tally.stage.StageChain;
import dev.tally.stage.StageRunner;
import dev.tally.stage.StoredExchange;
import dev.tally.stage.StoringOperator;
import dev.tally.stage.TaskContext;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/// Runs every stage on all of this machine's threads, with one store of blocks between them.
final class LocalScheduler implements Scheduler {
    /// For a smaller input, sampling costs more than repartitioning the records afterwards.
    private static final long MIN_SAMPLED_BYTES = 4 << 20;
    /// Sorted input gives no more ranges than the sample has splits, so these are about a range's size apart.
    private static final int SAMPLE_SPACING = 1 << 20;

    /// An upper bound on the number of ranges of one exchange.
    private static final int MAX_RANGE_COUNT = 1024;

    private final Map<Integer, Exchange> storedExchanges = new ConcurrentHashMap<>();
    private final TaskContext task;
    private final InputFootprint footprint;
    private final OutputCommitter outputs;
    private final int chunkSize;

    LocalScheduler(
            JobExecution execution,
            List<InputResolver> tables,
            InputFootprint footprint,
            OutputCommitter outputs,
            int chunkSize) {
        this.footprint = footprint;
        task = execution.createTaskContext(tables, storedId -> requireNonNull(storedExchanges.get(storedId)));
        this.outputs = outputs;
        this.chunkSize = chunkSize;
    }

    @Override
    public StoredExchange store(StageChain chain) {
        return store(chain, task);
    }

    private StoredExchange store(StageChain chain, TaskContext context) {
        StoringOperator operator = (StoringOperator) chain.getOutput();
        Exchange records = task.resources().createExchange(operator.hashing().partitionCount());
        run(chain, context, ChainOutput.ofStore(records));
        storedExchanges.put(operator.storedId(), records);
        return new StoredExchange(
                PartitionBuffer.sealAndGetTotalBytes(records.getPartitions()),
                context.statistics().getStoredRowCount(operator.storedId()));
    }

    @Override
    public boolean isSingleProcess() {
        return true;
    }

    @Override
    public @Nullable StoredExchange tryStore(StageChain chain, boolean keepsStatistics) {
        TaskContext sampler = task.createDetached();
        StoredExchange stored;
        try {
            stored = store(chain, sampler);
        } catch (DataException _) {
            return null;
        }
        if (sampler.statistics().hasBadRowsOrWarnings()) {
            return null;
        }
        if (keepsStatistics) {
            task.statistics().merge(sampler.statistics());
        }
        return stored;
    }

    @Override
    public double sample(StageChain chain, BlockSink records) {
        InputDescriptor table = task.tables()
                .get(((StageChain.TableInput) chain.input()).tableId())
                .getDescriptor();
        InputSample sample = InputSample.of(table, InputSample.DEFAULT_SPLIT_COUNT);
        boolean isUsable = !sample.splits().isEmpty()
                && footprint.maxRowBytes() < SAMPLE_SPACING
                && !new StageRunner(chain, task).writeSample(sample, records).hasBadRowsOrWarnings();
        return isUsable ? sample.scaleFactor() : 0;
    }

    @Override
    public void collect(StageChain chain, OutputWriter destination) {
        run(chain, task.createDetached(), ChainOutput.of(destination));
    }

    @Override
    public void writeResult(StageChain chain, OutputSchema schema) {
        OutputWriter destination = outputs.openResultWriter(schema);
        run(chain, task, ChainOutput.of(destination));
        destination.finish();
    }

    @Override
    public long getBroadcastBytes() {
        return task.resources().budget().memory() / 4;
    }

    @Override
    public int choosePartitionCount(long byteCount) {
        return StageRunner.choosePartitionCount(byteCount, 1, task.resources().budget());
    }

    /// Runs `chain` on as many threads as the pool has memory for.
    private void run(StageChain chain, TaskContext context, ChainOutput output) {
        ExecutionContext resources = context.resources();
        try (MemoryPool.Reservation reservation = WorkerFootprint.reserveWorkers(chain, footprint, resources)) {
            runStages(chain, context.withResources(resources.withBudget(reservation.budget())), output);
        }
    }

    private void runStages(StageChain chain, TaskContext context, ChainOutput output) {
        StageRunner runner = new StageRunner(chain, context);
        if (chain.input() instanceof StageChain.TableInput table) {
            InputDescriptor descriptor = context.tables().get(table.tableId()).getDescriptor();
            long byteCount = descriptor.getStoredBytes(descriptor.createSplits());
            PartitioningScheme scheme = choosePartitioning(runner, descriptor, byteCount);
            var _ = runner.run(
                    0,
                    runner.createScan(
                            descriptor.createSplits(),
                            chunkSize,
                            context.resources().createProgressReporter("reading", byteCount)),
                    scheme,
                    output);
        } else {
            var _ = runner.run(
                    0,
                    runner.createStoredSource(),
                    runner.choosePartitioning(0, PartitionBuffer.sealAndGetTotalBytes(runner.listStoredPartitions())),
                    output);
        }
        context.statistics().check(context.tables());
    }

    private PartitioningScheme choosePartitioning(StageRunner runner, InputDescriptor table, long byteCount) {
        boolean isSampled = byteCount >= MIN_SAMPLED_BYTES
                && footprint.maxRowBytes() < SAMPLE_SPACING
                && runner.getStage(0).output() instanceof RecordWriter writer
                && writer.getDistribution().hasSampledRanges();
        if (!isSampled) {
            return runner.choosePartitioning(0, byteCount);
        }
        StageRunner.SampleResult sample =
                runner.sampleKeys(InputSample.of(table, Math.min(MAX_RANGE_COUNT, byteCount / SAMPLE_SPACING)));
        return new PartitioningScheme.Range(sample.keys()
                .createPartitioner(ExternalSampleSorter.computeRangeCount(
                        sample.estimatedBytes(), task.resources().budget())));
    }
}
