package dev.tally.stage;

import dev.tally.exec.BatchConsumer;
import dev.tally.exec.SinkOperator;
import dev.tally.expression.ExpressionCompiler;
import dev.tally.expression.ExpressionEvaluator;
import dev.tally.sql.Expr;
import dev.tally.sql.SourceSpan;
import dev.tally.stage.ValueClassifyOperator.Channel;
import dev.tally.type.Decimals;
import dev.tally.type.LogicalType;
import dev.tally.type.ValueFormat;
import dev.tally.util.DontInline;
import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.MaterializedBatch;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// One thread of a [ValueClassifyOperator]. It keeps each column's totals and extremes so far, so that a batch costs
/// the aggregation only its numbers.
final class ValueClassifySink implements SinkOperator {
    private static final SourceSpan SPAN = SourceSpan.of("value");
    private static final int POSITION_CHANNEL = 0;
    private static final int VALUE_CHANNEL = 1;
    private static final int COUNT_CHANNEL = 2;

    private static final Set<Channel> TOTAL_CHANNELS = EnumSet.range(Channel.CELL_COUNT, Channel.DISTINCT_PLACEHOLDERS);

    private record Parser(ExpressionEvaluator numbers, ExpressionEvaluator dates) {}

    private final ExpressionEvaluator columnIndexEvaluator;
    private final List<Parser> parsers = new ArrayList<>();

    /// For each column, the index of its format's parser.
    private final int[] parserIndexes;

    private final List<ValueFormat> formats;
    private final BatchConsumer downstream;
    private final MaterializedBatch output;
    private final Candidates textCandidates;
    private final Candidates numberCandidates;
    private final Candidates dateCandidates;

    /// For each column, its least value at the index `2 * column`, and its greatest at the next.
    private final byte[] @Nullable [] textBounds;

    /// The sort prefixes of `textBounds`.
    private final long[] textPrefixes;

    private final ColumnBounds numberBounds;
    private final ColumnBounds dateBounds;

    /// By channel and by column.
    private final long[][] totals;
    private final int[] formatRows;
    private final int[] nonNumericRows;
    private long[] columnIndexes = {};
    private long[] occurrences = {};
    private BytesVector values = new BytesVector(0);

    /// @param compilerFactory provides a compiler for each format, because a compiler allows a channel only one
    ValueClassifySink(
            ExpressionCompiler compiler,
            Supplier<ExpressionCompiler> compilerFactory,
            List<ValueFormat> formats,
            BatchConsumer downstream) {
        this.formats = formats;
        this.downstream = downstream;
        int capacity = compiler.getCapacity();
        columnIndexEvaluator = compiler.compile(Expr.createCall(
                "number",
                new Expr.ColumnReference(
                        POSITION_CHANNEL, LogicalType.UNTYPED, "position", SPAN, ValueFormat.CANONICAL)));
        List<ValueFormat> distinctFormats = formats.stream().distinct().toList();
        for (ValueFormat format : distinctFormats) {
            ExpressionCompiler formatCompiler = compilerFactory.get();
            Expr value = new Expr.ColumnReference(VALUE_CHANNEL, LogicalType.UNTYPED, "value", SPAN, format);
            parsers.add(new Parser(
                    formatCompiler.compile(Expr.createCall("_try_number", value)),
                    formatCompiler.compile(Expr.createCall("_try_date", value))));
        }
        parserIndexes = formats.stream().mapToInt(distinctFormats::indexOf).toArray();
        output = new MaterializedBatch(
                Arrays.stream(Channel.values()).map(Channel::getType).toList(), capacity);
        textCandidates = new Candidates(capacity);
        numberCandidates = new Candidates(capacity);
        dateCandidates = new Candidates(capacity);
        textBounds = new byte[2 * formats.size()][];
        textPrefixes = new long[textBounds.length];
        numberBounds = new ColumnBounds(formats.size());
        dateBounds = new ColumnBounds(formats.size());
        totals = new long[output.columns.length][];
        DecimalVector nulls = DecimalVector.createAllNull(capacity);
        for (Channel channel : TOTAL_CHANNELS) {
            totals[channel.getIndex()] = new long[formats.size()];
            output.columns[channel.getIndex()] = nulls;
        }
        formatRows = new int[capacity];
        nonNumericRows = new int[capacity];
    }

    private long[] getTotals(Channel channel) {
        return totals[channel.getIndex()];
    }

    private DecimalVector getOutput(Channel channel) {
        return (DecimalVector) output.columns[channel.getIndex()];
    }

    @Override
    public void prepare(SelectionVector rows) {
        columnIndexes = rows.batch instanceof NumberCountBatch batch
                ? batch.columnIndexes
                : columnIndexEvaluator.evaluateDecimal(rows).unscaledValues;
        values = (BytesVector) rows.batch.getColumn(VALUE_CHANNEL, rows);
    }

    @Override
    public void add(SelectionVector rows) {
        DecimalVector counts = (DecimalVector) rows.batch.getColumn(COUNT_CHANNEL, rows);
        occurrences = counts.unscaledValues;
        Arrays.fill(getOutput(Channel.DAY).scales, DecimalVector.NULL);
        boolean hasNumbers = true;
        if (rows.batch instanceof NumberCountBatch batch) {
            countNumberTexts(rows.count);
            addNumbers(batch.numbers, rows);
        } else {
            addTexts(rows);
            hasNumbers = parseValues(rows);
        }
        if (hasNumbers || !textCandidates.isEmpty || !dateCandidates.isEmpty) {
            getOutput(Channel.NUMERIC).detectCommonScale(rows.getEndIndex());
            output.columns[Channel.POSITION.getIndex()] = rows.batch.getColumn(POSITION_CHANNEL, rows);
            output.columns[Channel.OCCURRENCES.getIndex()] = counts;
            output.clear();
            emitRows(output.selectFirst(rows.getEndIndex()).select(rows.rowIndexes, rows.count));
        }
    }

    @DontInline
    private void countNumberTexts(int rowCount) {
        long[] cellCounts = getTotals(Channel.CELL_COUNT);
        long[] textCounts = getTotals(Channel.TEXT_COUNT);
        long[] distinctCounts = getTotals(Channel.DISTINCT_TEXTS);
        for (int row = 0; row < rowCount; row++) {
            int column = (int) columnIndexes[row];
            cellCounts[column] += occurrences[row];
            textCounts[column] += occurrences[row];
            distinctCounts[column]++;
        }
    }

    /// Returns whether any value is a number.
    private boolean parseValues(SelectionVector rows) {
        boolean hasNumbers = false;
        for (int index = 0; index < parsers.size(); index++) {
            SelectionVector selected = selectFormat(index, rows);
            hasNumbers |= selected.count > 0 && parseValues(parsers.get(index), selected);
        }
        return hasNumbers;
    }

    @DontInline
    private boolean parseValues(Parser parser, SelectionVector rows) {
        DecimalVector numbers = parser.numbers.evaluateDecimal(rows);
        addNumbers(numbers, rows);
        SelectionVector otherRows = rows.selectNull(numbers, nonNumericRows);
        if (otherRows.count > 0) {
            addOthers(parser.dates.evaluateDecimal(otherRows), otherRows);
        }
        return otherRows.count < rows.count;
    }

    @DontInline
    private void emitRows(SelectionVector rows) {
        output.columns[Channel.EXTREME_TEXT.getIndex()] = textCandidates.finishBatch();
        output.columns[Channel.EXTREME_NUMBER.getIndex()] = numberCandidates.finishBatch();
        output.columns[Channel.EXTREME_DATE.getIndex()] = dateCandidates.finishBatch();
        downstream.accept(rows);
    }

    private SelectionVector selectFormat(int parserIndex, SelectionVector rows) {
        if (parsers.size() == 1) {
            return rows;
        }
        int count = 0;
        for (int i = 0; i < rows.count; i++) {
            formatRows[count] = rows.getRow(i);
            count += parserIndexes[(int) columnIndexes[rows.getRow(i)]] == parserIndex ? 1 : 0;
        }
        return rows.select(formatRows, count);
    }

    @DontInline
    private void addTexts(SelectionVector rows) {
        long[] cellCounts = getTotals(Channel.CELL_COUNT);
        long[] textCounts = getTotals(Channel.TEXT_COUNT);
        long[] distinctCounts = getTotals(Channel.DISTINCT_TEXTS);
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            int column = (int) columnIndexes[row];
            cellCounts[column] += occurrences[row];
            if (!values.isNull(row)) {
                textCounts[column] += occurrences[row];
                distinctCounts[column] += Long.signum(occurrences[row]);
                long prefix = SwarBytes.getSortPrefix(values.bytes, values.offsets[row], values.lengths[row]);
                if (prefix <= textPrefixes[2 * column] || prefix >= textPrefixes[2 * column + 1]) {
                    updateTextBound(row, 2 * column, -1);
                    updateTextBound(row, 2 * column + 1, 1);
                }
            }
        }
    }

    /// @param sign -1 for a lower bound, and 1 for an upper one
    @DontInline
    private void updateTextBound(int row, int boundIndex, int sign) {
        byte[] bound = textBounds[boundIndex];
        int start = values.offsets[row];
        int length = values.lengths[row];
        if (bound == null
                || sign * SwarBytes.compare(values.bytes, start, length, bound, 0, SwarBytes.getUnpaddedLength(bound))
                        > 0) {
            textBounds[boundIndex] = SwarBytes.toPaddedArray(values.bytes, start, length);
            textPrefixes[boundIndex] = SwarBytes.getSortPrefix(values.bytes, start, length);
            int escapeLength = getEscapeLength(row);
            textCandidates.getVector().set(row, values.bytes, start + escapeLength, length - escapeLength);
        }
    }

    /// Returns the number of bytes that [dev.tally.expression.EmptyStrings] has prepended to a value that is not null.
    private int getEscapeLength(int row) {
        return values.bytes[values.offsets[row]] == 0
                        && formats.get((int) columnIndexes[row]).hasEmptyStrings()
                ? 1
                : 0;
    }

    @DontInline
    private void addNumbers(DecimalVector numbers, SelectionVector rows) {
        DecimalVector out = getOutput(Channel.NUMERIC);
        long[] numberCounts = getTotals(Channel.NUMBER_COUNT);
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            if (numbers.isNull(row)) {
                out.setNull(row);
                continue;
            }
            out.set(row, numbers, row);
            numberCounts[(int) columnIndexes[row]] += occurrences[row];
            if (numberBounds.update(numbers, row, (int) columnIndexes[row])) {
                addNumberCandidate(numbers, row);
            }
        }
    }

    /// A number keeps its text only if that has leading zeros.
    @DontInline
    private void addNumberCandidate(DecimalVector numbers, int row) {
        String text = values.getString(row);
        boolean isPadded = text.length() > 1 && text.charAt(0) == '0' && Character.isDigit(text.charAt(1));
        numberCandidates.getVector().set(row, isPadded ? text : Decimals.format(numbers.getBigDecimal(row), false));
        numberCandidates.getVector().setLiteral(row, !isPadded);
    }

    @DontInline
    private void addOthers(DecimalVector dates, SelectionVector rows) {
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            int column = (int) columnIndexes[row];
            if (!dates.isNull(row)) {
                getOutput(Channel.DAY).set(row, dates, row);
                getTotals(Channel.DATE_COUNT)[column] += occurrences[row];
                if (dateBounds.update(dates, row, column)) {
                    dateCandidates.getVector().set(row, values, row);
                }
            } else if (!values.isNull(row)
                    && (values.isNullOrPlaceholder(row) || values.lengths[row] == getEscapeLength(row))) {
                getTotals(Channel.PLACEHOLDER_COUNT)[column] += occurrences[row];
                getTotals(Channel.DISTINCT_PLACEHOLDERS)[column]++;
            }
        }
    }

    @Override
    public void finish() {
        for (int first = 0; first < formats.size(); first += output.getCapacity()) {
            emitTotals(first, Math.min(output.getCapacity(), formats.size() - first));
        }
        downstream.finish();
    }

    private void emitTotals(int firstColumn, int rowCount) {
        for (Channel channel : Channel.values()) {
            Vector vector = Vector.of(channel.getType(), output.getCapacity());
            output.columns[channel.getIndex()] = vector;
            for (int row = 0; row < rowCount; row++) {
                if (channel == Channel.POSITION) {
                    ((BytesVector) vector).set(row, Integer.toString(firstColumn + row));
                } else if (TOTAL_CHANNELS.contains(channel)) {
                    ((DecimalVector) vector).set(row, getTotals(channel)[firstColumn + row], 0);
                } else {
                    vector.setNull(row);
                }
            }
        }
        output.clear();
        emitRows(output.selectFirst(rowCount));
    }

    /// A vector in which few rows are not null.
    private static final class Candidates {
        private final BytesVector vector;
        private final BytesVector nulls;
        private boolean isEmpty = true;

        Candidates(int capacity) {
            vector = new BytesVector(capacity);
            nulls = new BytesVector(capacity);
            Arrays.fill(nulls.lengths, BytesVector.NULL_LENGTH);
            nulls.markAllNull();
        }

        /// Returns the vector in which to set a row of the current batch.
        BytesVector getVector() {
            if (isEmpty) {
                isEmpty = false;
                vector.size = 0;
                Arrays.fill(vector.lengths, BytesVector.NULL_LENGTH);
            }
            return vector;
        }

        BytesVector finishBatch() {
            BytesVector result = isEmpty ? nulls : vector;
            isEmpty = true;
            return result;
        }
    }
}
