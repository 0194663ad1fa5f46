package dev.tally.format.text;

import dev.tally.util.DontInline;
import dev.tally.util.SwarBytes;
import dev.tally.util.Utf8;
import java.util.List;

/// A fast path for the lines of an Apache access log that have single spaces, an ASCII request and no escapes. It
/// finds the same fields as [#COMMON_PATTERN] and [#COMBINED_PATTERN], which match the other lines.
public final class ApacheLogParser {
    private static final String PREFIX = "^(?<ip>\\S+) (?<ident>\\S+) (?<user>\\S+|.+?) \\[(?<time>[^\\]]+)\\]"
            + " \"(?:(?<method>[A-Z]+) (?<path>[^ \"]+|.*?)(?: (?<protocol>HTTP/[0-9.]+))?|.*?)\""
            + " (?<status>\\d{3}|-) (?<bytes>[0-9-]+)";

    public static final String COMMON_PATTERN = PREFIX + "(?:$| )";
    public static final String COMBINED_PATTERN =
            PREFIX + "(?: \"(?<referrer>[^\"]*|.*?)\" \"(?<agent>[^\"\\\\]*|.*?[^\\\\]|.*)(?:\"|$)|$| )";

    /// The fields of [#COMBINED_PATTERN]. Those before [#REFERRER] are the fields of [#COMMON_PATTERN].
    public static final List<String> FIELD_NAMES = List.of(
            "ip", "ident", "user", "time", "method", "path", "protocol", "status", "bytes", "referrer", "agent");

    public static final int REFERRER = 9;

    private static final int TIME = 3;
    private static final int METHOD = 4;
    private static final int PATH = 5;
    private static final int PROTOCOL = 6;
    private static final int STATUS = 7;
    private static final int BYTES = 8;
    private static final int AGENT = 10;

    private static final long ABOVE_SPACE_BIAS = SwarBytes.broadcast(0x7F - ' ');
    private static final long QUOTES = SwarBytes.broadcast('"');

    /// The first eight bytes of ` HTTP/n.n`, and the mask of those that are fixed.
    private static final long PROTOCOL_WORD = SwarBytes.getLong(SwarBytes.toPaddedArray(" HTTP/\0."), 0);

    private static final long PROTOCOL_MASK = 0xFF00_FFFF_FFFF_FFFFL;

    /// For field `n`, the start offsets by row in element `2n` and the end offsets in element `2n + 1`.
    private final int[][] bounds;

    ApacheLogParser(int[][] bounds) {
        this.bounds = bounds;
    }

    /// Stores the fields up to `bytes`, or returns false. What follows them cannot make the patterns fail.
    @DontInline
    boolean parseRequest(byte[] line, int start, int end, int row) {
        int offset = start;
        for (int field = 0; field < TIME; field++) {
            int tokenEnd = findTokenEnd(line, offset);
            if (tokenEnd == offset || line[tokenEnd] != ' ') {
                return false;
            }
            offset = setField(field, row, offset, tokenEnd) + 1;
        }
        int timeEnd = SwarBytes.indexOf(line, offset, end, ']');
        if (line[offset] != '['
                || timeEnd <= offset + 1
                || timeEnd >= end
                || line[timeEnd + 1] != ' '
                || line[timeEnd + 2] != '"') {
            return false;
        }
        int methodStart = setField(TIME, row, offset + 1, timeEnd) + "] \"".length();
        int methodEnd = methodStart;
        while (line[methodEnd] >= 'A' && line[methodEnd] <= 'Z') {
            methodEnd++;
        }
        if (methodEnd == methodStart || line[methodEnd] != ' ') {
            return false;
        }
        int pathStart = setField(METHOD, row, methodStart, methodEnd) + 1;
        int pathEnd = setField(PATH, row, pathStart, findTokenEnd(line, pathStart));
        return pathEnd > pathStart && parseResponse(line, pathEnd, end, row);
    }

    /// Parses text such as ` HTTP/1.1" 200 1234` at `start`.
    private boolean parseResponse(byte[] line, int start, int end, int row) {
        int protocolEnd = setField(PROTOCOL, row, start + 1, start + " HTTP/1.1".length());
        int statusEnd = setField(STATUS, row, protocolEnd + 2, protocolEnd + "\" 200".length());
        int bytesEnd = statusEnd + 1;
        while (bytesEnd < end && (Utf8.isAsciiDigit(line[bytesEnd]) || line[bytesEnd] == '-')) {
            bytesEnd++;
        }
        return setField(BYTES, row, statusEnd + 1, bytesEnd) > statusEnd + 1
                && (bytesEnd == end || line[bytesEnd] == ' ')
                && (SwarBytes.getLong(line, start) & PROTOCOL_MASK) == PROTOCOL_WORD
                && Utf8.isAsciiDigit(line[protocolEnd - 3])
                && Utf8.isAsciiDigit(line[protocolEnd - 1])
                && line[protocolEnd] == '"'
                && line[protocolEnd + 1] == ' '
                && Utf8.isAsciiDigit(line[statusEnd - 3])
                && Utf8.isAsciiDigit(line[statusEnd - 2])
                && Utf8.isAsciiDigit(line[statusEnd - 1])
                && line[statusEnd] == ' ';
    }

    /// Stores the referrer and the agent of a row that [#parseRequest] accepted, or returns false.
    @DontInline
    boolean parseReferrerAndAgent(byte[] line, int end, int row) {
        int referrerStart = bounds[2 * BYTES + 1][row] + 2;
        if (referrerStart >= end || line[referrerStart - 1] != '"') {
            return false;
        }
        int agentStart = setField(REFERRER, row, referrerStart, SwarBytes.indexOf(line, referrerStart, end, '"')) + 3;
        if (agentStart >= end || line[agentStart - 2] != ' ' || line[agentStart - 1] != '"') {
            return false;
        }
        int agentEnd = setField(AGENT, row, agentStart, SwarBytes.indexOf(line, agentStart, end, '"'));
        return agentEnd < end && !SwarBytes.contains(line, agentStart, agentEnd, '\\');
    }

    private int setField(int field, int row, int start, int end) {
        bounds[2 * field][row] = start;
        bounds[2 * field + 1][row] = end;
        return end;
    }

    /// Returns the offset of the first space, control character, quote or non-ASCII byte.
    private static int findTokenEnd(byte[] line, int start) {
        for (int offset = start; ; offset += Long.BYTES) {
            long word = SwarBytes.getLong(line, offset);
            // Only a non-ASCII byte carries into the next lane, and it ends the token first.
            long stopMask = (~((word + ABOVE_SPACE_BIAS) & ((word ^ QUOTES) + SwarBytes.LOW_BITS)) | word)
                    & SwarBytes.HIGH_BITS;
            if (stopMask != 0) {
                return offset + (Long.numberOfTrailingZeros(stopMask) >>> 3);
            }
        }
    }
}
