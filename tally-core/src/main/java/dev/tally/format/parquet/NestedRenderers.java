package dev.tally.format.parquet;

import dev.hardwood.metadata.RepetitionType;
import dev.hardwood.reader.ColumnReader;
import dev.hardwood.schema.SchemaNode;
import dev.tally.format.columnar.JsonRenderer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntUnaryOperator;

/// Composes the [JsonRenderer] of a list or map from its leaf columns. Hardwood gives each leaf one layer for each
/// optional struct and each repetition above it.
///
/// @param leafReaders by leaf column index
record NestedRenderers(Map<Integer, ColumnReader> leafReaders) {
    /// Returns the indexes of the leaf columns under `node`.
    static List<Integer> listLeaves(SchemaNode node) {
        return switch (node) {
            case SchemaNode.PrimitiveNode leaf -> List.of(leaf.columnIndex());
            case SchemaNode.GroupNode group ->
                group.children().stream()
                        .flatMap(child -> listLeaves(child).stream())
                        .toList();
        };
    }

    /// @param layer the number of layers above `node`
    JsonRenderer createRenderer(SchemaNode node, int layer) {
        if (node.repetitionType() != RepetitionType.REPEATED) {
            return createElementRenderer(node, layer);
        }
        ColumnReader leaf = getFirstLeaf(node);
        return withLayerNulls(
                JsonRenderer.ofList(
                        getOffsets(leaf, layer, 0), getOffsets(leaf, layer, 1), createElementRenderer(node, layer + 1)),
                leaf,
                layer);
    }

    /// Renders `node`, ignoring its own repetition.
    private JsonRenderer createElementRenderer(SchemaNode node, int layer) {
        ColumnReader leaf = getFirstLeaf(node);
        if (!(node instanceof SchemaNode.GroupNode group)) {
            return createLeafRenderer(leaf);
        }
        IntUnaryOperator start = getOffsets(leaf, layer, 0);
        IntUnaryOperator end = getOffsets(leaf, layer, 1);
        if (group.isList()) {
            SchemaNode element = group.getListElement();
            // In a two-level list, the element's repetition is that of the list.
            JsonRenderer elements = group.children().contains(element)
                    ? createElementRenderer(element, layer + 1)
                    : createRenderer(element, layer + 1);
            return withLayerNulls(JsonRenderer.ofList(start, end, elements), leaf, layer);
        }
        if (group.isMap()) {
            SchemaNode value = group.getMapValue();
            JsonRenderer values = value == null ? (_, json) -> json.append("null") : createRenderer(value, layer + 1);
            return withLayerNulls(
                    JsonRenderer.ofMap(start, end, createRenderer(group.getMapKey(), layer + 1), values), leaf, layer);
        }
        boolean isOptional = group.repetitionType() == RepetitionType.OPTIONAL;
        JsonRenderer struct = JsonRenderer.ofStruct(
                group.children().stream().map(SchemaNode::name).toList(),
                group.children().stream()
                        .map(child -> createRenderer(child, isOptional ? layer + 1 : layer))
                        .toList());
        return isOptional ? withLayerNulls(struct, leaf, layer) : struct;
    }

    private static JsonRenderer createLeafRenderer(ColumnReader leaf) {
        PrimitiveDecoder decoder =
                new PrimitiveDecoder(leaf.getColumnSchema(), new PhysicalValues(leaf.getColumnSchema()));
        return JsonRenderer.ofPrimitive(ParquetTypes.toColumnType(leaf.getColumnSchema()), (index, _, out) -> {
            if (decoder.values().loadValue(leaf, index)) {
                decoder.decode(1, out);
            } else {
                out.setNull(0);
            }
        });
    }

    private ColumnReader getFirstLeaf(SchemaNode node) {
        return Objects.requireNonNull(leafReaders.get(listLeaves(node).getFirst()));
    }

    private static IntUnaryOperator getOffsets(ColumnReader leaf, int layer, int shift) {
        return index -> leaf.getLayerOffsets(layer)[index + shift];
    }

    private static JsonRenderer withLayerNulls(JsonRenderer renderer, ColumnReader leaf, int layer) {
        return renderer.withNulls(index -> leaf.getLayerValidity(layer).isNull(index));
    }
}
