package dev.tally.oracle;

import static java.util.stream.Collectors.groupingBy;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/// Computes a job's expected result, one step at a time on lists.
final class ReferenceModel {
    /// The 0-based indexes of the bad rows.
    final List<Integer> badRowIndexes = new ArrayList<>();

    final Map<ModelValue, Long> counterValues =
            new TreeMap<>(ModelValue.createComparator(false).thenComparing(ModelValue.BY_CODE_POINTS));

    /// The rows of each part file. A job without `--part` has one part.
    final TreeMap<Integer, List<List<String>>> rowsByPart = new TreeMap<>();

    private final RandomJob job;

    ReferenceModel(RandomJob job, List<ModelRow> input) {
        this.job = job;
        List<ModelRow> selected = new ArrayList<>();
        for (int index = 0; index < input.size(); index++) {
            try {
                processRow(input.get(index), selected);
            } catch (ModelValue.CoercionException e) {
                badRowIndexes.add(index);
            }
        }
        List<ModelRow> result = new ArrayList<>(job.grouped ? aggregate(selected) : selected);
        result.sort(compareByKeys(row -> row.evaluateKey(job.per)).thenComparing(compareBySortKeys()));
        for (ModelRow row : applyTopNAndRanks(result)) {
            int part = job.part.isEmpty()
                    ? 0
                    : row.evaluate(job.part.getFirst()).numericValue().intValue();
            rowsByPart.computeIfAbsent(part, _ -> new ArrayList<>()).add(toTexts(row.evaluate(job.output)));
        }
    }

    private void processRow(ModelRow row, List<ModelRow> selected) {
        if (!matchesAll(job.where, row)) {
            return;
        }
        // A row acts as a single-row group, so its aggregates throw if their arguments do.
        Stream<List<ModelExpression>> evaluated =
                job.grouped ? Stream.of(job.by, job.aggregates) : Stream.of(job.per, job.sort, job.output, job.part);
        evaluated
                .flatMap(List::stream)
                .forEach(expression -> expression.evaluator().apply(row));
        row.evaluateKey(job.counters).forEach(value -> counterValues.merge(value, 1L, Long::sum));
        selected.add(row);
    }

    private static boolean matchesAll(List<ModelExpression> conditions, ModelRow row) {
        return conditions.stream().allMatch(condition -> row.evaluate(condition).equalsBoolean(true));
    }

    private List<ModelRow> aggregate(List<ModelRow> rows) {
        List<ModelRow> groups = job.by.isEmpty()
                ? List.of(ModelRow.ofGroup(rows))
                : rows.stream().collect(groupingBy(row -> toTexts(row.evaluateKey(job.by)))).values().stream()
                        .map(ModelRow::ofGroup)
                        .sorted(compareByKeys(group -> group.members.getFirst().evaluateKey(job.by)))
                        .toList();
        ModelRow allGroups = ModelRow.ofGroup(groups);
        groups.forEach(group -> group.allGroups = allGroups);
        return groups.stream().filter(group -> matchesAll(job.having, group)).toList();
    }

    private static Comparator<ModelRow> compareByKeys(Function<ModelRow, List<ModelValue>> keys) {
        return Comparator.comparing(
                keys,
                compareLexicographically(ModelValue.createComparator(false))
                        .thenComparing(compareLexicographically(ModelValue.BY_CODE_POINTS)));
    }

    private static Comparator<List<ModelValue>> compareLexicographically(Comparator<ModelValue> order) {
        return (left, right) -> {
            int comparison = 0;
            for (int i = 0; comparison == 0 && i < left.size(); i++) {
                comparison = order.compare(left.get(i), right.get(i));
            }
            return comparison;
        };
    }

    private Comparator<ModelRow> compareBySortKeys() {
        Comparator<ModelRow> order = (_, _) -> 0;
        for (int i = 0; i < job.sort.size(); i++) {
            ModelExpression key = job.sort.get(i);
            order = order.thenComparing(row -> row.evaluate(key), ModelValue.createComparator(job.descending.get(i)));
        }
        return order;
    }

    private List<ModelRow> applyTopNAndRanks(List<ModelRow> sorted) {
        List<ModelRow> selected = new ArrayList<>();
        Comparator<ModelRow> order = compareBySortKeys();
        long rowNumber = 0;
        for (int i = 0; i < sorted.size(); i++) {
            ModelRow row = sorted.get(i);
            ModelRow previous = sorted.get(Math.max(0, i - 1));
            boolean startsPartition =
                    i == 0 || !toTexts(row.evaluateKey(job.per)).equals(toTexts(previous.evaluateKey(job.per)));
            boolean tied = !startsPartition && order.compare(previous, row) == 0;
            rowNumber = startsPartition ? 1 : rowNumber + 1;
            row.rank = tied ? previous.rank : rowNumber;
            row.denseRank = startsPartition ? 1 : previous.denseRank + (tied ? 0 : 1);
            if ((job.ties ? row.rank : rowNumber) <= job.top) {
                selected.add(row);
            }
        }
        return selected;
    }

    private static List<String> toTexts(List<ModelValue> values) {
        return values.stream().map(ModelValue::text).toList();
    }
}
