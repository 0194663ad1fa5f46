package dev.tally.codegen;

import dev.tally.exec.ExecutionContext;
import dev.tally.exec.join.SemiJoinFilter;
import dev.tally.expression.ExpressionCompiler;
import dev.tally.format.text.RegularRecords;
import dev.tally.sql.Expr;
import dev.tally.util.DontInline;
import dev.tally.vector.SelectionVector;
import java.util.List;

/// Runs one thread's instance of a [CompiledLoop] over the records of chunks, and defers the others.
final class LoopRunner {
    /// The rate of deferred rows is checked after this many rows.
    private static final int WINDOW_ROWS = 1 << 14;

    /// The loop is worthwhile while at most one in this many rows is deferred.
    private static final int MIN_ROWS_PER_DEFERRED = 4;

    final CompiledLoop compiled;

    private final FusedLoop loop;
    private final SemiJoinProbe[] probes;
    private final BlockConsumer consumer;
    private final ExpressionCompiler compiler;
    private final int capacity;
    private final RowBlock block;
    private RegularRecords records;

    /// The records since the last check, and the deferred ones among them that no cache was still learning from.
    private int windowRowCount;

    private int windowDeferredCount;
    private boolean defersMany;
    private boolean hasDeferredCompleteRow;

    /// @param maxBytes the limit for the hash tables and buffers
    LoopRunner(
            CompiledLoop compiled,
            RegularRecords records,
            ExpressionCompiler compiler,
            List<SemiJoinFilter> joins,
            LoopTarget target,
            ExecutionContext context,
            long maxBytes) {
        this.compiled = compiled;
        this.records = records;
        capacity = compiler.getCapacity();
        block = new RowBlock(compiled.rowLayout.getWordCount());
        loop = compiled.createInstance();
        List<LookupCache.Spec> lookups = compiled.plan.lookups();
        loop.caches = new LookupCache[lookups.size()];
        for (int index = 0; index < lookups.size(); index++) {
            loop.caches[index] = new LookupCache(
                    lookups.get(index), compiler, compiled.plan.dictionary(), maxBytes / 4 / lookups.size());
        }
        probes = new SemiJoinProbe[joins.size()];
        loop.joinResults = new int[probes.length][];
        for (int index = 0; index < probes.length; index++) {
            probes[index] = new SemiJoinProbe(joins.get(index));
            loop.joinResults[index] = probes[index].results;
        }
        this.compiler = compiler;
        loop.sets = compiled.plan.sets().toArray(loop.sets);
        loop.extraScales = new long[records.getStride()];
        consumer = target.createConsumer(compiled, loop, records, compiler, context, maxBytes / 4 * 3);
    }

    /// Consumes records until the chunk ends or the deferred ones must be processed, and returns how many it did not
    /// defer.
    int run(RegularRecords chunkRecords) {
        records = chunkRecords;
        loop.chunkPosition = records.getChunkPosition();
        for (LookupCache cache : loop.caches) {
            cache.discardPending();
        }
        if (!consumer.acceptsChunk(records)) {
            return 0;
        }
        allowMissingNumbers();
        int blockSize = Math.min(RowBlock.CAPACITY, capacity);
        int maxDeferredCount = consumer.isOrdered() ? 0 : capacity - blockSize;
        int first = records.getNextRecord();
        int recordCount = records.getRecordCount();
        int learningCount = 0;
        // A new value is cached before the next block, because sorted input repeats it at once.
        for (int next = first;
                learningCount == 0 && next < recordCount && records.getDeferredCount() <= maxDeferredCount;
                next = records.getNextRecord()) {
            int count = records.findIrregularRecord(next, Math.min(recordCount, next + blockSize)) - next;
            if (count == 0) {
                records.defer(next);
                records.advance(1);
            } else {
                learningCount = processBlock(next, count);
                records.advance(count);
            }
        }
        int rowCount = records.getNextRecord() - first;
        windowRowCount += rowCount;
        windowDeferredCount += records.getDeferredCount() - learningCount;
        if (windowRowCount >= WINDOW_ROWS) {
            defersMany = windowDeferredCount * MIN_ROWS_PER_DEFERRED > windowRowCount;
            windowRowCount = windowDeferredCount = 0;
        }
        return rowCount - records.getDeferredCount();
    }

    /// The vectorized `number` reports that a column has missing values, so they are deferred until it has.
    private void allowMissingNumbers() {
        List<Expr.ColumnReference> columns = compiled.plan.nullableColumns();
        for (int index = 0; hasDeferredCompleteRow && index < columns.size(); index++) {
            if ((loop.nullableColumnMask >>> index & 1) == 0
                    && (compiler.getWarningCollector()
                                    .hasNullNumber(columns.get(index).label())
                            || !compiler.hasCompiled(Expr.createCall("number", columns.get(index))))) {
                loop.nullableColumnMask |= 1L << index;
            }
        }
    }

    /// Returns the number of records that were deferred only for the loop to learn from them.
    @DontInline
    private int processBlock(int first, int count) {
        for (SemiJoinProbe probe : probes) {
            probe.probe(records, first, count);
        }
        int wordCount = loop.scan(
                records.getBytes(),
                records.getFieldEnds(),
                records.getRecordStarts(),
                records.getFirstField(first),
                first,
                count,
                block.words);
        // The vectorized path records facts, such as that a column has numbers, so it must see one complete row.
        if (!hasDeferredCompleteRow && wordCount > 0) {
            hasDeferredCompleteRow = true;
            collectDeferrals(first, count, true);
            return count;
        }
        block.rowCount = wordCount / block.rowWordCount;
        if ((loop.hasDeferrals && consumer.isOrdered()) || !consumer.tryAdd(block, records, first, count)) {
            return collectDeferrals(first, count, true) > 0 ? count : 0;
        }
        return loop.hasDeferrals ? collectDeferrals(first, count, false) : 0;
    }

    /// Defers the marked records, or all, and returns how many of them a cache will learn from.
    private int collectDeferrals(int first, int count, boolean defersAll) {
        int[] deferrals = loop.deferrals;
        int pendingCount = 0;
        for (int index = 0; index < count; index++) {
            if (deferrals[index] != 0 || defersAll) {
                records.defer(first + index);
                pendingCount +=
                        deferrals[index] > 0 && loop.caches[deferrals[index] - 1].addPending(first + index) ? 1 : 0;
                deferrals[index] = 0;
            }
        }
        loop.hasDeferrals = false;
        return pendingCount;
    }

    /// Caches results from `batchRows`, which the vectorized pipeline has just processed.
    void populateCaches(SelectionVector batchRows) {
        for (LookupCache cache : loop.caches) {
            cache.populate(batchRows, records);
        }
    }

    /// Whether the sample no longer describes the input.
    boolean defersMany() {
        return defersMany;
    }

    /// Whether there are so many distinct values that another sample would not help.
    boolean hasTooManyValues() {
        for (LookupCache cache : loop.caches) {
            if (defersMany && cache.isFull()) {
                return true;
            }
        }
        return !consumer.isEffective();
    }

    void finish() {
        consumer.finish();
    }
}
