package dev.tally.exec.scan;

import dev.tally.exec.ExecutionContext;
import dev.tally.memory.MemoryArbiter;
import dev.tally.memory.MemoryPool;

/// Reserves memory for one scan thread while it holds a row that exceeds every thread's buffers.
final class LongRowReservation {
    private final MemoryPool pool;
    private final MemoryArbiter.Lease lease;
    private final long maxUnreservedBytes;
    private final int rowCopyCount;
    private int splitIndex;
    private String fileName = "";

    /// @param rowCopyCount the number of copies of a row that the pipeline holds
    LongRowReservation(ExecutionContext resources, MemoryArbiter.Lease lease, int rowCopyCount) {
        this.lease = lease;
        this.rowCopyCount = rowCopyCount;
        pool = resources.pool();
        maxUnreservedBytes = resources.budget().getShortRowBytes();
    }

    void startSplit(int newSplitIndex, String newFileName) {
        splitIndex = newSplitIndex;
        fileName = newFileName;
    }

    /// Waits for the memory for a row of at least `rowBytes` in the chunk `chunkIndex`, or fails if it can never fit.
    void reserve(long chunkIndex, int rowBytes) {
        if (rowBytes > maxUnreservedBytes) {
            pool.admitRow(rowBytes, rowCopyCount, fileName);
            lease.reserve((long) rowBytes * rowCopyCount, splitIndex, chunkIndex);
        }
    }

    /// Keeps the reservation for a row that continues in a later chunk of the split.
    void retain() {
        lease.reserve(0, splitIndex, Long.MAX_VALUE);
    }
}
