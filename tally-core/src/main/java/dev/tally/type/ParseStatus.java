package dev.tally.type;

/// The status of parsing a value as a number or date.
public enum ParseStatus {
    /// The parser contains an unscaled `long` and a scale.
    COMPACT,
    /// The parser contains a `BigDecimal`.
    BIG,
    /// The text is not a value of the parser's type.
    INVALID,
    /// The text has two interpretations, and the [ValueFormat] does not select one.
    AMBIGUOUS,
    /// The number has more than [Decimals#MAX_DIGITS] digits.
    TOO_LONG;

    public boolean isSuccess() {
        return this == COMPACT || this == BIG;
    }
}
