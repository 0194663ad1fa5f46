package dev.tally.exec;

import dev.tally.Listener;
import dev.tally.Settings;
import dev.tally.exchange.Exchange;
import dev.tally.memory.MemoryBudget;
import dev.tally.memory.MemoryPool;
import dev.tally.memory.SpillablePageStore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;

/// The memory budget, page store and listener that the stages of one run share.
public record ExecutionContext(MemoryBudget budget, MemoryPool pool, SpillablePageStore store, Listener listener)
        implements AutoCloseable {
    /// Creates a context whose spill file is encrypted, because its data may belong to an HDFS encryption zone.
    public static ExecutionContext of(Settings settings) {
        return of(settings, () -> true);
    }

    /// Creates a context that evaluates `encryptsSpills` at its first spill.
    public static ExecutionContext of(Settings settings, BooleanSupplier encryptsSpills) {
        MemoryBudget budget = MemoryBudget.of(settings);
        MemoryPool pool = new MemoryPool(budget.memory());
        return new ExecutionContext(
                budget,
                pool,
                new SpillablePageStore(budget, pool, settings.tempDir(), encryptsSpills),
                settings.listener());
    }

    /// Returns a view of the same pool and store, for workers that were granted `granted`.
    public ExecutionContext withBudget(MemoryBudget granted) {
        return new ExecutionContext(granted, pool, store, listener);
    }

    public Exchange createExchange(int partitionCount) {
        return new Exchange(store, partitionCount);
    }

    /// Returns a byte counter for `phase` that reports each increment to the listener.
    public LongConsumer createProgressReporter(String phase, long total) {
        AtomicLong processedBytes = new AtomicLong();
        return bytes -> listener.progress(phase, processedBytes.addAndGet(bytes), total);
    }

    @Override
    public void close() {
        store.close();
    }
}
