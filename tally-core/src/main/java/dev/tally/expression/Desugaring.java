package dev.tally.expression;

import dev.tally.sql.Expr;
import java.util.ArrayList;
import java.util.List;

/// Rewrites `between`, `is distinct from` and `case x when` as comparisons.
final class Desugaring {
    static final List<ScalarFunction> FUNCTIONS = List.of(
            ScalarFunction.createHidden("_between", 3, 3, context -> context.compileMacro("x >= y and x <= z"))
                    .markInfallible(),
            ScalarFunction.createHidden(
                            "_is_distinct",
                            2,
                            2,
                            context -> context.compileMacro(
                                    context.getArgument(0) instanceof Expr.Null
                                                    || context.getArgument(1) instanceof Expr.Null
                                            ? "(x is null) != (y is null)"
                                            : "coalesce(x != y, _is_absent(x) != _is_absent(y))"))
                    .markInfallible(),
            ScalarFunction.createHidden(
                            "_case_of",
                            4,
                            ScalarFunction.VARIADIC,
                            context -> context.compiler().compile(toSearchedCase(context.call())))
                    .markInfallible()
                    .markExpensive());

    private Desugaring() {}

    static Expr toSearchedCase(Expr.Call call) {
        List<Expr> arguments = new ArrayList<>();
        for (int i = 1; i < call.arguments().size() - 1; i += 2) {
            arguments.add(createEquality(call, i));
            arguments.add(call.getArgument(i + 1));
        }
        arguments.add(call.arguments().getLast());
        return new Expr.Call("case", arguments, call.span());
    }

    /// Returns an equality between the first argument of `call` and the one at index `argument`.
    static Expr createEquality(Expr.Call call, int argument) {
        Expr other = call.getArgument(argument);
        return new Expr.Call("=", List.of(call.getArgument(0), other), other.span());
    }
}
