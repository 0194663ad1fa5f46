package dev.tally.planner.tree;

import dev.tally.JoinType;
import dev.tally.exchange.BlockSink;
import dev.tally.exec.aggregate.HashPartitioning;
import dev.tally.exec.join.FrequentKeySketch;
import dev.tally.exec.join.KeyRouting;
import dev.tally.exec.output.OutputOptions;
import dev.tally.exec.output.OutputSchema;
import dev.tally.exec.output.OutputWriter;
import dev.tally.exec.scan.InputDescriptor;
import dev.tally.exec.scan.SourceFile;
import dev.tally.expression.SortKey;
import dev.tally.format.io.FormattedValue;
import dev.tally.sql.Expr;
import dev.tally.stage.RunStatistics;
import dev.tally.stage.Scheduler;
import dev.tally.stage.StageChain;
import dev.tally.stage.StoreOperator;
import dev.tally.stage.StoredExchange;
import dev.tally.stage.StoringOperator;
import dev.tally.type.ValueFormat;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/// Cuts a plan into chains of stages, and has a [Scheduler] run them.
///
/// A chain that stores rows runs as soon as it is complete, so the nodes above it can choose by its actual
/// size.
public final class Fragmenter {
    /// Rows that a chain has stored.
    record StoredRows(int id, StoredExchange size) {}

    private static final long MIN_SAMPLED_BYTES = 64 << 20;

    private final Scheduler scheduler;
    private final List<InputDescriptor> tables;
    private final RunStatistics statistics;
    /// By spool id. They outlast a plan, because the job is planned again once a pivot's columns are known.
    private final Map<Integer, StoredRows> spools = new HashMap<>();

    private ColumnAllocator allocator = new ColumnAllocator(ValueFormat.CANONICAL, true);
    private Set<Integer> aggregatedTables = Set.of();
    private int nextStoredId;

    /// Creates a fragmenter whose `scheduler` adds each chain's observations to `statistics`.
    public Fragmenter(Scheduler scheduler, List<InputDescriptor> tables, RunStatistics statistics) {
        this.statistics = statistics;
        this.scheduler = scheduler;
        this.tables = tables;
    }

    /// Runs the plan, and writes the job's result.
    public void writeResult(OutputNode root, ColumnAllocator allocator, OutputSchema schema) {
        startPlan(root, allocator);
        scheduler.writeResult(root.buildChain(this, schema.options()), schema);
    }

    /// Runs a plan of a few rows, and returns them as they print.
    public List<List<FormattedValue>> collect(OutputNode root, ColumnAllocator allocator) {
        startPlan(root, allocator);
        List<List<FormattedValue>> rows = new ArrayList<>();
        OutputSchema schema = root.createSchema(OutputOptions.CALLBACK, allocator);
        scheduler.collect(root.buildChain(this, schema.options()), OutputWriter.of(schema, rows::add));
        return rows;
    }

    private void startPlan(OutputNode root, ColumnAllocator allocator) {
        this.allocator = allocator;
        aggregatedTables = new HashSet<>();
        findAggregatedTables(root.source(), false);
    }

    /// Finds the tables in which a row of totals would be counted twice. A join by key matches no such row.
    private void findAggregatedTables(PlanNode node, boolean isAggregated) {
        if (node instanceof ScanNode scan && isAggregated) {
            aggregatedTables.add(scan.tableId());
        } else if (node instanceof JoinNode join) {
            findAggregatedTables(
                    join.left(), isAggregated && join.type() != JoinType.INNER && join.type() != JoinType.SEMI);
            findAggregatedTables(join.right(), isAggregated && join.type() == JoinType.FULL);
        } else {
            for (PlanNode source : node.getSources()) {
                findAggregatedTables(source, isAggregated || node.aggregatesRows());
            }
        }
    }

    boolean isAggregated(int tableId) {
        return aggregatedTables.contains(tableId);
    }

    /// Whether `column` is scanned below `node`, and `condition` holds for each file and the column's index in the
    /// table.
    boolean isField(Expr.ColumnReference column, PlanNode node, BiPredicate<SourceFile, Integer> condition) {
        if (node instanceof ScanNode scan && !scan.columns().isEmpty()) {
            int index = column.index() - scan.columns().getFirst().index();
            return index >= 0
                    && index < scan.columns().size()
                    && tables.get(scan.tableId()).files().stream().allMatch(source -> condition.test(source, index));
        }
        return node.getSources().stream().anyMatch(source -> isField(column, source, condition));
    }

    boolean skipsBadRows(int tableId) {
        return tables.get(tableId).skipBadRows();
    }

    boolean isColumnar(int tableId) {
        for (SourceFile file : tables.get(tableId).files()) {
            if (file.isColumnar()) {
                return true;
            }
        }
        return false;
    }

    ColumnAllocator getAllocator() {
        return allocator;
    }

    /// The limit for the estimated size of the join tables of one stage. A table's entries are in one array.
    long getBroadcastBytes() {
        return Math.min(scheduler.getBroadcastBytes(), Integer.MAX_VALUE);
    }

    Scheduler getScheduler() {
        return scheduler;
    }

    /// Returns -1 if the size is unknown.
    long getTableBytes(int tableId) {
        InputDescriptor table = tables.get(tableId);
        return table.getStoredBytes(table.createSplits());
    }

    int getPositionBytes(int tableId) {
        return tables.get(tableId).positionBytes();
    }

    /// Runs `pipeline`, and stores the values of `expressions`.
    StoredRows store(PipelineBuilder pipeline, List<? extends Expr> expressions) {
        return store(pipeline, HashPartitioning.ONE_PARTITION, KeyRouting.BY_HASH, List.of(), List.of(), expressions);
    }

    /// The arguments are those of a [StoreOperator], over column ids.
    StoredRows store(
            PipelineBuilder pipeline,
            HashPartitioning hashing,
            KeyRouting routing,
            List<Expr> joinKeys,
            List<SortKey> order,
            List<? extends Expr> expressions) {
        return store(
                pipeline,
                id -> new StoreOperator(
                        id,
                        hashing,
                        routing,
                        pipeline.bind(joinKeys),
                        pipeline.bindKeys(order),
                        pipeline.bind(expressions)));
    }

    FrequentKeySketch getFrequentKeys(StoredRows stored) {
        return statistics.getFrequentKeys(stored.id());
    }

    /// Runs `pipeline` into the operator that `createOperator` returns for a new id.
    StoredRows store(PipelineBuilder pipeline, IntFunction<StoringOperator> createOperator) {
        int id = nextStoredId++;
        return new StoredRows(id, scheduler.store(pipeline.finish(createOperator.apply(id), allocator)));
    }

    /// Like [#store(PipelineBuilder, List)], but see [Scheduler#tryStore].
    @Nullable
    StoredRows tryStore(PipelineBuilder pipeline, List<? extends Expr> expressions, boolean keepsStatistics) {
        int id = nextStoredId++;
        StoredExchange size = scheduler.tryStore(
                pipeline.finish(createStore(id, pipeline, List.of(), expressions), allocator), keepsStatistics);
        return size == null ? null : new StoredRows(id, size);
    }

    /// Passes what the operator would store for a sample to `records`. See [Scheduler#sample] for the result.
    double sample(PipelineBuilder pipeline, IntFunction<StoringOperator> createOperator, BlockSink records) {
        return scheduler.sample(pipeline.finish(createOperator.apply(nextStoredId++), allocator), records);
    }

    /// For a smaller table, a sample costs more than a better plan saves.
    long getMinSampledBytes() {
        return Math.min(MIN_SAMPLED_BYTES, getBroadcastBytes());
    }

    /// Creates an operator that stores the rows of `pipeline` in one partition.
    static StoreOperator createStore(
            int storedId, PipelineBuilder pipeline, List<Expr> joinKeys, List<? extends Expr> expressions) {
        return new StoreOperator(
                storedId,
                HashPartitioning.ONE_PARTITION,
                KeyRouting.BY_HASH,
                pipeline.bind(joinKeys),
                List.of(),
                pipeline.bind(expressions));
    }

    StoredRows storeOnce(SpoolNode spool) {
        StoredRows stored = spools.get(spool.id());
        if (stored == null) {
            stored = store(spool.source().buildPipeline(this, ColumnSet.EMPTY.with(spool.columns())), spool.columns());
            spools.put(spool.id(), stored);
        }
        return stored;
    }

    /// Starts a pipeline that reads stored rows.
    PipelineBuilder read(List<StoredRows> stored, List<Expr.ColumnReference> storedColumns) {
        List<Integer> ids = new ArrayList<>();
        long byteCount = 0;
        for (StoredRows rows : stored) {
            ids.add(rows.id());
            byteCount += rows.size().byteCount();
        }
        PipelineBuilder pipeline = new PipelineBuilder(
                new StageChain.StoredInput(ids, PipelineBuilder.getTypes(storedColumns)), byteCount);
        pipeline.defineChannels(storedColumns, 0);
        return pipeline;
    }
}
