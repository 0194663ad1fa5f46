package dev.tally.planner;

import static java.util.Objects.requireNonNull;

import dev.tally.JobSteps;
import dev.tally.WriteOptions;
import dev.tally.exec.window.RankingSpec;
import dev.tally.expression.EmptyStrings;
import dev.tally.expression.OffsetTimestamps;
import dev.tally.expression.SortKey;
import dev.tally.planner.tree.ColumnAllocator;
import dev.tally.planner.tree.ColumnSet;
import dev.tally.planner.tree.CounterNode;
import dev.tally.planner.tree.DistinctNode;
import dev.tally.planner.tree.FilterNode;
import dev.tally.planner.tree.OutputNode;
import dev.tally.planner.tree.PlanNode;
import dev.tally.planner.tree.PlanText;
import dev.tally.planner.tree.RankNode;
import dev.tally.sql.Expr;
import dev.tally.sql.ExpressionInterner;
import dev.tally.sql.ListItem;
import dev.tally.sql.SourceSpan;
import dev.tally.type.LogicalType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Plans the steps that follow `--where`, in their order, on one relation.
final class QueryPlanner {
    private final PlanningContext context;
    private final ColumnAllocator allocator;
    private final JobSteps steps;
    private final OptionParser parser;

    private @Nullable AggregatePlanner groups;
    /// The result so far: its rows, their order apart from `sortKeys`, and the columns to write.
    private @Nullable Relation rows;

    private List<SortKey> sortKeys = List.of();
    private List<NamedExpression> output = List.of();
    private List<Integer> sortColumns = List.of();
    private boolean hasPath;

    private final List<List<String>> requiredGroups;

    /// @param requiredGroups the keys of the groups that exist even without rows
    QueryPlanner(PlanningContext context, JobSteps steps, OptionParser parser, List<List<String>> requiredGroups) {
        this.requiredGroups = requiredGroups;
        this.context = context;
        this.steps = steps;
        this.parser = parser;
        allocator = context.getAllocator();
        StepValidator.validate(steps);
    }

    /// Plans the outermost job.
    OutputNode planOutput(Relation input, WriteOptions writing) {
        var _ = plan(input, writing);
        List<NamedExpression> columns = new ArrayList<>(output);
        Expr path = hasPath ? columns.removeLast().value() : null;
        List<Expr> values = new ArrayList<>();
        for (NamedExpression column : columns) {
            values.add(OffsetTimestamps.preserveOffset(context.getCompiler(), column.value()));
            context.getCompiler().compileFormatted(values.getLast());
        }
        return new OutputNode(
                getRows().node(),
                NamedExpression.listNames(columns),
                values,
                SortKey.concatenate(sortKeys, getRows().order()),
                path,
                writing.part() != null,
                sortColumns,
                groups != null && steps.subtotals() ? groups.isSubtotal() : null);
    }

    /// Plans a nested job.
    ///
    /// @param qualifier prefixes the labels of the outputs whose names other columns have
    Relation planSubquery(Relation input, String qualifier) {
        OutputScope scope = plan(input, null);
        Relation result = sortKeys.isEmpty() ? getRows() : getRows().sort(sortKeys, allocator);
        // Each output is a column, so that an outer join makes it null, whatever its expression.
        Projection projection = new Projection(allocator);
        List<NamedExpression> columns = new ArrayList<>();
        for (NamedExpression column : projection.addAll(output, List.of())) {
            Expr.ColumnReference value =
                    ((Expr.ColumnReference) column.value()).withSpan(SourceSpan.ofColumn(column.name()));
            boolean isRenamed =
                    !value.label().equals(column.name()) && !value.label().endsWith("." + column.name());
            columns.add(new NamedExpression(
                    column.name(),
                    isRenamed ? value.withLabel(context.allocateLabel(qualifier, column.name())) : value));
        }
        return result.withNode(projection.build(result.node()))
                .withScope(new SubqueryScope(columns, scope.getOpenColumns()));
    }

    private Relation getRows() {
        return requireNonNull(rows);
    }

    private void setNode(PlanNode node) {
        rows = getRows().withNode(node);
    }

    /// @param writing null for a nested job; otherwise the row's path, if it has one, is appended to `output`
    private OutputScope plan(Relation source, @Nullable WriteOptions writing) {
        Relation input = addCounters(source);
        input = steps.describe() ? new DescribePlanner(context, parser).plan(input) : input;
        if (steps.isGrouped()) {
            groups = new AggregatePlanner(context, parser, steps, input);
        }
        WindowPlanner windows = new WindowPlanner(allocator);
        OutputScope scope = new OutputScope(steps, parser, input.scope(), groups, windows, allocator);
        List<Expr> having = InputPlanner.resolveFilters(steps.having(), scope::resolveBeforeWindows, context, parser);
        List<Expr> qualify = InputPlanner.resolveFilters(steps.qualify(), scope::resolveBeforeRanking, context, parser);
        sortKeys = scope.resolveSortKeys();
        List<SortKey> partitionKeys = scope.resolvePartitionKeys();
        output = new ArrayList<>(scope.getOutput());
        SubtotalPlanner subtotals =
                groups != null && steps.subtotals() ? new SubtotalPlanner(allocator, groups, steps.totalLabel()) : null;
        Expr path = writing == null ? null : new OutputPathPlanner(writing, parser, scope).planPath(output, subtotals);
        sortColumns = findSortColumns();
        if (subtotals != null) {
            output = subtotals.addLabels(output);
        }
        if (path != null) {
            hasPath = true;
            output.add(new NamedExpression("", path));
        }

        // Without groups, `having` filters the rows of --describe.
        rows = groups == null
                ? input.withNode(FilterNode.of(input.node(), having))
                : groups.build(having, requiredGroups);
        List<Expr.ColumnReference> rankColumns = List.of(scope.getRank(), scope.getDenseRank());
        if (!windows.isEmpty()) {
            projectOutput(windows.listResults(rankColumns));
            rows = windows.build(getRows(), groups == null ? NamedExpression.listValues(output) : List.of());
        }
        if (subtotals != null) {
            rows = subtotals.orderLevels(getRows(), sortKeys);
            sortKeys = subtotals.getSortKeys();
        }
        setNode(FilterNode.of(getRows().node(), qualify));
        if (steps.distinct()) {
            addDistinct(rankColumns);
        }
        if (steps.isRanked()) {
            projectOutput(rankColumns);
            addRank(partitionKeys, scope);
        }
        return scope;
    }

    private Relation addCounters(Relation input) {
        Map<String, List<Expr>> valuesByName = new LinkedHashMap<>();
        for (ListItem item : parser.parseSelectItems(steps.counter())) {
            Expr value = new RowResolver(input.scope()).resolve(item.expr());
            context.getCompiler().compileGroupKey(value);
            valuesByName
                    .computeIfAbsent(item.getColumnName(), _ -> new ArrayList<>())
                    .add(EmptyStrings.labelEmpty(context.getCompiler(), value));
        }
        PlanNode node = input.node();
        for (Map.Entry<String, List<Expr>> counter : valuesByName.entrySet()) {
            node = new CounterNode(
                    node,
                    context.addCounter(counter.getKey(), counter.getValue()),
                    counter.getKey(),
                    counter.getValue());
        }
        return input.withNode(node);
    }

    /// Computes the outputs before the next exchange, where an error in one is still a bad row of the input. Groups
    /// cannot be skipped, so theirs are computed later, for fewer rows.
    private void projectOutput(List<Expr.ColumnReference> laterColumns) {
        if (groups == null) {
            Projection projection = new Projection(allocator);
            output = projection.addAll(output, laterColumns);
            setNode(projection.build(getRows().node()));
        }
    }

    /// Keeps the first row of each combination of output columns.
    private void addDistinct(List<Expr.ColumnReference> rankColumns) {
        projectOutput(rankColumns);
        List<Expr> keys = new ArrayList<>();
        for (NamedExpression column : output) {
            if (!ColumnSet.of(column.value()).containsAny(rankColumns)) {
                context.getCompiler().compileGroupKey(column.value());
                keys.add(EmptyStrings.escapeKey(context.getCompiler(), column.value()));
            }
        }
        rows = new Relation(
                new DistinctNode(getRows().node(), keys, getRows().order()),
                getRows().scope(),
                getRows().order(),
                false);
    }

    private void addRank(List<SortKey> partitionKeys, OutputScope scope) {
        // Without --sort, no two rows tie.
        List<SortKey> order = getRows().order();
        RankingSpec spec = new RankingSpec(
                partitionKeys,
                sortKeys.isEmpty() ? order : sortKeys,
                sortKeys.isEmpty() ? List.of() : order,
                List.of(),
                steps.top() == null ? RankingSpec.NO_LIMIT : steps.top(),
                steps.ties(),
                groups == null);
        Expr.ColumnReference position = allocator.allocate(LogicalType.NUMBER, PlanText.ROW_ORDER);
        rows = new Relation(
                new RankNode(getRows().node(), spec, scope.getRank(), scope.getDenseRank(), position),
                getRows().scope(),
                List.of(SortKey.ascending(position)),
                true);
        sortKeys = List.of();
    }

    private List<Integer> findSortColumns() {
        ExpressionInterner interner = new ExpressionInterner();
        List<Integer> indexes = new ArrayList<>();
        for (SortKey key : sortKeys) {
            for (int index = 0; index < output.size(); index++) {
                if (interner.getId(output.get(index).value()) == interner.getId(key.value())) {
                    indexes.add(index);
                }
            }
        }
        return indexes;
    }
}
