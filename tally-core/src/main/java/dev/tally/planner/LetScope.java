package dev.tally.planner;

import dev.tally.sql.Expr;
import dev.tally.util.Identifiers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The columns from `--let`, in front of another scope. They are inlined wherever they are used, so they stay
/// lazy.
final class LetScope implements Scope {
    private final Scope parent;
    private final List<NamedExpression> definitions = new ArrayList<>();
    private final Map<String, NamedExpression> definitionsByName = new HashMap<>();

    LetScope(Scope parent) {
        this.parent = parent;
    }

    void define(String name, Expr value) {
        definitions.add(new NamedExpression(name, value));
        definitionsByName.put(Identifiers.canonicalize(name), definitions.getLast());
    }

    /// Returns the definition that `name` refers to, or null. One of `a` does not hide an input's separate column
    /// `A`.
    private @Nullable Expr findDefinition(Expr.Identifier name) {
        NamedExpression definition = definitionsByName.get(Identifiers.canonicalize(name.name()));
        if (definition == null || definition.name().equals(name.name())) {
            return definition == null ? null : definition.value();
        }
        // An open scope records the name, in case it is that of a separate column.
        var _ = parent.isOpen() ? parent.find(name) : null;
        if (!parent.listNames().containsAll(List.of(name.name(), definition.name()))) {
            return definition.value();
        }
        NamedExpression exactMatch =
                NamedExpression.findBestMatches(definitions, name.name()).getLast();
        return exactMatch.name().equals(name.name()) ? exactMatch.value() : null;
    }

    @Override
    public @Nullable Expr find(Expr.Identifier name) {
        Expr value = findDefinition(name);
        return value != null ? value : parent.find(name);
    }

    @Override
    public Expr require(Expr.Identifier name) {
        Expr value = findDefinition(name);
        return value != null ? value : parent.require(name);
    }

    @Override
    public Expr assume(Expr.Identifier name) {
        return parent.assume(name);
    }

    @Override
    public boolean isOpen() {
        return parent.isOpen();
    }

    /// A definition replaces the column that has its name, and otherwise follows the others.
    @Override
    public List<NamedExpression> expandStar() {
        List<NamedExpression> columns = new ArrayList<>(parent.expandStar());
        for (NamedExpression definition : definitions) {
            List<NamedExpression> matches = NamedExpression.findBestMatches(columns, definition.name());
            if (matches.isEmpty()) {
                columns.add(definition);
            } else {
                columns.set(columns.indexOf(matches.getFirst()), definition);
            }
        }
        return columns;
    }

    @Override
    public List<String> listNames() {
        List<String> names = new ArrayList<>(parent.listNames());
        names.addAll(NamedExpression.listNames(definitions));
        return names;
    }
}
