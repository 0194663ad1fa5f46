package dev.tally.cli;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.ClosedChannelException;
import org.jspecify.annotations.Nullable;

/// Standard output that records its own write error: a broken pipe here is not a failure, unlike one on a cluster
/// connection.
final class ErrorTrackingOutputStream extends OutputStream {
    private final OutputStream out;
    private final StderrReporter reporter;
    private volatile @Nullable String errorMessage;

    ErrorTrackingOutputStream(OutputStream out, StderrReporter reporter) {
        this.out = out;
        this.reporter = reporter;
    }

    /// Returns the message of the failed write, or null if none failed.
    @Nullable
    String getErrorMessage() {
        return errorMessage;
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        reporter.beforeOutput();
        try {
            out.write(bytes, offset, length);
        } catch (IOException e) {
            // A run that fails for another reason interrupts its writer, which closes the channel.
            if (!(e instanceof ClosedChannelException)) {
                errorMessage = String.valueOf(e.getMessage());
            }
            throw e;
        }
    }
}
