package dev.tally.filesystem;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/// Writes a new local file: the first `MAX_BUFFERED_BYTES` through the page cache, and the rest with a
/// [DirectIoWriter].
final class LocalFileOutputStream extends OutputStream {
    private static final int MAX_BUFFERED_BYTES = 2 * DirectIoWriter.BLOCK_BYTES;

    private final Path path;
    private final FileChannel channel;
    private int bufferedBytes;
    private @Nullable DirectIoWriter directWriter;

    LocalFileOutputStream(Path path) throws IOException {
        this.path = path;
        channel = FileChannel.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int start, int length) throws IOException {
        int bufferedLength = Math.min(length, MAX_BUFFERED_BYTES - bufferedBytes);
        SpecialFiles.writeFully(channel, bytes, start, bufferedLength);
        bufferedBytes += bufferedLength;
        if (bufferedLength < length) {
            directWriter = directWriter == null ? new DirectIoWriter(path, channel, MAX_BUFFERED_BYTES) : directWriter;
            directWriter.write(bytes, start + bufferedLength, length - bufferedLength);
        }
    }

    @Override
    public void close() throws IOException {
        DirectIoWriter writer = directWriter;
        directWriter = null;
        try (channel) {
            if (writer != null) {
                writer.close();
            }
        }
    }
}
