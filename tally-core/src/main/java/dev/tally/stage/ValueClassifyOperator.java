package dev.tally.stage;

import dev.tally.exec.BatchConsumer;
import dev.tally.exec.SinkOperator;
import dev.tally.expression.ExpressionCompiler;
import dev.tally.type.LogicalType;
import dev.tally.type.ValueFormat;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/// Turns the distinct values of columns into the inputs of the aggregates that describe those columns. An input row has
/// a column's index, a value and its number of occurrences, which is 0 if the value only bounds the column's texts. An
/// output row has the [Channel]s.
///
/// @param formats how the text of each column is parsed. If a format has empty strings, the values are escaped keys.
public record ValueClassifyOperator(List<ValueFormat> formats, PipelineSpec downstream) implements Operator {
    /// The output columns, in order.
    public enum Channel {
        POSITION(LogicalType.UNTYPED),
        OCCURRENCES(LogicalType.NUMBER),
        NUMERIC(LogicalType.NUMBER),
        DAY(LogicalType.DATE),

        /// The occurrences of all values, and of those of each kind. Any value but null is a text. A thread has one row
        /// for each column with its totals, and in the other rows they are null.
        CELL_COUNT(LogicalType.NUMBER),
        TEXT_COUNT(LogicalType.NUMBER),
        NUMBER_COUNT(LogicalType.NUMBER),
        DATE_COUNT(LogicalType.NUMBER),
        PLACEHOLDER_COUNT(LogicalType.NUMBER),

        /// The same for the distinct values.
        DISTINCT_TEXTS(LogicalType.NUMBER),
        DISTINCT_PLACEHOLDERS(LogicalType.NUMBER),

        /// The value if it may be its column's least or greatest of this kind, and otherwise null.
        EXTREME_TEXT(LogicalType.TEXT),
        EXTREME_NUMBER(LogicalType.UNTYPED),
        EXTREME_DATE(LogicalType.TEXT);

        private final LogicalType type;

        Channel(LogicalType type) {
            this.type = type;
        }

        @SuppressWarnings("EnumOrdinal") // The constants are declared in channel order.
        public int getIndex() {
            return ordinal();
        }

        public LogicalType getType() {
            return type;
        }
    }

    @Override
    public Function<ExpressionCompiler, SinkOperator> open(StageContext context) {
        Supplier<BatchConsumer> consumers = downstream.open(context, false);
        return compiler -> new ValueClassifySink(compiler, context::createCompiler, formats, consumers.get());
    }
}
