package dev.tally.exec.aggregate;

import static java.util.Objects.requireNonNull;

import dev.tally.FunctionHelp;
import dev.tally.exec.aggregate.AggregationSpec.HolisticKind;
import dev.tally.expression.FunctionRegistry;
import dev.tally.sql.Expr;
import dev.tally.sql.MacroExpander;
import dev.tally.sql.SourceSpan;
import dev.tally.type.DecimalParser;
import dev.tally.type.LogicalType;
import dev.tally.type.ValueFormat;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Defines each aggregate function in terms of accumulators. In a template, `x` and `y` are the arguments, and
/// `_count`, `_sum`, `_min`, `_max` and `_least` are accumulators.
public final class AggregateRegistry {
    /// As a quantile's argument, a call of this name has a number and how many times it counts. No job can write it.
    public static final String WEIGHTED = "_weighted";

    private static final String COUNT_TEMPLATE = "_count(number(x) is not null)";

    /// The count times the sum of squared deviations from the mean. The sums are exact, so there is no cancellation
    /// error.
    private static final String VARIANCE_NUMERATOR =
            "(" + COUNT_TEMPLATE + " * _sum(x * x) - _sum(number(x)) * _sum(number(x)))";

    private static final String SAMPLE_DENOMINATOR = "(" + COUNT_TEMPLATE + " * (" + COUNT_TEMPLATE + " - 1))";
    private static final String POPULATION_DENOMINATOR = "(" + COUNT_TEMPLATE + " * " + COUNT_TEMPLATE + ")";

    private record Definition(
            String usage,
            int minArguments,
            int maxArguments,
            String description,
            Function<AggregateCallContext, Expr> lowering) {
        String getName() {
            return usage.substring(0, usage.indexOf('('));
        }
    }

    private static final List<Definition> DEFINITIONS = List.of(
            new Definition(
                    "count(*), count(x), count(distinct x)",
                    0,
                    1,
                    "the rows, the values that are not missing, or the different ones",
                    AggregateRegistry::lowerCount),
            defineByTemplate("sum(x)", "the exact sum", "_sum(number(x))"),
            defineByTemplate("avg(x)", "the mean, to 15 digits", "_sum(number(x)) / " + COUNT_TEMPLATE),
            new Definition(
                    "min(x)",
                    1,
                    1,
                    "the first value in ascending order",
                    context -> lowerMinMax(context, "_min", "asc")),
            new Definition(
                    "max(x)",
                    1,
                    1,
                    "the first value in descending order",
                    context -> lowerMinMax(context, "_max", "desc")),
            new Definition(
                    "median(x)",
                    1,
                    1,
                    "the middle value, or the mean of the middle two",
                    context -> lowerQuantile(context, new BigDecimal("0.5"), false)),
            new Definition(
                    "quantile(x, p)",
                    2,
                    2,
                    "the value p of the way from the least to the greatest, interpolated",
                    context -> lowerQuantile(context, parseFraction(context), false)),
            new Definition(
                    "quantile_cont(x, p)",
                    2,
                    2,
                    "the same as quantile",
                    context -> lowerQuantile(context, parseFraction(context), false)),
            new Definition(
                    "quantile_disc(x, p)",
                    2,
                    2,
                    "the least number or date with a share p at or below it",
                    AggregateRegistry::lowerDiscreteQuantile),
            defineByTemplate(
                    "stddev(x)",
                    "the standard deviation of a sample",
                    "_root(" + VARIANCE_NUMERATOR + ", " + SAMPLE_DENOMINATOR + ")"),
            defineByTemplate(
                    "variance(x)", "the variance of a sample", VARIANCE_NUMERATOR + " / " + SAMPLE_DENOMINATOR),
            defineByTemplate(
                    "stddev_pop(x)",
                    "the standard deviation of a population",
                    "_root(" + VARIANCE_NUMERATOR + ", " + POPULATION_DENOMINATOR + ")"),
            defineByTemplate(
                    "var_pop(x)", "the variance of a population", VARIANCE_NUMERATOR + " / " + POPULATION_DENOMINATOR),
            new Definition(
                    "corr(x, y)",
                    2,
                    2,
                    "Pearson's correlation, over the rows that have both",
                    AggregateRegistry::lowerCorrelation),
            new Definition(
                    "first(x)",
                    1,
                    1,
                    "x in the earliest row",
                    context -> lowerArgMin(context, "_candidate_by_position(x, 'asc')")),
            new Definition(
                    "last(x)",
                    1,
                    1,
                    "x in the latest row",
                    context -> lowerArgMin(context, "_candidate_by_position(x, 'desc')")),
            new Definition(
                    "arg_min(x, y)",
                    2,
                    2,
                    "x in the earliest row with the least y",
                    context -> lowerArgMin(context, "_candidate(x, y, 'asc')")),
            new Definition(
                    "arg_max(x, y)",
                    2,
                    2,
                    "x in the earliest row with the greatest y",
                    context -> lowerArgMin(context, "_candidate(x, y, 'desc')")),
            new Definition(
                    "mode(x)",
                    1,
                    1,
                    "the most frequent value; of several, the earliest",
                    context -> createCast(
                            context.addHolisticAggregate(
                                    "_sort_key(text(_key(x)))",
                                    HolisticKind.COUNTED,
                                    SortedAccumulators.ModeAccumulator::new),
                            context.getArgumentType(0))),
            new Definition(
                    "string_agg(x[, separator])",
                    1,
                    2,
                    "the values in input order, joined by commas or the separator",
                    AggregateRegistry::lowerStringAgg));

    private AggregateRegistry() {}

    private static Definition defineByTemplate(String usage, String description, String template) {
        return new Definition(usage, 1, 1, description, context -> context.expandTemplate(template));
    }

    public static List<FunctionHelp> getHelp() {
        List<FunctionHelp> help = new ArrayList<>();
        for (Definition definition : DEFINITIONS) {
            help.add(new FunctionHelp("Aggregates", definition.usage(), definition.description()));
        }
        help.add(new FunctionHelp(
                "Aggregates", "share(aggregate)", "a group's percentage of that aggregate's sum over all groups"));
        return help;
    }

    public static boolean isAggregate(String name) {
        return findDefinition(name) != null;
    }

    private static @Nullable Definition findDefinition(String name) {
        for (Definition definition : DEFINITIONS) {
            if (definition.getName().equals(name)) {
                return definition;
            }
        }
        return null;
    }

    /// Rewrites the aggregate call as an expression over the columns of a final group.
    static Expr lowerCall(AggregateCallContext context) {
        Definition definition = requireNonNull(findDefinition(context.call().function()));
        FunctionRegistry.checkArgumentCount(
                context.call(), definition.usage(), definition.minArguments(), definition.maxArguments());
        if (context.isDistinct() && !definition.getName().equals("count")) {
            AggregateCallContext unwrapped =
                    context.withArguments(((Expr.Call) context.call().getArgument(0)).arguments());
            FunctionRegistry.checkArgumentCount(
                    unwrapped.call(), definition.usage(), definition.minArguments(), definition.maxArguments());
            return lowerDistinct(unwrapped);
        }
        return definition.lowering().apply(context);
    }

    private static Expr lowerDistinct(AggregateCallContext context) {
        String function = context.call().function();
        if (function.equals("string_agg")) {
            String separator = parseSeparator(context);
            String name = context.call().span().getText();
            return context.addHolisticAggregate(
                    "_sort_key(text(_key(x)))",
                    HolisticKind.COUNTED,
                    () -> new DistinctAccumulators.StringAggAccumulator(separator, name));
        }
        if (!function.equals("sum") && !function.equals("avg")) {
            throw context.call().span().createError("only count, sum, avg and string_agg take distinct");
        }
        boolean isAverage = function.equals("avg");
        // The _cast keeps this input apart from that of a quantile of x, whose records have another layout.
        return createCast(
                context.addHolisticAggregate(
                        "_sort_key(_cast(number(x), 'NUMBER'))",
                        HolisticKind.COUNTED,
                        () -> new DistinctAccumulators.SumAccumulator(isAverage)),
                LogicalType.NUMBER);
    }

    private static Expr lowerCount(AggregateCallContext context) {
        if (context.isDistinct()) {
            Expr.Call distinct = (Expr.Call) context.call().getArgument(0);
            FunctionRegistry.checkArgumentCount(distinct, "count(distinct x)", 1, 1);
            return context.addDistinctCount(distinct.getArgument(0));
        }
        boolean countsRows =
                context.call().arguments().isEmpty() || context.call().getArgument(0) instanceof Expr.Star;
        return context.expandTemplate(countsRows ? "_count(1)" : "_count(x is not null)");
    }

    private static Expr createCast(Expr formatted, LogicalType type) {
        return Expr.createCall("_cast", formatted, Expr.createTextLiteral(type.name(), formatted.span()));
    }

    private static Expr lowerArgMin(AggregateCallContext context, String candidate) {
        return createCast(
                context.expandTemplate("_candidate_value(_least(" + candidate + "))"), context.getArgumentType(0));
    }

    private static Expr lowerMinMax(AggregateCallContext context, String accumulatorName, String direction) {
        LogicalType type = context.getArgumentType(0);
        if (type == LogicalType.TEXT) {
            return lowerArgMin(context, "_candidate(x, x, '" + direction + "')");
        }
        if (type != LogicalType.UNTYPED) {
            return createCast(context.expandTemplate(accumulatorName + "(x)"), type);
        }
        // Numbers come first in both directions. The candidate text is selected in a group without numbers, or if
        // the extreme number has leading zeros.
        Expr number = context.expandTemplate(accumulatorName + "(_try_number(x))");
        Expr text =
                context.expandTemplate("_candidate_value(_least(_candidate_unless_number(x, x, '" + direction + "')))");
        Expr extreme = MacroExpander.expand(
                "if(x is null or _try_number(y) = x, y, x)", context.call().span(), List.of(number, text));
        // The number prints with a point, which a later step must not take for a thousands separator.
        return context.builder().hasDecimalComma(context.call().getArgument(0))
                ? Expr.createCall("_with_decimal_point", extreme)
                : extreme;
    }

    private static BigDecimal parseFraction(AggregateCallContext context) {
        Expr argument = context.call().getArgument(1);
        BigDecimal fraction = argument instanceof Expr.Literal literal
                ? new DecimalParser(ValueFormat.DecimalSeparator.POINT).parse(literal.text())
                : null;
        if (fraction == null || fraction.signum() < 0 || fraction.compareTo(BigDecimal.ONE) > 0) {
            throw argument.span().createError("quantile needs a number from 0 to 1 here");
        }
        return fraction;
    }

    private static Expr lowerQuantile(AggregateCallContext context, BigDecimal fraction, boolean isDiscrete) {
        SortedAccumulator.Factory factory = () -> new SortedAccumulators.QuantileAccumulator(fraction, isDiscrete);
        return createCast(
                context.call().getArgument(0) instanceof Expr.Call argument
                                && argument.function().equals(WEIGHTED)
                        ? context.builder()
                                .addHolisticAggregate(
                                        argument.getArgument(0),
                                        argument.getArgument(1),
                                        HolisticKind.QUANTILE,
                                        factory,
                                        context.call().span())
                        : context.addHolisticAggregate("number(x)", HolisticKind.QUANTILE, factory),
                LogicalType.NUMBER);
    }

    /// A date is selected by its seconds since 1970.
    private static Expr lowerDiscreteQuantile(AggregateCallContext context) {
        Expr value = context.call().getArgument(0);
        LogicalType type = context.getArgumentType(0);
        if (!type.isDate() && !context.builder().hasDates(value)) {
            return lowerQuantile(context, parseFraction(context), true);
        }
        Expr seconds = lowerQuantile(
                context.withArguments(List.of(Expr.createCall("epoch", value))), parseFraction(context), true);
        return createCast(Expr.createCall("to_timestamp", seconds), type.isDate() ? type : LogicalType.DATE);
    }

    private static Expr lowerCorrelation(AggregateCallContext context) {
        SourceSpan span = context.call().span();
        List<Expr> arguments = context.call().arguments();
        Expr x = MacroExpander.expand("if(x + y is null, null, number(x))", span, arguments);
        Expr y = MacroExpander.expand("if(x + y is null, null, number(y))", span, arguments);
        Expr covariance = context.withArguments(List.of(x, y))
                .expandTemplate(COUNT_TEMPLATE + " * _sum(x * y) - _sum(number(x)) * _sum(number(y))");
        List<Expr> terms = List.of(
                covariance,
                context.withArguments(List.of(x)).expandTemplate(VARIANCE_NUMERATOR),
                context.withArguments(List.of(y)).expandTemplate(VARIANCE_NUMERATOR));
        return MacroExpander.expand("_root(x * abs(x), y * z)", span, terms);
    }

    private static String parseSeparator(AggregateCallContext context) {
        if (context.call().arguments().size() == 1) {
            return ",";
        }
        if (context.call().getArgument(1) instanceof Expr.Literal literal) {
            return literal.text();
        }
        throw context.call().getArgument(1).span().createError("string_agg needs a constant here");
    }

    private static Expr lowerStringAgg(AggregateCallContext context) {
        String separator = parseSeparator(context);
        String name = context.call().span().getText();
        return context.addHolisticAggregate(
                "text(x)", HolisticKind.ORDERED, () -> new SortedAccumulators.StringAggAccumulator(separator, name));
    }
}
