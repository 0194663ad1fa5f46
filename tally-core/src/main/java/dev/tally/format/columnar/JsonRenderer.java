package dev.tally.format.columnar;

import dev.tally.DataException;
import dev.tally.type.ColumnType;
import dev.tally.vector.BytesVector;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import tools.jackson.core.io.JsonStringEncoder;

/// Renders the values of a nested column as JSON text. A format composes one renderer for each node of the type.
public interface JsonRenderer {
    /// Stores `count` values, from index `offset`, in the first rows of `out`.
    interface ValueDecoder {
        void decode(int offset, int count, VectorBuilder out);
    }

    /// Appends the value at `index` of this node.
    void render(int index, StringBuilder json);

    /// Stores the JSON text of `count` values, from index `offset`, in the first rows of `out`.
    default void decode(int offset, int count, VectorBuilder out) {
        StringBuilder json = new StringBuilder();
        for (int row = 0; row < count; row++) {
            json.setLength(0);
            render(offset + row, json);
            if ("null".contentEquals(json)) {
                out.setNull(row);
            } else {
                out.setString(row, json.toString());
            }
        }
    }

    default JsonRenderer withNulls(IntPredicate isNull) {
        return (index, json) -> {
            if (isNull.test(index)) {
                json.append("null");
            } else {
                render(index, json);
            }
        };
    }

    static JsonRenderer ofPrimitive(ColumnType type, ValueDecoder decoder) {
        VectorBuilder builder = new VectorBuilder(type, 1);
        return (index, json) -> {
            builder.begin();
            decoder.decode(index, 1, builder);
            BytesVector text = (BytesVector) builder.build(1, ColumnType.UNTYPED);
            for (String value : builder.getOutOfRangeValues().values()) {
                throw new DataException("a list or map contains " + value, "Leave the column out with --select.");
            }
            if (text.isNull(0)) {
                json.append("null");
            } else if (text.isLiteral(0)) {
                json.append(text.getString(0));
            } else {
                appendQuoted(text.getString(0), json);
            }
        };
    }

    static JsonRenderer ofStruct(List<String> names, List<JsonRenderer> fields) {
        return (index, json) -> {
            json.append('{');
            for (int field = 0; field < fields.size(); field++) {
                appendQuoted(names.get(field), json.append(field == 0 ? "" : ","));
                fields.get(field).render(index, json.append(':'));
            }
            json.append('}');
        };
    }

    /// Renders a list as an array.
    ///
    /// @param start gives the index of a list's first element
    /// @param end gives the index after its last
    static JsonRenderer ofList(IntUnaryOperator start, IntUnaryOperator end, JsonRenderer elements) {
        return ofSequence('[', start, end, elements, ']');
    }

    /// Renders a map as an object. A key that is not a string is quoted.
    static JsonRenderer ofMap(IntUnaryOperator start, IntUnaryOperator end, JsonRenderer keys, JsonRenderer values) {
        JsonRenderer entries = (index, json) -> {
            int keyStart = json.length();
            keys.render(index, json);
            if (json.charAt(keyStart) != '"') {
                String key = json.substring(keyStart);
                json.setLength(keyStart);
                appendQuoted(key, json);
            }
            values.render(index, json.append(':'));
        };
        return ofSequence('{', start, end, entries, '}');
    }

    private static JsonRenderer ofSequence(
            char open, IntUnaryOperator start, IntUnaryOperator end, JsonRenderer elements, char close) {
        return (index, json) -> {
            json.append(open);
            int first = start.applyAsInt(index);
            for (int element = first; element < end.applyAsInt(index); element++) {
                elements.render(element, json.append(element == first ? "" : ","));
            }
            json.append(close);
        };
    }

    private static void appendQuoted(String text, StringBuilder json) {
        JsonStringEncoder.getInstance().quoteAsString(text, json.append('"'));
        json.append('"');
    }
}
