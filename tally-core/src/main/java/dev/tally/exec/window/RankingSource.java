package dev.tally.exec.window;

import dev.tally.concurrent.Sequencer;
import dev.tally.exchange.PartitionBuffer;
import dev.tally.exchange.VectorSerde;
import dev.tally.exec.BatchConsumer;
import dev.tally.exec.BatchSource;
import dev.tally.exec.ExecutionContext;
import dev.tally.exec.sort.ExternalSampleSorter;
import dev.tally.exec.sort.MsbRadixSorter;
import dev.tally.type.LogicalType;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.MaterializedBatch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/// Emits the rows that a [RankingSpec] retains, in order and with their ranks. Only rank assignment is sequential.
public final class RankingSource implements BatchSource {
    private final RankingSpec spec;
    private final List<LogicalType> types = new ArrayList<>(List.of(LogicalType.NUMBER, LogicalType.NUMBER));
    private final int capacity;
    private final List<PartitionBuffer> partitions;
    private final ExecutionContext resources;
    private final RankState rankState;
    private final Sequencer rankSequencer = new Sequencer();
    private final Sequencer outputSequencer = new Sequencer();

    /// @param rankState the initial state; updated in place to the final state
    public RankingSource(
            RankingSpec spec,
            List<LogicalType> payloadTypes,
            int capacity,
            List<PartitionBuffer> partitions,
            ExecutionContext resources,
            RankState rankState) {
        this.spec = spec;
        this.capacity = capacity;
        this.partitions = partitions;
        this.resources = resources;
        this.rankState = rankState;
        types.addAll(payloadTypes);
    }

    @Override
    public void run(Supplier<BatchConsumer> consumerFactory, boolean ordered) {
        ExternalSampleSorter.sort(partitions, resources, () -> new RankingWorker(consumerFactory.get()));
    }

    private final class RankingWorker implements ExternalSampleSorter.SortedRangeConsumer {
        private final BatchConsumer consumer;
        private final MaterializedBatch batch = new MaterializedBatch(types, capacity);
        private final int[] cursors = new int[capacity];
        private long[] ranks = {};
        private long[] denseRanks = {};
        private long firstPosition;
        private int retainedCount;

        RankingWorker(BatchConsumer consumer) {
            this.consumer = consumer;
        }

        @Override
        public void accept(MsbRadixSorter sorted, int rangeIndex) {
            if (ranks.length < sorted.recordCount) {
                ranks = new long[sorted.recordOffsets.length];
                denseRanks = new long[sorted.recordOffsets.length];
            }
            rankSequencer.runInOrder(rangeIndex, () -> assignRanks(sorted));
            for (int first = 0; first < retainedCount; first += capacity) {
                emitBatch(sorted, first, Math.min(capacity, retainedCount - first));
            }
            outputSequencer.runInOrder(rangeIndex, consumer::emitOutput);
        }

        /// Computes the ranks, and moves the retained records to the front of `sorted`.
        private void assignRanks(MsbRadixSorter sorted) {
            firstPosition = rankState.getRecordCount();
            retainedCount = 0;
            for (int i = 0; i < sorted.recordCount; i++) {
                rankState.addRecord(sorted.data.bytes, sorted.recordOffsets[i]);
                if (spec.isWithinLimit(rankState)) {
                    ranks[retainedCount] = rankState.getRank();
                    denseRanks[retainedCount] = rankState.getDenseRank();
                    sorted.recordOffsets[retainedCount++] = sorted.recordOffsets[i];
                }
            }
        }

        private void emitBatch(MsbRadixSorter sorted, int first, int count) {
            batch.clear();
            for (int row = 0; row < count; row++) {
                cursors[row] =
                        RankingSpec.getPayloadColumnsOffset(sorted.data.bytes, sorted.recordOffsets[first + row]);
                ((DecimalVector) batch.columns[RankingSpec.RANK_COLUMN]).set(row, ranks[first + row], 0);
                ((DecimalVector) batch.columns[RankingSpec.DENSE_RANK_COLUMN]).set(row, denseRanks[first + row], 0);
                batch.positions[row] = firstPosition + first + row;
            }
            for (int column = RankingSpec.FIRST_PAYLOAD_COLUMN; column < types.size(); column++) {
                VectorSerde.read(sorted.data.bytes, cursors, count, batch.columns[column]);
            }
            consumer.accept(batch.selectFirst(count));
        }

        @Override
        public void finish() {
            consumer.finish();
        }
    }
}
