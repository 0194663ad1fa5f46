package dev.tally.expression;

import dev.tally.sql.Expr;
import dev.tally.type.DateParser;
import dev.tally.type.LogicalType;
import dev.tally.type.ValueFormat;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.WarningCollector;

/// Classifies fields as numbers, dates, times of day, text or null. Each parser runs only where the previous one
/// failed.
final class ValueClassifier {
    static final int NULL_KIND = 0;

    private final Expr source;
    private final boolean strict;
    private final ExpressionEvaluator textEvaluator;
    private final ExpressionEvaluator numberEvaluator;
    private final ExpressionEvaluator dateEvaluator;
    private final ExpressionEvaluator timeEvaluator;
    private final ValueFormat columnFormat;
    private final DateParser dayFirstParser;
    private final DateParser monthFirstParser;
    private final int[] scratch;
    private BytesVector text = new BytesVector(0);
    private DecimalVector numbers = new DecimalVector(0);
    private DecimalVector dates = numbers;
    private DecimalVector times = numbers;

    /// @param strict whether an ambiguous or oversized number or date is a row error; otherwise it is text
    ValueClassifier(ExpressionCompiler compiler, Expr source, boolean strict) {
        this.source = source;
        this.strict = strict;
        textEvaluator = compiler.compile(source);
        numberEvaluator = compiler.compile(Expr.createCall("_try_number", source));
        dateEvaluator = compiler.compile(Expr.createCall("_try_date", source));
        timeEvaluator = compiler.compile(Expr.createCall("_try_time", source));
        columnFormat = compiler.resolveValueFormat(source);
        dayFirstParser = new DateParser(columnFormat.withDates(ValueFormat.DateFieldOrder.DAY_FIRST, null));
        monthFirstParser = new DateParser(columnFormat.withDates(ValueFormat.DateFieldOrder.MONTH_FIRST, null));
        scratch = new int[compiler.getCapacity()];
        if (strict) {
            compiler.markParsed(source);
        }
    }

    /// Classifies `rows`, and returns those that are not numbers.
    SelectionVector classify(SelectionVector rows) {
        numbers = numberEvaluator.evaluateDecimal(rows);
        SelectionVector nonNumericRows =
                numbers.isAllParsed() ? rows.select(scratch, 0) : rows.selectNull(numbers, scratch);
        if (nonNumericRows.count > 0) {
            text = textEvaluator.evaluateText(nonNumericRows);
            dates = dateEvaluator.evaluateDecimal(nonNumericRows);
            if (!dates.isAllParsed()) {
                times = timeEvaluator.evaluateDecimal(nonNumericRows);
            }
            if (strict) {
                reportParseErrors(nonNumericRows);
            }
        }
        return nonNumericRows;
    }

    private void reportParseErrors(SelectionVector rows) {
        for (int i = 0; i < rows.count; i++) {
            int row = rows.rowIndexes[i];
            if (numbers.scales[row] < DecimalVector.INVALID) {
                rows.batch.setRowError(
                        row,
                        CastErrors.createError(
                                source, columnFormat, LogicalType.NUMBER, text.getString(row), numbers.scales[row]));
            } else if (dates.scales[row] < DecimalVector.INVALID || (dates.isNull(row) && isDateInOtherFormat(row))) {
                rows.batch.setRowError(
                        row,
                        CastErrors.createError(
                                source, columnFormat, LogicalType.DATE, text.getString(row), dates.scales[row]));
            }
        }
    }

    /// Whether a value that its column's format rejects is a date in a standard format.
    private boolean isDateInOtherFormat(int row) {
        int start = text.offsets[row];
        int length = text.lengths[row];
        return (columnFormat.dateFormat() != null
                        || columnFormat.dateFieldOrder() != ValueFormat.DateFieldOrder.UNKNOWN)
                && length > 0
                && (dayFirstParser.parse(text.bytes, start, length).isSuccess()
                        || monthFirstParser.parse(text.bytes, start, length).isSuccess());
    }

    /// Returns [#NULL_KIND] or one of the value kinds of [WarningCollector].
    int getKind(int row) {
        if (!numbers.isNull(row)) {
            return WarningCollector.NUMBERS;
        }
        if (!dates.isNull(row)) {
            return WarningCollector.DATES;
        }
        return text.lengths[row] <= 0 ? NULL_KIND : times.isNull(row) ? WarningCollector.TEXT : WarningCollector.TIMES;
    }

    DecimalVector getTimes() {
        return times;
    }

    /// Returns the text of the rows that are not numbers.
    BytesVector getText() {
        return text;
    }

    DecimalVector getNumbers() {
        return numbers;
    }

    DecimalVector getDates() {
        return dates;
    }
}
