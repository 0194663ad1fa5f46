package dev.tally.exec.sort;

import dev.tally.exchange.BlockSink;
import dev.tally.exchange.EncodedRecords;
import dev.tally.exchange.PartitionedWriter;
import dev.tally.exchange.RecordBlock;
import dev.tally.exchange.RecordLayout;
import dev.tally.memory.MemoryBudget;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.vector.BytesVector;
import dev.tally.vector.MaterializedBatch;
import dev.tally.vector.RowBatch;
import dev.tally.vector.SelectionVector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Writes records to their key ranges. Each thread has its own instance.
public final class RangePartitionWriter {
    private final BlockSink sink;
    private final MemoryBudget budget;
    private RangePartitioner partitioner;
    private PartitionedWriter writer;

    /// Receives the records until it has chosen the ranges.
    private @Nullable RangeSampler sampler;

    private final long[] prefixes = new long[RowBatch.DEFAULT_CAPACITY];

    /// A batch without columns, which provides the selection vector for the records of a block.
    private final RowBatch selectionBatch = new MaterializedBatch(List.of(), RowBatch.DEFAULT_CAPACITY);

    private final RecordBlock blockRecords = new RecordBlock(RowBatch.DEFAULT_CAPACITY);
    private final int[] rangeIndexes = new int[RowBatch.DEFAULT_CAPACITY];

    public RangePartitionWriter(RangePartitioner partitioner, BlockSink sink, MemoryBudget budget) {
        this.partitioner = partitioner;
        this.sink = sink;
        this.budget = budget;
        writer = new PartitionedWriter(sink, partitioner.getRangeCount(), budget);
    }

    public RangePartitionWriter(RangeSampler sampler, BlockSink sink, MemoryBudget budget) {
        this(RangePartitioner.SINGLE_RANGE, sink, budget);
        this.sampler = sampler;
        writer = new PartitionedWriter(sampler, 1, budget);
    }

    private void endSampling(RangeSampler completed) {
        sampler = null;
        writer.finish();
        partitioner = completed.getOrCreatePartitioner();
        writer = new PartitionedWriter(sink, partitioner.getRangeCount(), budget);
        // The caller's records may be in blockRecords.
        RecordBlock sampleRecords = new RecordBlock(RowBatch.DEFAULT_CAPACITY);
        for (PaddedByteBuffer block; (block = completed.pollBlock()) != null; ) {
            addBlock(block, sampleRecords);
        }
    }

    public void add(EncodedRecords records, SelectionVector rows) {
        BytesVector encoded = records.encoder.encoded;
        if (sampler != null && !sampler.needsRecords(encoded.getMaxRawLength(rows))) {
            endSampling(sampler);
        }
        partitioner.findRanges(encoded.bytes, encoded.offsets, records.keyLengths, rows, prefixes, records.partitions);
        writer.add(records, rows);
    }

    /// Adds the records of a block.
    public void add(PaddedByteBuffer block) {
        addBlock(block, blockRecords);
    }

    private void addBlock(PaddedByteBuffer block, RecordBlock scratch) {
        byte[] bytes = block.bytes;
        int[] starts = scratch.starts;
        int[] keyLengths = scratch.keyLengths;
        int[] lengths = scratch.lengths;
        for (int record = 0; record < block.size; ) {
            int count = 0;
            int maxLength = 0;
            for (; count < RowBatch.DEFAULT_CAPACITY && record < block.size; count++) {
                starts[count] = RecordLayout.getKeyOffset(bytes, record);
                keyLengths[count] = RecordLayout.getKeyLength(bytes, record);
                record = RecordLayout.getEndOffset(bytes, record);
                lengths[count] = record - starts[count];
                maxLength = Math.max(maxLength, lengths[count]);
            }
            scratch.recordCount = count;
            scratch.maxLength = maxLength;
            add(bytes, scratch);
        }
    }

    /// Adds the records that `records` locates in `bytes`.
    void add(byte[] bytes, RecordBlock records) {
        if (sampler != null && !sampler.needsRecords(records.maxLength)) {
            endSampling(sampler);
        }
        SelectionVector rows = selectionBatch.selectFirst(records.recordCount);
        partitioner.findRanges(bytes, records.starts, records.keyLengths, rows, prefixes, rangeIndexes);
        writer.add(bytes, records.starts, records.keyLengths, records.lengths, records.maxLength, rangeIndexes, rows);
    }

    public void finish() {
        if (sampler != null) {
            endSampling(sampler);
        }
        writer.finish();
    }
}
