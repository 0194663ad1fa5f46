package dev.tally.exec.aggregate;

import dev.tally.concurrent.Sequencer;
import dev.tally.concurrent.WorkerGroup;
import dev.tally.exchange.Exchange;
import dev.tally.exchange.PartitionBuffer;
import dev.tally.exec.ExecutionContext;
import dev.tally.exec.sort.ExternalSampleSorter;
import dev.tally.exec.sort.MsbRadixSorter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;

/// Converts the holistic input values to partial states that contain the aggregate results. Quantiles use selection if
/// the partition fits in memory. Everything else is sorted and streamed, which needs no memory per group.
record HolisticAggregation(
        AggregationSpec spec,
        HashPartitioning partitioning,
        Exchange exchange,
        int capacity,
        ExecutionContext context) {
    /// For more quantiles than this, one sort is faster than repeated selection.
    private static final int MAX_SELECTED_QUANTILES = 16;

    void run() {
        PartitionBuffer.sealAll(exchange.getPartitions());
        if (spec.hasHolisticInput(false)) {
            boolean isOrdered = true;
            for (AggregationSpec.HolisticInput input : spec.holisticInputs()) {
                isOrdered &= input.kind() != AggregationSpec.HolisticKind.COUNTED;
            }
            sortAndAggregate(partitioning.getSection(spec.getHolisticSection(false), exchange), isOrdered);
        }
        if (spec.hasHolisticInput(true)) {
            boolean useSelection = true;
            for (AggregationSpec.HolisticInput input : spec.holisticInputs()) {
                useSelection &= input.accumulatorFactories().size() <= MAX_SELECTED_QUANTILES;
            }
            List<PartitionBuffer> inMemory = new ArrayList<>();
            List<PartitionBuffer> oversized = new ArrayList<>();
            long maxBytes = useSelection ? context.budget().getSelectionBytes() : 0;
            for (PartitionBuffer values : partitioning.getSection(spec.getHolisticSection(true), exchange)) {
                PartitionBuffer partition = useSelection && values.getSizeInBytes() > maxBytes
                        ? new QuantileNarrower(spec, context).narrow(values)
                        : values;
                if (partition.getSizeInBytes() > 0) {
                    (partition.getSizeInBytes() <= maxBytes ? inMemory : oversized).add(partition);
                }
            }
            selectQuantiles(inMemory);
            sortAndAggregate(addGroupCounts(oversized), false);
        }
    }

    private HolisticResultWriter createResultWriter() {
        return new HolisticResultWriter(
                spec, capacity, new StateWriter(exchange, partitioning, capacity, context.budget()));
    }

    private void selectQuantiles(List<PartitionBuffer> partitions) {
        LongConsumer progress =
                context.createProgressReporter("selecting", PartitionBuffer.sealAndGetTotalBytes(partitions));
        WorkerGroup.forEach(context.budget().threads(), partitions.size(), () -> new WorkerGroup.Worker() {
            private final HolisticResultWriter results = createResultWriter();
            private final QuantileSelector selector = new QuantileSelector(results, ~partitioning.seed());

            @Override
            public void process(int index) {
                selector.selectQuantiles(partitions.get(index));
                progress.accept(partitions.get(index).getSizeInBytes());
            }

            @Override
            public void finish() {
                results.finish();
            }
        });
    }

    private List<PartitionBuffer> addGroupCounts(List<PartitionBuffer> partitions) {
        Exchange sortable = context.createExchange(partitioning.partitionCount());
        AtomicLong nextPosition = new AtomicLong();
        List<Long> blocks = PartitionBuffer.listBlocks(partitions);
        WorkerGroup.forEach(context.budget().threads(), blocks.size(), () -> new WorkerGroup.Worker() {
            private final StateReader reader =
                    new StateReader(HolisticValueWriter.COUNT_STATE, capacity, context.store());
            private final QuantileCountWriter countWriter =
                    new QuantileCountWriter(nextPosition, partitioning, sortable, capacity, context.budget());

            private final QuantileRuns.Expander expander = new QuantileRuns.Expander(countWriter, capacity);

            @Override
            public void process(int index) {
                reader.readAndFree(blocks.get(index), expander);
            }

            @Override
            public void finish() {
                countWriter.finish();
            }
        });
        return sortable.getPartitions();
    }

    /// A partition has whole groups, so one that fits in memory is independent of the others.
    ///
    /// @param isOrdered whether all values are [AggregationSpec.HolisticKind#ORDERED]
    private void sortAndAggregate(List<PartitionBuffer> partitions, boolean isOrdered) {
        PartitionBuffer.sealAll(partitions);
        // Bucketing by group needs as much memory as a selection does.
        long maxBytes = Math.min(
                context.budget().getSortRangeBytes(),
                isOrdered ? context.budget().getSelectionBytes() : Long.MAX_VALUE);
        List<PartitionBuffer> inMemory = new ArrayList<>();
        List<PartitionBuffer> oversized = new ArrayList<>();
        for (PartitionBuffer partition : partitions) {
            if (partition.getSizeInBytes() > 0) {
                (partition.getSizeInBytes() <= maxBytes ? inMemory : oversized).add(partition);
            }
        }
        aggregateInMemory(inMemory, isOrdered);
        aggregateInRanges(oversized);
    }

    private void aggregateInMemory(List<PartitionBuffer> partitions, boolean isOrdered) {
        LongConsumer progress =
                context.createProgressReporter("sorting", PartitionBuffer.sealAndGetTotalBytes(partitions));
        WorkerGroup.forEach(context.budget().threads(), partitions.size(), () -> new WorkerGroup.Worker() {
            private final MsbRadixSorter sorter = new MsbRadixSorter();
            private final HolisticResultWriter results = createResultWriter();
            private final SortedAggregator aggregator = new SortedAggregator(spec, results);
            private final OrderedValueAggregator orderedAggregator =
                    new OrderedValueAggregator(results, ~partitioning.seed());

            @Override
            public void process(int index) {
                partitions.get(index).readAndFreeAll(sorter.data);
                if (isOrdered) {
                    orderedAggregator.aggregate(sorter.data);
                } else {
                    sorter.sort();
                    aggregator.add(sorter);
                    aggregator.flush();
                }
                progress.accept(sorter.data.size);
            }

            @Override
            public void finish() {
                results.finish();
            }
        });
    }

    private void aggregateInRanges(List<PartitionBuffer> partitions) {
        HolisticResultWriter results = createResultWriter();
        SortedAggregator aggregator = new SortedAggregator(spec, results);
        Sequencer sequencer = new Sequencer();
        ExternalSampleSorter.sort(
                partitions,
                context,
                () -> (sorted, rangeIndex) -> sequencer.runInOrder(rangeIndex, () -> aggregator.add(sorted)));
        aggregator.flush();
        results.finish();
    }
}
