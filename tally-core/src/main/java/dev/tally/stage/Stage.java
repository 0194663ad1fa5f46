package dev.tally.stage;

import java.io.Serializable;
import java.util.List;

/// One pass over rows.
///
/// @param output the last operator of `pipeline`
/// @param aggregationCount how many hash aggregations the stage feeds, which share its memory
public record Stage(PipelineSpec pipeline, StageOutput output, int aggregationCount, boolean hasCounters)
        implements Serializable {
    /// A stage that only writes its rows to `output`.
    public static Stage of(StageOutput output) {
        return new Stage(
                new PipelineSpec(List.of(new PipelineSpec.Branch(List.of(), output)), List.of()), output, 1, false);
    }

    /// Whether it ends in an exchange.
    public boolean hasExchange() {
        return output instanceof ExchangeOperator || output instanceof SortedOutputOperator;
    }

    public Distribution getDistribution() {
        return ((RecordWriter) output).getDistribution();
    }
}
