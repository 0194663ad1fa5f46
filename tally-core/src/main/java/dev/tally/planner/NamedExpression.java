package dev.tally.planner;

import dev.tally.sql.Expr;
import dev.tally.util.Identifiers;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A column of a relation, as an expression over column ids.
record NamedExpression(String name, Expr value) {
    boolean hasName(String other) {
        return Identifiers.canonicalize(name).equals(Identifiers.canonicalize(other));
    }

    /// Returns the value of the last of the [#findBestMatches], or null.
    static @Nullable Expr find(List<NamedExpression> columns, String name) {
        List<NamedExpression> matches = findBestMatches(columns, name);
        return matches.isEmpty() ? null : matches.getLast().value();
    }

    /// Returns the columns with exactly this name if there are any, and otherwise those with it in any letter case.
    static List<NamedExpression> findBestMatches(List<NamedExpression> columns, String name) {
        List<NamedExpression> matches = new ArrayList<>();
        List<NamedExpression> exactMatches = new ArrayList<>();
        String canonicalName = Identifiers.canonicalize(name);
        for (NamedExpression column : columns) {
            if (Identifiers.canonicalize(column.name()).equals(canonicalName)) {
                (column.name().equals(name) ? exactMatches : matches).add(column);
            }
        }
        return exactMatches.isEmpty() ? matches : exactMatches;
    }

    /// Returns the value of the best match for `name`, or null. Several values are an error with `hint`.
    ///
    /// @param owner what has the `columns`, for the message
    static @Nullable Expr findUnique(List<NamedExpression> columns, Expr.Identifier name, String owner, String hint) {
        List<NamedExpression> matches = findBestMatches(columns, name.name());
        if (matches.size() > 1
                && !matches.getFirst().value().equals(matches.getLast().value())) {
            throw name.span().createError(owner + " has more than one column " + Identifiers.quote(name.name()), hint);
        }
        return matches.isEmpty() ? null : matches.getLast().value();
    }

    static List<String> listNames(List<NamedExpression> columns) {
        List<String> names = new ArrayList<>();
        for (NamedExpression column : columns) {
            names.add(column.name());
        }
        return names;
    }

    static List<Expr> listValues(List<NamedExpression> columns) {
        List<Expr> values = new ArrayList<>();
        for (NamedExpression column : columns) {
            values.add(column.value());
        }
        return values;
    }
}
