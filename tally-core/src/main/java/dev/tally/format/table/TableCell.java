package dev.tally.format.table;

import dev.tally.format.io.FormattedValue;
import dev.tally.util.DisplayWidth;

/// A table cell with sanitized text and its display width.
///
/// @param pointIndex the index of a number's decimal separator; -1 for other values
/// @param canonicalNumber as in [FormattedValue#canonicalNumber]
record TableCell(String text, int width, int pointIndex, String canonicalNumber) {
    static TableCell of(FormattedValue value) {
        boolean isNumber = value.kind() == FormattedValue.Kind.NUMBER
                || (value.kind() == FormattedValue.Kind.UNTYPED
                        && !value.canonicalNumber().isEmpty());
        return isNumber
                ? new TableCell(
                        value.text(), value.text().length(), value.getDecimalPointIndex(), value.canonicalNumber())
                : ofText(value.text());
    }

    static TableCell ofText(String text) {
        String sanitized = TerminalText.sanitize(text);
        return new TableCell(sanitized, DisplayWidth.getDisplayWidth(sanitized), -1, "");
    }

    boolean isNumber() {
        return pointIndex >= 0;
    }

    /// Returns the approximate value for the length of a bar, or 0 if the cell is not a number.
    double toDouble() {
        return isNumber() ? Math.clamp(Double.parseDouble(canonicalNumber), -1e300, 1e300) : 0;
    }
}
