package dev.tally.codegen;

import dev.tally.exec.ExecutionContext;
import org.jspecify.annotations.Nullable;

/// A plan, its generated class, and the state that the threads which run it share.
final class CompiledLoop {
    final LoopPlan plan;
    final RowLayout rowLayout;

    private final Class<?> loopClass;
    private @Nullable PartitionedGroups partitionedGroups;

    private CompiledLoop(LoopPlan plan, RowLayout rowLayout, Class<?> loopClass) {
        this.plan = plan;
        this.rowLayout = rowLayout;
        this.loopClass = loopClass;
    }

    /// Returns null if the loop is too large to be compiled.
    static @Nullable CompiledLoop compile(LoopPlan plan) {
        RowLayout rowLayout = new RowLayout(plan);
        Class<?> loopClass = LoopClasses.findOrDefineClass(LoopEmitter.emitClass(plan, rowLayout));
        return loopClass == null ? null : new CompiledLoop(plan, rowLayout, loopClass);
    }

    FusedLoop createInstance() {
        return (FusedLoop) LoopClasses.createInstance(loopClass);
    }

    synchronized PartitionedGroups getOrCreatePartitionedGroups(ExecutionContext context, long maxBytes) {
        if (partitionedGroups == null) {
            partitionedGroups = new PartitionedGroups(context, maxBytes);
        }
        return partitionedGroups;
    }

    /// Returns the partitions if some thread has used them.
    synchronized @Nullable PartitionedGroups findPartitionedGroups() {
        return partitionedGroups;
    }
}
