package dev.tally.hadoop.task;

import dev.tally.concurrent.WorkerGroup;
import dev.tally.exchange.Exchange;
import dev.tally.exchange.PartitionBuffer;
import dev.tally.hadoop.protocol.JobControlDirectory;
import dev.tally.hadoop.protocol.ShuffleKeys;
import dev.tally.hadoop.protocol.TaskMode;
import dev.tally.stage.Distribution;
import dev.tally.stage.StageRunner;
import dev.tally.util.PaddedByteBuffer;
import java.io.IOException;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Reducer;

/// Gathers its blocks in an exchange, and runs the next stage on them. If it is the job's only reducer, it runs all
/// remaining stages of the chain.
public final class BlockReducer extends Reducer<IntWritable, BytesWritable, NullWritable, NullWritable> {
    @Override
    public void run(Context context) throws IOException, InterruptedException {
        int reducerIndex = context.getTaskAttemptID().getTaskID().getId();
        double retainedFraction = context.getConfiguration().getDouble(MRJobConfig.REDUCE_INPUT_BUFFER_PERCENT, 0);
        long shuffleBufferBytes =
                (long) (retainedFraction * (double) Runtime.getRuntime().maxMemory());
        TaskAttempt.run(context, JobControlDirectory.getReducerName(reducerIndex), shuffleBufferBytes, task -> {
            if (!task.controlDirectory.isAborted()) {
                reduceAll(task, context);
            }
        });
    }

    private static void reduceAll(TaskAttempt task, Context context) throws IOException, InterruptedException {
        TaskMode.Shuffle shuffle = task.jobSpec.mode() instanceof TaskMode.Shuffle mode ? mode : null;
        int partitionCount = shuffle == null ? 0 : shuffle.scheme().getPartitionCount();
        Exchange records = task.executionContext.createExchange(partitionCount);
        Exchange joinBuild = task.executionContext.createExchange(partitionCount);
        ShuffleKeys keys = new ShuffleKeys(partitionCount);
        ShuffleBlockCodec codec = new ShuffleBlockCodec();
        while (context.nextKeyValue()) {
            WorkerGroup.checkCancelled();
            int key = context.getCurrentKey().get();
            PaddedByteBuffer block = codec.decode(
                    context.getCurrentValue().getBytes(),
                    context.getCurrentValue().getLength());
            Exchange target = key < 0 ? task.counterRecords : keys.isJoinBuild(key) ? joinBuild : records;
            target.accept(key < 0 ? ~key : keys.getPartition(key), block.bytes, block.size);
        }
        boolean hasShuffledCounters = PartitionBuffer.sealAndGetTotalBytes(task.counterRecords.getPartitions()) > 0;
        if (shuffle != null) {
            StageRunner runner = task.createRunner(task.counterRecords);
            if (shuffle.reducerCount() == 1) {
                runner.runAfter(shuffle.stageIndex(), shuffle.scheme(), records, task);
            } else {
                if (runner.getStage(shuffle.stageIndex()).getDistribution()
                        instanceof Distribution.CoPartitioned join) {
                    task.storedExchanges.put(join.storedId(), joinBuild);
                }
                new ReduceStageRunner(task, runner).run(shuffle.stageIndex(), shuffle.scheme(), records, null);
            }
        }
        CounterPublisher.publishCounters(
                task, task.counterRecords, hasShuffledCounters || context.getNumReduceTasks() == 1, context);
    }
}
