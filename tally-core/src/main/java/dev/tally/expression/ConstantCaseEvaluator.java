package dev.tally.expression;

import dev.tally.sql.Expr;
import dev.tally.type.LogicalType;
import dev.tally.util.Identifiers;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.SelectionVector;
import org.jspecify.annotations.Nullable;

/// Evaluates a `case` whose branches are all string literals. The output is dictionary-encoded, so no bytes are copied
/// and aggregation can group by offset.
final class ConstantCaseEvaluator {
    private final ExpressionEvaluator[] conditions;
    private final int[][] remainingScratch;
    private final int[] offsets;
    private final int[] lengths;
    private final BytesVector out;

    private ConstantCaseEvaluator(CallContext context) {
        int branchCount = context.getArgumentCount() / 2 + 1;
        conditions = new ExpressionEvaluator[branchCount - 1];
        remainingScratch = new int[branchCount - 1][];
        offsets = new int[branchCount];
        lengths = new int[branchCount];
        out = new BytesVector(context.compiler().getCapacity());
        out.setDictionaryId(this);
        out.setNfc(true);
        for (int branch = 0; branch < branchCount; branch++) {
            if (branch < conditions.length) {
                conditions[branch] = context.compileWrapped("_condition", 2 * branch);
                remainingScratch[branch] = context.allocateSelection();
            }
            offsets[branch] = out.size;
            lengths[branch] = BytesVector.NULL_LENGTH;
            if (context.getArgument(Math.min(2 * branch + 1, context.getArgumentCount() - 1))
                    instanceof Expr.Literal literal) {
                out.add(literal.text());
                out.setNfc(
                        out.isNfc() && Identifiers.normalizeNfc(literal.text()).equals(literal.text()));
                lengths[branch] = out.size - offsets[branch];
            }
            out.add(0);
        }
    }

    /// Returns the evaluator, or null if the call is not such a `case`.
    static @Nullable ExpressionEvaluator tryCompile(CallContext context) {
        for (int i = 1; i < context.getArgumentCount() + 1; i += 2) {
            Expr value = context.getArgument(Math.min(i, context.getArgumentCount() - 1));
            if (!(value instanceof Expr.Null)
                    && !(value instanceof Expr.Literal literal && literal.type() == LogicalType.TEXT)) {
                return null;
            }
        }
        return context.getArgumentCount() < 3
                ? null
                : new ExpressionEvaluator(LogicalType.TEXT, new ConstantCaseEvaluator(context)::evaluate);
    }

    private BytesVector evaluate(SelectionVector rows) {
        SelectionVector remainingRows = rows;
        for (int branch = 0; branch < conditions.length && remainingRows.count > 0; branch++) {
            DecimalVector condition = conditions[branch].evaluateDecimal(remainingRows);
            assignBranch(condition.unscaledValues, branch, remainingRows);
            if (branch + 1 < conditions.length) {
                remainingRows =
                        ConditionalFunctions.selectNotEqual(remainingRows, condition, 1, remainingScratch[branch]);
            }
        }
        return out;
    }

    /// Assigns the literal of `branch` where the condition is true, and the `else` literal elsewhere.
    private void assignBranch(long[] conditionValues, int branch, SelectionVector rows) {
        int start = offsets[conditions.length];
        int length = lengths[conditions.length];
        int offsetXor = offsets[branch] ^ start;
        int lengthXor = lengths[branch] ^ length;
        int[] outOffsets = out.offsets;
        int[] outLengths = out.lengths;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            int matchMask = -(int) conditionValues[row];
            outOffsets[row] = start ^ (offsetXor & matchMask);
            outLengths[row] = length ^ (lengthXor & matchMask);
        }
    }
}
