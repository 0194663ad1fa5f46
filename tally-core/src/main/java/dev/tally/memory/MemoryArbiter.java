package dev.tally.memory;

import dev.tally.CancelledException;
import java.util.ArrayList;
import java.util.List;

/// Grants the threads of one scan the memory for buffers whose size is known only once they are read, such as long
/// rows and row groups. A request that does not fit waits for other leases. The oldest lease never waits, and neither
/// does a chunk that it is sequenced after, so the scan cannot deadlock. Thread-safe.
public final class MemoryArbiter {
    private final MemoryPool pool;

    /// The total that is granted even if the page store has exhausted the pool.
    private final long guaranteedBytes;

    private final boolean isOrdered;

    /// The leases that hold memory, oldest first.
    private final List<Lease> activeLeases = new ArrayList<>();

    private long leasedBytes;

    /// @param isOrdered whether a chunk is sequenced after those of earlier splits, as well as those of its own
    public MemoryArbiter(MemoryPool pool, MemoryBudget budget, boolean isOrdered) {
        this.pool = pool;
        this.isOrdered = isOrdered;
        guaranteedBytes = budget.getScanBufferBytes();
    }

    public Lease createLease() {
        return new Lease();
    }

    private synchronized void grant(Lease lease, long totalBytes, int splitIndex, long chunkIndex) {
        lease.splitIndex = splitIndex;
        lease.chunkIndex = chunkIndex;
        notifyAll();
        long extraBytes = totalBytes - lease.bytes;
        if (extraBytes <= 0) {
            return;
        }
        try {
            while (leasedBytes + extraBytes > guaranteedBytes && !pool.hasAvailable(extraBytes) && canWait(lease)) {
                wait();
            }
        } catch (InterruptedException e) {
            throw new CancelledException();
        }
        if (lease.bytes == 0) {
            activeLeases.add(lease);
        }
        pool.forceReserve(extraBytes);
        leasedBytes += extraBytes;
        lease.bytes = totalBytes;
    }

    private boolean canWait(Lease lease) {
        if (activeLeases.isEmpty() || activeLeases.getFirst().equals(lease)) {
            return false;
        }
        Lease oldest = activeLeases.getFirst();
        return lease.splitIndex == oldest.splitIndex
                ? lease.chunkIndex >= oldest.chunkIndex
                : !isOrdered || lease.splitIndex > oldest.splitIndex;
    }

    private synchronized void revoke(Lease lease) {
        activeLeases.remove(lease);
        pool.release(lease.bytes);
        leasedBytes -= lease.bytes;
        lease.bytes = 0;
        notifyAll();
    }

    /// The memory of one thread. It can be used again after [#close].
    public final class Lease implements AutoCloseable {
        private long bytes;
        private int splitIndex;
        private long chunkIndex;

        private Lease() {}

        /// Grows the lease to `totalBytes`, for work that waits for no other thread until it closes the lease.
        public void reserve(long totalBytes) {
            grant(this, totalBytes, -1, 0);
        }

        /// Grows the lease to `totalBytes`, for a chunk that is sequenced after the chunks that precede it.
        public void reserve(long totalBytes, int splitIndex, long chunkIndex) {
            grant(this, totalBytes, splitIndex, chunkIndex);
        }

        public boolean isActive() {
            return bytes > 0;
        }

        @Override
        public void close() {
            if (isActive()) {
                revoke(this);
            }
        }
    }
}
