package dev.tally.hadoop.protocol;

import dev.tally.exec.scan.FileSplit;
import java.io.Serializable;
import java.util.List;

/// One mapper's input.
///
/// @param index its index in the original list of splits, which Hadoop reorders
/// @param fileSplits ranges of the input files or of the job's intermediate files, in order
/// @param estimatedBytes its size, estimated after decompression
/// @param hosts the nodes that store it
public record MapperSplit(
        int index, List<FileSplit> fileSplits, long estimatedBytes, List<String> hosts, boolean readsJoinBuild)
        implements Serializable {
    /// The same split of a join's stored right rows, which its mapper only passes to the shuffle.
    public MapperSplit toJoinBuild(int newIndex) {
        return new MapperSplit(newIndex, fileSplits, estimatedBytes, hosts, true);
    }
}
