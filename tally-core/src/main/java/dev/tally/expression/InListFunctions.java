package dev.tally.expression;

import dev.tally.hash.BytesHashTable;
import dev.tally.sql.Expr;
import dev.tally.sql.SourceSpan;
import dev.tally.type.DecimalParser;
import dev.tally.type.Decimals;
import dev.tally.type.LogicalType;
import dev.tally.type.ValueFormat;
import dev.tally.util.FastPath;
import dev.tally.util.Identifiers;
import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.SelectionVector;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/// Compiles `in` to a disjunction of equalities, with one hash lookup for each run of constants.
final class InListFunctions {
    static final List<ScalarFunction> FUNCTIONS = List.of(
            ScalarFunction.createHidden("_in", 2, ScalarFunction.VARIADIC, InListFunctions::compileInList)
                    .markInfallible()
                    .markExpensive(),
            ScalarFunction.createHidden("_among", 2, ScalarFunction.VARIADIC, InListFunctions::compileSetLookup)
                    .markInfallible());

    /// With fewer constants, direct comparison is faster.
    private static final int MIN_HASHED_CONSTANTS = 5;

    private InListFunctions() {}

    private static ExpressionEvaluator compileInList(CallContext context) {
        List<Expr> predicates = new ArrayList<>();
        for (int first = 1; first < context.getArgumentCount(); ) {
            boolean numeric = toNumberKey(context.getArgument(first)) != null;
            List<Expr> constantKeys = collectConstantKeys(context, first, numeric);
            if (constantKeys.size() < MIN_HASHED_CONSTANTS) {
                predicates.add(Desugaring.createEquality(context.call(), first++));
            } else {
                first += constantKeys.size();
                constantKeys.addFirst(Expr.createCall(numeric ? "number" : "_key", context.getArgument(0)));
                predicates.add(
                        new Expr.Call("_among", constantKeys, context.call().span()));
            }
        }
        if (predicates.size() == 1) {
            return context.compiler().compileCondition(predicates.getFirst());
        }
        return context.compiler()
                .compile(new Expr.Call("or", predicates, context.call().span()));
    }

    /// Returns the keys of the consecutive constants from `first` that `=` would compare as numbers if `numeric`,
    /// or otherwise as text.
    private static List<Expr> collectConstantKeys(CallContext context, int first, boolean numeric) {
        List<Expr> keys = new ArrayList<>();
        boolean comparable = !(context.getArgument(0) instanceof Expr.Null)
                && (numeric
                        ? !context.getArgumentType(0).isDate()
                        : context.getArgumentType(0).isText());
        for (int i = first; comparable && i < context.getArgumentCount(); i++) {
            String key = numeric ? toNumberKey(context.getArgument(i)) : toTextKey(context, context.getArgument(i));
            if (key == null) {
                break;
            }
            keys.add(Expr.createTextLiteral(key, context.call().span()));
        }
        return keys;
    }

    private static @Nullable String toTextKey(CallContext context, Expr constant) {
        return constant instanceof Expr.Literal(LogicalType type, String text, SourceSpan _)
                        && type == LogicalType.TEXT
                        && LiteralComparison.isOnlyText(context, context.getArgument(0), text)
                ? Identifiers.normalizeNfc(text)
                : null;
    }

    static @Nullable String toNumberKey(Expr constant) {
        // The parser represents a negative number as a subtraction from zero.
        if (constant instanceof Expr.Call call
                && call.function().equals("-")
                && "0".equals(toNumberKey(call.getArgument(0)))) {
            return toNumberKey("-", call.getArgument(1));
        }
        return toNumberKey("", constant);
    }

    private static @Nullable String toNumberKey(String sign, Expr operand) {
        BigDecimal value = operand instanceof Expr.Literal(LogicalType type, String text, SourceSpan _)
                        && type == LogicalType.NUMBER
                ? new DecimalParser(ValueFormat.DecimalSeparator.POINT).parse(sign + text)
                : null;
        return value == null ? null : Decimals.format(value, false);
    }

    private static ExpressionEvaluator compileSetLookup(CallContext context) {
        int capacity = context.compiler().getCapacity();
        BytesHashTable members =
                new BytesHashTable(0, capacity, ThreadLocalRandom.current().nextLong());
        for (int i = 1; i < context.getArgumentCount(); i++) {
            byte[] member = SwarBytes.toPaddedArray(context.getLiteral(i));
            members.find(member, 0, SwarBytes.getUnpaddedLength(member), true);
        }
        boolean isNumeric = !context.getArgumentType(0).isText();
        ExpressionEvaluator source = context.compileArgument(0);
        ExpressionEvaluator keyEvaluator = isNumeric ? context.compileWrapped("_key", 0) : source;
        IntegerFilter filter = isNumeric ? new IntegerFilter(context) : null;
        int[] stateOffsets = new int[capacity];
        return context.createDecimalEvaluator(LogicalType.BOOLEAN, (allRows, out) -> {
            SelectionVector rows = filter != null && FastPath.INTEGER_SET_FILTER.tryUse()
                    ? filter.selectCandidates(source.evaluateDecimal(allRows), allRows, out)
                    : allRows;
            BytesVector keys = keyEvaluator.evaluateText(rows);
            members.findAll(keys, rows, stateOffsets, false);
            boolean hasNull = false;
            for (int i = 0; i < rows.count; i++) {
                int row = rows.rowIndexes[i];
                if (keys.isNull(row)) {
                    out.setNull(row);
                    hasNull = true;
                } else {
                    out.set(row, ~stateOffsets[i] >>> 31, 0);
                }
            }
            out.declareCommonScale(hasNull ? DecimalVector.MIXED_SCALE : 0, 1);
        });
    }

    /// Rejects most integers that are not in a list before they are formatted as keys.
    private static final class IntegerFilter {
        private final IntegerSet integers;
        private final int[] candidateRows;

        IntegerFilter(CallContext context) {
            long[] members = new long[context.getArgumentCount() - 1];
            for (int index = 0; index < members.length; index++) {
                members[index] = new BigDecimal(context.getLiteral(index + 1)).longValue();
            }
            integers = new IntegerSet(members);
            candidateRows = context.allocateSelection();
        }

        /// Sets `rows` to false in `out`, and selects those that may be members or are null.
        SelectionVector selectCandidates(DecimalVector values, SelectionVector rows, DecimalVector out) {
            int count = 0;
            for (int i = 0; i < rows.count; i++) {
                int row = rows.getRow(i);
                int mayBeMember = integers.testFilter(values.unscaledValues[row]);
                out.set(row, 0, 0);
                candidateRows[count] = row;
                count += mayBeMember | (values.scales[row] | -values.scales[row]) >>> 31;
            }
            return rows.select(candidateRows, count);
        }
    }
}
