package dev.tally.stage;

import dev.tally.exec.BatchConsumer;
import dev.tally.exec.SinkOperator;
import dev.tally.expression.ExpressionCompiler;
import dev.tally.expression.ExpressionEvaluator;
import dev.tally.hash.KeyCounter;
import dev.tally.sql.Expr;
import dev.tally.type.LogicalType;
import dev.tally.type.ValueFormat;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.MaterializedBatch;
import dev.tally.vector.SelectionVector;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Turns columns into rows of a column's index, a value, and a number of occurrences. Each thread counts a column's
/// values while they repeat and fit in memory, so a value may be emitted any number of times, with counts that add up.
/// Numbers bypass `downstream`, and go straight to the stage's [ValueExchangeOperator].
///
/// @param formats how the text of each of `columns` is parsed
public record ValueCountOperator(List<Expr> columns, List<ValueFormat> formats, PipelineSpec downstream)
        implements Operator {
    /// With more distinct values, a lookup costs as much as exchanging the row.
    private static final int MAX_VALUES_PER_COLUMN = 250_000;

    @Override
    public Function<ExpressionCompiler, SinkOperator> open(StageContext context) {
        Supplier<BatchConsumer> consumers = downstream.open(context, false);
        return compiler -> new CountingSink(
                compiler,
                columns,
                context.budget().getHashTableBytes(),
                new NumberCountWriter(formats, context),
                consumers.get());
    }

    private static final class CountingSink implements SinkOperator {
        private final List<ExpressionEvaluator> columns;

        /// The counts of each column, or null once it has too many distinct values.
        private final @Nullable KeyCounter[] tables;

        private final KeyCounter.Scratch scratch;
        private final long maxBytes;
        private final NumberCountWriter numberWriter;
        private final BatchConsumer downstream;

        private final MaterializedBatch output;
        private final BytesVector indexes;
        private final BytesVector drainedValues;
        private final DecimalVector counts;
        private long retainedBytes;

        CountingSink(
                ExpressionCompiler compiler,
                List<Expr> expressions,
                long maxBytes,
                NumberCountWriter numberWriter,
                BatchConsumer downstream) {
            int capacity = compiler.getCapacity();
            columns = expressions.stream().map(compiler::compileGroupKey).toList();
            tables = new KeyCounter[columns.size()];
            scratch = new KeyCounter.Scratch(capacity);
            Arrays.setAll(tables, _ -> createCounter());
            this.maxBytes = maxBytes;
            this.numberWriter = numberWriter;
            this.downstream = downstream;

            output = new MaterializedBatch(List.of(LogicalType.TEXT, LogicalType.TEXT, LogicalType.NUMBER), capacity);
            indexes = (BytesVector) output.columns[0];
            drainedValues = (BytesVector) output.columns[1];
            counts = (DecimalVector) output.columns[2];
            indexes.setNfc(true);
            drainedValues.setNfc(true);
        }

        private KeyCounter createCounter() {
            return new KeyCounter(scratch, ThreadLocalRandom.current().nextLong());
        }

        @Override
        public void prepare(SelectionVector rows) {
            for (ExpressionEvaluator column : columns) {
                column.evaluate(rows);
            }
        }

        @Override
        public void add(SelectionVector rows) {
            for (int column = 0; column < tables.length; column++) {
                BytesVector values = columns.get(column).evaluateText(rows);
                KeyCounter table = tables[column];
                if (table == null) {
                    Arrays.fill(counts.unscaledValues, 1);
                    output.clear();
                    emitRows(
                            column,
                            values,
                            output.selectFirst(rows.getEndIndex()).select(rows.rowIndexes, rows.count),
                            1);
                    continue;
                }
                retainedBytes -= table.getSizeInBytes();
                table.addAll(values, rows, retainedBytes + 2 * table.getSizeInBytes() <= maxBytes / 2);
                retainedBytes += table.getSizeInBytes();
                boolean exceedsShare = retainedBytes > maxBytes && table.getSizeInBytes() > maxBytes / tables.length;
                if (exceedsShare || table.size() > MAX_VALUES_PER_COLUMN) {
                    drainTable(column);
                } else if (table.getRowCount() >= KeyCounter.MAX_ROW_COUNT) {
                    drainTable(column);
                    tables[column] = createCounter();
                }
            }
        }

        private void drainTable(int column) {
            KeyCounter table = tables[column];
            if (table == null) {
                return;
            }
            tables[column] = null;
            retainedBytes -= table.getSizeInBytes();
            table.readAll(drainedValues, counts.unscaledValues, rowCount -> {
                output.clear();
                emitRows(column, drainedValues, output.selectFirst(rowCount), table.getRowCount());
            });
        }

        /// @param magnitudes has at least the bit length of every count
        private void emitRows(int column, BytesVector values, SelectionVector countedRows, long magnitudes) {
            SelectionVector rows = numberWriter.add(column, values, counts.unscaledValues, countedRows);
            indexes.size = 0;
            indexes.add(Integer.toString(column));
            Arrays.fill(indexes.lengths, indexes.size);
            output.columns[1] = values;
            counts.setCommonScale(0, magnitudes, rows);
            downstream.accept(rows);
        }

        @Override
        public void finish() {
            for (int column = 0; column < tables.length; column++) {
                drainTable(column);
            }
            numberWriter.finish();
            downstream.finish();
        }
    }
}
