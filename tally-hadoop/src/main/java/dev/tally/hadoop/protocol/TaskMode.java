package dev.tally.hadoop.protocol;

import dev.tally.exec.aggregate.QuantileRanges;
import dev.tally.exec.window.RankState;
import dev.tally.stage.PartitioningScheme;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// What the tasks of a MapReduce job execute.
public sealed interface TaskMode extends Serializable {
    /// The index of the stage whose records the job writes or reads first.
    default int stageIndex() {
        return 0;
    }

    /// The files of that stage's records. If there are none, mappers run the first stage on the chain's input.
    default List<String> intermediateFiles() {
        return List.of();
    }

    /// Mappers run the chain's only stage, and write its output.
    record MapOnly(PartitioningScheme scheme) implements TaskMode {}

    /// Mappers store their records and sample them, because the input could not be sampled.
    record Materialize() implements TaskMode {}

    /// Mappers partition a stage's records among reducers, which process them until they need results from other tasks.
    ///
    /// @param skewedPartitions of a join: their left rows are spread over the reducers, and their right rows are
    ///     copied to each
    /// @param quantileRanges of an aggregation's largest groups, whose values mappers mostly reduce to counts
    record Shuffle(
            int stageIndex,
            PartitioningScheme scheme,
            int reducerCount,
            List<String> intermediateFiles,
            Set<Integer> skewedPartitions,
            @Nullable QuantileRanges quantileRanges)
            implements TaskMode {
        public Shuffle(int stageIndex, PartitioningScheme scheme, int reducerCount, List<String> intermediateFiles) {
            this(stageIndex, scheme, reducerCount, intermediateFiles, Set.of(), null);
        }

        public Shuffle withSkewedPartitions(PartitionSizes sizes) {
            return new Shuffle(
                    stageIndex,
                    scheme,
                    reducerCount,
                    intermediateFiles,
                    sizes.findSkewedPartitions(scheme.getPartitionCount(), reducerCount),
                    quantileRanges);
        }

        public Shuffle withQuantileRanges(QuantileRanges ranges) {
            return new Shuffle(stageIndex, scheme, reducerCount, intermediateFiles, skewedPartitions, ranges);
        }
    }

    /// The only mapper also does the only reducer's work, which avoids the three copies of each block in Hadoop's
    /// shuffle.
    record SingleTask(PartitioningScheme scheme) implements TaskMode {}

    /// Each mapper ranks what one reducer stored, now that the reducers before it are known.
    ///
    /// @param rankStates where each file's ranks begin
    record SecondPass(
            int stageIndex, PartitioningScheme scheme, List<String> intermediateFiles, List<RankState> rankStates)
            implements TaskMode {}
}
