package dev.tally.expression;

import dev.tally.sql.Expr;
import dev.tally.type.LogicalType;
import dev.tally.type.StrftimeFormat;
import dev.tally.type.ValueFormat;
import dev.tally.vector.DecimalVector;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Preserves the UTC offset of a computed timestamp. A date vector holds only instants, so a value that leaves its
/// expression for an output, a key or an exchange becomes untyped ISO 8601 text, like an input column with offsets.
public final class OffsetTimestamps {
    static final String WITH_OFFSET = "_with_offset";

    static final List<ScalarFunction> FUNCTIONS =
            List.of(ScalarFunction.createHidden(WITH_OFFSET, 1, 1, OffsetTimestamps::compileWithOffset));

    private OffsetTimestamps() {}

    /// Returns `expr`, as text if it is a timestamp that may have an offset.
    public static Expr preserveOffset(ExpressionCompiler compiler, Expr expr) {
        return mayHaveOffset(compiler, expr) ? Expr.createCall(WITH_OFFSET, expr) : expr;
    }

    /// Whether `expr` is a timestamp that may have an offset, before or after [#preserveOffset].
    public static boolean isOffsetTimestamp(ExpressionCompiler compiler, Expr expr) {
        return (expr instanceof Expr.Call call && call.function().equals(WITH_OFFSET)) || mayHaveOffset(compiler, expr);
    }

    static boolean mayHaveOffset(ExpressionCompiler compiler, Expr expr) {
        return expr instanceof Expr.Call
                && compiler.compile(expr).getType().isDate()
                && hasOffsetSource(compiler, expr, Collections.newSetFromMap(new IdentityHashMap<>()));
    }

    private static boolean isUtc(@Nullable ZoneId zone) {
        return zone != null && zone.normalized().equals(ZoneOffset.UTC);
    }

    private static boolean hasOffsetSource(ExpressionCompiler compiler, Expr expr, Set<Expr> visited) {
        if (!compiler.compile(expr).getType().isDate()) {
            ValueFormat format = compiler.resolveValueFormat(expr);
            return format.hasOffsets() && !isUtc(format.timeZone());
        }
        if (!(expr instanceof Expr.Call call) || !visited.add(call)) {
            return false;
        }
        ZoneId zone = TimeZones.findZone(compiler, call);
        return switch (call.function()) {
            case "strptime" ->
                call.getArgument(1) instanceof Expr.Literal format
                        && StrftimeFormat.forParsing(format.text()).hasOffset()
                        && !isUtc(zone);
            case "to_timestamp", "epoch_ms" -> zone != null && !isUtc(zone);
            case "+", "-", "_add_interval", "if", "case", "_case_of", "coalesce", "nullif", "least", "greatest" -> {
                boolean hasSource = false;
                for (int index = 0; !hasSource && index < call.arguments().size(); index++) {
                    Expr argument = call.getArgument(index);
                    hasSource = ColumnFormats.reachesResult(call, index)
                            && !DateArithmetic.isInterval(argument)
                            && hasOffsetSource(compiler, argument, visited);
                }
                yield hasSource;
            }
            default -> false;
        };
    }

    /// An offset of zero is omitted, as it is for a timestamp that has none.
    private static ExpressionEvaluator compileWithOffset(CallContext context) {
        ExpressionEvaluator instants = context.compileArgument(0);
        ExpressionEvaluator localTimes = context.compileWrapped("_local", 0);
        return context.createTextEvaluator(LogicalType.UNTYPED, (rows, out) -> {
            DecimalVector instant = instants.evaluateDecimal(rows);
            DecimalVector local = localTimes.evaluateDecimal(rows);
            for (int i = 0; i < rows.count; i++) {
                int row = rows.rowIndexes[i];
                if (instant.isNull(row) || local.isNull(row)) {
                    out.setNull(row);
                    continue;
                }
                int start = out.size;
                long offsetSeconds = local.floorToLong(row) - instant.floorToLong(row);
                // Zones had offsets with seconds before standard time, which ISO 8601 cannot express.
                boolean hasOffset = offsetSeconds != 0
                        && offsetSeconds % 60 == 0
                        && Math.abs(offsetSeconds) <= ZoneOffset.MAX.getTotalSeconds();
                DecimalVector shown = hasOffset ? local : instant;
                FormatFunctions.formatDate(
                        shown.floorToLong(row),
                        DateFunctions.getNanos(shown, row),
                        hasOffset || instants.getType() == LogicalType.TIMESTAMP,
                        out);
                if (hasOffset) {
                    out.add(ZoneOffset.ofTotalSeconds((int) offsetSeconds).getId());
                }
                out.finishValue(row, start);
            }
            out.setNfc(true);
        });
    }
}
