package dev.tally.format.text;

import dev.tally.format.io.LineTerminators;
import dev.tally.util.DontInline;
import dev.tally.util.SwarBytes;
import dev.tally.vector.SelectionVector;
import java.util.Arrays;

/// One offset per line of a batch, for parsing lines with the same structure. All lines advance in lockstep, which
/// avoids data dependencies between steps and makes branches predictable. A line that does not match is removed.
final class BatchCursor {
    /// The rows that still match, in any order, and their offsets.
    private final int[] rows;

    final int[] offsets;
    int count;
    byte[] bytes = {};

    /// The offset assigned to a line that fails a step: the line terminator before the chunk, which no step can pass.
    int failureOffset;

    private final TextScanner scanner;
    private final int[] finalOffsets;

    BatchCursor(TextScanner scanner) {
        this.scanner = scanner;
        rows = new int[scanner.getCapacity()];
        offsets = new int[scanner.getCapacity()];
        finalOffsets = new int[scanner.getCapacity()];
    }

    /// Positions the cursor at the start of each row in `selection`.
    void begin(SelectionVector selection) {
        bytes = scanner.chunk.bytes;
        failureOffset = scanner.chunk.from - 1;
        count = selection.count;
        for (int i = 0; i < count; i++) {
            rows[i] = selection.rowIndexes[i];
            offsets[i] = scanner.getRowStart(rows[i]);
        }
    }

    /// Advances past `text`, a padded array without line terminators.
    @DontInline
    void matchLiteral(byte[] text) {
        int length = SwarBytes.getUnpaddedLength(text);
        long firstWord = SwarBytes.getLong(text, 0);
        long secondWord = SwarBytes.getLong(text, 8);
        long firstMask = SwarBytes.maskLowBytes(-1, length);
        long secondMask = SwarBytes.maskLowBytes(-1, length - 8);
        int matchCount = 0;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            int offset = offsets[i];
            long difference = (SwarBytes.getLong(bytes, offset) ^ firstWord) & firstMask;
            if (length > 8) {
                difference |= (SwarBytes.getLong(bytes, offset + 8) ^ secondWord) & secondMask;
            }
            if (length > 16 && difference == 0 && !SwarBytes.rangeEquals(bytes, offset + 16, text, 16, length - 16)) {
                difference = 1;
            }

            rows[matchCount] = row;
            offsets[matchCount] = offset + length;
            matchCount += 1 - (int) ((difference | -difference) >>> 63);
        }

        count = matchCount;
    }

    /// Stores each row's offset in `out`.
    void saveOffsets(int[] out) {
        for (int i = 0; i < count; i++) {
            out[rows[i]] = offsets[i];
        }
    }

    /// Returns the rows of `selection` that did not match, backed by `scratch`.
    ///
    /// @param requireLineEnd whether a match must consume the entire line
    SelectionVector selectUnmatched(SelectionVector selection, boolean requireLineEnd, int[] scratch) {
        Arrays.fill(finalOffsets, failureOffset);
        saveOffsets(finalOffsets);
        int unmatchedCount = 0;
        for (int i = 0; i < selection.count; i++) {
            int row = selection.rowIndexes[i];
            int offset = finalOffsets[row];
            if (offset == failureOffset || (requireLineEnd && !LineTerminators.isTerminator(bytes[offset]))) {
                scratch[unmatchedCount++] = row;
            }
        }
        return selection.select(scratch, unmatchedCount);
    }
}
