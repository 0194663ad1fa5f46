package dev.tally.sql;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The syntax of `function over (...)`. In an expression tree it is a call of [Parser#WINDOW], whose arguments are the
/// function, the partition keys, the order keys and, if it has one, the frame's bounds.
///
/// @param startOffset the frame's first row, relative to the current one
public record WindowCall(
        Expr.Call function,
        List<Expr> partitionKeys,
        List<ListItem> orderKeys,
        boolean hasFrame,
        long startOffset,
        long endOffset) {
    /// Larger than any partition, and small enough to add to a row index.
    public static final long UNBOUNDED = 1L << 61;

    static Expr createOrderKey(ListItem key) {
        SourceSpan span = key.expr().span();
        return Expr.createCall(
                "_order_key",
                key.expr(),
                Expr.createTextLiteral(key.descending() ? "desc" : "asc", span),
                Expr.createTextLiteral(key.locale() == null ? "" : key.locale(), span));
    }

    /// @param distance a constant, or null for `unbounded`
    /// @param sign -1 for `preceding`, and 1 for `following`
    static Expr createBound(@Nullable Expr distance, int sign, SourceSpan span) {
        return Expr.createCall(
                sign < 0 ? "_preceding" : "_following", distance == null ? new Expr.Null(span) : distance);
    }

    public static WindowCall of(Expr.Call call) {
        List<ListItem> orderKeys = new ArrayList<>();
        for (Expr argument : getArguments(call.getArgument(2))) {
            List<Expr> key = getArguments(argument);
            String locale = ((Expr.Literal) key.get(2)).text();
            orderKeys.add(new ListItem(
                    key.getFirst(),
                    null,
                    ((Expr.Literal) key.get(1)).text().equals("desc"),
                    locale.isEmpty() ? null : locale));
        }
        boolean hasFrame = call.arguments().size() > 3;
        long start = hasFrame ? parseBound(call.getArgument(3)) : 0;
        long end = hasFrame ? parseBound(call.getArgument(4)) : 0;
        if (start == UNBOUNDED || end == -UNBOUNDED || Long.signum(start) > Long.signum(end)) {
            throw call.span()
                    .createError(
                            "the frame starts after it ends",
                            "Write its earlier bound first, as in rows between 2 preceding and current row.");
        }
        return new WindowCall(
                (Expr.Call) call.getArgument(0), getArguments(call.getArgument(1)), orderKeys, hasFrame, start, end);
    }

    private static List<Expr> getArguments(Expr call) {
        return ((Expr.Call) call).arguments();
    }

    private static long parseBound(Expr bound) {
        Expr distance = getArguments(bound).getFirst();
        long rowCount = distance instanceof Expr.Null ? UNBOUNDED : parseCount(distance, 0);
        return ((Expr.Call) bound).function().equals("_preceding") ? -rowCount : rowCount;
    }

    /// Parses a constant number of rows or groups.
    public static long parseCount(Expr constant, int min) {
        if (constant instanceof Expr.Literal literal
                && literal.text().matches("\\d{1,18}")
                && Long.parseLong(literal.text()) >= min) {
            return Long.parseLong(literal.text());
        }
        throw constant.span().createError("expected a constant integer of at least " + min + " here");
    }
}
