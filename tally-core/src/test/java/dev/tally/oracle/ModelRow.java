package dev.tally.oracle;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/// The input of a [ModelExpression]: a group, or a row, which acts as a single-row group.
final class ModelRow {
    final Map<String, ModelValue> values;
    final List<ModelRow> members = new ArrayList<>();

    /// A group whose members are all of the job's groups.
    ModelRow allGroups = this;

    long rank;
    long denseRank;

    private final Map<ModelExpression, ModelValue> valueCache = new IdentityHashMap<>();

    private ModelRow(Map<String, ModelValue> values) {
        this.values = values;
    }

    static ModelRow ofRow(Map<String, ModelValue> values) {
        ModelRow row = new ModelRow(values);
        row.members.add(row);
        return row;
    }

    static ModelRow ofGroup(List<ModelRow> members) {
        ModelRow group = new ModelRow(Map.of());
        group.members.addAll(members);
        return group;
    }

    ModelValue evaluate(ModelExpression expression) {
        ModelValue value = valueCache.get(expression);
        if (value == null) {
            value = expression.evaluator().apply(this);
            valueCache.put(expression, value);
        }
        return value;
    }

    List<ModelValue> evaluate(List<ModelExpression> expressions) {
        return expressions.stream().map(this::evaluate).toList();
    }

    List<ModelValue> evaluateKey(List<ModelExpression> expressions) {
        return expressions.stream()
                .map(expression -> evaluate(expression).normalize())
                .toList();
    }
}
