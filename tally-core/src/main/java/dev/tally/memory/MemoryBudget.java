package dev.tally.memory;

import dev.tally.Settings;

/// Divides a job's memory. The page store uses up to 45%. The rest is per-thread working memory: partition buffers, and
/// either an aggregation table or a sort range.
public record MemoryBudget(int threads, long memory) {
    /// The approximate memory per thread for chunks, vectors and one sort range.
    private static final long MIN_BYTES_PER_THREAD = 8 << 20;

    static final int PAGE_STORE_PERCENT = 45;

    /// With more partitions, a thread's buffers exceed its share of the last-level cache.
    private static final int MAX_FAN_OUT = 1024;

    public static MemoryBudget of(Settings settings) {
        long memory = Math.min(settings.memory(), Runtime.getRuntime().maxMemory());
        return new MemoryBudget((int) Math.min(settings.threads(), Math.max(4, memory / MIN_BYTES_PER_THREAD)), memory);
    }

    /// Returns the budget for one of `consumerCount` concurrent consumers.
    public MemoryBudget divide(int consumerCount) {
        return new MemoryBudget(threads, memory / consumerCount);
    }

    /// Returns the block size, which is large enough for near-sequential disk throughput.
    public int getBlockBytes() {
        return Math.clamp(Long.highestOneBit(memory / 5 / 256), 256, 32 << 10);
    }

    /// Returns the total of all threads' partition buffers, hash tables and sort ranges.
    long getOperatorBytes() {
        return memory - getPageStoreBytes();
    }

    /// Returns the limit for the buffers of one thread's partitioned writer.
    public long getWriteBufferBytes() {
        return memory / 8 / threads;
    }

    public long getPageStoreBytes() {
        return memory / 100 * PAGE_STORE_PERCENT;
    }

    /// Returns the part of the operators' memory that a scan may use for long rows and row groups.
    public long getScanBufferBytes() {
        return memory / 8;
    }

    /// Returns the maximum length of a row that needs no reservation of its own.
    public long getShortRowBytes() {
        return Math.max(256 << 10, memory / 64 / threads);
    }

    /// Returns the maximum number of concurrently written partitions, a power of two. Each has an open page and a
    /// small buffer per thread.
    public int getFanOut() {
        return Math.clamp(Long.highestOneBit(memory / 5 / (getBlockBytes() + threads * 1024L)), 4, MAX_FAN_OUT);
    }

    /// Returns the limit for one thread's aggregation tables. Resizing a table temporarily doubles it.
    public long getHashTableBytes() {
        return Math.min(memory / 8 / threads, 256 << 20);
    }

    /// Returns the maximum partition size for in-memory quantile selection, whose arrays use up to eight times as much.
    public long getSelectionBytes() {
        return Math.min(memory / 32 / threads, 512 << 20);
    }

    /// Returns the maximum range size for an in-memory sort. Its index and output use twice as much in addition.
    public long getSortRangeBytes() {
        return Math.min(memory / 12 / threads, 32 << 20);
    }
}
