package dev.tally.expression;

import dev.tally.sql.Expr;
import dev.tally.sql.MacroExpander;
import dev.tally.type.EpochDays;
import dev.tally.type.LogicalType;
import dev.tally.vector.DecimalVector;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The calendar fields of a timestamp. A date value is an instant; `_local(x)` gives the date and time that `x` shows
/// at its own offset, or in the job's time zone.
final class LocalTimes {
    static final List<ScalarFunction> FUNCTIONS = List.of(
            ScalarFunction.createHidden("_local", 1, 1, LocalTimes::compileLocal),
            ScalarFunction.createHidden("_try_local", 1, 1, context -> CastFunctions.compileTryDate(context, true))
                    .markInfallible()
                    .markExpensive()
                    .markUncacheable(),
            ScalarFunction.createHidden(
                            "_local_strptime", 2, 2, context -> DateFunctions.compileStrptime(context, true))
                    .markExpensive());

    private LocalTimes() {}

    private static ExpressionEvaluator compileLocal(CallContext context) {
        if (!context.getArgumentType(0).isDate()) {
            return CastFunctions.compileDateCast(context, true);
        }
        Expr source = context.getArgument(0);
        Expr pushed = ConditionalFunctions.pushIntoBranches("_local", source);
        if (pushed != null) {
            return context.compiler().compile(pushed);
        }
        if (!(source instanceof Expr.Call call)) {
            return context.compileArgument(0);
        }
        return switch (call.function()) {
            case "_date" -> context.compiler().compile(new Expr.Call("_local", call.arguments(), call.span()));
            case "_date_literal", "_timestamp_literal" ->
                CastFunctions.compileDateCast(new CallContext(context.compiler(), call), true);
            case "strptime" ->
                context.compiler().compile(new Expr.Call("_local_strptime", call.arguments(), call.span()));
            case "nullif", "least", "greatest" -> context.compiler().compile(selectLocalArgument(call));
            case "to_timestamp", "epoch_ms" -> convertToZone(context, TimeZones.findZone(context.compiler(), call));
            case "+", "-" ->
                context.compiler()
                        .compile(Expr.createCall(
                                "_local", Objects.requireNonNull(DateArithmetic.rewrite(context.compiler(), call))));
            case "_add_interval" ->
                context.compiler()
                        .compile(MacroExpander.expand("_add_interval(_local(x), y, z)", call.span(), call.arguments()));
            case "cast", "try_cast" ->
                context.getArgumentType(0) == LogicalType.TIMESTAMP
                        ? context.compiler()
                                .compile(MacroExpander.expand(
                                        "if(x is null, null, _local(y))",
                                        call.span(),
                                        List.of(call, Expr.createCall("_print", call.getArgument(0)))))
                        : context.compileArgument(0);
            default -> context.compileArgument(0);
        };
    }

    /// Returns the local time of the first argument of `call` that is the same instant as its result.
    private static Expr selectLocalArgument(Expr.Call call) {
        List<Expr> branches = new ArrayList<>();
        for (Expr argument : call.function().equals("nullif") ? call.arguments().subList(0, 1) : call.arguments()) {
            branches.add(MacroExpander.expand("epoch(x) = epoch(y)", call.span(), List.of(argument, call)));
            branches.add(Expr.createCall("_local", argument));
        }
        branches.add(call);
        return new Expr.Call("case", branches, call.span());
    }

    private static ExpressionEvaluator convertToZone(CallContext context, @Nullable ZoneId zone) {
        ExpressionEvaluator source = context.compileArgument(0);
        if (zone == null) {
            return source;
        }
        return context.createDecimalEvaluator(LogicalType.TIMESTAMP, (rows, out) -> {
            DecimalVector instants = source.evaluateDecimal(rows);
            for (int i = 0; i < rows.count; i++) {
                int row = rows.rowIndexes[i];
                if (instants.isNull(row)) {
                    out.setNull(row);
                } else {
                    long seconds = instants.floorToLong(row);
                    long local = Math.clamp(
                            EpochDays.toLocalSeconds(seconds, zone),
                            EpochDays.MIN_EPOCH_SECOND,
                            EpochDays.MAX_EPOCH_SECOND);
                    out.set(row, instants.getBigDecimal(row).add(BigDecimal.valueOf(local - seconds)));
                }
            }
        });
    }
}
