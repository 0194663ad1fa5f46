package dev.tally.exec.scan;

import dev.tally.util.PaddedByteBuffer;
import dev.tally.util.SwarBytes;
import java.util.Arrays;

/// The input row behind an expression that may fail after a join, where the scan can no longer report it.
///
/// @param line how many lines of `split` precede the row
/// @param text the row as it was read, padded
@SuppressWarnings("ArrayRecordComponent")
public record RowOrigin(int tableId, FileSplit split, long line, long position, byte[] text) {
    private static final int HEADER_BYTES = 6 * Long.BYTES;

    /// Appends the origin of the row whose text is in `bytes` from `start` to `end`.
    static void encode(int tableId, BadRowInfo row, byte[] bytes, int start, int end, PaddedByteBuffer out) {
        for (long value : new long[] {
            tableId, row.split().fileIndex(), row.split().from(), row.split().to(), row.lineOffset(), row.position()
        }) {
            SwarBytes.putLong(out.ensureCapacity(Long.BYTES), out.size, value);
            out.size += Long.BYTES;
        }
        out.add(bytes, start, end - start);
    }

    public static RowOrigin decode(byte[] bytes, int offset, int length) {
        long[] header = new long[HEADER_BYTES / Long.BYTES];
        Arrays.setAll(header, index -> SwarBytes.getLong(bytes, offset + index * Long.BYTES));
        return new RowOrigin(
                (int) header[0],
                new FileSplit((int) header[1], header[2], header[3]),
                header[4],
                header[5],
                SwarBytes.toPaddedArray(bytes, offset + HEADER_BYTES, length - HEADER_BYTES));
    }
}
