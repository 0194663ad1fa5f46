package dev.tally.format.json;

import dev.tally.format.io.Chunk;
import dev.tally.format.text.FileFormat;
import dev.tally.util.Identifiers;
import dev.tally.util.Limits;
import dev.tally.util.Utf8;
import dev.tally.vector.BytesVector;
import dev.tally.vector.RowError;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/// Parses JSON lines with Jackson, which defines what is valid. Consecutive lines share one streaming parser.
final class FullJsonParser {
    static final JsonFactory JSON_FACTORY = JsonFactory.builder()
            // Python writes a missing number as NaN.
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNumberLength(Limits.MAX_ROW_BYTES)
                    .build())
            .build();

    private static final RowError NOT_AN_OBJECT = new RowError(
            "the line is not a JSON object",
            "Each line must contain one object. jq -c '.[]' makes such lines from an array.",
            false);
    private static final RowError NOT_A_SINGLE_OBJECT = new RowError(
            "the line is not one whole JSON object",
            "Each line must contain one object. jq -c . puts each on a line.",
            false);

    private final FileFormat.JsonLines format;
    private final BytesVector[] values;
    private final boolean[] used;
    private @Nullable JsonParser parser;

    /// The chunk offset at which `parser` started.
    private int parserStart;

    private final JsonPathNode root;
    private Chunk chunk = new Chunk();

    /// The end of the last line that `parser` has read.
    private int previousEnd;

    /// The first value of the current line that has no output column.
    private @Nullable JsonPathNode unmappedField;

    FullJsonParser(FileFormat.JsonLines format, JsonPathNode root, boolean[] used, BytesVector[] values) {
        this.format = format;
        this.root = root;
        this.used = used;
        this.values = values;
    }

    /// Must be called before the chunk changes.
    void closeParser() {
        if (parser != null) {
            parser.close();
            parser = null;
        }
    }

    /// Stores the values of the line `[lineStart, lineEnd)` at `row`, and returns its error or null.
    @Nullable
    RowError parseRow(Chunk newChunk, int lineStart, int lineEnd, int row) {
        // Two bytes are at most line terminators, since a row has at least one byte.
        if (lineStart > previousEnd + 2) {
            closeParser();
        }
        chunk = newChunk;
        previousEnd = lineEnd;
        RowError error = readLine(lineStart, lineEnd, row);
        if (error != null) {
            closeParser();
        }
        return error;
    }

    private @Nullable RowError readLine(int lineStart, int lineEnd, int row) {
        if (parser == null) {
            parserStart = lineStart;
            parser = JSON_FACTORY.createParser(
                    ObjectReadContext.empty(), chunk.bytes, parserStart, chunk.to - parserStart);
        }
        unmappedField = null;
        try {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                return NOT_AN_OBJECT;
            }
            readObject(parser, root, row, format.rejectsUnknownFields());
            int end = getCurrentOffset(parser);
            while (end < lineEnd && (chunk.bytes[end] == ' ' || chunk.bytes[end] == '\t')) {
                end++;
            }
            return end != lineEnd
                    ? NOT_A_SINGLE_OBJECT
                    : unmappedField == null ? null : createUnmappedFieldError(unmappedField);
        } catch (JacksonException e) {
            // The parser may have consumed later lines, so its error does not describe this line.
            return NOT_A_SINGLE_OBJECT;
        }
    }

    private static RowError createUnmappedFieldError(JsonPathNode field) {
        return new RowError(
                "the field " + Identifiers.quote(field.path)
                        + " is not in the file's sample, so the output has no column for it",
                "Name the columns with --select.",
                true);
    }

    private int getCurrentOffset(JsonParser jsonParser) {
        return parserStart + (int) jsonParser.currentLocation().getByteOffset();
    }

    /// @param rejectUnmapped whether a value without a field is an error
    private void readObject(JsonParser jsonParser, JsonPathNode object, int row, boolean rejectUnmapped) {
        JsonPathNode field = object;
        for (String name; (name = jsonParser.nextName()) != null; ) {
            field = object.getChild(name, field);
            JsonToken token = jsonParser.nextToken();
            boolean isStored = shouldStoreValue(field, token, row);
            boolean isUnmapped = rejectUnmapped && !isStored;
            int start = isStored && token.isStructStart() ? getCurrentOffset(jsonParser) - 1 : 0;
            if (token == JsonToken.START_OBJECT && (field.hasUsedDescendant || isUnmapped)) {
                readObject(jsonParser, field, row, isUnmapped);
            } else {
                unmappedField =
                        unmappedField == null && isUnmapped && token != JsonToken.VALUE_NULL ? field : unmappedField;
                jsonParser.skipChildren();
            }
            if (isStored && token.isStructStart()) {
                values[field.fieldIndex].setSlice(row, start, getCurrentOffset(jsonParser) - start);
                values[field.fieldIndex].getLiteralFlags()[row] =
                        !hasNonFiniteNumber(start, getCurrentOffset(jsonParser));
            } else if (isStored) {
                readScalar(jsonParser, token, row, values[field.fieldIndex]);
            }
        }
    }

    /// Whether an array or object holds `NaN` or an infinity. That is not JSON, so it must be written as a string.
    private boolean hasNonFiniteNumber(int start, int end) {
        boolean inString = false;
        for (int index = start; index < end; index += chunk.bytes[index] == '\\' ? 2 : 1) {
            byte value = chunk.bytes[index];
            inString ^= value == '"';
            if (!inString && (value == 'N' || value == 'I')) {
                return true;
            }
        }
        return false;
    }

    /// Returns whether to store this value in the field. An exact name match takes precedence over a
    /// case-insensitive one.
    private boolean shouldStoreValue(JsonPathNode field, JsonToken token, int row) {
        return field.fieldIndex >= 0
                && used[field.fieldIndex]
                && (field.isExactMatch || values[field.fieldIndex].isNull(row))
                && !(token == JsonToken.START_OBJECT && format.flattenedFields().contains(field.fieldIndex));
    }

    private void readScalar(JsonParser jsonParser, JsonToken token, int row, BytesVector out) {
        out.getLiteralFlags()[row] = token != JsonToken.VALUE_STRING;
        int length = token == JsonToken.VALUE_NULL ? 0 : jsonParser.getStringLength();
        if (length == 0) {
            out.setNull(row);
            return;
        }
        int start = chunk.size;
        // An escape can encode any character, so the text may not be NFC.
        out.setNfc(false);
        Utf8.encode(jsonParser.getStringCharacters(), jsonParser.getStringOffset(), length, chunk);
        out.setSlice(row, start, chunk.size - start);
        // NaN and Infinity must not be written as JSON literals.
        out.getLiteralFlags()[row] &= token != JsonToken.VALUE_NUMBER_FLOAT || chunk.bytes[chunk.size - 1] <= '9';
    }
}
