package dev.tally.expression;

import dev.tally.type.LogicalType;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// A compiled expression. It caches its last result, so a common subexpression is evaluated once.
public final class ExpressionEvaluator {
    private final LogicalType type;
    private final Function<SelectionVector, Vector> kernel;
    private @Nullable DictionaryCache dictionaryCache;
    private @Nullable SelectionVector evaluatedRows;
    private @Nullable Vector result;

    ExpressionEvaluator(LogicalType type, Function<SelectionVector, Vector> kernel) {
        this.type = type;
        this.kernel = kernel;
    }

    ExpressionEvaluator(LogicalType type, DictionaryCache cache) {
        this(type, cache::evaluate);
        dictionaryCache = cache;
    }

    public LogicalType getType() {
        return type;
    }

    /// Returns the values for at least `rows`. A row that fails has an error set in the batch and a null value.
    public Vector evaluate(SelectionVector rows) {
        if (result == null || !isEvaluated(rows)) {
            result = kernel.apply(rows);
            evaluatedRows = rows;
        }
        return result;
    }

    boolean isEvaluated(SelectionVector rows) {
        return rows.isDerivedFrom(evaluatedRows);
    }

    public DecimalVector evaluateDecimal(SelectionVector rows) {
        return (DecimalVector) evaluate(rows);
    }

    /// Selects the rows where this condition is true. The result may alias `scratch`.
    public SelectionVector selectTrue(SelectionVector rows, int[] scratch) {
        SelectionVector selected = dictionaryCache == null ? null : dictionaryCache.trySelectTrue(rows, scratch);
        return selected != null ? selected : rows.selectTrue(evaluateDecimal(rows), scratch);
    }

    public BytesVector evaluateText(SelectionVector rows) {
        return (BytesVector) evaluate(rows);
    }

    /// Returns a view of the same values as `newType`, which must use the same vector class.
    ExpressionEvaluator withType(LogicalType newType) {
        return newType == type ? this : new ExpressionEvaluator(newType, this::evaluate);
    }
}
