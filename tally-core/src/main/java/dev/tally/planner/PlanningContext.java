package dev.tally.planner;

import dev.tally.Input;
import dev.tally.ReadOptions;
import dev.tally.expression.ExpressionCompiler;
import dev.tally.expression.SortKey;
import dev.tally.format.sniff.InputSchema;
import dev.tally.planner.tree.ColumnAllocator;
import dev.tally.planner.tree.OutputNode;
import dev.tally.planner.tree.PlanNode;
import dev.tally.planner.tree.PlanText;
import dev.tally.planner.tree.ScanNode;
import dev.tally.planner.tree.SpoolNode;
import dev.tally.sql.Expr;
import dev.tally.sql.SourceSpan;
import dev.tally.type.LogicalType;
import dev.tally.type.ValueFormat;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The state of one planning pass. Tables, joins, counters and spools are numbered in the order that they are planned,
/// which is the same in every pass.
final class PlanningContext {
    private record PendingTable(List<Input> inputs, ReadOptions options, TableScope scope) {}

    private final ColumnAllocator allocator;
    private final @Nullable List<InputSchema> schemas;
    private final Iterator<List<String>> knownPivotValues;
    private final List<PendingTable> tables = new ArrayList<>();
    private final List<Plan.Join> joins = new ArrayList<>();
    private final List<Plan.Counter> counters = new ArrayList<>();
    private @Nullable OutputNode pivotValueQuery;
    private final ColumnLabels labels = new ColumnLabels();
    private int nextSpoolId;

    /// @param schemas by table id; null if the files have not been read yet
    /// @param knownPivotValues the values of the first pivots
    PlanningContext(
            @Nullable List<InputSchema> schemas, ValueFormat literalFormat, List<List<String>> knownPivotValues) {
        allocator = new ColumnAllocator(literalFormat, schemas != null);
        this.schemas = schemas;
        this.knownPivotValues = knownPivotValues.iterator();
    }

    ColumnAllocator getAllocator() {
        return allocator;
    }

    ExpressionCompiler getCompiler() {
        return allocator.getCompiler();
    }

    /// Returns a label that no other column has. Before the files are read, labels are the names to look for in them.
    String allocateLabel(String qualifier, String name) {
        return schemas == null ? name : labels.allocateLabel(qualifier, name);
    }

    /// @param name describes the table's files
    /// @param qualifier prefixes the labels of the columns whose names an earlier table has
    Relation addTable(List<Input> inputs, ReadOptions options, String name, String qualifier) {
        int tableId = tables.size();
        TableScope scope = new TableScope(
                schemas == null ? null : schemas.get(tableId), allocator, column -> allocateLabel(qualifier, column));
        tables.add(new PendingTable(inputs, options, scope));
        Expr.ColumnReference position = allocator.allocate(LogicalType.NUMBER, PlanText.ROW_ORDER);
        return new Relation(
                new ScanNode(tableId, name, scope.getColumns(), position),
                scope,
                List.of(SortKey.ascending(position)),
                true);
    }

    List<TableRequest> listTables() {
        List<TableRequest> requests = new ArrayList<>();
        for (PendingTable table : tables) {
            requests.add(new TableRequest(
                    table.inputs(), table.options(), table.scope().getRequiredColumns(getCompiler())));
        }
        return requests;
    }

    /// Returns the join's id.
    int addJoin(Plan.Join join) {
        joins.add(join);
        return joins.size() - 1;
    }

    /// Returns the counter's index. Counters with one name merge, even across nested jobs.
    int addCounter(String name, List<Expr> values) {
        for (int index = 0; index < counters.size(); index++) {
            if (counters.get(index).name().equals(name)) {
                return index;
            }
        }
        boolean isText = values.stream().allMatch(value -> allocator.getType(value) == LogicalType.TEXT);
        counters.add(new Plan.Counter(
                name,
                new Expr.ColumnReference(
                        0,
                        isText ? LogicalType.TEXT : LogicalType.UNTYPED,
                        "value",
                        SourceSpan.of("value"),
                        getCompiler().findValueFormat(values.getFirst()))));
        return counters.size() - 1;
    }

    SpoolNode createSpool(PlanNode source, List<Expr.ColumnReference> columns) {
        return new SpoolNode(source, nextSpoolId++, columns);
    }

    /// Returns the next pivot's values, or null if they are not known yet.
    @Nullable
    List<String> pollPivotValues() {
        return knownPivotValues.hasNext() ? knownPivotValues.next() : null;
    }

    /// Only the first request counts, because a later pivot may read the columns of an earlier one.
    void requestPivotValues(OutputNode query) {
        pivotValueQuery = pivotValueQuery == null ? query : pivotValueQuery;
    }

    Plan createPlan(OutputNode root) {
        return new Plan(root, allocator, joins, counters, pivotValueQuery);
    }
}
