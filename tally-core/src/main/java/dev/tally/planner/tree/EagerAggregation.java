package dev.tally.planner.tree;

import dev.tally.JoinType;
import dev.tally.exec.aggregate.AggregationSpec;
import dev.tally.exec.join.KeyCardinalitySampler;
import dev.tally.expression.FailureTests;
import dev.tally.sql.Expr;
import dev.tally.sql.ExpressionInterner;
import dev.tally.type.LogicalType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Moves an aggregation below joins: the scanned rows are first grouped by their join keys, and those groups are joined
/// and merged. The scan can then run as a generated loop, and each key is probed once.
///
/// The first grouping also evaluates rows that a join would drop, where an invalid value must have no effect. So it is
/// speculative, and is discarded at a bad row or a warning.
final class EagerAggregation {

    private static final int MIN_ROWS_PER_GROUP = 3;

    /// Up to this many groups stay in the cache. More are slower than probes, unless those miss the cache too.
    private static final int MAX_CACHED_GROUPS = 100_000;

    /// The same for a columnar table, whose integer keys are grouped without formatting, but would be formatted to
    /// probe.
    private static final int MAX_CACHED_COLUMNAR_GROUPS = 250_000;

    private static final long MAX_CACHED_JOINED_BYTES = 8 << 20;

    private final Fragmenter fragmenter;
    private final ScanNode scan;

    /// The scan and its filter.
    private final PlanNode rows;

    private final ExpressionInterner interner = new ExpressionInterner();

    /// The keys of the first grouping by expression id, with the columns that replace them above it.
    private final Map<Integer, Assignment> keys = new LinkedHashMap<>();

    /// The number of rows in a group, by which the joins count dropped and multiplied rows.
    private final Expr.ColumnReference rowCount;

    private boolean isApplicable = true;

    private EagerAggregation(Fragmenter fragmenter, ScanNode scan, PlanNode rows) {
        this.fragmenter = fragmenter;
        this.scan = scan;
        this.rows = rows;
        rowCount = fragmenter.getAllocator().allocate(LogicalType.NUMBER, "rows");
    }

    /// Runs the first grouping, and returns the node that replaces `node`. Returns `node` if that would be slower.
    static AggregateNode tryRewrite(AggregateNode node, Fragmenter fragmenter) {
        PlanNode parent = node;
        PlanNode leftmost = node.source();
        boolean hasJoin = false;
        while (leftmost instanceof FilterNode || leftmost instanceof JoinNode) {
            hasJoin |= leftmost instanceof JoinNode;
            parent = leftmost;
            leftmost = leftmost.getSources().getFirst();
        }
        return hasJoin
                        && leftmost instanceof ScanNode scan
                        && node.groupingSets().size() == 1
                ? new EagerAggregation(fragmenter, scan, parent instanceof FilterNode ? parent : scan).rewrite(node)
                : node;
    }

    private AggregateNode rewrite(AggregateNode node) {
        long tableBytes = scan.estimateInputBytes(fragmenter);
        long joinedBytes = node.estimateInputBytes(fragmenter) - tableBytes;
        AggregationSpec grouping = node.groupingSets().getFirst();
        if (!fragmenter.getScheduler().isSingleProcess()
                || tableBytes < fragmenter.getMinSampledBytes()
                || joinedBytes > tableBytes
                || !grouping.holisticInputs().isEmpty()
                || !grouping.distinctInputs().isEmpty()) {
            return node;
        }
        List<Expr> upperKeys = replaceKeys(grouping.keys());
        // This pass collects the keys. The source of the groups is not known yet.
        var _ = replaceRows(node.source(), rows);
        List<AggregationSpec.AccumulatorSpec> accumulators = new ArrayList<>(grouping.accumulators());
        List<AggregationSpec.AccumulatorSpec> upperAccumulators = new ArrayList<>();
        List<Expr.ColumnReference> states = new ArrayList<>();
        for (AggregationSpec.AccumulatorSpec accumulator : accumulators) {
            // A LEAST state breaks ties by position, which joined rows do not have.
            isApplicable &= accumulator.kind() != AggregationSpec.AccumulatorKind.LEAST
                    && !usesJoinedColumns(accumulator.input());
            states.add(fragmenter.getAllocator().allocate(LogicalType.NUMBER, "state"));
            upperAccumulators.add(new AggregationSpec.AccumulatorSpec(accumulator.kind(), states.getLast()));
        }
        accumulators.addAll(CounterNode.createGrouping(rowCount).accumulators());
        states.add(rowCount);
        AggregationSpec lower = new AggregationSpec(
                keys.values().stream().map(Assignment::value).toList(), accumulators, List.of(), List.of());
        PlanNode groups =
                isApplicable && !keys.isEmpty() && isReducing(lower, joinedBytes) ? tryGroupRows(lower, states) : null;
        return groups == null
                ? node
                : new AggregateNode(
                        replaceRows(node.source(), groups),
                        List.of(new AggregationSpec(upperKeys, upperAccumulators, List.of(), List.of())),
                        node.requiredGroups(),
                        node.outputs(),
                        node.description());
    }

    @SuppressWarnings("ReferenceEquality")
    private PlanNode replaceRows(PlanNode node, PlanNode groups) {
        if (node == rows) {
            return groups;
        }
        if (node instanceof FilterNode filter) {
            isApplicable &= !ColumnSet.EMPTY.with(filter.conditions()).containsAny(scan.columns());
            rejectIfUnmatchedRowsCanFail(filter.conditions());
            return new FilterNode(replaceRows(filter.source(), groups), filter.conditions());
        }
        JoinNode join = (JoinNode) node;
        // A full join adds rows without a group, whose states would be null.
        isApplicable &= join.type() != JoinType.FULL;
        return join.withGroupedLeft(replaceRows(join.left(), groups), replaceKeys(join.leftKeys()), rowCount);
    }

    /// Replaces each join key or group key over the scanned columns by its text, which is all that either compares.
    private List<Expr> replaceKeys(List<Expr> expressions) {
        List<Expr> replaced = new ArrayList<>();
        for (Expr key : expressions) {
            if (!ColumnSet.of(key).containsAny(scan.columns())) {
                rejectIfUnmatchedRowsCanFail(List.of(key));
                replaced.add(key);
                continue;
            }
            isApplicable &= !usesJoinedColumns(key);
            replaced.add(keys.computeIfAbsent(
                            interner.getId(key),
                            _ -> new Assignment(fragmenter.getAllocator().allocate(LogicalType.TEXT, "key"), key))
                    .column());
        }
        return replaced;
    }

    /// Such an error belongs to a scanned row, which a group cannot name.
    private void rejectIfUnmatchedRowsCanFail(List<Expr> expressions) {
        isApplicable &= FailureTests.findFallibleCalls(fragmenter.getAllocator().createCompiler(), expressions).stream()
                .noneMatch(OriginPlanner::canFailWithoutMatch);
    }

    private boolean usesJoinedColumns(Expr expression) {
        ColumnSet scanned = ColumnSet.EMPTY.with(scan.columns());
        return !ColumnSet.of(expression).getColumns().stream().allMatch(scanned::contains);
    }

    /// Whether a sample of the table is free of bad rows and warnings, and has few enough keys.
    private boolean isReducing(AggregationSpec grouping, long joinedBytes) {
        KeyCardinalitySampler sampler = new KeyCardinalitySampler();
        List<Expr> inputs = grouping.accumulators().stream()
                .map(AggregationSpec.AccumulatorSpec::input)
                .toList();
        PipelineBuilder pipeline = rows.buildPipeline(fragmenter, ColumnSet.EMPTY.with(grouping.listInputs()));
        double scale = fragmenter.sample(
                pipeline, storedId -> Fragmenter.createStore(storedId, pipeline, grouping.keys(), inputs), sampler);
        double keyCount = sampler.estimateKeyCount(scale);
        int maxKeyCount = fragmenter.isColumnar(scan.tableId()) ? MAX_CACHED_COLUMNAR_GROUPS : MAX_CACHED_GROUPS;
        return scale > 0
                && keyCount * MIN_ROWS_PER_GROUP < sampler.estimateRowCount(scale)
                && (keyCount <= maxKeyCount || joinedBytes > MAX_CACHED_JOINED_BYTES);
    }

    private @Nullable PlanNode tryGroupRows(AggregationSpec grouping, List<Expr.ColumnReference> states) {
        List<Expr.ColumnReference> columns = new ArrayList<>();
        keys.values().forEach(key -> columns.add(key.column()));
        columns.addAll(states);
        Fragmenter.StoredRows stored = fragmenter.tryStore(
                AggregateNode.of(rows, grouping, columns).buildPipeline(fragmenter, ColumnSet.EMPTY), columns, true);
        return stored == null ? null : new StoredNode(stored, columns);
    }

    /// Reads the groups.
    private record StoredNode(Fragmenter.StoredRows stored, List<Expr.ColumnReference> columns) implements PlanNode {
        @Override
        public List<PlanNode> getSources() {
            return List.of();
        }

        @Override
        public String describe() {
            return "";
        }

        @Override
        public PipelineBuilder buildPipeline(Fragmenter fragmenter, ColumnSet required) {
            return fragmenter.read(List.of(stored), columns);
        }
    }
}
