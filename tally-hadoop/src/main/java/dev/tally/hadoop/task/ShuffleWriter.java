package dev.tally.hadoop.task;

import dev.tally.exchange.BlockSink;
import dev.tally.memory.MemoryBudget;
import dev.tally.util.PaddedByteBuffer;
import java.util.HashMap;
import java.util.Map;

/// Joins the small blocks of each shuffle key into larger ones, which compress better and are fewer for Hadoop to sort,
/// and encodes them with [ShuffleBlockCodec].
final class ShuffleWriter implements BlockSink {
    private final BlockSink out;
    private final boolean allowsCompression;
    private final int maxBlockBytes;
    private final long maxPendingBytes;
    private final Map<Integer, PaddedByteBuffer> pendingBlocks = new HashMap<>();
    private final ThreadLocal<ShuffleBlockCodec> codecs = ThreadLocal.withInitial(ShuffleBlockCodec::new);
    private long pendingBytes;

    ShuffleWriter(MemoryBudget budget, boolean allowsCompression, BlockSink out) {
        this.out = out;
        this.allowsCompression = allowsCompression;
        maxBlockBytes = budget.getBlockBytes();
        maxPendingBytes = budget.memory() / 32;
    }

    @Override
    public void accept(int key, byte[] block, int length) {
        writeBlocks(append(key, block, length));
    }

    /// Returns the blocks that are due, by key. The caller compresses them without holding the lock.
    private synchronized Map<Integer, PaddedByteBuffer> append(int key, byte[] block, int length) {
        Map<Integer, PaddedByteBuffer> dueBlocks = Map.of();
        PaddedByteBuffer pending = pendingBlocks.get(key);
        if (pendingBytes > maxPendingBytes) {
            dueBlocks = removeAll();
        } else if (pending != null && pending.size + length > maxBlockBytes) {
            pendingBytes -= pending.size;
            dueBlocks = Map.of(key, pending);
            PaddedByteBuffer next = new PaddedByteBuffer();
            next.ensureCapacity(maxBlockBytes);
            pendingBlocks.put(key, next);
        }
        pendingBlocks.computeIfAbsent(key, _ -> new PaddedByteBuffer()).add(block, 0, length);
        pendingBytes += length;
        return dueBlocks;
    }

    private synchronized Map<Integer, PaddedByteBuffer> removeAll() {
        Map<Integer, PaddedByteBuffer> blocks = Map.copyOf(pendingBlocks);
        pendingBlocks.clear();
        pendingBytes = 0;
        return blocks;
    }

    private void writeBlocks(Map<Integer, PaddedByteBuffer> blocks) {
        blocks.forEach((key, block) -> {
            PaddedByteBuffer encoded = codecs.get().encode(block.bytes, block.size, allowsCompression);
            out.accept(key, encoded.bytes, encoded.size);
        });
    }

    void finish() {
        writeBlocks(removeAll());
        codecs.remove();
    }
}
