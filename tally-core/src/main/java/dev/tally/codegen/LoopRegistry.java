package dev.tally.codegen;

import dev.tally.expression.ExpressionCompiler;
import dev.tally.format.text.RegularRecords;
import dev.tally.sql.Expr;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The generated loops of one stage. Its threads share them, so that each is planned and compiled once.
public final class LoopRegistry {
    private final List<List<Expr>> filters;
    private final List<CompiledLoop> loops = new ArrayList<>();

    /// @param filters those before each semi or anti join, and then those after the last
    public LoopRegistry(List<List<Expr>> filters) {
        this.filters = filters;
    }

    /// Returns a loop for `records`, or null if none can be generated. The other threads wait meanwhile, which leaves
    /// the processors to the JIT and keeps it from compiling the vectorized path.
    synchronized @Nullable CompiledLoop findOrCompile(
            RegularRecords records, ExpressionCompiler compiler, LoopTarget target) {
        for (CompiledLoop loop : loops) {
            if (loop.plan.shape().matches(records)) {
                return loop;
            }
        }
        LoopPlan plan = planLoop(records, compiler, target);
        CompiledLoop loop = plan == null ? null : CompiledLoop.compile(plan);
        if (loop != null) {
            loops.add(loop);
        }
        return loop;
    }

    private @Nullable LoopPlan planLoop(RegularRecords records, ExpressionCompiler compiler, LoopTarget target) {
        FieldSampler sampler = new FieldSampler(records);
        if (!sampler.isSufficient()) {
            return null;
        }
        ExpressionTranslator translator = new ExpressionTranslator(compiler, records, sampler);
        for (int index = 0; index < filters.size(); index++) {
            if (index > 0) {
                translator.conditions.add(new Node.PassesJoin(index - 1));
            }
            for (Expr filter : filters.get(index)) {
                if (!translator.tryAddFilter(filter)) {
                    return null;
                }
            }
        }
        return target.planLoop(records, translator);
    }

    /// Forgets a loop whose sample no longer describes the input.
    synchronized void remove(CompiledLoop loop) {
        loops.remove(loop);
    }
}
