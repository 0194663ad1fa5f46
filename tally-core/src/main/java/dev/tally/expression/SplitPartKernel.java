package dev.tally.expression;

import dev.tally.util.FastPath;
import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import dev.tally.vector.SelectionVector;

/// `split_part` with a constant one-byte separator and a constant index, for short values. It finds all separators as
/// a bitmask, because searching for each in turn mispredicts a branch for each.
final class SplitPartKernel {
    /// The mask has a bit for each byte, and one for the end.
    private static final int MAX_LENGTH = Long.SIZE - 1;

    private SplitPartKernel() {}

    /// Returns false, with no effect, if some value is too long.
    ///
    /// @param number the part's number, from 1, or from -1 at the end
    static boolean slice(BytesVector text, int separator, int number, SelectionVector rows, BytesVector out) {
        int maxLength = text.getMaxRawLength(rows);
        if (maxLength > MAX_LENGTH || !FastPath.SINGLE_BYTE_SPLIT.tryUse()) {
            return false;
        }
        byte[] bytes = text.bytes;
        long pattern = SwarBytes.broadcast(separator);
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            int start = text.offsets[row];
            int length = text.lengths[row];
            long partEnds = 0;
            for (int index = 0; index < maxLength; index += 8) {
                long matchMask = SwarBytes.matchBytes(SwarBytes.getLong(bytes, start + index), pattern);
                partEnds |= SwarBytes.gatherHighBits(matchMask) << index;
            }
            partEnds = (partEnds | 1L << length) & ((2L << length) - 1);
            int skipCount = number > 0 ? number - 1 : Long.bitCount(partEnds) + number;
            int from = 0;
            for (int part = 0; part < skipCount; part++) {
                from = Long.numberOfTrailingZeros(partEnds) + 1;
                partEnds &= partEnds - 1;
            }
            boolean exists = partEnds != 0 && skipCount >= 0;
            out.setSlice(
                    row,
                    exists ? start + from : start,
                    length < 0 ? BytesVector.NULL_LENGTH : exists ? Long.numberOfTrailingZeros(partEnds) - from : 0);
        }
        return true;
    }
}
