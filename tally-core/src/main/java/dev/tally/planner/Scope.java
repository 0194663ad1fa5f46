package dev.tally.planner;

import dev.tally.sql.Expr;
import dev.tally.util.Identifiers;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The names of a relation's columns.
///
/// A job is first planned before its input is known. A scope is then open: it records the names that are looked up, and
/// assumes that any required name exists.
interface Scope {
    /// Returns the column with this name, or null if there is none or it is not known to exist.
    @Nullable
    Expr find(Expr.Identifier name);

    /// Returns a column that [#find] did not, if the scope is open.
    Expr assume(Expr.Identifier name);

    boolean isOpen();

    /// The columns of `*`. An open scope returns only those that are known.
    List<NamedExpression> expandStar();

    /// The names to suggest for an unknown one.
    List<String> listNames();

    /// Whether an input has no columns, because its files are empty.
    default boolean hasEmptyInput() {
        return false;
    }

    default Expr require(Expr.Identifier name) {
        Expr found = find(name);
        if (found != null) {
            return found;
        }
        if (isOpen()) {
            return assume(name);
        }
        throw name.span()
                .createError(
                        "there is no column " + Identifiers.quote(name.name()),
                        (hasEmptyInput() ? "An input is empty, so its columns are unknown. " : "")
                                + suggestColumn(name, listNames()));
    }

    /// Returns the hint for a `name` that is not among `names`.
    static String suggestColumn(Expr.Identifier name, List<String> names) {
        return Identifiers.findClosestMatch(name.name(), names)
                .map(nearest -> "Did you mean " + Identifiers.quote(nearest) + "?")
                .orElse("The columns are " + Identifiers.formatList(names) + ".");
    }
}
