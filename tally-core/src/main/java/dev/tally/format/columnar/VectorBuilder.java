package dev.tally.format.columnar;

import dev.tally.type.ColumnType;
import dev.tally.type.Decimals;
import dev.tally.type.EpochDays;
import dev.tally.type.LogicalType;
import dev.tally.util.DontInline;
import dev.tally.util.Limits;
import dev.tally.util.Utf8;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.Vector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Converts the stored values of one field to a vector, a batch at a time. Each row must be set once between
/// [#begin] and [#build].
public final class VectorBuilder {
    private static final int NANOS_SCALE = 9;

    /// Below this many seconds, the nanoseconds are a compact value.
    private static final long MAX_COMPACT_NANO_SECONDS = 4_600_000_000L;

    private final ColumnType type;
    private final DecimalVector numbers;
    private final BytesVector plainText;
    private final BytesVector dictionaryText;
    private final BytesVector borrowedText;
    private final FloatingPoint floatingPoint;

    /// The text of each value that no vector of `type` can hold, such as infinity, by row. Its row is null.
    private final Map<Integer, String> outOfRangeValues = new HashMap<>();

    private BytesVector text;

    /// Whether `numbers` has its common scale declared for the current rows.
    private boolean isScaleDeclared;

    private @Nullable Object dictionary;

    /// For each dictionary id, its offset in `dictionaryText` and then its length. Offset 0 means not yet copied.
    private int[] dictionarySlices = {};

    public VectorBuilder(ColumnType type, int capacity) {
        this.type = type;
        boolean isText = type.getLogicalType().isText();
        numbers = new DecimalVector(capacity);
        plainText = new BytesVector(capacity);
        dictionaryText = isText ? new BytesVector(capacity) : plainText;
        borrowedText = isText ? new BytesVector(capacity) : plainText;
        floatingPoint = new FloatingPoint(type.kind() == ColumnType.Kind.FLOAT);
        text = plainText;
    }

    /// Returns the bounds of a floating-point field, or null unless both are finite.
    public static ColumnarReader.@Nullable Bounds createBounds(double min, double max, boolean isFloat) {
        return Double.isFinite(min) && Double.isFinite(max)
                ? new ColumnarReader.NumericBounds(
                        FloatingPoint.toDecimal(min, isFloat), FloatingPoint.toDecimal(max, isFloat))
                : null;
    }

    public ColumnType getType() {
        return type;
    }

    public void begin() {
        text = plainText;
        isScaleDeclared = false;
        // Offset 0 is reserved for null.
        plainText.size = 1;
        plainText.setNfc(true);
        outOfRangeValues.clear();
    }

    public void setNull(int row) {
        isScaleDeclared = false;
        numbers.setNull(row);
        text.setNull(row);
    }

    /// Moves the `valueCount` values that were set to the rows where `isPresent` is 1, and sets the others to null.
    public void insertNulls(int[] isPresent, int valueCount, int rowCount) {
        boolean isText = type.getLogicalType().isText();
        if (!isText && !isScaleDeclared) {
            numbers.detectCommonScale(valueCount);
        }
        for (int row = rowCount - 1, index = valueCount - 1; row > index; row--) {
            if (isPresent[row] == 0) {
                setNull(row);
                continue;
            }
            if (isText) {
                text.setSlice(row, text.offsets[index], text.lengths[index]);
            } else {
                numbers.set(row, numbers, index);
            }
            String outOfRange = outOfRangeValues.isEmpty() ? null : outOfRangeValues.remove(index);
            if (outOfRange != null) {
                outOfRangeValues.put(row, outOfRange);
            }
            index--;
        }
        isScaleDeclared = true;
        numbers.declareNulls();
    }

    /// Sets the first `count` rows to unscaled values or epoch days. Returns false if one needs another method.
    public boolean trySetAll(int[] values, int count) {
        boolean isDate = type.kind() == ColumnType.Kind.DATE;
        long factor = isDate ? EpochDays.SECONDS_PER_DAY : 1;
        long[] target = numbers.unscaledValues;
        int min = 0;
        int max = 0;
        for (int row = 0; row < count; row++) {
            min = Math.min(min, values[row]);
            max = Math.max(max, values[row]);
        }
        for (int row = 0; row < count; row++) {
            target[row] = values[row] * factor;
        }
        return (!isDate || (min * factor >= EpochDays.MIN_EPOCH_SECOND && max * factor <= EpochDays.MAX_EPOCH_SECOND))
                && tryDeclareScale(Math.max(-factor * min, factor * max), count);
    }

    /// Sets the first `count` rows to unscaled values or timestamps. Returns false if one needs another method.
    @DontInline
    public boolean trySetAll(long[] values, int count) {
        long[] target = numbers.unscaledValues;
        long magnitudes = 0;
        for (int row = 0; row < count; row++) {
            long value = values[row];
            target[row] = value;
            magnitudes |= Math.abs(value);
        }
        return (!type.getLogicalType().isDate() || isTimestampInRange(magnitudes))
                && tryDeclareScale(magnitudes, count);
    }

    /// Nanoseconds are too large for the fixed-scale kernels, so [#setTimestamp] chooses a scale for each.
    private boolean isTimestampInRange(long magnitude) {
        return type.scale() < NANOS_SCALE
                && magnitude <= -EpochDays.MIN_EPOCH_SECOND * Decimals.powerOfTen(type.scale());
    }

    private boolean tryDeclareScale(long magnitudes, int count) {
        // The absolute value of Long.MIN_VALUE is negative.
        isScaleDeclared = magnitudes >= 0 && Decimals.isCompact(magnitudes) && type.scale() <= Decimals.MAX_SCALE;
        if (isScaleDeclared) {
            Arrays.fill(numbers.scales, 0, count, (byte) type.scale());
            numbers.declareCommonScale(type.scale(), Long.SIZE - Long.numberOfLeadingZeros(magnitudes));
        }
        return isScaleDeclared;
    }

    /// Sets the first `count` rows to slices of the padded array `bytes`, without copying. Each must follow the
    /// previous one and its own little-endian length. Returns false if one needs [#setBytes].
    public boolean tryBorrowText(byte[] bytes, int[] starts, int[] lengths, int count) {
        int lengthBits = 0;
        for (int row = 0; row < count; row++) {
            lengthBits |= lengths[row];
        }
        // Short lengths are ASCII, so they neither hide nor cause an error in the text around them.
        if (count == 0 || lengthBits > Byte.MAX_VALUE) {
            return false;
        }
        int end = starts[count - 1] + lengths[count - 1];
        Utf8.ValidationResult result = Utf8.validate(bytes, starts[0], end);
        if (result == Utf8.ValidationResult.MALFORMED) {
            return false;
        }
        text = borrowedText;
        text.bytes = bytes;
        text.size = end;
        text.setNfc(result == Utf8.ValidationResult.NFC);
        System.arraycopy(starts, 0, text.offsets, 0, count);
        System.arraycopy(lengths, 0, text.lengths, 0, count);
        return true;
    }

    /// Sets an integer, a boolean, or the unscaled value of a decimal.
    public void setUnscaled(int row, long value) {
        if (Decimals.isCompact(value) && type.scale() <= Decimals.MAX_SCALE) {
            numbers.set(row, value, type.scale());
        } else {
            numbers.set(row, BigDecimal.valueOf(value, type.scale()));
        }
    }

    public void setDecimal(int row, BigDecimal value) {
        numbers.set(row, value);
    }

    /// Sets a `float` or a `double`. NaN is null.
    public void setFloatingPoint(int row, double value) {
        if (!floatingPoint.tryConvertAtSharedScale(value, row, numbers)) {
            setFloatingPointAtOwnScale(row, value);
        }
    }

    private void setFloatingPointAtOwnScale(int row, double value) {
        if (Double.isFinite(value)) {
            floatingPoint.convert(value, row, numbers);
        } else if (Double.isNaN(value)) {
            setNull(row);
        } else {
            setOutOfRange(row, Double.toString(value));
        }
    }

    public void setDate(int row, long epochDay) {
        setTimestamp(row, epochDay * EpochDays.SECONDS_PER_DAY, 0);
    }

    public void setTimestamp(int row, long epochSecond, int nanos) {
        if (epochSecond < EpochDays.MIN_EPOCH_SECOND || epochSecond > EpochDays.MAX_EPOCH_SECOND) {
            setOutOfRange(row, epochSecond + " seconds from 1970");
        } else if (nanos == 0) {
            numbers.set(row, epochSecond, 0);
        } else if (nanos % 1000 == 0) {
            numbers.set(row, epochSecond * 1_000_000 + nanos / 1000, NANOS_SCALE - 3);
        } else if (Math.abs(epochSecond) < MAX_COMPACT_NANO_SECONDS) {
            numbers.set(row, epochSecond * 1_000_000_000 + nanos, NANOS_SCALE);
        } else {
            numbers.set(row, BigDecimal.valueOf(epochSecond).add(BigDecimal.valueOf(nanos, NANOS_SCALE)));
        }
    }

    private void setOutOfRange(int row, String value) {
        setNull(row);
        outOfRangeValues.put(row, value);
    }

    public void setString(int row, String value) {
        byte[] bytes = value.getBytes(StandardCharsets.UTF_8);
        setBytes(row, bytes, 0, bytes.length);
    }

    /// Sets text. Bytes that are not UTF-8 become hexadecimal.
    public void setBytes(int row, byte[] bytes, int start, int length) {
        int offset = text.size;
        System.arraycopy(bytes, start, text.ensureCapacity(length), offset, length);
        text.size += length;
        if (!Utf8.isAscii(text.bytes, offset, length)) {
            Utf8.ValidationResult result = Utf8.validate(text.bytes, offset, text.size);
            if (result == Utf8.ValidationResult.MALFORMED) {
                text.size = offset;
                text.add(HexFormat.of().withUpperCase().formatHex(bytes, start, start + length));
            } else {
                text.setNfc(text.isNfc() && result == Utf8.ValidationResult.NFC);
            }
        }
        text.finishValue(row, offset);
        // The separator gives an empty dictionary entry an offset of its own.
        text.add(0);
        if (length > Limits.MAX_ROW_BYTES) {
            setOutOfRange(row, "a value that " + Limits.TOO_LONG_MESSAGE);
        }
    }

    /// Sets the first `count` rows to adjacent slices of `bytes`, with one copy and one validation. Returns false if
    /// one needs [#setBytes].
    @DontInline
    public boolean trySetAdjacentText(byte[] bytes, int[] starts, int[] lengths, int count) {
        int end = starts[0];
        for (int row = 0; row < count; row++) {
            if (starts[row] != end || (lengths[row] > 0 && Utf8.isContinuation(bytes[end]))) {
                return false;
            }
            text.setSlice(row, text.size + end - starts[0], lengths[row]);
            end += lengths[row];
        }
        int offset = text.size;
        text.add(bytes, starts[0], end - starts[0]);
        Utf8.ValidationResult result = Utf8.validate(text.bytes, offset, text.size);
        if (result == Utf8.ValidationResult.MALFORMED || text.size > Limits.MAX_ROW_BYTES) {
            text.size = offset;
            return false;
        }
        text.setNfc(result == Utf8.ValidationResult.NFC);
        return true;
    }

    /// Declares that this batch is set with [#setDictionaryEntry], with ids below `idCount`.
    ///
    /// @param source identifies the dictionary across batches
    @SuppressWarnings("ReferenceEquality")
    public void useDictionary(Object source, int idCount) {
        text = dictionaryText;
        if (source != dictionary) {
            dictionary = source;
            dictionarySlices = new int[2 * idCount];
            text.setDictionaryId(new Object());
            text.setNfc(true);
            // Offset 0 is reserved for null.
            text.size = 1;
        }
    }

    /// Like [#setBytes], but copies and validates each entry only once.
    public void setDictionaryEntry(int row, int id, byte[] bytes, int start, int length) {
        if (dictionarySlices[2 * id] != 0) {
            text.setSlice(row, dictionarySlices[2 * id], dictionarySlices[2 * id + 1]);
            return;
        }
        setBytes(row, bytes, start, length);
        dictionarySlices[2 * id] = text.offsets[row];
        dictionarySlices[2 * id + 1] = text.lengths[row];
    }

    /// Returns the first `rowCount` values as `target`, which is this builder's type or a widening of it.
    public Vector build(int rowCount, ColumnType target) {
        if (type.getLogicalType().isText()) {
            if (target.kind() == ColumnType.Kind.UNTYPED) {
                // An empty field is null in untyped text.
                replaceWithNull(new byte[0], rowCount);
            }
            return text;
        }
        if (target.getLogicalType().isText()) {
            return formatNumbers(rowCount);
        }
        if (target.kind() == ColumnType.Kind.DECIMAL && target.scale() != type.scale()) {
            isScaleDeclared = false;
            for (int row = 0; row < rowCount; row++) {
                if (!numbers.isNull(row)) {
                    numbers.set(row, numbers.getBigDecimal(row).setScale(target.scale()));
                }
            }
        }
        if (!isScaleDeclared) {
            numbers.detectCommonScale(rowCount);
        }
        return numbers;
    }

    /// Returns the values that [#build] replaced with null, by row.
    public Map<Integer, String> getOutOfRangeValues() {
        return outOfRangeValues;
    }

    /// Sets each built text value that equals `marker` to null.
    public void replaceWithNull(byte[] marker, int rowCount) {
        for (int row = 0; type.getLogicalType().isText() && row < rowCount; row++) {
            int offset = text.offsets[row];
            if (text.lengths[row] == marker.length
                    && Arrays.equals(text.bytes, offset, offset + marker.length, marker, 0, marker.length)) {
                text.setNull(row);
            }
        }
    }

    /// Returns the text of a built value, which is empty for null.
    public String formatRow(int row) {
        if (type.getLogicalType().isText()) {
            return text.getString(row);
        }
        return numbers.isNull(row)
                ? outOfRangeValues.getOrDefault(row, "")
                : formatValue(numbers.getBigDecimal(row), type.getLogicalType());
    }

    private BytesVector formatNumbers(int rowCount) {
        LogicalType logicalType = type.getLogicalType();
        for (int row = 0; row < rowCount; row++) {
            String outOfRange = outOfRangeValues.remove(row);
            if (outOfRange != null || !numbers.isNull(row)) {
                text.set(row, outOfRange != null ? outOfRange : formatValue(numbers.getBigDecimal(row), logicalType));
            }
            text.setLiteral(row, outOfRange == null && (!logicalType.isDate() || numbers.isNull(row)));
        }
        return text;
    }

    private String formatValue(BigDecimal value, LogicalType logicalType) {
        if (!logicalType.isDate()) {
            return logicalType == LogicalType.BOOLEAN
                    ? Boolean.toString(value.signum() != 0)
                    : Decimals.format(value, logicalType == LogicalType.FIXED_SCALE_DECIMAL);
        }
        BigDecimal seconds = value.setScale(0, RoundingMode.FLOOR);
        int nanos = value.subtract(seconds).movePointRight(NANOS_SCALE).intValue();
        LocalDateTime time = LocalDateTime.ofEpochSecond(seconds.longValue(), nanos, ZoneOffset.UTC);
        return logicalType == LogicalType.DATE
                ? time.toLocalDate().toString()
                : DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time)
                        + (type.kind() == ColumnType.Kind.INSTANT ? "Z" : "");
    }
}
