package dev.tally.hadoop.protocol;

import dev.tally.concurrent.WorkerGroup;
import dev.tally.exchange.BlockSink;
import dev.tally.filesystem.IoErrors;
import dev.tally.filesystem.StoragePath;
import dev.tally.filesystem.StorageResolver;
import dev.tally.util.PaddedByteBuffer;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.List;

/// A file of blocks, each preceded by its partition number and length.
public final class BlockFile implements BlockSink, Closeable {
    private static final int BUFFER_BYTES = 256 << 10;
    /// Written instead of a partition number at the end, so that a truncated file is detected.
    private static final int END_MARKER = -1;

    private final StoragePath path;
    private final DataOutputStream out;
    private long sizeInBytes;

    public BlockFile(StoragePath path) throws IOException {
        this.path = path;
        out = new DataOutputStream(new BufferedOutputStream(path.createOutputStream(), BUFFER_BYTES));
    }

    public static void readBlocks(StoragePath path, BlockSink sink) {
        PaddedByteBuffer block = new PaddedByteBuffer();
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(path.openInputStream(), BUFFER_BYTES))) {
            for (int partition; (partition = in.readInt()) != END_MARKER; ) {
                WorkerGroup.checkCancelled();
                int length = in.readInt();
                in.readFully(block.ensureCapacity(length), 0, length);
                sink.accept(partition, block.bytes, length);
            }
        } catch (IOException e) {
            throw IoErrors.createReadError(path.path(), e);
        }
    }

    /// Adds the blocks of these files to `sink`, on up to `threadCount` threads.
    public static void readAll(List<String> paths, StorageResolver storages, int threadCount, BlockSink sink) {
        WorkerGroup.forEach(
                threadCount, paths.size(), () -> index -> readBlocks(storages.resolve(paths.get(index)), sink));
    }

    public String getUri() {
        return path.path();
    }

    public synchronized long getSizeInBytes() {
        return sizeInBytes;
    }

    @Override
    public void accept(int partition, byte[] block, int length) {
        writeBlock(partition, block, 0, length);
    }

    public synchronized void writeBlock(int partition, byte[] block, int offset, int length) {
        try {
            out.writeInt(partition);
            out.writeInt(length);
            out.write(block, offset, length);
            sizeInBytes += length;
        } catch (IOException e) {
            throw IoErrors.createWriteError(path.path(), e);
        }
    }

    @Override
    public synchronized void close() throws IOException {
        try (out) {
            out.writeInt(END_MARKER);
        }
    }
}
