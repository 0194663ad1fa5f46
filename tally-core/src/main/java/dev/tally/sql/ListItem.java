package dev.tally.sql;

import org.jspecify.annotations.Nullable;

/// One entry of a select or sort list: an expression and its modifiers.
///
/// @param locale the collation of a sort key
public record ListItem(
        Expr expr,
        @Nullable String alias,
        boolean descending,
        @Nullable String locale) {
    /// Returns the output column name.
    public String getColumnName() {
        return alias != null
                ? alias
                : expr instanceof Expr.Identifier name
                        ? name.name()
                        : expr.span().getText();
    }
}
