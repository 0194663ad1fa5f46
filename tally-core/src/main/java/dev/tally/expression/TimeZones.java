package dev.tally.expression;

import dev.tally.sql.Expr;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The time zone of a call. A nested job may set its own, which the planner appends to the calls that need it.
public final class TimeZones {
    private static final String ZONE = "_zone";

    static final ScalarFunction FUNCTION =
            ScalarFunction.createMacro(ZONE, 1, "", "x").markInfallible();

    private TimeZones() {}

    /// Returns `call` with `zone` as a further argument, if its result has no input column to take a zone from.
    public static Expr.Call bindZone(Expr.Call call, ZoneId zone) {
        if (!List.of("to_timestamp", "epoch_ms", "strptime", "date_diff").contains(call.function())) {
            return call;
        }
        List<Expr> arguments = new ArrayList<>(call.arguments());
        arguments.add(Expr.createCall(ZONE, Expr.createTextLiteral(zone.getId(), call.span())));
        return new Expr.Call(call.function(), arguments, call.span());
    }

    static boolean isBound(Expr.Call call) {
        return !call.arguments().isEmpty()
                && call.arguments().getLast() instanceof Expr.Call last
                && last.function().equals(ZONE);
    }

    /// Returns the zone of the job that contains `call`, or null if it has none.
    static @Nullable ZoneId findZone(ExpressionCompiler compiler, Expr.Call call) {
        return isBound(call)
                ? ZoneId.of(((Expr.Literal) ((Expr.Call) call.arguments().getLast()).getArgument(0)).text())
                : compiler.getValueFormat().timeZone();
    }
}
