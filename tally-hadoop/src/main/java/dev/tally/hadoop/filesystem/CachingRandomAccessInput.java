package dev.tally.hadoop.filesystem;

import dev.tally.filesystem.Storage;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import org.apache.hadoop.fs.FSDataInputStream;
import org.jspecify.annotations.Nullable;

/// Reads a remote file through an LRU cache of blocks. Each positional read is a DataNode request, which would cost
/// more than scanning one chunk. Threads read nearby offsets, so they share the cached blocks.
final class CachingRandomAccessInput implements Storage.RandomAccessInput {
    private static final int BLOCK_BYTES = 2 << 20;
    private static final int MAX_CACHED_BLOCKS = 4;

    private final FSDataInputStream in;
    private final long size;
    private final HadoopUser user;
    private final SequencedMap<Long, CachedBlock> lruCache = new LinkedHashMap<>();

    CachingRandomAccessInput(FSDataInputStream in, long size, HadoopUser user) {
        this.in = in;
        this.size = size;
        this.user = user;
    }

    @Override
    public void read(long offset, byte[] target, int targetOffset, int length) throws IOException {
        if (offset + length > size) {
            // A caller that reads a single chunk passes no file size, and bypasses the cache.
            var _ = readRemote(offset, target, targetOffset, length);
            return;
        }
        for (int bytesCopied = 0; bytesCopied < length; ) {
            int blockOffset = (int) ((offset + bytesCopied) % BLOCK_BYTES);
            int count = Math.min(length - bytesCopied, BLOCK_BYTES - blockOffset);
            System.arraycopy(
                    getBlock(offset + bytesCopied - blockOffset).getBytes(),
                    blockOffset,
                    target,
                    targetOffset + bytesCopied,
                    count);
            bytesCopied += count;
        }
    }

    private byte[] readRemote(long offset, byte[] target, int targetOffset, int length) throws IOException {
        return user.doAs(() -> {
            in.readFully(offset, target, targetOffset, length);
            return target;
        });
    }

    private synchronized CachedBlock getBlock(long start) {
        CachedBlock block = lruCache.computeIfAbsent(start, CachedBlock::new);
        lruCache.putLast(start, block);
        if (lruCache.size() > MAX_CACHED_BLOCKS) {
            lruCache.pollFirstEntry();
        }
        return block;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    private final class CachedBlock {
        private final long start;
        private byte @Nullable [] bytes;

        CachedBlock(long start) {
            this.start = start;
        }

        synchronized byte[] getBytes() throws IOException {
            if (bytes == null) {
                int length = (int) Math.min(BLOCK_BYTES, size - start);
                bytes = readRemote(start, new byte[length], 0, length);
            }
            return bytes;
        }
    }
}
