package dev.tally.type;

import java.io.Serializable;
import java.time.ZoneId;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
/// How one column writes its numbers and dates.
///
/// @param dateFormat a `strptime` format; only it and ISO 8601 are then accepted
/// @param timeZone the zone that timestamps with an offset are converted to, or null to keep their own offset
/// @param flags a bit for each of the `has` properties

public record ValueFormat(
        DecimalSeparator decimalSeparator,
        DateFieldOrder dateFieldOrder,
        @Nullable String dateFormat,
        @Nullable ZoneId timeZone,
        int flags)
        implements Serializable {
    /// The format of literals, JSON and computed values.
    public static final ValueFormat CANONICAL = new ValueFormat(DecimalSeparator.POINT, DateFieldOrder.UNKNOWN, null);

    private static final int DATES = 1;
    private static final int OFFSETS = 1 << 1;
    private static final int EMPTY_STRINGS = 1 << 2;
    private static final int DECIMAL_CONFLICT = 1 << 3;
    private static final int DATE_CONFLICT = 1 << 4;
    private static final int PRINTED_NUMBERS = 1 << 5;
    private static final int PRINTED_KEYS = 1 << 6;

    public ValueFormat(DecimalSeparator separator, DateFieldOrder dateOrder, @Nullable String dateFormat) {
        this(separator, dateOrder, dateFormat, null, 0);
    }

    /// Whether the column's sample contains dates, and no more numbers than dates.
    public boolean hasDates() {
        return (flags & DATES) != 0;
    }

    /// Whether the column's sample contains a timestamp with a UTC offset.
    public boolean hasOffsets() {
        return (flags & OFFSETS) != 0;
    }

    /// Whether an empty string differs from a missing value, as in Parquet and ORC.
    public boolean hasEmptyStrings() {
        return (flags & EMPTY_STRINGS) != 0;
    }

    /// Whether the text comes from columns that differ in their decimal separator.
    public boolean hasDecimalConflict() {
        return (flags & DECIMAL_CONFLICT) != 0;
    }

    /// Whether the text comes from columns that differ in their day-month order or date format.
    public boolean hasDateConflict() {
        return (flags & DATE_CONFLICT) != 0;
    }

    /// Whether the text is a group's key or aggregate, in which printed numbers cannot be told from fields with a
    /// decimal comma.
    public boolean hasPrintedKeys() {
        return (flags & PRINTED_KEYS) != 0;
    }

    public boolean hasDecimalComma() {
        return decimalSeparator == DecimalSeparator.COMMA;
    }

    private ValueFormat addFlags(int addedFlags) {
        return new ValueFormat(decimalSeparator, dateFieldOrder, dateFormat, timeZone, flags | addedFlags);
    }

    /// Returns this format with [#hasDates] and [#hasOffsets] as a sample shows them.
    public ValueFormat withSampledDates(boolean hasDates, boolean hasOffsets) {
        return addFlags((hasDates ? DATES : 0) | (hasOffsets ? OFFSETS : 0));
    }

    /// Returns this format for ISO 8601 timestamps that may have offsets.
    public ValueFormat withOffsets() {
        return addFlags(DATES | OFFSETS);
    }

    public ValueFormat withEmptyStrings() {
        return addFlags(EMPTY_STRINGS);
    }

    /// Returns this format for a column that has printed numbers among its fields.
    public ValueFormat withPrintedNumbers() {
        return hasDecimalComma() ? addFlags(PRINTED_NUMBERS) : this;
    }

    /// Returns the format of the keys and aggregates that take this column's values.
    public ValueFormat toKeyFormat() {
        return (flags & PRINTED_NUMBERS) != 0 ? addFlags(PRINTED_KEYS) : this;
    }

    public ValueFormat withDates(DateFieldOrder order, @Nullable String format) {
        return new ValueFormat(decimalSeparator, order, format, timeZone, flags);
    }

    public ValueFormat withTimeZone(@Nullable ZoneId zone) {
        return new ValueFormat(decimalSeparator, dateFieldOrder, dateFormat, zone, flags);
    }

    /// Returns a format that reads ISO 8601 dates correctly.
    public ValueFormat withIsoDates() {
        return misreadsIsoDates() ? withDates(dateFieldOrder, null) : this;
    }

    public ValueFormat withDecimalSeparator(DecimalSeparator separator) {
        return new ValueFormat(separator, dateFieldOrder, dateFormat, timeZone, flags & ~DECIMAL_CONFLICT);
    }

    /// Whether `dateFormat` reads a printed date as another date, as `%Y-%d-%m` does.
    public boolean misreadsIsoDates() {
        return dateFormat != null && dateFormat.startsWith("%Y-") && dateFormat.matches("%Y-%-?[de]-%-?m.*");
    }

    /// Whether the day-month order or a whole date format is known.
    public boolean definesDates() {
        return dateFormat != null || dateFieldOrder != DateFieldOrder.UNKNOWN;
    }

    /// The value format of text that can come from either column. Where they conflict, ambiguous values are errors.
    public ValueFormat merge(ValueFormat other) {
        boolean decimalConflict = hasDecimalComma() != other.hasDecimalComma();
        boolean isoConflict = misreadsIsoDates() != other.misreadsIsoDates();
        boolean dateConflict = definesDates()
                && other.definesDates()
                && (dateFieldOrder != other.dateFieldOrder || !Objects.equals(dateFormat, other.dateFormat));
        return new ValueFormat(
                decimalConflict
                        ? DecimalSeparator.EITHER
                        : decimalSeparator.compareTo(other.decimalSeparator) > 0
                                ? decimalSeparator
                                : other.decimalSeparator,
                dateFieldOrder == other.dateFieldOrder ? dateFieldOrder : DateFieldOrder.UNKNOWN,
                isoConflict && other.misreadsIsoDates()
                        ? other.dateFormat
                        : isoConflict || !other.definesDates() || Objects.equals(dateFormat, other.dateFormat)
                                ? dateFormat
                                : null,
                timeZone,
                flags
                        | other.flags
                        | (decimalConflict ? DECIMAL_CONFLICT : 0)
                        | (isoConflict || dateConflict ? DATE_CONFLICT : 0));
    }

    /// The decimal separator.
    public enum DecimalSeparator {
        POINT,
        COMMA,
        /// Parsed as a point, except that a value such as `1,234` is ambiguous.
        UNKNOWN,
        /// Unknown: `1.5` and `1,5` are both numbers, and `1.234` and `1,234` are both ambiguous.
        EITHER
    }

    /// The order of day and month in a date such as `03/05/2015`.
    public enum DateFieldOrder {
        DAY_FIRST,
        MONTH_FIRST,
        UNKNOWN
    }
}
