package dev.tally.columnar;

import static dev.tally.columnar.ColumnarFixtures.runJob;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.tally.DataException;
import dev.tally.Job;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.orc.CompressionKind;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.apache.orc.storage.common.type.HiveDecimal;
import org.apache.orc.storage.ql.exec.vector.BytesColumnVector;
import org.apache.orc.storage.ql.exec.vector.ColumnVector;
import org.apache.orc.storage.ql.exec.vector.DecimalColumnVector;
import org.apache.orc.storage.ql.exec.vector.DoubleColumnVector;
import org.apache.orc.storage.ql.exec.vector.ListColumnVector;
import org.apache.orc.storage.ql.exec.vector.LongColumnVector;
import org.apache.orc.storage.ql.exec.vector.MapColumnVector;
import org.apache.orc.storage.ql.exec.vector.MultiValuedColumnVector;
import org.apache.orc.storage.ql.exec.vector.StructColumnVector;
import org.apache.orc.storage.ql.exec.vector.TimestampColumnVector;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/// The files come from ORC's Java writer, and from its independent C++ writer through `write_orc_fixtures.py`.
class OrcInputTest {
    private static final int STRIPE_ROWS = 3000;
    private static final TypeDescription SCHEMA = TypeDescription.fromString(
            "struct<id:bigint,small:tinyint,flag:boolean,f:float,d:double,price:decimal(9,2),wide:decimal(30,3),day:date,"
                    + "time:timestamp,label:string,s:struct<a:int,b:int>,l:array<int>,m:map<string,int>>");

    @TempDir
    Path directory;

    /// Writes three stripes. In every fifth row, all columns but `id` are null.
    private Path writeOrc(CompressionKind codec) throws IOException {
        AtomicInteger nextId = new AtomicInteger();
        return writeOrc(SCHEMA, codec, 3, batch -> {
            for (batch.size = 0; batch.size < STRIPE_ROWS; batch.size++) {
                addRow(batch, nextId.getAndIncrement());
            }
        });
    }

    private Path writeOrc(
            TypeDescription schema, CompressionKind codec, int stripeCount, Consumer<VectorizedRowBatch> stripeFiller)
            throws IOException {
        Path file = directory.resolve("in.orc");
        Configuration configuration = new Configuration(false);
        try (RawLocalFileSystem fileSystem = new RawLocalFileSystem()) {
            fileSystem.setConf(configuration);
            var options = OrcFile.writerOptions(configuration)
                    .fileSystem(fileSystem)
                    .setSchema(schema)
                    .compress(codec)
                    .useUTCTimestamp(true);
            try (Writer writer = OrcFile.createWriter(new org.apache.hadoop.fs.Path(file.toString()), options)) {
                for (int stripe = 0; stripe < stripeCount; stripe++) {
                    VectorizedRowBatch batch = schema.createRowBatch(STRIPE_ROWS);
                    stripeFiller.accept(batch);
                    writer.addRowBatch(batch);
                    writer.writeIntermediateFooter();
                }
            }
        }
        return file;
    }

    @Test
    void infinityPassesThrough() throws IOException {
        Path file = writeOrc(TypeDescription.fromString("struct<x:double>"), CompressionKind.NONE, 1, batch -> {
            ((DoubleColumnVector) batch.cols[0]).vector[batch.size++] = 1.5;
            ((DoubleColumnVector) batch.cols[0]).vector[batch.size++] = Double.NEGATIVE_INFINITY;
        });
        assertThat(runJob(Job.builder().input(file))).containsExactly("1.5", "-Infinity");
    }

    private static void addRow(VectorizedRowBatch batch, int id) {
        ((LongColumnVector) batch.cols[0]).vector[batch.size] = id;
        for (int column = 1; column < batch.numCols; column++) {
            batch.cols[column].noNulls = false;
            batch.cols[column].isNull[batch.size] = id % 5 == 4;
            setValue(batch.cols[column], batch.size, id % 3);
        }
    }

    private static void setValue(ColumnVector vector, int row, int value) {
        switch (vector) {
            case LongColumnVector longs -> longs.vector[row] = value % 2;
            case DoubleColumnVector doubles -> doubles.vector[row] = value / 10.0;
            case DecimalColumnVector decimals ->
                decimals.set(row, HiveDecimal.create(BigDecimal.valueOf(-5L * value, 1)));
            case TimestampColumnVector times -> {
                times.time[row] = 86_400_000L * (value - 1);
                times.nanos[row] = value;
            }
            case BytesColumnVector text -> text.setRef(row, "东".repeat(value).getBytes(UTF_8), 0, 3 * value);
            case StructColumnVector struct -> {
                setValue(struct.fields[0], row, value);
                setValue(struct.fields[1], row, value + 1);
            }
            default -> {
                ((MultiValuedColumnVector) vector).offsets[row] = row;
                ((MultiValuedColumnVector) vector).lengths[row] = value % 2;
                if (vector instanceof MapColumnVector map) {
                    setValue(map.keys, row, value);
                    setValue(map.values, row, value);
                } else {
                    setValue(((ListColumnVector) vector).child, row, value);
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource(CompressionKind.class)
    void everyTypeHasItsWrittenValues(CompressionKind codec) throws IOException {
        List<String> values = List.of(
                "|0|false|0|0|0.00|0.000|1970-01-01|1969-12-31T00:00:00||0|1|[]|{}",
                "|1|true|0.1|0.1|-0.50|-0.500|1970-01-02|1970-01-01T00:00:00.000000001|东|1|0|[1]|{\"东\":1}",
                "|0|false|0.2|0.2|-1.00|-1.000|1970-01-01|1970-01-02T00:00:00.000000002|东东|0|1|[]|{}");
        assertThat(runJob(Job.builder().input(writeOrc(codec))))
                .isEqualTo(IntStream.range(0, 3 * STRIPE_ROWS)
                        .mapToObj(id -> id + (id % 5 == 4 ? "|".repeat(13) : values.get(id % 3)))
                        .toList());
    }

    @ParameterizedTest
    @CsvSource({"uncompressed, 300", "zlib, 9000", "snappy, 9000", "lz4, 300", "zstd, 9000"})
    void everyTypeFromTheNativeWriterHasItsValues(String codec, int rowCount) throws Exception {
        List<String> values = List.of(
                "|true|-128|-32768|-2147483648|-9223372036854775808|0.1|0.30000000000000004|-0.50"
                        + "|-123456789012345678901234567.50000|1500-03-01|1969-12-31T23:59:58.25|1960-01-01T00:00:00"
                        + "|东|FF00|1|[\"x\",null]|{\"k\":1}",
                "|false|127|32767|2147483647|9223372036854775807||-1000000000000000000000|1234567.89|0.00000"
                        + "|2024-02-29|2024-02-29T01:02:03.000004|2020-01-01T00:00:00|b|ab||[]|{}",
                "|".repeat(17));
        assertThat(runJob(Job.builder().input(ColumnarFixtures.findResource("arrow-" + codec + ".orc"))))
                .isEqualTo(IntStream.range(0, rowCount)
                        .mapToObj(id -> id + values.get(id % 3))
                        .toList());
    }

    @Test
    void nativeWriterStatisticsAreInTheProlepticCalendar() throws Exception {
        assertThat(runJob(Job.builder()
                        .input(ColumnarFixtures.findResource("arrow-zstd.orc"))
                        .where("day = '1500-03-01'")
                        .agg("count(*)")))
                .containsExactly("3000");
        assertThat(runJob(Job.builder()
                        .input(ColumnarFixtures.findResource("arrow-zstd.orc"))
                        .where("day < '1500-03-02'")
                        .agg("count(*)")))
                .containsExactly("3000");
    }

    /// The stream is longer than several reads, so values and chunks span their boundaries.
    @ParameterizedTest
    @EnumSource(names = {"NONE", "ZLIB", "ZSTD"})
    void decimalsOfEveryLengthHaveTheirWrittenValues(CompressionKind codec) throws IOException {
        Random random = new Random(1);
        List<String> expected = new ArrayList<>();
        Path file = writeOrc(TypeDescription.fromString("struct<x:decimal(18,3)>"), codec, 1, batch -> {
            batch.ensureSize(200_000);
            for (batch.size = 0; batch.size < 200_000; batch.size++) {
                long bound = (long) Math.pow(10, random.nextInt(19));
                BigDecimal value = BigDecimal.valueOf(random.nextLong(1 - bound, bound), 3);
                ((DecimalColumnVector) batch.cols[0]).set(batch.size, HiveDecimal.create(value));
                expected.add(value.toPlainString());
            }
        });
        assertThat(runJob(Job.builder().input(file))).isEqualTo(expected);
    }

    @Test
    void binaryValuesAreValidatedSeparately() throws IOException {
        byte[] character = "东".getBytes(UTF_8);
        TypeDescription schema = TypeDescription.fromString("struct<halves:binary,whole:binary>");
        Path file = writeOrc(schema, CompressionKind.NONE, 1, batch -> {
            for (batch.size = 0; batch.size < 2; batch.size++) {
                ((BytesColumnVector) batch.cols[0]).setRef(batch.size, character, batch.size, 1 + batch.size);
                ((BytesColumnVector) batch.cols[1]).setRef(batch.size, character, 0, 3 * batch.size);
            }
        });
        assertThat(runJob(Job.builder().input(file))).containsExactly("E4|", "B89C|东");
    }

    @Test
    void projectedColumnsAreGroupedAcrossStripes() throws IOException {
        assertThat(runJob(Job.builder()
                        .input(writeOrc(CompressionKind.ZLIB))
                        .where("length(label) > 0")
                        .by("label")
                        .agg("count(*), sum(\"s.b\")")))
                .containsExactly("东|2400|0", "东东|2400|2400");
    }

    @Test
    void corruptStripeFailsUnlessStatisticsExcludeIt() throws IOException {
        Path file = writeOrc(CompressionKind.ZLIB);
        byte[] bytes = Files.readAllBytes(file);
        Arrays.fill(bytes, 3, bytes.length / 6, (byte) 0xFF);
        Files.write(file, bytes);
        assertThat(runJob(Job.builder().input(file).where("id >= 3000").agg("count(label)")))
                .containsExactly("4800");
        assertThatExceptionOfType(DataException.class)
                .isThrownBy(() -> runJob(Job.builder().input(file)))
                .withMessageContaining("is a corrupt ORC file");
    }

    @Test
    void truncatedFileIsRefused() throws IOException {
        Path file = writeOrc(CompressionKind.ZSTD);
        Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 500));
        assertThatExceptionOfType(DataException.class)
                .isThrownBy(() -> runJob(Job.builder().input(file)))
                .withMessageContaining("ORC file that is truncated");
    }
}
