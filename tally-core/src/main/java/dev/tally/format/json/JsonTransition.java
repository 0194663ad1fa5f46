package dev.tally.format.json;

import dev.tally.util.SwarBytes;
import org.jspecify.annotations.Nullable;

/// The text between two scalars of a line, such as `,"buyer":{"name":"`, and the state of the second one.
final class JsonTransition {
    /// What follows the text.
    enum Kind {
        /// The content of a string. The text includes the opening quote.
        STRING,
        NUMBER_OR_LITERAL,
        /// The next line. The text includes the line terminator.
        NEXT_LINE
    }

    JsonState target;
    Kind kind;
    int length;

    /// The next transition to try from the same state.
    @Nullable
    JsonTransition next;

    private final byte[] text;
    private final long firstWord;
    private final long secondWord;
    private final long firstMask;
    private final long secondMask;

    JsonTransition(JsonState target, Kind kind, byte[] bytes, int start, int length) {
        this.target = target;
        this.kind = kind;
        this.length = length;
        text = SwarBytes.toPaddedArray(bytes, start, length);
        firstWord = SwarBytes.getLong(text, 0);
        secondWord = SwarBytes.getLong(text, 8);
        firstMask = SwarBytes.maskLowBytes(-1, length);
        secondMask = SwarBytes.maskLowBytes(-1, length - 8);
    }

    boolean matches(byte[] bytes, int offset) {
        return (((SwarBytes.getLong(bytes, offset + 8) ^ secondWord) & secondMask)
                                | ((SwarBytes.getLong(bytes, offset) ^ firstWord) & firstMask))
                        == 0
                && (length <= 16 || matchesRemainder(bytes, offset));
    }

    private boolean matchesRemainder(byte[] bytes, int offset) {
        for (int index = 16; index < length - 8; index += 8) {
            if (SwarBytes.getLong(bytes, offset + index) != SwarBytes.getLong(text, index)) {
                return false;
            }
        }
        return SwarBytes.getLong(bytes, offset + length - 8) == SwarBytes.getLong(text, length - 8);
    }
}
