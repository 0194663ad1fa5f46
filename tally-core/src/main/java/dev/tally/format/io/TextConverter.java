package dev.tally.format.io;

import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/// Presents a file that is not line-oriented as a stream of UTF-8 lines, which the text scanners read.
public interface TextConverter extends Serializable {
    /// Returns the converted stream, which closes `input`.
    ///
    /// @param localFile the file whose stored bytes `input` yields, for random access; null if there is none
    ConvertedStream convert(InputStream input, @Nullable Path localFile) throws IOException;

    /// Returns the name of the source format, for `--explain`.
    String getFormatName();
}
