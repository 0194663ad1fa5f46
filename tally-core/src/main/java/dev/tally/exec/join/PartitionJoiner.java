package dev.tally.exec.join;

import dev.tally.concurrent.WorkerGroup;
import dev.tally.exchange.Exchange;
import dev.tally.exchange.PartitionBuffer;
import dev.tally.exchange.RecordDecoder;
import dev.tally.exec.BatchConsumer;
import dev.tally.exec.ExecutionContext;
import dev.tally.exec.aggregate.HashPartitioning;
import dev.tally.type.LogicalType;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.vector.BytesVector;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/// Joins pairs of hash partitions on one thread, in bounded memory.
///
/// A right partition that exceeds the budget is repartitioned by another hash. Where that does not help, because one
/// key has most of its rows, it is loaded as several tables, and the left partition is read once for each.
public final class PartitionJoiner {
    private static final int MAX_FAN_OUT = 64;

    private final JoinSpec spec;
    private final int capacity;
    private final ExecutionContext resources;
    private final RecordDecoder leftDecoder;
    private final JoinColumns leftColumns;
    private final JoinProbe probe;

    private final PaddedByteBuffer block = new PaddedByteBuffer();
    /// The index, in the current left block, of the next batch's first row.
    private int stateOffset;

    public PartitionJoiner(JoinSpec spec, int capacity, ExecutionContext resources, BatchConsumer downstream) {
        this.spec = spec;
        this.capacity = capacity;
        this.resources = resources;
        leftDecoder = new RecordDecoder(JoinSpec.getRecordTypes(spec.leftTypes()), capacity);
        leftColumns = (channel, _) -> leftDecoder.getColumns()[JoinSpec.FIRST_COLUMN_CHANNEL + channel];
        probe = new JoinProbe(spec, buildTable(List.of()), capacity, downstream);
    }

    /// Also frees `blocks`.
    private JoinTable buildTable(List<Long> blocks) {
        JoinTable table = new JoinTableBuilder(spec, List.of(blocks), resources.store())
                .build(ThreadLocalRandom.current().nextLong(), 1);
        blocks.forEach(resources.store()::freeBlock);
        return table;
    }

    public JoinStatistics getStatistics() {
        return probe.finish();
    }

    /// Joins and frees both partitions, which have the index `partitionIndex` in `hashing`.
    public void join(PartitionBuffer left, PartitionBuffer right, HashPartitioning hashing, int partitionIndex) {
        probe.setCountsCopies(partitionIndex == 0);
        join(left, right, hashing);
    }

    private void join(PartitionBuffer left, PartitionBuffer right, HashPartitioning hashing) {
        long tableCount = right.getBlockCount() <= 1
                ? 1
                : Math.ceilDiv(estimateTableBytes(right), resources.budget().getHashTableBytes());
        if (tableCount == 1) {
            joinInPasses(left, right, 1);
            return;
        }
        int maxFanOut =
                Math.clamp(resources.budget().getFanOut() / resources.budget().threads(), 2, MAX_FAN_OUT);
        HashPartitioning next = hashing.reseed(Math.clamp(2 * tableCount, 2, maxFanOut));
        long rightBytes = right.getSizeInBytes();
        List<PartitionBuffer> rightParts = repartition(right, spec.rightTypes(), next);
        List<PartitionBuffer> leftParts = repartition(left, spec.leftTypes(), next);
        for (int index = 0; index < next.partitionCount(); index++) {
            PartitionBuffer rightPart = rightParts.get(index);
            if (rightPart.getSizeInBytes() > rightBytes / 10 * 9) {
                joinInPasses(leftParts.get(index), rightPart, tableCount);
            } else {
                join(leftParts.get(index), rightPart, next);
            }
        }
    }

    /// Extrapolates the row count from the first block.
    private long estimateTableBytes(PartitionBuffer right) {
        loadBlock(right, 0, false);
        long rowCount = right.getSizeInBytes() * JoinTableBuilder.countRecords(block) / block.size;
        return JoinSpec.estimateTableBytes(right.getSizeInBytes(), rowCount);
    }

    private List<PartitionBuffer> repartition(
            PartitionBuffer partition, List<LogicalType> columnTypes, HashPartitioning hashing) {
        Exchange parts = resources.createExchange(hashing.partitionCount());
        HashRecordWriter writer =
                new HashRecordWriter(hashing, KeyRouting.BY_HASH, parts, capacity, resources.budget());
        RecordDecoder decoder = new RecordDecoder(JoinSpec.getRecordTypes(columnTypes), capacity);
        for (int index = 0; index < partition.getBlockCount(); index++) {
            loadBlock(partition, index, true);
            decoder.decode(block, rows -> {
                writer.startRecords(rows).add(decoder.getKeys(), rows);
                writer.writeRecords(decoder.getColumns(), rows);
            });
        }
        writer.finish();
        PartitionBuffer.sealAll(parts.getPartitions());
        return parts.getPartitions();
    }

    private void joinInPasses(PartitionBuffer left, PartitionBuffer right, long passCount) {
        int blocksPerPass = (int) Math.max(1, Math.ceilDiv(right.getBlockCount(), passCount));
        Map<Integer, byte[]> matchStates = new HashMap<>();
        List<Long> blocks = PartitionBuffer.listBlocks(List.of(right));
        int endBlock = 0;
        do {
            int firstBlock = endBlock;
            endBlock = Math.min(blocks.size(), firstBlock + blocksPerPass);
            probe.setTable(buildTable(blocks.subList(firstBlock, endBlock)));
            if (firstBlock == 0 && endBlock == blocks.size()) {
                probeLeftOnce(left);
            } else {
                probeLeft(left, matchStates, endBlock == blocks.size());
            }
            probe.emitUnmatchedRightRows();
        } while (endBlock < blocks.size());
    }

    private void probeLeftOnce(PartitionBuffer left) {
        for (int index = 0; index < left.getBlockCount(); index++) {
            loadBlock(left, index, true);
            leftDecoder.decode(block, rows -> probe.probe(getLeftKeys(), leftColumns, rows));
        }
    }

    private void loadBlock(PartitionBuffer partition, int index, boolean shouldFree) {
        WorkerGroup.checkCancelled();
        block.size = 0;
        resources.store().read(partition.getBlockHandle(index), block);
        if (shouldFree) {
            resources.store().freeBlock(partition.getBlockHandle(index));
        }
    }

    private BytesVector getLeftKeys() {
        return (BytesVector) leftDecoder.getColumns()[JoinSpec.KEY_CHANNEL];
    }

    private void probeLeft(PartitionBuffer left, Map<Integer, byte[]> matchStates, boolean isLastPass) {
        for (int index = 0; index < left.getBlockCount(); index++) {
            loadBlock(left, index, isLastPass);
            byte[] states = matchStates.containsKey(index)
                    ? matchStates.get(index)
                    : new byte[JoinTableBuilder.countRecords(block)];
            if (!isLastPass) {
                matchStates.put(index, states);
            }
            stateOffset = 0;
            leftDecoder.decode(block, rows -> {
                probe.probe(getLeftKeys(), leftColumns, rows, states, stateOffset, isLastPass);
                stateOffset += rows.count;
            });
        }
    }
}
