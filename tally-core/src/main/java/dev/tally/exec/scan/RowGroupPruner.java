package dev.tally.exec.scan;

import dev.tally.exec.RankCutoff;
import dev.tally.expression.ExpressionCompiler;
import dev.tally.expression.ExpressionEvaluator;
import dev.tally.format.columnar.ColumnarReader;
import dev.tally.format.sniff.InputSchema;
import dev.tally.format.text.ColumnMapping;
import dev.tally.sql.Expr;
import dev.tally.type.ColumnType;
import dev.tally.type.DateParser;
import dev.tally.type.LogicalType;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.MaterializedBatch;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/// Decides from partition values and statistics that no row of a row group passes the scan's filters or its
/// [RankCutoff]. It evaluates the filters' own expressions on those values, so literals mean what they do in `--where`.
final class RowGroupPruner {
    private static final Set<String> COMPARISONS = Set.of("=", "<", "<=", ">", ">=");

    /// Text that equals only the same bytes: it is not a number or a time, and nothing else has it as its NFC.
    private static final String PLAIN_TEXT = "[A-Za-z][\\w .-]*(?<! )";

    /// Tests whether a condition is false or null in every row of a row group.
    private interface Exclusion {
        boolean excludes(RowGroupSplit split, int rowGroup);
    }

    /// @param requiresAll whether all of `operands` must exclude the row group, and not just one
    private record Junction(List<Exclusion> operands, boolean requiresAll) implements Exclusion {
        @Override
        public boolean excludes(RowGroupSplit split, int rowGroup) {
            for (Exclusion operand : operands) {
                if (operand.excludes(split, rowGroup) != requiresAll) {
                    return !requiresAll;
                }
            }
            return requiresAll;
        }
    }

    private static final Exclusion NONE = new Junction(List.of(), false);

    private final InputSchema schema;
    private final ExpressionCompiler compiler;
    private final MaterializedBatch values;
    private final Exclusion root;
    private final @Nullable RankCutoff cutoff;

    /// @param filters over the indexes of the table's columns
    RowGroupPruner(List<Expr> filters, @Nullable RankCutoff cutoff, InputSchema schema) {
        this.cutoff = cutoff;
        this.schema = schema;
        compiler = new ExpressionCompiler(1, schema.valueFormat());
        values = new MaterializedBatch(
                schema.types().stream().map(ColumnType::getLogicalType).toList(), 1);
        root = compileJunction(filters, false);
    }

    /// When the cutoff is reached depends on timing, so it must not hide a bad row.
    boolean canSkip(RowGroupSplit split, int rowGroup) {
        return root.excludes(split, rowGroup)
                || (cutoff != null
                        && cutoff.excludes().test(findFirstValue(cutoff, split, rowGroup))
                        && !split.mayHaveOutOfRangeValues(rowGroup));
    }

    /// Puts the row groups that are most likely to be in a top-N first, so that the others can be skipped.
    void prioritize(RowGroupSplit split) {
        RankCutoff order = cutoff;
        if (order != null) {
            split.prioritizeSlices(
                    rowGroup -> (order.isDescending() ? -1 : 1) * findFirstValue(order, split, rowGroup));
        }
    }

    /// Returns a value that no row of `rowGroup` sorts before, which is infinite without statistics.
    private static double findFirstValue(RankCutoff order, RowGroupSplit split, int rowGroup) {
        if (getBounds(order.column(), split, rowGroup)
                instanceof ColumnarReader.NumericBounds(BigDecimal min, BigDecimal max)) {
            return (order.isDescending() ? max : min).doubleValue();
        }
        return order.isDescending() ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY;
    }

    private Exclusion compileJunction(List<Expr> conditions, boolean requiresAll) {
        List<Exclusion> operands = new ArrayList<>();
        for (Expr condition : conditions) {
            operands.add(compileCondition(condition));
        }
        return new Junction(operands, requiresAll);
    }

    private Exclusion compileCondition(Expr condition) {
        Set<Integer> columns = findColumns(condition);
        if (!(condition instanceof Expr.Call call) || columns == null) {
            return NONE;
        }
        Exclusion byStatistics = compileStatisticsTest(call);
        return (split, rowGroup) -> tryLoadConstants(columns, split.sourceFile.mapping())
                ? isNotTrue(compiler.compileCondition(call))
                : byStatistics.excludes(split, rowGroup);
    }

    /// Stores the file's constants in `values`. Returns false if one of `columns` is a field.
    private boolean tryLoadConstants(Set<Integer> columns, ColumnMapping mapping) {
        for (int column : columns) {
            if (mapping.fieldIndexes().get(column) >= 0) {
                return false;
            }
            values.columns[column] = ColumnarBatch.createConstant(
                    schema.types().get(column), mapping.constants().get(column), 1);
        }
        return true;
    }

    private Exclusion compileStatisticsTest(Expr.Call call) {
        String function = call.function();
        List<Expr> arguments = call.arguments();
        if (function.equals("and") || function.equals("or")) {
            return compileJunction(arguments, function.equals("or"));
        }
        List<Exclusion> operands = new ArrayList<>();
        if (function.equals("_in")) {
            for (Expr item : arguments.subList(1, arguments.size())) {
                operands.add(compileComparison(arguments.getFirst(), "=", item));
            }
        } else if (function.equals("_between")) {
            operands.add(compileComparison(arguments.getFirst(), ">=", arguments.get(1)));
            operands.add(compileComparison(arguments.getFirst(), "<=", arguments.get(2)));
        } else if (COMPARISONS.contains(function)) {
            operands.add(compileComparison(arguments.getFirst(), function, arguments.getLast()));
            operands.add(compileComparison(arguments.getLast(), Expr.flipComparison(function), arguments.getFirst()));
        }
        return new Junction(operands, function.equals("_in"));
    }

    /// Returns the columns that `expression` reads, or null if it depends on anything else about its row.
    private static @Nullable Set<Integer> findColumns(Expr expression) {
        Set<Integer> columns = new TreeSet<>();
        for (Expr part : Expr.listSubexpressions(List.of(expression))) {
            if (part instanceof Expr.ColumnReference column) {
                columns.add(column.index());
            } else if (part instanceof Expr.Call call
                    && (call.arguments().isEmpty()
                            || Set.of("_origin", "_position").contains(call.function()))) {
                return null;
            }
        }
        return columns;
    }

    private Exclusion compileComparison(Expr operand, String operator, Expr constant) {
        if (!(operand instanceof Expr.ColumnReference column) || !Set.of().equals(findColumns(constant))) {
            return NONE;
        }
        boolean isEquality = operator.equals("=");
        if (column.type().isDate()
                || (column.type().isNumber()
                        && compiler.compile(constant).getType().isNumber())) {
            return new Junction(
                    List.of(
                            operator.startsWith(">")
                                    ? NONE
                                    : compileBoundTest(column, isEquality ? "<=" : operator, constant),
                            operator.startsWith("<")
                                    ? NONE
                                    : compileBoundTest(column, isEquality ? ">=" : operator, constant)),
                    false);
        }
        if (column.type() != LogicalType.TEXT
                || !isEquality
                || !(constant instanceof Expr.Literal literal)
                || !isPlainText(literal, column)) {
            return NONE;
        }
        byte[] text = literal.text().getBytes(StandardCharsets.UTF_8);
        return (split, rowGroup) ->
                getBounds(column, split, rowGroup) instanceof ColumnarReader.StringBounds(byte[] min, byte[] max)
                        && (Arrays.compareUnsigned(text, min) < 0 || Arrays.compareUnsigned(text, max) > 0);
    }

    /// Evaluates an inequality at the bound of `column` that is most likely to satisfy it.
    private Exclusion compileBoundTest(Expr.ColumnReference column, String operator, Expr constant) {
        ExpressionEvaluator comparison = compiler.compileCondition(Expr.createCall(operator, column, constant));
        boolean usesMinimum = operator.startsWith("<");
        return (split, rowGroup) -> getBounds(column, split, rowGroup)
                        instanceof ColumnarReader.NumericBounds(BigDecimal min, BigDecimal max)
                && tryLoadBound(usesMinimum ? min : max, column)
                && isNotTrue(comparison);
    }

    private boolean isPlainText(Expr.Literal literal, Expr.ColumnReference column) {
        return literal.type() == LogicalType.TEXT
                && literal.text().matches(PLAIN_TEXT)
                && new DateParser(compiler.resolveValueFormat(column)).parse(literal.text()) == null;
    }

    private static ColumnarReader.@Nullable Bounds getBounds(
            Expr.ColumnReference column, RowGroupSplit split, int rowGroup) {
        int field = split.sourceFile.mapping().fieldIndexes().get(column.index());
        return field < 0 ? null : split.getBounds(rowGroup, field);
    }

    /// Stores `bound` in `values`. Returns false if it is not a valid date.
    private boolean tryLoadBound(BigDecimal bound, Expr.ColumnReference column) {
        DecimalVector vector = new DecimalVector(1);
        vector.set(0, bound);
        values.columns[column.index()] = vector;
        return RowGroupSplit.isInRange(bound, column.type());
    }

    /// An error is left for the scan to report.
    private boolean isNotTrue(ExpressionEvaluator condition) {
        values.clear();
        DecimalVector result = condition.evaluateDecimal(values.selectFirst(1));
        return result.signum(0) == 0 && !values.hasErrors();
    }
}
