package dev.tally.exec.scan;

import dev.tally.filesystem.FileVersion;
import dev.tally.filesystem.StoragePath;
import dev.tally.format.csv.CsvDialect;
import dev.tally.format.io.CompressionCodec;
import dev.tally.format.io.Encoding;
import dev.tally.format.text.ColumnMapping;
import dev.tally.format.text.FileFormat;
import dev.tally.util.Identifiers;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// An input file with its detected format, which is all that a task needs to read any split of it.
///
/// @param path the path that [StorageResolver#resolve] finds it by; null for what can be read only once
/// @param size its bytes as it is stored, or -1
/// @param dataOffset the offset of its first row in its stream
/// @param firstLine the line at that offset, from 1
/// @param basePosition the position of its first byte in the whole input
/// @param version what each reader of `path` must verify; null for a stream or a private copy
public record SourceFile(
        String name,
        @Nullable String path,
        long size,
        CompressionCodec codec,
        Encoding encoding,
        long dataOffset,
        long firstLine,
        FileFormat format,
        ColumnMapping mapping,
        long basePosition,
        @Nullable FileVersion version)
        implements Serializable {
    /// Opens the stored bytes at `location`, which is the location of `path`.
    public InputStream openStream(StoragePath location) throws IOException {
        return version == null ? location.openInputStream() : version.openStream(location);
    }

    /// Whether a column of the job is a field of Hive text in this file.
    public boolean isHiveField(int column) {
        return format instanceof FileFormat.Delimited delimited
                && delimited.dialect().delimiter().equals(CsvDialect.CONTROL_A)
                && mapping.fieldIndexes().get(column) >= 0;
    }

    public boolean isColumnar() {
        return format instanceof FileFormat.Columnar;
    }

    /// Returns whether reading can start at any offset.
    public boolean isSplittable() {
        return path != null && codec == CompressionCodec.NONE && encoding.isSplittable();
    }

    /// Returns a one-line description of the detected format.
    public String describe() {
        String formatDescription = switch (format) {
            case FileFormat.Delimited(CsvDialect dialect, int fieldCount, String header, boolean _, var _) ->
                dialect.delimiter().isEmpty()
                        ? "whole lines"
                        : fieldCount + (fieldCount == 1 ? " column" : " columns") + " between " + dialect.describe()
                                + (dialect.quote() == CsvDialect.NONE ? ", no quoting" : "")
                                + (header.isEmpty() ? ", no header" : ", header " + Identifiers.quote(header));
            case FileFormat.Words _ -> "words";
            case FileFormat.Columnar columnar ->
                columnar.kind().getDisplayName() + ", " + columnar.rowCount() + " rows";
            case FileFormat.Pattern pattern -> pattern.isWebLog() ? "web log" : "lines matched by the pattern";
            case FileFormat.JsonLines json -> "JSON Lines with " + Identifiers.formatList(json.fields());
        };
        if (isColumnar()) {
            return formatDescription;
        }
        return (codec == CompressionCodec.NONE ? "" : codec.name().toLowerCase(Locale.ROOT) + ", ")
                + (encoding.converter() == null ? "" : encoding.converter().getFormatName() + ", ") + encoding.charset()
                + ", " + formatDescription + ", rows from line " + firstLine;
    }
}
