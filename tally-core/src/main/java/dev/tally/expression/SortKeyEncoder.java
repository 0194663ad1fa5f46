package dev.tally.expression;

import static java.util.Objects.requireNonNull;

import dev.tally.sql.Expr;
import dev.tally.type.Decimals;
import dev.tally.type.LogicalType;
import dev.tally.type.SortKeyCodec;
import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.RowEncoder;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.WarningCollector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Appends one sort key to each row, in the encoding of [SortKeyCodec].
public final class SortKeyEncoder {
    private static final byte[] DATE_TAG = SwarBytes.toPaddedArray(new byte[] {SortKeyCodec.DATE_TAG}, 0, 1);

    private final SortKey key;
    private final WarningCollector warnings;
    private final ExpressionEvaluator evaluator;
    /// The fixed width of the key if it is the row's position, and otherwise 0.
    private final int positionBytes;

    private final @Nullable ValueClassifier classifier;
    private final @Nullable OrderObserver observer;
    private final @Nullable Collation collation;

    /// Shorter text is missing.
    private final int minTextLength;

    /// The kind of the untyped values that [#computeScores] scores; none until one occurs.
    private int scoredKind;

    public SortKeyEncoder(ExpressionCompiler compiler, SortKey key) {
        this.key = key;
        warnings = compiler.getWarningCollector();
        evaluator = compiler.compile(key.value());
        positionBytes = RowFunctions.getPositionBytes(key.value());
        minTextLength = EmptyStrings.isEmptyAValue(compiler, key.value()) ? 0 : 1;
        boolean explicit = key.role() == SortKey.Role.EXPLICIT;
        classifier = evaluator.getType() == LogicalType.UNTYPED && !Collation.isNatural(key.locale())
                ? new ValueClassifier(compiler, key.value(), explicit)
                : null;
        collation = key.locale() == null
                ? null
                : new Collation(key.locale(), key.value().span());
        observer = explicit && classifier != null ? new OrderObserver(compiler, key.value()) : null;
    }

    public static List<SortKeyEncoder> of(ExpressionCompiler compiler, List<SortKey> keys) {
        List<SortKeyEncoder> encoders = new ArrayList<>();
        for (SortKey key : keys) {
            encoders.add(new SortKeyEncoder(compiler, key));
        }
        return encoders;
    }

    public static void encodeAll(List<SortKeyEncoder> encoders, SelectionVector rows, RowEncoder out) {
        for (SortKeyEncoder encoder : encoders) {
            encoder.encode(rows, out);
        }
    }

    void encode(SelectionVector rows, RowEncoder out) {
        if (positionBytes > 0) {
            out.addPositions(rows.batch.getPositions(rows), positionBytes, rows);
        } else if (key.role() == SortKey.Role.RAW_TEXT_TIE_BREAK) {
            encodeRawTextTieBreak(rows, out);
        } else if (classifier != null) {
            encodeUntyped(classifier, rows, out);
        } else if (evaluator.evaluate(rows) instanceof BytesVector text) {
            for (int i = 0; i < rows.count; i++) {
                encodeText(text, rows.rowIndexes[i], out);
            }
        } else {
            encodeDecimals(evaluator.evaluateDecimal(rows), rows, out);
        }
    }

    /// Has the effects of encoding `rows`, which are errors and warnings, without encoding them.
    public void inspect(SelectionVector rows) {
        if (classifier == null || key.role() != SortKey.Role.EXPLICIT) {
            evaluator.evaluate(rows);
            return;
        }
        SelectionVector nonNumericRows = classifyValues(classifier, rows);
        int kindMask = nonNumericRows.count < rows.count ? WarningCollector.NUMBERS : 0;
        for (int i = 0; i < nonNumericRows.count; i++) {
            kindMask |= classifier.getKind(nonNumericRows.rowIndexes[i]);
        }
        recordValueKinds(kindMask);
    }

    /// Stores, in selection order, a score for each number or each date, and -1 for any other row. A score is greater
    /// for a key that sorts earlier, except for a rounding error of a few units. Returns false if the key is text.
    ///
    /// @param rows a subset of those of the last [#inspect] call
    public boolean computeScores(SelectionVector rows, long[] scores) {
        if (classifier == null) {
            return evaluator.evaluate(rows) instanceof DecimalVector values && scoreValues(values, rows, scores);
        }
        if (key.role() != SortKey.Role.EXPLICIT) {
            classifier.classify(rows);
        }
        for (int i = 0; scoredKind == ValueClassifier.NULL_KIND && i < rows.count; i++) {
            scoredKind = classifier.getKind(rows.rowIndexes[i]);
        }
        DecimalVector numbers = classifier.getNumbers();
        if (scoredKind != WarningCollector.DATES) {
            return (scoredKind & ~WarningCollector.NUMBERS) == 0 && scoreValues(numbers, rows, scores);
        }
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            scores[i] = numbers.isNull(row) ? computeScore(classifier.getDates(), row) : -1;
        }
        return true;
    }

    private boolean scoreValues(DecimalVector values, SelectionVector rows, long[] scores) {
        for (int i = 0; i < rows.count; i++) {
            scores[i] = computeScore(values, rows.getRow(i));
        }
        return true;
    }

    private long computeScore(DecimalVector values, int row) {
        double value = values.approximate(row);
        return Double.isNaN(value) ? -1 : computeScore(value, key.descending());
    }

    /// Returns the score that [#computeScores] gives a compact decimal.
    public static long computeScore(long unscaledValue, int scale, boolean isDescending) {
        return computeScore(unscaledValue * Decimals.inversePowerOfTen(scale), isDescending);
    }

    /// Maps `value` to a non-negative integer of the same order, or of the opposite one unless `isDescending`.
    public static long computeScore(double value, boolean isDescending) {
        // Adding zero makes a negative zero positive.
        long bits = Double.doubleToRawLongBits((isDescending ? value : -value) + 0.0);
        return (bits ^ (bits >> 63 | Long.MIN_VALUE)) >>> 1;
    }

    /// Selects the rows whose untyped values are not numbers.
    SelectionVector selectNonNumeric(SelectionVector rows) {
        SelectionVector nonNumericRows = classifyValues(requireNonNull(classifier), rows);
        recordValueKinds(nonNumericRows.count < rows.count ? WarningCollector.NUMBERS : 0);
        return nonNumericRows;
    }

    private SelectionVector classifyValues(ValueClassifier values, SelectionVector rows) {
        SelectionVector nonNumericRows = values.classify(rows);
        if (observer != null) {
            observer.observe(values, rows, nonNumericRows);
        }
        return nonNumericRows;
    }

    private void encodeUntyped(ValueClassifier values, SelectionVector rows, RowEncoder out) {
        int nonNumericCount = classifyValues(values, rows).count;
        if (nonNumericCount == 0) {
            encodeDecimals(values.getNumbers(), rows, out);
            recordValueKinds(rows.count > 0 ? WarningCollector.NUMBERS : 0);
            return;
        }
        if (nonNumericCount == rows.count && values.getDates().hasCommonScale()) {
            out.add(DATE_TAG, rows);
            encodeFixedScale(values.getDates(), rows, out);
            recordValueKinds(WarningCollector.DATES);
            return;
        }
        int kindMask = 0;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.rowIndexes[i];
            int kind = values.getKind(row);
            kindMask |= kind;
            switch (kind) {
                case WarningCollector.NUMBERS -> encodeDecimal(values.getNumbers(), row, out);
                case WarningCollector.TIMES -> {
                    out.add(row, SortKeyCodec.TIME_TAG);
                    encodeDecimal(values.getTimes(), row, out);
                }
                case WarningCollector.DATES -> {
                    out.add(row, SortKeyCodec.DATE_TAG);
                    encodeDecimal(values.getDates(), row, out);
                }
                default -> encodeText(values.getText(), row, out);
            }
        }
        recordValueKinds(kindMask);
    }

    private void recordValueKinds(int kindMask) {
        if (key.role() == SortKey.Role.EXPLICIT && kindMask != 0) {
            warnings.recordValueKinds(
                    key.value() instanceof Expr.ColumnReference column
                            ? column.label()
                            : key.value().span().getText(),
                    kindMask);
        }
    }

    private void encodeRawTextTieBreak(SelectionVector rows, RowEncoder out) {
        if (classifier == null && collation == null) {
            return;
        }
        if (classifier != null) {
            classifier.classify(rows);
        }
        if (evaluator.evaluate(rows) instanceof BytesVector text) {
            for (int i = 0; i < rows.count; i++) {
                int row = rows.rowIndexes[i];
                // Text in code point order needs no tie-break, because its key is already its raw text.
                if (collation != null || requireNonNull(classifier).getKind(row) != WarningCollector.TEXT) {
                    encodeCodePoints(text, row, out);
                }
            }
        }
    }

    private void encodeFixedScale(DecimalVector numbers, SelectionVector rows, RowEncoder out) {
        int scale = numbers.getCommonScale();
        byte[] bytes = out.ensureCapacity(rows, SortKeyCodec.getMaxDecimalLength(scale));
        int[] offsets = out.encoded.offsets;
        int[] lengths = out.encoded.lengths;
        long[] unscaledValues = numbers.unscaledValues;
        long sign = key.descending() ? -1 : 1;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            lengths[row] =
                    SortKeyCodec.encodeDecimal(unscaledValues[row] * sign, scale, bytes, offsets[row] + lengths[row])
                            - offsets[row];
        }
    }

    private void encodeDecimals(DecimalVector numbers, SelectionVector rows, RowEncoder out) {
        if (numbers.hasCommonScale()) {
            encodeFixedScale(numbers, rows, out);
            return;
        }
        for (int i = 0; i < rows.count; i++) {
            encodeDecimal(numbers, rows.rowIndexes[i], out);
        }
    }

    private void encodeDecimal(DecimalVector numbers, int row, RowEncoder out) {
        if (numbers.scales[row] >= 0) {
            long unscaledValue = key.descending() ? -numbers.unscaledValues[row] : numbers.unscaledValues[row];
            int offset = out.ensureCapacity(row, SortKeyCodec.getMaxDecimalLength(numbers.scales[row]));
            out.setRowEnd(
                    row, SortKeyCodec.encodeDecimal(unscaledValue, numbers.scales[row], out.encoded.bytes, offset));
        } else if (numbers.isNull(row)) {
            out.add(row, SortKeyCodec.NULL_TAG);
        } else {
            out.add(
                    row,
                    SortKeyCodec.encodeDecimal(
                            key.descending() ? numbers.getBigDecimal(row).negate() : numbers.getBigDecimal(row)));
        }
    }

    private void encodeText(BytesVector text, int row, RowEncoder out) {
        if (collation != null && text.lengths[row] >= minTextLength) {
            out.add(row, SortKeyCodec.TEXT_TAG);
            out.add(row, collation.encodeKey(text.getString(row), key.descending()));
        } else {
            encodeCodePoints(text, row, out);
        }
    }

    private void encodeCodePoints(BytesVector text, int row, RowEncoder out) {
        int length = text.lengths[row];
        if (length < minTextLength) {
            out.add(row, SortKeyCodec.NULL_TAG);
        } else {
            int offset = out.ensureCapacity(row, length + 2);
            out.setRowEnd(
                    row,
                    SortKeyCodec.encodeText(
                            text.bytes, text.offsets[row], length, key.descending(), out.encoded.bytes, offset));
        }
    }
}
