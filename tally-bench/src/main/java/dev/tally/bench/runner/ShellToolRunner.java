package dev.tally.bench.runner;

import java.io.IOException;
import java.util.Map;

/// Runs GNU sort, datamash or Miller, and times the entire process.
public record ShellToolRunner(String name) implements EngineRunner {
    @Override
    public RunResult run(RunSpec spec) throws IOException, InterruptedException {
        var shell = new ProcessBuilder(
                        "bash",
                        "-o",
                        "pipefail",
                        "-c",
                        spec.job().getPeerQuery(name).code())
                .redirectOutput(spec.getOutputPath().toFile());
        ResourceLimits limits = spec.limits();
        String bufferSize = limits.memory().isPresent() ? limits.memory().getAsLong() + "b" : "50%";
        shell.environment()
                .putAll(Map.of(
                        "INPUT", spec.input().toString(),
                        "LC_ALL", "C",
                        "TMPDIR", spec.tempDirectory().toString(),
                        "GOMAXPROCS", Integer.toString(limits.threads()),
                        "SORT_LIMITS", "--parallel=" + limits.threads() + " --buffer-size=" + bufferSize));
        long start = System.nanoTime();
        Processes.run(shell);
        return new RunResult(RunResult.secondsSince(start), Map.of());
    }
}
