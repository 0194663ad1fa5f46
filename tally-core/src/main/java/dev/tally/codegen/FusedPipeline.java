package dev.tally.codegen;

import dev.tally.exec.ExecutionContext;
import dev.tally.exec.join.SemiJoinFilter;
import dev.tally.expression.ExpressionCompiler;
import dev.tally.format.text.RegularRecords;
import dev.tally.format.text.TextScanner;
import dev.tally.util.FastPath;
import dev.tally.util.FastPathBackoff;
import dev.tally.vector.RowBatch;
import dev.tally.vector.SelectionVector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Runs one thread's scan, filters and sinks as a generated loop, while that is faster. The loop handles the normal
/// case that a sample shows, and defers every other row to the vectorized pipeline, which alone defines errors and rare
/// cases. Sums are exact and sort keys are unique, so it does not matter which of the two a row takes.
public final class FusedPipeline {
    /// Each unsuccessful loop multiplies the number of rows before the next attempt by this.
    private static final int BACKOFF_FACTOR = 16;

    /// Files with different layouts each need a loop, so the number of attempts is bounded.
    private static final int MAX_ATTEMPTS = 8;

    private final LoopRegistry registry;
    private final ExpressionCompiler compiler;
    private final List<SemiJoinFilter> joins;
    private final LoopTarget target;
    private final ExecutionContext context;
    private final long maxBytes;
    private final FastPathBackoff backoff = new FastPathBackoff(FastPath.GENERATED_LOOP);

    private @Nullable LoopRunner runner;
    private int attemptCount;
    private long nextBackoffRowCount = RowBatch.DEFAULT_CAPACITY;

    /// @param maxBytes the limit for the hash tables and buffers
    public FusedPipeline(
            LoopRegistry registry,
            ExpressionCompiler compiler,
            List<SemiJoinFilter> joins,
            LoopTarget target,
            ExecutionContext context,
            long maxBytes) {
        this.registry = registry;
        this.compiler = compiler;
        this.joins = joins;
        this.target = target;
        this.context = context;
        this.maxBytes = maxBytes;
    }

    /// Consumes the next records of `source` until the deferred ones fill a batch, and returns how many it consumed.
    public int consume(RowBatch source) {
        RegularRecords records = source instanceof TextScanner scanner ? scanner.findRegularRecords() : null;
        if (records == null
                || !target.isReady()
                || !canProbeJoins(records)
                || !backoff.isActive(compiler.getCapacity())) {
            return 0;
        }
        if (runner != null && !runner.compiled.plan.shape().matches(records)) {
            finish();
        }
        LoopRunner current = runner != null ? runner : startRunner(records);
        if (current == null) {
            return 0;
        }
        FastPath.GENERATED_LOOP.recordUse();
        int rowCount = current.run(records);
        if (current.hasTooManyValues()) {
            attemptCount = MAX_ATTEMPTS;
            finish();
        } else if (current.defersMany()) {
            registry.remove(current.compiled);
            finish();
            backOff();
        }
        return rowCount;
    }

    private boolean canProbeJoins(RegularRecords records) {
        for (SemiJoinFilter join : joins) {
            if (!SemiJoinProbe.accepts(join, records)) {
                return false;
            }
        }
        return true;
    }

    private @Nullable LoopRunner startRunner(RegularRecords records) {
        if (attemptCount >= MAX_ATTEMPTS) {
            backoff.suspend(Long.MAX_VALUE);
            return null;
        }
        attemptCount++;
        CompiledLoop compiled = registry.findOrCompile(records, compiler, target);
        if (compiled == null) {
            backOff();
        } else {
            runner = new LoopRunner(compiled, records, compiler, joins, target, context, maxBytes);
        }
        return runner;
    }

    private void backOff() {
        backoff.suspend(nextBackoffRowCount);
        nextBackoffRowCount *= BACKOFF_FACTOR;
    }

    /// Caches results from `rows`, which the vectorized pipeline has just processed.
    public void populateCaches(SelectionVector rows) {
        if (runner != null) {
            runner.populateCaches(rows);
        }
    }

    /// Passes the loop's groups and counts to the sinks, and discards the loop.
    public void finish() {
        if (runner != null) {
            runner.finish();
            runner = null;
        }
    }
}
