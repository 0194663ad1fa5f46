package dev.tally.stage;

import dev.tally.concurrent.WorkerGroup;
import dev.tally.exchange.PartitionBuffer;
import dev.tally.exchange.RecordDecoder;
import dev.tally.exec.BatchConsumer;
import dev.tally.exec.BatchSource;
import dev.tally.exec.ExecutionContext;
import dev.tally.type.LogicalType;
import dev.tally.util.PaddedByteBuffer;
import java.util.List;
import java.util.function.Supplier;

/// Reads stored rows in no particular order, and leaves them stored.
record StoredRowSource(
        List<PartitionBuffer> partitions, List<LogicalType> types, int capacity, ExecutionContext resources)
        implements BatchSource {
    @Override
    public void run(Supplier<BatchConsumer> consumers, boolean ordered) {
        PartitionBuffer.sealAll(partitions);
        List<Long> blocks = PartitionBuffer.listBlocks(partitions);
        WorkerGroup.forEach(resources.budget().threads(), blocks.size(), () -> new WorkerGroup.Worker() {
            private final BatchConsumer consumer = consumers.get();
            private final RecordDecoder decoder = new RecordDecoder(types, capacity);
            private final PaddedByteBuffer block = new PaddedByteBuffer();

            @Override
            public void process(int index) {
                block.size = 0;
                resources.store().read(blocks.get(index), block);
                decoder.decode(block, consumer::accept);
            }

            @Override
            public void finish() {
                consumer.finish();
            }
        });
    }
}
