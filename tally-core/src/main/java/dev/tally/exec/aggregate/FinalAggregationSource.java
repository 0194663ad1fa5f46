package dev.tally.exec.aggregate;

import dev.tally.concurrent.WorkerGroup;
import dev.tally.exchange.Exchange;
import dev.tally.exchange.PartitionBuffer;
import dev.tally.exec.BatchConsumer;
import dev.tally.exec.BatchSource;
import dev.tally.exec.ExecutionContext;
import dev.tally.vector.BytesVector;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/// Final aggregation: merges partial states and emits the final groups. Holistic and distinct inputs are first
/// converted to additional partial states.
public final class FinalAggregationSource implements BatchSource {
    private final AggregationSpec spec;
    private final HashPartitioning partitioning;
    private final int capacity;
    private final ExecutionContext context;
    private final Exchange exchange;
    private final List<PartitionBuffer> partitions;

    public FinalAggregationSource(
            AggregationSpec spec,
            HashPartitioning partitioning,
            Exchange exchange,
            int capacity,
            ExecutionContext context) {
        this.spec = spec;
        this.partitioning = partitioning;
        this.capacity = capacity;
        this.context = context;
        this.exchange = exchange;
        partitions = partitioning.getSection(0, exchange);
    }

    private void countDistinct(int distinctIndex) {
        List<PartitionBuffer> valuePartitions =
                partitioning.getSection(spec.getDistinctSection(distinctIndex), exchange);
        LongConsumer progress =
                context.createProgressReporter("counting", PartitionBuffer.sealAndGetTotalBytes(valuePartitions));
        WorkerGroup.forEach(context.budget().threads(), valuePartitions.size(), () -> new WorkerGroup.Worker() {
            private final PartitionMerger merger = new PartitionMerger(List.of(), partitioning, capacity, context);
            private final DistinctAggregator.DistinctCounter counter = new DistinctAggregator.DistinctCounter(
                    spec, distinctIndex, partitioning, exchange, capacity, context.budget());

            @Override
            public void process(int index) {
                merger.merge(valuePartitions.get(index), partitioning, counter);
                progress.accept(valuePartitions.get(index).getSizeInBytes());
            }

            @Override
            public void finish() {
                counter.finish();
            }
        });
    }

    @Override
    public void run(Supplier<BatchConsumer> consumerFactory, boolean ordered) {
        if (!spec.holisticInputs().isEmpty()) {
            new HolisticAggregation(spec, partitioning, exchange, capacity, context).run();
        }
        for (int distinctIndex = 0; distinctIndex < spec.distinctInputs().size(); distinctIndex++) {
            countDistinct(distinctIndex);
        }
        LongConsumer progress =
                context.createProgressReporter("grouping", PartitionBuffer.sealAndGetTotalBytes(partitions));
        WorkerGroup.forEach(
                context.budget().threads(),
                partitions.size(),
                () -> new FinalAggregationWorker(consumerFactory.get(), progress));
    }

    private final class FinalAggregationWorker implements WorkerGroup.Worker, PartialStateConsumer {
        private final BatchConsumer consumer;

        private final LongConsumer progress;
        private final PartitionMerger merger =
                new PartitionMerger(spec.getAccumulatorKinds(), partitioning, capacity, context);
        private final AggregateResultBatch resultBatch =
                new AggregateResultBatch(spec.keys().size(), capacity);

        FinalAggregationWorker(BatchConsumer consumer, LongConsumer progress) {
            this.consumer = consumer;
            this.progress = progress;
        }

        @Override
        public void process(int index) {
            if (spec.keys().isEmpty() && index == 0) {
                merger.addEmptyKey();
            }
            merger.merge(partitions.get(index), partitioning, this);
            progress.accept(partitions.get(index).getSizeInBytes());
        }

        @Override
        public void accept(BytesVector keys, Vector[] values, SelectionVector rows) {

            consumer.accept(resultBatch.load(keys, values, rows.count));
        }

        @Override
        public void finish() {

            consumer.finish();
        }
    }
}
