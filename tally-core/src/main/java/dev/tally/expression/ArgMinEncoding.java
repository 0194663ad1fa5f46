package dev.tally.expression;

import dev.tally.sql.Expr;
import dev.tally.type.LogicalType;
import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.RowEncoder;
import dev.tally.vector.SelectionVector;
import java.util.Arrays;
import java.util.List;

/// Encodes rows for aggregates such as `arg_min`, `first` and `last`. A candidate is a sort key, the row position, the
/// value and its length. The bytewise minimum is the result, regardless of merge order.
public final class ArgMinEncoding {
    static final List<ScalarFunction> FUNCTIONS = List.of(
            ScalarFunction.createHidden("_candidate", 3, 3, context -> compileCandidateByKey(context, false))
                    .markInfallible()
                    .markUncacheable(),
            ScalarFunction.createHidden(
                            "_candidate_unless_number", 3, 3, context -> compileCandidateByKey(context, true))
                    .markInfallible()
                    .markUncacheable(),
            ScalarFunction.createHidden("_candidate_by_position", 2, 2, ArgMinEncoding::compileCandidateByPosition)
                    .markInfallible()
                    .markUncacheable(),
            ScalarFunction.createHidden("_candidate_value", 1, 1, ArgMinEncoding::compileCandidateValue)
                    .markUncacheable(),
            ScalarFunction.createHidden("_sort_key", 1, 1, ArgMinEncoding::compileSortKey)
                    .markInfallible());

    private ArgMinEncoding() {}

    /// Returns the value length of the candidate that ends at `end`; negative for null.
    private static int getValueLength(byte[] bytes, int end) {
        return SwarBytes.getInt(bytes, end - Integer.BYTES) >> 1;
    }

    private static int getValueOffset(byte[] bytes, int end) {
        return end - Integer.BYTES - BytesVector.getRawLength(getValueLength(bytes, end));
    }

    private static boolean isDescending(CallContext context, int argument) {
        return context.getLiteral(argument).equals("desc");
    }

    /// Encodes the value `x` with the sort key `y` in direction `z`. The candidate is null if `x` or `y` is null.
    private static ExpressionEvaluator compileCandidateByKey(CallContext context, boolean skipNumbers) {
        SortKeyEncoder keyEncoder = new SortKeyEncoder(
                context.compiler(),
                new SortKey(context.getArgument(1), SortKey.Role.EXPLICIT, isDescending(context, 2), null));
        ExpressionEvaluator value = context.compileFormatted(0);
        ExpressionEvaluator present = context.compileMacro("x is not null and y is not null");
        int[] scratch = context.allocateSelection();
        RowEncoder out = new RowEncoder(context.compiler().getCapacity());
        ExpressionEvaluator nullConstant = context.compiler().createNullConstant(LogicalType.TEXT);
        ExpressionEvaluator numbers = skipNumbers ? context.compileWrapped("_try_number", 1) : nullConstant;
        int[] nonCanonicalRows = context.allocateSelection();
        // Any other value would have to be computed or formatted for rows that are no candidates.
        boolean isValueColumn = context.getArgument(0) instanceof Expr.ColumnReference column
                && column.type().isText();
        return new ExpressionEvaluator(LogicalType.TEXT, rows -> {
            SelectionVector keyedRows = skipNumbers ? keyEncoder.selectNonNumeric(rows) : rows;
            if (skipNumbers && numbers.evaluateDecimal(rows).mayHaveLeadingZeros()) {
                keyedRows = selectNonCanonical(
                        numbers.evaluateDecimal(rows), value.evaluateText(rows), rows, nonCanonicalRows);
            }
            if (keyedRows.count == 0
                    || (isValueColumn && value.evaluateText(keyedRows).isAllNull())) {
                return nullConstant.evaluate(rows);
            }
            SelectionVector candidates = keyedRows.selectTrue(present.evaluateDecimal(keyedRows), scratch);
            resetCandidates(rows, candidates, out);
            keyEncoder.encode(candidates, out);
            out.addPositions(rows.batch.getPositions(candidates), Long.BYTES, candidates);
            return appendValues(value.evaluateText(candidates), candidates, out);
        });
    }

    /// The rows whose text is not reproduced by printing a number: those that are none, or have leading zeros.
    private static SelectionVector selectNonCanonical(
            DecimalVector numbers, BytesVector text, SelectionVector rows, int[] selected) {
        int count = 0;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.rowIndexes[i];
            int start = text.offsets[row];
            if (numbers.isNull(row)
                    || (text.lengths[row] > 1
                            && text.bytes[start] == '0'
                            && Character.isDigit(text.bytes[start + 1]))) {
                selected[count++] = row;
            }
        }
        return rows.select(selected, count);
    }

    private static void resetCandidates(SelectionVector rows, SelectionVector candidates, RowEncoder out) {
        out.reset(rows);
        Arrays.fill(out.encoded.lengths, BytesVector.NULL_LENGTH);
        for (int i = 0; i < candidates.count; i++) {
            out.encoded.lengths[candidates.rowIndexes[i]] = 0;
        }
    }

    private static ExpressionEvaluator compileCandidateByPosition(CallContext context) {
        ExpressionEvaluator value = context.compileFormatted(0);
        long invertMask = isDescending(context, 1) ? -1 : 0;
        long[] keys = new long[context.compiler().getCapacity()];
        RowEncoder out = new RowEncoder(context.compiler().getCapacity());
        return new ExpressionEvaluator(LogicalType.TEXT, rows -> {
            long[] positions = rows.batch.getPositions(rows);
            for (int i = 0; i < rows.count; i++) {
                keys[rows.rowIndexes[i]] = positions[rows.rowIndexes[i]] ^ invertMask;
            }
            out.reset(rows);
            out.addPositions(keys, Long.BYTES, rows);
            return appendValues(value.evaluateText(rows), rows, out);
        });
    }

    private static BytesVector appendValues(BytesVector values, SelectionVector rows, RowEncoder out) {
        out.add(values, true, -1, rows);
        byte[] bytes = out.ensureCapacity(rows, Integer.BYTES);
        int[] offsets = out.encoded.offsets;
        int[] lengths = out.encoded.lengths;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            SwarBytes.putInt(
                    bytes, offsets[row] + lengths[row], values.lengths[row] << 1 | (values.isLiteral(row) ? 1 : 0));
            lengths[row] += Integer.BYTES;
        }
        return out.encoded;
    }

    /// Extracts the value from the minimum candidate.
    private static ExpressionEvaluator compileCandidateValue(CallContext context) {
        ExpressionEvaluator input = context.compileArgument(0);
        return context.createTextEvaluator(LogicalType.UNTYPED, (rows, out) -> {
            BytesVector candidates = input.evaluateText(rows);
            out.shareBytes(candidates);
            for (int i = 0; i < rows.count; i++) {
                int row = rows.rowIndexes[i];
                if (candidates.isNull(row)) {
                    out.setNull(row);
                    out.setLiteral(row, true);
                } else {
                    int end = candidates.offsets[row] + candidates.lengths[row];
                    out.setSlice(row, getValueOffset(candidates.bytes, end), getValueLength(candidates.bytes, end));
                    out.setLiteral(row, (candidates.bytes[end - Integer.BYTES] & 1) != 0);
                }
            }
        });
    }

    /// Encodes the ascending sort key of a number or text; [dev.tally.type.SortKeyCodec#NULL_TAG] for null.
    private static ExpressionEvaluator compileSortKey(CallContext context) {
        SortKeyEncoder keyEncoder = new SortKeyEncoder(
                context.compiler(), new SortKey(context.getArgument(0), SortKey.Role.IMPLICIT, false, null));
        RowEncoder out = new RowEncoder(context.compiler().getCapacity());
        return new ExpressionEvaluator(LogicalType.TEXT, rows -> {
            out.reset(rows);
            keyEncoder.encode(rows, out);
            return out.encoded;
        });
    }
}
