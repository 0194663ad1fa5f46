package dev.tally.bench.runner;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/// Runs the peers for formats that DuckDB and Polars do not read: Arrow for ORC, and openpyxl for xlsx. `peers.py`
/// measures the time, excluding startup.
public record PythonRunner() implements EngineRunner {
    private static final String SCRIPT =
            Path.of(System.getProperty("bench.home", "tally-bench"), "peers.py").toString();

    /// Replaces the Parquet `file` with an ORC file of the same rows.
    public static void convertParquetToOrc(Path file) throws IOException, InterruptedException {
        Processes.run(new ProcessBuilder("python3", SCRIPT, "convert", file.toString()));
    }

    @Override
    public String name() {
        return "python";
    }

    @Override
    public RunResult run(RunSpec spec) throws IOException, InterruptedException {
        String seconds = Processes.run(new ProcessBuilder(
                "python3",
                SCRIPT,
                "run",
                spec.input().toString(),
                spec.job().getPeerQuery(name()).code(),
                spec.getOutputPath().toString(),
                Integer.toString(spec.limits().threads())));
        return new RunResult(Double.parseDouble(seconds.lines().toList().getLast()), Map.of());
    }
}
