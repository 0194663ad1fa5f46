package dev.tally.exec.scan;

import dev.tally.format.sniff.InputSchema;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/// The resolved input files and schema of a job.
///
/// @param files the non-empty files, in input order
/// @param positionBytes the number of bytes needed to encode any row position
public record InputDescriptor(
        List<SourceFile> files, InputSchema schema, List<String> nullMarkers, boolean skipBadRows, int positionBytes)
        implements Serializable {

    /// Creates one split per file.
    public List<FileSplit> createSplits() {
        List<FileSplit> splits = new ArrayList<>();
        for (int fileIndex = 0; fileIndex < files.size(); fileIndex++) {
            splits.add(FileSplit.ofEntireFile(fileIndex));
        }
        return splits;
    }

    /// Returns the total stored size of `splits`, or -1 if it is unknown.
    public long getStoredBytes(List<FileSplit> splits) {
        long total = 0;
        for (FileSplit split : splits) {
            long size = files.get(split.fileIndex()).size();
            if (size < 0) {
                return -1;
            }
            total += Math.max(0, Math.min(split.to(), size) - split.from());
        }
        return total;
    }
}
