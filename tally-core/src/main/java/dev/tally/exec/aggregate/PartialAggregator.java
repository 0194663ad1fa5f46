package dev.tally.exec.aggregate;

import dev.tally.util.FastPath;
import dev.tally.util.FastPathBackoff;
import dev.tally.vector.BytesVector;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;

/// Adaptive partial aggregation of one thread's rows before the exchange.
///
/// The table grows only while it fits in the core's private caches, because a cache miss costs as much as exchanging
/// the row. A full table still merges rows with existing keys, which are likely the frequent ones, and passes the
/// others through. When the hit rate drops, the table is flushed and refilled: immediately if keys repeated while it
/// filled, as in clustered input, and otherwise after a backoff.
final class PartialAggregator implements PartialStateConsumer {
    private static final long MAX_CACHED_BYTES = 1280 << 10;

    /// Each lookup also touches a cache line of slots, so many small groups fill the cache sooner than their size
    /// suggests.
    private static final int MAX_CACHED_GROUPS = 14_000;

    /// A row whose entry is found by array index costs less than its key's encoding and exchange, as long as the table
    /// stays in the shared cache.
    private static final long MAX_INDEXED_BYTES = 12 << 20;

    /// A table past the cache is worthwhile if it merges this many rows for each group.
    private static final int MIN_ROWS_PER_INDEXED_GROUP = 8;

    /// Lookups are worthwhile while at least one in this many is a hit.
    private static final int MAX_LOOKUPS_PER_HIT = 3;

    /// The backoff bypasses this multiple of `fillRowCount` rows.
    private static final int BACKOFF_FACTOR = 64;

    private final AggregationHashTable table;
    private final FastPathBackoff backoff = new FastPathBackoff(FastPath.PARTIAL_AGGREGATION);
    private final long maxBytes;
    private final PartialStateConsumer target;

    /// The number of rows that filled the table.
    private long fillRowCount;

    /// The numbers of lookups and misses since the hit rate was last checked.
    private long lookupCount;

    private long missCount;

    private boolean full;
    private boolean mayExceedCache = true;
    private int flushCount;

    PartialAggregator(AggregationHashTable table, long maxBytes, PartialStateConsumer target) {
        this.table = table;
        this.maxBytes = maxBytes;
        this.target = target;
    }

    @Override
    public void accept(BytesVector keys, Vector[] values, SelectionVector rows) {
        if (!backoff.shouldTryFastPath(rows.count)) {
            target.accept(keys, values, rows);
        } else if (full) {
            SelectionVector missedRows = table.mergeExisting(keys, values, rows);
            if (missedRows.count > 0) {
                target.accept(keys, values, missedRows);
            }
            checkHitRate(rows.count, missedRows.count);
        } else {
            mergeStates(values, rows, table.findEntries(keys, rows), false);
        }
    }

    /// Whether the table takes every key.
    boolean isFilling() {
        return !full && backoff.isActive(0);
    }

    /// Each flush invalidates the table's entries.
    int getFlushCount() {
        return flushCount;
    }

    /// See [AggregationHashTable#findEntries]. It requires [#isFilling].
    int[] findEntries(BytesVector keys, SelectionVector rows) {
        return table.findEntries(keys, rows);
    }

    /// See [AggregationHashTable#mergeStates]. It requires [#isFilling].
    void mergeAtCachedEntries(Vector[] values, SelectionVector rows, int[] entries) {
        mergeStates(values, rows, entries, mayExceedCache);
        if (full && mayExceedCache) {
            mayExceedCache = fillRowCount >= (long) MIN_ROWS_PER_INDEXED_GROUP * table.size();
            flush();
        }
    }

    private void mergeStates(Vector[] values, SelectionVector rows, int[] entries, boolean exceedsCache) {
        table.mergeStates(values, rows, entries);
        fillRowCount += rows.count;
        full = (!exceedsCache && table.size() > MAX_CACHED_GROUPS)
                || table.getRetainedBytes()
                        > Math.min(exceedsCache ? MAX_INDEXED_BYTES : MAX_CACHED_BYTES, maxBytes / 2);
    }

    private void checkHitRate(int rowCount, int batchMissCount) {
        lookupCount += rowCount;
        missCount += batchMissCount;
        // States that contain text or big decimals keep growing.
        if (table.getRetainedBytes() > maxBytes) {
            flush();
        } else if (lookupCount >= table.size() / 4) {
            if ((lookupCount - missCount) * MAX_LOOKUPS_PER_HIT < lookupCount) {
                boolean keysRepeated = (fillRowCount - table.size()) * MAX_LOOKUPS_PER_HIT >= fillRowCount;
                backoff.suspend(keysRepeated ? 0 : fillRowCount * BACKOFF_FACTOR);
                flush();
            }
            lookupCount = missCount = 0;
        }
    }

    void flush() {
        table.drainTo(target);
        flushCount++;
        fillRowCount = lookupCount = missCount = 0;
        full = false;
    }
}
