package dev.tally;

import java.nio.file.Path;
import java.util.Map;

/// The resource limits of an engine. No setting changes a job's result.
///
/// @param memory the memory budget for buffers, in bytes; the excess spills to `tempDir`
/// @param chunkSize the number of input bytes that a thread reads at a time
/// @param hadoop Hadoop properties, for `hdfs://` paths and the Hadoop engine
public record Settings(
        int threads, long memory, Path tempDir, int chunkSize, Map<String, String> hadoop, Listener listener) {
    /// Validates that `threads`, `memory` and `chunkSize` are positive.
    public Settings {
        if (threads < 1 || memory < 1 || chunkSize < 1) {
            throw new InvalidJobException("threads, memory and chunk size must be at least 1");
        }
        hadoop = Map.copyOf(hadoop);
    }

    /// Returns the defaults: all processors, half of the maximum heap, and the system temporary directory.
    public static Settings defaults() {
        Runtime runtime = Runtime.getRuntime();
        Path temp = Path.of(System.getProperty("java.io.tmpdir"));
        // A chunk and its separator offsets fit in a core's L2 cache.
        int chunkSize = 128 << 10;
        return new Settings(
                runtime.availableProcessors(), runtime.maxMemory() / 2, temp, chunkSize, Map.of(), new Listener() {});
    }

    /// Returns a copy that uses at most `threads` threads.
    public Settings withThreads(int threads) {
        return new Settings(threads, memory, tempDir, chunkSize, hadoop, listener);
    }

    /// Returns a copy with a budget of `memory` bytes.
    public Settings withMemory(long memory) {
        return new Settings(threads, memory, tempDir, chunkSize, hadoop, listener);
    }

    /// Returns a copy that spills to the directory `tempDir`.
    public Settings withTempDir(Path tempDir) {
        return new Settings(threads, memory, tempDir, chunkSize, hadoop, listener);
    }

    /// Returns a copy that reads `chunkSize` bytes at a time.
    public Settings withChunkSize(int chunkSize) {
        return new Settings(threads, memory, tempDir, chunkSize, hadoop, listener);
    }

    /// Returns a copy with the given Hadoop properties.
    public Settings withHadoop(Map<String, String> hadoop) {
        return new Settings(threads, memory, tempDir, chunkSize, hadoop, listener);
    }

    /// Returns a copy that reports to `listener`.
    public Settings withListener(Listener listener) {
        return new Settings(threads, memory, tempDir, chunkSize, hadoop, listener);
    }
}
