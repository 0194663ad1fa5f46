package dev.tally.format.parquet;

import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.metadata.Statistics;
import dev.hardwood.schema.ColumnSchema;
import dev.tally.format.columnar.ColumnarReader;
import dev.tally.format.columnar.VectorBuilder;
import dev.tally.type.ColumnType;
import dev.tally.type.EpochDays;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/// Interprets the minimum and maximum of a column chunk.
final class ParquetStatistics {
    private ParquetStatistics() {}

    static ColumnarReader.@Nullable Bounds getBounds(ColumnSchema column, @Nullable Statistics statistics) {
        if (statistics == null || statistics.minValue() == null || statistics.maxValue() == null) {
            return null;
        }
        byte[] min = statistics.minValue();
        byte[] max = statistics.maxValue();
        ColumnType type = ParquetTypes.toColumnType(column);
        return switch (column.type()) {
            case FLOAT ->
                VectorBuilder.createBounds(wrap(min).getFloat(), wrap(max).getFloat(), true);
            case DOUBLE ->
                VectorBuilder.createBounds(wrap(min).getDouble(), wrap(max).getDouble(), false);
            case INT32, INT64 ->
                type.kind() == ColumnType.Kind.UNSIGNED_INTEGER || type.kind() == ColumnType.Kind.TIME
                        ? null
                        : new ColumnarReader.NumericBounds(
                                decodeInteger(min, column.type(), type), decodeInteger(max, column.type(), type));
            case BOOLEAN, INT96 -> null;
            case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> {
                // The deprecated statistics compare bytes as signed.
                if (statistics.isMinMaxDeprecated()) {
                    yield null;
                }
                if (type.kind() == ColumnType.Kind.DECIMAL && column.type() == PhysicalType.FIXED_LEN_BYTE_ARRAY) {
                    yield new ColumnarReader.NumericBounds(
                            new BigDecimal(new BigInteger(min), type.scale()),
                            new BigDecimal(new BigInteger(max), type.scale()));
                }
                yield column.logicalType() != null && PrimitiveDecoder.isText(column)
                        ? new ColumnarReader.StringBounds(min, max)
                        : null;
            }
        };
    }

    /// @param statistics of a floating-point column
    static boolean hasInfinity(@Nullable Statistics statistics) {
        return statistics != null && (isInfinite(statistics.minValue()) || isInfinite(statistics.maxValue()));
    }

    private static boolean isInfinite(byte @Nullable [] value) {
        return value != null
                && switch (value.length) {
                    case Short.BYTES ->
                        Float.isInfinite(Float.float16ToFloat(wrap(value).getShort()));
                    case Float.BYTES -> Float.isInfinite(wrap(value).getFloat());
                    default ->
                        value.length == Double.BYTES
                                && Double.isInfinite(wrap(value).getDouble());
                };
    }

    private static BigDecimal decodeInteger(byte[] bytes, PhysicalType physicalType, ColumnType type) {
        long value = physicalType == PhysicalType.INT32
                ? wrap(bytes).getInt()
                : wrap(bytes).getLong();
        return BigDecimal.valueOf(
                type.kind() == ColumnType.Kind.DATE ? value * EpochDays.SECONDS_PER_DAY : value, type.scale());
    }

    private static ByteBuffer wrap(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
