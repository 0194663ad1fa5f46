package dev.tally.planner;

import static java.util.Objects.requireNonNull;

import dev.tally.sql.Expr;
import dev.tally.util.Identifiers;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// The output columns of a nested job, or of a union.
///
/// @param openColumns resolves other names while the list of columns is incomplete; otherwise null
record SubqueryScope(
        List<NamedExpression> columns, @Nullable Function<Expr.Identifier, Expr> openColumns) implements Scope {
    @Override
    public @Nullable Expr find(Expr.Identifier name) {
        Expr found = NamedExpression.findUnique(
                columns,
                name,
                "the nested job",
                "Rename one with as, or name it by its position, as c1, c2 and so on.");
        int position = Identifiers.parseColumnIndex(name.name());
        if (found == null && !isOpen() && position >= 0 && position < columns.size()) {
            found = columns.get(position).value();
        }
        return found instanceof Expr.ColumnReference column ? column.withSpan(name.span()) : found;
    }

    @Override
    public Expr assume(Expr.Identifier name) {
        return requireNonNull(openColumns).apply(name);
    }

    @Override
    public boolean isOpen() {
        return openColumns != null;
    }

    @Override
    public List<NamedExpression> expandStar() {
        return columns;
    }

    @Override
    public List<String> listNames() {
        return NamedExpression.listNames(columns);
    }
}
