package dev.tally.format.text;

import com.ibm.icu.text.BreakIterator;
import com.ibm.icu.util.ULocale;
import dev.tally.util.SwarBytes;
import dev.tally.util.Utf8;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/// Splits whitespace-separated tokens at Unicode word boundaries, and drops the segments without a letter or digit.
final class WordSegmenter {
    /// The start and end offset of each word.
    int[] offsets = new int[1024];

    int offsetCount;

    private final BreakIterator boundaries = BreakIterator.getWordInstance(ULocale.ROOT);

    /// @param tokenOffsets the start and end offset of each token in `bytes`
    void segmentTokens(byte[] bytes, int[] tokenOffsets, int tokenOffsetCount) {
        offsetCount = 0;
        for (int index = 0; index + 1 < tokenOffsetCount; index += 2) {
            int start = tokenOffsets[index];
            int end = tokenOffsets[index + 1];
            // A malformed token stays whole, so that the scanner reports it.
            if (isAsciiWord(bytes, start, end) || Utf8.validate(bytes, start, end) == Utf8.ValidationResult.MALFORMED) {
                addWord(start, end);
            } else {
                segmentToken(SwarBytes.decodeUtf8(bytes, start, end - start), start);
            }
        }
    }

    private static boolean isAsciiWord(byte[] bytes, int start, int end) {
        int offset = start;
        while (offset < end && bytes[offset] > 0 && Character.isLetterOrDigit(bytes[offset])) {
            offset++;
        }
        return offset == end;
    }

    private void segmentToken(String token, int tokenOffset) {
        boundaries.setText(token);
        int offset = tokenOffset;
        for (int start = 0, end; (end = boundaries.next()) != BreakIterator.DONE; start = end) {
            String segment = token.substring(start, end);
            int byteCount = segment.getBytes(StandardCharsets.UTF_8).length;
            if (segment.codePoints().anyMatch(Character::isLetterOrDigit)) {
                addWord(offset, offset + byteCount);
            }
            offset += byteCount;
        }
    }

    private void addWord(int start, int end) {
        if (offsetCount == offsets.length) {
            offsets = Arrays.copyOf(offsets, 2 * offsetCount);
        }
        offsets[offsetCount++] = start;
        offsets[offsetCount++] = end;
    }
}
