package dev.tally;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A job's output options, each documented at its method of [Job.Builder]. A null option takes the default for the
/// [Output].
public record WriteOptions(
        @Nullable Format format,
        @Nullable Boolean header,
        @Nullable String part,
        List<String> partitionBy,
        boolean chart,
        boolean overwrite,
        @Nullable String rejects,
        @Nullable String report,
        boolean failIfEmpty,
        @Nullable String delimiter,
        boolean overwritePartitions)
        implements Serializable {
    /// Copies `partitionBy` defensively.
    public WriteOptions {
        partitionBy = List.copyOf(partitionBy);
    }

    /// Whether no option is set.
    public boolean isDefault() {
        return equals(Job.builder().build().writing());
    }
}
