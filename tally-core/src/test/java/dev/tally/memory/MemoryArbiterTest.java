package dev.tally.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class MemoryArbiterTest {
    private static final long MEMORY = 64 << 20;
    private static final long OVERSIZED = 2 * MEMORY;

    private static MemoryArbiter createArbiter(boolean isOrdered) {
        return new MemoryArbiter(new MemoryPool(MEMORY), new MemoryBudget(2, MEMORY), isOrdered);
    }

    /// Returns whether a request for the given chunk waits while chunk 5 of split 5 holds more than the pool.
    private static boolean waitsForOldestLease(boolean isOrdered, int splitIndex, long chunkIndex)
            throws InterruptedException {
        MemoryArbiter arbiter = createArbiter(isOrdered);
        Thread requester = new Thread(() -> arbiter.createLease().reserve(MEMORY, splitIndex, chunkIndex));
        boolean waits;
        try (MemoryArbiter.Lease oldest = arbiter.createLease()) {
            oldest.reserve(OVERSIZED, 5, 5);
            requester.start();
            while (requester.isAlive() && requester.getState() != Thread.State.WAITING) {
                Thread.sleep(1);
            }
            waits = requester.isAlive();
        }
        requester.join();
        return waits;
    }

    @Test
    void requestWaitsUnlessTheOldestLeaseIsSequencedAfterIt() throws InterruptedException {
        assertThat(waitsForOldestLease(false, 5, 6)).isTrue();
        assertThat(waitsForOldestLease(false, 4, 0)).isTrue();
        assertThat(waitsForOldestLease(true, 6, 0)).isTrue();
        assertThat(waitsForOldestLease(false, 5, 4)).isFalse();
        assertThat(waitsForOldestLease(true, 4, 9)).isFalse();
    }

    @Test
    void requestsThatFitAreGrantedTogether() {
        MemoryArbiter arbiter = createArbiter(false);
        try (MemoryArbiter.Lease first = arbiter.createLease();
                MemoryArbiter.Lease second = arbiter.createLease()) {
            first.reserve(MEMORY / 2);
            second.reserve(MEMORY / 2);
            assertThat(List.of(first, second)).allMatch(MemoryArbiter.Lease::isActive);
        }
    }
}
