package dev.tally.format.parquet;

import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.schema.ColumnSchema;
import dev.tally.DataException;
import dev.tally.format.columnar.Field;
import dev.tally.type.ColumnType;
import dev.tally.type.Decimals;
import dev.tally.type.EpochDays;
import dev.tally.util.DontInline;
import dev.tally.util.Identifiers;
import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.HexFormat;

/// Converts the non-null rows of a vector to the bytes of their plain encoding, without the length of a string. A
/// boolean takes one byte.
final class PlainValues {
    private final ColumnSchema column;
    private final Field field;
    private final BytesVector out;

    /// The bytes of a value, or 0 if it varies.
    final int fixedLength;

    PlainValues(ColumnSchema column, Field field, int capacity) {
        this.column = column;
        this.field = field;
        fixedLength = switch (column.type()) {
            case BOOLEAN -> 1;
            case INT32, FLOAT -> Integer.BYTES;
            case INT64, DOUBLE -> Long.BYTES;
            case FIXED_LEN_BYTE_ARRAY, INT96 -> column.typeLength();
            case BYTE_ARRAY -> 0;
        };
        out = new BytesVector(fixedLength == 0 ? 0 : capacity);
        out.ensureCapacity(capacity * fixedLength);
        for (int row = 0; row < out.offsets.length; row++) {
            out.setSlice(row, row * fixedLength, fixedLength);
        }
    }

    /// @param rows the rows of `vector` that are not null
    BytesVector convert(Vector vector, SelectionVector rows) {
        if (fixedLength == 0) {
            return (BytesVector) vector;
        }
        if (column.type() == PhysicalType.FIXED_LEN_BYTE_ARRAY) {
            for (int i = 0; i < rows.count; i++) {
                int row = rows.rowIndexes[i];
                System.arraycopy(toFixedBytes(vector, row), 0, out.bytes, row * fixedLength, fixedLength);
            }
        } else if (vector instanceof DecimalVector numbers
                && numbers.getCommonScale() == field.type().scale()
                && column.type() != PhysicalType.FLOAT
                && column.type() != PhysicalType.DOUBLE) {
            copyWords(numbers.unscaledValues, rows.count);
        } else {
            convertWords(vector, rows);
        }
        return out;
    }

    /// Like [#convertWords], for values that have no null and the column's scale.
    @DontInline
    private void copyWords(long[] values, int rowCount) {
        boolean isDate = field.type().kind() == ColumnType.Kind.DATE;
        byte[] target = out.bytes;
        for (int row = 0, offset = 0; row < rowCount; row++, offset += fixedLength) {
            // A date has no time of day, so the division is exact.
            SwarBytes.putLong(target, offset, isDate ? values[row] / EpochDays.SECONDS_PER_DAY : values[row]);
        }
    }

    /// Each write of a whole word overruns into the following rows, which are written later.
    @DontInline
    private void convertWords(Vector vector, SelectionVector rows) {
        ColumnType.Kind kind = field.type().kind();
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            long word;
            if (kind == ColumnType.Kind.FLOAT) {
                word = Float.floatToIntBits(
                        vector instanceof DecimalVector numbers
                                ? numbers.getBigDecimal(row).floatValue()
                                : Float.parseFloat(((BytesVector) vector).getString(row)));
            } else if (kind == ColumnType.Kind.DOUBLE) {
                word = Double.doubleToLongBits(
                        vector instanceof DecimalVector numbers
                                ? toDouble(numbers, row)
                                : Double.parseDouble(((BytesVector) vector).getString(row)));
            } else {
                word = vector instanceof DecimalVector numbers
                        ? toInteger(numbers, row)
                        : parseTime(((BytesVector) vector).getString(row));
            }
            SwarBytes.putLong(out.bytes, row * fixedLength, word);
        }
    }

    private static double toDouble(DecimalVector numbers, int row) {
        int scale = numbers.scales[row];
        long unscaled = numbers.unscaledValues[row];
        // Both operands are exact, so the quotient is correctly rounded.
        return scale >= 0 && scale <= 18 && Math.abs(unscaled) < 1L << 53
                ? (double) unscaled / (double) Decimals.powerOfTen(scale)
                : numbers.getBigDecimal(row).doubleValue();
    }

    private long parseTime(String time) {
        long nanos = time.startsWith("24")
                ? Duration.ofDays(1).toNanos()
                : LocalTime.parse(time).toNanoOfDay();
        return nanos / Decimals.powerOfTen(9 - field.type().scale());
    }

    private long toInteger(DecimalVector numbers, int row) {
        ColumnType type = field.type();
        if (type.kind() == ColumnType.Kind.DATE) {
            return Math.floorDiv(numbers.floorToLong(row), EpochDays.SECONDS_PER_DAY);
        }
        int scale = numbers.scales[row];
        if (scale == type.scale()) {
            return numbers.unscaledValues[row];
        }
        long rescaled = scale >= 0 && scale < type.scale()
                ? Decimals.scaleUp(numbers.unscaledValues[row], type.scale() - scale)
                : Long.MIN_VALUE;
        return Decimals.isCompact(rescaled) ? rescaled : rescale(numbers.getBigDecimal(row));
    }

    private long rescale(BigDecimal value) {
        BigInteger unscaled = value.setScale(field.type().scale()).unscaledValue();
        if (unscaled.bitLength() >= Long.SIZE && field.type().kind() != ColumnType.Kind.UNSIGNED_INTEGER) {
            throw new DataException(
                    "column " + Identifiers.quote(field.name())
                            + " has nanoseconds, which Parquet stores only for the years 1678 to 2261",
                    "Write it as text(...), or drop the fraction with date_trunc('second', ...).");
        }
        return unscaled.longValue();
    }

    private byte[] toFixedBytes(Vector vector, int row) {
        if (vector instanceof BytesVector uuid) {
            return HexFormat.of().parseHex(uuid.getString(row).replace("-", ""));
        }
        byte[] minimal = ((DecimalVector) vector)
                .getBigDecimal(row)
                .setScale(field.type().scale())
                .unscaledValue()
                .toByteArray();
        byte[] signExtended = new byte[fixedLength];
        Arrays.fill(signExtended, (byte) (minimal[0] >> 7));
        System.arraycopy(minimal, 0, signExtended, fixedLength - minimal.length, minimal.length);
        return signExtended;
    }
}
