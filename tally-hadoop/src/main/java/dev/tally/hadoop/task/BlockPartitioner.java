package dev.tally.hadoop.task;

import dev.tally.hadoop.protocol.ShuffleKeys;
import dev.tally.stage.PartitioningScheme;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.mapreduce.Partitioner;

/// Assigns each reducer a contiguous range of partitions. [ShuffleKeys] describes a block's key. Counter blocks all
/// go to reducer 0.
public final class BlockPartitioner extends Partitioner<IntWritable, BytesWritable> implements Configurable {
    private static final String PARTITION_COUNT_PROPERTY = "tally.partitions";

    private static final String TOTAL_PARTITION_COUNT_PROPERTY = "tally.partitions.total";

    private Configuration job = new Configuration(false);
    private ShuffleKeys keys = new ShuffleKeys(1);
    private int partitionCount = 1;

    public static void configure(PartitioningScheme scheme, Configuration job) {
        job.setInt(PARTITION_COUNT_PROPERTY, scheme.getBucketCount());
        job.setInt(TOTAL_PARTITION_COUNT_PROPERTY, scheme.getPartitionCount());
    }

    /// The later sections of an aggregation, and the right rows of a join, go where the first section's same hash does.
    @Override
    public int getPartition(IntWritable key, BytesWritable block, int reducerCount) {
        if (key.get() < 0) {
            return 0;
        }
        int reducerIndex = keys.getReducerIndex(key.get());
        return reducerIndex >= 0
                ? reducerIndex
                : (int) ((long) (key.get() % partitionCount) * reducerCount / partitionCount);
    }

    @Override
    public void setConf(Configuration configuration) {
        job = configuration;
        keys = new ShuffleKeys(configuration.getInt(TOTAL_PARTITION_COUNT_PROPERTY, 1));
        partitionCount = configuration.getInt(PARTITION_COUNT_PROPERTY, 1);
    }

    @Override
    public Configuration getConf() {
        return job;
    }
}
