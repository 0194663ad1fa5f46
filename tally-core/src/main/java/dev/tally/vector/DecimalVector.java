package dev.tally.vector;

import dev.tally.type.Decimal128;
import dev.tally.type.Decimals;
import dev.tally.type.ParseStatus;
import dev.tally.type.ValueParser;
import dev.tally.util.FastPath;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// A vector of decimals. A non-negative entry in `scales` indicates a compact value, so fast paths need only one test.
public final class DecimalVector implements Vector {
    /// A value that is not compact: a [Decimal128] if it fits in one, and otherwise a `BigDecimal`.
    public static final byte BIG = -1;
    public static final byte NULL = -2;

    /// A value that failed to parse as a number or date. This tag and all lower tags are treated as null.
    public static final byte INVALID = -3;

    public static final byte AMBIGUOUS = -4;
    public static final byte TOO_LONG = -5;

    /// The value of [#commonScale] when the rows have no common scale.
    public static final int MIXED_SCALE = -1;

    private static final BigValues NO_BIG_VALUES = new BigValues(0);

    public final long[] unscaledValues;
    public final byte[] scales;

    /// Whether every value in the last parse succeeded.
    private boolean allParsed;

    /// The scale of all rows, if the producer knows that they are compact and share one. It enables fixed-scale
    /// kernels.
    private int commonScale = MIXED_SCALE;

    /// The same for the rows that are not null, whose others have the unscaled value 0.
    private int nonNullScale = MIXED_SCALE;

    /// An upper bound on the bit length of every magnitude. Valid only with a `nonNullScale`.
    private int magnitudeBits;

    /// Each row's currency marker, if the vector was parsed from text. It is empty until a value has one.
    private @Nullable String[] currencies = {};

    /// False if the vector was parsed from text in which no row starts with a zero and another digit.
    private boolean mayHaveLeadingZeros;

    /// Whether this is a constant null.
    private boolean allNull;

    private BigValues bigValues = NO_BIG_VALUES;

    public DecimalVector(int capacity) {
        unscaledValues = new long[capacity];
        scales = new byte[capacity];
    }

    @Override
    public boolean isNull(int row) {
        return scales[row] < BIG;
    }

    @Override
    public void setNull(int row) {
        set(row, 0, NULL);
    }

    /// Creates a vector whose rows are null, and must stay so.
    public static DecimalVector createAllNull(int capacity) {
        DecimalVector nulls = new DecimalVector(capacity);
        Arrays.fill(nulls.scales, NULL);
        nulls.allNull = true;
        return nulls;
    }

    public boolean isAllNull() {
        return allNull;
    }

    public @Nullable String getCurrency(int row) {
        return currencies.length == 0 ? null : currencies[row];
    }

    public void setCurrency(int row, String currency) {
        if (currencies.length == 0) {
            currencies = new String[unscaledValues.length];
        }
        currencies[row] = currency;
    }

    public boolean hasCurrencies() {
        return currencies.length > 0;
    }

    public void clearCurrencies() {
        Arrays.fill(currencies, null);
    }

    public boolean isAllParsed() {
        return allParsed;
    }

    public void setAllParsed(boolean value) {
        allParsed = value;
    }

    public boolean mayHaveLeadingZeros() {
        return mayHaveLeadingZeros;
    }

    public void setMayHaveLeadingZeros(boolean value) {
        mayHaveLeadingZeros = value;
    }

    public int getCommonScale() {
        return commonScale;
    }

    public int getNonNullScale() {
        return nonNullScale;
    }

    public int getMagnitudeBits() {
        return magnitudeBits;
    }

    /// Declares that the rows already have `scale`, which may be [#MIXED_SCALE], and magnitudes of at most `bitLength`
    /// bits.
    public void declareCommonScale(int scale, int bitLength) {
        assert scale >= MIXED_SCALE && scale <= Decimals.MAX_SCALE : "scale out of range: " + scale;
        commonScale = nonNullScale = scale;
        magnitudeBits = bitLength;
    }

    /// Weakens the declared common scale to the rows that are not null.
    public void declareNulls() {
        commonScale = MIXED_SCALE;
    }

    @Override
    public void resetProperties() {
        commonScale = nonNullScale = MIXED_SCALE;
        allParsed = false;
    }

    /// Returns whether `rows` satisfy the declared common scale and magnitude bound. Consumers assert it.
    public boolean satisfiesCommonScale(SelectionVector rows) {
        for (int i = 0; nonNullScale >= 0 && i < rows.count; i++) {
            int row = rows.getRow(i);
            // A two's complement bit length, so that -2^n has n bits.
            long magnitude = unscaledValues[row] ^ (unscaledValues[row] >> 63);
            boolean isDeclaredNull = !hasCommonScale() && isNull(row) && unscaledValues[row] == 0;
            if ((scales[row] != nonNullScale && !isDeclaredNull)
                    || Long.SIZE - Long.numberOfLeadingZeros(magnitude) > magnitudeBits) {
                return false;
            }
        }
        return true;
    }

    public boolean hasCommonScale() {
        return commonScale >= 0;
    }

    /// Sets the scale of all `rows` to `newScale`.
    ///
    /// @param magnitudes a value whose bit length is at least that of every row's magnitude
    public void setCommonScale(int newScale, long magnitudes, SelectionVector rows) {
        Arrays.fill(scales, 0, rows.getEndIndex(), (byte) newScale);
        commonScale = nonNullScale = newScale;
        magnitudeBits = Long.SIZE - Long.numberOfLeadingZeros(magnitudes);
    }

    /// Computes [#commonScale] and [#magnitudeBits] from the first `rowCount` rows.
    public void detectCommonScale(int rowCount) {
        long magnitudes = 0;
        int differences = 0;
        for (int row = 0; row < rowCount; row++) {
            magnitudes |= Math.abs(unscaledValues[row]);
            differences |= scales[row] ^ scales[0];
        }
        commonScale = nonNullScale = differences == 0 && scales[0] >= 0 ? scales[0] : MIXED_SCALE;
        magnitudeBits = Long.SIZE - Long.numberOfLeadingZeros(magnitudes);
    }

    public void set(int row, long value, int scale) {
        unscaledValues[row] = value;
        scales[row] = (byte) scale;
    }

    public void set(int row, BigDecimal value) {
        BigDecimal scaled = value.scale() < 0 ? value.setScale(0) : value;
        if (scaled.scale() <= Decimals.MAX_SCALE && scaled.unscaledValue().bitLength() <= 62) {
            set(row, scaled.unscaledValue().longValue(), scaled.scale());
            return;
        }
        markBig(row).set(row, scaled);
    }

    public void set(int row, Decimal128 value) {
        if (value.isCompact()) {
            set(row, value.getLow(), value.getScale());
        } else {
            markBig(row).set(row, value);
        }
    }

    /// Stores the last result of `parser`, or the tag for a failed `status`.
    public void set(int row, ParseStatus status, ValueParser parser) {
        switch (status) {
            case COMPACT -> set(row, parser.unscaledValue, parser.scale);
            case BIG -> set(row, parser.bigValue);
            case INVALID -> set(row, 0, INVALID);
            case AMBIGUOUS -> set(row, 0, AMBIGUOUS);
            case TOO_LONG -> set(row, 0, TOO_LONG);
        }
    }

    public void set(int row, DecimalVector source, int sourceRow) {
        if (source.scales[sourceRow] == BIG) {
            markBig(row).set(row, source.bigValues, sourceRow);
        } else {
            set(row, source.unscaledValues[sourceRow], source.scales[sourceRow]);
        }
    }

    /// Stores a 128-bit unscaled value that is not compact.
    public void setDecimal128(int row, long high, long low, int scale) {
        markBig(row).set(row, high, low, scale, null);
    }

    /// Tags `row` as [#BIG], and returns the storage for its value.
    @SuppressWarnings("ReferenceEquality")
    private BigValues markBig(int row) {
        if (bigValues == NO_BIG_VALUES) {
            bigValues = new BigValues(scales.length);
        }
        set(row, 0, BIG);
        return bigValues;
    }

    /// Loads `row` into `target`. Returns false if it is null or does not fit.
    public boolean getDecimal128(int row, Decimal128 target) {
        int scale = getDecimal128Scale(row);
        if (scale >= 0) {
            target.set(getHighWord(row), getLowWord(row), scale);
        }
        return scale >= 0;
    }

    /// Returns the value of `row` with a relative error below 10^-15, or NaN if it is null or exceeds 128 bits.
    public double approximate(int row) {
        int scale = scales[row];
        if (scale >= 0) {
            return unscaledValues[row] * Decimals.inversePowerOfTen(scale);
        }
        return scale == BIG && bigValues.getScale(row) >= 0
                ? Decimal128.toDouble(bigValues.getHigh(row), bigValues.getLow(row))
                        * Decimals.inversePowerOfTen(bigValues.getScale(row))
                : Double.NaN;
    }

    /// Returns the scale of `row` as a [Decimal128], or a negative value if it is null or does not fit.
    public int getDecimal128Scale(int row) {
        return scales[row] == BIG ? bigValues.getScale(row) : scales[row];
    }

    public long getHighWord(int row) {
        return scales[row] == BIG ? bigValues.getHigh(row) : unscaledValues[row] >> 63;
    }

    public long getLowWord(int row) {
        return scales[row] == BIG ? bigValues.getLow(row) : unscaledValues[row];
    }

    /// Returns the value of a non-null `row`.
    public BigDecimal getBigDecimal(int row) {
        return scales[row] == BIG ? bigValues.getBigDecimal(row) : BigDecimal.valueOf(unscaledValues[row], scales[row]);
    }

    /// Returns the floor of the value of `row`, clamped to fit in a `long`.
    public long floorToLong(int row) {
        int scale = scales[row];
        if (scale == 0) {
            return unscaledValues[row];
        }
        if (scale == 6) {
            // Timestamps have this scale, and dividing by a constant is a multiplication.
            long value = unscaledValues[row];
            return (value - (999_999 & value >> 63)) / 1_000_000;
        }
        if (scale > 0 && scale <= 18) {
            return Math.floorDiv(unscaledValues[row], Decimals.powerOfTen(scale));
        }
        BigInteger integerPart =
                getBigDecimal(row).setScale(0, RoundingMode.FLOOR).toBigInteger();
        return integerPart.bitLength() < 63 ? integerPart.longValue() : integerPart.signum() * (Long.MAX_VALUE / 2);
    }

    /// Returns the sign of the value of `row`; 0 for null.
    public int signum(int row) {
        return scales[row] == BIG ? bigValues.signum(row) : Long.signum(unscaledValues[row]);
    }

    public boolean isInteger(int row) {
        return scales[row] == 0 || getBigDecimal(row).stripTrailingZeros().scale() <= 0;
    }

    /// Compares two non-null values.
    public int compare(int row, DecimalVector other, int otherRow) {
        int scale = scales[row];
        int otherScale = other.scales[otherRow];
        if ((scale | otherScale) < 0) {
            return compareBig(row, other, otherRow);
        }
        return Decimals.compare(unscaledValues[row], scale, other.unscaledValues[otherRow], otherScale);
    }

    private int compareBig(int row, DecimalVector other, int otherRow) {
        int scale = getDecimal128Scale(row);
        int otherScale = other.getDecimal128Scale(otherRow);
        if ((scale | otherScale) >= 0 && FastPath.DECIMAL128_ARITHMETIC.tryUse()) {
            return Decimal128.compare(
                    getHighWord(row),
                    getLowWord(row),
                    scale,
                    other.getHighWord(otherRow),
                    other.getLowWord(otherRow),
                    otherScale);
        }
        return getBigDecimal(row).compareTo(other.getBigDecimal(otherRow));
    }
}
