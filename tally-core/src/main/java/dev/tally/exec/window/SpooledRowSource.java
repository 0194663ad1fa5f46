package dev.tally.exec.window;

import dev.tally.concurrent.Sequencer;
import dev.tally.concurrent.WorkerGroup;
import dev.tally.exchange.PartitionBuffer;
import dev.tally.exec.BatchConsumer;
import dev.tally.exec.BatchSource;
import dev.tally.exec.ExecutionContext;
import dev.tally.type.LogicalType;
import dev.tally.util.PaddedByteBuffer;
import java.util.List;
import java.util.function.Supplier;

/// Reads and frees the blocks that a [StreamingWindow] wrote. Rows are in their original order, and a row's position
/// is its index.
public record SpooledRowSource(
        PartitionBuffer blocks, List<LogicalType> types, int capacity, ExecutionContext resources)
        implements BatchSource {
    @Override
    public void run(Supplier<BatchConsumer> consumers, boolean ordered) {
        blocks.seal();
        Sequencer sequencer = new Sequencer();
        WorkerGroup.forEach(resources.budget().threads(), blocks.getBlockCount(), () -> new WorkerGroup.Worker() {
            private final BatchConsumer consumer = consumers.get();
            private final SpooledBatch batch = new SpooledBatch(types, capacity);
            private final PaddedByteBuffer block = new PaddedByteBuffer();

            @Override
            public void process(int index) {
                block.size = 0;
                resources.store().readAndFree(blocks.getBlockHandle(index), block);
                for (int offset = 0; offset < block.size; offset = batch.getEndOffset()) {
                    consumer.accept(batch.load(block.bytes, offset));
                }
                if (ordered) {
                    sequencer.runInOrder(index, consumer::emitOutput);
                }
            }

            @Override
            public void finish() {
                consumer.finish();
            }
        });
    }
}
