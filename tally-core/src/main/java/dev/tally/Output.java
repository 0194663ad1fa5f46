package dev.tally;

import java.io.OutputStream;
import java.nio.file.Path;
import java.util.function.Consumer;

/// The destination of a job's result rows.
public sealed interface Output {
    /// A file, or a directory of part files if `path` ends in `/` or the job partitions its rows. It is committed
    /// atomically.
    static Output path(String path) {
        return new PathOutput(path);
    }

    /// A file, or a directory of part files if the job partitions its rows.
    static Output path(Path path) {
        return new PathOutput(path.toString());
    }

    /// A stream, which the job flushes and does not close.
    static Output stream(OutputStream stream) {
        return new StreamOutput(stream);
    }

    /// A callback that receives each row in order, from one thread at a time.
    static Output rows(Consumer<Row> consumer) {
        return new CallbackOutput(consumer);
    }

    /// A terminal: the default format is a table, which is truncated if it is long.
    ///
    /// @param columns the terminal width in characters
    /// @param color whether to use ANSI styles
    static Output terminal(OutputStream stream, int columns, boolean color) {
        return new TerminalOutput(stream, columns, color);
    }

    /// See [#path(String)].
    record PathOutput(String path) implements Output {}

    /// See [#stream].
    record StreamOutput(OutputStream stream) implements Output {}

    /// See [#rows].
    record CallbackOutput(Consumer<Row> consumer) implements Output {}

    /// See [#terminal].
    record TerminalOutput(OutputStream stream, int columns, boolean color) implements Output {}
}
