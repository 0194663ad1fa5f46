package dev.tally.oracle;

import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.Comparator;

/// An input or computed value in the model. It is generated with both its text and its value, so the model parses
/// nothing.
///
/// @param text the formatted value
/// @param numericValue a number's value, or a date's epoch seconds
record ModelValue(Kind kind, String text, BigDecimal numericValue) {
    static final ModelValue NULL = new ModelValue(Kind.NULL, "", BigDecimal.ZERO);

    static final Comparator<ModelValue> BY_CODE_POINTS =
            Comparator.comparing(value -> value.text.codePoints().toArray(), Arrays::compare);

    /// Declared in sort order.
    enum Kind {
        NUMBER,
        DATE,
        TEXT,
        NULL
    }

    /// Thrown for a value that makes its row a bad row.
    static final class CoercionException extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    static ModelValue of(BigDecimal number) {
        return new ModelValue(Kind.NUMBER, number.stripTrailingZeros().toPlainString(), number);
    }

    static ModelValue of(long number) {
        return of(BigDecimal.valueOf(number));
    }

    static ModelValue of(String text) {
        return text.isEmpty() ? NULL : new ModelValue(Kind.TEXT, text, BigDecimal.ZERO);
    }

    static ModelValue of(boolean value) {
        return new ModelValue(Kind.NUMBER, Boolean.toString(value), value ? BigDecimal.ONE : BigDecimal.ZERO);
    }

    boolean isNull() {
        return kind == Kind.NULL;
    }

    boolean equalsBoolean(boolean value) {
        return equals(of(value));
    }

    /// Coerces this value to `targetKind`, or throws [CoercionException].
    ModelValue coerceTo(Kind targetKind) {
        if (isNull() || text.equals("NA")) {
            return NULL;
        }
        if (kind != targetKind) {
            throw new CoercionException();
        }
        return kind == Kind.NUMBER ? of(numericValue) : this;
    }

    /// Returns this value in NFC, as a group key.
    ModelValue normalize() {
        return new ModelValue(kind, Normalizer.normalize(text, Normalizer.Form.NFC), numericValue);
    }

    static Comparator<ModelValue> createComparator(boolean descending) {
        Comparator<ModelValue> withinKind = (left, right) -> left.kind == Kind.TEXT
                ? BY_CODE_POINTS.compare(left, right)
                : left.numericValue.compareTo(right.numericValue);
        return Comparator.comparing(ModelValue::kind).thenComparing(descending ? withinKind.reversed() : withinKind);
    }
}
