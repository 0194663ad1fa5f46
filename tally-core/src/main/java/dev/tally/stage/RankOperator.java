package dev.tally.stage;

import dev.tally.exchange.Exchange;
import dev.tally.exec.BatchSource;
import dev.tally.exec.SinkOperator;
import dev.tally.exec.sort.RangePartitionWriter;
import dev.tally.exec.window.RankState;
import dev.tally.exec.window.RankingSource;
import dev.tally.exec.window.RankingSpec;
import dev.tally.exec.window.TopNRankingSink;
import dev.tally.expression.ExpressionCompiler;
import dev.tally.type.LogicalType;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/// Sorts rows, numbers them and keeps the top ones. Its source emits them in order, as [RankingSpec] describes.
///
/// @param types of the carried columns
public record RankOperator(RankingSpec spec, List<LogicalType> types) implements ExchangeOperator {
    @Override
    public Distribution getDistribution() {
        return new Distribution.Range(
                spec.limit() == RankingSpec.NO_LIMIT
                        ? Distribution.Sampling.KEYS_AND_SIZE
                        : spec.partitionKeys().isEmpty() ? Distribution.Sampling.NONE : Distribution.Sampling.KEYS,
                false);
    }

    @Override
    public Function<ExpressionCompiler, SinkOperator> open(StageContext context) {
        Supplier<RangePartitionWriter> writers = context.openRangeWriters();
        return compiler -> new TopNRankingSink(compiler, spec, writers.get(), context.budget());
    }

    @Override
    public RankingSpec describeRequiredRows() {
        return spec;
    }

    @Override
    public BatchSource createSource(Exchange records, StageContext context) {
        return createSource(records, context, new RankState());
    }

    /// The same for one of several tasks.
    ///
    /// @param state is where the records of the earlier tasks end, and is advanced to where these do
    public BatchSource createSource(Exchange records, StageContext context, RankState state) {
        return new RankingSource(
                spec, types, context.capacity(), records.getPartitions(), context.getResources(), state);
    }
}
