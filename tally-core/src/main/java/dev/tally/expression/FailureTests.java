package dev.tally.expression;

import static java.util.Objects.requireNonNull;

import dev.tally.sql.Expr;
import dev.tally.sql.MacroExpander;
import dev.tally.type.Decimals;
import dev.tally.type.LogicalType;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.RowBatch;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// Conditions that are true, without raising an error, in the rows where an expression may raise one.
public final class FailureTests {
    /// A call of this function has the row errors of sorting by its argument.
    public static final String CHECK_SORT_KEY = "_check_sort_key";

    static final List<ScalarFunction> FUNCTIONS = List.of(
            ScalarFunction.createHidden("_fails", 1, ScalarFunction.VARIADIC, FailureTests::compileFails),
            ScalarFunction.createHidden(FailureTests.CHECK_SORT_KEY, 1, 1, FailureTests::compileCheckSortKey),
            ScalarFunction.createHidden("_is_long_number", 1, 1, FailureTests::compileIsLongNumber));

    /// [#createConversionTest] is true for a number with more digits, so arithmetic on a few others cannot overflow.
    private static final int MAX_OPERAND_DIGITS = 300;

    /// Limits the recursion over subexpressions, which `--let` columns may share.
    private static final int MAX_ARITHMETIC_DEPTH = 8;

    private static final Set<String> ARITHMETIC = Set.of("+", "-", "*", "/", "%");

    private FailureTests() {}

    /// Tests a call of [ExpressionCompiler#getColumnConversions], whose parsed values it shares.
    public static Expr createConversionTest(Expr.Call conversion) {
        return MacroExpander.expand(
                conversion.function().equals("number")
                        ? "(_try_number(x) is null and not _is_absent(x)) or _is_long_number(x)"
                        : "_try_date(x) is null and not _is_absent(x)",
                conversion.span(),
                conversion.arguments());
    }

    /// Tests any `calls`, by evaluating them once more.
    public static Expr createEvaluationTest(List<Expr> calls) {
        return new Expr.Call("_fails", calls, calls.getFirst().span());
    }

    /// Lists the calls, implicit ones included, by which `expressions` may fail in a row for which no
    /// [#createConversionTest] is true.
    ///
    /// @param compiler has compiled nothing yet
    public static List<Expr> findFallibleCalls(ExpressionCompiler compiler, List<? extends Expr> expressions) {
        for (Expr expression : expressions) {
            var _ = compiler.compile(expression);
        }
        List<Expr> fallible = new ArrayList<>();
        for (Expr.Call call : List.copyOf(compiler.getCompiledCalls())) {
            Expr.Call checked =
                    call.function().equals("_candidate") || call.function().equals("_candidate_unless_number")
                            ? new Expr.Call(CHECK_SORT_KEY, List.of(call.getArgument(1)), call.span())
                            : call;
            if (isFallible(compiler, checked)) {
                fallible.add(checked);
            }
        }
        return fallible;
    }

    /// Whether any expression that `compiler` has compiled may cause an error or a warning.
    public static boolean mayReportRows(ExpressionCompiler compiler) {
        for (Expr.Call call : List.copyOf(compiler.getCompiledCalls())) {
            if (isFallible(compiler, call) || RowFunctions.isColumnConversion(call)) {
                return true;
            }
            for (Expr argument : call.arguments()) {
                if (argument instanceof Expr.ColumnReference column && column.type() == LogicalType.UNTYPED) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean isFallible(ExpressionCompiler compiler, Expr.Call call) {
        if (ARITHMETIC.contains(call.function())) {
            return call.depth() > MAX_ARITHMETIC_DEPTH || estimateMaxDigits(call) > Decimals.MAX_DIGITS;
        }
        return switch (call.function()) {
            case CHECK_SORT_KEY -> compiler.compile(call.getArgument(0)).getType() == LogicalType.UNTYPED;
            case "number", "_date", "_local" ->
                call.getArgument(0) instanceof Expr.Call source
                        && compiler.compile(source).getType().isText();
            case "_condition" -> compiler.compile(call.getArgument(0)).getType().isText();
            case "<", "<=", ">", ">=" ->
                compiler.compile(call.getArgument(0)).getType() == LogicalType.UNTYPED
                        && compiler.compile(call.getArgument(1)).getType() == LogicalType.UNTYPED;
            case "round" ->
                call.arguments().size() > 1
                        && !(call.getArgument(1) instanceof Expr.Literal digits
                                && digits.text().matches("\\d\\d?"));
            default -> !FunctionRegistry.resolve(call).isInfallible();
        };
    }

    /// An upper bound, for operands that are not long numbers.
    private static long estimateMaxDigits(Expr expression) {
        if (!(expression instanceof Expr.Call call)) {
            return expression instanceof Expr.Literal literal && literal.text().matches("[\\d.]*")
                    ? literal.text().length()
                    : expression instanceof Expr.Literal ? Decimals.MAX_DIGITS : MAX_OPERAND_DIGITS;
        }
        if (call.function().equals("power") || call.function().equals("exp")) {
            return Decimals.MAX_DIGITS;
        }
        boolean isProduct = call.function().equals("*") || call.function().equals("/");
        long digits = 0;
        for (Expr argument : call.arguments()) {
            digits = isProduct ? digits + estimateMaxDigits(argument) : Math.max(digits, estimateMaxDigits(argument));
        }
        // A quotient has 15 significant digits, and a sum one more than its operands.
        return digits + (call.function().equals("/") ? 15 : 1);
    }

    private static ExpressionEvaluator compileCheckSortKey(CallContext context) {
        ExpressionEvaluator value = context.compileArgument(0);
        if (value.getType() != LogicalType.UNTYPED) {
            return value;
        }
        ValueClassifier classifier = new ValueClassifier(context.compiler(), context.getArgument(0), true);
        return new ExpressionEvaluator(LogicalType.NUMBER, rows -> {
            classifier.classify(rows);
            return classifier.getNumbers();
        });
    }

    private static ExpressionEvaluator compileIsLongNumber(CallContext context) {
        ExpressionEvaluator source = context.compileWrapped("_try_number", 0);
        return context.createDecimalEvaluator(LogicalType.BOOLEAN, (rows, out) -> {
            DecimalVector numbers = source.evaluateDecimal(rows);
            for (int i = 0; i < rows.count; i++) {
                int row = rows.getRow(i);
                out.set(row, numbers.scales[row] == DecimalVector.BIG && isLong(numbers.getBigDecimal(row)) ? 1 : 0, 0);
            }
        });
    }

    private static boolean isLong(BigDecimal number) {
        return number.precision() + Math.abs(number.scale()) > MAX_OPERAND_DIGITS;
    }

    /// The arguments get a compiler of their own, so that no other expression sees their results or warnings.
    private static ExpressionEvaluator compileFails(CallContext context) {
        ExpressionCompiler outer = context.compiler();
        ExpressionCompiler isolated = new ExpressionCompiler(outer.getCapacity(), outer.getValueFormat());
        IsolatedBatch batch = new IsolatedBatch(outer.getCapacity());
        var _ = Expr.replaceColumns(context.call(), new IdentityHashMap<>(), column -> {
            batch.columns.put(column.index(), outer.compile(column));
            return column;
        });
        List<ExpressionEvaluator> calls =
                context.call().arguments().stream().map(isolated::compile).toList();
        return context.createDecimalEvaluator(LogicalType.BOOLEAN, (rows, out) -> {
            SelectionVector isolatedRows = batch.wrap(rows);
            for (ExpressionEvaluator call : calls) {
                call.evaluate(isolatedRows);
            }
            for (int i = 0; i < rows.count; i++) {
                out.set(rows.getRow(i), batch.getRowError(rows.getRow(i)) == null ? 0 : 1, 0);
            }
        });
    }

    /// A view of another batch's columns, with row errors of its own.
    private static final class IsolatedBatch extends RowBatch {
        private final Map<Integer, ExpressionEvaluator> columns = new HashMap<>();
        private SelectionVector sourceRows = selectFirst(0);

        IsolatedBatch(int capacity) {
            super(capacity);
            omitErrorMessages = true;
        }

        SelectionVector wrap(SelectionVector rows) {
            sourceRows = rows;
            clear();
            return selectFirst(rows.getEndIndex()).select(rows.rowIndexes, rows.count);
        }

        @Override
        public Vector getColumn(int column, SelectionVector rows) {
            return requireNonNull(columns.get(column)).evaluate(sourceRows);
        }

        @Override
        public long[] getPositions(SelectionVector rows) {
            return sourceRows.batch.getPositions(sourceRows);
        }
    }
}
