package dev.tally.planner;

import dev.tally.exec.aggregate.AggregationSpec;
import dev.tally.exec.aggregate.AggregationSpecBuilder;
import dev.tally.expression.EmptyStrings;
import dev.tally.expression.ExpressionCompiler;
import dev.tally.expression.FunctionRegistry;
import dev.tally.expression.OffsetTimestamps;
import dev.tally.planner.tree.Assignment;
import dev.tally.planner.tree.ColumnAllocator;
import dev.tally.sql.Expr;
import dev.tally.sql.ExpressionInterner;
import dev.tally.sql.SourceSpan;
import dev.tally.type.LogicalType;
import dev.tally.type.ValueFormat;
import dev.tally.util.Identifiers;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Resolves names and aggregates in expressions over finished groups, and collects the aggregates that they
/// need.
final class AggregateScope {
    /// The aggregates whose result depends on the order of the rows.
    private static final Set<String> ORDER_SENSITIVE =
            Set.of("first", "last", "arg_min", "arg_max", "mode", "string_agg");

    private final Scope input;
    private final RowResolver rowResolver;
    private final ColumnAllocator allocator;
    private final List<Expr> keys;
    /// The keys that expressions may refer to, which come first.
    private final int visibleKeyCount;

    private final AggregationSpecBuilder builder;
    /// Type-checks expressions over the channels of a finished group.
    private final ExpressionCompiler groupCompiler;

    private final ExpressionInterner interner = new ExpressionInterner();
    private final List<Assignment> outputs = new ArrayList<>();
    private final IdentityHashMap<Expr, Expr.ColumnReference> aggregateColumns = new IdentityHashMap<>();
    private final List<NamedExpression> namedColumns = new ArrayList<>();
    private final SharePlanner shares;
    private @Nullable List<String> suggestedNames;
    private boolean isOrderSensitive;

    AggregateScope(Scope input, List<Expr> keys, int visibleKeyCount, ColumnAllocator allocator) {
        this.input = input;
        this.keys = keys;
        this.visibleKeyCount = visibleKeyCount;
        this.allocator = allocator;
        groupCompiler = allocator.createCompiler();
        rowResolver = new RowResolver(input);
        shares = new SharePlanner(allocator);
        List<Expr> storedKeys = new ArrayList<>();
        for (Expr key : keys) {
            Expr stored = OffsetTimestamps.preserveOffset(allocator.getCompiler(), key);
            storedKeys.add(EmptyStrings.escapeKey(allocator.getCompiler(), stored));
        }
        builder = new AggregationSpecBuilder(storedKeys, allocator.getCompiler());
        for (int index = 0; index < keys.size(); index++) {
            allocator.getCompiler().compileGroupKey(keys.get(index));
            allocator.propagateTextType(
                    keys.get(index),
                    addOutput(builder.createKeyReference(index, keys.get(index).span())));
        }
    }

    private Expr.ColumnReference addOutput(Expr overChannels) {
        Expr.ColumnReference column = allocator.allocateFor(overChannels, groupCompiler);
        ValueFormat format = column.columnFormat();
        outputs.add(new Assignment(format == null ? column : column.withFormat(format.toKeyFormat()), overChannels));
        return outputs.getLast().column();
    }

    Expr.ColumnReference getKeyColumn(int index) {
        return outputs.get(index).column();
    }

    /// Makes a key or an aggregate available by name.
    void define(NamedExpression column) {
        namedColumns.add(column);
    }

    /// Sets the names that an error suggests, in place of those defined so far.
    void setSuggestedNames(List<String> names) {
        suggestedNames = names;
    }

    List<Assignment> getOutputs() {
        return outputs;
    }

    AggregationSpec buildGrouping() {
        return builder.build();
    }

    SharePlanner getShares() {
        return shares;
    }

    boolean isOrderSensitive() {
        return isOrderSensitive;
    }

    /// @param aliases resolves the names that are neither the groups' own nor keys, or returns null
    Expr resolve(Expr expression, Function<Expr.Identifier, @Nullable Expr> aliases) {
        if (expression instanceof Expr.Identifier name) {
            Expr named = NamedExpression.find(namedColumns, name.name());
            return named != null ? named : resolveColumn(name, aliases);
        }
        if (!(expression instanceof Expr.Call call)) {
            return expression;
        }
        if (FunctionResolver.isAggregate(call)) {
            return resolveAggregate(call, aliases);
        }
        FunctionResolver.checkScalar(call);
        Expr key = isOverRows(call) ? findKey(rowResolver.resolve(call), call.span()) : null;
        return key != null ? key : Expr.checkDepth(call.mapArguments(argument -> resolve(argument, aliases)));
    }

    private boolean isOverRows(Expr expression) {
        if (expression instanceof Expr.Call call) {
            boolean all = FunctionRegistry.isRegistered(call.function());
            for (int index = 0; all && index < call.arguments().size(); index++) {
                all = isOverRows(call.getArgument(index));
            }
            return all;
        }
        return !(expression instanceof Expr.Identifier name) || input.find(name) != null;
    }

    private @Nullable Expr findKey(Expr overRows, SourceSpan span) {
        for (int index = 0; index < visibleKeyCount; index++) {
            if (interner.getId(keys.get(index)) == interner.getId(overRows)) {
                return getKeyColumn(index).withSpan(span);
            }
        }
        return null;
    }

    private Expr resolveColumn(Expr.Identifier name, Function<Expr.Identifier, @Nullable Expr> aliases) {
        Expr overRows = input.find(name);
        Expr found = overRows == null ? null : rewriteOverKeys(overRows, new IdentityHashMap<>());
        found = found == null ? aliases.apply(name) : found;
        if (found != null) {
            return found;
        }
        if (input.isOpen()) {
            // Without the input schema, the name may be an alias of a key column.
            return allocator.allocate(LogicalType.UNTYPED, name.name());
        }
        if (overRows != null) {
            throw name.span()
                    .createError(
                            Identifiers.quote(name.name()) + " is not a key, so a group has no one value of it",
                            "Add it to --by, or use an aggregate such as sum("
                                    + name.span().getText() + ") or first("
                                    + name.span().getText()
                                    + ").\nFor the top rows of each group, use --per instead of --by.");
        }
        throw name.span()
                .createError(
                        "the groups have no column " + Identifiers.quote(name.name()),
                        Scope.suggestColumn(
                                name,
                                suggestedNames != null ? suggestedNames : NamedExpression.listNames(namedColumns)));
    }

    /// Rewrites an expression over rows in terms of the keys, or returns null if it needs any other column.
    private @Nullable Expr rewriteOverKeys(Expr expression, IdentityHashMap<Expr, Expr> rewritten) {
        Expr found =
                rewritten.containsKey(expression) ? rewritten.get(expression) : findKey(expression, expression.span());
        if (found == null && expression instanceof Expr.Call call) {
            List<Expr> arguments = new ArrayList<>();
            for (Expr argument : call.arguments()) {
                Expr overKeys = rewriteOverKeys(argument, rewritten);
                if (overKeys == null) {
                    return null;
                }
                arguments.add(overKeys);
            }
            found = new Expr.Call(call.function(), arguments, call.span());
            rewritten.put(expression, found);
        }
        return found != null || expression instanceof Expr.ColumnReference ? found : expression;
    }

    private Expr resolveAggregate(Expr.Call call, Function<Expr.Identifier, @Nullable Expr> aliases) {
        if (call.function().equals("share")) {
            FunctionRegistry.checkArgumentCount(call, "share(aggregate)", 1, 1);
            return shares.add(resolve(call.getArgument(0), aliases), call.span());
        }
        ConstantCheck.checkAggregate(call.function().equals("filter") ? (Expr.Call) call.getArgument(0) : call, input);
        AggregateCall aggregate = AggregateCall.resolve(call, rowResolver::resolve);
        isOrderSensitive |= ORDER_SENSITIVE.contains(aggregate.call().function());
        Expr.ColumnReference result = aggregateColumns.computeIfAbsent(
                builder.addAggregate(aggregate.call(), aggregate.filter()), this::addOutput);
        if (AggregationSpecBuilder.selectsValue(aggregate.call())) {
            allocator.propagateTextType(aggregate.call().getArgument(0), result);
        }
        return result.withSpan(call.span());
    }
}
