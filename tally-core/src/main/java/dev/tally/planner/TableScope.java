package dev.tally.planner;

import dev.tally.expression.ExpressionCompiler;
import dev.tally.format.sniff.InputSchema;
import dev.tally.format.sniff.RequiredColumns;
import dev.tally.planner.tree.ColumnAllocator;
import dev.tally.sql.Expr;
import dev.tally.sql.SourceSpan;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// The columns of a table's files.
final class TableScope implements Scope {
    private final @Nullable InputSchema schema;
    private final List<Expr.ColumnReference> columns = new ArrayList<>();
    private final AssumedColumns assumed;
    private final Map<String, SourceSpan> requiredNames = new LinkedHashMap<>();
    private final Set<String> optionalNames = new LinkedHashSet<>();
    private boolean readsAllColumns;

    /// @param schema null if the files have not been read yet
    /// @param labeler gives the label of the column with a name
    TableScope(@Nullable InputSchema schema, ColumnAllocator allocator, UnaryOperator<String> labeler) {
        this.schema = schema;
        assumed = new AssumedColumns(allocator);
        for (int index = 0; schema != null && index < schema.names().size(); index++) {
            columns.add(allocator.allocateField(
                    schema.names().get(index),
                    schema.types().get(index),
                    schema.columnFormats().get(index)));
        }
        columns.replaceAll(column -> column.withLabel(labeler.apply(column.label())));
    }

    List<Expr.ColumnReference> getColumns() {
        return columns;
    }

    /// Returns the columns that the job has referenced so far.
    RequiredColumns getRequiredColumns(ExpressionCompiler compiler) {
        return new RequiredColumns(requiredNames, optionalNames, readsAllColumns, compiler.getParsedColumns());
    }

    @Override
    public @Nullable Expr find(Expr.Identifier name) {
        optionalNames.add(name.name());
        if (schema == null) {
            return assumed.find(name);
        }
        Integer index = schema.indexByName().get(name.name());
        return index == null ? null : columns.get(index).withSpan(name.span());
    }

    @Override
    public Expr require(Expr.Identifier name) {
        requiredNames.putIfAbsent(name.name(), name.span());
        return Scope.super.require(name);
    }

    @Override
    public Expr assume(Expr.Identifier name) {
        return assumed.add(name, name.name());
    }

    @Override
    public boolean hasEmptyInput() {
        return schema != null && schema.fileNames().isEmpty();
    }

    @Override
    public boolean isOpen() {
        return schema == null;
    }

    @Override
    public List<NamedExpression> expandStar() {
        readsAllColumns = true;
        List<NamedExpression> expanded = new ArrayList<>();
        for (int index = 0; schema != null && index < schema.visibleCount(); index++) {
            expanded.add(new NamedExpression(schema.names().get(index), columns.get(index)));
        }
        return expanded;
    }

    @Override
    public List<String> listNames() {
        return schema == null ? List.of() : schema.fileNames();
    }
}
