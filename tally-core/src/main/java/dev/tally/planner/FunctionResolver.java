package dev.tally.planner;

import dev.tally.FunctionHelp;
import dev.tally.InvalidJobException;
import dev.tally.exec.aggregate.AggregateRegistry;
import dev.tally.expression.FunctionRegistry;
import dev.tally.sql.Expr;
import dev.tally.sql.Parser;
import dev.tally.util.Identifiers;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// Distinguishes scalar functions from aggregates and windows, and rejects unknown ones.
final class FunctionResolver {
    private FunctionResolver() {}

    static boolean isAggregate(Expr.Call call) {
        return call.function().equals("filter")
                || call.function().equals("share")
                || (!FunctionRegistry.isRegistered(call.function()) && AggregateRegistry.isAggregate(call.function()));
    }

    static void checkScalar(Expr.Call call) {
        if (call.function().equals(Parser.WINDOW)) {
            throw createMisplacedWindowError(call);
        }
        if (WindowPlanner.isWindowOnly(call.function())) {
            throw call.span()
                    .createError(
                            call.function() + " is a window function",
                            "Follow it by over (...), as in " + call.span().getText() + " over (order by day).");
        }
        if (call.function().equals(Parser.EXCLUDE)) {
            throw call.span().createError("* exclude is allowed only in --select");
        }
        if (call.function().equals("distinct")) {
            throw call.span().createError("only count, sum, avg and string_agg take distinct");
        }
        if (!FunctionRegistry.isRegistered(call.function())) {
            List<String> names = new ArrayList<>();
            for (FunctionHelp help : Planner.listFunctions()) {
                names.add(help.usage().replaceFirst("\\(.*", ""));
            }
            throw call.span()
                    .createError(
                            "there is no function " + call.function(),
                            findEquivalent(call.function())
                                    .or(() -> Identifiers.findClosestMatch(call.function(), names))
                                    .map(name -> "Did you mean " + name + "?")
                                    .orElse("tally --functions lists them."));
        }
    }

    /// Returns tally's name for a function of another SQL dialect or of a spreadsheet.
    private static Optional<String> findEquivalent(String function) {
        return Optional.ofNullable(
                switch (function) {
                    case "mean", "average" -> "avg";
                    case "std", "sd" -> "stddev";
                    case "ifnull", "nvl" -> "coalesce";
                    case "len" -> "length";
                    case "substring", "mid" -> "substr";
                    case "group_concat", "listagg" -> "string_agg";
                    case "now", "today" -> "current_date";
                    default -> null;
                });
    }

    static InvalidJobException createMisplacedWindowError(Expr window) {
        return window.span()
                .createError(
                        "a window is not allowed here",
                        "Windows go in --select, --sort and --qualify, and not inside each other. To filter by one, use --qualify.");
    }
}
