package dev.tally.oracle;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/// Generates random expressions over the columns in `columns` and `numericExpressions`.
final class RandomExpressions {
    /// Expressions that can be coerced to numbers.
    final List<ModelExpression> numericExpressions = new ArrayList<>();

    /// Expressions of any type.
    final List<ModelExpression> columns = new ArrayList<>();

    private final SeededRandom random;
    private final boolean hasInputColumns;

    RandomExpressions(SeededRandom random, boolean hasInputColumns) {
        this.random = random;
        this.hasInputColumns = hasInputColumns;
        if (hasInputColumns) {
            List.of("id", "n", "x", "x").forEach(name -> numericExpressions.add(ModelExpression.ofColumn(name)));
            RandomRows.COLUMNS.forEach(name -> columns.add(ModelExpression.ofColumn(name)));
        }
    }

    ModelExpression nextExpression() {
        return switch (random.nextInt(hasInputColumns ? 10 : 8)) {
            case 0, 1 -> nextComputed(2);
            case 2 -> nextCondition(1);
            case 8 -> nextText();
            case 9 ->
                createDateColumn()
                        .map(
                                "date(%s)",
                                date -> new ModelValue(
                                        ModelValue.Kind.DATE, toLocalDate(date).toString(), toMidnightSeconds(date)));
            default -> random.pickFrom(columns);
        };
    }

    /// Returns an expression that may need coercion to be a number.
    ModelExpression nextNumeric(int depth) {
        return depth == 0 || random.nextOneIn(2) ? random.pickFrom(numericExpressions) : nextComputed(depth);
    }

    ModelExpression nextComputed(int depth) {
        ModelExpression x = nextNumeric(depth - 1).asNumber();
        ModelExpression y =
                random.nextOneIn(3) ? nextConstant() : nextNumeric(depth - 1).asNumber();
        return switch (random.nextInt(hasInputColumns ? 14 : 13)) {
            case 0 -> x.combine(y, "+", (a, b) -> ModelValue.of(a.add(b)));
            case 1 -> x.combine(y, "-", (a, b) -> ModelValue.of(a.subtract(b)));
            case 2 -> x.combine(y, "*", (a, b) -> ModelValue.of(a.multiply(b)));
            case 3, 4 -> x.combine(y, "/", ReferenceMath::divide);
            case 5 -> x.combine(y, "%", (a, b) -> b.signum() == 0 ? ModelValue.NULL : ModelValue.of(a.remainder(b)));
            case 6 -> x.map("abs(%s)", a -> ModelValue.of(a.numericValue().abs()));
            case 7 -> x.map("floor(%s)", a -> ModelValue.of(a.numericValue().setScale(0, RoundingMode.FLOOR)));
            case 8 ->
                x.map(
                        "sqrt(abs(%s))",
                        a -> ReferenceMath.sqrtOfQuotient(a.numericValue().abs(), BigDecimal.ONE));
            case 9 -> createRound(x, random.pickOneOf(-2, 0, 1, 2, 20));
            case 10 ->
                createConditional(nextCondition(depth - 1), x.map("number(%s)", a -> a), y.map("number(%s)", a -> a));
            case 11 ->
                new ModelExpression(
                        "coalesce(" + x.sql() + ", number(" + y.sql() + "))",
                        row -> row.evaluate(row.evaluate(x).isNull() ? y : x));
            case 12 ->
                new ModelExpression(
                        "greatest(" + x.sql() + ", number(" + y.sql() + "))",
                        row -> row.evaluate(List.of(x, y)).stream()
                                .min(ModelValue.createComparator(true))
                                .orElseThrow());
            default ->
                createDateColumn()
                        .map(
                                "month(%s)",
                                date -> ModelValue.of(toLocalDate(date).getMonthValue()));
        };
    }

    private ModelExpression nextConstant() {
        return ModelExpression.ofNumber(
                random.pickOneOf("0", "1", "2", "3", "-7", "0.5", "100", "1e20", "0.000000000001"));
    }

    private static ModelExpression createRound(ModelExpression x, int scale) {
        return x.map("round(%s, " + scale + ")", value -> {
            BigDecimal rounded = value.numericValue().setScale(scale, RoundingMode.HALF_UP);
            return new ModelValue(ModelValue.Kind.NUMBER, rounded.toPlainString(), rounded);
        });
    }

    private ModelExpression createConditional(
            ModelExpression condition, ModelExpression whenTrue, ModelExpression whenFalse) {
        return new ModelExpression(
                random.pickOneOf("if(%s, %s, %s)", "case when %s then %s else %s end")
                        .formatted(condition.sql(), whenTrue.sql(), whenFalse.sql()),
                row -> row.evaluate(row.evaluate(condition).equalsBoolean(true) ? whenTrue : whenFalse));
    }

    ModelExpression nextCondition(int depth) {
        Supplier<ModelExpression> left = () -> nextNumeric(depth);
        return switch (random.nextInt(depth == 0 ? 4 : hasInputColumns ? 9 : 7)) {
            case 0 -> left.get().combine(nextConstant(), ">", (a, b) -> ModelValue.of(a.compareTo(b) > 0));
            case 1 -> left.get().combine(nextConstant(), "<=", (a, b) -> ModelValue.of(a.compareTo(b) <= 0));
            case 2 -> left.get().combine(nextConstant(), "!=", (a, b) -> ModelValue.of(a.compareTo(b) != 0));
            case 3 -> {
                ModelExpression column = random.pickFrom(columns);
                yield new ModelExpression(
                        "(" + column.sql() + " is not null)",
                        row -> ModelValue.of(!row.evaluate(column).isNull()));
            }
            case 4 -> createLogical(nextCondition(depth - 1), "and", nextCondition(depth - 1));
            case 5 -> createLogical(nextCondition(depth - 1), "or", nextCondition(depth - 1));
            case 6 -> nextCondition(depth - 1).map("(not %s)", value -> ModelValue.of(value.equalsBoolean(false)));
            case 7 ->
                ModelExpression.ofColumn("t")
                        .map(
                                "contains(%s, 'n')",
                                text -> ModelValue.of(text.text().contains("n")));
            default ->
                createDateColumn()
                        .map(
                                "(%s >= '2015-02')",
                                date -> ModelValue.of(!toLocalDate(date).isBefore(LocalDate.of(2015, 2, 1))));
        };
    }

    /// Returns a condition that is not an `and`, since the planner may split that into two filters.
    ModelExpression nextFilter() {
        return random.nextOneIn(2) ? nextCondition(0) : createLogical(nextCondition(1), "or", nextCondition(1));
    }

    private static ModelExpression createLogical(ModelExpression left, String operator, ModelExpression right) {
        boolean shortCircuitValue = operator.equals("or");
        return new ModelExpression("(" + left.sql() + " " + operator + " " + right.sql() + ")", row -> {
            if (row.evaluate(left).equalsBoolean(shortCircuitValue)
                    || row.evaluate(right).equalsBoolean(shortCircuitValue)) {
                return ModelValue.of(shortCircuitValue);
            }
            return row.evaluate(row.evaluate(left).isNull() ? left : right);
        });
    }

    private ModelExpression nextText() {
        ModelExpression column = ModelExpression.ofColumn(random.pickOneOf("k", "t", "mixed"));
        return switch (random.nextInt(4)) {
            case 0 -> column.map("text(%s)", value -> ModelValue.of(value.text()));
            case 1 -> column.map("(%s || '号')", value -> ModelValue.of(value.text() + "号"));
            case 2 ->
                column.map(
                        "substr(%s, 1, 1)",
                        value -> ModelValue.of(Character.toString(value.text().codePointAt(0))));
            default ->
                createConditional(
                        nextCondition(1),
                        ModelExpression.ofText("及格"),
                        column.map("text(%s)", value -> ModelValue.of(value.text())));
        };
    }

    private static ModelExpression createDateColumn() {
        return new ModelExpression("d", row -> row.values.get("d").coerceTo(ModelValue.Kind.DATE));
    }

    private static LocalDate toLocalDate(ModelValue date) {
        return LocalDate.ofEpochDay(Math.floorDiv(date.numericValue().longValue(), 86_400));
    }

    private static BigDecimal toMidnightSeconds(ModelValue date) {
        return BigDecimal.valueOf(toLocalDate(date).toEpochDay() * 86_400);
    }
}
