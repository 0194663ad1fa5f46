package dev.tally.hadoop.task;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.exchange.RecordLayout;
import dev.tally.exec.aggregate.HashPartitioning;
import dev.tally.hadoop.protocol.PartitionSizes;
import dev.tally.hadoop.protocol.TaskMode;
import dev.tally.stage.PartitioningScheme;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.util.SwarBytes;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.IntWritable;
import org.junit.jupiter.api.Test;

class ShuffleKeyAssignerTest {
    private static final int PARTITION_COUNT = 8;
    private static final int REDUCER_COUNT = 4;

    @Test
    void skewedPartitionIsSpreadAndItsRightRowsReachEveryReducer() {
        PaddedByteBuffer block = new PaddedByteBuffer();
        byte[] record = new byte[64];
        for (int row = 0; row < 4000; row++) {
            SwarBytes.putLong(record, 0, row);
            RecordLayout.append(record, 0, 0, Long.BYTES, block);
        }
        PartitionSizes sizes = new PartitionSizes();
        for (int partition = 0; partition < PARTITION_COUNT; partition++) {
            sizes.accept(partition, block.bytes, partition == 5 ? block.size : block.size / PARTITION_COUNT);
        }
        PartitioningScheme scheme = new PartitioningScheme.Hash(new HashPartitioning(1, PARTITION_COUNT, false), 1);
        TaskMode.Shuffle shuffle =
                new TaskMode.Shuffle(0, scheme, REDUCER_COUNT, List.of()).withSkewedPartitions(sizes);
        assertThat(shuffle.skewedPartitions()).containsExactly(5);

        Configuration configuration = new Configuration(false);
        BlockPartitioner.configure(scheme, configuration);
        BlockPartitioner partitioner = new BlockPartitioner();
        partitioner.setConf(configuration);
        long[] bytesByReducer = new long[REDUCER_COUNT];
        ShuffleKeyAssigner keyAssigner = new ShuffleKeyAssigner(
                shuffle,
                (key, _, length) -> bytesByReducer[
                        partitioner.getPartition(new IntWritable(key), new BytesWritable(), REDUCER_COUNT)] += length);

        keyAssigner.writeJoinBuild(5, block.bytes, block.size);
        assertThat(bytesByReducer).containsOnly(block.size);
        Arrays.fill(bytesByReducer, 0);
        keyAssigner.writeRecords(5, block.bytes, block.size);
        assertThat(Arrays.stream(bytesByReducer).sum()).isEqualTo(block.size);
        assertThat(Arrays.stream(bytesByReducer).max().orElseThrow()).isLessThan(block.size / 3);
    }
}
