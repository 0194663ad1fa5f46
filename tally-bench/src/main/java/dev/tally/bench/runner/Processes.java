package dev.tally.bench.runner;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/// Runs subprocesses.
public final class Processes {
    private Processes() {}

    /// Runs `command` to completion and returns its standard error.
    ///
    /// @throws IOException if its exit status is not 0
    public static String run(ProcessBuilder command) throws IOException, InterruptedException {
        return awaitSuccess(command.start());
    }

    static String awaitSuccess(Process process) throws IOException, InterruptedException {
        String stderr = new String(process.getErrorStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.waitFor() != 0) {
            throw new IOException("exit status " + process.exitValue() + ": " + stderr.strip());
        }
        return stderr;
    }

    public static boolean isInstalled(String program) {
        return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
                .anyMatch(directory -> Files.isExecutable(Path.of(directory, program)));
    }

    /// Samples the anonymous resident memory of `process` until it exits, and returns the maximum in bytes.
    static long measurePeakMemory(Process process) {
        Path status = Path.of("/proc", Long.toString(process.pid()), "status");
        long peak = 0;
        while (process.isAlive()) {
            try {
                for (String line : Files.readAllLines(status)) {
                    if (line.startsWith("RssAnon:")) {
                        peak = Math.max(peak, 1024 * Long.parseLong(line.replaceAll("\\D", "")));
                    }
                }
                Thread.sleep(10);
            } catch (IOException | InterruptedException _) {
                break;
            }
        }
        return peak;
    }
}
