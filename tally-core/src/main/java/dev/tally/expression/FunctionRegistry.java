package dev.tally.expression;

import static java.util.Objects.requireNonNull;

import dev.tally.FunctionHelp;
import dev.tally.sql.Expr;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// The registry of scalar functions and operators, by name.
public final class FunctionRegistry {
    private static final Map<String, ScalarFunction> BY_NAME = new HashMap<>();
    private static final List<FunctionHelp> HELP = new ArrayList<>();

    static {
        register("General", ConditionalFunctions.FUNCTIONS);
        register("General", CastFunctions.FUNCTIONS);
        register("General", FormatFunctions.FUNCTIONS);
        register("General", EmptyStrings.FUNCTIONS);
        register("General", SqlCasts.FUNCTIONS);
        register("General", ComparisonFunctions.FUNCTIONS);
        register("General", LiteralComparison.FUNCTIONS);
        register("General", Desugaring.FUNCTIONS);
        register("General", InListFunctions.FUNCTIONS);
        register("General", ArgMinEncoding.FUNCTIONS);
        register("General", List.of(RowCandidate.FUNCTION));
        register("General", RowFunctions.FUNCTIONS);
        register("General", FailureTests.FUNCTIONS);
        register("General", PartitionPathFunctions.FUNCTIONS);
        register("Numbers", ArithmeticFunctions.FUNCTIONS);
        register("Numbers", RoundingFunctions.FUNCTIONS);
        register("Numbers", MathFunctions.FUNCTIONS);
        register("Text", TextFunctions.FUNCTIONS);
        register("Text", StringBuildingFunctions.FUNCTIONS);
        register("Text", StringSearchFunctions.FUNCTIONS);
        register("Text", RegexpFunctions.FUNCTIONS);
        register("Dates", DateFunctions.FUNCTIONS);
        register("Dates", CalendarFunctions.FUNCTIONS);
        register("Dates", DateArithmetic.FUNCTIONS);
        register("Dates", LocalTimes.FUNCTIONS);
        register("Dates", List.of(TimeZones.FUNCTION));
        register("Dates", OffsetTimestamps.FUNCTIONS);
        for (String operator : List.of("+", "-")) {
            BY_NAME.put(operator, DateArithmetic.overload(requireNonNull(BY_NAME.get(operator))));
        }
    }

    private FunctionRegistry() {}

    private static void register(String category, List<ScalarFunction> functions) {
        for (ScalarFunction function : functions) {
            if (BY_NAME.put(function.getName(), function) != null) {
                throw new IllegalStateException("the function " + function.getName() + " has two definitions");
            }
            if (!function.description().isEmpty()) {
                HELP.add(new FunctionHelp(category, function.usage(), function.description()));
            }
        }
    }

    public static List<FunctionHelp> getHelp() {
        return List.copyOf(HELP);
    }

    public static boolean isRegistered(String name) {
        return BY_NAME.containsKey(name);
    }

    static ScalarFunction resolve(Expr.Call call) {
        ScalarFunction function = requireNonNull(BY_NAME.get(call.function()), call.function());
        checkArgumentCount(call, function.usage(), function.minArguments(), function.maxArguments());
        return function;
    }

    public static void checkArgumentCount(Expr.Call call, String usage, int minArguments, int maxArguments) {
        int argumentCount = call.arguments().size() - (TimeZones.isBound(call) ? 1 : 0);
        if (argumentCount < minArguments || argumentCount > maxArguments) {
            throw call.span()
                    .createError(
                            call.function() + " cannot take " + argumentCount
                                    + (argumentCount == 1 ? " argument" : " arguments"),
                            "Write " + usage + ".");
        }
    }
}
