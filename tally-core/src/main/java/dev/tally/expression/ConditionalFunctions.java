package dev.tally.expression;

import static java.util.Objects.requireNonNull;

import dev.tally.sql.Expr;
import dev.tally.sql.MacroExpander;
import dev.tally.sql.SourceSpan;
import dev.tally.type.LogicalType;
import dev.tally.type.ValueFormat;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Logical operators and conditionals. A branch is evaluated only for the rows that select it, so other rows raise no
/// errors.
final class ConditionalFunctions {
    static final List<ScalarFunction> FUNCTIONS = List.of(
            new ScalarFunction(
                            "if(condition, x, y)",
                            3,
                            3,
                            "x where the condition is true, otherwise y",
                            context -> context.compileMacro("case when x then y else z end"))
                    .markInfallible(),
            new ScalarFunction(
                            "coalesce(x, ...)",
                            1,
                            ScalarFunction.VARIADIC,
                            "the first value that is not missing",
                            ConditionalFunctions::compileCoalesce)
                    .markInfallible(),
            new ScalarFunction(
                            "nullif(x, y)",
                            2,
                            2,
                            "x, or missing where it equals y",
                            context -> context.compileMacro("case when x = y then null else x end"))
                    .markInfallible(),
            new ScalarFunction(
                            "least(x, ...)",
                            1,
                            ScalarFunction.VARIADIC,
                            "the smallest value that is not missing",
                            context -> compileLeastOrGreatest(context, "<="))
                    .markInfallible(),
            new ScalarFunction(
                            "greatest(x, ...)",
                            1,
                            ScalarFunction.VARIADIC,
                            "the largest value that is not missing",
                            context -> compileLeastOrGreatest(context, ">="))
                    .markInfallible(),
            ScalarFunction.createHidden("case", 1, ScalarFunction.VARIADIC, ConditionalFunctions::compileCase)
                    .markInfallible(),
            ScalarFunction.createHidden(
                            "and", 1, ScalarFunction.VARIADIC, context -> compileLogicalOperator(context, 0))
                    .markInfallible(),
            ScalarFunction.createHidden("or", 1, ScalarFunction.VARIADIC, context -> compileLogicalOperator(context, 1))
                    .markInfallible(),
            ScalarFunction.createHidden("not", 1, 1, ConditionalFunctions::compileNot)
                    .markInfallible(),
            ScalarFunction.createHidden("is null", 1, 1, ConditionalFunctions::compileIsNull)
                    .markInfallible());

    private ConditionalFunctions() {}

    /// Returns `function(source)` with the call pushed into each branch, or null if `source` has no branches. This
    /// avoids formatting and reparsing numeric branches, and makes `coalesce` skip `NA`.
    static @Nullable Expr pushIntoBranches(String function, Expr source) {
        if (source instanceof Expr.Call call && call.function().equals("_case_of")) {
            return pushIntoBranches(function, Desugaring.toSearchedCase(call));
        }
        if (!(source instanceof Expr.Call call)
                || !List.of("case", "if", "coalesce").contains(call.function())) {
            return null;
        }
        List<Expr> arguments = new ArrayList<>(call.arguments());
        for (int i = 0; i < arguments.size(); i++) {
            if (call.function().equals("coalesce") || isBranch(i, arguments.size())) {
                arguments.set(i, Expr.createCall(function, arguments.get(i)));
            }
        }
        return new Expr.Call(call.function(), arguments, call.span());
    }

    static boolean isBranch(int argument, int count) {
        return argument % 2 == 1 || argument == count - 1;
    }

    /// Returns the arguments, with untyped ones cast to number or date if another argument has that type.
    private static List<Expr> coerceArguments(CallContext context) {
        boolean hasNumber = false;
        boolean hasDate = false;
        boolean hasText = false;
        for (int i = 0; i < context.getArgumentCount(); i++) {
            hasNumber |= context.getArgumentType(i).isNumber();
            hasDate |= context.getArgumentType(i).isDate();
            hasText |= context.getArgumentType(i) == LogicalType.TEXT;
        }
        List<Expr> arguments = new ArrayList<>(context.call().arguments());
        for (int i = 0; i < context.getArgumentCount() && hasNumber != hasDate && !hasText; i++) {
            if (context.getArgumentType(i) == LogicalType.UNTYPED) {
                arguments.set(i, Expr.createCall(hasNumber ? "number" : "_date", context.getArgument(i)));
            }
        }
        return arguments;
    }

    private static ExpressionEvaluator compileCoalesce(CallContext context) {
        List<Expr> values = coerceArguments(context);
        List<Expr> arguments = new ArrayList<>();
        for (Expr value : values.subList(0, values.size() - 1)) {
            arguments.add(Expr.createCall("not", Expr.createCall("is null", value)));
            arguments.add(value);
        }
        arguments.add(values.getLast());
        return context.compiler()
                .compile(new Expr.Call("case", arguments, context.call().span()));
    }

    private static ExpressionEvaluator compileLeastOrGreatest(CallContext context, String operator) {
        // The first condition evaluates both operands for every row, so the branches reuse the results.
        String template = "case when (x is null) != (y is null) then if(x is null, y, x) when coalesce(x " + operator
                + " y, _is_absent(y)) then x else y end";
        return context.compiler()
                .compile(buildComparisonTree(template, context.call().span(), coerceArguments(context)));
    }

    private static Expr buildComparisonTree(String template, SourceSpan span, List<Expr> values) {
        if (values.size() == 1) {
            return values.getFirst();
        }
        int half = values.size() / 2;
        Expr left = buildComparisonTree(template, span, values.subList(0, half));
        Expr right = buildComparisonTree(template, span, values.subList(half, values.size()));
        if (left instanceof Expr.Null || right instanceof Expr.Null) {
            return left instanceof Expr.Null ? right : left;
        }
        return MacroExpander.expand(template, span, List.of(left, right));
    }

    private static LogicalType getCommonType(CallContext context) {
        LogicalType common = null;
        boolean hasFixedScale = false;
        for (int i = 0; i < context.getArgumentCount(); i++) {
            hasFixedScale |= isBranch(i, context.getArgumentCount())
                    && context.getArgumentType(i) == LogicalType.FIXED_SCALE_DECIMAL;
        }
        for (int i = 0; i < context.getArgumentCount(); i++) {
            if (isBranch(i, context.getArgumentCount()) && !(context.getArgument(i) instanceof Expr.Null)) {
                // The 0 in coalesce(round(x, 2), 0) keeps its own scale, and the other branches remain fixed-scale.
                boolean constant = context.getArgument(i) instanceof Expr.Literal
                        && context.getArgumentType(i) == LogicalType.NUMBER;
                LogicalType type =
                        hasFixedScale && constant ? LogicalType.FIXED_SCALE_DECIMAL : context.getArgumentType(i);
                if (common == null || common == type) {
                    common = type;
                } else if (common.isDate() && type.isDate()) {
                    common = LogicalType.DATE;
                } else {
                    common = common.isNumber() && type.isNumber() ? LogicalType.NUMBER : LogicalType.UNTYPED;
                }
            }
        }
        return common == null ? LogicalType.UNTYPED : common;
    }

    private static ExpressionEvaluator compileCase(CallContext context) {
        LogicalType type = getCommonType(context);
        if (type == LogicalType.UNTYPED && mixesMisreadDates(context)) {
            return context.compiler().compile(requireNonNull(pushIntoBranches("_date", context.call())));
        }
        ExpressionEvaluator constantCase = type == LogicalType.TEXT ? ConstantCaseEvaluator.tryCompile(context) : null;
        if (constantCase != null) {
            return constantCase;
        }
        int branchCount = context.getArgumentCount() / 2 + 1;
        ExpressionEvaluator[] conditions = new ExpressionEvaluator[branchCount - 1];
        ExpressionEvaluator[] values = new ExpressionEvaluator[branchCount];
        LogicalType[] branchTypes = new LogicalType[branchCount];
        int[][] matchedScratch = new int[branchCount][];
        int[][] remainingScratch = new int[branchCount][];
        for (int branch = 0; branch < branchCount; branch++) {
            int argument = Math.min(2 * branch + 1, context.getArgumentCount() - 1);
            if (branch < conditions.length) {
                conditions[branch] = context.compileWrapped("_condition", 2 * branch);
                matchedScratch[branch] = context.allocateSelection();
                remainingScratch[branch] = context.allocateSelection();
            }
            boolean isNull = context.getArgument(argument) instanceof Expr.Null;
            values[branch] = isNull
                    ? context.compiler().createNullConstant(type)
                    : type.isText() ? context.compileFormatted(argument) : context.compileArgument(argument);
            branchTypes[branch] = isNull ? type : context.getArgumentType(argument);
        }
        Vector out = Vector.of(type, context.compiler().getCapacity());
        return new ExpressionEvaluator(type, rows -> {
            if (out instanceof BytesVector text) {
                text.beginWrite(rows).setNfc(true);
            }
            SelectionVector remainingRows = rows;
            for (int branch = 0; branch < branchCount && remainingRows.count > 0; branch++) {
                SelectionVector matchedRows = remainingRows;
                if (branch < conditions.length) {
                    DecimalVector condition = conditions[branch].evaluateDecimal(remainingRows);
                    matchedRows = remainingRows.selectTrue(condition, matchedScratch[branch]);
                    remainingRows = selectNotEqual(remainingRows, condition, 1, remainingScratch[branch]);
                }
                if (matchedRows.count == rows.count && (!type.isText() || branchTypes[branch] == type)) {
                    return values[branch].evaluate(rows);
                }
                copyRows(values[branch].evaluate(matchedRows), branchTypes[branch], matchedRows, out);
            }
            return out;
        });
    }

    /// Whether a branch is a date whose printed form the format of the other branches would misread.
    private static boolean mixesMisreadDates(CallContext context) {
        ValueFormat format = ColumnFormats.mergeArguments(context.compiler(), context.call());
        for (int i = 0; format != null && format.misreadsIsoDates() && i < context.getArgumentCount(); i++) {
            if (context.getArgumentType(i).isDate()) {
                return true;
            }
        }
        return false;
    }

    /// Numbers, booleans and typed nulls that become untyped text are literals, so that JSON output keeps their types.
    private static void copyRows(Vector source, LogicalType sourceType, SelectionVector rows, Vector target) {
        if (target instanceof DecimalVector numbers) {
            for (int i = 0; i < rows.count; i++) {
                numbers.set(rows.rowIndexes[i], (DecimalVector) source, rows.rowIndexes[i]);
            }
            return;
        }
        BytesVector text = (BytesVector) source;
        BytesVector out = (BytesVector) target;
        out.setNfc(out.isNfc() && text.isNfc());
        boolean isLiteral = sourceType.isNumber() || sourceType == LogicalType.BOOLEAN;
        boolean isTyped = sourceType != LogicalType.UNTYPED;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.rowIndexes[i];
            out.set(row, text.bytes, text.offsets[row], text.lengths[row]);
            out.setLiteral(row, isLiteral || text.isLiteral(row) || (isTyped && text.isNull(row)));
        }
    }

    /// Selects the rows where `condition` is null or differs from `value`. The result may alias `scratch`.
    static SelectionVector selectNotEqual(SelectionVector rows, DecimalVector condition, int value, int[] scratch) {
        int count = 0;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.rowIndexes[i];
            scratch[count] = row;
            count += ((int) condition.unscaledValues[row] ^ value) | condition.scales[row] >>> 31;
        }
        return rows.select(scratch, count);
    }

    /// Compiles `and` or `or`. The first operand that equals `shortCircuitValue` determines a row's result.
    private static ExpressionEvaluator compileLogicalOperator(CallContext context, int shortCircuitValue) {
        ExpressionEvaluator[] operands = new ExpressionEvaluator[context.getArgumentCount()];
        int[][] remainingScratch = new int[context.getArgumentCount()][];
        for (int i = 0; i < operands.length; i++) {
            operands[i] = context.compileWrapped("_condition", i);
            remainingScratch[i] = context.allocateSelection();
        }
        return context.createDecimalEvaluator(LogicalType.BOOLEAN, (rows, out) -> {
            for (int i = 0; i < rows.count; i++) {
                out.set(rows.rowIndexes[i], 1 - shortCircuitValue, 0);
            }
            SelectionVector remainingRows = rows;
            for (int operand = 0; operand < operands.length && remainingRows.count > 0; operand++) {
                DecimalVector values = operands[operand].evaluateDecimal(remainingRows);
                combineOperand(values, shortCircuitValue, remainingRows, out);
                remainingRows = selectNotEqual(remainingRows, values, shortCircuitValue, remainingScratch[operand]);
            }
        });
    }

    private static void combineOperand(
            DecimalVector values, int shortCircuitValue, SelectionVector rows, DecimalVector out) {
        for (int i = 0; i < rows.count; i++) {
            int row = rows.rowIndexes[i];
            if (values.isNull(row)) {
                out.setNull(row);
            } else if (!out.isNull(row) || values.unscaledValues[row] == shortCircuitValue) {
                out.set(row, values.unscaledValues[row], 0);
            }
        }
    }

    private static ExpressionEvaluator compileNot(CallContext context) {
        ExpressionEvaluator operand = context.compileWrapped("_condition", 0);
        return context.createDecimalEvaluator(LogicalType.BOOLEAN, (rows, out) -> {
            DecimalVector values = operand.evaluateDecimal(rows);
            if (FixedScaleKernels.not(values, rows, out)) {
                return;
            }
            for (int i = 0; i < rows.count; i++) {
                int row = rows.rowIndexes[i];
                out.set(row, values.isNull(row) ? 0 : 1 - values.unscaledValues[row], values.scales[row]);
            }
        });
    }

    private static ExpressionEvaluator compileIsNull(CallContext context) {
        ExpressionEvaluator operand = context.compileArgument(0);
        return context.createDecimalEvaluator(LogicalType.BOOLEAN, (rows, out) -> {
            Vector values = operand.evaluate(rows);
            if (values instanceof DecimalVector numbers && numbers.hasCommonScale()) {
                Arrays.fill(out.unscaledValues, 0);
            } else {
                for (int i = 0; i < rows.count; i++) {
                    out.unscaledValues[rows.rowIndexes[i]] = values.isNull(rows.rowIndexes[i]) ? 1 : 0;
                }
            }
            out.setCommonScale(0, 1, rows);
        });
    }
}
