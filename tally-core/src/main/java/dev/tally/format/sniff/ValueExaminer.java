package dev.tally.format.sniff;

import dev.tally.type.AmountParser;
import dev.tally.type.DateParser;
import dev.tally.type.DecimalParser;
import dev.tally.type.Decimals;
import dev.tally.type.ValueFormat;
import dev.tally.util.FastPath;
import dev.tally.util.SwarBytes;
import dev.tally.util.Utf8;
import dev.tally.vector.BytesVector;
import dev.tally.vector.SelectionVector;
import org.jspecify.annotations.Nullable;

/// Parses sampled values under each decimal separator and date order, and counts which interpretations they allow.
final class ValueExaminer {
    private static final ValueFormat DAY_FIRST =
            new ValueFormat(ValueFormat.DecimalSeparator.POINT, ValueFormat.DateFieldOrder.DAY_FIRST, null);
    private static final ValueFormat MONTH_FIRST =
            new ValueFormat(ValueFormat.DecimalSeparator.POINT, ValueFormat.DateFieldOrder.MONTH_FIRST, null);

    /// The number of values that decide whether a column holds dates or numbers.
    private static final int TYPE_SAMPLE_SIZE = 64;

    /// The first UTF-8 byte of the full-width digits.
    private static final byte FULL_WIDTH_LEAD = (byte) 0xEF;

    private final AmountParser pointParser = new AmountParser(ValueFormat.DecimalSeparator.POINT);
    private final AmountParser commaParser = new AmountParser(ValueFormat.DecimalSeparator.COMMA);
    private final DateParser dayFirstParser = new DateParser(DAY_FIRST);
    private final DateParser monthFirstParser = new DateParser(MONTH_FIRST);
    private final @Nullable DateParser customFormatParser;
    private boolean hasFixedDecimalPoint;

    ValueExaminer(@Nullable String dateFormat) {
        customFormatParser = dateFormat == null
                ? null
                : new DateParser(DAY_FIRST.withDates(ValueFormat.DateFieldOrder.DAY_FIRST, dateFormat));
    }

    void setFixedDecimalPoint(boolean isFixed) {
        hasFixedDecimalPoint = isFixed;
    }

    /// Adds the evidence of `rows` to `column`. Returns whether any of them may be a number or a date.
    boolean examineValues(BytesVector text, SelectionVector rows, ColumnFormatStatistics column) {
        boolean usesShortcuts = customFormatParser == null && FastPath.SAMPLE_CLASSIFICATION.tryUse();
        boolean hasValue = false;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.rowIndexes[i];
            int start = text.offsets[row];
            int length = text.lengths[row];
            if (length <= 0) {
                continue;
            }
            boolean mayBeValue =
                    text.bytes[start] <= '9' || AmountParser.mayStartWithCurrency(text.bytes, start, length);
            hasValue |= mayBeValue;
            if (usesShortcuts
                    && (tryCountPlainDecimal(text, row, column)
                            || !mayContainDigit(text.bytes, start, start + length))) {
                continue;
            }
            if (mayBeValue && length > 1 && !text.isLiteral(row)) {
                examineNumber(text, row, column);
                examineDate(text, row, column.orders);
            }
            if (column.dateCount + column.numberCount < TYPE_SAMPLE_SIZE) {
                countType(text.bytes, start, length, column);
            }
        }
        return hasValue;
    }

    /// Adds only the evidence for the order of day and month.
    void examineDateOrders(BytesVector text, SelectionVector rows, AmbiguityCounter orderCounts) {
        for (int i = 0; i < rows.count; i++) {
            int row = rows.rowIndexes[i];
            if (text.lengths[row] > 1 && !text.isLiteral(row)) {
                examineDate(text, row, orderCounts);
            }
        }
    }

    /// Counts a value such as `12` or `12.50`, which is no date and in which the point cannot group digits.
    private static boolean tryCountPlainDecimal(BytesVector text, int row, ColumnFormatStatistics column) {
        int start = text.offsets[row];
        int end = start + text.lengths[row];
        int integerEnd = DecimalParser.skipDigits(text.bytes, start);
        int scale = end - integerEnd - 1;
        boolean hasFraction = integerEnd < end;
        if (integerEnd == start
                || end - start > Decimals.MAX_DIGITS
                || (hasFraction
                        && (scale == 3
                                || text.bytes[integerEnd] != '.'
                                || DecimalParser.skipDigits(text.bytes, integerEnd + 1) < end))) {
            return false;
        }
        if (hasFraction && column.separators.firstOnlyCount < SampleLines.MAX_LINES && !text.isLiteral(row)) {
            column.separators.add(true, false, text, row);
        }
        column.numberCount += column.dateCount + column.numberCount < TYPE_SAMPLE_SIZE ? 1 : 0;
        return true;
    }

    private static boolean mayContainDigit(byte[] bytes, int from, int to) {
        for (int offset = from; offset < to; offset++) {
            if (Utf8.isAsciiDigit(bytes[offset]) || bytes[offset] == FULL_WIDTH_LEAD) {
                return true;
            }
        }
        return false;
    }

    private void countType(byte[] bytes, int start, int length, ColumnFormatStatistics column) {
        if ((customFormatParser != null && tryCountDate(customFormatParser, bytes, start, length, column))
                || tryCountDate(dayFirstParser, bytes, start, length, column)
                || (column.orders.secondOnlyCount > 0
                        && tryCountDate(monthFirstParser, bytes, start, length, column))) {
            return;
        }
        if (pointParser.parse(bytes, start, length).isSuccess()
                || commaParser.parse(bytes, start, length).isSuccess()) {
            column.numberCount++;
        }
    }

    private static boolean tryCountDate(
            DateParser parser, byte[] bytes, int start, int length, ColumnFormatStatistics column) {
        boolean isDate = parser.parse(bytes, start, length).isSuccess();
        if (isDate) {
            column.dateCount++;
            column.hasOffsets |= parser.getPrecision() == DateParser.Precision.INSTANT;
        }
        return isDate;
    }

    private void examineNumber(BytesVector text, int row, ColumnFormatStatistics column) {
        int start = text.offsets[row];
        int length = text.lengths[row];
        int end = start + length;
        boolean hasComma = SwarBytes.indexOf(text.bytes, start, end, ',') < end;
        // A parsed column may be read to the sample's end, so points are no longer counted once they are many.
        if (!hasComma
                && (column.separators.firstOnlyCount >= SampleLines.MAX_LINES
                        || SwarBytes.indexOf(text.bytes, start, end, '.') == end)) {
            return;
        }
        boolean withPoint = pointParser.parse(text.bytes, start, length).isSuccess();
        boolean withComma = !hasFixedDecimalPoint
                && commaParser.parse(text.bytes, start, length).isSuccess();
        if (!hasComma
                && !withPoint
                && (withComma ? AmountParser.isIpAddress(text.getString(row)) : isVersion(text, row))) {
            column.hasDottedCodes = true;
        } else {
            column.separators.add(withPoint, withComma, text, row);
            column.hasDecimalComma |= hasComma && withComma && !withPoint;
        }
    }

    /// Returns whether a value that is not a number has only digits and points.
    private static boolean isVersion(BytesVector text, int row) {
        boolean isVersion = Utf8.isAsciiDigit(text.bytes[text.offsets[row]]);
        for (int i = 0; isVersion && i < text.lengths[row]; i++) {
            byte character = text.bytes[text.offsets[row] + i];
            isVersion = character == '.' || Utf8.isAsciiDigit(character);
        }
        return isVersion;
    }

    /// Only a date that starts with two short numbers, such as `3/5/2015`, indicates a field order.
    private void examineDate(BytesVector text, int row, AmbiguityCounter orderCounts) {
        int start = text.offsets[row];
        int length = text.lengths[row];
        if (length < 6 || text.bytes[start] > '9') {
            return;
        }
        int separatorOffset = start + (Utf8.isAsciiDigit(text.bytes[start + 1]) ? 2 : 1);
        byte separator = text.bytes[separatorOffset];
        if ((separator == '/' || separator == '.' || separator == '-')
                && Utf8.isAsciiDigit(text.bytes[separatorOffset + 1])) {
            orderCounts.add(
                    dayFirstParser.parse(text.bytes, start, length).isSuccess(),
                    monthFirstParser.parse(text.bytes, start, length).isSuccess(),
                    text,
                    row);
        }
    }
}
