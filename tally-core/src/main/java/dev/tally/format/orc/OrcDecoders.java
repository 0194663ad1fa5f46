package dev.tally.format.orc;

import dev.tally.format.columnar.JsonRenderer;
import dev.tally.format.columnar.VectorBuilder;
import dev.tally.type.ColumnType;
import dev.tally.type.ColumnType.Kind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.apache.orc.TypeDescription;
import org.apache.orc.storage.ql.exec.vector.BytesColumnVector;
import org.apache.orc.storage.ql.exec.vector.ColumnVector;
import org.apache.orc.storage.ql.exec.vector.DecimalColumnVector;
import org.apache.orc.storage.ql.exec.vector.DoubleColumnVector;
import org.apache.orc.storage.ql.exec.vector.ListColumnVector;
import org.apache.orc.storage.ql.exec.vector.LongColumnVector;
import org.apache.orc.storage.ql.exec.vector.MapColumnVector;
import org.apache.orc.storage.ql.exec.vector.MultiValuedColumnVector;
import org.apache.orc.storage.ql.exec.vector.StructColumnVector;
import org.apache.orc.storage.ql.exec.vector.TimestampColumnVector;
import org.apache.orc.storage.ql.exec.vector.UnionColumnVector;
import org.jspecify.annotations.Nullable;

/// Converts ORC's column vectors, which a reader refills for each batch.
final class OrcDecoders {
    private OrcDecoders() {}

    static ColumnType toColumnType(TypeDescription type) {
        return switch (type.getCategory()) {
            case BOOLEAN -> ColumnType.of(Kind.BOOLEAN);
            case BYTE -> ColumnType.ofInteger(Byte.SIZE);
            case SHORT -> ColumnType.ofInteger(Short.SIZE);
            case INT -> ColumnType.ofInteger(Integer.SIZE);
            case LONG -> ColumnType.ofInteger(Long.SIZE);
            case FLOAT -> ColumnType.of(Kind.FLOAT);
            case DOUBLE -> ColumnType.of(Kind.DOUBLE);
            case DECIMAL -> new ColumnType(Kind.DECIMAL, type.getPrecision(), type.getScale());
            case DATE -> ColumnType.of(Kind.DATE);
            case TIMESTAMP -> ColumnType.of(Kind.TIMESTAMP);
            case TIMESTAMP_INSTANT -> ColumnType.of(Kind.INSTANT);
            case STRING, VARCHAR, CHAR, BINARY, Geometry, Geography -> ColumnType.of(Kind.STRING);
            case LIST, MAP, STRUCT, UNION -> ColumnType.of(Kind.JSON);
        };
    }

    static JsonRenderer.ValueDecoder createDecoder(TypeDescription type, ColumnVector vector) {
        if (!type.getCategory().isPrimitive()) {
            return createRenderer(type, vector)::decode;
        }
        return vector instanceof BytesColumnVector bytes
                ? new BytesDecoder(bytes)
                : (offset, count, out) -> decodeNumbers(vector, offset, count, out);
    }

    private static int toPhysicalIndex(ColumnVector vector, int index) {
        return vector.isRepeating ? 0 : index;
    }

    private static boolean isNull(ColumnVector vector, int index) {
        return !vector.noNulls && vector.isNull[toPhysicalIndex(vector, index)];
    }

    /// Returns whether each row from `offset` has a value, at the index of its output row.
    private static boolean isDense(ColumnVector vector, int offset) {
        return offset == 0 && vector.noNulls && !vector.isRepeating;
    }

    private static void decodeNumbers(ColumnVector vector, int offset, int count, VectorBuilder out) {
        ColumnType type = out.getType();
        if (vector instanceof LongColumnVector longs
                && type.kind() != Kind.DATE
                && isDense(vector, offset)
                && out.trySetAll(longs.vector, count)) {
            return;
        }
        for (int row = 0; row < count; row++) {
            int index = toPhysicalIndex(vector, offset + row);
            if (isNull(vector, index)) {
                out.setNull(row);
            } else if (vector instanceof LongColumnVector longs && type.kind() == Kind.DATE) {
                out.setDate(row, longs.vector[index]);
            } else if (vector instanceof LongColumnVector longs) {
                out.setUnscaled(row, longs.vector[index]);
            } else if (vector instanceof DoubleColumnVector doubles) {
                out.setFloatingPoint(row, doubles.vector[index]);
            } else if (vector instanceof TimestampColumnVector timestamps) {
                // The milliseconds are in both arrays. Arrow writes negative nanoseconds before 1970.
                int nanos = timestamps.nanos[index];
                Instant time =
                        Instant.ofEpochSecond(Math.floorDiv(timestamps.time[index] - nanos / 1_000_000, 1000), nanos);
                out.setTimestamp(row, time.getEpochSecond(), time.getNano());
            } else {
                BigDecimal value = ((DecimalColumnVector) vector)
                        .vector[index]
                        .getHiveDecimal()
                        .bigDecimalValue();
                out.setDecimal(row, value.setScale(type.scale(), RoundingMode.HALF_UP));
            }
        }
    }

    private static JsonRenderer createRenderer(TypeDescription type, ColumnVector vector) {
        if (type.getCategory().isPrimitive()) {
            return JsonRenderer.ofPrimitive(toColumnType(type), createDecoder(type, vector));
        }
        ColumnVector[] childVectors = switch (vector) {
            case ListColumnVector list -> new ColumnVector[] {list.child};
            case MapColumnVector map -> new ColumnVector[] {map.keys, map.values};
            case UnionColumnVector union -> union.fields;
            default -> ((StructColumnVector) vector).fields;
        };
        List<JsonRenderer> children = new ArrayList<>();
        for (TypeDescription child : type.getChildren()) {
            children.add(createRenderer(child, childVectors[children.size()]));
        }
        JsonRenderer renderer = switch (vector) {
            case MultiValuedColumnVector ranges -> {
                IntUnaryOperator start = index -> (int) ranges.offsets[toPhysicalIndex(vector, index)];
                IntUnaryOperator end =
                        index -> start.applyAsInt(index) + (int) ranges.lengths[toPhysicalIndex(vector, index)];
                yield vector instanceof ListColumnVector
                        ? JsonRenderer.ofList(start, end, children.getFirst())
                        : JsonRenderer.ofMap(start, end, children.getFirst(), children.getLast());
            }
            case UnionColumnVector union ->
                (index, json) ->
                        children.get(union.tags[toPhysicalIndex(vector, index)]).render(index, json);
            default -> JsonRenderer.ofStruct(type.getFieldNames(), children);
        };
        return renderer.withNulls(index -> isNull(vector, index));
    }

    /// ORC does not expose dictionary ids, but the values of a dictionary-encoded stripe are slices of one array, so a
    /// slice's offset serves as its id. With the direct encoding, each batch has a new array.
    @SuppressWarnings("ReferenceEquality")
    private static final class BytesDecoder implements JsonRenderer.ValueDecoder {
        /// The table of ids takes eight times the dictionary's size.
        private static final int MAX_DICTIONARY_BYTES = 256 << 10;

        private final BytesColumnVector vector;
        private byte @Nullable [] previousArray;

        BytesDecoder(BytesColumnVector vector) {
            this.vector = vector;
        }

        @Override
        public void decode(int offset, int count, VectorBuilder out) {
            byte[] array = findSharedArray(offset, count);
            boolean isDictionary = array != null && array == previousArray && array.length <= MAX_DICTIONARY_BYTES;
            if (array != null && isDictionary) {
                out.useDictionary(array, array.length + 1);
            }
            previousArray = array;

            if (array != null
                    && !isDictionary
                    && isDense(vector, offset)
                    && out.trySetAdjacentText(array, vector.start, vector.length, count)) {
                return;
            }
            for (int row = 0; row < count; row++) {
                int index = toPhysicalIndex(vector, offset + row);
                int start = vector.start[index];
                int length = vector.length[index];
                if (isNull(vector, index)) {
                    out.setNull(row);
                } else if (isDictionary) {
                    out.setDictionaryEntry(row, length == 0 ? 0 : start + 1, vector.vector[index], start, length);
                } else {
                    out.setBytes(row, vector.vector[index], start, length);
                }
            }
        }

        private byte @Nullable [] findSharedArray(int offset, int count) {
            byte[] array = null;
            for (int row = 0; row < count; row++) {
                int index = toPhysicalIndex(vector, offset + row);
                if (!isNull(vector, index)) {
                    if (array != null && array != vector.vector[index]) {
                        return null;
                    }
                    array = vector.vector[index];
                }
            }
            return array;
        }
    }
}
