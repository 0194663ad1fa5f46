package dev.tally.format.text;

import dev.tally.util.SwarBytes;

/// Greedily matches `minCount` to `maxCount` bytes of a character class, such as `\S+` or `\d{3}`. Membership is known
/// only for ASCII, so a line fails if the match could continue at a non-ASCII byte.
final class CharClassMatcher {
    private final boolean[] members;
    private final int minCount;
    private final int maxCount;

    /// The widest range of members with at most one excluded byte. It is matched eight bytes at a time.
    private int rangeFirst = 1;

    private int rangeLast;
    private int excludedByte;

    /// @param members the membership of each ASCII character; false for line terminators
    CharClassMatcher(boolean[] members, int minCount, int maxCount) {
        this.members = members;
        this.minCount = minCount;
        this.maxCount = maxCount;
        for (int from = 0; from < members.length; from++) {
            int excluded = 0;
            for (int to = from; members[from] && to < members.length && (members[to] || excluded == 0); to++) {
                excluded = members[to] ? excluded : to;
                if (to - from > rangeLast - rangeFirst) {
                    rangeFirst = from;
                    rangeLast = to;
                    excludedByte = excluded == 0 ? '\n' : excluded;
                }
            }
        }
    }

    void advance(BatchCursor cursor) {
        byte[] bytes = cursor.bytes;
        int[] offsets = cursor.offsets;
        long lowerBoundBias = SwarBytes.broadcast(0x80 - rangeFirst);
        long upperBoundBias = SwarBytes.broadcast(0x7F - rangeLast);
        long excludedPattern = SwarBytes.broadcast(excludedByte);
        for (int i = 0; i < cursor.count; i++) {
            int start = offsets[i];
            int offset = start;
            while (offset - start < maxCount) {
                long word = SwarBytes.getLong(bytes, offset);
                // Only a non-ASCII byte carries into the next lane, and it ends the match first.
                long memberMask = (word + lowerBoundBias)
                        & ((word ^ excludedPattern) + SwarBytes.LOW_BITS)
                        & ~((word + upperBoundBias) | word);
                long stopMask = ~memberMask & SwarBytes.HIGH_BITS;
                offset += Long.numberOfTrailingZeros(stopMask) >>> 3;
                if (stopMask != 0) {
                    if (bytes[offset] < 0 || !members[bytes[offset]]) {
                        break;
                    }
                    offset++;
                }
            }
            int length = Math.min(maxCount, offset - start);
            offsets[i] = length < minCount || (length < maxCount && bytes[offset] < 0)
                    ? cursor.failureOffset
                    : start + length;
        }
    }
}
