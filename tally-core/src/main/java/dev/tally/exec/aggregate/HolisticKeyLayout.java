package dev.tally.exec.aggregate;

import dev.tally.exchange.RecordLayout;
import dev.tally.exchange.VectorSerde;
import dev.tally.vector.BytesVector;
import dev.tally.vector.RowEncoder;
import dev.tally.vector.SelectionVector;

/// The key layout of a holistic input value: group key length, group key, input index, and the value's sort key.
final class HolisticKeyLayout {
    private HolisticKeyLayout() {}

    /// Starts each row of `out` with all that precedes the sort key.
    ///
    /// @param groupLengths the lengths of `groupKeys`, with 0 for a null key
    static void writePrefixes(
            BytesVector groupKeys, int[] groupLengths, int inputIndex, SelectionVector rows, RowEncoder out) {
        out.reset(rows);
        VectorSerde.writeLengths(groupLengths, rows, out);
        out.add(groupKeys, false, inputIndex, rows);
    }

    static int getGroupKeyOffset(byte[] bytes, int keyOffset) {
        return VectorSerde.skipInteger(bytes, keyOffset);
    }

    static int getGroupKeyLength(byte[] bytes, int keyOffset) {
        return (int) VectorSerde.readInteger(bytes, keyOffset);
    }

    static int getInputIndex(byte[] bytes, int keyOffset) {
        return bytes[getValueOffset(bytes, keyOffset) - 1] & 0xFF;
    }

    static int getValueOffset(byte[] bytes, int keyOffset) {
        return getGroupKeyOffset(bytes, keyOffset) + getGroupKeyLength(bytes, keyOffset) + 1;
    }

    static int getRecordValueOffset(byte[] bytes, int record) {
        return getValueOffset(bytes, RecordLayout.getKeyOffset(bytes, record));
    }

    /// Slices the group keys out of `keys`.
    static BytesVector sliceGroupKeys(BytesVector keys, SelectionVector rows, BytesVector out) {
        out.shareBytes(keys);
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            out.setSlice(
                    row,
                    getGroupKeyOffset(keys.bytes, keys.offsets[row]),
                    getGroupKeyLength(keys.bytes, keys.offsets[row]));
        }
        return out;
    }
}
