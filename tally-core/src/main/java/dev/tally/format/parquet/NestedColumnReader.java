package dev.tally.format.parquet;

import dev.hardwood.HardwoodContext;
import dev.hardwood.metadata.CompressionCodec;
import dev.hardwood.metadata.ParsedFooter;
import dev.hardwood.reader.ColumnReaders;
import dev.hardwood.reader.ParquetFileReader;
import dev.hardwood.reader.RowGroupPredicate;
import dev.hardwood.schema.ColumnProjection;
import dev.hardwood.schema.ColumnSchema;
import dev.hardwood.schema.FileSchema;
import dev.tally.filesystem.IoErrors;
import dev.tally.format.columnar.ColumnarInput;
import dev.tally.format.columnar.ColumnarReader;
import dev.tally.util.Identifiers;
import dev.tally.vector.RowBatch;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/// Opens Hardwood's readers of the leaf columns of lists and maps, which decompress pages on their own threads.
final class NestedColumnReader implements Closeable {
    /// Hardwood hands each batch from one thread to another, so its batches are longer than vectors.
    private static final int MAX_BATCH_ROWS = 16 * RowBatch.DEFAULT_CAPACITY;

    private static final long TARGET_BATCH_BYTES = 1 << 20;

    private final ColumnarInput input;
    private final FileSchema schema;
    private final HardwoodContext context;
    private final ParquetFileReader fileReader;

    /// Hardwood selects columns by their dotted paths, so it cannot read these.
    private final Set<String> duplicatePaths = new HashSet<>();

    NestedColumnReader(ColumnarInput input, ParsedFooter footer, FileSchema schema, int threadCount)
            throws IOException {
        this.input = input;
        this.schema = schema;
        Set<String> paths = new HashSet<>();
        for (ColumnSchema column : schema.getColumns()) {
            if (!paths.add(column.fieldPath().toString())) {
                duplicatePaths.add(column.fieldPath().toString());
            }
        }
        context = HardwoodContext.builder()
                .threads(threadCount)
                .metadataSource(_ -> footer)
                .build();
        try {
            replaceLz4Decompressor(footer);
            fileReader = ParquetFileReader.open(new HardwoodInput(input), context);
        } catch (IOException | RuntimeException e) {
            IoErrors.closeQuietly(context);
            throw e;
        }
    }

    private void replaceLz4Decompressor(ParsedFooter footer) {
        boolean hasLegacyLz4 = footer.metaData().rowGroups().stream()
                .flatMap(rowGroup -> rowGroup.columns().stream())
                .anyMatch(chunk -> chunk.metaData().codec() == CompressionCodec.LZ4);
        try {
            if (hasLegacyLz4) {
                LegacyLz4Decompressor.installIn(context);
            }
        } catch (ReflectiveOperationException _) {
            throw input.createUnsupportedError("has lists or maps with the deprecated codec LZ4");
        }
    }

    /// @param leaves the indexes of the columns
    /// @param decodedBytes the estimated size of their values in `rowGroup`
    ColumnReaders openReaders(ColumnarReader.RowGroup rowGroup, List<Integer> leaves, long decodedBytes)
            throws IOException {
        List<String> paths = new ArrayList<>();
        for (int leaf : leaves) {
            String path = schema.getColumn(leaf).fieldPath().toString();
            if (duplicatePaths.contains(path)) {
                throw input.createUnsupportedError("has more than one column " + Identifiers.quote(path));
            }
            paths.add(path);
        }
        return fileReader
                .buildColumnReaders(ColumnProjection.columns(paths.toArray(new String[0])))
                .filter(RowGroupPredicate.byteRange(rowGroup.offset(), rowGroup.offset() + rowGroup.byteCount()))
                .batchSize(Math.clamp(
                        rowGroup.rowCount() * TARGET_BATCH_BYTES / Math.max(1, decodedBytes), 1, MAX_BATCH_ROWS))
                .build();
    }

    @Override
    public void close() throws IOException {
        try (context) {
            fileReader.close();
        }
    }
}
