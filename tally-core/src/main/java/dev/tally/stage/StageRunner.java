package dev.tally.stage;

import dev.tally.concurrent.WorkerGroup;
import dev.tally.exchange.BlockSink;
import dev.tally.exchange.Exchange;
import dev.tally.exchange.PartitionBuffer;
import dev.tally.exec.BatchConsumer;
import dev.tally.exec.BatchSource;
import dev.tally.exec.ExecutionContext;
import dev.tally.exec.aggregate.HashPartitioning;
import dev.tally.exec.output.OutputWriter;
import dev.tally.exec.scan.FileSplit;
import dev.tally.exec.scan.InputResolver;
import dev.tally.exec.scan.InputSample;
import dev.tally.exec.scan.TableScan;
import dev.tally.exec.sort.ExternalSampleSorter;
import dev.tally.exec.sort.KeySampler;
import dev.tally.exec.window.SpooledRowSource;
import dev.tally.memory.MemoryBudget;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Runs the stages of one chain on this process's threads. A scheduler chooses the partitioning, and either lets the
/// runner finish the chain or transfers each stage's records to other processes.
public final class StageRunner {
    /// More partitions cost more in open blocks than they save by fitting a cache.
    private static final int MAX_PARTITION_COUNT = 512;
    /// The input bytes for each hash partition.
    private static final long PARTITION_BYTES = 512 << 10;
    /// A sample of this many keys is sufficient for thousands of reducers.
    private static final int MAX_SAMPLED_KEYS = 100_000;

    /// Fewer ranges are sorted as one.
    private static final int MIN_SAMPLED_RANGE_COUNT = 4;

    /// The sampled sort keys of a stage.
    ///
    /// @param estimatedBytes the size of the records that the whole input will produce
    public record SampleResult(KeySampler keys, long estimatedBytes) {}

    private final StageChain chain;
    private final TaskContext task;

    public StageRunner(StageChain chain, TaskContext task) {
        this.chain = chain;
        ExecutionContext resources = task.resources();
        this.task = task.withResources(resources.withBudget(resources.pool().limitThreads(resources.budget())));
    }

    /// Returns a partition count at which each partition fits the memory of one worker.
    ///
    /// @param byteCount the size of the stage's input, or -1 if it is unknown
    public static int choosePartitionCount(long byteCount, int sectionCount, MemoryBudget budget) {
        int maxCount = Math.clamp(budget.getFanOut() / sectionCount, 1, MAX_PARTITION_COUNT);
        return byteCount < 0 ? maxCount : Math.clamp(byteCount / PARTITION_BYTES, 1, maxCount);
    }

    /// Chooses a stage's partitioning without a sample.
    ///
    /// @param byteCount the size of the stage's input, or -1 if it is unknown
    public PartitioningScheme choosePartitioning(int stageIndex, long byteCount) {
        if (!(getStage(stageIndex).output() instanceof RecordWriter writer)) {
            return PartitioningScheme.Range.SINGLE;
        }
        Distribution distribution = writer.getDistribution();
        if (distribution instanceof Distribution.Hash hash) {
            int count = Math.min(
                    hash.maxPartitionCount(),
                    choosePartitionCount(
                            byteCount, hash.sectionCount(), task.resources().budget()));
            return new PartitioningScheme.Hash(
                    new HashPartitioning(ThreadLocalRandom.current().nextLong(), count, true), hash.sectionCount());
        }
        return distribution instanceof Distribution.CoPartitioned fixed
                ? new PartitioningScheme.Hash(fixed.hashing(), 1)
                : PartitioningScheme.Range.SINGLE;
    }

    public Stage getStage(int stageIndex) {
        return chain.stages().get(stageIndex);
    }

    /// Reads splits of the chain's table.
    ///
    /// @param progress receives the number of bytes read
    public TableScan createScan(List<FileSplit> splits, int chunkSize, LongConsumer progress) {
        int tableId = getTableId();
        return createScan(task.tables().get(tableId), splits, chunkSize, progress);
    }

    private TableScan createScan(InputResolver table, List<FileSplit> splits, int chunkSize, LongConsumer progress) {
        int tableId = getTableId();
        return new TableScan(
                        table,
                        tableId,
                        splits,
                        chain.batchCapacity(),
                        chunkSize,
                        task.resources(),
                        chain.countRowCopies(),
                        progress,
                        task.createRejectSinkFactory(tableId),
                        task.statistics().getScan(tableId))
                .pruneBy(((StageChain.TableInput) chain.input()).filters());
    }

    private int getTableId() {
        return ((StageChain.TableInput) chain.input()).tableId();
    }

    /// Reads the chain's stored input from these partitions, which remain stored.
    public BatchSource createStoredSource(List<PartitionBuffer> partitions) {
        return new StoredRowSource(
                partitions, ((StageChain.StoredInput) chain.input()).types(), chain.batchCapacity(), task.resources());
    }

    /// Reads all of the chain's stored input.
    public BatchSource createStoredSource() {
        return chain.input() instanceof StageChain.SpooledInput spooled
                ? new SpooledRowSource(
                        listStoredPartitions().getFirst(), spooled.types(), chain.batchCapacity(), task.resources())
                : createStoredSource(listStoredPartitions());
    }

    public List<PartitionBuffer> listStoredPartitions() {
        IntFunction<List<PartitionBuffer>> partitions =
                storedId -> task.storedExchanges().apply(storedId).getPartitions();
        return chain.input() instanceof StageChain.SpooledInput spooled
                ? partitions.apply(spooled.storedId())
                : ((StageChain.StoredInput) chain.input()).listFiles(partitions);
    }

    /// Returns the source of the stage after `stageIndex`, given that stage's records.
    public BatchSource createSource(int stageIndex, PartitioningScheme scheme, Exchange records) {
        return ((ExchangeOperator) getStage(stageIndex).output())
                .createSource(records, createContext(stageIndex, scheme, BlockSink.DISCARD, null));
    }

    public StageContext createContext(
            int stageIndex, PartitioningScheme scheme, BlockSink records, @Nullable OutputWriter destination) {
        MemoryBudget budget = task.resources()
                .budget()
                .divide(Math.max(1, getStage(stageIndex).aggregationCount()));
        return new StageContext(task, chain, budget, scheme, records, destination);
    }

    /// Runs one stage that writes records.
    public void writeRecords(int stageIndex, BatchSource source, PartitioningScheme scheme, BlockSink records) {
        Supplier<BatchConsumer> pipelines = getStage(stageIndex)
                .pipeline()
                .open(createContext(stageIndex, scheme, records, null), source instanceof TableScan);
        AtomicBoolean hasPipeline = new AtomicBoolean();
        source.run(
                () -> {
                    hasPipeline.set(true);
                    return pipelines.get();
                },
                getStage(stageIndex).output() instanceof StreamingWindowOperator);
        if (!hasPipeline.get()) {
            // A join that has hashed its left rows may emit them even if the source is empty.
            WorkerGroup.run(1, () -> pipelines.get().finish());
        }
    }

    /// Runs a stage and all after it. It returns early if a bad row fails the job.
    ///
    /// @return the size of the first stage's records
    public long run(int stageIndex, BatchSource source, PartitioningScheme scheme, ChainOutput output) {
        Stage stage = getStage(stageIndex);
        if (stage.output() instanceof StreamedOutputOperator) {
            source.run(
                    stage.pipeline()
                            .open(
                                    createContext(stageIndex, scheme, BlockSink.DISCARD, output.openDestination()),
                                    source instanceof TableScan),
                    true);
            return 0;
        }
        if (stage.output() instanceof StoringOperator) {
            writeRecords(stageIndex, source, scheme, output.openStore());
            return 0;
        }
        Exchange records = task.resources().createExchange(scheme.getPartitionCount());
        writeRecords(stageIndex, source, scheme, records);
        long byteCount = PartitionBuffer.sealAndGetTotalBytes(records.getPartitions());
        if (!task.statistics().hasFatalRow() && !task.statistics().hasGroupError()) {
            // A new runner has fewer threads if this stage has read a long row.
            new StageRunner(chain, task).runAfter(stageIndex, scheme, records, output);
        }
        return byteCount;
    }

    /// Runs everything that follows a stage, given all of its records.
    public void runAfter(int stageIndex, PartitioningScheme scheme, Exchange records, ChainOutput output) {
        task.statistics().getWarningCollector().check();
        if (getStage(stageIndex).output() instanceof SortedOutputOperator sorted) {
            sorted.writeRows(records, output.openDestination(), task);
        } else {
            long byteCount = PartitionBuffer.sealAndGetTotalBytes(records.getPartitions());
            var _ = run(
                    stageIndex + 1,
                    createSource(stageIndex, scheme, records),
                    choosePartitioningAfter(stageIndex, scheme, byteCount),
                    output);
        }
    }

    /// @param byteCount the size of the records that the stage `stageIndex` has written to `scheme`
    private PartitioningScheme choosePartitioningAfter(int stageIndex, PartitioningScheme scheme, long byteCount) {
        // A sort record has most values twice: in its key and in its payload.
        int rangeCount = ExternalSampleSorter.computeRangeCount(
                2 * byteCount, task.resources().budget());
        return rangeCount >= MIN_SAMPLED_RANGE_COUNT
                        && scheme instanceof PartitioningScheme.Hash
                        && getStage(stageIndex + 1).output() instanceof RecordWriter writer
                        && writer.getDistribution().hasSampledRanges()
                ? new PartitioningScheme.SampledRange(rangeCount)
                : choosePartitioning(stageIndex + 1, byteCount);
    }

    /// Runs the first stage on `sample`, without side effects.
    public RunStatistics writeSample(InputSample sample, BlockSink records) {
        InputResolver table = task.tables().get(getTableId()).withSkipBadRows();
        StageRunner sampler = new StageRunner(chain, task.createDetached());
        sampler.writeRecords(
                0,
                sampler.createScan(table, sample.splits(), sample.splitBytes(), _ -> {}),
                choosePartitioning(0, 0),
                records);
        return sampler.task.statistics();
    }

    /// Samples the sort keys that the first stage writes for `sample`. Bad rows are ignored.
    public SampleResult sampleKeys(InputSample sample) {
        long sampleBytes = task.tables().get(getTableId()).getDescriptor().getStoredBytes(sample.splits());
        KeySampler keys = new KeySampler(sampleBytes / MAX_SAMPLED_KEYS, KeySampler.DEFAULT_MAX_BYTES);
        writeSample(sample, keys);
        return new SampleResult(keys, (long) (sample.scaleFactor() * (double) keys.getInputBytes()));
    }
}
