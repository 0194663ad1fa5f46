package dev.tally.planner;

import dev.tally.planner.tree.ColumnAllocator;
import dev.tally.sql.Expr;
import dev.tally.type.LogicalType;
import dev.tally.util.Identifiers;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Untyped columns that stand in for those of an open [Scope].
final class AssumedColumns {
    private final ColumnAllocator allocator;
    private final Map<String, Expr.ColumnReference> columnsByName = new HashMap<>();

    AssumedColumns(ColumnAllocator allocator) {
        this.allocator = allocator;
    }

    @Nullable
    Expr find(Expr.Identifier name) {
        Expr.ColumnReference column = columnsByName.get(Identifiers.canonicalize(name.name()));
        return column == null ? null : column.withSpan(name.span());
    }

    /// @param label the name that the column would have in its file
    Expr add(Expr.Identifier name, String label) {
        return columnsByName
                .computeIfAbsent(
                        Identifiers.canonicalize(name.name()),
                        _ -> allocator.allocate(LogicalType.UNTYPED, Identifiers.canonicalize(label)))
                .withSpan(name.span());
    }
}
