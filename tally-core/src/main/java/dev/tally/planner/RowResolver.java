package dev.tally.planner;

import dev.tally.sql.Expr;
import dev.tally.sql.Parser;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Resolves the names in expressions over ungrouped rows.
record RowResolver(Scope scope) {
    Expr resolve(Expr expression) {
        return resolve(expression, _ -> null);
    }

    /// @param aliases resolves the names that are not columns of the rows, or returns null
    Expr resolve(Expr expression, Function<Expr.Identifier, @Nullable Expr> aliases) {
        if (expression instanceof Expr.Identifier name) {
            Expr alias = scope.find(name) == null ? aliases.apply(name) : null;
            return alias != null ? alias : scope.require(name);
        }
        if (!(expression instanceof Expr.Call call)) {
            return expression;
        }
        if (call.function().equals(Parser.CURRENT_DATE)) {
            return Objects.requireNonNullElse(
                    scope.find(new Expr.Identifier("current_date", call.span())), call.getArgument(0));
        }
        if (FunctionResolver.isAggregate(call)) {
            throw call.span()
                    .createError(
                            "an aggregate is not allowed here",
                            "Aggregates go in --agg, and then in --having, --sort or --select, and not inside each other.");
        }
        FunctionResolver.checkScalar(call);
        ConstantCheck.checkComparison(call, scope);
        return Expr.checkDepth(call.mapArguments(argument -> resolve(argument, aliases)));
    }
}
