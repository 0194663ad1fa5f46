package dev.tally;

import java.io.InputStream;
import java.io.Serializable;

/// A source of input rows.
public sealed interface Input {
    /// A file, directory, glob or `hdfs://` path.
    record PathInput(String path) implements Input, Serializable {}

    /// A stream that can be read once. The job reads it to the end and does not close it.
    ///
    /// @param name identifies the stream in messages; its extension selects the format, as for a file
    record StreamInput(String name, InputStream stream) implements Input {}

    /// The result of another job.
    record Nested(Job job) implements Input {}
}
