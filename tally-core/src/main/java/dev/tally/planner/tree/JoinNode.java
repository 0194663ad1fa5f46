package dev.tally.planner.tree;

import dev.tally.JoinType;
import dev.tally.exec.aggregate.HashPartitioning;
import dev.tally.exec.join.JoinSpec;
import dev.tally.exec.join.KeyRouting;
import dev.tally.exec.join.SkewedKeys;
import dev.tally.expression.ColumnValidator;
import dev.tally.expression.SortKey;
import dev.tally.sql.Expr;
import dev.tally.sql.SourceSpan;
import dev.tally.stage.BroadcastJoinOperator;
import dev.tally.stage.SemiJoinOperator;
import dev.tally.type.LogicalType;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// An equi-join. The right rows are stored first; if their hash table fits in memory, the left rows probe it as they
/// stream, and otherwise both sides are partitioned. If the left input is much the smaller, it is hashed instead.
///
/// @param rightFilter right rows that fail it match nothing, but a left row with their key is not counted as dropped
/// @param leftOrder the order of the left rows
/// @param rightOrder the order of a left row's matches
/// @param leftRowCount if the left rows are groups, the column with their row counts
public record JoinNode(
        int id,
        JoinType type,
        PlanNode left,
        PlanNode right,
        List<Expr> leftKeys,
        List<Expr> rightKeys,
        Expr rightFilter,
        List<SortKey> leftOrder,
        List<SortKey> rightOrder,
        Expr.@Nullable ColumnReference leftRowCount,
        String description)
        implements PlanNode {
    public static final Expr TRUE = new Expr.Literal(LogicalType.BOOLEAN, "true", SourceSpan.of("true"));

    /// Hashing the left input loses its order, so it pays only if the right input is this many times as large.
    private static final int MIN_REVERSAL_RATIO = 3;

    /// A right input of up to this fraction of the broadcast limit is hashed, however small the left input is.
    private static final int SMALL_INPUT_DIVISOR = 32;

    @Override
    public List<PlanNode> getSources() {
        return List.of(left, right);
    }

    @Override
    public String describe() {
        return type.name().charAt(0) + type.name().substring(1).toLowerCase(Locale.ROOT) + " join " + description;
    }

    /// Returns this join with `groups` of its left rows, which have no order, in place of those rows.
    JoinNode withGroupedLeft(PlanNode groups, List<Expr> groupKeys, Expr.ColumnReference rowCount) {
        return new JoinNode(
                id,
                type,
                groups,
                right,
                groupKeys,
                rightKeys,
                rightFilter,
                List.of(),
                rightOrder,
                rowCount,
                description);
    }

    @Override
    public PipelineBuilder buildPipeline(Fragmenter fragmenter, ColumnSet required) {
        if (!shouldHashLeft(fragmenter)) {
            ColumnSet leftRequired = leftRowCount == null ? required : required.with(List.of(leftRowCount));
            return joinByHashingRight(fragmenter, required, () -> buildLeft(fragmenter, leftRequired, List.of()));
        }
        JoinInput.Measured measured = buildLeft(fragmenter, required, leftOrder).measure(fragmenter, leftOrder);

        return measured.tableBytes() <= fragmenter.getBroadcastBytes()
                ? joinByHashingLeft(fragmenter, required, measured)
                : joinByHashingRight(fragmenter, required, measured::input);
    }

    private boolean shouldHashLeft(Fragmenter fragmenter) {
        long leftBytes = left.estimateInputBytes(fragmenter);
        long rightBytes = right.estimateInputBytes(fragmenter);
        long limit = fragmenter.getBroadcastBytes();
        // The left rows that other joins keep are known only where one process reads all right rows.
        return (type == JoinType.INNER || fragmenter.getScheduler().isSingleProcess())
                && !leftOrder.isEmpty()
                && leftBytes >= 0
                && leftBytes <= limit
                && rightBytes > Math.max(limit / SMALL_INPUT_DIVISOR, MIN_REVERSAL_RATIO * leftBytes);
    }

    private JoinInput buildLeft(Fragmenter fragmenter, ColumnSet required, List<SortKey> order) {
        return JoinInput.of(
                left.buildPipeline(fragmenter, required.with(leftKeys).withKeys(order)),
                leftKeys,
                required,
                true,
                fragmenter);
    }

    private JoinInput buildRight(Fragmenter fragmenter, ColumnSet required, List<SortKey> order) {
        ColumnSet output = type.addsColumns() ? required : ColumnSet.EMPTY;
        PipelineBuilder pipeline = right.buildPipeline(
                fragmenter, output.with(rightKeys).with(List.of(rightFilter)).withKeys(order));
        return type.addsColumns()
                ? JoinInput.of(pipeline, rightKeys, required, false, fragmenter)
                : new JoinInput(pipeline, rightKeys, List.of());
    }

    private PipelineBuilder joinByHashingRight(
            Fragmenter fragmenter, ColumnSet required, Supplier<JoinInput> leftInput) {
        boolean preservesRightOrder = type.addsColumns()
                && required.containsAny(ColumnSet.EMPTY.withKeys(rightOrder).getColumns());
        List<SortKey> matchOrder = preservesRightOrder ? rightOrder : List.of();
        JoinInput build = buildRight(fragmenter, required, matchOrder);
        // A full join is always partitioned, so its left rows, whose size is not known yet, need partitions too.
        int partitionCount = fragmenter
                .getScheduler()
                .choosePartitionCount(
                        type == JoinType.FULL ? -1 : build.pipeline().getInputBytes());
        HashPartitioning hashing =
                new HashPartitioning(ThreadLocalRandom.current().nextLong(), partitionCount, true);
        long buildBytes = build.pipeline().getInputBytes();
        boolean isSmall = buildBytes >= 0 && buildBytes <= fragmenter.getBroadcastBytes() / SMALL_INPUT_DIVISOR;
        KeyRouting routing = type.addsColumns() || isSmall ? KeyRouting.BY_HASH : KeyRouting.DISTINCT;
        Fragmenter.StoredRows stored = fragmenter.store(
                build.pipeline(), hashing, routing, rightKeys, matchOrder, build.createPayload(rightFilter));

        JoinInput probe = leftInput.get();
        PipelineBuilder pipeline = probe.pipeline();
        JoinSpec spec = new JoinSpec(
                id,
                type,
                probe.getTypes(),
                build.getTypes(),
                preservesRightOrder,
                leftRowCount == null ? -1 : probe.findChannel(leftRowCount),
                SkewedKeys.NONE);
        // Unmatched right rows are known only where one task sees every left row that could match them.
        if (type != JoinType.FULL
                && pipeline.tryReserveBroadcast(JoinInput.estimateTableBytes(stored), fragmenter.getBroadcastBytes())) {
            List<Expr> keys = pipeline.bind(probe.keys());
            List<Expr> columns = pipeline.bind(probe.columns());
            if (isFilter(columns)) {
                pipeline.addSemiJoin(new SemiJoinOperator(spec, stored.id(), hashing.seed(), keys));
                return pipeline;
            }
            pipeline.addTransform(downstream -> new BroadcastJoinOperator(
                    spec, stored.id(), hashing.seed(), keys, TRUE, columns, false, downstream));
            pipeline.setOrder(
                    pipeline.getOrder() == null ? null : SortKey.concatenate(pipeline.getOrder(), matchOrder));
        } else {
            probe = new JoinPartitioner(fragmenter, hashing, build, stored).addJoin(spec, probe);
        }
        defineOutput(probe, build);
        if (type.addsColumns()) {
            probe.pipeline().getOrigins().addAll(build.pipeline().getOrigins());
        }
        return probe.pipeline();
    }

    /// Whether dropping rows has the effect of the join, which also evaluates `leftColumns` for the rows that it drops.
    private boolean isFilter(List<Expr> leftColumns) {
        return !type.addsColumns()
                && leftRowCount == null
                && leftColumns.stream().noneMatch(column -> ColumnValidator.canFail(column) || isTypedDate(column));
    }

    /// A columnar file may store a date that is out of range.
    private static boolean isTypedDate(Expr column) {
        return column instanceof Expr.ColumnReference reference
                && reference.type().isDate();
    }

    private PipelineBuilder joinByHashingLeft(Fragmenter fragmenter, ColumnSet required, JoinInput.Measured measured) {
        JoinInput build = measured.input();
        Fragmenter.StoredRows stored = fragmenter.store(
                build.pipeline(),
                HashPartitioning.ONE_PARTITION,
                KeyRouting.BY_HASH,
                build.keys(),
                leftOrder,
                build.createPayload(TRUE));
        JoinInput probe = buildRight(fragmenter, required, List.of());
        PipelineBuilder pipeline = probe.pipeline();
        pipeline.reserveBroadcast(measured.tableBytes());
        // Sorting the build rows gives each the same index in every task.
        JoinSpec spec = new JoinSpec(id, type, probe.getTypes(), build.getTypes(), true, -1, SkewedKeys.NONE);
        List<Expr> keys = pipeline.bind(rightKeys);
        List<Expr> columns = pipeline.bind(probe.columns());
        Expr filter = pipeline.bind(rightFilter);
        pipeline.addTransform(downstream -> new BroadcastJoinOperator(
                spec, stored.id(), ThreadLocalRandom.current().nextLong(), keys, filter, columns, true, downstream));
        pipeline.setOrder(null);
        defineOutput(probe, build);
        if (!type.addsColumns()) {
            pipeline.getOrigins().clear();
        }
        pipeline.getOrigins().addAll(0, build.pipeline().getOrigins());
        return pipeline;
    }

    private static void defineOutput(JoinInput probe, JoinInput build) {
        probe.pipeline().defineChannels(probe.columns(), 0);
        probe.pipeline().defineChannels(build.columns(), probe.columns().size());
    }
}
