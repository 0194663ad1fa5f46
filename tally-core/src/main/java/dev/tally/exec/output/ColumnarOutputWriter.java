package dev.tally.exec.output;

import dev.tally.concurrent.Sequencer;
import dev.tally.concurrent.WorkerGroup;
import dev.tally.exec.ExecutionContext;
import dev.tally.format.ColumnarFormats;
import dev.tally.format.columnar.ColumnarWriter;
import dev.tally.memory.MemoryPool;
import dev.tally.type.ColumnType;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.vector.DecimalVector;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Writes a columnar format, given [ColumnBlock]s. They are spooled, and encoded in parallel, in row groups whose
/// boundaries depend only on the rows. If a column's type depends on its values, encoding starts after the last row,
/// because every file of an output must have the same schema.
public final class ColumnarOutputWriter implements OutputWriter {
    private static final int ROW_GROUP_BYTES = 8 << 20;

    /// An encoder holds a row group's dictionaries, its open and compressed pages, and its output.
    private static final long BYTES_PER_ENCODER = 3L * ROW_GROUP_BYTES;

    /// @param end the end position of the block with the last row
    /// @param nextPosition the position of the block with the next row
    private record RowGroup(
            int index, String partitionPath, RowSpoolReader.RowRange rows, long end, long nextPosition) {}

    private record Encoder(RowSpoolReader reader, ColumnarWriter.RowGroupEncoder columns, PaddedByteBuffer output) {}

    private final Function<OutputSchema, OutputWriter> destinationFactory;
    private final ExecutionContext context;
    private final RowSpool spool;
    private final ColumnBlock block;
    private final List<ColumnTypeResolver> resolvers = new ArrayList<>();
    private final Queue<Encoder> idleEncoders = new ConcurrentLinkedQueue<>();
    private final Sequencer sequencer = new Sequencer();
    private final boolean hasFixedTypes;

    /// Guarded by `this`, as is the number of them that have been claimed for encoding.
    private final List<RowGroup> rowGroups = new ArrayList<>();

    private int claimedCount;
    private OutputSchema schema;
    private @Nullable OutputWriter destination;
    private String currentPartitionPath = "";
    /// The open row group's range, and its estimated size.
    private long rowGroupPosition;

    private int rowGroupFirstRow;
    private int rowGroupRowCount;
    private long rowGroupBytes;

    /// @param destinationFactory opens the writer that receives each encoded row group, given the resolved schema
    public ColumnarOutputWriter(
            OutputSchema schema, ExecutionContext context, Function<OutputSchema, OutputWriter> destinationFactory) {
        ColumnarFormats.checkCanWrite();
        this.schema = schema;
        this.context = context;
        this.destinationFactory = destinationFactory;
        spool = new RowSpool(context.store());
        block = new ColumnBlock(schema.names().size());
        for (int column = 0; column < schema.names().size(); column++) {
            resolvers.add(new ColumnTypeResolver(
                    schema.columnTypes().get(column), schema.types().get(column)));
        }
        hasFixedTypes = resolvers.stream().noneMatch(ColumnTypeResolver::dependsOnValues);
    }

    /// Returns the schema, whose column types are resolved after [#finish].
    public OutputSchema getSchema() {
        return schema;
    }

    @Override
    public void write(String partitionPath, byte[] bytes, int start, int end) {
        if (!partitionPath.equals(currentPartitionPath)) {
            endRowGroup(spool.getSize(), spool.getSize(), 0);
            currentPartitionPath = partitionPath;
        }
        for (int offset = start, length; offset < end; offset += length) {
            length = ColumnBlock.getLength(bytes, offset);
            block.open(bytes, offset);
            addBlock(spool.getSize() + offset - start, length);
        }
        spool.append(bytes, start, end);
    }

    /// Assigns the rows of `block`, which has `length` bytes from `position`, to row groups.
    private void addBlock(long position, int length) {
        if (rowGroupBytes + block.estimateBytes() < ROW_GROUP_BYTES) {
            rowGroupBytes += block.estimateBytes();
            rowGroupRowCount += block.getRowCount();
            return;
        }
        for (int row = 0; row < block.getRowCount(); row++) {
            rowGroupBytes += block.estimateRowBytes(row);
            rowGroupRowCount++;
            if (rowGroupBytes >= ROW_GROUP_BYTES) {
                boolean endsBlock = row + 1 == block.getRowCount();
                endRowGroup(position + length, endsBlock ? position + length : position, endsBlock ? 0 : row + 1);
            }
        }
    }

    /// Starts the next row group at `nextRow` of the block at `nextPosition`.
    private synchronized void endRowGroup(long end, long nextPosition, int nextRow) {
        if (rowGroupRowCount > 0) {
            var rows = new RowSpoolReader.RowRange(rowGroupPosition, rowGroupFirstRow, rowGroupRowCount);
            rowGroups.add(new RowGroup(rowGroups.size(), currentPartitionPath, rows, end, nextPosition));
        }
        rowGroupPosition = nextPosition;
        rowGroupFirstRow = nextRow;
        rowGroupBytes = rowGroupRowCount = 0;
    }

    /// The last stage has no partitioned writer, so its threads can hold encoders instead. A row group with a long row
    /// needs more memory, and is left to [#finish].
    @Override
    public void processWrittenRows() {
        if (hasFixedTypes && context.budget().getWriteBufferBytes() >= BYTES_PER_ENCODER) {
            encodeRowGroups(2L * ROW_GROUP_BYTES);
        } else {
            context.store().preallocateSlab();
        }
    }

    @Override
    public void finish() {
        endRowGroup(spool.getSize(), spool.getSize(), 0);
        spool.finish();
        try (MemoryPool.Reservation reservation =
                context.pool().reserveWorkers(context.budget(), threadCount -> threadCount * BYTES_PER_ENCODER)) {
            int threadCount = reservation.budget().threads();
            if (!hasFixedTypes) {
                schema = schema.withColumnTypes(resolveTypes(threadCount));
            }
            WorkerGroup.run(
                    Math.clamp(rowGroups.size() - claimedCount, 1, threadCount), () -> encodeRowGroups(Long.MAX_VALUE));
            openDestination().finish();
        } finally {
            close();
        }
    }

    /// Encodes and writes the row groups that are stored, up to the first one that is longer than `maxBytes`.
    private void encodeRowGroups(long maxBytes) {
        for (RowGroup rowGroup; (rowGroup = claimRowGroup(maxBytes)) != null; ) {
            Encoder encoder = Objects.requireNonNullElseGet(idleEncoders.poll(), this::createEncoder);
            try {
                encodeRowGroup(rowGroup, encoder);
            } finally {
                idleEncoders.add(encoder);
            }
        }
    }

    private synchronized @Nullable RowGroup claimRowGroup(long maxBytes) {
        RowGroup next = claimedCount < rowGroups.size() ? rowGroups.get(claimedCount) : null;
        if (next == null
                || next.end() > spool.getStoredSize()
                || next.end() - next.rows().position() > maxBytes) {
            return null;
        }
        claimedCount++;
        return next;
    }

    private Encoder createEncoder() {
        RowSpoolReader reader = new RowSpoolReader(spool, schema.types());
        return new Encoder(
                reader,
                schema.createColumnarWriter().createEncoder(reader.batch.getCapacity()),
                new PaddedByteBuffer());
    }

    private void encodeRowGroup(RowGroup rowGroup, Encoder encoder) {
        encoder.reader().readBatches(rowGroup.rows(), true, encoder.columns()::addBatch);
        encoder.columns().finishRowGroup(encoder.output());
        sequencer.runInOrder(rowGroup.index(), () -> {
            spool.freeBefore(rowGroup.nextPosition());
            openDestination().write(rowGroup.partitionPath(), encoder.output().bytes, 0, encoder.output().size);
        });
    }

    /// Only one thread at a time calls this.
    private OutputWriter openDestination() {
        if (destination == null) {
            destination = destinationFactory.apply(schema);
        }
        return destination;
    }

    private List<ColumnType> resolveTypes(int threadCount) {
        WorkerGroup.forEach(threadCount, rowGroups.size(), () -> {
            RowSpoolReader reader = new RowSpoolReader(spool, schema.types());
            return index -> reader.readBatches(rowGroups.get(index).rows(), false, rows -> {
                for (int column = 0; column < resolvers.size(); column++) {
                    if (resolvers.get(column).dependsOnValues()) {
                        resolvers.get(column).addValues((DecimalVector) reader.batch.columns[column], rows.count);
                    }
                }
            });
        });
        return resolvers.stream().map(ColumnTypeResolver::resolve).toList();
    }

    /// Frees the encoders' native memory. The destination's factory closes the destination.
    @Override
    public void close() {
        for (Encoder encoder; (encoder = idleEncoders.poll()) != null; ) {
            encoder.columns().close();
        }
    }
}
