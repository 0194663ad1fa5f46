package dev.tally.hadoop.driver;

import dev.tally.JoinType;
import dev.tally.exec.aggregate.HashPartitioning;
import dev.tally.exec.aggregate.QuantileRangeSampler;
import dev.tally.exec.scan.InputDescriptor;
import dev.tally.exec.scan.InputSample;
import dev.tally.exec.sort.ExternalSampleSorter;
import dev.tally.exec.sort.KeySampler;
import dev.tally.exec.sort.RangePartitioner;
import dev.tally.hadoop.cluster.ConfigurationDefaults;
import dev.tally.hadoop.protocol.PartitionSizes;
import dev.tally.hadoop.protocol.TaskMode;
import dev.tally.memory.MemoryBudget;
import dev.tally.stage.AggregateOperator;
import dev.tally.stage.Distribution;
import dev.tally.stage.PartitionedJoinOperator;
import dev.tally.stage.PartitioningScheme;
import dev.tally.stage.Stage;
import dev.tally.stage.StageRunner;
import java.util.List;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;

/// Chooses the reducer count and the partitioning of a stage.
final class ShufflePlanner {
    /// The target number of record bytes per reducer.
    static final String REDUCER_BYTES_PROPERTY = "tally.reducer.bytes";
    /// The client processes intermediate files of up to this many bytes itself, which is faster than starting a job.
    static final String CLIENT_BYTES_PROPERTY = "tally.client.bytes";

    /// A join's right rows are broadcast if their hash table takes up to this much of each task's memory.
    static final String BROADCAST_BYTES_PROPERTY = "tally.broadcast.bytes";
    /// A part number has five digits.
    private static final int MAX_REDUCERS = 100_000;
    /// The budget of a container of Hadoop's default size. A smaller container only uses smaller blocks.
    private static final MemoryBudget CONTAINER_BUDGET = new MemoryBudget(1, 700 << 20);
    /// Sorted input is partitioned evenly only if each reducer's range is sampled at many offsets.
    private static final int SAMPLE_SPLITS_PER_REDUCER = 32;

    /// A group is large if this many of its size would fill a reducer.
    private static final int LARGE_GROUPS_PER_REDUCER = 16;

    /// The limit on the total size of the keys that all tasks of a job report.
    static final int MAX_SAMPLED_KEY_BYTES = 3 << 20;

    /// The reducer count that the user set, or 0.
    private final int configuredReducerCount;
    private final long reducerBytes;
    private final long clientBytes;
    private final long broadcastBytes;

    ShufflePlanner(Configuration configuration) {
        broadcastBytes =
                ConfigurationDefaults.getLong(configuration, BROADCAST_BYTES_PROPERTY, CONTAINER_BUDGET.memory() / 4);
        configuredReducerCount = ConfigurationDefaults.isSetForJob(configuration, MRJobConfig.NUM_REDUCES)
                ? Math.clamp(ConfigurationDefaults.getLong(configuration, MRJobConfig.NUM_REDUCES, 0), 0, MAX_REDUCERS)
                : 0;
        reducerBytes = Math.max(1, ConfigurationDefaults.getLong(configuration, REDUCER_BYTES_PROPERTY, 1L << 30));
        clientBytes = ConfigurationDefaults.getLong(
                configuration, CLIENT_BYTES_PROPERTY, configuredReducerCount > 0 ? 0 : 64 << 20);
    }

    boolean shouldFinishOnClient(long bytes) {
        return bytes <= clientBytes;
    }

    private int computeReducerCount(long bytes) {
        return configuredReducerCount > 0
                ? configuredReducerCount
                : Math.clamp(Math.ceilDiv(bytes, reducerBytes), 1, MAX_REDUCERS);
    }

    long getBroadcastBytes() {
        return broadcastBytes;
    }

    /// Returns a join's partition count, which is also the limit on its reducers.
    int choosePartitionCount(long byteCount) {
        return Math.max(
                computeReducerCount(byteCount), StageRunner.choosePartitionCount(byteCount, 1, CONTAINER_BUDGET));
    }

    /// Chooses the task mode of a MapReduce job that scans a table.
    ///
    /// @param joinBuildBytes the size of the stored rows that the stage's records are joined to
    TaskMode chooseForTable(StageRunner runner, InputDescriptor table, long joinBuildBytes) {
        long bytes = estimateBytes(table);
        long unsplittableBytes = table.files().stream()
                .filter(source -> !source.isSplittable())
                .mapToLong(SplitPlanner::estimateBytes)
                .sum();
        Stage stage = runner.getStage(0);
        // Unsplittable files cannot be sampled and may all go to one reducer, so they must be smaller than one
        // reducer's input.
        if (stage.hasExchange() && unsplittableBytes < bytes / computeReducerCount(bytes) / 2) {
            if (stage.getDistribution() instanceof Distribution.Range range
                    && range.sampling() == Distribution.Sampling.KEYS_AND_SIZE) {
                StageRunner.SampleResult sample = runner.sampleKeys(createSample(table));
                return shuffleByRange(stage, 0, sample.keys(), sample.estimatedBytes(), List.of());
            }
            if (stage.getDistribution() instanceof Distribution.Hash hash
                    && hash.isReducing()
                    && configuredReducerCount == 0
                    && countHashReducers(stage, bytes) > 1) {
                long recordBytes = runner.sampleKeys(createSample(table)).estimatedBytes();
                return shuffleByHash(runner, bytes, countHashReducers(stage, Math.min(bytes, recordBytes)));
            }
        }
        return chooseUnsampled(runner, bytes, joinBuildBytes, () -> samplePartitionSizes(runner, table));
    }

    /// Returns `mode` with ranges for the quantiles of groups that would be a large part of a reducer's input.
    TaskMode addQuantileRanges(TaskMode mode, StageRunner runner, InputDescriptor table) {
        long bytes = estimateBytes(table);
        long minGroupBytes = reducerBytes / LARGE_GROUPS_PER_REDUCER;
        if (bytes < minGroupBytes
                || !(mode instanceof TaskMode.Shuffle shuffle)
                || !(runner.getStage(0).output() instanceof AggregateOperator aggregation)
                || !QuantileRangeSampler.hasQuantiles(aggregation.groupingSets().getFirst())) {
            return mode;
        }
        QuantileRangeSampler sampler =
                new QuantileRangeSampler(aggregation.groupingSets().getFirst(), 1);
        InputSample sample = createSample(table);
        runner.writeSample(sample, sampler);
        return sampler.createRanges(
                        (double) minGroupBytes / sample.scaleFactor(),
                        Math.max(1, sample.splits().size()))
                .map(shuffle::withQuantileRanges)
                .orElse(shuffle);
    }

    private PartitionSizes samplePartitionSizes(StageRunner runner, InputDescriptor table) {
        PartitionSizes sizes = new PartitionSizes();
        runner.writeSample(createSample(table), sizes);
        return sizes;
    }

    /// Chooses the task mode of a chain's first MapReduce job, without a sample of its keys.
    ///
    /// @param sizes estimates the partitions of a join's left rows
    TaskMode chooseUnsampled(StageRunner runner, long bytes, long joinBuildBytes, Supplier<PartitionSizes> sizes) {
        Stage stage = runner.getStage(0);
        PartitioningScheme scheme = runner.choosePartitioning(0, bytes);
        if (!stage.hasExchange()) {
            return new TaskMode.MapOnly(scheme);
        }
        return switch (stage.getDistribution()) {
            case Distribution.Hash _ -> shuffleByHash(runner, bytes, countHashReducers(stage, bytes));
            case Distribution.CoPartitioned _ ->
                shufflePartitions(stage, 0, scheme, bytes + joinBuildBytes, List.of(), sizes);
            case Distribution.Range _ ->
                computeReducerCount(bytes) == 1
                        ? new TaskMode.Shuffle(0, scheme, 1, List.of())
                        : new TaskMode.Materialize();
        };
    }

    /// Chooses the partitioning of a stage whose size and reducer count are not known yet.
    static PartitioningScheme chooseDownstreamPartitioning(StageRunner runner, int stageIndex) {
        PartitioningScheme scheme = runner.choosePartitioning(stageIndex, -1);
        return scheme instanceof PartitioningScheme.Hash(HashPartitioning hashing, int sectionCount)
                ? new PartitioningScheme.Hash(
                        new HashPartitioning(hashing.seed(), hashing.partitionCount(), false), sectionCount)
                : scheme;
    }

    /// Replaces a shuffle from one mapper to one reducer with a single task.
    TaskMode collapseToSingleTask(TaskMode mode, int mapperCount) {
        return mapperCount == 1
                        && configuredReducerCount == 0
                        && mode instanceof TaskMode.Shuffle shuffle
                        && shuffle.reducerCount() == 1
                ? new TaskMode.SingleTask(shuffle.scheme())
                : mode;
    }

    private static long estimateBytes(InputDescriptor table) {
        return table.files().stream().mapToLong(SplitPlanner::estimateBytes).sum();
    }

    private InputSample createSample(InputDescriptor table) {
        long splitCount = (long) SAMPLE_SPLITS_PER_REDUCER * computeReducerCount(estimateBytes(table));
        return InputSample.of(table, Math.max(InputSample.DEFAULT_SPLIT_COUNT, splitCount));
    }

    private int countHashReducers(Stage stage, long bytes) {
        if (stage.output() instanceof AggregateOperator aggregation && aggregation.isGlobal()) {
            return 1;
        }
        return Math.min(
                computeReducerCount(bytes),
                stage.getDistribution() instanceof Distribution.Hash hash ? hash.maxPartitionCount() : MAX_REDUCERS);
    }

    private static TaskMode shuffleByHash(StageRunner runner, long bytes, int reducerCount) {
        PartitioningScheme.Hash localPartitioning = (PartitioningScheme.Hash) runner.choosePartitioning(0, bytes);
        HashPartitioning hashing = new HashPartitioning(
                localPartitioning.partitioning().seed(),
                Math.ceilDiv(localPartitioning.getBucketCount(), reducerCount) * reducerCount,
                reducerCount == 1);
        return new TaskMode.Shuffle(
                0, new PartitioningScheme.Hash(hashing, localPartitioning.sectionCount()), reducerCount, List.of());
    }

    /// Shuffles records whose hash partitioning is already fixed.
    TaskMode shufflePartitions(
            Stage stage,
            int stageIndex,
            PartitioningScheme scheme,
            long bytes,
            List<String> intermediateFiles,
            Supplier<PartitionSizes> sizes) {
        TaskMode.Shuffle shuffle = new TaskMode.Shuffle(
                stageIndex,
                scheme,
                Math.min(scheme.getBucketCount(), countHashReducers(stage, bytes)),
                intermediateFiles);
        // A full join finds its unmatched right rows only where one reducer has all left rows of a partition.
        boolean canSpread = shuffle.reducerCount() > 1
                && stage.output() instanceof PartitionedJoinOperator join
                && join.spec().type() != JoinType.FULL;
        return canSpread ? shuffle.withSkewedPartitions(sizes.get()) : shuffle;
    }

    TaskMode shuffleByRange(
            Stage stage, int stageIndex, KeySampler sampler, long bytes, List<String> intermediateFiles) {
        int reducerCount = computeReducerCount(bytes);
        RangePartitioner partitioner = sampler.createPartitioner(
                Math.max(1, ExternalSampleSorter.computeRangeCount(bytes, CONTAINER_BUDGET) / reducerCount)
                        * reducerCount);
        if (reducerCount > 1 && ((Distribution.Range) stage.getDistribution()).keepsFirstKeyTogether()) {
            partitioner = partitioner.truncateToFirstKey();
        }
        return new TaskMode.Shuffle(
                stageIndex,
                new PartitioningScheme.Range(partitioner),
                configuredReducerCount > 0
                        ? configuredReducerCount
                        : Math.min(reducerCount, partitioner.getRangeCount()),
                intermediateFiles);
    }
}
