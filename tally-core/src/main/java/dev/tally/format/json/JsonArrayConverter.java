package dev.tally.format.json;

import dev.tally.format.io.ConvertedStream;
import dev.tally.format.io.TextConverter;
import dev.tally.util.DontInline;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.util.SwarBytes;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/// Converts a JSON array, or several in sequence, to JSON Lines. It only finds the element boundaries, and
/// [JsonScanner] validates each element. Blank lines keep an element at its line number where possible.
public record JsonArrayConverter() implements TextConverter {
    @Override
    public ConvertedStream convert(InputStream input, @Nullable Path localFile) {
        return new ElementStream(input);
    }

    @Override
    public String getFormatName() {
        return "JSON array";
    }

    private enum State {
        OUTSIDE_ARRAY,
        ARRAY_START,
        AFTER_COMMA,
        IN_ELEMENT
    }

    /// Inside an object or a nested array, only the bytes that [JsonBracketIndex] lists are visited, and the text
    /// between them is copied in bulk. The few bytes between the elements are converted one at a time.
    private static final class ElementStream extends ConvertedStream {
        private static final int BLOCK_BYTES = 64 << 10;

        private final InputStream input;
        private final byte[] buffer = new byte[BLOCK_BYTES + SwarBytes.PADDING];
        private final JsonBracketIndex index = new JsonBracketIndex(BLOCK_BYTES);
        private State state = State.OUTSIDE_ARRAY;
        private long depth;

        /// The state of a string that is itself an element.
        private boolean inString;

        private boolean isEscaped;
        private boolean inIndentation;
        private long inputLine = 1;
        private long outputLine = 1;

        /// The offset of the first byte of `buffer` that is not yet converted.
        private int position;

        ElementStream(InputStream input) {
            this.input = input;
        }

        @Override
        protected boolean convertBlock(PaddedByteBuffer out) throws IOException {
            int length = input.read(buffer, 0, BLOCK_BYTES);
            if (length < 0 && state != State.OUTSIDE_ARRAY) {
                throw createSyntaxError("has no closing ], so it is truncated or malformed");
            }
            if (length > 0) {
                position = 0;
                int count = index.indexBlock(buffer, length);
                for (int i = 0; i < count; i++) {
                    convertThrough(index.offsets[i], out);
                }
                convertUpTo(length, out);
            }
            return length >= 0;
        }

        /// @param entry an offset of the index
        @DontInline
        private void convertThrough(int entry, PaddedByteBuffer out) throws IOException {
            if (entry < 0) {
                convertUpTo(~entry, out);
                throw createSyntaxError("has a line terminator inside a string");
            }
            byte value = buffer[entry];
            if (depth == 0) {
                // This also opens a bracket or counts a line.
                convertUpTo(entry + 1, out);
            } else if (value == '{' || value == '[') {
                depth++;
            } else if (value == '}' || value == ']') {
                if (depth == 1) {
                    convertUpTo(entry + 1, out);
                }
                depth--;
            } else {
                convertUpTo(entry, out);
                convertWhitespace(buffer[position++], out);
            }
        }

        private void convertUpTo(int end, PaddedByteBuffer out) throws IOException {
            int offset = position;
            while (depth == 0 && offset < end) {
                convertByte(buffer[offset++], out);
            }
            while (inIndentation && offset < end && (buffer[offset] == ' ' || buffer[offset] == '\t')) {
                offset++;
            }
            if (offset < end) {
                inIndentation = false;
                out.add(buffer, offset, end - offset);
            }
            position = end;
        }

        private void convertWhitespace(byte value, PaddedByteBuffer out) {
            inputLine += value == '\n' ? 1 : 0;
            if (state == State.IN_ELEMENT && !inIndentation) {
                out.add(' ');
            }
            inIndentation |= value == '\n' || value == '\r';
        }

        /// Converts a byte outside every bracket but the array's own.
        private void convertByte(byte value, PaddedByteBuffer out) throws IOException {
            if (inString) {
                inString = isEscaped || value != '"';
                isEscaped = !isEscaped && value == '\\';
                out.add(value);
            } else if (value == ' ' || value == '\n' || value == '\r' || value == '\t') {
                convertWhitespace(value, out);
            } else if (state == State.OUTSIDE_ARRAY) {
                // The bytes of a byte-order mark are negative.
                if (value != '[' && (value >= 0 || outputLine > 1)) {
                    throw createSyntaxError("is followed by other text");
                }
                state = value == '[' ? State.ARRAY_START : state;
            } else if (value == ',' || value == ']') {
                endElement(value, out);
            } else {
                addToElement(value, out);
            }
        }

        private void addToElement(byte value, PaddedByteBuffer out) throws IOException {
            if (value == '}') {
                throw createSyntaxError("has an unmatched }");
            }
            for (; state != State.IN_ELEMENT && outputLine < inputLine; outputLine++) {
                out.add('\n');
            }
            state = State.IN_ELEMENT;
            inIndentation = false;
            inString = value == '"';
            depth = value == '{' || value == '[' ? 1 : 0;
            out.add(value);
        }

        private void endElement(byte separator, PaddedByteBuffer out) throws IOException {
            if (state == State.IN_ELEMENT) {
                out.add('\n');
                outputLine++;
            } else if (state == State.AFTER_COMMA || separator == ',') {
                throw createSyntaxError("has an extra comma");
            }
            state = separator == ',' ? State.AFTER_COMMA : State.OUTSIDE_ARRAY;
        }

        private IOException createSyntaxError(String problem) {
            return new IOException("at line " + inputLine + ", the JSON array " + problem);
        }

        @Override
        public void close() throws IOException {
            input.close();
        }
    }
}
