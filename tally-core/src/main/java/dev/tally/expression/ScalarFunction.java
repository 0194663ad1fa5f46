package dev.tally.expression;

import java.util.function.Function;

/// The definition of a scalar function.
///
/// @param usage the call syntax; the name ends at the parenthesis, if there is one
/// @param description empty for an operator or internal function, which the help omits
/// @param isInfallible whether it raises no error of its own that a job could skip; a wrong `false` costs only time
/// @param isExpensive whether it costs more than a lookup in an [ExpressionCache]
/// @param isCacheable whether it is pure and its result is only a value
record ScalarFunction(
        String usage,
        int minArguments,
        int maxArguments,
        String description,
        Function<CallContext, ExpressionEvaluator> factory,
        boolean isInfallible,
        boolean isExpensive,
        boolean isCacheable) {
    static final int VARIADIC = Integer.MAX_VALUE;

    ScalarFunction(
            String usage,
            int minArguments,
            int maxArguments,
            String description,
            Function<CallContext, ExpressionEvaluator> factory) {
        this(usage, minArguments, maxArguments, description, factory, false, false, true);
    }

    static ScalarFunction createHidden(
            String name, int minArguments, int maxArguments, Function<CallContext, ExpressionEvaluator> factory) {
        return new ScalarFunction(name, minArguments, maxArguments, "", factory);
    }

    /// Defines a function by a `template` in which `x`, `y` and `z` are the arguments.
    static ScalarFunction createMacro(String usage, int argumentCount, String description, String template) {
        return new ScalarFunction(
                usage, argumentCount, argumentCount, description, context -> context.compileMacro(template));
    }

    ScalarFunction markInfallible() {
        return new ScalarFunction(
                usage, minArguments, maxArguments, description, factory, true, isExpensive, isCacheable);
    }

    ScalarFunction markExpensive() {
        return new ScalarFunction(
                usage, minArguments, maxArguments, description, factory, isInfallible, true, isCacheable);
    }

    ScalarFunction markUncacheable() {
        return new ScalarFunction(
                usage, minArguments, maxArguments, description, factory, isInfallible, isExpensive, false);
    }

    String getName() {
        int parenthesisIndex = usage.indexOf('(');
        return parenthesisIndex < 0 ? usage : usage.substring(0, parenthesisIndex);
    }
}
