package dev.tally.format.text;

import dev.tally.util.DontInline;
import dev.tally.util.SwarBytes;
import java.util.Arrays;

/// Decides from its first eight bytes whether a record needs full validation, because it may be a blank line, a
/// comment, a rule line, a footer or a repeat of the header.
final class RecordStartFilter {
    /// Indexed by a record's first two bytes, little-endian.
    private final boolean[] irregularStarts = new boolean[1 << 16];

    private final long headerWord;
    private final long headerMask;

    /// @param header a padded array
    RecordStartFilter(FileFormat.Delimited format, byte[] header) {
        byte delimiter = format.dialect().getDelimiterBytes()[0];
        int headerLength = SwarBytes.getUnpaddedLength(header);
        headerWord = SwarBytes.getLong(header, 0);
        // A repeat of the header may quote its later fields differently, so only the first is compared.
        headerMask = SwarBytes.maskLowBytes(
                -1, Math.min(headerLength, SwarBytes.indexOf(header, 0, headerLength, delimiter) + 1));
        int hash = format.rules().hashComments() ? '#' : 0;
        int[] firstBytes = {
            delimiter, 0xC2, 0xE3, 0xEF, '(', '|', hash, format.dialect().comment()
        };
        Arrays.fill(irregularStarts, 0, ' ' + 1, true);
        for (int first : firstBytes) {
            addIrregularStart(first, 0);
        }
        // These first bytes are irregular before any second byte.
        for (int length = 256; length < irregularStarts.length; length *= 2) {
            System.arraycopy(irregularStarts, 0, irregularStarts, length, length);
        }
        for (char first : NonDataLines.RULE_CHARACTERS.toCharArray()) {
            for (char second : NonDataLines.RULE_CHARACTERS.toCharArray()) {
                addIrregularStart(first, second);
            }
        }
        int quote = format.dialect().quote();
        if (header[0] == quote) {
            addIrregularStart(header[1], header[2] == quote ? delimiter : header[2]);
        } else {
            addIrregularStart(quote, header[0] == delimiter ? quote : header[0]);
        }
    }

    private void addIrregularStart(int first, int second) {
        irregularStarts[(first & 0xFF) | (second & 0xFF) << 8] = true;
    }

    /// Returns the first record from `from` to `to` (exclusive) that needs validation, or `to`.
    @DontInline
    int findIrregularStart(byte[] bytes, int[] recordStarts, int from, int to) {
        int record = from;
        while (record < to && !needsValidation(SwarBytes.getLong(bytes, recordStarts[record]))) {
            record++;
        }
        return record;
    }

    /// @param word the record's first eight bytes
    boolean needsValidation(long word) {
        return irregularStarts[(int) word & 0xFFFF] || ((word ^ headerWord) & headerMask) == 0;
    }
}
