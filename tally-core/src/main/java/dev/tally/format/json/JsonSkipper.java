package dev.tally.format.json;

import dev.tally.util.DontInline;
import dev.tally.util.SwarBytes;
import dev.tally.util.Utf8;
import org.jspecify.annotations.Nullable;

/// Validates and skips unused values without tracking their paths. It fails at a member name that is not plain
/// ASCII, and at anything malformed.
final class JsonSkipper {
    /// A bit of a `long` records the kind of each open bracket.
    private static final int MAX_DEPTH = Long.SIZE - 1;

    private JsonSkipper() {}

    /// Skips the unused members that follow a separator at `start`, and returns the end of the last one, or `start`.
    ///
    /// @param firstSeparator `{` before an object's first member, and otherwise `,`
    /// @param object the path of the enclosing object, or null if none of its members is used
    @DontInline
    static int skipUnusedMembers(byte[] bytes, int start, int firstSeparator, @Nullable JsonPathNode object) {
        for (int end = start, separator = firstSeparator; ; separator = ',') {
            int nameStart = bytes[end] == separator ? skipWhitespace(bytes, end + 1) : -1;
            int nameEnd = nameStart < 0 ? -1 : findNameEnd(bytes, nameStart);
            if (nameEnd < 0 || (object != null && object.mayUseChild(bytes, nameStart + 1, nameEnd))) {
                return end;
            }
            int valueEnd = skipValue(bytes, nameEnd + 2);
            if (valueEnd < 0) {
                return end;
            }
            end = valueEnd;
        }
    }

    /// Returns the end of the value at or after `from`, or -1.
    static int skipValue(byte[] bytes, int from) {
        int start = skipWhitespace(bytes, from);
        return (bytes[start] | 0x20) == '{' ? skipStructure(bytes, start) : skipScalar(bytes, start);
    }

    @DontInline
    private static int skipStructure(byte[] bytes, int start) {
        // Above a bit for each open bracket, which is set for an object, is a sentinel bit.
        long brackets = 1;
        for (int offset = start; offset >= 0; ) {
            offset = skipWhitespace(bytes, offset);
            int first = bytes[offset];
            if ((first | 0x20) != '{') {
                offset = skipScalar(bytes, offset);
            } else if (bytes[offset + 1] == first + 2) {
                offset += 2;
            } else {
                brackets = brackets << 1 | (first == '{' ? 1 : 0);
                offset = brackets >>> MAX_DEPTH != 0 ? -1 : first == '{' ? skipName(bytes, offset + 1) : offset + 1;
                continue;
            }
            for (; offset >= 0 && brackets > 1 && bytes[offset] != ','; brackets >>>= 1) {
                offset = bytes[offset] == ((brackets & 1) != 0 ? '}' : ']') ? offset + 1 : -1;
            }
            if (offset < 0 || brackets == 1) {
                return offset;
            }
            offset = (brackets & 1) != 0 ? skipName(bytes, offset + 1) : offset + 1;
        }
        return -1;
    }

    private static int skipScalar(byte[] bytes, int start) {
        if (bytes[start] != '"') {
            return JsonScalarScanner.findNumberOrLiteralEnd(bytes, start);
        }
        int end = skipPlainAscii(bytes, start + 1);
        return bytes[end] == '"' ? end + 1 : skipRestOfString(bytes, end);
    }

    @DontInline
    private static int skipRestOfString(byte[] bytes, int from) {
        int end = JsonScalarScanner.findClosingQuote(bytes, from);
        return end < 0 || Utf8.validate(bytes, from, end) == Utf8.ValidationResult.MALFORMED ? -1 : end + 1;
    }

    /// Returns the offset after the colon, or -1.
    private static int skipName(byte[] bytes, int from) {
        int end = findNameEnd(bytes, skipWhitespace(bytes, from));
        return end < 0 ? -1 : end + 2;
    }

    /// Returns the offset of the closing quote of the name at `start` if a colon follows it, and otherwise -1.
    private static int findNameEnd(byte[] bytes, int start) {
        int end = bytes[start] == '"' ? skipPlainAscii(bytes, start + 1) : -1;
        return end >= 0
                        && end - start <= JsonStructureParser.MAX_TEXT_BYTES
                        && bytes[end] == '"'
                        && bytes[end + 1] == ':'
                ? end
                : -1;
    }

    /// Returns the offset of the first quote, backslash, control character or non-ASCII byte.
    static int skipPlainAscii(byte[] bytes, int from) {
        for (int offset = from; ; offset += Long.BYTES) {
            long word = SwarBytes.getLong(bytes, offset);
            long stopMask = (JsonScalarScanner.markSpecialBytes(word) | word) & SwarBytes.HIGH_BITS;
            if (stopMask != 0) {
                return offset + (Long.numberOfTrailingZeros(stopMask) >>> 3);
            }
        }
    }

    static int skipWhitespace(byte[] bytes, int from) {
        int offset = from;
        while (bytes[offset] == ' ' || bytes[offset] == '\t') {
            offset++;
        }
        return offset;
    }
}
