package dev.tally.hadoop.protocol;

import static java.util.Objects.requireNonNull;

import dev.tally.exec.scan.InputDescriptor;
import dev.tally.planner.Plan;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/// The inputs that all MapReduce jobs of one tally job share.
///
/// @param tables by table id, at paths that tasks can read
/// @param storedFiles the exchanges that earlier chains stored, by id
public record JobInputs(
        List<InputDescriptor> tables,
        Map<Integer, StoredFiles> storedFiles,
        List<Plan.Counter> counters,
        boolean keepsRejects)
        implements Serializable {
    /// The files of a stored exchange.
    ///
    /// @param files each is a [BlockFile]
    public record StoredFiles(int partitionCount, List<TaskResult.IntermediateFile> files) implements Serializable {}

    public List<TaskResult.IntermediateFile> getStoredFiles(int storedId) {
        return requireNonNull(storedFiles.get(storedId)).files();
    }
}
