package dev.tally.hadoop.driver;

import dev.tally.exec.scan.FileSplit;
import java.util.List;

/// A byte range of one file, and the hosts that store it. Mapper splits are combined from these.
///
/// @param estimatedBytes its size, estimated after decompression
record LocatedSplit(FileSplit split, long estimatedBytes, List<String> hosts) {
    boolean isFollowedBy(LocatedSplit next) {
        return split.fileIndex() == next.split.fileIndex() && split.to() == next.split.from();
    }

    LocatedSplit mergeWith(LocatedSplit next) {
        return new LocatedSplit(
                new FileSplit(split.fileIndex(), split.from(), next.split.to()),
                estimatedBytes + next.estimatedBytes,
                hosts);
    }
}
