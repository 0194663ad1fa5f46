package dev.tally.format.parquet;

import dev.hardwood.metadata.LogicalType;
import dev.hardwood.schema.ColumnSchema;
import dev.tally.format.columnar.VectorBuilder;
import dev.tally.type.ColumnType;
import dev.tally.type.Decimals;
import dev.tally.type.EpochDays;
import dev.tally.util.SwarBytes;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.UUID;

/// Converts the physical values of one leaf column by its type annotation.
record PrimitiveDecoder(ColumnSchema column, PhysicalValues values) {
    private static final long JULIAN_EPOCH_DAY = 2_440_588;
    private static final int NANOS_PER_SECOND = 1_000_000_000;

    /// Stores the first `count` values in the first rows of `out`.
    void decode(int count, VectorBuilder out) {
        switch (column.type()) {
            case BOOLEAN -> {
                for (int row = 0; row < count; row++) {
                    out.setUnscaled(row, values.booleans[row] ? 1 : 0);
                }
            }
            case INT32 -> decodeInts(values.ints, count, out);
            case INT64 -> decodeLongs(values.longs, count, out);
            case FLOAT -> {
                for (int row = 0; row < count; row++) {
                    out.setFloatingPoint(row, values.floats[row]);
                }
            }
            case DOUBLE -> decodeDoubles(values.doubles, count, out);
            case INT96 -> decodeInt96(count, out);
            case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> decodeBinaries(count, out);
        }
    }

    private static boolean isUnscaled(ColumnType type) {
        return type.kind() == ColumnType.Kind.INTEGER || type.kind() == ColumnType.Kind.DECIMAL;
    }

    private static void decodeInts(int[] source, int count, VectorBuilder out) {
        ColumnType type = out.getType();
        if ((isUnscaled(type) || type.kind() == ColumnType.Kind.DATE) && out.trySetAll(source, count)) {
            return;
        }
        long mask = type.kind() == ColumnType.Kind.UNSIGNED_INTEGER ? 0xFFFF_FFFFL : -1;
        for (int row = 0; row < count; row++) {
            setAnnotated(row, source[row] & mask, out);
        }
    }

    private static void decodeLongs(long[] source, int count, VectorBuilder out) {
        ColumnType type = out.getType();
        if ((isUnscaled(type) || type.getLogicalType() == dev.tally.type.LogicalType.TIMESTAMP)
                && out.trySetAll(source, count)) {
            return;
        }
        for (int row = 0; row < count; row++) {
            setAnnotated(row, source[row], out);
        }
    }

    private static void decodeDoubles(double[] source, int count, VectorBuilder out) {
        for (int row = 0; row < count; row++) {
            out.setFloatingPoint(row, source[row]);
        }
    }

    private static void setAnnotated(int row, long value, VectorBuilder out) {
        ColumnType type = out.getType();
        if (type.kind() == ColumnType.Kind.DATE) {
            out.setDate(row, value);
        } else if (isUnscaled(type) || (type.kind() == ColumnType.Kind.UNSIGNED_INTEGER && value >= 0)) {
            out.setUnscaled(row, value);
        } else if (type.kind() == ColumnType.Kind.UNSIGNED_INTEGER) {
            out.setDecimal(row, new BigDecimal(Long.toUnsignedString(value)));
        } else {
            long unitsPerSecond = Decimals.powerOfTen(type.scale());
            long seconds = Math.floorDiv(value, unitsPerSecond);
            int nanos = (int) ((value - seconds * unitsPerSecond) * Decimals.powerOfTen(9 - type.scale()));
            if (type.kind() == ColumnType.Kind.TIME) {
                out.setString(row, formatTime(seconds, nanos));
            } else {
                out.setTimestamp(row, seconds, nanos);
            }
        }
    }

    private static String formatTime(long seconds, int nanos) {
        return seconds == EpochDays.SECONDS_PER_DAY
                ? "24:00:00"
                : DateTimeFormatter.ISO_LOCAL_TIME.format(
                        LocalTime.ofSecondOfDay(seconds).plusNanos(nanos));
    }

    /// INT96 is the nanoseconds of the day, and then the Julian day.
    private void decodeInt96(int count, VectorBuilder out) {
        for (int row = 0; row < count; row++) {
            long nanos = SwarBytes.getLong(values.bytes, values.starts[row]);
            long day = SwarBytes.getInt(values.bytes, values.starts[row] + Long.BYTES) - JULIAN_EPOCH_DAY;
            out.setTimestamp(
                    row,
                    day * EpochDays.SECONDS_PER_DAY + Math.floorDiv(nanos, NANOS_PER_SECOND),
                    Math.floorMod(nanos, NANOS_PER_SECOND));
        }
    }

    private void decodeBinaries(int count, VectorBuilder out) {
        boolean isText = isText(column);
        if (isText
                && values.isLengthPrefixed
                && out.tryBorrowText(values.bytes, values.starts, values.lengths, count)) {
            return;
        }
        for (int row = 0; row < count; row++) {
            if (isText) {
                out.setBytes(row, values.bytes, values.starts[row], values.lengths[row]);
            } else if (out.getType().kind() == ColumnType.Kind.DECIMAL) {
                setDecimal(row, values.bytes, values.starts[row], values.lengths[row], out);
            } else {
                setAnnotated(row, ByteBuffer.wrap(values.bytes, values.starts[row], values.lengths[row]), out);
            }
        }
    }

    /// Returns whether the stored bytes are the column's text.
    static boolean isText(ColumnSchema column) {
        ColumnType.Kind kind = ParquetTypes.toColumnType(column).kind();
        return (kind == ColumnType.Kind.STRING || kind == ColumnType.Kind.JSON)
                && !(column.logicalType() instanceof LogicalType.IntervalType);
    }

    /// The unscaled value is big-endian two's complement.
    private static void setDecimal(int row, byte[] bytes, int start, int length, VectorBuilder out) {
        long high = length == 0 ? 0 : Long.reverseBytes(SwarBytes.getLong(bytes, start));
        if (length <= Long.BYTES) {
            out.setUnscaled(row, high >> (Byte.SIZE * (Long.BYTES - length)));
            return;
        }
        long low = Long.reverseBytes(SwarBytes.getLong(bytes, start + length - Long.BYTES));
        if (length <= 2 * Long.BYTES && high >> (Byte.SIZE * (2 * Long.BYTES - length)) == low >> 63) {
            out.setUnscaled(row, low);
        } else {
            out.setDecimal(
                    row,
                    new BigDecimal(
                            new BigInteger(bytes, start, length), out.getType().scale()));
        }
    }

    private void setAnnotated(int row, ByteBuffer value, VectorBuilder out) {
        value.order(ByteOrder.LITTLE_ENDIAN);
        switch (column.logicalType()) {
            case LogicalType.UuidType _ ->
                out.setString(row, new UUID(value.order(ByteOrder.BIG_ENDIAN).getLong(), value.getLong()).toString());
            case LogicalType.Float16Type _ -> out.setFloatingPoint(row, Float.float16ToFloat(value.getShort()));
            case LogicalType.IntervalType _ ->
                out.setString(
                        row,
                        "P" + Integer.toUnsignedString(value.getInt()) + "M" + Integer.toUnsignedString(value.getInt())
                                + "DT"
                                + Decimals.format(BigDecimal.valueOf(Integer.toUnsignedLong(value.getInt()), 3), false)
                                + "S");
            case null, default -> throw new UnsupportedOperationException("unsupported type " + column);
        }
    }
}
