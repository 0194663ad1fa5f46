package dev.tally.planner;

import dev.tally.DataException;
import dev.tally.exec.aggregate.AggregationSpecBuilder;
import dev.tally.exec.window.RankingSpec;
import dev.tally.expression.EmptyStrings;
import dev.tally.expression.SortKey;
import dev.tally.planner.tree.AggregateNode;
import dev.tally.planner.tree.Assignment;
import dev.tally.planner.tree.ColumnAllocator;
import dev.tally.planner.tree.FilterNode;
import dev.tally.planner.tree.OutputNode;
import dev.tally.planner.tree.PivotNode;
import dev.tally.planner.tree.PlanNode;
import dev.tally.planner.tree.RankNode;
import dev.tally.planner.tree.SpoolNode;
import dev.tally.sql.Expr;
import dev.tally.sql.MacroExpander;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Plans `--pivot`. The groups are stored once, a small query finds the pivot values in them, and the job is then
/// planned again with a column for each.
final class PivotPlanner {
    static final int MAX_COLUMNS = 10_000;

    private final PlanningContext context;
    private final ColumnAllocator allocator;
    private final Expr.ColumnReference key;
    private final Expr.ColumnReference cellMarker;
    private final List<NamedExpression> aggregates;
    /// The values of [#escapeKey], with an empty string for null. Null if they are not known yet.
    private final @Nullable List<String> values;

    private final List<NamedExpression> columns = new ArrayList<>();
    private final AssumedColumns assumed;
    private final @Nullable String totalLabel;

    /// @param cellMarker is null in the groups that total all pivot values
    /// @param totalLabel names the columns that total all pivot values, or is null if there are none
    PivotPlanner(
            PlanningContext context,
            Expr.ColumnReference key,
            Expr.ColumnReference cellMarker,
            List<NamedExpression> aggregates,
            @Nullable String totalLabel) {
        this.totalLabel = totalLabel;
        this.context = context;
        this.key = key;
        this.cellMarker = cellMarker;
        this.aggregates = aggregates;
        allocator = context.getAllocator();
        assumed = new AssumedColumns(allocator);
        values = context.pollPivotValues();
        if (values != null && (long) values.size() * aggregates.size() > MAX_COLUMNS) {
            throw new DataException(
                    "--pivot " + key.span().getText() + " gives more than the limit of " + MAX_COLUMNS + " columns",
                    "Pivot on a column with fewer values, or move it to --by.");
        }
        for (String value : values == null ? List.<String>of() : values) {
            for (NamedExpression aggregate : aggregates) {
                String name = createName(formatValue(value), aggregate);
                columns.add(new NamedExpression(
                        name, allocator.allocateFor(aggregate.value()).withLabel(name)));
            }
        }
    }

    private Expr escapeKey() {
        return EmptyStrings.escapeKey(allocator.getCompiler(), key);
    }

    private String formatValue(String value) {
        String text = EmptyStrings.isEmptyAValue(allocator.getCompiler(), key) ? EmptyStrings.unescape(value) : value;
        return value.isEmpty() ? "(missing)" : text.isEmpty() ? EmptyStrings.LABEL : text;
    }

    private String createName(String value, NamedExpression aggregate) {
        return aggregates.size() == 1 ? value : value + "_" + aggregate.name();
    }

    boolean isOpen() {
        return values == null;
    }

    List<NamedExpression> listColumns() {
        List<NamedExpression> all = new ArrayList<>(columns);
        for (int index = 0; totalLabel != null && index < aggregates.size(); index++) {
            all.add(new NamedExpression(
                    createName(totalLabel, aggregates.get(index)),
                    aggregates.get(index).value()));
        }
        return all;
    }

    @Nullable
    Expr find(Expr.Identifier name) {
        return isOpen()
                ? assumed.add(name, name.name())
                : NamedExpression.findUnique(
                        listColumns(),
                        name,
                        "the pivot",
                        "Write the name in the letter case of its value, or pivot on values that give distinct names.");
    }

    /// Whether a group is that of one pivot value.
    Expr isCell() {
        return MacroExpander.expand("x is not null", key.span(), List.of(cellMarker));
    }

    /// @param groups the rows of `spool`, with any further columns
    /// @param rowKeys identify an output row
    PlanNode build(SpoolNode spool, PlanNode groups, List<Expr> rowKeys) {
        if (values == null) {
            context.requestPivotValues(createValueQuery(spool));
        }
        List<SortKey> keys = rowKeys.stream()
                .map(rowKey -> WindowPlanner.createEqualityKey(rowKey, allocator))
                .toList();
        Expr pivotValue =
                MacroExpander.expand("if(y, coalesce(text(x), ''), null)", key.span(), List.of(escapeKey(), isCell()));
        List<Expr.ColumnReference> results = columns.stream()
                .map(column -> (Expr.ColumnReference) column.value())
                .toList();
        return new PivotNode(
                groups,
                keys,
                pivotValue,
                NamedExpression.listValues(aggregates),
                values == null ? List.of() : values,
                results);
    }

    /// Selects the distinct pivot values in ascending order, up to one more than the limit.
    private OutputNode createValueQuery(SpoolNode spool) {
        List<SortKey> order = SortKey.orderGroups(List.of(key));
        PlanNode cells = new FilterNode(spool, List.of(isCell()));
        AggregationSpecBuilder distinct = new AggregationSpecBuilder(List.of(escapeKey()), allocator.getCompiler());
        PlanNode distinctValues = new AggregateNode(
                cells,
                List.of(distinct.build()),
                List.of(new Assignment(key, distinct.createKeyReference(0, key.span()))),
                "");
        RankNode first = RankNode.of(
                distinctValues,
                new RankingSpec(List.of(), order, List.of(), List.of(), MAX_COLUMNS + 1, false, false),
                allocator);
        SpoolNode stored = new SpoolNode(first, ~spool.id(), List.of(key));
        return new OutputNode(stored, List.of("value"), List.of(escapeKey()), order, null, false, List.of(), null);
    }
}
