package dev.tally.planner;

import dev.tally.InvalidJobException;
import dev.tally.JoinStep;
import dev.tally.JoinType;
import dev.tally.expression.EmptyStrings;
import dev.tally.expression.SortKey;
import dev.tally.planner.tree.ColumnAllocator;
import dev.tally.planner.tree.ColumnSet;
import dev.tally.planner.tree.FilterNode;
import dev.tally.planner.tree.JoinNode;
import dev.tally.planner.tree.PlanNode;
import dev.tally.planner.tree.PlanText;
import dev.tally.sql.Expr;
import dev.tally.sql.ListItem;
import dev.tally.sql.MacroExpander;
import dev.tally.sql.SourceSpan;
import dev.tally.type.LogicalType;
import dev.tally.util.Identifiers;
import java.util.ArrayList;
import java.util.List;

/// Plans a job's joins, in the order given, and pushes the terms of `--where` below them where that changes
/// nothing.
final class JoinPlanner {
    /// A joined input, whose column ids are from `firstId` up to `endId`, exclusive.
    private record Join(
            JoinStep step,
            Relation right,
            String name,
            List<Expr> leftKeys,
            List<Expr> rightKeys,
            int firstId,
            int endId) {}

    private final PlanningContext context;
    private final OptionParser parser;
    private final ColumnAllocator allocator;
    private final Relation first;
    private final String firstName;
    private final int firstId;
    private final List<Join> joins = new ArrayList<>();
    private Scope scope;

    /// @param firstId the lowest column id of `first`
    JoinPlanner(PlanningContext context, OptionParser parser, Relation first, String firstName, int firstId) {
        this.context = context;
        this.parser = parser;
        this.first = first;
        this.firstName = firstName;
        this.firstId = firstId;
        allocator = context.getAllocator();
        scope = first.scope();
    }

    Scope getScope() {
        return scope;
    }

    /// @param firstRightId the lowest column id of `right`
    void add(JoinStep step, Relation right, String name, int firstRightId) {
        int endId = allocator.getNextId();
        if (step.on().isEmpty()) {
            throw new InvalidJobException(
                    "the join to " + name + " has no keys",
                    "Follow it by --on NAME, or by --on 'LEFT = RIGHT' where the names differ.");
        }
        for (Join earlier : joins) {
            if (earlier.name().equalsIgnoreCase(name)
                    && earlier.step().type().addsColumns()
                    && step.type().addsColumns()) {
                throw new InvalidJobException(
                        "two joined inputs are named " + Identifiers.quote(name),
                        "Give one another name with --as NAME.");
            }
        }
        String leftName = joins.isEmpty() ? firstName : "";
        List<Expr> leftKeys = new ArrayList<>();
        List<Expr> rightKeys = new ArrayList<>();
        List<NamedExpression> sharedKeys = new ArrayList<>();
        for (Expr parsedKey : parseKeys(step.on())) {
            Expr key = swapIfReversed(parsedKey, name);
            Expr left = resolveKey(key instanceof Expr.Call equality ? equality.getArgument(0) : key, scope, leftName);
            Expr joined =
                    resolveKey(key instanceof Expr.Call equality ? equality.getArgument(1) : key, right.scope(), name);
            leftKeys.add(convertKey(left, joined));
            rightKeys.add(convertKey(joined, left));
            if (key instanceof Expr.Identifier shared) {
                sharedKeys.add(new NamedExpression(
                        shared.name(), step.type() == JoinType.FULL ? mergeKeys(left, joined) : left));
            }
        }
        joins.add(new Join(step, right, name, leftKeys, rightKeys, firstRightId, endId));
        scope = new JoinScope(
                scope, leftName, step.type().addsColumns() ? right.scope() : null, name, sharedKeys, allocator);
    }

    /// Swaps the sides of `joined.x = first.y`, whose qualifiers show that they are reversed.
    private Expr swapIfReversed(Expr key, String joinedName) {
        return key instanceof Expr.Call equality
                        && !joinedName.equalsIgnoreCase(firstName)
                        && isQualified(equality.getArgument(0), joinedName)
                        && isQualified(equality.getArgument(1), firstName)
                ? new Expr.Call("=", equality.arguments().reversed(), key.span())
                : key;
    }

    private static boolean isQualified(Expr side, String qualifier) {
        return side instanceof Expr.Identifier name && JoinScope.removeQualifier(name, qualifier) != null;
    }

    /// The value of a shared key in a full join. Unlike `coalesce`, it does not convert text to the other key's type.
    private static Expr mergeKeys(Expr left, Expr right) {
        return MacroExpander.expand("if(x is null and y is not null, y, x)", left.span(), List.of(left, right));
    }

    private List<Expr> parseKeys(List<String> sources) {
        List<Expr> keys = new ArrayList<>();
        for (ListItem item : parser.parseSelectItems(sources)) {
            if (item.alias() != null) {
                throw item.expr()
                        .span()
                        .createError("a join key cannot be named with as", "To name the joined input, use --as NAME.");
            }
            keys.addAll(Expr.splitConjunction(item.expr()));
        }
        for (Expr key : keys) {
            if (!(key instanceof Expr.Identifier)
                    && !(key instanceof Expr.Call call && call.function().equals("="))) {
                throw key.span()
                        .createError(
                                "a join key is a NAME that both sides have, or LEFT = RIGHT",
                                "Put any other condition in --where.");
            }
        }
        return keys;
    }

    /// Resolves one side of a key, in which `qualifier.column` is that side's column.
    private static Expr resolveKey(Expr key, Scope side, String qualifier) {
        return new RowResolver(side).resolve(key, name -> {
            Expr.Identifier column = JoinScope.removeQualifier(name, qualifier);
            Expr found = column == null ? null : side.find(column);
            // Until the files are known, `a.b` may be a qualified name or a nested field, so neither is required.
            return column != null && found == null && side.isOpen() ? side.assume(column) : found;
        });
    }

    /// Converts `key` so that it prints as `other` does wherever the two are equal.
    private Expr convertKey(Expr key, Expr other) {
        LogicalType type = allocator.getType(key);
        LogicalType otherType = allocator.getType(other);
        String template = allocator.isDate(key) || allocator.isDate(other)
                ? "_cast(_date(x), 'TIMESTAMP')"
                : type.isNumber() || otherType.isNumber()
                        ? "number(x)"
                        : type == LogicalType.BOOLEAN || otherType == LogicalType.BOOLEAN ? "_condition(x)" : "x";
        Expr converted = MacroExpander.expand(template, key.span(), List.of(key));
        if (EmptyStrings.isEmptyAValue(context.getCompiler(), other)) {
            converted = EmptyStrings.escapeKey(context.getCompiler(), converted);
        }
        context.getCompiler().compileGroupKey(converted);
        return converted;
    }

    /// Returns the joined rows that pass `filters`.
    Relation build(List<Expr> filters) {
        List<Expr> remaining = new ArrayList<>(filters);
        PlanNode node = first.node();
        List<SortKey> order = first.order();
        boolean hasBatchPositions = first.hasBatchPositions() && joins.isEmpty();
        for (int index = 0; index < joins.size(); index++) {
            Join join = joins.get(index);
            JoinType type = join.step().type();
            // A filter must also see the rows that a later full join adds, in which these columns are null.
            boolean canPush = joins.subList(index, joins.size()).stream()
                    .noneMatch(later -> later.step().type() == JoinType.FULL);
            node = FilterNode.of(node, canPush ? removeFilters(remaining, firstId, join.firstId()) : List.of());
            List<Expr> rightFilters = canPush && type == JoinType.INNER
                    ? removeFilters(remaining, join.firstId(), join.endId())
                    : List.of();
            if (type == JoinType.FULL) {
                // It is null in the unmatched right rows, which therefore sort last.
                Projection marker = new Projection(allocator);
                order = SortKey.concatenate(
                        List.of(SortKey.ascending(marker.add(
                                new Expr.Literal(LogicalType.NUMBER, "0", SourceSpan.of(PlanText.ROW_ORDER))))),
                        order);
                node = marker.build(node);
            }
            node = createNode(node, order, join, rightFilters);
            order = type.addsColumns() ? SortKey.concatenate(order, join.right().order()) : order;
        }
        return new Relation(FilterNode.of(node, remaining), scope, order, hasBatchPositions);
    }

    private JoinNode createNode(PlanNode left, List<SortKey> leftOrder, Join join, List<Expr> rightFilters) {
        JoinType type = join.step().type();
        Expr filter = rightFilters.isEmpty()
                ? JoinNode.TRUE
                : new Expr.Call("and", rightFilters, rightFilters.getFirst().span());
        StringBuilder description =
                new StringBuilder("on " + String.join(", ", join.step().on()));
        rightFilters.forEach(
                term -> description.append(", where ").append(term.span().getText()));
        return new JoinNode(
                context.addJoin(new Plan.Join(
                        join.name(),
                        type,
                        join.leftKeys().stream()
                                .anyMatch(key -> allocator.getType(key).isText()))),
                type,
                left,
                join.right().node(),
                join.leftKeys(),
                join.rightKeys(),
                filter,
                leftOrder,
                join.right().order(),
                null,
                description.toString());
    }

    /// Removes and returns the filters whose column ids are all in this range.
    private static List<Expr> removeFilters(List<Expr> filters, int startId, int endId) {
        List<Expr> removed = new ArrayList<>();
        filters.removeIf(filter -> ColumnSet.of(filter).isWithin(startId, endId) && removed.add(filter));
        return removed;
    }
}
