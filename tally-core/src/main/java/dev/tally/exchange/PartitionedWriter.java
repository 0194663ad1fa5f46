package dev.tally.exchange;

import dev.tally.memory.MemoryBudget;
import dev.tally.util.DontInline;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import dev.tally.vector.SelectionVector;
import java.util.Arrays;

/// One thread's write-combining partition buffers. Together they fit in the core's private cache; writing each record
/// directly to its partition is several times slower.
public final class PartitionedWriter {
    private static final int TOTAL_BUFFER_BYTES = 768 << 10;

    /// Below this block size, flushing costs more than the cache locality saves.
    private static final int MIN_BLOCK_BYTES = 768;

    private static final byte[] EMPTY = {};

    private final BlockSink sink;
    private final int blockBytes;
    private final byte[][] blocks;
    private final int[] blockSizes;

    public PartitionedWriter(BlockSink sink, int partitions, MemoryBudget budget) {
        this.sink = sink;
        blockBytes = Math.min(Math.max(TOTAL_BUFFER_BYTES / partitions, MIN_BLOCK_BYTES), Math.max(256, (int)
                Math.min(budget.getBlockBytes() / 4, budget.getWriteBufferBytes() / partitions)));
        blocks = new byte[partitions][];
        blockSizes = new int[partitions];
        Arrays.fill(blocks, EMPTY);
    }

    public void add(EncodedRecords records, SelectionVector rows) {
        BytesVector encoded = records.encoder.encoded;
        add(
                encoded.bytes,
                encoded.offsets,
                records.keyLengths,
                encoded.lengths,
                encoded.getMaxRawLength(rows),
                records.partitions,
                rows);
    }

    /// Adds one record per row, whose key and payload are contiguous in the padded array `source`.
    ///
    /// @param maxLength an upper bound on `lengths`
    public void add(
            byte[] source,
            int[] offsets,
            int[] keyLengths,
            int[] lengths,
            int maxLength,
            int[] partitions,
            SelectionVector rows) {
        int[] sizes = blockSizes;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            int partition = partitions[row];
            int length = lengths[row];
            byte[] block = blocks[partition];
            int size = sizes[partition];
            if (size + length > block.length - SwarBytes.PADDING || length >= RecordLayout.LONG_HEADER_MARKER) {
                add(partition, source, offsets[row], keyLengths[row], length);
            } else {
                sizes[partition] =
                        RecordLayout.writeShort(source, offsets[row], keyLengths[row], length, maxLength, block, size);
            }
        }
    }

    /// Adds one record.
    public void add(int partition, byte[] source, int start, int keyLength, int length) {
        int requiredBytes = length + RecordLayout.MAX_HEADER_BYTES;
        if (blockSizes[partition] + requiredBytes > blockBytes) {
            flush(partition);
        }
        if (requiredBytes > blockBytes) {
            PaddedByteBuffer oversizedBlock = new PaddedByteBuffer();
            RecordLayout.append(source, start, keyLength, length, oversizedBlock);
            sink.accept(partition, oversizedBlock.bytes, oversizedBlock.size);
            return;
        }
        if (blocks[partition].length == 0) {
            blocks[partition] = new byte[blockBytes + SwarBytes.PADDING - RecordLayout.SHORT_HEADER_BYTES];
        }
        blockSizes[partition] =
                RecordLayout.write(source, start, keyLength, length, blocks[partition], blockSizes[partition]);
    }

    @DontInline
    private void flush(int partition) {
        if (blockSizes[partition] > 0) {
            sink.accept(partition, blocks[partition], blockSizes[partition]);
            blockSizes[partition] = 0;
        }
    }

    /// Flushes the partial blocks and releases their memory.
    public void finish() {
        for (int partition = 0; partition < blocks.length; partition++) {
            flush(partition);
            blocks[partition] = EMPTY;
        }
    }
}
