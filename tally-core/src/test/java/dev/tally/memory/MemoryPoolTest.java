package dev.tally.memory;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tally.RunException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MemoryPoolTest {
    private static final long MIB = 1 << 20;

    private static int countGrantedThreads(long bytesPerThread) {
        try (MemoryPool.Reservation reservation = new MemoryPool(128 * MIB)
                .reserveWorkers(new MemoryBudget(16, 128 * MIB), count -> count * bytesPerThread)) {
            return reservation.budget().threads();
        }
    }

    @Test
    void threadCountDropsToWhatFits() {
        assertEquals(16, countGrantedThreads(2 * MIB));
        assertEquals(4, countGrantedThreads(20 * MIB));
        assertEquals(1, countGrantedThreads(120 * MIB));
    }

    @Test
    void pageStoreSpillsOnlyWhileWorkersHoldThePool(@TempDir Path directory) {
        MemoryBudget budget = new MemoryBudget(1, 64 * MIB);
        MemoryPool pool = new MemoryPool(budget.memory());
        try (SpillablePageStore store = new SpillablePageStore(budget, pool, directory, () -> false)) {
            try (MemoryPool.Reservation _ = pool.reserveWorkers(budget, _ -> 80 * MIB)) {
                assertTrue(store.allocatePage() < 0);
            }
            assertTrue(store.allocatePage() >= 0);
        }
    }

    @Test
    void refusalNamesThePurposeAndTheRequiredSize() {
        RunException error = assertThrows(
                RunException.class, () -> new MemoryPool(16 * MIB).checkFits(8_000_000 * MIB, () -> "one row"));
        assertEquals("the memory budget of 16 MiB is too small for one row", error.getMessage());
        assertEquals("Use --memory 9999976m or more.", error.hint());
    }
}
