package dev.tally.expression;

import dev.tally.sql.Expr;
import dev.tally.sql.ExpressionInterner;
import dev.tally.type.LogicalType;
import dev.tally.type.ValueFormat;
import dev.tally.util.Identifiers;
import dev.tally.vector.ColumnFacts;
import dev.tally.vector.WarningCollector;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Compiles expressions to evaluators for one thread. Structurally equal expressions share an evaluator.
public final class ExpressionCompiler {
    private final int capacity;
    private final ValueFormat valueFormat;
    private final WarningCollector warnings = new WarningCollector();
    private final ExpressionInterner interner = new ExpressionInterner();
    private final Map<Integer, ExpressionEvaluator> evaluators = new HashMap<>();
    private final ColumnAnalyzer columnAnalyzer = new ColumnAnalyzer(interner);
    private final Map<Integer, @Nullable ValueFormat> columnFormats = new HashMap<>();

    private final BitSet expensiveExpressionIds = new BitSet();
    private final List<Expr.Call> compiledCalls = new ArrayList<>();

    /// State of the current compilation: whether it is inside a larger single-column expression, and whether any
    /// subexpression so far justifies an [ExpressionCache].
    private boolean inSingleColumnExpression;

    private boolean expensive;
    private boolean isSchemaUnknown;

    /// Null unless the batches may have [DictionaryIds].
    private @Nullable DictionaryCachePlanner dictionaryCaches;

    /// @param valueFormat that of literals; each column's own is on its column reference
    public ExpressionCompiler(int capacity, ValueFormat valueFormat) {
        this.capacity = capacity;
        this.valueFormat = valueFormat;
    }

    /// Makes this compiler only check expressions, without knowing which untyped columns hold dates.
    public void markSchemaUnknown() {
        isSchemaUnknown = true;
    }

    /// Makes the evaluators that are compiled from now on use the batches' [DictionaryIds].
    public void useDictionaries() {
        dictionaryCaches = new DictionaryCachePlanner(interner, capacity);
    }

    /// Returns the only column that determines `expr`, if the batches may have [DictionaryIds] for it. Otherwise
    /// returns a negative number.
    public int findDictionaryColumn(Expr expr) {
        return dictionaryCaches == null ? -1 : dictionaryCaches.findSingleColumn(expr);
    }

    boolean isSchemaUnknown() {
        return isSchemaUnknown;
    }

    public int getCapacity() {
        return capacity;
    }

    /// Returns the number of evaluators created.
    public int getEvaluatorCount() {
        return evaluators.size();
    }

    ValueFormat getValueFormat() {
        return valueFormat;
    }

    /// Returns the collector of the evaluators' warnings.
    public WarningCollector getWarningCollector() {
        return warnings;
    }

    /// Returns the labels of the columns that are parsed as numbers or dates.
    public Set<String> getParsedColumns() {
        return columnAnalyzer.getParsedColumns();
    }

    /// The value format that the text of `expr` is parsed with.
    public ValueFormat resolveValueFormat(Expr expr) {
        return Objects.requireNonNullElse(findValueFormat(expr), valueFormat);
    }

    /// The value format of the columns that the text of `expr` comes from, or null if it comes from none.
    public @Nullable ValueFormat findValueFormat(Expr expr) {
        if (!(expr instanceof Expr.Call call)) {
            return expr instanceof Expr.ColumnReference column ? column.columnFormat() : null;
        }
        int expressionId = interner.getId(call);
        if (!columnFormats.containsKey(expressionId)) {
            columnFormats.put(expressionId, compile(call).getType().isText() ? ColumnFormats.derive(this, call) : null);
        }
        return columnFormats.get(expressionId);
    }

    public ColumnFacts getFacts(Expr source) {
        String text = source.span().getText();
        String description =
                source instanceof Expr.ColumnReference column ? "column " + Identifiers.quote(column.label()) : text;
        // The computed columns of two inputs may have one name, but their own columns have different labels.
        StringBuilder key = new StringBuilder(description);
        for (Expr part : Expr.listSubexpressions(List.of(source))) {
            if (part instanceof Expr.ColumnReference column) {
                key.append(' ').append(column.label());
            }
        }
        return warnings.getFacts(key.toString(), description, text, CastErrors.findFilterOption(text));
    }

    /// The calls of `number` and `_date` on text columns, implicit ones included, that have been compiled.
    public List<Expr.Call> getColumnConversions() {
        List<Expr.Call> conversions = new ArrayList<>();
        for (Expr.Call call : compiledCalls) {
            if (RowFunctions.isColumnConversion(call)) {
                conversions.add(call);
            }
        }
        return conversions;
    }

    /// The distinct calls that have been compiled, implicit ones included.
    List<Expr.Call> getCompiledCalls() {
        return compiledCalls;
    }

    public ExpressionEvaluator compile(Expr expr) {
        return dictionaryCaches == null ? compileOnce(expr) : dictionaryCaches.compile(expr, this::compileOnce);
    }

    /// Whether some operator of this thread may evaluate `expr`.
    public boolean hasCompiled(Expr expr) {
        return evaluators.containsKey(interner.getId(expr));
    }

    private ExpressionEvaluator compileOnce(Expr expr) {
        int expressionId = interner.getId(expr);
        ExpressionEvaluator evaluator = evaluators.get(expressionId);
        if (evaluator == null) {
            boolean wasExpensive = expensive;
            boolean outermost =
                    !inSingleColumnExpression && expr instanceof Expr.Call && findSingleColumn(expr) != null;
            inSingleColumnExpression |= outermost;
            expensive = expr instanceof Expr.Call call
                    && FunctionRegistry.resolve(call).isExpensive();
            evaluator = createEvaluator(expr);
            inSingleColumnExpression &= !outermost;
            if (outermost && expensive) {
                Expr column = columnAnalyzer.findSingleInput(expr);
                boolean usesLiteralFlags = evaluator.getType() == LogicalType.UNTYPED
                        || resolveValueFormat(column).hasDecimalComma();
                evaluator = new ExpressionEvaluator(
                        evaluator.getType(),
                        new ExpressionCache(compile(column), evaluator, capacity, usesLiteralFlags)::evaluate);
            }
            evaluators.put(expressionId, evaluator);
            if (expr instanceof Expr.Call call) {
                compiledCalls.add(call);
            }
            expensiveExpressionIds.set(expressionId, expensive);
            expensive = wasExpensive;
        }
        expensive |= expensiveExpressionIds.get(expressionId);
        return evaluator;
    }

    /// Returns the untyped column whose value alone determines the result of `expr`, or null if there is none.
    public Expr.@Nullable ColumnReference findSingleColumn(Expr expr) {
        return columnAnalyzer.findSingleInput(expr) instanceof Expr.ColumnReference column ? column : null;
    }

    /// Compiles `expr` cast to a nullable boolean.
    public ExpressionEvaluator compileCondition(Expr expr) {
        return compile(Expr.createCall("_condition", expr));
    }

    /// Compiles `expr` formatted as text.
    public ExpressionEvaluator compileFormatted(Expr expr) {
        return compile(Expr.createCall("_print", expr));
    }

    /// Compiles `expr` as normalized text that is identical for all values of one group.
    public ExpressionEvaluator compileGroupKey(Expr expr) {
        return compile(Expr.createCall("_key", expr));
    }

    /// Compiles the number or date that determines the group key of `expr`. Returns null if the key needs more.
    public @Nullable ExpressionEvaluator compileKeyNumbers(Expr expr) {
        ExpressionEvaluator values = compile(expr);
        return values.getType().isText() || OffsetTimestamps.mayHaveOffset(this, expr) ? null : values;
    }

    /// Records that the input column of `expr` is parsed as a number or date.
    void markParsed(Expr expr) {
        columnAnalyzer.markParsed(expr);
    }

    private ExpressionEvaluator createEvaluator(Expr expr) {
        return switch (expr) {
            case Expr.ColumnReference column ->
                new ExpressionEvaluator(column.type(), rows -> rows.batch.getColumn(column.index(), rows));
            case Expr.Call call -> FunctionRegistry.resolve(call).factory().apply(new CallContext(this, call));
            case Expr.Null _ -> createNullConstant(LogicalType.UNTYPED);
            case Expr.Literal literal -> Constants.createLiteral(literal, capacity);
            case Expr.Star star -> throw star.span().createError("* is allowed only in count(*) and in --select");
            case Expr.Identifier name -> throw new IllegalArgumentException("unresolved name " + name.name());
        };
    }

    ExpressionEvaluator createNullConstant(LogicalType type) {
        return Constants.createNull(type, capacity);
    }

    ExpressionEvaluator createConstant(LogicalType type, BigDecimal value) {
        return Constants.createDecimal(type, value, capacity);
    }
}
