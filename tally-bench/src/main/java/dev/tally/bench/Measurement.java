package dev.tally.bench;

import dev.tally.bench.runner.EngineRunner;
import dev.tally.bench.runner.RunResult;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;

/// The timings of one job.
///
/// @param bestResults each engine's fastest run, by name
/// @param scanSeconds the time to only count the input's newlines
/// @param errors the failed runs and output mismatches
record Measurement(
        String job, long inputBytes, Map<String, RunResult> bestResults, double scanSeconds, List<String> errors) {
    /// Returns the fastest peer's time divided by tally's, or empty if the job had an error.
    OptionalDouble computeSpeedup() {
        RunResult tally = bestResults.get(EngineRunner.TALLY);
        if (tally == null || !errors.isEmpty()) {
            return OptionalDouble.empty();
        }
        return bestResults.entrySet().stream()
                .filter(entry -> !entry.getKey().equals(EngineRunner.TALLY))
                .mapToDouble(entry -> entry.getValue().seconds() / tally.seconds())
                .min();
    }
}
