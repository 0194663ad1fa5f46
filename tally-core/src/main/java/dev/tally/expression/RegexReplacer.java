package dev.tally.expression;

import dev.tally.regex.RegexMatcher;
import dev.tally.util.Limits;
import dev.tally.vector.BytesVector;

/// Evaluates one `regexp_replace` call on one thread.
final class RegexReplacer {
    private final RegexMatcher matcher;
    private final int[] replacement;
    private final boolean isGlobal;

    /// @param replacement its bytes, with each group reference as the complement of the group's number
    RegexReplacer(RegexMatcher matcher, int[] replacement, boolean isGlobal) {
        this.matcher = matcher;
        this.replacement = replacement;
        this.isGlobal = isGlobal;
    }

    /// Writes the result for `row` to `out`, or returns false if it exceeds [Limits#MAX_ROW_BYTES].
    boolean replaceMatches(BytesVector text, int row, BytesVector out) {
        int outputStart = out.size;
        int copiedEnd = text.offsets[row];
        int previousEnd = -1;
        matcher.reset(text.bytes, copiedEnd, text.lengths[row]);
        while ((isGlobal || previousEnd < 0) && matcher.find()) {
            // As in RE2, an empty match directly after another match is ignored.
            if (matcher.getEnd(0) != previousEnd) {
                out.add(text.bytes, copiedEnd, matcher.getStart(0) - copiedEnd);
                appendReplacement(text.bytes, out);
                previousEnd = matcher.getEnd(0);
                copiedEnd = previousEnd;
            }
            if (out.size - outputStart > Limits.MAX_ROW_BYTES) {
                out.size = outputStart;
                return false;
            }
        }
        out.add(text.bytes, copiedEnd, text.offsets[row] + text.lengths[row] - copiedEnd);
        out.finishValue(row, outputStart);
        return true;
    }

    private void appendReplacement(byte[] bytes, BytesVector out) {
        for (int token : replacement) {
            if (token >= 0) {
                out.add(token);
            } else if (matcher.getStart(~token) >= 0) {
                out.add(bytes, matcher.getStart(~token), matcher.getEnd(~token) - matcher.getStart(~token));
            }
        }
    }
}
