package dev.tally.format.orc;

import dev.hardwood.metadata.RowGroup;
import dev.tally.format.columnar.BufferPool;
import dev.tally.format.columnar.ColumnarInput;
import dev.tally.format.columnar.ColumnarReader;
import dev.tally.format.columnar.Field;
import dev.tally.format.columnar.JsonRenderer;
import dev.tally.format.columnar.VectorBuilder;
import dev.tally.type.EpochDays;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.hadoop.fs.Path;
import org.apache.orc.ColumnStatistics;
import org.apache.orc.CompressionCodec;
import org.apache.orc.DateColumnStatistics;
import org.apache.orc.DoubleColumnStatistics;
import org.apache.orc.IntegerColumnStatistics;
import org.apache.orc.OrcFile;
import org.apache.orc.OrcProto;
import org.apache.orc.Reader;
import org.apache.orc.StringColumnStatistics;
import org.apache.orc.StripeInformation;
import org.apache.orc.StripeStatistics;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.OrcCodecPool;
import org.apache.orc.impl.OrcTail;
import org.apache.orc.impl.ReaderImpl;
import org.apache.orc.impl.SchemaEvolution;
import org.apache.orc.impl.TreeReaderFactory;
import org.apache.orc.impl.reader.tree.BatchReader;
import org.apache.orc.impl.reader.tree.TypeReader;
import org.apache.orc.storage.ql.exec.vector.ColumnVector;
import org.apache.orc.storage.ql.exec.vector.StructColumnVector;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import org.jspecify.annotations.Nullable;

/// Reads an ORC file. Its stripes are the row groups.
public final class OrcReader implements ColumnarReader {
    private static final List<String> ACID_FIELDS =
            List.of("operation", "originalTransaction", "bucket", "rowId", "currentTransaction", "row");

    private static final int MAX_COMPRESSION_RATIO = 16;

    private final ColumnarInput input;
    private final Reader reader;
    private final List<Field> fields = new ArrayList<>();
    private final List<TypeDescription> fieldTypes = new ArrayList<>();
    private final List<RowGroup> stripes = new ArrayList<>();
    private @Nullable List<StripeStatistics> statistics;

    private OrcReader(ColumnarInput input) throws IOException {
        this.input = input;
        // With the tail, ORC needs neither a Hadoop file system nor a configuration, which are slow to load.
        var options = OrcFile.readerOptions(null).orcTail(readTail(input)).convertToProlepticGregorian(true);
        reader = new ReaderImpl(new Path("input"), options) {
            // Of the writers that record no calendar, only the Java one used the Julian calendar before 1582.
            @Override
            public boolean writerUsedProlepticGregorian() {
                return getFileTail().getFooter().hasCalendar()
                        ? super.writerUsedProlepticGregorian()
                        : getWriterVersion().getWriterImplementation() != OrcFile.WriterImplementation.ORC_JAVA;
            }
        };
        TypeDescription schema = reader.getSchema();
        // Without a key, ORC would return masked values.
        if (reader.getColumnEncryptionKeys().length > 0) {
            throw input.createUnsupportedError("is encrypted");
        }
        if (isStruct(schema) && schema.getFieldNames().equals(ACID_FIELDS)) {
            throw input.createUnsupportedError("is part of a transactional Hive table");
        }
        addFields(schema, isStruct(schema) ? "" : "c1");
        for (StripeInformation stripe : reader.getStripes()) {
            stripes.add(new RowGroup(stripe.getOffset(), stripe.getLength(), stripe.getNumberOfRows()));
        }
    }

    public static ColumnarReader open(ColumnarInput input) throws IOException {
        return new OrcReader(input);
    }

    /// Parses the file without its stripes, so the tail's offsets count in that copy.
    @SuppressWarnings("deprecation") // The replacement needs a file system.
    private static OrcTail readTail(ColumnarInput input) throws IOException {
        int postScriptLength = input.readRange(input.size() - 1, 1).get() & 0xFF;
        var postScript =
                OrcProto.PostScript.parseFrom(input.readRange(input.size() - 1 - postScriptLength, postScriptLength));
        long tailLength = postScript.getStripeStatisticsLength()
                + postScript.getMetadataLength()
                + postScript.getFooterLength()
                + postScriptLength
                + 1;
        int headerLength = OrcFile.MAGIC.length();
        if (postScript.getFooterLength() <= 0
                || tailLength <= 0
                || tailLength > Math.min(input.size(), Integer.MAX_VALUE / 2) - headerLength) {
            throw new IOException("it does not end with a valid footer");
        }
        byte[] bytes = new byte[headerLength + (int) tailLength];
        input.read(0, bytes, 0, headerLength);
        input.read(input.size() - tailLength, bytes, headerLength, (int) tailLength);
        return ReaderImpl.extractFileTail(ByteBuffer.wrap(bytes));
    }

    private static boolean isStruct(TypeDescription type) {
        return type.getCategory() == TypeDescription.Category.STRUCT;
    }

    private void addFields(TypeDescription type, String name) {
        if (!isStruct(type)) {
            fields.add(new Field(name, OrcDecoders.toColumnType(type)));
            fieldTypes.add(type);
            return;
        }
        for (int index = 0; index < type.getChildren().size(); index++) {
            addFields(
                    type.getChildren().get(index),
                    (name.isEmpty() ? "" : name + ".") + type.getFieldNames().get(index));
        }
    }

    @Override
    public List<Field> getFields() {
        return fields;
    }

    @Override
    public List<RowGroup> getRowGroups() {
        return stripes;
    }

    @Override
    public synchronized @Nullable Bounds getBounds(int rowGroup, int field) throws IOException {
        if (statistics == null) {
            statistics = reader.getStripeStatistics();
        }
        // The first writers had no stripe statistics, or merged those of strings wrongly.
        if (statistics.size() != stripes.size()
                || !reader.getWriterVersion().includes(OrcFile.WriterVersion.HIVE_8732)) {
            return null;
        }
        TypeDescription type = fieldTypes.get(field);
        ColumnStatistics column = statistics.get(rowGroup).getColumnStatistics()[type.getId()];
        return switch (column.getNumberOfValues() == 0 ? null : column) {
            case IntegerColumnStatistics integers ->
                new NumericBounds(BigDecimal.valueOf(integers.getMinimum()), BigDecimal.valueOf(integers.getMaximum()));
            case DateColumnStatistics dates ->
                new NumericBounds(
                        BigDecimal.valueOf(dates.getMinimumDayOfEpoch() * EpochDays.SECONDS_PER_DAY),
                        BigDecimal.valueOf(dates.getMaximumDayOfEpoch() * EpochDays.SECONDS_PER_DAY));
            // A NaN makes the sum NaN, and may have corrupted the bounds.
            case DoubleColumnStatistics doubles
            when Double.isFinite(doubles.getSum()) ->
                VectorBuilder.createBounds(
                        doubles.getMinimum(),
                        doubles.getMaximum(),
                        type.getCategory() == TypeDescription.Category.FLOAT);
            case StringColumnStatistics strings
            when type.getCategory() == TypeDescription.Category.STRING
                    && strings.getLowerBound() != null
                    && strings.getUpperBound() != null ->
                new StringBounds(
                        strings.getLowerBound().getBytes(StandardCharsets.UTF_8),
                        strings.getUpperBound().getBytes(StandardCharsets.UTF_8));
            case null, default -> null;
        };
    }

    @Override
    public boolean hasInfinity(int field) {
        return reader.getStatistics()[fieldTypes.get(field).getId()] instanceof DoubleColumnStatistics doubles
                && doubles.getNumberOfValues() > 0
                && (Double.isInfinite(doubles.getMinimum()) || Double.isInfinite(doubles.getMaximum()));
    }

    @Override
    public long estimateBufferBytes(int rowGroup, int field) {
        long storedBytes = stripes.get(rowGroup).byteCount() / fields.size();
        TypeDescription type = fieldTypes.get(field);
        boolean mayHaveDictionary =
                OrcDecoders.toColumnType(type).getLogicalType().isText();
        // A column has up to four streams, each with a buffer for reading and one for decompression.
        return (mayHaveDictionary ? storedBytes : Math.min(storedBytes, 4L * StripeStream.READ_AHEAD_BYTES))
                + Math.min(4L * reader.getCompressionSize(), MAX_COMPRESSION_RATIO * storedBytes);
    }

    @Override
    public synchronized Cursor openCursor(int rowGroup, Set<Integer> fieldIndexes, int capacity, BufferPool buffers)
            throws IOException {
        TypeDescription schema = reader.getSchema();
        VectorizedRowBatch batch = schema.createRowBatch(TypeDescription.RowBatchVersion.USE_DECIMAL64, capacity);
        boolean[] included = new boolean[schema.getMaximumId() + 1];
        Map<Integer, JsonRenderer.ValueDecoder> decoders = new HashMap<>();
        for (int field : fieldIndexes) {
            TypeDescription type = fieldTypes.get(field);
            Arrays.fill(included, type.getId(), type.getMaximumId() + 1, true);
            for (TypeDescription parent = type.getParent(); parent != null; parent = parent.getParent()) {
                included[parent.getId()] = true;
            }
            decoders.put(field, OrcDecoders.createDecoder(type, findVector(type, batch)));
        }
        StripeInformation stripe = reader.getStripes().get(rowGroup);
        CompressionCodec codec = OrcCodecPool.getCodec(reader.getCompressionKind());
        BatchReader rows = openBatchReader(included, new StripeStreams(input, reader, stripe, codec));
        return new Cursor() {
            private long remainingRowCount = stripe.getNumberOfRows();

            @Override
            public int nextBatch() throws IOException {
                int rowCount = (int) Math.min(capacity, remainingRowCount);
                rows.nextBatch(batch, rowCount, TypeReader.ReadPhase.ALL);
                remainingRowCount -= rowCount;
                return rowCount;
            }

            @Override
            public void decode(int field, VectorBuilder out) {
                Objects.requireNonNull(decoders.get(field)).decode(0, batch.size, out);
            }

            @Override
            public void close() {
                OrcCodecPool.returnCodec(reader.getCompressionKind(), codec);
            }
        };
    }

    /// @param included whether to decode each column, by id
    private BatchReader openBatchReader(boolean[] included, StripeStreams streams) throws IOException {
        TypeDescription schema = reader.getSchema();
        var context = new TreeReaderFactory.ReaderContext()
                .setSchemaEvolution(new SchemaEvolution(schema, null, new Reader.Options().include(included)))
                .fileFormat(reader.getFileVersion())
                .useUTCTimestamp(true)
                .setProlepticGregorian(reader.writerUsedProlepticGregorian(), true);
        BatchReader rows = TreeReaderFactory.createRootReader(schema, context);
        if (rows.rootType instanceof TreeReaderFactory.StructTreeReader struct) {
            for (int index = 0; index < struct.fields.length; index++) {
                TypeDescription type = schema.getChildren().get(index);
                if (struct.fields[index] instanceof TreeReaderFactory.DecimalTreeReader
                        && type.getPrecision() <= TypeDescription.MAX_DECIMAL64_PRECISION) {
                    struct.fields[index] = new CompactDecimalReader(type.getId(), streams, context);
                }
            }
        }
        rows.startStripe(streams, TypeReader.ReadPhase.ALL);
        return rows;
    }

    private static ColumnVector findVector(TypeDescription type, VectorizedRowBatch batch) {
        TypeDescription parent = type.getParent();
        if (parent == null) {
            return batch.cols[0];
        }
        // Siblings of one type are equal, so they are distinguished by id.
        int index = parent.getChildren().stream()
                .map(TypeDescription::getId)
                .toList()
                .indexOf(type.getId());
        return parent.getParent() == null
                ? batch.cols[index]
                : ((StructColumnVector) findVector(parent, batch)).fields[index];
    }

    @Override
    public void close() throws IOException {
        try (var _ = input.file()) {
            reader.close();
        }
    }
}
