package dev.tally;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// A job's query clauses in evaluation order, each documented at its method of [Job.Builder].
public record JobSteps(
        List<String> let,
        List<String> where,
        List<String> counter,
        List<String> by,
        List<String> agg,
        List<String> having,
        List<String> sort,
        @Nullable Long top,
        List<String> per,
        boolean ties,
        boolean rank,
        boolean denseRank,
        List<String> select,
        @Nullable String pivot,
        boolean subtotals,
        @Nullable String totalLabel,
        boolean describe,
        List<String> qualify,
        boolean distinct,
        Map<String, String> parameters)
        implements Serializable {
    /// Copies the lists defensively.
    public JobSteps {
        let = List.copyOf(let);
        where = List.copyOf(where);
        counter = List.copyOf(counter);
        by = List.copyOf(by);
        agg = List.copyOf(agg);
        having = List.copyOf(having);
        sort = List.copyOf(sort);
        per = List.copyOf(per);
        select = List.copyOf(select);
        qualify = List.copyOf(qualify);
        parameters = Map.copyOf(parameters);
    }

    /// Whether the rows are grouped.
    public boolean isGrouped() {
        return !by.isEmpty() || !agg.isEmpty() || pivot != null;
    }

    /// Whether the rows are ranked or cut to the top ones.
    public boolean isRanked() {
        return top != null || rank || denseRank;
    }
}
