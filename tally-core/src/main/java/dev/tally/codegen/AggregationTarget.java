package dev.tally.codegen;

import dev.tally.exec.ExecutionContext;
import dev.tally.exec.aggregate.AggregationSpec;
import dev.tally.exec.aggregate.PartialAggregationSink;
import dev.tally.expression.ExpressionCompiler;
import dev.tally.format.text.RegularRecords;
import org.jspecify.annotations.Nullable;

/// A partial aggregation.
final class AggregationTarget extends LoopTarget {
    private final PartialAggregationSink sink;
    private boolean hasSampledRepeats;

    AggregationTarget(PartialAggregationSink sink) {
        this.sink = sink;
    }

    /// A distinct or counted input becomes a further key. Several distinct ones would multiply the groups, and a run of
    /// quantile values has only the aggregation's keys.
    static boolean isSupported(AggregationSpec spec) {
        int extraKeyCount = spec.listKeysWithDistinct().size() - spec.keys().size();
        for (AggregationSpec.HolisticInput input : spec.holisticInputs()) {
            if (input.isQuantile() ? extraKeyCount > 0 : input.findCountedKey() == null) {
                return false;
            }
        }
        return spec.distinctInputs().size() <= 1;
    }

    /// A loop does not merge a quantile's equal values, so it starts only if the first sample or the vectorized path
    /// has shown them to be many.
    @Override
    boolean isReady() {
        return !hasSampledRepeats || !mayHaveFewQuantileValues();
    }

    private boolean mayHaveFewQuantileValues() {
        return sink.getStateSpec().hasHolisticInput(true) && !sink.hasManyHolisticValues();
    }

    @Override
    @Nullable
    LoopPlan planLoop(RegularRecords records, ExpressionTranslator translator) {
        LoopPlan plan = new AggregationPlanner(translator).plan(sink.getStateSpec());
        hasSampledRepeats =
                plan != null && mayHaveFewQuantileValues() && !hasUniqueQuantileValues(plan, translator.sampler);
        return hasSampledRepeats ? null : plan;
    }

    private static boolean hasUniqueQuantileValues(LoopPlan plan, FieldSampler sampler) {
        for (NullableNode input : ((AggregationPlan) plan.sink()).quantileInputs()) {
            if (input.value() instanceof Node.NumberField number && !sampler.hasRepeats(number.field())) {
                return true;
            }
        }
        return false;
    }

    @Override
    BlockConsumer createConsumer(
            CompiledLoop compiled,
            FusedLoop loop,
            RegularRecords records,
            ExpressionCompiler compiler,
            ExecutionContext context,
            long maxBytes) {
        GroupReader reader = new GroupReader(compiled, records, compiler, sink);
        return new GroupAggregator(compiled, (AggregationLoop) loop, reader, context, maxBytes);
    }
}
