package dev.tally.exec.join;

import dev.tally.exec.SinkOperator;
import dev.tally.exec.aggregate.DuplicateFilter;
import dev.tally.exec.aggregate.GroupKeyEncoder;
import dev.tally.expression.ExpressionCompiler;
import dev.tally.expression.ExpressionEvaluator;
import dev.tally.expression.SortKey;
import dev.tally.expression.SortKeyEncoder;
import dev.tally.sql.Expr;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Evaluates rows and passes them to a [HashRecordWriter].
public final class HashRecordSink implements SinkOperator {
    /// Receives what one sink has written.
    public interface Listener {
        void recordRows(long rowCount, FrequentKeySketch keys);
    }

    private final @Nullable GroupKeyEncoder keyEncoder;
    private final List<SortKeyEncoder> order;
    private final List<ExpressionEvaluator> columns = new ArrayList<>();
    private final Vector[] channels;
    private final HashRecordWriter writer;
    private final @Nullable DuplicateFilter duplicateFilter;
    private final @Nullable Listener listener;
    private final FrequentKeySketch frequentKeys = new FrequentKeySketch();
    private final long[] rowIndexes;
    private long rowCount;
    private long inputRowCount;

    /// Creates one thread's sink.
    ///
    /// @param joinKeys if not empty, they are encoded as the first column of the payload
    /// @param order the record's key
    /// @param duplicateFilter drops rows by their join keys, or is null
    public HashRecordSink(
            ExpressionCompiler compiler,
            List<Expr> joinKeys,
            List<SortKey> order,
            List<Expr> columns,
            HashRecordWriter writer,
            @Nullable DuplicateFilter duplicateFilter,
            @Nullable Listener listener) {
        keyEncoder = joinKeys.isEmpty() ? null : new GroupKeyEncoder(compiler, joinKeys);
        this.order = SortKeyEncoder.of(compiler, order);
        for (Expr column : columns) {
            this.columns.add(compiler.compile(column));
        }
        channels = new Vector[columns.size() + (keyEncoder == null ? 0 : 1)];
        this.writer = writer;
        this.duplicateFilter = duplicateFilter;
        this.listener = listener;
        rowIndexes = new long[duplicateFilter == null ? 0 : compiler.getCapacity()];
    }

    @Override
    public void prepare(SelectionVector rows) {
        int channel = 0;
        if (keyEncoder != null) {
            channels[channel++] = keyEncoder.encodeForJoin(rows);
        }
        for (ExpressionEvaluator column : columns) {
            channels[channel++] = column.evaluate(rows);
        }
        SortKeyEncoder.encodeAll(order, rows, writer.startRecords(rows));
    }

    @Override
    public void add(SelectionVector input) {
        SelectionVector rows = input;
        if (duplicateFilter != null) {
            Arrays.setAll(rowIndexes, row -> inputRowCount + row);
            inputRowCount += rowIndexes.length;
            rows = duplicateFilter.selectFirstRows((BytesVector) channels[JoinSpec.KEY_CHANNEL], rowIndexes, input);
        } else if (keyEncoder != null && listener != null) {
            frequentKeys.addRows(
                    (BytesVector) channels[JoinSpec.KEY_CHANNEL],
                    (DecimalVector) channels[JoinSpec.FILTER_CHANNEL],
                    rows);
        }
        if (rows.count > 0) {
            writer.writeRecords(channels, rows);
            rowCount += rows.count;
        }
    }

    @Override
    public void finish() {
        writer.finish();
        if (listener != null) {
            listener.recordRows(rowCount, frequentKeys);
        }
    }
}
