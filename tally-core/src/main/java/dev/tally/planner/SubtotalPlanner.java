package dev.tally.planner;

import dev.tally.expression.SortKey;
import dev.tally.planner.tree.ColumnAllocator;
import dev.tally.planner.tree.ColumnSet;
import dev.tally.sql.Expr;
import dev.tally.sql.MacroExpander;
import dev.tally.sql.SourceSpan;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/// Orders and labels the groups of `--subtotals`.
final class SubtotalPlanner {
    private final ColumnAllocator allocator;
    private final List<Expr> keys;
    private final Expr level;
    private final String label;
    private List<SortKey> sortKeys = List.of();

    SubtotalPlanner(ColumnAllocator allocator, AggregatePlanner groups, @Nullable String labelOption) {
        this.allocator = allocator;
        label = getLabel(labelOption);
        keys = groups.getKeyColumns();
        level = groups.getLevel();
    }

    static String getLabel(@Nullable String option) {
        return option == null ? "Total" : option;
    }

    /// Orders the groups depth-first, with each subtotal after the groups that it covers.
    ///
    /// @param siblingKeys gives, for each key's index, the keys that order its values before the values themselves
    ///     do
    List<SortKey> createOrder(IntFunction<List<SortKey>> siblingKeys) {
        List<SortKey> order = new ArrayList<>();
        for (int index = 0; index < keys.size(); index++) {
            order.add(SortKey.ascending(MacroExpander.expand("x <= " + index, SourceSpan.of("level"), List.of(level))));
            order.addAll(siblingKeys.apply(index));
            order.addAll(SortKey.orderGroups(List.of(keys.get(index))));
        }
        return order;
    }

    /// Makes `--sort` order the siblings at each level. A window gives each row the sort keys of its ancestor there.
    Relation orderLevels(Relation groups, List<SortKey> requested) {
        WindowPlanner windows = new WindowPlanner(allocator);
        sortKeys = requested.isEmpty()
                ? requested
                : createOrder(index -> {
                    List<SortKey> ancestorKeys = new ArrayList<>();
                    for (SortKey key : requested) {
                        ancestorKeys.add(
                                index == keys.size() - 1
                                        ? key
                                        : key.withValue(windows.addFirstValue(
                                                key.value(), keys.subList(0, index + 1), createAncestorOrder(index))));
                    }
                    return ancestorKeys;
                });
        return windows.build(groups, List.of());
    }

    /// Puts the group of level `keyIndex + 1` first. A shallower one shares its partition if the key is null in both.
    private List<SortKey> createAncestorOrder(int keyIndex) {
        return List.of(SortKey.ascending(
                MacroExpander.expand("x != " + (keyIndex + 1), SourceSpan.of("level"), List.of(level))));
    }

    /// The keys that replace those of `--sort`, after [#orderLevels].
    List<SortKey> getSortKeys() {
        return sortKeys;
    }

    /// Shows the label in the first rolled-up key of each subtotal. The later ones are null. For a key that is not an
    /// output column, the first column that is computed from it, and from keys alone, takes its place.
    List<NamedExpression> addLabels(List<NamedExpression> output) {
        List<NamedExpression> labelled = new ArrayList<>(output);
        // An earlier key's label is applied last, so that it wins in a column of several keys.
        for (int index = keys.size() - 1; index >= 0; index--) {
            SourceSpan span = keys.get(index).span();
            for (int column : findLabelledColumns(output, (Expr.ColumnReference) keys.get(index))) {
                Expr value = labelled.get(column).value();
                // As a literal, it would be a usage error for an outer job to compute with the column's other values.
                Expr text = Expr.createCall("text", Expr.createTextLiteral(label, span));
                String template = value instanceof Expr.Call
                        ? "if(x <= " + index + ", if(x = " + index + ", y, null), z)"
                        : "if(x = " + index + ", y, z)";
                labelled.set(
                        column,
                        new NamedExpression(
                                output.get(column).name(),
                                MacroExpander.expand(template, span, List.of(level, text, value))));
            }
        }
        return labelled;
    }

    private List<Integer> findLabelledColumns(List<NamedExpression> output, Expr.ColumnReference key) {
        ColumnSet keySet = ColumnSet.EMPTY.with(keys);
        List<Integer> copies = new ArrayList<>();
        List<Integer> derived = new ArrayList<>();
        for (int index = 0; index < output.size(); index++) {
            Expr value = output.get(index).value();
            ColumnSet inputs = ColumnSet.of(value);
            if (inputs.contains(key) && keySet.containsAll(inputs)) {
                (value instanceof Expr.Call ? derived : copies).add(index);
            }
        }
        return copies.isEmpty() && !derived.isEmpty() ? derived.subList(0, 1) : copies;
    }
}
