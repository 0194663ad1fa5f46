package dev.tally.hadoop.driver;

import dev.tally.exec.sort.KeySampler;
import dev.tally.exec.window.RankState;
import dev.tally.hadoop.protocol.PartitionSizes;
import dev.tally.hadoop.protocol.TaskResult;
import java.util.ArrayList;
import java.util.List;

/// Merges the summaries of the tasks' intermediate files.
record TaskSummaryMerger(List<TaskResult.IntermediateFile> files) {
    private <T> List<T> getSummaries(Class<T> type) {
        return files.stream()
                .map(TaskResult.IntermediateFile::summary)
                .filter(type::isInstance)
                .map(type::cast)
                .toList();
    }

    PartitionSizes mergePartitionSizes() {
        PartitionSizes merged = new PartitionSizes();
        getSummaries(TaskResult.Partitioned.class).forEach(summary -> merged.merge(summary.sizes()));
        return merged;
    }

    KeySampler mergeSamples() {
        KeySampler merged = new KeySampler(1, ShufflePlanner.MAX_SAMPLED_KEY_BYTES);
        getSummaries(TaskResult.SampleSummary.class).forEach(summary -> merged.merge(summary.sampler()));
        return merged;
    }

    /// Returns the rank state at the start of each file.
    List<RankState> computeInitialRankStates() {
        List<RankState> initialStates = new ArrayList<>();
        RankState state = new RankState();
        for (TaskResult.RankSummary summary : getSummaries(TaskResult.RankSummary.class)) {
            initialStates.add(state);
            state = state.concat(summary.rankState());
        }
        return initialStates;
    }
}
