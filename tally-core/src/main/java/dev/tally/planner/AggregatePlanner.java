package dev.tally.planner;

import static java.util.Objects.requireNonNull;

import dev.tally.JobSteps;
import dev.tally.exec.aggregate.AggregationSpec;
import dev.tally.expression.SortKey;
import dev.tally.planner.tree.AggregateNode;
import dev.tally.planner.tree.Assignment;
import dev.tally.planner.tree.ColumnAllocator;
import dev.tally.planner.tree.FilterNode;
import dev.tally.planner.tree.PlanNode;
import dev.tally.planner.tree.SpoolNode;
import dev.tally.sql.Expr;
import dev.tally.sql.ListItem;
import dev.tally.sql.MacroExpander;
import dev.tally.sql.SourceSpan;
import dev.tally.type.LogicalType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Plans `--by`, `--agg` and `--having`, and the grouping sets that `--subtotals` and `--pivot` add.
///
/// The grouping keys are those of `--by`, then, if needed: the level, which is the number of keys that are not rolled
/// up; the pivot expression; and a marker that is null where the pivot is rolled up.
final class AggregatePlanner {
    private final PlanningContext context;
    private final ColumnAllocator allocator;
    private final JobSteps steps;
    private final Relation input;
    private final List<Expr> keys = new ArrayList<>();
    private final int byKeyCount;
    private final AggregateScope scope;
    private final List<NamedExpression> keyColumns = new ArrayList<>();
    private final List<NamedExpression> aggregates = new ArrayList<>();
    private final @Nullable PivotPlanner pivot;

    AggregatePlanner(PlanningContext context, OptionParser parser, JobSteps steps, Relation input) {
        this.context = context;
        this.steps = steps;
        this.input = input;
        allocator = context.getAllocator();
        List<ListItem> by = parser.parseSelectItems(steps.by());
        byKeyCount = by.size();
        by.forEach(this::addKey);
        if (steps.subtotals()) {
            keys.add(createMarker(byKeyCount));
        }
        if (steps.pivot() != null) {
            addKey(new ListItem(parser.parseExpression(steps.pivot()), null, false, null));
            keys.add(createMarker(1));
        }
        scope = new AggregateScope(input.scope(), keys, byKeyCount, allocator);
        for (int index = 0; index < byKeyCount; index++) {
            keyColumns.add(new NamedExpression(by.get(index).getColumnName(), scope.getKeyColumn(index)));
            scope.define(keyColumns.getLast());
        }
        for (ListItem item :
                parser.parseSelectItems(steps.agg().isEmpty() ? List.of("count(*) as count") : steps.agg())) {
            aggregates.add(new NamedExpression(item.getColumnName(), scope.resolve(item.expr(), _ -> null)));
            scope.define(aggregates.getLast());
        }
        pivot = steps.pivot() == null
                ? null
                : new PivotPlanner(
                        context,
                        scope.getKeyColumn(keys.size() - 2),
                        scope.getKeyColumn(keys.size() - 1),
                        aggregates,
                        steps.subtotals() ? SubtotalPlanner.getLabel(steps.totalLabel()) : null);
        scope.setSuggestedNames(NamedExpression.listNames(expandStar()));
    }

    static void checkNotConstant(ListItem key) {
        if (key.expr() instanceof Expr.Literal) {
            throw key.expr()
                    .span()
                    .createError(
                            "this is a constant, so all rows would be one group",
                            "Columns are named without single quotes, or by position as c1, c2 and so on.");
        }
    }

    private void addKey(ListItem key) {
        checkNotConstant(key);
        keys.add(new RowResolver(input.scope()).resolve(key.expr()));
    }

    private static Expr createMarker(int value) {
        return Expr.createTextLiteral(Integer.toString(value), SourceSpan.of("level"));
    }

    /// @param aliases resolves the names from `--select`, or returns null
    Expr resolve(Expr expression, Function<Expr.Identifier, @Nullable Expr> aliases) {
        return scope.resolve(expression, name -> {
            // An open pivot assumes that it has any name, so an alias precedes it.
            Expr found = pivot == null || pivot.isOpen() ? null : pivot.find(name);
            found = found == null ? aliases.apply(name) : found;
            return found == null && isPivotOpen() ? assumePivotColumn(name) : found;
        });
    }

    List<NamedExpression> expandStar() {
        List<NamedExpression> columns = new ArrayList<>(keyColumns);
        columns.addAll(pivot == null ? aggregates : pivot.listColumns());
        return columns;
    }

    boolean isPivotOpen() {
        return pivot != null && pivot.isOpen();
    }

    Expr assumePivotColumn(Expr.Identifier name) {
        return requireNonNull(requireNonNull(pivot).find(name));
    }

    List<Expr> getKeyColumns() {
        return NamedExpression.listValues(keyColumns);
    }

    /// With `--subtotals`, the number of keys that a group has not rolled up.
    Expr getLevel() {
        return Expr.createCall(
                "_cast",
                scope.getKeyColumn(byKeyCount),
                Expr.createTextLiteral(LogicalType.NUMBER.name(), SourceSpan.of("level")));
    }

    /// With `--subtotals`, whether a group has rolled up any key.
    Expr isSubtotal() {
        return MacroExpander.expand("x < " + byKeyCount, SourceSpan.of("level"), List.of(getLevel()));
    }

    /// Returns the groups that pass `having`, once all expressions over them have been resolved.
    ///
    /// @param requiredGroups the keys of the groups that exist even without rows
    Relation build(List<Expr> having, List<List<String>> requiredGroups) {
        boolean needsPositions = scope.isOrderSensitive()
                && !input.hasBatchPositions()
                && !input.order().isEmpty();
        PlanNode source = (needsPositions ? input.sort(List.of(), allocator) : input).node();
        PlanNode node = createAggregation(source, steps.subtotals() ? List.of(createGrandTotalKey()) : requiredGroups);
        Expr isDetailLevel = steps.subtotals()
                ? MacroExpander.expand("x = " + byKeyCount, SourceSpan.of("level"), List.of(getLevel()))
                : null;
        List<Expr> rowKeys = getKeyColumns();
        if (steps.subtotals()) {
            rowKeys.add(getLevel());
        }
        if (pivot != null || !scope.getShares().isEmpty()) {
            SpoolNode spool = context.createSpool(
                    node, scope.getOutputs().stream().map(Assignment::column).toList());
            Expr isDetail = pivot == null
                    ? isDetailLevel
                    : isDetailLevel == null ? pivot.isCell() : Expr.createCall("and", pivot.isCell(), isDetailLevel);
            node = scope.getShares().isEmpty() ? spool : scope.getShares().build(spool, isDetail, context);
            node = pivot == null ? node : pivot.build(spool, node, rowKeys);
        }
        List<Expr> filters = new ArrayList<>();
        for (Expr condition : having) {
            filters.add(
                    isDetailLevel == null
                            ? condition
                            : MacroExpander.expand("not x or y", condition.span(), List.of(isDetailLevel, condition)));
        }
        List<SortKey> order = steps.subtotals()
                ? new SubtotalPlanner(allocator, this, steps.totalLabel()).createOrder(_ -> List.of())
                : SortKey.orderGroups(rowKeys);
        return new Relation(FilterNode.of(node, filters), input.scope(), order, false);
    }

    private List<String> createGrandTotalKey() {
        List<String> key = new ArrayList<>(Collections.nCopies(keys.size(), ""));
        key.set(byKeyCount, "0");
        return key;
    }

    /// If all states are mergeable, the rows are aggregated once, and the grouping sets are computed from those groups.
    private PlanNode createAggregation(PlanNode rows, List<List<String>> requiredGroups) {
        AggregationSpec grouping = scope.buildGrouping();
        PlanNode source = rows;
        boolean hasGroupingSets = steps.subtotals() || pivot != null;
        if (hasGroupingSets
                && grouping.holisticInputs().isEmpty()
                && grouping.distinctInputs().isEmpty()) {
            Rollup rollup = Rollup.of(rows, grouping, allocator);
            source = rollup.details();
            grouping = rollup.grouping();
        }
        return new AggregateNode(source, createGroupingSets(grouping), requiredGroups, scope.getOutputs(), describe());
    }

    private List<AggregationSpec> createGroupingSets(AggregationSpec grouping) {
        List<AggregationSpec> sets = new ArrayList<>();
        Expr rolledUp = new Expr.Null(SourceSpan.of("null"));
        for (int level = byKeyCount; level >= (steps.subtotals() ? 0 : byKeyCount); level--) {
            List<Expr> setKeys = new ArrayList<>(grouping.keys());
            Collections.fill(setKeys.subList(level, byKeyCount), rolledUp);
            if (steps.subtotals()) {
                setKeys.set(byKeyCount, createMarker(level));
            }
            sets.add(grouping.withKeys(setKeys));
            if (pivot != null) {
                Collections.fill(setKeys.subList(keys.size() - 2, keys.size()), rolledUp);
                sets.add(grouping.withKeys(setKeys));
            }
        }
        return sets;
    }

    private String describe() {
        return String.join(", ", NamedExpression.listNames(aggregates))
                + (byKeyCount == 0 ? "" : " by " + String.join(", ", NamedExpression.listNames(keyColumns)))
                + (steps.subtotals() ? ", with subtotals" : "");
    }
}
