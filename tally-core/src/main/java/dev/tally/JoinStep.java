package dev.tally;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// One join of a job. [Job.Builder#join(String)] describes it.
///
/// @param on lists of keys
/// @param name qualifies the joined columns; null for the default
public record JoinStep(
        JoinType type,
        Input input,
        List<String> on,
        @Nullable String name) {
    /// Copies the list.
    public JoinStep {
        on = List.copyOf(on);
    }
}
