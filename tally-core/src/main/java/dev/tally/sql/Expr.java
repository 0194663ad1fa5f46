package dev.tally.sql;

import dev.tally.InvalidJobException;
import dev.tally.type.LogicalType;
import dev.tally.type.ValueFormat;
import dev.tally.util.Limits;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// An expression tree. The parser produces identifiers, which the planner resolves to column references.
public sealed interface Expr extends Serializable {
    SourceSpan span();

    /// Returns the height of the tree.
    default int depth() {
        return 1;
    }

    record Identifier(String name, SourceSpan span) implements Expr {}

    /// The `*` of `count(*)` and of `--select`.
    record Star(SourceSpan span) implements Expr {}

    record Null(SourceSpan span) implements Expr {}

    /// A constant, as source text.
    ///
    /// @param type `NUMBER`, `TEXT` or `BOOLEAN`
    record Literal(LogicalType type, String text, SourceSpan span) implements Expr {}

    /// A column of the batch, which messages call `label`.
    ///
    /// @param columnFormat how its text is parsed, or null if the text comes from no input column
    record ColumnReference(
            int index,
            LogicalType type,
            String label,
            SourceSpan span,
            @Nullable ValueFormat columnFormat) implements Expr {
        public ColumnReference(int index, LogicalType type, String label, SourceSpan span) {
            this(index, type, label, span, null);
        }

        public ColumnReference withIndex(int other) {
            return new ColumnReference(other, type, label, span, columnFormat);
        }

        public ColumnReference withLabel(String other) {
            return new ColumnReference(index, type, other, span, columnFormat);
        }

        public ColumnReference withFormat(@Nullable ValueFormat other) {
            return new ColumnReference(index, type, label, span, other);
        }

        public ColumnReference withSpan(SourceSpan other) {
            return new ColumnReference(index, type, label, other, columnFormat);
        }
    }

    /// A function, an aggregate or an operator. `count(distinct x)` is `count(distinct(x))`, and an aggregate with a
    /// filter is `filter(aggregate, condition)`.
    record Call(String function, List<Expr> arguments, SourceSpan span, int depth) implements Expr {
        public Call(String function, List<Expr> arguments, SourceSpan span) {
            this(function, List.copyOf(arguments), span, computeDepth(arguments));
        }

        private static int computeDepth(List<Expr> arguments) {
            int maxDepth = 0;
            for (Expr argument : arguments) {
                maxDepth = Math.max(maxDepth, argument.depth());
            }
            return maxDepth + 1;
        }

        public Expr getArgument(int index) {
            return arguments.get(index);
        }

        /// Returns a copy with `mapper` applied to each argument.
        public Call mapArguments(UnaryOperator<Expr> mapper) {
            List<Expr> mapped = new ArrayList<>();
            for (Expr argument : arguments) {
                mapped.add(mapper.apply(argument));
            }
            return new Call(function, mapped, span);
        }
    }

    /// Creates a call with the source span of its first argument.
    static Call createCall(String function, Expr... arguments) {
        return new Call(function, List.of(arguments), arguments[0].span());
    }

    /// Replaces each column reference in `expression`.
    ///
    /// @param replacedCalls an identity map, so that a subexpression that is shared is rewritten once and stays
    ///     shared
    static Expr replaceColumns(
            Expr expression, Map<Expr, Expr> replacedCalls, Function<ColumnReference, Expr> replacement) {
        if (!(expression instanceof Call call)) {
            return expression instanceof ColumnReference column ? replacement.apply(column) : expression;
        }
        Expr replaced = replacedCalls.get(call);
        if (replaced == null) {
            replaced = call.mapArguments(argument -> replaceColumns(argument, replacedCalls, replacement));
            replacedCalls.put(call, replaced);
        }
        return replaced;
    }

    /// Lists `expressions` and all that they contain. A call that is shared, as `--let` columns are, is listed once.
    static List<Expr> listSubexpressions(Collection<? extends Expr> expressions) {
        List<Expr> found = new ArrayList<>();
        Set<Expr> visited = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Deque<Expr> pending = new ArrayDeque<>(expressions); !pending.isEmpty(); ) {
            Expr expression = pending.pop();
            if (!(expression instanceof Call call)) {
                found.add(expression);
            } else if (visited.add(call)) {
                found.add(call);
                pending.addAll(call.arguments());
            }
        }
        return found;
    }

    /// Returns the operands of an `and`, or otherwise `condition` itself.
    static List<Expr> splitConjunction(Expr condition) {
        return condition instanceof Call call && call.function().equals("and") ? call.arguments() : List.of(condition);
    }

    static Literal createTextLiteral(String text, SourceSpan span) {
        return new Literal(LogicalType.TEXT, text, span);
    }

    /// Returns `expr`, or throws if its depth exceeds [Limits#MAX_EXPRESSION_DEPTH].
    static Expr checkDepth(Expr expr) {
        if (expr.depth() > Limits.MAX_EXPRESSION_DEPTH) {
            throw createDepthError(expr.span());
        }
        return expr;
    }

    static InvalidJobException createDepthError(SourceSpan span) {
        return span.createError(
                "the expression is nested deeper than the limit of " + Limits.MAX_EXPRESSION_DEPTH + " levels");
    }

    /// Returns the comparison operator that has the same meaning with its operands swapped.
    static String flipComparison(String operator) {
        return operator.startsWith("<") ? operator.replace('<', '>') : operator.replace('>', '<');
    }
}
