package dev.tally;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// One row of a result. Column indexes start at 0, and a name without an exact match is matched case-insensitively.
///
/// The typed accessors parse the value in the format that computed values are printed in. They throw
/// `IllegalArgumentException` for any other text, such as an input field `1,234.50` that was selected unchanged.
///
/// @param cells the formatted value of each column; a missing value is an empty string
public record Row(List<String> columns, List<String> cells) {
    /// Returns the text of the column `name`.
    public String get(String name) {
        return get(findColumn(name));
    }

    /// Returns the text of the column at `index`.
    public String get(int index) {
        return cells.get(index);
    }

    /// Returns the exact number in the column `name`, or null if it is missing.
    public @Nullable BigDecimal getBigDecimal(String name) {
        return getBigDecimal(findColumn(name));
    }

    /// Returns the exact number in the column at `index`, or null if it is missing.
    public @Nullable BigDecimal getBigDecimal(int index) {
        return get(index).isEmpty() ? null : parseValue(index, "a number", "select number(x)", BigDecimal::new);
    }

    /// Returns the integer in the column `name`. A missing, fractional or out-of-range value is an error.
    public long getLong(String name) {
        return getLong(findColumn(name));
    }

    /// Returns the integer in the column at `index`. A missing, fractional or out-of-range value is an error.
    public long getLong(int index) {
        return parseValue(
                index, "a 64-bit integer", "call getBigDecimal", text -> new BigDecimal(text).longValueExact());
    }

    /// Returns the date in the column `name`, without any time of day, or null if it is missing.
    public @Nullable LocalDate getLocalDate(String name) {
        return getLocalDate(findColumn(name));
    }

    /// Returns the date in the column at `index`, without any time of day, or null if it is missing.
    public @Nullable LocalDate getLocalDate(int index) {
        LocalDateTime value = getLocalDateTime(index);
        return value == null ? null : value.toLocalDate();
    }

    /// Returns the date and time in the column `name`, or null if it is missing. A date alone is at midnight.
    public @Nullable LocalDateTime getLocalDateTime(String name) {
        return getLocalDateTime(findColumn(name));
    }

    /// Returns the date and time in the column at `index`, or null if it is missing. A date alone is at midnight.
    public @Nullable LocalDateTime getLocalDateTime(int index) {
        return get(index).isEmpty()
                ? null
                : parseValue(index, "an ISO 8601 local date or date and time", "select date(x)", Row::parseDateTime);
    }

    private static LocalDateTime parseDateTime(String text) {
        return text.contains(":")
                ? LocalDateTime.parse(text.replace(' ', 'T'))
                : LocalDate.parse(text).atStartOfDay();
    }

    private <T> T parseValue(int index, String expected, String remedy, Function<String, T> parser) {
        try {
            return parser.apply(get(index));
        } catch (NumberFormatException | ArithmeticException | DateTimeParseException e) {
            throw new IllegalArgumentException(
                    "value \"%s\" of column \"%s\" is not %s; %s"
                            .formatted(get(index), columns.get(index), expected, remedy),
                    e);
        }
    }

    private int findColumn(String name) {
        if (columns.contains(name)) {
            return columns.indexOf(name);
        }
        for (int index = 0; index < columns.size(); index++) {
            if (columns.get(index).equalsIgnoreCase(name)) {
                return index;
            }
        }
        throw new IllegalArgumentException("no column \"" + name + "\" among " + columns);
    }
}
