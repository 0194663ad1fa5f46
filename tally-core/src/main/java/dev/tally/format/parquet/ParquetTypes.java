package dev.tally.format.parquet;

import dev.hardwood.metadata.LogicalType;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.metadata.RepetitionType;
import dev.hardwood.schema.ColumnSchema;
import dev.hardwood.schema.FileSchema;
import dev.tally.type.ColumnType;
import dev.tally.type.ColumnType.Kind;
import java.math.BigInteger;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// Maps between Parquet's primitive types and [ColumnType].
final class ParquetTypes {
    static final int UUID_BYTES = 16;
    private static final int MAX_INT32_PRECISION = 9;
    private static final int MAX_INT64_PRECISION = 18;

    private ParquetTypes() {}

    static ColumnType toColumnType(ColumnSchema column) {
        return switch (column.logicalType()) {
            case LogicalType.DecimalType decimal -> new ColumnType(Kind.DECIMAL, decimal.precision(), decimal.scale());
            case LogicalType.IntType integer ->
                new ColumnType(integer.isSigned() ? Kind.INTEGER : Kind.UNSIGNED_INTEGER, integer.bitWidth(), 0);
            case LogicalType.DateType _ -> ColumnType.of(Kind.DATE);
            case LogicalType.TimeType time -> new ColumnType(Kind.TIME, 0, toScale(time.unit()));
            case LogicalType.TimestampType timestamp ->
                new ColumnType(
                        timestamp.isAdjustedToUTC() ? Kind.INSTANT : Kind.TIMESTAMP, 0, toScale(timestamp.unit()));
            case LogicalType.UuidType _ -> ColumnType.of(Kind.UUID);
            case LogicalType.JsonType _ -> ColumnType.of(Kind.JSON);
            case LogicalType.Float16Type _ -> ColumnType.of(Kind.FLOAT);
            case null, default -> toColumnType(column.type());
        };
    }

    private static ColumnType toColumnType(PhysicalType type) {
        return switch (type) {
            case BOOLEAN -> ColumnType.of(Kind.BOOLEAN);
            case INT32 -> ColumnType.ofInteger(Integer.SIZE);
            case INT64 -> ColumnType.ofInteger(Long.SIZE);
            // INT96 has the range of microseconds and the resolution of nanoseconds, so its values choose the unit.
            case INT96 -> ColumnType.of(Kind.TIMESTAMP);
            case FLOAT -> ColumnType.of(Kind.FLOAT);
            case DOUBLE -> ColumnType.of(Kind.DOUBLE);
            case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> ColumnType.of(Kind.STRING);
        };
    }

    private static int toScale(LogicalType.TimeUnit unit) {
        return switch (unit) {
            case MILLIS -> 3;
            case MICROS -> 6;
            case NANOS -> 9;
        };
    }

    private static LogicalType.TimeUnit toUnit(int scale) {
        return scale == 3
                ? LogicalType.TimeUnit.MILLIS
                : scale == 6 ? LogicalType.TimeUnit.MICROS : LogicalType.TimeUnit.NANOS;
    }

    /// Adds an optional column of `type`, which must not depend on its values.
    static void addColumn(FileSchema.Builder schema, String name, ColumnType type) {
        PhysicalType physicalType = toPhysicalType(type);
        LogicalType annotation = toAnnotation(type);
        if (annotation == null) {
            schema.primitive(name, physicalType, RepetitionType.OPTIONAL);
        } else if (physicalType != PhysicalType.FIXED_LEN_BYTE_ARRAY) {
            schema.primitive(name, annotation, RepetitionType.OPTIONAL, column -> column.physicalType(physicalType));
        } else {
            int length = type.kind() == Kind.UUID
                    ? UUID_BYTES
                    : BigInteger.TEN.pow(type.precision()).bitLength() / Byte.SIZE + 1;
            schema.primitive(
                    name,
                    annotation,
                    RepetitionType.OPTIONAL,
                    column -> column.physicalType(physicalType).typeLength(length));
        }
    }

    private static PhysicalType toPhysicalType(ColumnType type) {
        return switch (type.kind()) {
            case UNTYPED, STRING, JSON -> PhysicalType.BYTE_ARRAY;
            case UUID -> PhysicalType.FIXED_LEN_BYTE_ARRAY;
            case BOOLEAN -> PhysicalType.BOOLEAN;
            case INTEGER, UNSIGNED_INTEGER ->
                type.precision() <= Integer.SIZE ? PhysicalType.INT32 : PhysicalType.INT64;
            case DECIMAL ->
                type.precision() <= MAX_INT32_PRECISION
                        ? PhysicalType.INT32
                        : type.precision() <= MAX_INT64_PRECISION
                                ? PhysicalType.INT64
                                : PhysicalType.FIXED_LEN_BYTE_ARRAY;
            case FLOAT -> PhysicalType.FLOAT;
            case DOUBLE -> PhysicalType.DOUBLE;
            case DATE -> PhysicalType.INT32;
            case TIME -> type.scale() == 3 ? PhysicalType.INT32 : PhysicalType.INT64;
            case TIMESTAMP, INSTANT -> PhysicalType.INT64;
            case COMPUTED_NUMBER, COMPUTED_DATE, OFFSET_TIMESTAMP, FLOATING_POINT_TEXT ->
                throw new IllegalArgumentException("unresolved type " + type);
        };
    }

    private static @Nullable LogicalType toAnnotation(ColumnType type) {
        return switch (type.kind()) {
            case UNTYPED, STRING -> LogicalType.string();
            case JSON -> LogicalType.json();
            case UUID -> LogicalType.uuid();
            case INTEGER -> type.precision() < Integer.SIZE ? LogicalType.intType(type.precision(), true) : null;
            case UNSIGNED_INTEGER -> LogicalType.intType(type.precision(), false);
            case DECIMAL -> LogicalType.decimal(type.precision(), type.scale());
            case DATE -> LogicalType.date();
            case TIME -> LogicalType.time(false, toUnit(type.scale()));
            case TIMESTAMP, INSTANT -> LogicalType.timestamp(type.kind() == Kind.INSTANT, toUnit(type.scale()));
            default -> null;
        };
    }
}
