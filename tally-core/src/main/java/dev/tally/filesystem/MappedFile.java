package dev.tally.filesystem;

import dev.tally.util.SwarBytes;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/// A memory-mapped local file. Copying from the mapping takes about two thirds of the time of `read`.
final class MappedFile implements Storage.RandomAccessInput {
    /// Below this, mapping and unmapping cost more than they save.
    private static final long MIN_MAPPED_BYTES = 16 << 20;

    private final FileChannel channel;
    private final long size;
    private @Nullable Arena arena;
    private @Nullable MemorySegment mapped;

    @SuppressWarnings("MustBeClosedChecker") // The arena is closed with the file.
    MappedFile(Path path, long size) throws IOException {
        this.size = size;
        channel = FileChannel.open(path);
        if (size >= MIN_MAPPED_BYTES && channel.size() >= size) {
            arena = Arena.ofShared();
            mapped = channel.map(FileChannel.MapMode.READ_ONLY, 0, size, arena);
        }
    }

    @Override
    public void read(long offset, byte[] target, int targetOffset, int length) throws IOException {
        if (mapped == null) {
            ByteBuffer buffer = ByteBuffer.wrap(target, targetOffset, length);
            while (buffer.hasRemaining()) {
                if (channel.read(buffer, offset + buffer.position() - targetOffset) < 0) {
                    throw createTruncationError();
                }
            }
            return;
        }
        try {
            copy(
                    mapped.asSlice(offset, length).asByteBuffer().order(ByteOrder.LITTLE_ENDIAN),
                    target,
                    targetOffset,
                    length);
            // After truncation, the rest of the last page reads as zeros, and the JVM may report a fault on
            // a later page asynchronously.
            if (channel.size() < size) {
                throw createTruncationError();
            }
        } catch (InternalError e) {
            throw createTruncationError();
        }
    }

    @Override
    public ByteBuffer map(long offset, int length) throws IOException {
        return channel.map(FileChannel.MapMode.READ_ONLY, offset, length);
    }

    /// A loop is as fast as the JDK's bulk copy, which crashes the JVM on Arm if the file is truncated concurrently.
    private static void copy(ByteBuffer source, byte[] target, int targetOffset, int length) {
        int alignedLength = length & -Long.BYTES;
        for (int i = 0; i < alignedLength; i += Long.BYTES) {
            SwarBytes.putLong(target, targetOffset + i, source.getLong(i));
        }
        for (int i = alignedLength; i < length; i++) {
            target[targetOffset + i] = source.get(i);
        }
    }

    static IOException createTruncationError() {
        return new IOException("it shrank while it was being read");
    }

    @Override
    public void close() throws IOException {
        if (arena != null) {
            arena.close();
        }
        channel.close();
    }
}
