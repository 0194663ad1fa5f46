package dev.tally.planner;

import java.util.HashSet;
import java.util.Set;

/// Chooses the labels by which messages name columns. Facts about a column's values, such as its currency, are
/// collected by label, so the columns of different inputs must not share one.
final class ColumnLabels {
    private final Set<String> usedLabels = new HashSet<>();

    /// Returns `name` if it is unused, and otherwise `qualifier.name`, with a numeric suffix if that is used too.
    String allocateLabel(String qualifier, String name) {
        String label = name;
        for (int attempt = 1; !usedLabels.add(label); attempt++) {
            label = qualifier + (attempt == 1 ? "" : "_" + attempt) + "." + name;
        }
        return label;
    }
}
