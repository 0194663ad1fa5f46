package dev.tally.expression;

import dev.tally.type.AmountParser;
import dev.tally.type.Decimal128;
import dev.tally.type.DecimalParser;
import dev.tally.type.Decimals;
import dev.tally.type.PlainDecimals;
import dev.tally.type.ValueFormat;
import dev.tally.util.FastPath;
import dev.tally.util.FastPathBackoff;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.SelectionVector;
import java.util.function.Function;

/// Parses a column of text as decimals.
///
/// Most columns have a fixed scale. The fast path assumes the separator position, and validates and converts eight
/// bytes with branch-free SWAR operations. Misses go to the general parser, and update the assumptions for the next
/// batch.
final class DecimalColumnParser {

    private final AmountParser inputParser;
    private final AmountParser literalParser = new AmountParser(ValueFormat.DecimalSeparator.POINT);
    private final byte decimalMark;
    private final FastPathBackoff backoff = new FastPathBackoff(FastPath.FIXED_SCALE_PARSING);
    private final FastPathBackoff variableScaleBackoff = new FastPathBackoff(FastPath.VARIABLE_SCALE_PARSING);
    private final Decimal128 wideValue = new Decimal128();
    private final int[] missRows;
    private final int[] fallbackRows;
    private int expectedScale;
    private boolean expectNegative;
    private boolean expectTwoWords;

    /// The bitwise OR of the magnitudes in the last batch.
    private long magnitudes;

    DecimalColumnParser(ValueFormat.DecimalSeparator separator, int capacity) {
        inputParser = new AmountParser(separator);
        decimalMark = PlainDecimals.getSeparator(separator);
        missRows = new int[capacity];
        fallbackRows = new int[capacity];
    }

    /// Parses `rows` into `out`. A result may have a larger scale than its text.
    ///
    /// @param rawInput a cheaper source than `input`, which may retain whitespace or quoting
    void parse(
            Function<SelectionVector, BytesVector> rawInput,
            ExpressionEvaluator input,
            SelectionVector rows,
            DecimalVector out) {
        BytesVector text = rawInput.apply(rows);
        out.setMayHaveLeadingZeros(false);
        out.clearCurrencies();
        if (rows.count > 0
                && isDefinitelyNotNumber(text, rows.rowIndexes[0])
                && isDefinitelyNotNumber(text, rows.rowIndexes[rows.count - 1])) {
            // Probably dates or text, which are tried as numbers only for ordering.
            out.setAllParsed(true);
            parseGeneral(input.evaluateText(rows), rows, out);
            return;
        }
        if (!backoff.shouldTryFastPath(rows.count) || !hasSingleSeparator(text)) {
            parseVariableScale(text, input, rows, out);
            return;
        }
        int missCount = parseFixedScale(text, rows, out);
        out.setCommonScale(expectedScale, magnitudes, rows);
        out.setAllParsed(true);
        if (missCount > 0) {
            SelectionVector remainingRows = rows.select(missRows, missCount);
            parseVariableScale(text, input, remainingRows, out);
            adaptToMisses(text, remainingRows, rows.count, out);
        }
    }

    private static boolean isDefinitelyNotNumber(BytesVector text, int row) {
        return text.lengths[row] > 0
                && DecimalParser.isDefinitelyNotNumber(text.bytes, text.offsets[row], text.lengths[row]);
    }

    private boolean hasSingleSeparator(BytesVector text) {
        return !text.mayHaveLiterals() || decimalMark == '.';
    }

    private byte getSeparator(BytesVector text) {
        return hasSingleSeparator(text) ? decimalMark : PlainDecimals.NO_SEPARATOR;
    }

    /// Parses the rows with the expected format. Stores the others in `missRows`, and returns their count.
    private int parseFixedScale(BytesVector text, SelectionVector rows, DecimalVector out) {
        long[] unscaledValues = out.unscaledValues;
        byte[] bytes = text.bytes;
        int[] offsets = text.offsets;
        int[] lengths = text.lengths;
        int scale = expectedScale;
        byte separator = decimalMark;
        boolean twoWords = expectTwoWords;
        boolean maybeNegative = expectNegative;
        long combinedMagnitudes = 0;
        long leadingZeros = 0;
        int missCount = 0;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            leadingZeros |= PlainDecimals.testLeadingZero(bytes, offsets[row]);
            long value = PlainDecimals.parseFixedScale(
                    bytes, offsets[row], lengths[row], scale, separator, maybeNegative, twoWords);
            if (value == PlainDecimals.NO_MATCH) {
                missRows[missCount++] = row;
            } else {
                combinedMagnitudes |= Math.abs(value);
                unscaledValues[row] = value;
            }
        }
        magnitudes = combinedMagnitudes;
        out.setMayHaveLeadingZeros(out.mayHaveLeadingZeros() || leadingZeros < 0);
        return missCount;
    }

    /// Rescales the missed rows to the common scale if possible, and updates the expected format from them.
    private void adaptToMisses(BytesVector text, SelectionVector remainingRows, int rowCount, DecimalVector out) {
        int commonScale = expectedScale;
        int smallerScaleCount = 0;
        boolean uniform = true;
        boolean adapted = false;
        for (int i = 0; i < remainingRows.count; i++) {
            int row = remainingRows.rowIndexes[i];
            int valueScale = out.scales[row];
            long shifted = valueScale < 0 || valueScale > commonScale
                    ? Long.MIN_VALUE
                    : Decimals.scaleUp(out.unscaledValues[row], commonScale - valueScale);
            if (Decimals.isCompact(shifted)) {
                out.set(row, shifted, commonScale);
                magnitudes |= Math.abs(shifted);
            } else {
                uniform = false;
            }
            if (valueScale >= 0
                    && valueScale < (decimalMark == PlainDecimals.NO_SEPARATOR ? 1 : 8)
                    && text.lengths[row] <= 16) {
                adapted |= valueScale > expectedScale
                        || (out.unscaledValues[row] < 0 && !expectNegative)
                        || (text.lengths[row] > 8 && !expectTwoWords);
                expectedScale = Math.max(expectedScale, valueScale);
                expectNegative |= out.unscaledValues[row] < 0;
                expectTwoWords |= text.lengths[row] > 8;
                smallerScaleCount += valueScale < commonScale ? 1 : 0;
            }
        }
        out.declareCommonScale(
                uniform ? commonScale : DecimalVector.MIXED_SCALE, Long.SIZE - Long.numberOfLeadingZeros(magnitudes));
        if (!adapted) {
            // One outlier with a larger scale must not disable the fast path for the rest of the input.
            expectedScale = 2 * smallerScaleCount > rowCount ? 0 : expectedScale;
            backoff.recordResult(rowCount, remainingRows.count);
        }
    }

    /// Parses values with only digits, a sign and a separator. Stores the other rows in `fallbackRows`, and returns
    /// their count.
    private int parseSimple(BytesVector text, SelectionVector rows, DecimalVector out) {
        // If the separator varies between values, only integers take this path.
        byte separator = getSeparator(text);
        byte[] bytes = text.bytes;
        long[] unscaledValues = out.unscaledValues;
        long leadingZeros = 0;
        int missCount = 0;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            int start = text.offsets[row];
            leadingZeros |= PlainDecimals.testLeadingZero(bytes, start);
            int valueScale = PlainDecimals.parse(bytes, start, text.lengths[row], separator, unscaledValues, row);
            out.set(row, unscaledValues[row], valueScale);
            fallbackRows[missCount] = row;
            missCount += valueScale >>> 31;
        }
        out.setMayHaveLeadingZeros(out.mayHaveLeadingZeros() || leadingZeros < 0);
        return missCount;
    }

    /// Parses each number with the scale of its text.
    void parseVariableScale(BytesVector rawInput, ExpressionEvaluator input, SelectionVector rows, DecimalVector out) {

        boolean triesSimple = variableScaleBackoff.shouldTryFastPath(rows.count);
        SelectionVector remainingRows =
                triesSimple ? rows.select(fallbackRows, parseSimple(rawInput, rows, out)) : rows;
        out.setAllParsed(true);
        int missCount =
                remainingRows.count == 0 ? 0 : parseGeneral(input.evaluateText(remainingRows), remainingRows, out);
        if (triesSimple) {
            variableScaleBackoff.recordResult(rows.count, missCount);
        }
    }

    /// Returns the number of `rows` that may be numbers, which missing values and placeholders are not.
    private int parseGeneral(BytesVector text, SelectionVector rows, DecimalVector out) {
        int candidateCount = rows.count;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.rowIndexes[i];
            if (text.lengths[row] <= 0 || !AmountParser.mayBeAmount(text.bytes, text.offsets[row], text.lengths[row])) {
                candidateCount--;
                out.set(row, 0, DecimalVector.INVALID);
                out.setAllParsed(false);
            } else if (text.lengths[row] > Decimal128.MAX_LONG_EXPONENT
                    && wideValue.parse(text.bytes, text.offsets[row], text.lengths[row], getSeparator(text))
                    && FastPath.DECIMAL128_PARSING.tryUse()) {
                out.set(row, wideValue);
                out.setMayHaveLeadingZeros(out.mayHaveLeadingZeros() || text.bytes[text.offsets[row]] == '0');
            } else {
                AmountParser parser = text.isLiteral(row) ? literalParser : inputParser;
                CastFunctions.parseValue(text, row, parser, out);
                out.setMayHaveLeadingZeros(out.mayHaveLeadingZeros() || text.bytes[text.offsets[row]] == '0');
                String currency = parser.getCurrency();
                if (currency != null && !out.isNull(row)) {
                    out.setCurrency(row, currency);
                }
            }
        }
        return candidateCount;
    }
}
