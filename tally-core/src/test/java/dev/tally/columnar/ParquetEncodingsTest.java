package dev.tally.columnar;

import static dev.tally.columnar.ColumnarFixtures.queryDuckDb;
import static dev.tally.columnar.ColumnarFixtures.runJob;
import static dev.tally.columnar.ColumnarFixtures.writeParquet;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hardwood.OutputFile;
import dev.hardwood.internal.encoding.RleBitPackingHybridEncoder;
import dev.hardwood.internal.metadata.SchemaElements;
import dev.hardwood.internal.thrift.FileMetaDataWriter;
import dev.hardwood.internal.thrift.PageHeaderWriter;
import dev.hardwood.internal.thrift.ThriftCompactWriter;
import dev.hardwood.metadata.ColumnChunk;
import dev.hardwood.metadata.ColumnMetaData;
import dev.hardwood.metadata.CompressionCodec;
import dev.hardwood.metadata.Encoding;
import dev.hardwood.metadata.FileMetaData;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.metadata.RepetitionType;
import dev.hardwood.metadata.RowGroup;
import dev.hardwood.metadata.SchemaElement;
import dev.hardwood.schema.FileSchema;
import dev.hardwood.writer.ColumnEncoding;
import dev.hardwood.writer.DataPageVersion;
import dev.hardwood.writer.ParquetFileWriter;
import dev.hardwood.writer.WriterConfig;
import dev.tally.DataException;
import dev.tally.Job;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import net.jpountz.lz4.LZ4Factory;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.Lz4Codec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// The encodings and codecs that DuckDB does not write by default.
class ParquetEncodingsTest {
    private static final int ROW_COUNT = 3000;

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({
        "PLAIN, PLAIN, V1",
        "DELTA_LENGTH_BYTE_ARRAY, BYTE_STREAM_SPLIT, V1",
        "DELTA_BYTE_ARRAY, DELTA_BYTE_ARRAY, V2"
    })
    void valuesAreReadAsWritten(ColumnEncoding variableEncoding, ColumnEncoding fixedEncoding, DataPageVersion version)
            throws IOException {
        byte[][] variable = new byte[ROW_COUNT][];
        byte[][] fixed = new byte[ROW_COUNT][];
        boolean[] flags = new boolean[ROW_COUNT];
        boolean[] nulls = new boolean[ROW_COUNT];
        List<String> expected = new ArrayList<>();
        for (int row = 0; row < ROW_COUNT; row++) {
            String name = "name".repeat(1 + row % 3) + row;
            String code = Integer.toString(10_000 + row);
            variable[row] = name.getBytes(UTF_8);
            fixed[row] = code.getBytes(UTF_8);
            flags[row] = row % 7 < 3;
            nulls[row] = row % 11 == 0;
            expected.add((nulls[row] ? "" : name + code + flags[row]) + ".");
        }
        FileSchema schema = FileSchema.builder("schema")
                .primitive("name", PhysicalType.BYTE_ARRAY, RepetitionType.OPTIONAL)
                .primitive(
                        "code",
                        PhysicalType.FIXED_LEN_BYTE_ARRAY,
                        RepetitionType.OPTIONAL,
                        column -> column.typeLength(5))
                .primitive("flag", PhysicalType.BOOLEAN, RepetitionType.OPTIONAL)
                .build();
        // The last page has one value, which a delta header holds without any block.
        WriterConfig config = WriterConfig.builder()
                .columnEncoding("name", variableEncoding)
                .columnEncoding("code", fixedEncoding)
                .dataPageVersion(version)
                .pageTargetRows(ROW_COUNT - 1)
                .build();
        Path file = directory.resolve("in.parquet");
        try (ParquetFileWriter writer = ParquetFileWriter.create(OutputFile.of(file), schema, config)) {
            writer.columnWriter()
                    .writeBatch(batch -> batch.bytes(0, variable, nulls)
                            .fixed(1, fixed, nulls)
                            .booleans(2, flags, nulls));
        }
        assertThat(runJob(Job.builder().input(file).select("concat(name, code, flag, '.')")))
                .isEqualTo(expected);
    }

    @Test
    void deltaEncodingsOfDuckDbAreReadAsWritten() throws Exception {
        String query = "select i * i - 9000, if(i % 11 = 0, null, repeat('é', i % 40) || i) from range(3000) t(i)";
        Path file =
                writeParquet(directory.resolve("in.parquet"), query, ", parquet_version v2, dictionary_size_limit 1");
        assertThat(queryDuckDb("select distinct encodings from parquet_metadata('" + file + "')"))
                .containsExactlyInAnyOrder("DELTA_BINARY_PACKED", "DELTA_LENGTH_BYTE_ARRAY");
        assertThat(runJob(Job.builder().input(file))).isEqualTo(queryDuckDb(query));
    }

    /// Hadoop's codec splits a page that exceeds its buffer into blocks, which share one uncompressed length.
    ///
    /// @param bufferBytes 0 for a raw block without framing
    @ParameterizedTest
    @CsvSource({"262144, 1", "262144, 200000", "1048576, 200000", "0, 1", "0, 3000"})
    void legacyLz4PageIsReadWithOrWithoutHadoopFraming(int bufferBytes, int rowCount) throws IOException {
        ByteBuffer body = ByteBuffer.allocate(rowCount * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        IntStream.range(0, rowCount).forEach(row -> body.putInt(row / 3));
        byte[] compressed = bufferBytes > 0
                ? compressWithHadoop(body.array(), bufferBytes)
                : LZ4Factory.safeInstance().fastCompressor().compress(body.array());
        assertThat(runJob(Job.builder()
                        .input(writeLz4File(compressed, body.capacity(), rowCount, RepetitionType.REQUIRED))))
                .isEqualTo(IntStream.range(0, rowCount)
                        .mapToObj(row -> Integer.toString(row / 3))
                        .toList());
        Path truncated = writeLz4File(
                Arrays.copyOf(compressed, compressed.length / 2), body.capacity(), rowCount, RepetitionType.REQUIRED);
        assertThatThrownBy(() -> runJob(Job.builder().input(truncated)))
                .isInstanceOf(DataException.class)
                .hasMessageContaining("lz4.parquet");
    }

    /// The first case has several blocks. Among the others, one block is exactly as long as its content.
    @Test
    void listInHadoopLz4FramesHasItsValues() throws IOException {
        boolean hasEqualLengths = false;
        Random random = new Random(1);
        for (int rowCount : IntStream.concat(
                        IntStream.of(200_000), IntStream.range(0, 40).map(index -> 2 + index % 5))
                .toArray()) {
            ByteBuffer body = ByteBuffer.allocate(rowCount * Integer.BYTES + 32).order(ByteOrder.LITTLE_ENDIAN);
            // Each row is a list of one value: its repetition level is 0, and its definition level 1.
            for (int level = 0; level <= 1; level++) {
                var levels = new RleBitPackingHybridEncoder(1);
                for (int row = 0; row < rowCount; row++) {
                    levels.writeInt(level);
                }
                int length = levels.finished();
                body.putInt(length).put(levels.buffer(), 0, length);
            }
            int[] values = random.ints(rowCount, 0, 3).toArray();
            IntStream.of(values).forEach(body::putInt);
            byte[] compressed = compressWithHadoop(Arrays.copyOf(body.array(), body.position()), 262_144);
            hasEqualLengths |= compressed.length == body.position() + 2 * Integer.BYTES;
            Path file = writeLz4File(compressed, body.position(), rowCount, RepetitionType.REPEATED);
            assertThat(runJob(Job.builder().input(file)))
                    .isEqualTo(IntStream.of(values)
                            .mapToObj(value -> "[" + value + "]")
                            .toList());
        }
        assertThat(hasEqualLengths).isTrue();
    }

    private static byte[] compressWithHadoop(byte[] body, int bufferBytes) throws IOException {
        Lz4Codec codec = new Lz4Codec();
        codec.setConf(new Configuration(false));
        codec.getConf().setInt("io.compression.codec.lz4.buffersize", bufferBytes);
        ByteArrayOutputStream compressed = new ByteArrayOutputStream();
        try (OutputStream out = codec.createOutputStream(compressed)) {
            out.write(body);
        }
        return compressed.toByteArray();
    }

    /// Writes one page of 32-bit integers. No writer among the dependencies has this codec.
    private Path writeLz4File(byte[] compressed, int bodyBytes, int rowCount, RepetitionType repetition)
            throws IOException {
        FileSchema schema = FileSchema.fromSchemaElements(List.of(
                new SchemaElement("schema", null, null, null, 1, null, null, null, null, null),
                new SchemaElement("n", PhysicalType.INT32, null, repetition, null, null, null, null, null, null)));
        byte[] magic = "PAR1".getBytes(UTF_8);
        CRC32 checksum = new CRC32();
        checksum.update(compressed);
        var headerWriter = new ThriftCompactWriter();
        PageHeaderWriter.writeDataPageV1(
                headerWriter, rowCount, bodyBytes, compressed.length, (int) checksum.getValue(), Encoding.PLAIN);
        byte[] header = headerWriter.toByteArray();
        long uncompressedBytes = (long) header.length + bodyBytes;
        var chunk = new ColumnMetaData(
                PhysicalType.INT32,
                List.of(Encoding.PLAIN),
                schema.getColumn(0).fieldPath(),
                CompressionCodec.LZ4,
                rowCount,
                uncompressedBytes,
                (long) header.length + compressed.length,
                Map.of(),
                magic.length,
                null,
                null,
                null,
                null,
                null,
                List.of(),
                null);
        var rowGroup =
                new RowGroup(List.of(new ColumnChunk(chunk, null, null, null, null, "")), uncompressedBytes, rowCount);
        var footerWriter = new ThriftCompactWriter();
        FileMetaDataWriter.write(
                footerWriter,
                new FileMetaData(
                        1,
                        SchemaElements.fromSchema(schema),
                        rowCount,
                        List.of(rowGroup),
                        Map.of(),
                        "test",
                        List.of()));
        byte[] footer = footerWriter.toByteArray();
        ByteBuffer file = ByteBuffer.allocate(3 * Integer.BYTES + header.length + compressed.length + footer.length)
                .order(ByteOrder.LITTLE_ENDIAN);
        file.put(magic)
                .put(header)
                .put(compressed)
                .put(footer)
                .putInt(footer.length)
                .put(magic);
        return Files.write(directory.resolve("lz4.parquet"), file.array());
    }
}
