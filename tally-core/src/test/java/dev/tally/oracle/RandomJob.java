package dev.tally.oracle;

import dev.tally.Job;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;

/// A random job, both as a builder and as expressions for the [ReferenceModel].
final class RandomJob {
    final List<ModelExpression> where = new ArrayList<>();
    final List<ModelExpression> counters = new ArrayList<>();
    final List<ModelExpression> by = new ArrayList<>();
    final List<ModelExpression> aggregates = new ArrayList<>();
    final List<ModelExpression> having = new ArrayList<>();
    final List<ModelExpression> per = new ArrayList<>();
    final List<ModelExpression> sort = new ArrayList<>();
    final List<Boolean> descending = new ArrayList<>();
    final List<ModelExpression> output = new ArrayList<>();
    final List<ModelExpression> part = new ArrayList<>();
    final boolean grouped;
    final boolean skipsBadRows;
    long top = Long.MAX_VALUE;
    boolean ties;

    private final SeededRandom random;
    private final Job.Builder builder = Job.builder();

    RandomJob(SeededRandom random) {
        this.random = random;
        grouped = random.nextOneIn(2);
        skipsBadRows = !random.nextOneIn(4);
        if (skipsBadRows) {
            builder.skipBadRows();
        }
        RandomExpressions rowExpressions = new RandomExpressions(random, true);
        addRowSteps(rowExpressions);
        RandomExpressions resultExpressions = grouped ? addAggregation(rowExpressions) : rowExpressions;
        output.addAll(resultExpressions.columns);
        if (!random.nextOneIn(3)) {
            addOrdering(resultExpressions);
        } else if (random.nextOneIn(3)) {
            addTopN();
        }
        if (random.nextOneIn(2)) {
            output.clear();
            output.addAll(random.generateList(1, 3, resultExpressions::nextExpression));
            output.forEach(expression -> builder.select(expression.sql()));
        }
        if (random.nextOneIn(6)) {
            ModelExpression number = (grouped
                            ? random.pickFrom(resultExpressions.numericExpressions)
                            : ModelExpression.ofColumn("id"))
                    .asNumber();
            part.add(new ModelExpression("coalesce(floor(abs(" + number.sql() + ")) % 4, 5)", row -> {
                BigDecimal integerPart =
                        row.evaluate(number).numericValue().abs().setScale(0, RoundingMode.FLOOR);
                return row.evaluate(number).isNull()
                        ? ModelValue.of(5)
                        : ModelValue.of(integerPart.remainder(BigDecimal.valueOf(4)));
            }));
            builder.part(part.getFirst().sql());
        }
    }

    Job.Builder getBuilder() {
        return builder;
    }

    private void addRowSteps(RandomExpressions rowExpressions) {
        for (int i = random.nextInt(3); i > 0; i--) {
            ModelExpression let = rowExpressions.nextComputed(1);
            builder.let(let.sql() + " as let" + i);
            rowExpressions.numericExpressions.add(let.withAlias("let" + i));
            rowExpressions.columns.add(let.withAlias("let" + i));
        }
        where.addAll(random.generateList(0, random.pickOneOf(1, 2), rowExpressions::nextFilter));
        where.forEach(expression -> builder.where(expression.sql()));
        if (random.nextOneIn(3)) {
            ModelExpression first =
                    random.nextOneIn(3) ? rowExpressions.nextComputed(1) : random.pickFrom(rowExpressions.columns);
            counters.addAll(
                    random.nextOneIn(2)
                            ? List.of(first)
                            : List.of(rowExpressions.nextCondition(1), rowExpressions.nextCondition(1)));
            counters.forEach(expression -> builder.counter(expression.sql() + " as tallied"));
        }
    }

    private RandomExpressions addAggregation(RandomExpressions rowExpressions) {
        RandomExpressions groupExpressions = new RandomExpressions(random, false);
        for (ModelExpression key : random.generateList(
                0, 2, () -> random.nextOneIn(2) ? ModelExpression.ofColumn("k") : rowExpressions.nextExpression())) {
            String name = "key" + by.size();
            builder.by(key.sql() + " as " + name);
            by.add(key);
            groupExpressions.columns.add(new ModelExpression(
                    name, group -> group.members.getFirst().evaluate(key).normalize()));
        }
        RandomAggregates aggregateGenerator = new RandomAggregates(random, rowExpressions);
        for (int i = random.nextInt(4); i >= 0; i--) {
            boolean numeric = i == 0 || random.nextOneIn(2);
            ModelExpression aggregate =
                    numeric ? aggregateGenerator.nextNumericAggregate() : aggregateGenerator.nextAnyTypeAggregate();
            builder.agg(aggregate.sql() + " as agg" + i);
            aggregates.add(aggregate);
            groupExpressions.columns.add(aggregate.withAlias("agg" + i));
            if (numeric) {
                groupExpressions.numericExpressions.add(random.pickOneOf(aggregate, aggregate.withAlias("agg" + i)));
            }
        }
        if (random.nextOneIn(4)) {
            having.add(groupExpressions.nextCondition(1));
            builder.having(having.getFirst().sql());
        }
        return groupExpressions;
    }

    private void addOrdering(RandomExpressions expressions) {
        for (ModelExpression key : random.generateList(1, 3, expressions::nextExpression)) {
            sort.add(key);
            descending.add(random.nextOneIn(2));
            builder.sort(key.sql() + (descending.getLast() ? " desc" : random.pickOneOf("", " asc")));
        }
        if (random.nextOneIn(2)) {
            return;
        }
        boolean ranked = random.nextOneIn(2);
        if (!ranked || random.nextOneIn(2)) {
            addTopN();
            ties = random.nextOneIn(2);
        }
        if (ties) {
            builder.ties();
        }
        if (random.nextOneIn(2)) {
            per.add(expressions.nextExpression());
            builder.per(per.getFirst().sql());
        }
        if (ranked) {
            builder.rank().denseRank();
            output.add(new ModelExpression("rank", row -> ModelValue.of(row.rank)));
            output.add(new ModelExpression("dense_rank", row -> ModelValue.of(row.denseRank)));
        }
    }

    private void addTopN() {
        top = random.pickOneOf(1, 2, 3, 10, 100, 2000);
        builder.top(top);
    }
}
