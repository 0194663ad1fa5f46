package dev.tally.vector;

import dev.tally.util.Identifiers;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;

/// Collects deduplicated warnings. Each thread has its own instance, and merging is order-independent.
public final class WarningCollector implements Serializable {
    public static final int NUMBERS = 1;
    public static final int TIMES = 2;
    public static final int DATES = 4;
    public static final int TEXT = 8;
    private static final List<String> KIND_NAMES = List.of("numbers", "times", "dates", "text");

    private static final int MAX_WARNINGS = 5;
    private static final long serialVersionUID = 1;

    private final TreeSet<String> columnsWithNulls = new TreeSet<>();
    private final TreeMap<String, Integer> valueKindsByKey = new TreeMap<>();

    private final TreeSet<String> warnings = new TreeSet<>();
    private final TreeMap<String, ColumnFacts> facts = new TreeMap<>();

    /// The facts of the column that `key` identifies. The other parameters are those of a new [ColumnFacts].
    public ColumnFacts getFacts(String key, String description, String source, String filterOption) {
        return facts.computeIfAbsent(key, _ -> new ColumnFacts(description, source, filterOption));
    }

    /// Fails if a column's values cannot be used together. Every row of the columns must have been observed.
    public synchronized void check() {
        for (ColumnFacts column : facts.values()) {
            column.check();
        }
    }

    /// Adds a preformatted `warning`. Only the first `MAX_WARNINGS` in lexicographic order are retained.
    public void addWarning(String warning) {
        warnings.add(warning);
        if (warnings.size() > MAX_WARNINGS) {
            warnings.pollLast();
        }
    }

    /// Records that `column` contained a null where a number was required.
    public void recordNullNumber(String column) {
        columnsWithNulls.add(column);
    }

    public boolean hasNullNumber(String column) {
        return columnsWithNulls.contains(column);
    }

    /// Records that the explicit sort key `key` contained the value kinds in `kindMask`.
    public void recordValueKinds(String key, int kindMask) {
        valueKindsByKey.put(key, valueKindsByKey.getOrDefault(key, 0) | kindMask);
    }

    public synchronized void merge(WarningCollector other) {
        columnsWithNulls.addAll(other.columnsWithNulls);
        for (Map.Entry<String, ColumnFacts> column : other.facts.entrySet()) {
            facts.computeIfAbsent(column.getKey(), _ -> column.getValue().createEmptyCopy())
                    .merge(column.getValue());
        }
        other.warnings.forEach(this::addWarning);
        other.valueKindsByKey.forEach(this::recordValueKinds);
    }

    public List<String> getWarnings() {
        List<String> messages = new ArrayList<>(warnings);
        if (!columnsWithNulls.isEmpty()) {
            messages.add((columnsWithNulls.size() == 1 ? "column " : "columns ")
                    + Identifiers.formatList(columnsWithNulls) + " had missing fields where a number was needed");
        }
        valueKindsByKey.forEach((key, kindMask) -> {
            if (Integer.bitCount(kindMask) > 1) {
                List<String> names = new ArrayList<>();
                for (int kind = 0; kind < KIND_NAMES.size(); kind++) {
                    if ((kindMask >> kind & 1) != 0) {
                        names.add(KIND_NAMES.get(kind));
                    }
                }
                messages.add(Identifiers.quote(key) + " mixes " + String.join(" and ", names)
                        + ", which are ordered in that sequence; text(...) orders it all as text");
            }
        });
        return messages;
    }
}
