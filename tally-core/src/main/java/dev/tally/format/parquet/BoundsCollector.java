package dev.tally.format.parquet;

import dev.hardwood.metadata.Statistics;
import dev.hardwood.schema.ColumnSchema;
import dev.tally.type.ColumnType;
import dev.tally.util.DontInline;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import dev.tally.vector.SelectionVector;
import java.util.Arrays;

/// Finds the least and the greatest of plain-encoded values, in the order that Parquet defines for their type.
final class BoundsCollector {
    /// A longer bound is omitted, to keep the footer small.
    private static final int MAX_BOUND_BYTES = 256;

    /// How the first eight bytes of a value become a key that sorts as a signed integer.
    private enum Order {
        SIGNED,
        UNSIGNED,
        FLOATING_POINT,
        SIGNED_BYTES,
        UNSIGNED_BYTES
    }

    private final Order order;
    private final PaddedByteBuffer min = new PaddedByteBuffer();
    private final PaddedByteBuffer max = new PaddedByteBuffer();
    private long minKey = Long.MAX_VALUE;
    private long maxKey = Long.MIN_VALUE;
    private boolean isEmpty = true;

    BoundsCollector(ColumnSchema column, ColumnType type) {
        order = switch (column.type()) {
            case BOOLEAN, INT32, INT64 ->
                type.kind() == ColumnType.Kind.UNSIGNED_INTEGER ? Order.UNSIGNED : Order.SIGNED;
            case FLOAT, DOUBLE -> Order.FLOATING_POINT;
            case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY, INT96 ->
                type.kind() == ColumnType.Kind.DECIMAL ? Order.SIGNED_BYTES : Order.UNSIGNED_BYTES;
        };
    }

    /// @param keys scratch space for the key of each row
    void addAll(BytesVector values, SelectionVector rows, long[] keys) {
        long least = minKey;
        long greatest = maxKey;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            keys[i] = computeKey(values.bytes, values.offsets[row], values.lengths[row]);
            least = Math.min(least, keys[i]);
            greatest = Math.max(greatest, keys[i]);
        }
        for (int i = 0; i < rows.count; i++) {
            if (keys[i] == least || keys[i] == greatest) {
                int row = rows.rowIndexes[i];
                addCandidate(keys[i], values.bytes, values.offsets[row], values.lengths[row]);
            }
        }
    }

    private long computeKey(byte[] bytes, int start, int length) {
        long word = SwarBytes.getLong(bytes, start);
        long key;
        if (order == Order.UNSIGNED_BYTES || order == Order.SIGNED_BYTES) {
            key = Long.reverseBytes(SwarBytes.maskLowBytes(word, length));
        } else {
            key = word << (Long.SIZE - Byte.SIZE * length);
        }
        if (order == Order.FLOATING_POINT) {
            key ^= (key >> 63) >>> 1;
        } else if (order == Order.UNSIGNED || order == Order.UNSIGNED_BYTES) {
            key ^= Long.MIN_VALUE;
        }
        return key;
    }

    /// Values with equal keys start with the same byte, so they have the same sign.
    @DontInline
    private void addCandidate(long key, byte[] bytes, int start, int length) {
        if (isEmpty
                || key < minKey
                || (key == minKey && SwarBytes.compare(bytes, start, length, min.bytes, 0, min.size) < 0)) {
            minKey = key;
            min.size = 0;
            min.add(bytes, start, length);
        }
        if (isEmpty
                || key > maxKey
                || (key == maxKey && SwarBytes.compare(bytes, start, length, max.bytes, 0, max.size) > 0)) {
            maxKey = key;
            max.size = 0;
            max.add(bytes, start, length);
        }
        isEmpty = false;
    }

    Statistics toStatistics(long nullCount) {
        return isEmpty || Math.max(min.size, max.size) > MAX_BOUND_BYTES
                ? new Statistics(null, null, nullCount, null, false)
                : new Statistics(
                        Arrays.copyOf(min.bytes, min.size), Arrays.copyOf(max.bytes, max.size), nullCount, null, false);
    }
}
