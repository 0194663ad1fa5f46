package dev.tally.memory;

import dev.tally.filesystem.IoErrors;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/// The disk pages of a [SpillablePageStore]. Thread-safe.
final class SpillFile {
    private final Path directory;
    private final int pageBytes;
    private final BooleanSupplier needsEncryption;
    private @Nullable FileChannel channel;
    private volatile @Nullable SpillCipher cipher;

    /// @param needsEncryption is evaluated once, at the first write
    SpillFile(Path directory, int pageBytes, BooleanSupplier needsEncryption) {
        this.directory = directory;
        this.pageBytes = pageBytes;
        this.needsEncryption = needsEncryption;
    }

    void write(int pageIndex, byte[] bytes, int start, int length) {
        try {
            FileChannel file = getChannel();
            SpillCipher pageCipher = cipher;
            ByteBuffer buffer = pageCipher == null
                    ? ByteBuffer.wrap(bytes, start, length).slice()
                    : ByteBuffer.wrap(pageCipher.encrypt(pageIndex, bytes, start, length));
            while (buffer.hasRemaining()) {
                file.write(buffer, (long) pageIndex * pageBytes + buffer.position());
            }
        } catch (IOException e) {
            throw createSpillError(e);
        }
    }

    void read(int pageIndex, byte[] bytes, int start, int length) {
        try {
            ByteBuffer buffer = ByteBuffer.wrap(bytes, start, length).slice();
            while (buffer.hasRemaining()) {
                if (getChannel().read(buffer, (long) pageIndex * pageBytes + buffer.position()) < 0) {
                    throw new EOFException();
                }
            }
        } catch (IOException e) {
            throw createSpillError(e);
        }
        SpillCipher pageCipher = cipher;
        if (pageCipher != null) {
            pageCipher.decrypt(pageIndex, bytes, start, length);
        }
    }

    private RuntimeException createSpillError(IOException cause) {
        return IoErrors.of(
                "cannot spill to " + directory,
                "Choose a directory with more free space with --temp-dir, or give the job more --memory.",
                cause);
    }

    /// Opens the file lazily. Only its owner can read it, and on POSIX it is unlinked at once, so a killed job leaves
    /// no file.
    private synchronized FileChannel getChannel() throws IOException {
        if (channel == null) {
            cipher = needsEncryption.getAsBoolean() ? new SpillCipher() : null;
            channel = FileChannel.open(
                    Files.createTempFile(directory, "tally-", ".spill"),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        }
        return channel;
    }

    synchronized void close() {
        try {
            if (channel != null) {
                channel.close();
            }
        } catch (IOException e) {
            throw IoErrors.of("cannot remove the spill file in " + directory, "", e);
        }
    }
}
