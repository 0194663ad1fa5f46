package dev.tally.format.sniff;

import dev.tally.format.io.CompressionCodec;
import dev.tally.format.io.Encoding;
import dev.tally.format.io.InputFile;
import java.util.List;

/// Everything inferred from one file's sample.
///
/// @param dataOffset the offset of the first row in the decompressed stream
/// @param isEntireFile whether the sample contains the entire file
/// @param isEmpty whether the file has neither a header nor a row
/// @param warnings warnings about inferred settings
public record SniffResult(
        InputFile file,
        CompressionCodec codec,
        Encoding encoding,
        FileSchema schema,
        long dataOffset,
        boolean isEntireFile,
        boolean isEmpty,
        FormatStatistics statistics,
        List<String> warnings) {}
