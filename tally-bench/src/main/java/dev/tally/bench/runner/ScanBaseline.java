package dev.tally.bench.runner;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;

/// A lower bound on any reader's time: counts the newlines in the memory-mapped input.
public final class ScanBaseline {
    private static final int SLICE_BYTES = 4 << 20;
    private static final long LINE_FEEDS = 0x0A0A0A0A0A0A0A0AL;
    private static final long LOW_SEVEN_BITS = 0x7F7F7F7F7F7F7F7FL;

    private ScanBaseline() {}

    /// Returns the seconds to scan the file or directory `input`. Also loads it into the page cache.
    public static double measureSeconds(Path input, int threads) throws IOException, InterruptedException {
        long start = System.nanoTime();
        try (Arena arena = Arena.ofShared();
                var pool = Executors.newFixedThreadPool(threads)) {
            var slices = new ArrayList<Callable<Long>>();
            for (Path file : FileTrees.listDataFiles(input)) {
                try (FileChannel channel = FileChannel.open(file)) {
                    MemorySegment bytes = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena);
                    for (long offset = 0; offset < bytes.byteSize(); offset += SLICE_BYTES) {
                        MemorySegment slice = bytes.asSlice(offset, Math.min(SLICE_BYTES, bytes.byteSize() - offset));
                        slices.add(() -> countNewlines(slice));
                    }
                }
            }
            pool.invokeAll(slices);
            return RunResult.secondsSince(start);
        }
    }

    private static long countNewlines(MemorySegment bytes) {
        int wordCount = (int) bytes.byteSize() / Long.BYTES;
        long count = 0;
        for (int index = 0; index < wordCount; index++) {
            long zeroAtLineFeeds = bytes.getAtIndex(ValueLayout.JAVA_LONG_UNALIGNED, index) ^ LINE_FEEDS;
            count += Long.bitCount(
                    ~(((zeroAtLineFeeds & LOW_SEVEN_BITS) + LOW_SEVEN_BITS) | zeroAtLineFeeds | LOW_SEVEN_BITS));
        }
        for (long offset = (long) wordCount * Long.BYTES; offset < bytes.byteSize(); offset++) {
            count += bytes.get(ValueLayout.JAVA_BYTE, offset) == '\n' ? 1 : 0;
        }
        return count;
    }
}
