package dev.tally.planner;

import dev.tally.Job;
import dev.tally.expression.TimeZones;
import dev.tally.format.sniff.ReaderOptions;
import dev.tally.sql.Expr;
import dev.tally.sql.ListItem;
import dev.tally.sql.ListParser;
import dev.tally.sql.Parser;
import dev.tally.type.DateParser;
import dev.tally.type.LogicalType;
import dev.tally.type.ValueFormat;
import dev.tally.util.Identifiers;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Parses the expressions of a job's options, and binds their parameters.
///
/// @param parameters the values from `--set`, by canonical name
/// @param startTime gives the same instant throughout a run
/// @param outermostFormat the format in which the compiler reads all literals
/// @param nestedFormat the format that a nested job's options imply; null for the outermost job
record OptionParser(
        Map<String, String> parameters,
        Supplier<Instant> startTime,
        ValueFormat outermostFormat,
        @Nullable ValueFormat nestedFormat) {
    /// A parser that also has `values`, which replace parameters of the same names.
    OptionParser withParameters(Map<String, String> values) {
        Map<String, String> all = new HashMap<>(parameters);
        values.forEach((name, value) -> all.put(Identifiers.canonicalize(name), value));
        return new OptionParser(all, startTime, outermostFormat, nestedFormat);
    }

    OptionParser forNestedJob(Job job) {
        return new OptionParser(
                        parameters,
                        startTime,
                        outermostFormat,
                        ReaderOptions.of(job.reading()).getAssumedValueFormat())
                .withParameters(job.steps().parameters());
    }

    Expr parseExpression(String source) {
        return bind(Parser.parseExpression(source));
    }

    List<ListItem> parseSelectItems(List<String> sources) {
        return bind(ListParser.parseSelectItems(sources));
    }

    List<ListItem> parseSortItems(List<String> sources) {
        return bind(ListParser.parseSortItems(sources));
    }

    private List<ListItem> bind(List<ListItem> items) {
        List<ListItem> bound = new ArrayList<>();
        for (ListItem item : items) {
            bound.add(new ListItem(bind(item.expr()), item.alias(), item.descending(), item.locale()));
        }
        return bound;
    }

    private Expr bind(Expr expression) {
        if (!(expression instanceof Expr.Call call)) {
            return expression instanceof Expr.Literal literal ? checkDateOrder(literal) : expression;
        }
        ZoneId zone = (nestedFormat == null ? outermostFormat : nestedFormat).timeZone();
        if (call.function().equals("_date_literal") || call.function().equals("_timestamp_literal")) {
            Expr.Literal literal = (Expr.Literal) call.getArgument(0);
            if (new DateParser(ValueFormat.CANONICAL).parse(literal.text()) != null) {
                return call;
            }
        }
        if (call.function().equals(Parser.CURRENT_DATE)) {
            LocalDate today = LocalDate.ofInstant(startTime.get(), zone == null ? ZoneId.systemDefault() : zone);
            // The call remains, because a column of the same name takes precedence.
            return Expr.createCall(
                    Parser.CURRENT_DATE,
                    Expr.createCall("_date_literal", Expr.createTextLiteral(today.toString(), call.span())));
        }
        if (!call.function().equals(Parser.PARAMETER)) {
            Expr.Call bound = call.mapArguments(this::bind);
            return zone == null || zone.equals(outermostFormat.timeZone()) ? bound : TimeZones.bindZone(bound, zone);
        }
        String name = ((Expr.Literal) call.getArgument(0)).text();
        String value = parameters.get(Identifiers.canonicalize(name));
        if (value == null) {
            throw call.span()
                    .createError(
                            "the parameter :" + name + " has no value", "Give it one with --set " + name + "=VALUE.");
        }
        return checkDateOrder(Expr.createTextLiteral(value, call.span()));
    }

    /// Rejects a literal that is one date in a nested job's format, and another in the outermost job's.
    private Expr checkDateOrder(Expr.Literal literal) {
        if (nestedFormat != null && nestedFormat.definesDates() && literal.type() == LogicalType.TEXT) {
            BigDecimal nestedDate = new DateParser(nestedFormat).parse(literal.text());
            BigDecimal outermostDate = new DateParser(outermostFormat).parse(literal.text());
            if (nestedDate != null && outermostDate != null && nestedDate.compareTo(outermostDate) != 0) {
                throw literal.span()
                        .createError(
                                "this date differs between the date formats of the nested job and of the outermost job",
                                "Write it in ISO 8601, as date '2015-05-03'.");
            }
        }
        return literal;
    }
}
