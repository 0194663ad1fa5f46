package dev.tally.memory;

import dev.tally.RunException;
import dev.tally.util.Limits;
import java.util.function.IntToLongFunction;
import java.util.function.Supplier;

/// The bytes that one run may hold. Workers reserve their buffers before they start, and the page store reserves
/// each slab and spills when it is refused. Thread-safe.
public final class MemoryPool {
    /// Fixed-size buffers up to this total are part of the process's overhead, so small budgets still run in parallel.
    private static final long OVERHEAD_BYTES = 16 << 20;
    /// The heap that the JVM and the job's plan need beside the reservations.
    private static final long BASE_HEAP_BYTES = 8 << 20;
    /// The heap that the launcher provides beyond `--memory`, less a margin for the collector.
    private static final long HEAP_MARGIN_BYTES = 24 << 20;

    /// A record can contain its row as both key and payload, and is copied to the exchange and to the sorter.
    public static final int MAX_ROW_COPIES = 9;

    /// Includes the spare capacity of growing buffers, and batches of two rows. Hints use it, so that they suffice.
    private static final int WORST_CASE_ROW_COPIES = 16;

    private final long capacity;
    private long reservedBytes;

    /// The part of `reservedBytes` that the page store holds, which is never released.
    private long pageBytes;

    /// The length of the longest row that was passed to [#recordRow], and its file.
    private long maxRowBytes;

    private String longestRowFileName = "";

    /// The memory of one group of workers.
    ///
    /// @param budget the granted thread count, and the memory that their tables and sort ranges share
    public record Reservation(MemoryPool pool, long bytes, MemoryBudget budget) implements AutoCloseable {
        @Override
        public void close() {
            pool.release(bytes);
        }
    }

    public MemoryPool(long memory) {
        capacity = memory + OVERHEAD_BYTES;
    }

    /// Reserves `bytes` for the page store if they are available, and returns whether they were.
    synchronized boolean tryReservePages(long bytes) {
        // Every later stage needs room for the longest row too.
        boolean isAvailable = hasAvailable(bytes) && pageBytes + bytes + maxRowBytes * MAX_ROW_COPIES <= capacity;
        if (isAvailable) {
            reservedBytes += bytes;
            pageBytes += bytes;
        }
        return isAvailable;
    }

    synchronized boolean hasAvailable(long bytes) {
        return reservedBytes + bytes <= capacity;
    }

    /// Reserves `bytes` even if they exceed the capacity.
    synchronized void forceReserve(long bytes) {
        reservedBytes += bytes;
    }

    synchronized void release(long bytes) {
        reservedBytes -= bytes;
    }

    /// Reserves memory for as many of `requested`'s threads as fit, and for at least one.
    ///
    /// @param bufferBytes maps a thread count to the size of the buffers that cannot spill
    public synchronized Reservation reserveWorkers(MemoryBudget requested, IntToLongFunction bufferBytes) {
        long memory = requested.memory();
        long maxBufferBytes = Math.min(memory / 2 + OVERHEAD_BYTES, capacity - reservedBytes - memory / 8);
        int threadCount = requested.threads();
        while (threadCount > 1 && bufferBytes.applyAsLong(threadCount) > maxBufferBytes) {
            threadCount--;
        }
        long grantedBytes = bufferBytes.applyAsLong(threadCount);
        MemoryBudget granted = new MemoryBudget(
                threadCount, Math.clamp(memory + OVERHEAD_BYTES - grantedBytes, Math.ceilDiv(memory, 4), memory));
        long bytes = grantedBytes + granted.getOperatorBytes();
        reservedBytes += bytes;
        return new Reservation(this, bytes, granted);
    }

    /// Returns `budget` with no more threads than can each hold the longest row that has been read.
    public synchronized MemoryBudget limitThreads(MemoryBudget budget) {
        long threadCount = (budget.memory() / 2 + OVERHEAD_BYTES) / Math.max(1, maxRowBytes * MAX_ROW_COPIES);
        return new MemoryBudget(Math.clamp(threadCount, 1, budget.threads()), budget.memory());
    }

    /// Records a row of at least `rowBytes`, for which the page store then leaves room.
    public synchronized void recordRow(long rowBytes, String fileName) {
        if (rowBytes > maxRowBytes) {
            maxRowBytes = rowBytes;
            longestRowFileName = fileName;
        }
    }

    /// Like [#recordRow], and fails unless `copyCount` copies of the row fit beside the page store.
    public synchronized void admitRow(long rowBytes, int copyCount, String fileName) {
        recordRow(rowBytes, fileName);
        if (!canHold(pageBytes + rowBytes * copyCount)) {
            throw createLongRowError();
        }
    }

    /// Fails with the size that is needed if a long row can explain an `OutOfMemoryError`.
    public synchronized void checkLongRowCause() {
        if (!canHold(capacity + maxRowBytes * WORST_CASE_ROW_COPIES) && maxRowBytes > 0) {
            throw createLongRowError();
        }
    }

    /// The rest of the input is unread, so the hint is for the longest row that is allowed, beside a full page store.
    private RunException createLongRowError() {
        long rowBytes = (long) Limits.MAX_ROW_BYTES * WORST_CASE_ROW_COPIES;
        return createBudgetError(
                "a row of " + (maxRowBytes >> 10) + " KiB or more in " + longestRowFileName,
                (rowBytes - HEAP_MARGIN_BYTES) * 100 / (100 - MemoryBudget.PAGE_STORE_PERCENT));
    }

    /// Returns whether the pool, or else the JVM's heap, can hold `requiredBytes` that cannot spill.
    private boolean canHold(long requiredBytes) {
        return requiredBytes <= Math.max(capacity, Runtime.getRuntime().maxMemory() - BASE_HEAP_BYTES);
    }

    /// Fails unless `requiredBytes` that cannot spill fit in the pool or in the JVM's heap. It is an estimate, so the
    /// hint adds a quarter.
    ///
    /// @param purpose describes what needs the memory
    public synchronized void checkFits(long requiredBytes, Supplier<String> purpose) {
        if (!canHold(requiredBytes)) {
            throw createBudgetError(
                    purpose.get(),
                    Math.max(
                                    requiredBytes + requiredBytes / 4,
                                    requiredBytes + maxRowBytes * (WORST_CASE_ROW_COPIES - MAX_ROW_COPIES))
                            - HEAP_MARGIN_BYTES);
        }
    }

    private RunException createBudgetError(String purpose, long sufficientBytes) {
        return new RunException(
                "the memory budget of " + ((capacity - OVERHEAD_BYTES) >> 20) + " MiB is too small for " + purpose,
                "Use --memory " + Math.ceilDiv(Math.max(sufficientBytes, capacity + capacity / 2), 1 << 20)
                        + "m or more.");
    }
}
