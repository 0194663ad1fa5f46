package dev.tally.oracle;

import static java.math.BigDecimal.ZERO;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;

/// Generates random aggregates, each evaluated on the list of its group's rows.
final class RandomAggregates {
    private final SeededRandom random;
    private final RandomExpressions rowExpressions;

    RandomAggregates(SeededRandom random, RandomExpressions rowExpressions) {
        this.random = random;
        this.rowExpressions = rowExpressions;
    }

    /// Returns an aggregate whose result is a number or null.
    ModelExpression nextNumericAggregate() {
        ModelExpression x = rowExpressions.nextNumeric(2).asNumber();
        ModelExpression any = rowExpressions.nextExpression();
        return switch (random.nextInt(13)) {
            case 0 -> aggregateRows("count(*)", members -> ModelValue.of(members.size()));
            case 1 -> aggregateValues("count(%s)", any, values -> ModelValue.of(values.size()));
            case 2 ->
                aggregateValues(
                        "count(distinct %s)",
                        any,
                        values -> ModelValue.of(values.stream()
                                .map(value -> value.normalize().text())
                                .distinct()
                                .count()));
            case 3, 4 -> aggregateNumbers("sum(%s)", x, numbers -> ModelValue.of(computeSum(numbers)));
            case 5 ->
                aggregateNumbers(
                        "avg(%s)", x, numbers -> ReferenceMath.divide(computeSum(numbers), countMinus(numbers, 0)));
            case 6 -> aggregateNumbers("min(number(%s))", x, numbers -> ModelValue.of(Collections.min(numbers)));
            case 7 -> aggregateNumbers("median(%s)", x, numbers -> computeQuantile(numbers, "0.5"));
            case 8 -> {
                String fraction = random.pickOneOf("0", "0.1", "0.999", "1");
                yield aggregateNumbers(
                        "quantile(%s, " + fraction + ")", x, numbers -> computeQuantile(numbers, fraction));
            }
            case 9 -> createDispersion(random.pickOneOf("variance", "var_pop"), x, ReferenceMath::divide);
            case 10 -> createDispersion(random.pickOneOf("stddev", "stddev_pop"), x, ReferenceMath::sqrtOfQuotient);
            case 11 -> createCorrelation(x, rowExpressions.nextNumeric(1).asNumber());
            default -> createShare(aggregateNumbers("sum(%s)", x, numbers -> ModelValue.of(computeSum(numbers))));
        };
    }

    /// Returns an aggregate whose result may have any type.
    ModelExpression nextAnyTypeAggregate() {
        ModelExpression x = rowExpressions.nextExpression();
        boolean isMax = random.nextOneIn(2);
        return switch (random.nextInt(5)) {
            case 0 -> createMinMax(ModelExpression.ofColumn(random.pickFrom(RandomRows.COLUMNS)), isMax);
            case 1 ->
                aggregateRows(
                        (isMax ? "last(" : "first(") + x.sql() + ")",
                        members -> members.isEmpty()
                                ? ModelValue.NULL
                                : (isMax ? members.getLast() : members.getFirst()).evaluate(x));
            case 2 ->
                createArgMinMax(
                        random.pickFrom(RandomRows.COLUMNS.stream()
                                .map(ModelExpression::ofColumn)
                                .toList()),
                        x,
                        isMax);
            case 3 -> aggregateValues("mode(%s)", x, RandomAggregates::computeMode);
            default ->
                aggregateValues(
                        "string_agg(%s, '|')",
                        x,
                        values -> ModelValue.of(
                                values.stream().map(ModelValue::text).collect(joining("|"))));
        };
    }

    private ModelExpression aggregateRows(String sql, Function<List<ModelRow>, ModelValue> aggregate) {
        if (!random.nextOneIn(5)) {
            return new ModelExpression(sql, group -> aggregate.apply(group.members));
        }
        ModelExpression filter = rowExpressions.nextCondition(1);
        return new ModelExpression(
                sql + " filter (where " + filter.sql() + ")",
                group -> aggregate.apply(group.members.stream()
                        .filter(row -> row.evaluate(filter).equalsBoolean(true))
                        .toList()));
    }

    /// Returns an aggregate over the non-null values of `x`.
    private ModelExpression aggregateValues(
            String format, ModelExpression x, Function<List<ModelValue>, ModelValue> aggregate) {
        return aggregateRows(format.formatted(x.sql()), members -> aggregate.apply(getNonNullValues(members, x)));
    }

    private ModelExpression aggregateNumbers(
            String format, ModelExpression x, Function<List<BigDecimal>, ModelValue> aggregate) {
        return aggregateValues(
                format, x, values -> values.isEmpty() ? ModelValue.NULL : aggregate.apply(toDecimals(values)));
    }

    private static List<ModelValue> getNonNullValues(List<ModelRow> members, ModelExpression x) {
        return members.stream()
                .map(member -> member.evaluate(x))
                .filter(value -> !value.isNull())
                .toList();
    }

    private static List<BigDecimal> toDecimals(List<ModelValue> values) {
        return values.stream().map(ModelValue::numericValue).toList();
    }

    private static BigDecimal computeSum(List<BigDecimal> numbers) {
        return numbers.stream().reduce(ZERO, BigDecimal::add);
    }

    private static BigDecimal countMinus(List<BigDecimal> numbers, int offset) {
        return BigDecimal.valueOf(numbers.size() - offset);
    }

    private static ModelValue computeQuantile(List<BigDecimal> numbers, String fraction) {
        List<BigDecimal> sorted = numbers.stream().sorted().toList();
        BigDecimal position = countMinus(numbers, 1).multiply(new BigDecimal(fraction));
        BigDecimal lower = sorted.get(position.intValue());
        BigDecimal upper = sorted.get(Math.min(position.intValue() + 1, sorted.size() - 1));
        return ModelValue.of(lower.add(upper.subtract(lower).multiply(position.remainder(BigDecimal.ONE))));
    }

    /// Returns the sum of the products of the deviations from the means, with each deviation multiplied by the count.
    private static BigDecimal computeScaledComoment(List<BigDecimal> xs, List<BigDecimal> ys) {
        BigDecimal xSum = computeSum(xs);
        BigDecimal ySum = computeSum(ys);
        BigDecimal moment = ZERO;
        for (int i = 0; i < xs.size(); i++) {
            BigDecimal x = xs.get(i).multiply(countMinus(xs, 0)).subtract(xSum);
            BigDecimal y = ys.get(i).multiply(countMinus(xs, 0)).subtract(ySum);
            moment = moment.add(x.multiply(y));
        }
        return moment;
    }

    private ModelExpression createDispersion(
            String name, ModelExpression x, BiFunction<BigDecimal, BigDecimal, ModelValue> finalizer) {
        int offset = name.endsWith("pop") ? 0 : 1;
        return aggregateNumbers(
                name + "(%s)",
                x,
                numbers -> finalizer.apply(
                        computeScaledComoment(numbers, numbers),
                        countMinus(numbers, 0).pow(2).multiply(countMinus(numbers, offset))));
    }

    private ModelExpression createCorrelation(ModelExpression x, ModelExpression y) {
        return aggregateRows("corr(" + x.sql() + ", " + y.sql() + ")", members -> {
            List<ModelRow> pairs = selectNonNullPairs(members, x, y);
            List<BigDecimal> xs = toDecimals(getNonNullValues(pairs, x));
            List<BigDecimal> ys = toDecimals(getNonNullValues(pairs, y));
            BigDecimal comoment = computeScaledComoment(xs, ys);
            ModelValue magnitude = ReferenceMath.sqrtOfQuotient(
                    comoment.pow(2), computeScaledComoment(xs, xs).multiply(computeScaledComoment(ys, ys)));
            return comoment.signum() < 0
                    ? ModelValue.of(magnitude.numericValue().negate())
                    : magnitude;
        });
    }

    private static List<ModelRow> selectNonNullPairs(List<ModelRow> members, ModelExpression x, ModelExpression y) {
        return members.stream()
                .filter(row -> row.evaluate(List.of(x, y)).stream().noneMatch(ModelValue::isNull))
                .toList();
    }

    private static ModelExpression createShare(ModelExpression operand) {
        ModelExpression total = new ModelExpression(
                "", allGroups -> ModelValue.of(computeSum(toDecimals(getNonNullValues(allGroups.members, operand)))));
        return operand.combine(
                        new ModelExpression("", group -> group.allGroups.evaluate(total)),
                        "",
                        (value, grandTotal) -> ReferenceMath.divide(value.movePointRight(2), grandTotal))
                .withAlias("share(" + operand.sql() + ")");
    }

    private ModelExpression createMinMax(ModelExpression x, boolean isMax) {
        return aggregateValues(
                isMax ? "max(%s)" : "min(%s)",
                x,
                values -> values.stream()
                        .min(ModelValue.createComparator(isMax).thenComparing(value -> !hasLeadingZeros(value)))
                        .map(value -> value.kind() == ModelValue.Kind.NUMBER && !hasLeadingZeros(value)
                                ? ModelValue.of(value.numericValue())
                                : value)
                        .orElse(ModelValue.NULL));
    }

    private static boolean hasLeadingZeros(ModelValue value) {
        return value.kind() == ModelValue.Kind.NUMBER && value.text().matches("0\\d.*");
    }

    private ModelExpression createArgMinMax(ModelExpression x, ModelExpression y, boolean isMax) {
        return aggregateRows(
                (isMax ? "arg_max(" : "arg_min(") + x.sql() + ", " + y.sql() + ")",
                members -> selectNonNullPairs(members, x, y).stream()
                        .min(Comparator.comparing(row -> row.evaluate(y), ModelValue.createComparator(isMax)))
                        .map(row -> row.evaluate(x))
                        .orElse(ModelValue.NULL));
    }

    private static ModelValue computeMode(List<ModelValue> values) {
        List<ModelValue> keys = values.stream().map(ModelValue::normalize).toList();
        Map<String, Long> counts = keys.stream().collect(groupingBy(ModelValue::text, LinkedHashMap::new, counting()));
        return keys.stream()
                .min(Comparator.comparing(key -> -counts.get(key.text())))
                .orElse(ModelValue.NULL);
    }
}
