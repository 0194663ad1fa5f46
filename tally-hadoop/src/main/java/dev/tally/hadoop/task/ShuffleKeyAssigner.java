package dev.tally.hadoop.task;

import dev.tally.exchange.BlockSink;
import dev.tally.exchange.RecordLayout;
import dev.tally.hadoop.protocol.ShuffleKeys;
import dev.tally.hadoop.protocol.TaskMode;
import dev.tally.util.PaddedByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.CRC32C;

/// Chooses the shuffle keys of one mapper's blocks. The records of a skewed partition are spread over the reducers, and
/// each reducer receives a copy of the join's right rows for that partition.
///
/// A record's reducer depends only on its bytes, because reducers may fetch from different attempts of one mapper.
final class ShuffleKeyAssigner {
    private final TaskMode.Shuffle shuffle;
    private final ShuffleKeys keys;
    private final int reducerCount;
    private final BlockSink out;

    ShuffleKeyAssigner(TaskMode.Shuffle shuffle, BlockSink out) {
        this.shuffle = shuffle;
        this.out = out;
        keys = new ShuffleKeys(shuffle.scheme().getPartitionCount());
        reducerCount = Math.min(shuffle.reducerCount(), keys.getMaxReducerCount());
    }

    void writeRecords(int partition, byte[] block, int length) {
        if (!shuffle.skewedPartitions().contains(partition)) {
            out.accept(partition, block, length);
            return;
        }
        Map<Integer, PaddedByteBuffer> blocksByReducer = new HashMap<>();
        CRC32C checksum = new CRC32C();
        for (int start = 0, end; start < length; start = end) {
            end = RecordLayout.getEndOffset(block, start);
            checksum.reset();
            checksum.update(block, start, end - start);
            blocksByReducer
                    .computeIfAbsent((int) (checksum.getValue() % reducerCount), _ -> new PaddedByteBuffer())
                    .add(block, start, end - start);
        }
        blocksByReducer.forEach((reducerIndex, records) ->
                out.accept(keys.withReducer(partition, reducerIndex), records.bytes, records.size));
    }

    void writeJoinBuild(int partition, byte[] block, int length) {
        int key = keys.partitionCount() + partition;
        if (!shuffle.skewedPartitions().contains(partition)) {
            out.accept(key, block, length);
            return;
        }
        for (int reducerIndex = 0; reducerIndex < reducerCount; reducerIndex++) {
            out.accept(keys.withReducer(key, reducerIndex), block, length);
        }
    }
}
