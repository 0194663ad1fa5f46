package dev.tally.stage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tally.concurrent.Sequencer;
import dev.tally.exchange.BlockSink;
import dev.tally.exchange.Exchange;
import dev.tally.exchange.PartitionedWriter;
import dev.tally.exchange.RecordLayout;
import dev.tally.exec.ExecutionContext;
import dev.tally.exec.SinkOperator;
import dev.tally.exec.output.OrderedOutputSink;
import dev.tally.exec.output.OutputOptions;
import dev.tally.exec.output.OutputSchema;
import dev.tally.exec.output.OutputWriter;
import dev.tally.exec.scan.BadRowInfo;
import dev.tally.exec.scan.FileSplit;
import dev.tally.exec.scan.InputDescriptor;
import dev.tally.exec.scan.RejectSink;
import dev.tally.exec.scan.ScanStatistics;
import dev.tally.exec.sort.ExternalSampleSorter;
import dev.tally.exec.sort.MsbRadixSorter;
import dev.tally.expression.ExpressionCompiler;
import dev.tally.memory.MemoryBudget;
import dev.tally.sql.Expr;
import dev.tally.sql.SourceSpan;
import dev.tally.type.LogicalType;
import dev.tally.type.ValueFormat;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.MaterializedBatch;
import dev.tally.vector.SelectionVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/// Spools and writes rejected rows. Each is a record keyed by its input position, so the output is in input order
/// regardless of which thread rejected it. A row that a join multiplied is spooled once for each match, and is
/// written and counted once.
public final class RejectedRowWriter implements RejectSink {
    private static final List<String> COLUMN_NAMES = List.of("file", "line", "reason", "row");
    private static final List<LogicalType> COLUMN_TYPES =
            List.of(LogicalType.TEXT, LogicalType.NUMBER, LogicalType.TEXT, LogicalType.TEXT);

    /// The row's position, and a tie-break without which the sort could not split a run of one row's records.
    private static final int KEY_BYTES = 2 * Long.BYTES;

    /// The key, and four longs: the file index, the split's offset, the line number in the split, and the length of
    /// the reason.
    private static final int HEADER_BYTES = KEY_BYTES + 4 * Long.BYTES;

    private final PartitionedWriter partitionedWriter;
    private final PaddedByteBuffer record = new PaddedByteBuffer();

    /// Creates one thread's writer, which writes to partition 0 of `out`.
    public RejectedRowWriter(BlockSink out, MemoryBudget budget) {
        partitionedWriter = new PartitionedWriter(out, 1, budget);
    }

    @Override
    public void add(BadRowInfo row, byte[] bytes, int start, int length) {
        byte[] reason = row.error().reason().getBytes(UTF_8);
        long[] headerFields = {
            Long.reverseBytes(row.position()),
            // The reason's hash comes first, so that the same record is kept in every run.
            Integer.toUnsignedLong(Arrays.hashCode(reason))
                    | (long) ThreadLocalRandom.current().nextInt() << Integer.SIZE,
            row.split().fileIndex(),
            row.split().from(),
            row.lineOffset(),
            reason.length
        };
        for (record.size = 0; record.size < HEADER_BYTES; record.size += Long.BYTES) {
            SwarBytes.putLong(record.bytes, record.size, headerFields[record.size / Long.BYTES]);
        }
        record.add(reason);
        record.add(bytes, start, length);
        partitionedWriter.add(0, record.bytes, 0, KEY_BYTES, record.size);
    }

    @Override
    public void finish() {
        partitionedWriter.finish();
    }

    public static OutputSchema createSchema(String path) {
        return new OutputSchema(OutputOptions.ofFile(path), COLUMN_NAMES, COLUMN_TYPES, List.of());
    }

    /// Frees `records`, and returns the number of distinct rows in them.
    public static long countRows(Exchange records, ExecutionContext context) {
        return sortDistinct(records, context, () -> (_, _) -> {});
    }

    /// Passes each sorted range to a consumer, without the later records of a row. Returns the number of rows.
    private static long sortDistinct(
            Exchange records,
            ExecutionContext context,
            Supplier<ExternalSampleSorter.SortedRangeConsumer> consumerFactory) {
        Sequencer sequencer = new Sequencer();
        AtomicLong previousPosition = new AtomicLong(-1);
        AtomicLong rowCount = new AtomicLong();
        ExternalSampleSorter.sort(records.getPartitions(), context, () -> {
            ExternalSampleSorter.SortedRangeConsumer consumer = consumerFactory.get();
            return (sorted, rangeIndex) -> {
                sequencer.runInOrder(rangeIndex, () -> removeDuplicates(sorted, previousPosition));
                rowCount.addAndGet(sorted.recordCount);
                consumer.accept(sorted, rangeIndex);
            };
        });
        return rowCount.get();
    }

    private static void removeDuplicates(MsbRadixSorter sorted, AtomicLong previousPosition) {
        int distinctCount = 0;
        for (int i = 0; i < sorted.recordCount; i++) {
            long position = getPosition(sorted, i);
            if (previousPosition.getAndSet(position) != position) {
                sorted.recordOffsets[distinctCount++] = sorted.recordOffsets[i];
            }
        }
        sorted.recordCount = distinctCount;
    }

    /// Sorts `records`, writes them to `out` as rows, and returns the number of rows.
    public static long writeSorted(
            Exchange records,
            ScanStatistics statistics,
            InputDescriptor input,
            ExecutionContext context,
            OutputSchema schema,
            OutputWriter out) {
        Sequencer sequencer = new Sequencer();
        Map<FileSplit, Long> firstLines = new ConcurrentHashMap<>();
        return sortDistinct(records, context, () -> {
            List<Expr> expressions = new ArrayList<>();
            for (String name : COLUMN_NAMES) {
                expressions.add(new Expr.ColumnReference(
                        expressions.size(), COLUMN_TYPES.get(expressions.size()), name, SourceSpan.of(name)));
            }
            SinkOperator sink = new OrderedOutputSink(
                    schema.options()
                            .createRowFormat(
                                    new ExpressionCompiler(1, ValueFormat.CANONICAL), COLUMN_NAMES, expressions),
                    1,
                    out,
                    new AtomicLong(),
                    context.store());
            MaterializedBatch batch = new MaterializedBatch(COLUMN_TYPES, 1);
            return (sorted, sequenceNumber) -> {
                for (int i = 0; i < sorted.recordCount; i++) {

                    SelectionVector rows = decodeRecord(
                            sorted.data.bytes,
                            sorted.recordOffsets[i],
                            input,
                            split ->
                                    firstLines.computeIfAbsent(split, _ -> statistics.getFirstLineNumber(split, input)),
                            batch);
                    sink.prepare(rows);
                    sink.add(rows);
                }
                sequencer.runInOrder(sequenceNumber, sink::emitOutput);
            };
        });
    }

    private static long getPosition(MsbRadixSorter sorted, int index) {
        return SwarBytes.getLong(
                sorted.data.bytes, RecordLayout.getKeyOffset(sorted.data.bytes, sorted.recordOffsets[index]));
    }

    private static SelectionVector decodeRecord(
            byte[] bytes,
            int recordOffset,
            InputDescriptor input,
            ToLongFunction<FileSplit> firstLine,
            MaterializedBatch batch) {
        int payloadOffset = RecordLayout.getPayloadOffset(bytes, recordOffset);
        FileSplit split = new FileSplit(
                (int) SwarBytes.getLong(bytes, payloadOffset), SwarBytes.getLong(bytes, payloadOffset + 8), 0);
        int reasonOffset = payloadOffset + HEADER_BYTES - KEY_BYTES;
        int rowOffset = reasonOffset + (int) SwarBytes.getLong(bytes, payloadOffset + 24);
        batch.clearText();
        ((BytesVector) batch.columns[0])
                .set(0, input.files().get(split.fileIndex()).name());
        ((DecimalVector) batch.columns[1])
                .set(0, firstLine.applyAsLong(split) + SwarBytes.getLong(bytes, payloadOffset + 16), 0);
        ((BytesVector) batch.columns[2]).set(0, bytes, reasonOffset, rowOffset - reasonOffset);
        ((BytesVector) batch.columns[3])
                .set(0, bytes, rowOffset, RecordLayout.getEndOffset(bytes, recordOffset) - rowOffset);
        return batch.selectFirst(1);
    }
}
