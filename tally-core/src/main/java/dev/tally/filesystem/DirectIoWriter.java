package dev.tally.filesystem;

import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/// Appends to a file with double-buffered direct I/O, bypassing the page cache. Output must be synced anyway, and this
/// takes half the time and almost no CPU.
///
/// Writes that the file system rejects for direct I/O, such as the final partial block, use `bufferedChannel`.
final class DirectIoWriter implements Closeable {
    /// Large enough to saturate a disk queue, and a multiple of any required alignment.
    static final int BLOCK_BYTES = 4 << 20;

    private final FileChannel bufferedChannel;
    private final FileChannel directChannel;
    private final ExecutorService executor = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().name("tally-write").daemon().factory());

    @SuppressWarnings("MustBeClosedChecker") // It is closed with the writer.
    private final Arena arena = Arena.ofShared();

    private ByteBuffer currentBlock = arena.allocate(BLOCK_BYTES, BLOCK_BYTES).asByteBuffer();
    private Future<ByteBuffer> pendingWrite = CompletableFuture.completedFuture(
            arena.allocate(BLOCK_BYTES, BLOCK_BYTES).asByteBuffer());
    private long offset;

    /// @param offset the current file size, a multiple of `BLOCK_BYTES`
    DirectIoWriter(Path path, FileChannel bufferedChannel, long offset) {
        this.bufferedChannel = bufferedChannel;
        this.offset = offset;
        directChannel = openDirectChannel(path, bufferedChannel);
    }

    private static FileChannel openDirectChannel(Path path, FileChannel bufferedChannel) {
        try {
            // Referencing this class directly causes a javac warning that cannot be suppressed.
            Object option = Class.forName("com.sun.nio.file.ExtendedOpenOption")
                    .getField("DIRECT")
                    .get(null);
            return FileChannel.open(path, StandardOpenOption.WRITE, (OpenOption) option);
        } catch (IOException | UnsupportedOperationException | ReflectiveOperationException e) {
            return bufferedChannel;
        }
    }

    void write(byte[] bytes, int start, int length) throws IOException {
        for (int copied = 0, copyLength; copied < length; copied += copyLength) {
            copyLength = Math.min(length - copied, currentBlock.remaining());
            currentBlock.put(bytes, start + copied, copyLength);
            if (!currentBlock.hasRemaining()) {
                ByteBuffer fullBlock = currentBlock;
                long blockOffset = offset;
                currentBlock = awaitPendingWrite().clear();
                pendingWrite = executor.submit(() -> writeBlock(fullBlock.flip(), blockOffset));
                offset += BLOCK_BYTES;
            }
        }
    }

    private ByteBuffer writeBlock(ByteBuffer block, long blockOffset) throws IOException {
        try {
            directChannel.write(block, blockOffset);
        } catch (IOException e) {
            // Retry with buffered I/O, which fails again if the error is not specific to direct I/O.
            block.rewind();
        }
        return writeBuffered(block, blockOffset);
    }

    private ByteBuffer writeBuffered(ByteBuffer block, long blockOffset) throws IOException {
        while (block.hasRemaining()) {
            bufferedChannel.write(block, blockOffset + block.position());
        }
        return block;
    }

    private ByteBuffer awaitPendingWrite() throws IOException {
        try {
            return pendingWrite.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }

    @Override
    public void close() throws IOException {
        try (arena;
                directChannel;
                executor) {
            awaitPendingWrite();
            writeBuffered(currentBlock.flip(), offset);
        }
    }
}
