package dev.tally.format.parquet;

import dev.hardwood.metadata.ColumnChunk;
import dev.hardwood.metadata.ColumnMetaData;
import dev.hardwood.metadata.CompressionCodec;
import dev.hardwood.metadata.FileMetaData;
import dev.hardwood.metadata.ParsedFooter;
import dev.hardwood.metadata.RepetitionType;
import dev.hardwood.metadata.RowGroup;
import dev.hardwood.reader.ColumnReader;
import dev.hardwood.reader.ColumnReaders;
import dev.hardwood.schema.FileSchema;
import dev.hardwood.schema.SchemaNode;
import dev.tally.format.columnar.BufferPool;
import dev.tally.format.columnar.ColumnarInput;
import dev.tally.format.columnar.ColumnarReader;
import dev.tally.format.columnar.Field;
import dev.tally.format.columnar.JsonRenderer;
import dev.tally.format.io.FooterCache;
import dev.tally.format.io.OptionalLibrary;
import dev.tally.type.ColumnType;
import io.airlift.compress.v3.snappy.SnappyDecompressor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/// Reads a Parquet file.
public final class ParquetReader implements ColumnarReader {
    /// A smaller footer is cheap to parse again, and a table may have thousands.
    private static final int MIN_CACHED_ROW_GROUPS = 16;

    private static final AtomicBoolean IS_FIRST_FOOTER = new AtomicBoolean(true);

    /// The schema node of a field.
    ///
    /// @param layer the number of optional structs above `node`
    /// @param leaves the indexes of the columns under `node`
    private record FieldSource(SchemaNode node, int layer, List<Integer> leaves) {
        boolean isPrimitive() {
            return node instanceof SchemaNode.PrimitiveNode && node.repetitionType() != RepetitionType.REPEATED;
        }
    }

    private final ColumnarInput input;
    private final int threadCount;
    private final ParsedFooter footer;
    private final FileMetaData metadata;
    private final FileSchema schema;
    private final List<Field> fields = new ArrayList<>();
    private final List<FieldSource> fieldSources = new ArrayList<>();
    private final List<RowGroup> rowGroups = new ArrayList<>();

    private @Nullable NestedColumnReader nestedReader;

    private ParquetReader(ColumnarInput input, ParsedFooter footer, int threadCount) throws IOException {
        this.input = input;
        this.threadCount = threadCount;
        this.footer = footer;
        metadata = footer.metaData();
        schema = FileSchema.fromSchemaElements(metadata.schema());
        addFields(schema.getRootNode(), "", 0);
        for (var rowGroup : metadata.rowGroups()) {
            long offset = rowGroup.columns().isEmpty()
                    ? 0
                    : rowGroup.columns().getFirst().chunkStartOffset();
            long byteCount = 0;
            for (ColumnChunk chunk : rowGroup.columns()) {
                byteCount += chunk.metaData().totalCompressedSize();
            }
            rowGroups.add(new RowGroup(offset, byteCount, rowGroup.numRows()));
        }
    }

    /// Reads the footer. At most `threadCount` threads will decompress the pages of nested columns.
    public static ColumnarReader open(ColumnarInput input, FooterCache footerCache, int threadCount)
            throws IOException {
        ParsedFooter footer = footerCache.get(ParsedFooter.class);
        if (footer == null) {
            footer = readFooter(input);
            if (footer.metaData().rowGroups().size() >= MIN_CACHED_ROW_GROUPS) {
                footerCache.put(footer);
            }
        }
        return new ParquetReader(input, footer, threadCount);
    }

    /// Most files use snappy, whose library takes as long to link as the first footer takes to read, so both run at
    /// once.
    private static ParsedFooter readFooter(ColumnarInput input) throws IOException {
        try (ExecutorService linker =
                Executors.newThreadPerTaskExecutor(Thread.ofPlatform().daemon().factory())) {
            if (IS_FIRST_FOOTER.getAndSet(false) && OptionalLibrary.AIRCOMPRESSOR.tryRequireNative()) {
                var _ = linker.submit(SnappyDecompressor::create);
            }
            return ParsedFooter.readFrom(new HardwoodInput(input));
        } catch (UnsupportedOperationException e) {
            if (String.valueOf(e.getMessage()).contains("Encrypted")) {
                throw input.createUnsupportedError("is encrypted");
            }
            throw e;
        }
    }

    private void addFields(SchemaNode.GroupNode struct, String prefix, int layer) {
        for (SchemaNode node : struct.children()) {

            if (node instanceof SchemaNode.GroupNode group
                    && !group.isList()
                    && !group.isMap()
                    && group.repetitionType() != RepetitionType.REPEATED) {
                addFields(
                        group,
                        prefix + node.name() + ".",
                        group.repetitionType() == RepetitionType.OPTIONAL ? layer + 1 : layer);
            } else {
                FieldSource source = new FieldSource(node, layer, NestedRenderers.listLeaves(node));
                fieldSources.add(source);
                fields.add(new Field(
                        prefix + node.name(),
                        source.isPrimitive()
                                ? ParquetTypes.toColumnType(
                                        schema.getColumn(source.leaves().getFirst()))
                                : ColumnType.of(ColumnType.Kind.JSON)));
            }
        }
    }

    @Override
    public List<Field> getFields() {
        return fields;
    }

    @Override
    public List<RowGroup> getRowGroups() {
        return rowGroups;
    }

    @Override
    public @Nullable Bounds getBounds(int rowGroup, int field) {
        if (!fieldSources.get(field).isPrimitive()) {
            return null;
        }
        int leaf = fieldSources.get(field).leaves().getFirst();
        return ParquetStatistics.getBounds(
                schema.getColumn(leaf), getChunk(rowGroup, leaf).statistics());
    }

    @Override
    public boolean hasInfinity(int field) {
        for (int rowGroup = 0; rowGroup < rowGroups.size(); rowGroup++) {
            if (ParquetStatistics.hasInfinity(
                    getChunk(rowGroup, fieldSources.get(field).leaves().getFirst())
                            .statistics())) {
                return true;
            }
        }
        return false;
    }

    private ColumnMetaData getChunk(int rowGroup, int leaf) {
        return metadata.rowGroups().get(rowGroup).columns().get(leaf).metaData();
    }

    @Override
    public long estimateBufferBytes(int rowGroup, int field) {
        long byteCount = 0;
        for (int leaf : fieldSources.get(field).leaves()) {
            ColumnMetaData chunk = getChunk(rowGroup, leaf);
            byteCount += fieldSources.get(field).isPrimitive()
                    ? ChunkSizes.estimateFlatBufferBytes(chunk)
                    : ChunkSizes.estimateNestedBufferBytes(chunk);
        }
        return byteCount;
    }

    @Override
    public Cursor openCursor(int rowGroup, Set<Integer> fieldIndexes, int capacity, BufferPool buffers)
            throws IOException {
        @Nullable FlatColumnCursor[] flatColumns = new FlatColumnCursor[fields.size()];
        Set<Integer> nestedFields = new TreeSet<>();
        for (int field : fieldIndexes) {
            List<Integer> leaves = fieldSources.get(field).leaves();
            for (int leaf : leaves) {
                checkCodec(
                        getChunk(rowGroup, leaf).codec(),
                        fieldSources.get(field).isPrimitive());
            }
            if (fieldSources.get(field).isPrimitive()) {
                ColumnChunk chunk = metadata.rowGroups().get(rowGroup).columns().get(leaves.getFirst());
                flatColumns[field] =
                        new FlatColumnCursor(input, schema.getColumn(leaves.getFirst()), chunk, capacity, buffers);
            } else {
                nestedFields.add(field);
            }
        }
        ColumnReaders nestedReaders = nestedFields.isEmpty() ? null : openNestedReaders(rowGroup, nestedFields);
        return new RowGroupCursor(
                flatColumns,
                nestedReaders == null ? Map.of() : createRenderers(nestedFields, nestedReaders),
                nestedReaders,
                rowGroups.get(rowGroup).rowCount(),
                capacity);
    }

    /// @param isFlat whether [PageReader] decompresses the pages, rather than Hardwood
    private void checkCodec(CompressionCodec codec, boolean isFlat) {
        OptionalLibrary library = switch (codec) {
            case UNCOMPRESSED, GZIP -> OptionalLibrary.HARDWOOD;
            case SNAPPY -> isFlat ? OptionalLibrary.AIRCOMPRESSOR : OptionalLibrary.SNAPPY;
            case ZSTD -> OptionalLibrary.ZSTD;
            case LZ4, LZ4_RAW -> OptionalLibrary.LZ4;
            case BROTLI -> OptionalLibrary.BROTLI;
            case LZO -> throw input.createUnsupportedError("is compressed with LZO");
        };
        library.require("reading " + input.name());
    }

    private Map<Integer, JsonRenderer> createRenderers(Set<Integer> fieldIndexes, ColumnReaders readers) {
        Map<Integer, ColumnReader> leafReaders = new HashMap<>();
        for (int index = 0; index < readers.getColumnCount(); index++) {
            ColumnReader reader = readers.getColumnReader(index);
            leafReaders.put(reader.getColumnSchema().columnIndex(), reader);
        }
        Map<Integer, JsonRenderer> renderers = new HashMap<>();
        for (int field : fieldIndexes) {
            FieldSource source = fieldSources.get(field);
            renderers.put(field, new NestedRenderers(leafReaders).createRenderer(source.node(), source.layer()));
        }
        return renderers;
    }

    private synchronized ColumnReaders openNestedReaders(int rowGroup, Set<Integer> fieldIndexes) throws IOException {
        List<Integer> leaves = new ArrayList<>();
        for (int field : fieldIndexes) {
            leaves.addAll(fieldSources.get(field).leaves());
        }
        long decodedBytes = 0;
        for (int leaf : leaves) {
            decodedBytes += ChunkSizes.estimateDecodedBytes(getChunk(rowGroup, leaf));
        }
        if (nestedReader == null) {
            nestedReader = new NestedColumnReader(input, footer, schema, Math.min(threadCount, rowGroups.size() + 1));
        }
        return nestedReader.openReaders(rowGroups.get(rowGroup), leaves, decodedBytes);
    }

    @Override
    public synchronized void close() throws IOException {
        try (var _ = input.file()) {
            if (nestedReader != null) {
                nestedReader.close();
            }
        }
    }
}
