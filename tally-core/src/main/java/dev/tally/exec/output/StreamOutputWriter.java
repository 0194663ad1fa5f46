package dev.tally.exec.output;

import dev.tally.Output;
import dev.tally.filesystem.IoErrors;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/// Writes all rows to one file or stream.
public final class StreamOutputWriter implements OutputWriter {
    private final String displayName;
    private final OutputStream out;
    private final FormattedFileWriter fileWriter;

    /// @param out closed by [#finish] or [#close]
    public StreamOutputWriter(
            String displayName, OutputSchema schema, OutputStream out, Output.@Nullable TerminalOutput terminal) {
        this.displayName = displayName;
        this.out = out;
        try {
            fileWriter = new FormattedFileWriter(schema, out, terminal);
        } catch (IOException e) {
            close();
            throw IoErrors.createWriteError(displayName, e);
        }
    }

    /// Wraps the caller's `stream` so that `close` only flushes it.
    public static OutputStream shieldFromClose(OutputStream stream) {
        return new FilterOutputStream(stream) {
            @Override
            public void write(byte[] bytes, int start, int length) throws IOException {
                out.write(bytes, start, length);
            }

            @Override
            public void close() throws IOException {
                flush();
            }
        };
    }

    @Override
    public void write(String partitionPath, byte[] bytes, int start, int end) {
        try {
            fileWriter.write(partitionPath, bytes, start, end);
        } catch (IOException e) {
            throw IoErrors.createWriteError(displayName, e);
        }
    }

    @Override
    public void processWrittenRows() {
        try {
            fileWriter.processWrittenRows();
        } catch (IOException e) {
            throw IoErrors.createWriteError(displayName, e);
        }
    }

    @Override
    public void finish() {
        try {
            fileWriter.finish();
        } catch (IOException e) {
            throw IoErrors.createWriteError(displayName, e);
        }
    }

    @Override
    public void close() {
        IoErrors.closeQuietly(out);
    }
}
