package dev.tally.hadoop.protocol;

import dev.tally.exec.output.OutputSchema;
import java.io.Serializable;

/// How a task's formatted rows reach the job's output.
public sealed interface OutputCommitMode extends Serializable {
    /// The task writes a [BlockFile], which the client copies to an output that tasks cannot access or share.
    record ViaClient() implements OutputCommitMode {}

    /// The task writes the final file or part files, which the client only renames.
    ///
    /// @param displayName the output's name in messages
    /// @param directory a hidden directory next to the output
    record Direct(OutputSchema schema, String displayName, String directory) implements OutputCommitMode {}
}
