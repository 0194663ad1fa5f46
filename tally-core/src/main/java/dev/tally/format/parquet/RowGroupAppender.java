package dev.tally.format.parquet;

import dev.hardwood.internal.metadata.SchemaElements;
import dev.hardwood.internal.thrift.FileMetaDataWriter;
import dev.hardwood.internal.thrift.RowGroupReader;
import dev.hardwood.internal.thrift.ThriftCompactReader;
import dev.hardwood.internal.thrift.ThriftCompactWriter;
import dev.hardwood.metadata.ColumnChunk;
import dev.hardwood.metadata.ColumnMetaData;
import dev.hardwood.metadata.ColumnOrder;
import dev.hardwood.metadata.FileMetaData;
import dev.hardwood.metadata.RowGroup;
import dev.hardwood.schema.FileSchema;
import dev.tally.format.columnar.ColumnarWriter;
import dev.tally.util.SwarBytes;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/// Writes the row groups that [ParquetWriter] encoded as one file.
final class RowGroupAppender implements ColumnarWriter.FileAssembler {
    private static final byte[] MAGIC = "PAR1".getBytes(StandardCharsets.US_ASCII);
    private static final int FORMAT_VERSION = 1;

    /// Readers ignore the statistics of strings unless they can parse this. It has no release number, so that the
    /// bytes are the same in each release.
    private static final String CREATED_BY = "tally version 1 (build 1)";

    private final OutputStream output;
    private final FileSchema schema;
    private final List<RowGroup> rowGroups = new ArrayList<>();
    private long position;
    private long rowCount;

    RowGroupAppender(OutputStream output, FileSchema schema) {
        this.output = output;
        this.schema = schema;
    }

    @Override
    public void appendRowGroup(byte[] bytes, int start, int end) throws IOException {
        ensureStarted();
        int chunkBytes = SwarBytes.getInt(bytes, end - Integer.BYTES);
        RowGroup rowGroup = RowGroupReader.read(
                new ThriftCompactReader(ByteBuffer.wrap(bytes).slice(start + chunkBytes, end - start - chunkBytes)));
        List<ColumnChunk> chunks = new ArrayList<>();
        for (ColumnChunk chunk : rowGroup.columns()) {
            chunks.add(relocateChunk(chunk.metaData(), position));
        }
        output.write(bytes, start, chunkBytes);
        position += chunkBytes;
        rowGroups.add(new RowGroup(chunks, rowGroup.totalByteSize(), rowGroup.numRows()));
        rowCount += rowGroup.numRows();
    }

    private void ensureStarted() throws IOException {
        if (position == 0) {
            output.write(MAGIC);
            position = MAGIC.length;
        }
    }

    @Override
    public void finish() throws IOException {
        ensureStarted();
        var thrift = new ThriftCompactWriter();
        FileMetaDataWriter.write(
                thrift,
                new FileMetaData(
                        FORMAT_VERSION,
                        SchemaElements.fromSchema(schema),
                        rowCount,
                        rowGroups,
                        Map.of(),
                        CREATED_BY,
                        Collections.nCopies(schema.getColumnCount(), ColumnOrder.TYPE_DEFINED_ORDER)));
        byte[] footer = thrift.toByteArray();
        output.write(footer);
        output.write(ByteBuffer.allocate(Integer.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(footer.length)
                .array());
        output.write(MAGIC);
    }

    private static ColumnChunk relocateChunk(ColumnMetaData chunk, long distance) {
        Long dictionaryOffset = chunk.dictionaryPageOffset();
        var relocated = new ColumnMetaData(
                chunk.type(),
                chunk.encodings(),
                chunk.pathInSchema(),
                chunk.codec(),
                chunk.numValues(),
                chunk.totalUncompressedSize(),
                chunk.totalCompressedSize(),
                chunk.keyValueMetadata(),
                chunk.dataPageOffset() + distance,
                dictionaryOffset == null ? null : dictionaryOffset + distance,
                chunk.statistics(),
                null,
                null,
                null,
                chunk.encodingStats(),
                chunk.sizeStatistics());
        return new ColumnChunk(relocated, null, null, null, null, "");
    }
}
