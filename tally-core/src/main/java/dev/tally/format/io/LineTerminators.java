package dev.tally.format.io;

import dev.tally.util.SwarBytes;

/// Searches for the line terminators LF, CRLF and CR.
public final class LineTerminators {
    private static final long LINE_FEEDS = SwarBytes.broadcast('\n');
    private static final long CARRIAGE_RETURNS = SwarBytes.broadcast('\r');

    private LineTerminators() {}

    public static boolean isTerminator(int value) {
        return value == '\n' || value == '\r';
    }

    /// Returns the first line start in `[from, to)`, or `to`. Reads `bytes[from - 1]`.
    public static int findLineStart(byte[] bytes, int from, int to) {
        for (int offset = from; offset < to; offset++) {
            if (bytes[offset - 1] == '\n' || (bytes[offset - 1] == '\r' && bytes[offset] != '\n')) {
                return offset;
            }
        }
        return to;
    }

    /// Returns the offset `lineCount` lines after the line start `from`, or `to`.
    public static int skipLines(byte[] bytes, int from, int to, long lineCount) {
        int offset = from;
        for (long remaining = lineCount; remaining > 0 && offset < to; remaining--) {
            offset = findLineStart(bytes, offset + 1, to);
        }
        return offset;
    }

    public static int countLines(byte[] bytes, int from, int to) {
        boolean hasCarriageReturn = SwarBytes.contains(bytes, from, to, '\r');
        int lineCount = 0;
        int offset = from;
        for (; !hasCarriageReturn && offset + 64 <= to; offset += 64) {
            long counts = 0;
            for (int wordOffset = 0; wordOffset < 64; wordOffset += 8) {
                counts += SwarBytes.matchBytes(SwarBytes.getLong(bytes, offset + wordOffset), LINE_FEEDS) >>> 7;
            }
            lineCount += (int) ((counts * SwarBytes.ONES) >>> 56);
        }
        for (; offset < to; offset += 8) {
            long word = SwarBytes.getLong(bytes, offset);
            long terminatorMask = SwarBytes.matchBytes(word, LINE_FEEDS)
                    | (SwarBytes.matchBytes(word, CARRIAGE_RETURNS)
                            & ~SwarBytes.matchBytes(SwarBytes.getLong(bytes, offset + 1), LINE_FEEDS));
            lineCount += Long.bitCount(SwarBytes.maskLowBytes(terminatorMask, to - offset));
        }
        return lineCount;
    }
}
