package dev.tally.format.json;

import static java.util.Objects.requireNonNull;

import dev.tally.format.text.FileFormat;
import dev.tally.util.DontInline;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.util.SwarBytes;
import dev.tally.util.Utf8;

/// Validates JSON lines and locates their used values, in one pass.
///
/// It speculates that the text between two scalars is one that followed the same [JsonState] before, and compares it as
/// bytes. An optional member is a branch of this automaton, and an array is a cycle. Where names are too varied for
/// that, the [JsonSkipper] first skips the unused members. Other text goes to the [JsonStructureParser].
final class SpeculativeJsonParser {
    /// A longer string is validated at once, rather than copied to `nonAsciiText`.
    private static final int MAX_COPIED_BYTES = 256;

    private final JsonStructureParser structureParser;
    private final JsonTape tape;

    /// The strings that may not be ASCII. Validating them together avoids a mispredicted loop for each.
    private final PaddedByteBuffer nonAsciiText = new PaddedByteBuffer();

    private Utf8.ValidationResult worstValidation = Utf8.ValidationResult.NFC;

    SpeculativeJsonParser(FileFormat.JsonLines format, JsonPathNode rootPath, boolean[] used, JsonTape tape) {
        this.tape = tape;
        structureParser = new JsonStructureParser(format, rootPath, used, tape);
    }

    /// Adds the values of the line at `lineStart` to the tape, and returns the start of the next line. Returns -1 if
    /// the line needs the full parser.
    int parseLine(byte[] bytes, int lineStart) {
        JsonState state = structureParser.root;
        state.visitCount++;
        int offset = lineStart;
        if (state.skipsMembers) {
            offset = JsonSkipper.skipUnusedMembers(bytes, lineStart, '{', state.objectPath);
            state = offset == lineStart ? state : requireNonNull(state.otherMember);
        }
        for (JsonTransition transition = state.transitions; ; ) {
            if (transition == null) {
                transition = structureParser.parseTransition(state, bytes, offset);
                if (transition == null) {
                    return -1;
                }
            } else if (!transition.matches(bytes, offset)) {
                transition = transition.next;
                continue;
            }
            int start = offset + transition.length;
            JsonState target = transition.target;
            if (transition.kind == JsonTransition.Kind.STRING) {
                offset = parseString(bytes, start, target.field);
                if (offset < 0) {
                    return -1;
                }
            } else if (transition.kind == JsonTransition.Kind.NEXT_LINE) {
                return start;
            } else {
                int end = JsonScalarScanner.findNumberOrLiteralEnd(bytes, start);
                if (end < 0) {
                    // The text is only a prefix of this line's, as `"a":` is of `"a":[`.
                    transition = transition.next;
                    continue;
                }
                if (target.field >= 0) {
                    tape.add(target.field, JsonTape.NUMBER_OR_LITERAL, start, bytes[start] == 'n' ? start : end);
                }
                offset = end;
            }
            target.visitCount++;
            if (target.skipsMembers) {
                offset = JsonSkipper.skipUnusedMembers(bytes, offset, ',', requireNonNull(target.parent).objectPath);
            }
            state = target;
            transition = target.transitions;
        }
    }

    /// Returns the offset after the closing quote, or -1.
    private int parseString(byte[] bytes, int start, int field) {
        // Two words at once, so that most names and codes need no loop, whose exit would be mispredicted.
        long second = SwarBytes.getLong(bytes, start + 8);
        long first = SwarBytes.getLong(bytes, start);
        long combinedBits = first | second;
        int length = JsonScalarScanner.countPlainBytes(first);
        length += JsonScalarScanner.countPlainBytes(second) & -(length >>> 3);
        int end = start + length;
        for (length -= 8; length == 8; end += length) {
            long word = SwarBytes.getLong(bytes, end);
            combinedBits |= word;
            length = JsonScalarScanner.countPlainBytes(word);
        }
        if (bytes[end] != '"') {
            return parseEscapedString(bytes, start, field);
        }
        if ((combinedBits & SwarBytes.HIGH_BITS) != 0) {
            addText(bytes, start, end + 1);
        }
        if (field >= 0) {
            tape.add(field, JsonTape.STRING, start, end);
        }
        return end + 1;
    }

    @DontInline
    private int parseEscapedString(byte[] bytes, int start, int field) {
        int end = JsonScalarScanner.findClosingQuote(bytes, start);
        if (end < 0) {
            return -1;
        }
        addText(bytes, start, end + 1);
        if (field >= 0) {
            tape.add(field, JsonTape.ESCAPED_STRING, start, end);
        }
        return end + 1;
    }

    /// Includes text that ends in an ASCII character in the result of [#validateText].
    void addText(byte[] bytes, int start, int end) {
        int length = end - start;
        if (length > MAX_COPIED_BYTES) {
            validate(bytes, start, end);
        } else {
            SwarBytes.copy(bytes, start, nonAsciiText.ensureCapacity(length), nonAsciiText.size, length);
            nonAsciiText.size += length;
        }
    }

    @DontInline
    private void validate(byte[] bytes, int start, int end) {
        Utf8.ValidationResult result = Utf8.validate(bytes, start, end);
        worstValidation = result.compareTo(worstValidation) > 0 ? result : worstValidation;
    }

    /// Validates the strings since the last call.
    Utf8.ValidationResult validateText() {
        validate(nonAsciiText.bytes, 0, nonAsciiText.size);
        nonAsciiText.size = 0;
        Utf8.ValidationResult result = worstValidation;
        worstValidation = Utf8.ValidationResult.NFC;
        return result;
    }
}
