package dev.tally.planner.tree;

import dev.tally.JoinType;
import dev.tally.exec.aggregate.AggregationSpec;
import dev.tally.exec.aggregate.HashPartitioning;
import dev.tally.exec.join.JoinSpec;
import dev.tally.exec.join.KeyRouting;
import dev.tally.exec.join.SkewedKeys;
import dev.tally.exec.window.WindowFrame;
import dev.tally.exec.window.WindowFunction;
import dev.tally.sql.Expr;
import dev.tally.stage.BroadcastJoinOperator;
import dev.tally.type.LogicalType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/// Computes aggregates over whole partitions, as in `x / sum(x) over (partition by k)`, without a sort. One scan of the
/// table groups its rows, and a second scan joins each row to its group, in input order.
///
/// The first scan is speculative, and is discarded at a bad row or a warning.
record WindowSelfJoin(WindowNode window, Fragmenter fragmenter) {
    /// With smaller partitions, grouping and joining cost more than sorting.
    private static final int MIN_ROWS_PER_PARTITION = 4;

    /// The job reports the statistics of no join with this id.
    private static final int JOIN_ID = -1;

    /// Returns the rows with the window's results, or null if the window has to sort them.
    @Nullable
    PipelineBuilder tryBuildPipeline(ColumnSet required) {
        WindowPartitions partitions = window.getPartitions(fragmenter);
        if (!isApplicable() || !partitions.hasMeanSizeOfAtLeast(MIN_ROWS_PER_PARTITION)) {
            return null;
        }
        List<Expr> keys = partitions.listGroupKeys();
        List<Expr.ColumnReference> groupKeys = keys.stream()
                .map(_ -> fragmenter.getAllocator().allocate(LogicalType.TEXT, "key"))
                .toList();
        List<Expr> groupCalls = findGroupCalls(required);
        List<Expr.ColumnReference> groupValues = new ArrayList<>();
        groupCalls.forEach(call -> groupValues.add(fragmenter.getAllocator().allocateFor(call)));
        groupValues.addAll(window.results());
        PipelineBuilder groups = tryGroupRows(keys, groupKeys, groupCalls, groupValues);
        if (groups == null) {
            return null;
        }
        JoinInput build = new JoinInput(groups, WindowPartitions.createJoinKeys(groupKeys), groupValues);
        Fragmenter.StoredRows stored = fragmenter.store(
                groups,
                HashPartitioning.ONE_PARTITION,
                KeyRouting.BY_HASH,
                build.keys(),
                List.of(),
                build.createPayload(JoinNode.TRUE));
        PipelineBuilder pipeline = window.source().buildPipeline(fragmenter, required.with(keys));
        if (!pipeline.tryReserveBroadcast(JoinInput.estimateTableBytes(stored), fragmenter.getBroadcastBytes())) {
            return null;
        }
        List<Expr.ColumnReference> carried = pipeline.selectColumns(required);
        JoinSpec spec = new JoinSpec(
                JOIN_ID,
                JoinType.INNER,
                PipelineBuilder.getTypes(carried),
                build.getTypes(),
                false,
                -1,
                SkewedKeys.NONE);
        List<Expr> probeKeys = pipeline.bind(WindowPartitions.createJoinKeys(keys));
        List<Expr> columns = pipeline.bind(carried);
        pipeline.addTransform(downstream -> new BroadcastJoinOperator(
                spec,
                stored.id(),
                ThreadLocalRandom.current().nextLong(),
                probeKeys,
                JoinNode.TRUE,
                columns,
                false,
                downstream));
        pipeline.defineChannels(carried, 0);
        pipeline.defineChannels(groupValues, carried.size());
        for (int index = 0; index < groupCalls.size(); index++) {
            pipeline.defineCall(groupCalls.get(index), pipeline.bind(groupValues.get(index)));
        }
        return pipeline;
    }

    /// Finds the outermost calls that compute a number from only the window's numbers, such as the quotient of an
    /// average. They are evaluated once for each group, and not for each row.
    private List<Expr> findGroupCalls(ColumnSet required) {
        ColumnSet results = ColumnSet.EMPTY.with(window.results());
        List<Expr> calls = new ArrayList<>();
        Set<Expr> visited = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Deque<Expr> pending = new ArrayDeque<>(required.getCalls()); !pending.isEmpty(); ) {
            if (!(pending.pop() instanceof Expr.Call call)
                    || !visited.add(call)
                    || !ColumnSet.of(call).containsAny(window.results())) {
                continue;
            }
            if (!ColumnSet.of(call).getColumns().stream()
                    .allMatch(column -> results.contains(column) && column.type() == LogicalType.NUMBER)) {
                pending.addAll(call.arguments());
            } else if (fragmenter.getAllocator().getType(call) == LogicalType.NUMBER) {
                calls.add(call);
            }
        }
        return calls;
    }

    /// A row that only the second scan finds to be bad would already be in its group, so it must fail the job.
    private boolean isApplicable() {
        ScanNode scan = window.getPartitions(fragmenter).findLargeScan();
        return scan != null
                && fragmenter.getScheduler().isSingleProcess()
                && !fragmenter.skipsBadRows(scan.tableId())
                && window.spec().sortKeys().isEmpty()
                && window.functions().stream()
                        .allMatch(function -> function.kind().isAggregate()
                                && function.frame().equals(WindowFrame.DEFAULT));
    }

    /// Runs the first scan, and returns a pipeline that has `groupKeys` and `groupValues` for each partition.
    ///
    /// @param groupValues a column for each of `groupCalls`, and then the window's results
    private @Nullable PipelineBuilder tryGroupRows(
            List<Expr> keys,
            List<Expr.ColumnReference> groupKeys,
            List<Expr> groupCalls,
            List<Expr.ColumnReference> groupValues) {
        List<AggregationSpec.AccumulatorSpec> accumulators =
                window.functions().stream().map(this::createAccumulator).toList();
        List<Expr.ColumnReference> columns = new ArrayList<>(groupKeys);
        columns.addAll(window.results());
        AggregationSpec grouping = new AggregationSpec(keys, accumulators, List.of(), List.of());
        List<Expr> values = new ArrayList<>(columns);
        values.addAll(groupKeys.size(), groupCalls);
        Fragmenter.StoredRows stored = fragmenter.tryStore(
                AggregateNode.of(window.source(), grouping, columns).buildPipeline(fragmenter, ColumnSet.EMPTY),
                values,
                false);
        List<Expr.ColumnReference> storedColumns = new ArrayList<>(groupKeys);
        storedColumns.addAll(groupValues);
        return stored == null ? null : fragmenter.read(List.of(stored), storedColumns);
    }

    private AggregationSpec.AccumulatorSpec createAccumulator(WindowFunction function) {
        AggregationSpec.AccumulatorKind kind = function.kind() == WindowFunction.Kind.MIN_BYTES
                ? AggregationSpec.AccumulatorKind.LEAST
                : AggregationSpec.AccumulatorKind.valueOf(function.kind().name());
        return new AggregationSpec.AccumulatorSpec(kind, window.inputs().get(function.channel()));
    }
}
