package dev.tally.cli;

import dev.tally.filesystem.SpecialFiles;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;

/// Unbuffered standard input and output that propagate I/O errors. They use channels, because closing a channel
/// unblocks a thread that is waiting on an empty or full pipe.
final class StandardStreams {
    private final FileChannel in = new FileInputStream(FileDescriptor.in).getChannel();
    private final FileChannel out = new FileOutputStream(FileDescriptor.out).getChannel();

    InputStream openInput() {
        return SpecialFiles.newInputStream(in);
    }

    OutputStream openOutput() {
        return SpecialFiles.newOutputStream(out);
    }

    void close() {
        try {
            in.close();
            out.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
