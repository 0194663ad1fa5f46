package dev.tally.codegen;

import dev.tally.exec.ExecutionContext;
import dev.tally.format.text.RegularRecords;
import dev.tally.util.FastPath;
import java.io.Writer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Takes one thread's rows to their groups. The first groups, which are likely the frequent ones, stay in a table that
/// fits the core's private caches. The rows of the others go to [PartitionedGroups].
final class GroupAggregator implements BlockConsumer {
    private static final long MAX_CACHED_BYTES = 1 << 20;

    /// Once the groups have outgrown the table, it shares the cache with the partitions' buffers and tables.
    private static final long MAX_SHARED_CACHE_BYTES = 256 << 10;

    /// The hit rate of a full table is checked after this many rows.
    private static final int WINDOW_ROWS = 1 << 14;

    /// Probes are worthwhile while at least one in this many is a hit.
    private static final int MAX_PROBES_PER_HIT = 3;

    /// After a window with fewer hits, this many rows bypass the table.
    private static final int BYPASS_ROWS = 64 * WINDOW_ROWS;

    /// A table that has merged this many rows for each group is worth draining and filling again.
    private static final int MIN_ROWS_PER_GROUP = 8;

    private final CompiledLoop compiled;
    private final AggregationPlan plan;
    private final AggregationLoop loop;
    private final Consumer<WordHashTable> reader;
    private final ExecutionContext context;
    private final long maxBytes;

    private WordHashTable table;
    private long maxTableBytes;

    private @Nullable PartitionedGroups partitions;
    private PartitionedGroups.@Nullable Writer partitionWriter;
    private long mergedRowCount;
    private int windowRowCount;
    private int windowHitCount;
    private int bypassRowCount;
    private boolean hasTooManyGroups;

    /// @param reader receives the groups; a [GroupReader] if the plan has quantile inputs
    GroupAggregator(
            CompiledLoop compiled,
            AggregationLoop loop,
            Consumer<WordHashTable> reader,
            ExecutionContext context,
            long maxBytes) {
        this.compiled = compiled;
        this.loop = loop;
        plan = (AggregationPlan) compiled.plan.sink();
        this.reader = reader;
        this.context = context;
        this.maxBytes = maxBytes;

        table = plan.createTable();
        maxTableBytes = Math.min(MAX_CACHED_BYTES, maxBytes / 4);
        loop.quantileLog = plan.quantileInputs().isEmpty()
                ? null
                : new QuantileLog(plan.quantileInputs(), (GroupReader) reader, maxBytes / 2);
    }

    @Override
    public boolean tryAdd(RowBlock block, RegularRecords records, int firstRecord, int recordCount) {
        if (loop.quantileLog != null) {
            addWithQuantiles(block, loop.quantileLog);
            return true;
        }
        if (bypassRowCount > 0) {
            bypassRowCount -= block.rowCount;
            loop.hashRows(block);
            getPartitionWriter().add(block, block.allRows, block.rowCount);
        } else if (table.size() == 0 || table.getSizeInBytes() < maxTableBytes) {
            loop.updateAll(block, table);
            mergedRowCount += block.rowCount;
        } else {
            loop.hashRows(block);
            block.loadCandidates(table);
            loop.checkCandidates(block, table);
            int hitCount = block.splitByCandidate();
            loop.update(block, block.hitRows, hitCount, table);
            getPartitionWriter().add(block, block.missRows, block.rowCount - hitCount);
            checkHitRate(block.rowCount, hitCount);
        }
        if (maxTableBytes > MAX_SHARED_CACHE_BYTES && table.getSizeInBytes() >= maxTableBytes) {
            maxTableBytes = MAX_SHARED_CACHE_BYTES;
            drainTable();
        } else if (mergedRowCount > AggregationLoop.MAX_ROWS / 2) {
            drainTable();
        }
        return true;
    }

    /// The log refers to the table's entries, so no row goes to the partitions.
    private void addWithQuantiles(RowBlock block, QuantileLog log) {
        log.reserve(table);
        loop.updateAll(block, table);
        log.size += block.rowCount;
        mergedRowCount += block.rowCount;
        if (table.getSizeInBytes() > maxBytes / 4 || mergedRowCount > AggregationLoop.MAX_ROWS / 2) {
            hasTooManyGroups = mergedRowCount < (long) MIN_ROWS_PER_GROUP * table.size();
            drainTable();
        }
    }

    private void checkHitRate(int rowCount, int hitCount) {
        mergedRowCount += hitCount;
        windowRowCount += rowCount;
        windowHitCount += hitCount;
        if (windowRowCount >= WINDOW_ROWS) {
            if (windowHitCount * MAX_PROBES_PER_HIT < windowRowCount) {
                if (mergedRowCount >= (long) MIN_ROWS_PER_GROUP * table.size()) {
                    drainTable();
                } else {
                    bypassRowCount = BYPASS_ROWS;
                }
            }
            windowRowCount = windowHitCount = 0;
        }
    }

    private PartitionedGroups.Writer getPartitionWriter() {
        if (partitionWriter == null) {
            FastPath.PARTITIONED_GROUPS.recordUse();
            partitions = compiled.getOrCreatePartitionedGroups(context, maxBytes / 2);
            partitionWriter =
                    partitions.new Writer(loop, plan.createTable(), compiled.rowLayout.getWordCount(), reader);
        }
        return partitionWriter;
    }

    /// Whether keys repeat often enough for aggregation before the exchange to pay.
    @Override
    public boolean isEffective() {
        if (loop.quantileLog != null) {
            return !hasTooManyGroups && loop.quantileLog.isEffective();
        }
        return partitions == null || (plan.allowsPartitions() && partitions.isEffective());
    }

    private void drainTable() {
        if (loop.quantileLog != null) {
            loop.quantileLog.flush(table);
        }
        reader.accept(table);
        table = plan.createTable();
        mergedRowCount = 0;
    }

    @Override
    public void finish() {
        if (compiled.findPartitionedGroups() != null) {
            getPartitionWriter().finish();
        }
        drainTable();
    }
}
