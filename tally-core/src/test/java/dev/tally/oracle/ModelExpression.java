package dev.tally.oracle;

import java.math.BigDecimal;
import java.util.function.BiFunction;
import java.util.function.Function;

/// An expression as SQL text for tally, and as a function for the model.
record ModelExpression(String sql, Function<ModelRow, ModelValue> evaluator) {
    static ModelExpression ofColumn(String name) {
        return new ModelExpression(name, row -> row.values.get(name));
    }

    static ModelExpression ofNumber(String number) {
        return new ModelExpression(number, _ -> ModelValue.of(new BigDecimal(number)));
    }

    static ModelExpression ofText(String text) {
        return new ModelExpression("'" + text + "'", _ -> ModelValue.of(text));
    }

    /// Returns a reference to this expression by its alias `name`.
    ModelExpression withAlias(String name) {
        return new ModelExpression(name, row -> row.evaluate(this));
    }

    /// Returns this expression coerced to a number, with the same SQL text.
    ModelExpression asNumber() {
        return new ModelExpression(sql, row -> row.evaluate(this).coerceTo(ModelValue.Kind.NUMBER));
    }

    /// Applies a unary function that returns null for a null argument.
    ModelExpression map(String format, Function<ModelValue, ModelValue> function) {
        return new ModelExpression(
                format.formatted(sql),
                row -> row.evaluate(this).isNull() ? ModelValue.NULL : function.apply(row.evaluate(this)));
    }

    /// Applies a binary numeric operator that returns null if either operand is null.
    ModelExpression combine(
            ModelExpression other, String operator, BiFunction<BigDecimal, BigDecimal, ModelValue> function) {
        return new ModelExpression("(" + sql + " " + operator + " " + other.sql + ")", row -> {
            ModelValue left = row.evaluate(this).coerceTo(ModelValue.Kind.NUMBER);
            ModelValue right = row.evaluate(other).coerceTo(ModelValue.Kind.NUMBER);
            return left.isNull() || right.isNull()
                    ? ModelValue.NULL
                    : function.apply(left.numericValue(), right.numericValue());
        });
    }
}
