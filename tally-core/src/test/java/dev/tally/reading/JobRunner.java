package dev.tally.reading;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.Engine;
import dev.tally.Job;
import dev.tally.Output;
import dev.tally.Result;
import dev.tally.Settings;
import dev.tally.TallyException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/// Runs a job with several chunk sizes and thread counts, and asserts that the results are equal.
final class JobRunner {
    private static final Settings BASE_SETTINGS = Settings.defaults().withMemory(64 << 20);

    /// For inputs of a few lines.
    static final List<Settings> TINY_CHUNK_SETTINGS = List.of(
            BASE_SETTINGS.withThreads(1),
            BASE_SETTINGS.withThreads(1).withChunkSize(1),
            BASE_SETTINGS.withThreads(3).withChunkSize(3),
            BASE_SETTINGS.withThreads(2).withChunkSize(11));

    /// For inputs that are longer than the sniffing sample.
    static final List<Settings> LARGE_CHUNK_SETTINGS =
            List.of(BASE_SETTINGS.withThreads(1), BASE_SETTINGS.withThreads(3).withChunkSize(4099));

    private JobRunner() {}

    /// @param error the error message and hint, or empty if the job succeeded
    record RunResult(List<List<String>> values, List<String> notices, long rowsSkipped, String error) {
        /// Returns each row, with its values joined by `|`.
        List<String> joinRows() {
            assertThat(error).isEmpty();
            return values.stream().map(row -> String.join("|", row)).toList();
        }
    }

    static RunResult runWithEachSettings(List<Settings> settingsList, Supplier<Job.Builder> job) {
        RunResult first = runOnce(settingsList.getFirst(), job.get());
        for (Settings settings : settingsList.subList(1, settingsList.size())) {
            assertThat(runOnce(settings, job.get()))
                    .as("%d threads, chunks of %d", settings.threads(), settings.chunkSize())
                    .isEqualTo(first);
        }
        return first;
    }

    static RunResult runOnce(Job.Builder job) {
        return runOnce(BASE_SETTINGS, job);
    }

    private static RunResult runOnce(Settings settings, Job.Builder job) {
        List<List<String>> rows = new ArrayList<>();
        try {
            Result result = Engine.local(settings).run(job.build(), Output.rows(row -> rows.add(row.cells())));
            return new RunResult(rows, result.notices(), result.rowsSkipped(), "");
        } catch (TallyException e) {
            return new RunResult(List.of(), List.of(), 0, e.getMessage() + "\n" + e.hint());
        }
    }
}
