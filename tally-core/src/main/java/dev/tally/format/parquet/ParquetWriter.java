package dev.tally.format.parquet;

import dev.hardwood.internal.thrift.RowGroupWriter;
import dev.hardwood.internal.thrift.ThriftCompactWriter;
import dev.hardwood.metadata.ColumnChunk;
import dev.hardwood.metadata.ColumnMetaData;
import dev.hardwood.metadata.RowGroup;
import dev.hardwood.schema.FileSchema;
import dev.tally.format.columnar.ColumnarWriter;
import dev.tally.format.columnar.Field;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.util.SwarBytes;
import dev.tally.vector.SelectionVector;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;

/// Writes Parquet files with optional, flat columns and zstd pages.
public final class ParquetWriter implements ColumnarWriter {
    private final List<Field> fields;
    private final FileSchema schema;

    private ParquetWriter(List<Field> fields) {
        this.fields = fields;
        FileSchema.Builder builder = FileSchema.builder("schema");
        for (Field field : fields) {
            ParquetTypes.addColumn(builder, field.name(), field.type());
        }
        schema = builder.build();
    }

    /// Creates a writer for `fields`, which have distinct names, and types that hold all their values.
    public static ColumnarWriter create(List<Field> fields) {
        return new ParquetWriter(fields);
    }

    @Override
    public FileAssembler createFile(OutputStream out) {
        return new RowGroupAppender(out, schema);
    }

    @Override
    public RowGroupEncoder createEncoder(int capacity) {
        return new Encoder(capacity);
    }

    private final class Encoder implements RowGroupEncoder {
        private final PageWriter pageWriter = new PageWriter();
        private final List<ColumnChunkEncoder> columns = new ArrayList<>();

        Encoder(int capacity) {
            for (Field field : fields) {
                columns.add(new ColumnChunkEncoder(schema.getColumn(columns.size()), field, pageWriter, capacity));
            }
        }

        @Override
        public void addBatch(SelectionVector rows) {
            for (int index = 0; index < columns.size(); index++) {
                columns.get(index).addBatch(rows.batch.getColumn(index, rows), rows);
            }
        }

        /// Writes the chunks, the row group's metadata, and the offset of the metadata.
        @Override
        public void finishRowGroup(PaddedByteBuffer out) {
            out.size = 0;
            List<ColumnChunk> chunks = new ArrayList<>();
            long uncompressedBytes = 0;
            for (ColumnChunkEncoder column : columns) {
                ColumnMetaData chunk = column.finishChunk(out);
                chunks.add(new ColumnChunk(chunk, null, null, null, null, ""));
                uncompressedBytes += chunk.totalUncompressedSize();
            }
            var thrift = new ThriftCompactWriter();
            RowGroupWriter.write(
                    thrift,
                    new RowGroup(
                            chunks,
                            uncompressedBytes,
                            chunks.getFirst().metaData().numValues()));
            int metadataOffset = out.size;
            out.add(thrift.toByteArray());
            SwarBytes.putInt(out.ensureCapacity(Integer.BYTES), out.size, metadataOffset);
            out.size += Integer.BYTES;
        }

        @Override
        public void close() {
            pageWriter.close();
        }
    }
}
