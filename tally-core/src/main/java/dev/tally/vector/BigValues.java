package dev.tally.vector;

import dev.tally.type.Decimal128;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/// The rows of a [DecimalVector] that are not compact. A row has a 128-bit representation if it fits in one, and a
/// `BigDecimal` if it was stored as one.
final class BigValues {
    private static final byte NOT_DECIMAL128 = -1;

    private final long[] highWords;
    private final long[] lowWords;
    private final byte[] scales;
    private final @Nullable BigDecimal[] bigDecimals;

    BigValues(int capacity) {
        highWords = new long[capacity];
        lowWords = new long[capacity];
        scales = new byte[capacity];
        bigDecimals = new BigDecimal[capacity];
    }

    void set(int row, long high, long low, int scale, @Nullable BigDecimal value) {
        highWords[row] = high;
        lowWords[row] = low;
        scales[row] = (byte) scale;
        bigDecimals[row] = value;
    }

    void set(int row, Decimal128 value) {
        set(row, value.getHigh(), value.getLow(), value.getScale(), null);
    }

    void set(int row, BigDecimal value) {
        BigInteger unscaled = value.unscaledValue();
        if (unscaled.bitLength() < 2 * Long.SIZE && value.scale() <= Decimal128.MAX_SCALE) {
            set(row, unscaled.shiftRight(Long.SIZE).longValue(), unscaled.longValue(), value.scale(), value);
        } else {
            set(row, 0, 0, NOT_DECIMAL128, value);
        }
    }

    void set(int row, BigValues source, int sourceRow) {
        set(
                row,
                source.highWords[sourceRow],
                source.lowWords[sourceRow],
                source.scales[sourceRow],
                source.bigDecimals[sourceRow]);
    }

    long getHigh(int row) {
        return highWords[row];
    }

    long getLow(int row) {
        return lowWords[row];
    }

    /// Returns the scale of the 128-bit representation, or a negative value if `row` has none.
    int getScale(int row) {
        return scales[row];
    }

    BigDecimal getBigDecimal(int row) {
        BigDecimal value = bigDecimals[row];
        return value != null ? value : Decimal128.toBigDecimal(highWords[row], lowWords[row], scales[row]);
    }

    int signum(int row) {
        BigDecimal value = bigDecimals[row];
        return value != null ? value.signum() : Decimal128.compare(highWords[row], lowWords[row], 0, 0, 0, 0);
    }
}
