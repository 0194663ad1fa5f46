package dev.tally.type;

/// The type of an expression. Text types are stored in a [dev.tally.vector.BytesVector], and all others in a
/// [dev.tally.vector.DecimalVector].
public enum LogicalType {
    /// Input text, which is coerced to a number or date, if it parses as one, for ordering.
    UNTYPED,
    TEXT,
    NUMBER,
    /// A decimal that is formatted with its full scale, including trailing zeros.
    FIXED_SCALE_DECIMAL,
    /// Epoch seconds. The time is omitted from the formatted value at midnight.
    DATE,
    /// Epoch seconds, always formatted with the time.
    TIMESTAMP,
    /// 1 or 0.
    BOOLEAN;

    public boolean isText() {
        return this == UNTYPED || this == TEXT;
    }

    public boolean isNumber() {
        return this == NUMBER || this == FIXED_SCALE_DECIMAL;
    }

    public boolean isDate() {
        return this == DATE || this == TIMESTAMP;
    }
}
