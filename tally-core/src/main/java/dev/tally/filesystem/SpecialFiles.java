package dev.tally.filesystem;

import dev.tally.util.BulkInputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/// I/O on pipes, devices and open file descriptors. It uses channels, because only those can be interrupted while
/// blocked on an empty or full pipe.
public final class SpecialFiles {
    /// A channel copies through a native buffer of the request's size, which it caches per thread.
    private static final int MAX_TRANSFER_BYTES = 256 << 10;

    private static final int MAX_SYMBOLIC_LINKS = 40;

    private SpecialFiles() {}

    static InputStream openInput(Path path) throws IOException {
        return newInputStream(openInterruptibly(path, StandardOpenOption.READ));
    }

    /// Opens the existing `path` for writing, or returns null if it is a regular file.
    static @Nullable OutputStream openOutput(Path path) throws IOException {
        Path descriptor = findDescriptorPath(path);
        if (descriptor == null) {
            return Files.isRegularFile(path)
                    ? null
                    : newOutputStream(openInterruptibly(path, StandardOpenOption.APPEND));
        }
        // Reopening the file would create a second file position, and writes at one could overwrite those at the other.
        return switch (String.valueOf(descriptor.getFileName())) {
            case "stdout", "1" -> newNonClosingStream(FileDescriptor.out);
            case "stderr", "2" -> newNonClosingStream(FileDescriptor.err);
            default -> {
                // Linux would reopen any descriptor for writing, even one that the JVM loads classes from.
                if (!Files.getPosixFilePermissions(descriptor, LinkOption.NOFOLLOW_LINKS)
                        .contains(PosixFilePermission.OWNER_WRITE)) {
                    throw new IOException("it is not open for writing");
                }
                yield newOutputStream(openInterruptibly(descriptor, StandardOpenOption.APPEND));
            }
        };
    }

    /// Returns the file descriptor path that `path` is or links to, or null.
    private static @Nullable Path findDescriptorPath(Path path) throws IOException {
        Path current = path.toAbsolutePath();
        for (int linkCount = 0; linkCount < MAX_SYMBOLIC_LINKS; linkCount++) {
            Path name = current.normalize();
            if (name.startsWith("/dev/fd")
                    || name.startsWith("/proc/self/fd")
                    || name.startsWith("/dev/stdout")
                    || name.startsWith("/dev/stderr")) {
                return name;
            }
            if (!Files.isSymbolicLink(current)) {
                break;
            }
            current = current.resolveSibling(Files.readSymbolicLink(current));
        }
        return null;
    }

    /// Opening a named pipe blocks uninterruptibly until its other end is opened, so a separate thread does it.
    private static FileChannel openInterruptibly(Path path, StandardOpenOption mode) throws IOException {
        CompletableFuture<FileChannel> opened = new CompletableFuture<>();
        Thread.ofPlatform().name("tally-open").daemon().start(() -> {
            try {
                opened.complete(FileChannel.open(path, mode));
            } catch (IOException | RuntimeException e) {
                opened.completeExceptionally(e);
            }
        });
        try {
            return opened.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
        } catch (InterruptedException e) {
            var _ = opened.thenAccept(IoErrors::closeQuietly);
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }

    /// Unlike the JDK's channel stream, this never queries the position, which a pipe does not support.
    public static InputStream newInputStream(FileChannel channel) {
        return new BulkInputStream() {
            @Override
            public int read(byte[] bytes, int start, int length) throws IOException {
                return channel.read(ByteBuffer.wrap(bytes, start, Math.min(length, MAX_TRANSFER_BYTES)));
            }

            @Override
            public void close() throws IOException {
                channel.close();
            }
        };
    }

    public static OutputStream newOutputStream(FileChannel channel) {
        return new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int start, int length) throws IOException {
                writeFully(channel, bytes, start, length);
            }

            @Override
            public void close() throws IOException {
                channel.close();
            }
        };
    }

    static void writeFully(FileChannel channel, byte[] bytes, int start, int length) throws IOException {
        for (int bytesWritten = 0; bytesWritten < length; ) {
            bytesWritten += channel.write(
                    ByteBuffer.wrap(bytes, start + bytesWritten, Math.min(length - bytesWritten, MAX_TRANSFER_BYTES)));
        }
    }

    private static OutputStream newNonClosingStream(FileDescriptor descriptor) {
        return new FileOutputStream(descriptor) {
            @Override
            public void close() {
                // The rest of the process still writes to it.
            }
        };
    }
}
