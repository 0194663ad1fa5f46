package dev.tally.codegen;

import dev.tally.exec.aggregate.PartialAggregationSink;
import dev.tally.expression.RowFunctions;
import dev.tally.expression.SortKey;
import dev.tally.sql.Expr;
import dev.tally.type.LogicalType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Plans the counters, the sort key and the columns of generated output.
final class OutputPlanner {
    /// Each column has its own instructions, and with more of them the JIT's work outweighs the gain.
    static final int MAX_COLUMNS = 24;

    private final ExpressionTranslator translator;
    private final FieldSampler sampler;

    OutputPlanner(ExpressionTranslator translator) {
        this.translator = translator;
        sampler = translator.sampler;
    }

    /// Returns null if some expression has no translation.
    @Nullable
    LoopPlan plan(OutputTarget target) {
        List<Expr> expressions = target.format.getExpressions();
        if (!target.format.hasSingleByteDelimiter() || expressions.size() > MAX_COLUMNS) {
            return null;
        }
        List<LoopPlan.Key> counterKeys = new ArrayList<>();
        for (PartialAggregationSink counter : target.counters) {
            LoopPlan.Key key = translator.translateComputedKey(
                    counter.getStateSpec().keys().getFirst());
            if (key == null) {
                return null;
            }
            counterKeys.add(key);
        }
        List<OutputPlan.KeyPart> keyParts = new ArrayList<>();
        for (SortKey key : target.sortKeys) {
            OutputPlan.KeyPart part = planKeyPart(key);
            if (part == null) {
                return null;
            }
            keyParts.add(part);
        }
        List<OutputPlan.Column> columns = new ArrayList<>();
        BitSet copiedFields = new BitSet();
        for (Expr expression : expressions) {
            if (!addColumn(expression, columns, copiedFields)) {
                return null;
            }
        }
        return translator.createPlan(counterKeys, new OutputPlan(keyParts, columns, target.format.getDelimiter()));
    }

    private OutputPlan.@Nullable KeyPart planKeyPart(SortKey key) {
        int positionBytes = RowFunctions.getPositionBytes(key.value());
        if (positionBytes > 0) {
            return new OutputPlan.PositionKey(positionBytes);
        }
        WideNode number = translator.translateNumberKey(key);
        if (number != null) {
            return new OutputPlan.NumberKey(number.createRequiredValue(), number.createScale(), key.descending());
        }
        Node.Lookup lookup = translator.translateSortKey(key);
        return lookup == null ? null : new OutputPlan.CachedKey(lookup);
    }

    /// A field may be copied once, so that a row's length is bounded by its record's.
    private boolean addColumn(Expr expression, List<OutputPlan.Column> columns, BitSet copiedFields) {
        if (!(expression instanceof Expr.ColumnReference column)) {
            WideNode number = translator.getType(expression) == LogicalType.NUMBER
                    ? translator.translateRequired(expression)
                    : null;
            return number != null
                    && columns.add(new OutputPlan.NumberColumn(number.createRequiredValue(), number.createScale()));
        }
        int field = translator.findField(column);
        if (field < 0 || copiedFields.get(field)) {
            return false;
        }
        copiedFields.set(field);

        if (sampler.hasQuotes(field)) {
            return columns.add(new OutputPlan.QuotedField(field));
        }
        int firstField = field;
        if (!columns.isEmpty()
                && columns.getLast() instanceof OutputPlan.FieldSpan span
                && span.lastField() == field - 1) {
            firstField = span.firstField();
            columns.removeLast();
        }
        return columns.add(
                new OutputPlan.FieldSpan(firstField, field, Long.BYTES * sampler.sampleWordCount(firstField, field)));
    }
}
