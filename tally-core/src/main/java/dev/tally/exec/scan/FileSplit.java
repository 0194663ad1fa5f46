package dev.tally.exec.scan;

import java.io.Serializable;

/// The rows of a file that start in the byte range `[from, to)`. Both offsets are rounded up to a multiple of the chunk
/// size, so adjacent splits read with the same chunk size have no gap or overlap.
public record FileSplit(int fileIndex, long from, long to) implements Serializable, Comparable<FileSplit> {
    public static FileSplit ofEntireFile(int fileIndex) {
        return new FileSplit(fileIndex, 0, Long.MAX_VALUE);
    }

    @Override
    public int compareTo(FileSplit other) {
        return fileIndex != other.fileIndex
                ? Integer.compare(fileIndex, other.fileIndex)
                : Long.compare(from, other.from);
    }
}
