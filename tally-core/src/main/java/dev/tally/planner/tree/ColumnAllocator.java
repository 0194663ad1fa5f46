package dev.tally.planner.tree;

import dev.tally.expression.ExpressionCompiler;
import dev.tally.expression.OffsetTimestamps;
import dev.tally.sql.Expr;
import dev.tally.sql.ExpressionInterner;
import dev.tally.sql.SourceSpan;
import dev.tally.type.ColumnType;
import dev.tally.type.LogicalType;
import dev.tally.type.ValueFormat;
import dev.tally.vector.RowBatch;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Allocates column ids, and type-checks the expressions over them.
public final class ColumnAllocator {
    /// The total capacity of all of a pipeline's vectors. A job with thousands of expressions gets shorter batches.
    private static final int MAX_VECTOR_ELEMENTS = 1 << 19;

    private final ValueFormat literalFormat;
    private final boolean isSchemaKnown;
    private final ExpressionCompiler compiler;
    private final Map<Integer, ColumnType> storedTypes = new HashMap<>();
    private final ExpressionInterner interner = new ExpressionInterner();

    /// By expression id, for the results of [#propagateTextType].
    private final Map<Integer, ColumnType> propagatedTypes = new HashMap<>();

    private int nextId;

    /// @param literalFormat how text that comes from no input column is parsed
    public ColumnAllocator(ValueFormat literalFormat, boolean isSchemaKnown) {
        this.isSchemaKnown = isSchemaKnown;
        this.literalFormat = literalFormat;
        compiler = createCompiler();
    }

    public ExpressionCompiler createCompiler() {
        ExpressionCompiler created = new ExpressionCompiler(1, literalFormat);
        if (!isSchemaKnown) {
            created.markSchemaUnknown();
        }
        return created;
    }

    ValueFormat getLiteralFormat() {
        return literalFormat;
    }

    /// Compiles expressions over column ids, for their types and their errors.
    public ExpressionCompiler getCompiler() {
        return compiler;
    }

    public LogicalType getType(Expr expression) {
        return compiler.compile(expression).getType();
    }

    /// Whether `expression` is a date, or a typed timestamp that is held as text for its offset.
    public boolean isDate(Expr expression) {
        return getType(expression).isDate() || getColumnType(expression).kind() == ColumnType.Kind.OFFSET_TIMESTAMP;
    }

    public int getNextId() {
        return nextId;
    }

    public Expr.ColumnReference allocate(LogicalType type, String label) {
        return new Expr.ColumnReference(nextId++, type, label, SourceSpan.of(label));
    }

    /// Allocates a column of a table.
    public Expr.ColumnReference allocateField(String label, ColumnType type, ValueFormat format) {
        LogicalType logicalType = type.getLogicalType();
        storedTypes.put(nextId, type);
        ValueFormat columnFormat = switch (logicalType) {
            case TEXT -> format.withEmptyStrings();
            case UNTYPED -> type.kind() == ColumnType.Kind.OFFSET_TIMESTAMP ? format.withOffsets() : format;
            default -> null;
        };
        return new Expr.ColumnReference(nextId++, logicalType, label, SourceSpan.ofColumn(label), columnFormat);
    }

    /// Allocates a column whose only values are those of `expression`.
    public Expr.ColumnReference allocateCopy(Expr expression) {
        storedTypes.put(nextId, getColumnType(expression));
        return allocateFor(expression);
    }

    /// Allocates a column whose only values are those of `expressions`, which have one logical type.
    public Expr.ColumnReference allocateUnion(List<Expr> expressions) {
        return expressions.stream().map(this::getColumnType).distinct().count() == 1
                ? allocateCopy(expressions.getFirst())
                : allocateFor(expressions.getFirst());
    }

    /// Returns the type in which a typed output stores `expression`: that of its input column, if it is one.
    ColumnType getColumnType(Expr expression) {
        ColumnType stored = expression instanceof Expr.ColumnReference column ? storedTypes.get(column.index()) : null;
        if (stored != null) {
            return stored;
        }
        return OffsetTimestamps.isOffsetTimestamp(compiler, expression)
                ? ColumnType.of(ColumnType.Kind.OFFSET_TIMESTAMP)
                : propagatedTypes.getOrDefault(interner.getId(expression), ColumnType.of(getType(expression)));
    }

    /// Records that the text `result` has the stored type of `source`, from which it takes its values, if text only
    /// represents that type.
    public void propagateTextType(Expr source, Expr result) {
        ColumnType type = getColumnType(source);
        if (type.kind() == ColumnType.Kind.OFFSET_TIMESTAMP || type.kind() == ColumnType.Kind.FLOATING_POINT_TEXT) {
            propagatedTypes.put(interner.getId(result), type);
        }
    }

    /// Allocates a column for the values of `expression`.
    public Expr.ColumnReference allocateFor(Expr expression) {
        return allocateFor(expression, compiler);
    }

    /// The same for an expression over the channels that `channelCompiler` compiles.
    public Expr.ColumnReference allocateFor(Expr expression, ExpressionCompiler channelCompiler) {
        String label = expression instanceof Expr.ColumnReference column
                ? column.label()
                : expression.span().getText();
        return new Expr.ColumnReference(
                nextId++,
                channelCompiler.compile(expression).getType(),
                label,
                expression.span(),
                channelCompiler.findValueFormat(expression));
    }

    int getBatchCapacity() {
        return Math.clamp(
                MAX_VECTOR_ELEMENTS / Math.max(1, compiler.getEvaluatorCount()), 8, RowBatch.DEFAULT_CAPACITY);
    }
}
