package dev.tally.planner;

import dev.tally.JobSteps;
import dev.tally.expression.SortKey;
import dev.tally.expression.SortKeyEncoder;
import dev.tally.planner.tree.ColumnAllocator;
import dev.tally.planner.tree.ColumnSet;
import dev.tally.sql.Expr;
import dev.tally.sql.ListItem;
import dev.tally.sql.Parser;
import dev.tally.type.LogicalType;
import dev.tally.util.Identifiers;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Resolves the expressions of the steps after grouping. They see the rows or groups, the names from `--select`, and,
/// depending on the step, windows and ranks.
final class OutputScope {
    private final JobSteps steps;
    private final OptionParser parser;
    private final Scope input;
    private final @Nullable AggregatePlanner groups;
    private final WindowPlanner windows;
    private final ColumnAllocator allocator;
    private final Expr.ColumnReference rank;
    private final Expr.ColumnReference denseRank;
    private final List<NamedExpression> ranks = new ArrayList<>();
    private final List<NamedExpression> output = new ArrayList<>();
    private boolean hasStar;

    OutputScope(
            JobSteps steps,
            OptionParser parser,
            Scope input,
            @Nullable AggregatePlanner groups,
            WindowPlanner windows,
            ColumnAllocator allocator) {
        this.steps = steps;
        this.parser = parser;
        this.input = input;
        this.groups = groups;
        this.windows = windows;
        this.allocator = allocator;
        rank = allocator.allocate(LogicalType.NUMBER, "rank");
        denseRank = allocator.allocate(LogicalType.NUMBER, "dense_rank");
        if (steps.rank()) {
            ranks.add(new NamedExpression("rank", rank));
        }
        if (steps.denseRank()) {
            ranks.add(new NamedExpression("dense_rank", denseRank));
        }
        Expr exclusion = null;
        for (ListItem item : parser.parseSelectItems(steps.select().isEmpty() ? List.of("*") : steps.select())) {
            if (item.expr() instanceof Expr.Star) {
                addStar(List.of());
            } else if (item.expr() instanceof Expr.Call call && call.function().equals(Parser.EXCLUDE)) {
                addStar(call.arguments());
                exclusion = call;
            } else {
                output.add(new NamedExpression(item.getColumnName(), resolveAfterRanking(item.expr())));
            }
        }
        if (exclusion != null && output.isEmpty() && !isOpen()) {
            throw exclusion.span().createError("--select leaves no column", "Exclude fewer columns.");
        }
    }

    private void addStar(List<Expr> excluded) {
        hasStar = true;
        List<NamedExpression> columns = new ArrayList<>(groups != null ? groups.expandStar() : input.expandStar());
        for (NamedExpression column : ranks) {
            columns.add(new NamedExpression(findUnusedName(column.name(), columns), column.value()));
        }
        for (Expr expression : excluded) {
            Expr.Identifier name = (Expr.Identifier) expression;
            if (!columns.removeAll(NamedExpression.findBestMatches(columns, name.name())) && !isOpen()) {
                throw name.span()
                        .createError(
                                "there is no column " + Identifiers.quote(name.name()) + " to exclude",
                                Scope.suggestColumn(name, NamedExpression.listNames(columns)));
            }
        }
        output.addAll(columns);
    }

    /// Returns `name`, with a numeric suffix if there is already such a column.
    private String findUnusedName(String name, List<NamedExpression> columns) {
        String unused = name;
        for (int suffix = 1;
                NamedExpression.find(output, unused) != null || NamedExpression.find(columns, unused) != null;
                suffix++) {
            unused = name + "_" + suffix;
        }
        return unused;
    }

    List<NamedExpression> getOutput() {
        return output;
    }

    Expr.ColumnReference getRank() {
        return rank;
    }

    Expr.ColumnReference getDenseRank() {
        return denseRank;
    }

    /// Whether the input's columns, or a pivot's, are not known yet.
    boolean isOpen() {
        return input.isOpen() || (groups != null && groups.isPivotOpen());
    }

    /// Returns what resolves the names that `*` may yet add to the output, or null if the output is complete.
    @Nullable
    Function<Expr.Identifier, Expr> getOpenColumns() {
        if (!hasStar || groups == null) {
            return hasStar && input.isOpen() ? input::require : null;
        }
        return groups.isPivotOpen() ? groups::assumePivotColumn : null;
    }

    /// A name from `--select` applies only where no column has that name.
    private Expr resolve(Expr expression) {
        Function<Expr.Identifier, @Nullable Expr> aliases = name -> NamedExpression.find(output, name.name());
        return groups == null
                ? new RowResolver(input).resolve(expression, aliases)
                : groups.resolve(expression, aliases);
    }

    Expr resolveBeforeWindows(Expr expression) {
        Expr resolved = checkNoRank(resolve(expression), expression);
        if (ColumnSet.of(resolved).containsAny(windows.listResults(List.of()))) {
            throw FunctionResolver.createMisplacedWindowError(expression);
        }
        return resolved;
    }

    Expr resolveBeforeRanking(Expr expression) {
        return checkNoRank(resolve(replaceWindows(expression)), expression);
    }

    Expr resolveAfterRanking(Expr expression) {
        return resolve(replaceRanks(replaceWindows(expression)));
    }

    private Expr checkNoRank(Expr resolved, Expr source) {
        if (ColumnSet.of(resolved).containsAny(List.of(rank, denseRank))) {
            throw source.span().createError("rows are ranked after this step, so it cannot use their rank");
        }
        return resolved;
    }

    private Expr replaceWindows(Expr expression) {
        if (!(expression instanceof Expr.Call call) || FunctionResolver.isAggregate(call)) {
            return expression;
        }
        return call.function().equals(Parser.WINDOW)
                ? windows.add(call, this::resolveBeforeWindows)
                : call.mapArguments(this::replaceWindows);
    }

    private Expr replaceRanks(Expr expression) {
        Expr column = expression instanceof Expr.Identifier name ? NamedExpression.find(ranks, name.name()) : null;
        if (column != null) {
            return column;
        }
        return !ranks.isEmpty() && expression instanceof Expr.Call call && !FunctionResolver.isAggregate(call)
                ? call.mapArguments(this::replaceRanks)
                : expression;
    }

    List<SortKey> resolveSortKeys() {
        List<SortKey> keys = new ArrayList<>();
        for (ListItem item : parser.parseSortItems(steps.sort())) {
            Expr value = item.expr() instanceof Expr.Literal position
                    ? checkNoRank(resolvePosition(position), position)
                    : resolveBeforeRanking(item.expr());
            keys.add(new SortKey(value, SortKey.Role.EXPLICIT, item.descending(), item.locale()));
        }
        SortKeyEncoder.of(allocator.getCompiler(), keys);
        return keys;
    }

    /// An integer in `--sort` is a column's position in the output, as in SQL.
    private Expr resolvePosition(Expr.Literal literal) {
        if (literal.type() != LogicalType.NUMBER || !literal.text().matches("[1-9]\\d{0,5}")) {
            throw literal.span()
                    .createError(
                            "this is a constant, so it gives no order",
                            "Columns are named without quotes, or in \"double quotes\".");
        }
        int position = Integer.parseInt(literal.text());
        if (getOpenColumns() != null) {
            // The lookup makes the sniffer treat that column as ordered, if the table has it.
            Expr.Identifier name = new Expr.Identifier(Identifiers.formatPositionalName(position - 1), literal.span());
            var _ = input.find(name);
            return allocator.allocate(LogicalType.UNTYPED, name.name());
        }
        if (position > output.size()) {
            throw literal.span()
                    .createError(
                            "the result has " + output.size() + (output.size() == 1 ? " column" : " columns"),
                            NamedExpression.find(output, literal.text()) == null
                                    ? ""
                                    : "An integer is a position. For the column of that name, write \"" + position
                                            + "\" in double quotes.");
        }
        return output.get(position - 1).value();
    }

    /// The keys of `--per`.
    List<SortKey> resolvePartitionKeys() {
        List<Expr> values = new ArrayList<>();
        for (ListItem item : parser.parseSelectItems(steps.per())) {
            AggregatePlanner.checkNotConstant(item);
            Expr value = resolveBeforeRanking(item.expr());
            values.add(allocator.getType(value).isText() ? Expr.createCall("_key", value) : value);
        }
        return SortKey.orderGroups(values);
    }
}
