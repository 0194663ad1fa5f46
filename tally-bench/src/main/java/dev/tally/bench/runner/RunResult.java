package dev.tally.bench.runner;

import java.util.Map;

/// The elapsed time, counters and resource usage of one run.
///
/// @param peakMemoryBytes 0 if not measured
/// @param shuffledBytes 0 if not run on a cluster
public record RunResult(double seconds, Map<String, Long> counters, long peakMemoryBytes, long shuffledBytes) {
    RunResult(double seconds, Map<String, Long> counters) {
        this(seconds, counters, 0, 0);
    }

    static double secondsSince(long startNanos) {
        return (System.nanoTime() - startNanos) / 1e9;
    }
}
