package dev.tally.planner;

import dev.tally.exec.aggregate.AggregateRegistry;
import dev.tally.sql.Expr;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// A call of an aggregate, with its arguments resolved.
///
/// @param filter the condition of its `filter (where ...)`
record AggregateCall(Expr.Call call, @Nullable Expr filter) {
    static AggregateCall resolve(Expr.Call source, UnaryOperator<Expr> resolver) {
        boolean isFiltered = source.function().equals("filter");
        Expr.Call aggregate = isFiltered ? (Expr.Call) source.getArgument(0) : source;
        if (!AggregateRegistry.isAggregate(aggregate.function())) {
            throw source.span().createError("only an aggregate such as sum or count takes a filter");
        }
        Expr.Call resolved = aggregate.mapArguments(argument ->
                argument instanceof Expr.Call inner && inner.function().equals("distinct")
                        ? inner.mapArguments(resolver)
                        : resolver.apply(argument));
        return new AggregateCall(resolved, isFiltered ? resolver.apply(source.getArgument(1)) : null);
    }
}
