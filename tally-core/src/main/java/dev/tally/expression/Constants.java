package dev.tally.expression;

import dev.tally.sql.Expr;
import dev.tally.type.DecimalParser;
import dev.tally.type.LogicalType;
import dev.tally.type.ValueFormat;
import dev.tally.util.Identifiers;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.Vector;
import dev.tally.vector.Vectors;
import java.math.BigDecimal;
import java.util.Arrays;

/// Creates the evaluators of constants, whose vectors are filled once.
final class Constants {
    private Constants() {}

    static ExpressionEvaluator createLiteral(Expr.Literal literal, int capacity) {
        String text = literal.text();
        if (literal.type() == LogicalType.TEXT) {
            return createText(text, capacity);
        }
        String numberText = literal.type() != LogicalType.BOOLEAN ? text : text.equals("true") ? "1" : "0";
        BigDecimal value = new DecimalParser(ValueFormat.DecimalSeparator.POINT).parse(numberText);
        if (value == null) {
            throw literal.span().createError("the number " + CastFunctions.DIGIT_LIMIT_MESSAGE);
        }
        return createDecimal(literal.type(), value, capacity);
    }

    static ExpressionEvaluator createNull(LogicalType type, int capacity) {
        Vector vector = Vector.of(type, capacity);
        for (int row = 0; row < capacity; row++) {
            Vectors.setNull(vector, row);
        }
        if (vector instanceof BytesVector text) {
            text.markAllNull();
        }
        return new ExpressionEvaluator(type, _ -> vector);
    }

    static ExpressionEvaluator createDecimal(LogicalType type, BigDecimal value, int capacity) {
        DecimalVector vector = new DecimalVector(capacity);
        vector.set(0, value);
        for (int row = 1; row < capacity; row++) {
            vector.set(row, vector, 0);
        }
        vector.setAllParsed(true);
        vector.detectCommonScale(1);
        return new ExpressionEvaluator(type, _ -> vector);
    }

    private static ExpressionEvaluator createText(String text, int capacity) {
        BytesVector vector = new BytesVector(capacity);
        vector.add(text);
        vector.setNfc(Identifiers.normalizeNfc(text).equals(text));
        Arrays.fill(vector.lengths, vector.size);
        return new ExpressionEvaluator(LogicalType.TEXT, _ -> vector);
    }
}
