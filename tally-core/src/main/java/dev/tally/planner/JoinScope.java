package dev.tally.planner;

import dev.tally.planner.tree.ColumnAllocator;
import dev.tally.sql.Expr;
import dev.tally.util.Identifiers;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// The columns so far, and those of a joined input. A bare name means the earliest input that has it.
final class JoinScope implements Scope {
    private final Scope left;
    private final @Nullable Scope right;
    private final String leftName;
    private final String rightName;
    /// The keys that were given as `NAME`, which appear once.
    private final List<NamedExpression> sharedKeys;

    private final AssumedColumns assumed;

    /// @param leftName qualifies the left columns if they are those of one input; otherwise empty
    /// @param right null if the join adds no columns
    JoinScope(
            Scope left,
            String leftName,
            @Nullable Scope right,
            String rightName,
            List<NamedExpression> sharedKeys,
            ColumnAllocator allocator) {
        this.left = left;
        this.leftName = leftName;
        this.right = right;
        this.rightName = rightName;
        this.sharedKeys = sharedKeys;
        assumed = new AssumedColumns(allocator);
    }

    /// Returns the column in `qualifier.column`, or null if `name` has another form.
    static Expr.@Nullable Identifier removeQualifier(Expr.Identifier name, String qualifier) {
        boolean isQualified =
                !qualifier.isEmpty() && name.name().regionMatches(true, 0, qualifier + ".", 0, qualifier.length() + 1);
        return isQualified ? new Expr.Identifier(name.name().substring(qualifier.length() + 1), name.span()) : null;
    }

    private static @Nullable Expr findQualified(@Nullable Scope scope, String qualifier, Expr.Identifier name) {
        Expr.Identifier column = removeQualifier(name, qualifier);
        return scope == null || column == null ? null : scope.find(column);
    }

    @Override
    public @Nullable Expr find(Expr.Identifier name) {
        // Every lookup is made, because an open scope must record the name in case it is the one that has it.
        @Nullable
        Expr[] candidates = {
            findQualified(right, rightName, name),
            NamedExpression.find(sharedKeys, name.name()),
            left.find(name),
            right == null || Identifiers.parseColumnIndex(name.name()) >= 0 ? null : right.find(name),
            findQualified(left, leftName, name),
            assumed.find(name)
        };
        for (Expr candidate : candidates) {
            if (candidate != null) {
                return candidate instanceof Expr.ColumnReference column ? column.withSpan(name.span()) : candidate;
            }
        }
        return null;
    }

    @Override
    public Expr assume(Expr.Identifier name) {
        return assumed.add(name, name.name().substring(name.name().indexOf('.') + 1));
    }

    @Override
    public boolean hasEmptyInput() {
        return left.hasEmptyInput() || (right != null && right.hasEmptyInput());
    }

    @Override
    public boolean isOpen() {
        return left.isOpen() || (right != null && right.isOpen());
    }

    @Override
    public List<NamedExpression> expandStar() {
        List<NamedExpression> columns = new ArrayList<>();
        Set<String> usedNames = new HashSet<>();
        for (NamedExpression column : left.expandStar()) {
            Expr key = usedNames.add(Identifiers.canonicalize(column.name()))
                    ? NamedExpression.find(sharedKeys, column.name())
                    : null;
            columns.add(key == null ? column : new NamedExpression(column.name(), key));
        }
        for (NamedExpression column : right == null ? List.<NamedExpression>of() : right.expandStar()) {
            if (NamedExpression.find(sharedKeys, column.name()) == null) {
                boolean isUsed = usedNames.contains(Identifiers.canonicalize(column.name()));
                columns.add(isUsed ? new NamedExpression(rightName + "." + column.name(), column.value()) : column);
            }
        }
        return columns;
    }

    @Override
    public List<String> listNames() {
        Set<String> names = new LinkedHashSet<>(left.listNames());
        for (String name : right == null ? List.<String>of() : right.listNames()) {
            names.add(names.contains(name) ? rightName + "." + name : name);
        }
        return List.copyOf(names);
    }
}
