package dev.tally.format.io;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tally.type.AmountParser;
import java.math.BigDecimal;

/// One formatted output value. A null value has empty `text`.
///
/// @param canonicalNumber the number with a decimal point and no grouping separators, such as `1234.50` for `1.234,50`;
/// empty if the value is not a number
public record FormattedValue(Kind kind, String text, String canonicalNumber) {
    /// Creates a computed value.
    public FormattedValue(Kind kind, String text) {
        this(kind, text, kind == Kind.NUMBER ? text : "");
    }

    /// Creates a value from raw input text.
    ///
    /// @param value the number that `text` parses to with the input's decimal separator; empty if it is not a
    /// number
    public static FormattedValue ofUntyped(String text, String value) {
        if (value.isEmpty() || value.equals(text)) {
            return new FormattedValue(Kind.UNTYPED, text, value);
        }
        if (AmountParser.isIpAddress(text)) {
            return new FormattedValue(Kind.UNTYPED, text, "");
        }
        int separatorIndex = Math.max(text.lastIndexOf('.'), text.lastIndexOf(','));
        String asInteger = removeSeparators(text);
        String asDecimal = separatorIndex < 0
                ? asInteger
                : removeSeparators(text.substring(0, separatorIndex)) + "." + text.substring(separatorIndex + 1);
        BigDecimal number = new BigDecimal(value);
        return new FormattedValue(
                Kind.UNTYPED,
                text,
                parsesTo(asDecimal, number) ? asDecimal : parsesTo(asInteger, number) ? asInteger : "");
    }

    private static String removeSeparators(String text) {
        return text.replace(",", "").replace(".", "");
    }

    private static boolean parsesTo(String candidate, BigDecimal number) {
        try {
            // Full-width digits would break the alignment of numbers, which assumes one column per character.
            return US_ASCII.newEncoder().canEncode(candidate) && new BigDecimal(candidate).compareTo(number) == 0;
        } catch (NumberFormatException e) {
            return false;
        }
    }

    /// Returns the index of the decimal separator in `text`, or the length of `text` if it has none.
    public int getDecimalPointIndex() {
        int pointIndex = canonicalNumber.indexOf('.');
        return text.length() - (pointIndex < 0 ? 0 : canonicalNumber.length() - pointIndex);
    }

    /// The type of the value that was formatted.
    public enum Kind {
        NULL,
        /// Raw input text, which may look like a number, such as `12.50` or `007`.
        UNTYPED,
        /// Computed text.
        TEXT,
        /// A computed number in plain notation, such as `-1234.5`.
        NUMBER,
        /// A computed date in ISO 8601: `2015-05-03` or `2015-05-03T14:30:00`, with any fraction of a second.
        DATE,
        /// `true` or `false`.
        BOOLEAN
    }
}
