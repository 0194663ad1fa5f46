package dev.tally.codegen;

import dev.tally.expression.ExpressionCompiler;
import dev.tally.expression.IntegerSet;
import dev.tally.expression.SortKey;
import dev.tally.format.text.FileFormat;
import dev.tally.format.text.RegularRecords;
import dev.tally.sql.Expr;
import dev.tally.sql.ExpressionInterner;
import dev.tally.sql.MacroExpander;
import dev.tally.type.LogicalType;
import dev.tally.type.PlainDecimals;
import dev.tally.util.SwarBytes;
import java.lang.classfile.Opcode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Translates expressions to [Node]s. Decimal arithmetic, comparisons and conditionals become instructions, and any
/// other expression of one column becomes a lookup. Each method returns null for an expression that is neither.
final class ExpressionTranslator {
    /// Bounds the generated method, which the JIT does not compile past 8,000 bytes.
    private static final int MAX_OPERANDS = 300;

    private static final Set<String> ARITHMETIC = Set.of("+", "-", "*");
    private static final Map<String, Opcode> COMPARISONS = Map.of(
            "=",
            Opcode.IFEQ,
            "!=",
            Opcode.IFNE,
            "<",
            Opcode.IFLT,
            "<=",
            Opcode.IFLE,
            ">",
            Opcode.IFGT,
            ">=",
            Opcode.IFGE);

    /// The filters so far, and the checks that later nodes rely on.
    final List<Node> conditions = new ArrayList<>();

    final NullableTranslator nullables = new NullableTranslator(this);
    final WideTranslator wideNumbers = new WideTranslator(this, nullables);
    final FieldSampler sampler;

    private final List<LookupCache.Spec> lookups = new ArrayList<>();

    private final List<IntegerSet> sets = new ArrayList<>();
    private final KeyDictionary dictionary = new KeyDictionary();
    private final ExpressionCompiler compiler;
    private final RegularRecords records;
    private final ExpressionInterner interner = new ExpressionInterner();
    private final Map<Integer, Node> nodesByExpression = new HashMap<>();
    private final Map<Integer, Node.@Nullable NumberField> numbersByField = new HashMap<>();

    /// False inside an expression of one column, which is better served by one lookup than by several.
    private boolean allowsLookups = true;

    private int visitCount;

    ExpressionTranslator(ExpressionCompiler compiler, RegularRecords records, FieldSampler sampler) {
        this.compiler = compiler;
        this.records = records;
        this.sampler = sampler;
    }

    LoopPlan createPlan(List<LoopPlan.Key> keys, LoopPlan.Sink sink) {
        return new LoopPlan(
                new RecordShape(records), conditions, keys, lookups, sets, dictionary, nullables.columns, sink);
    }

    /// Adds `filter` to the conditions, unless it has no translation.
    boolean tryAddFilter(Expr filter) {
        Node condition = translateFilter(filter);
        return condition != null && conditions.add(condition);
    }

    private @Nullable Node translateFilter(Expr filter) {
        boolean isBoolean = getType(filter) == LogicalType.BOOLEAN;
        NullableNode nullable = isBoolean && nullables.isNullable(filter) ? nullables.translate(filter) : null;
        Node node = nullable != null ? nullable.value() : isBoolean ? translateCall(filter) : null;
        return node != null ? node : createLookup(filter, LookupCache.Kind.FILTER, null);
    }

    LoopPlan.@Nullable Key translateKey(Expr key) {
        if (key instanceof Expr.ColumnReference column) {
            int field = findField(column);
            return field < 0 ? null : new LoopPlan.FieldKey(column, sampler.sampleRawField(field));
        }
        return translateComputedKey(key);
    }

    LoopPlan.@Nullable Key translateComputedKey(Expr key) {
        Node lookup = createLookup(key, LookupCache.Kind.GROUP_KEY, null);
        Node index = lookup != null ? lookup : new LabelTranslator(this, dictionary).translate(key);
        return index == null ? null : new LoopPlan.ComputedKey(index);
    }

    /// Translates a key that sorts as a number in the rows that have its value.
    @Nullable
    WideNode translateNumberKey(SortKey key) {
        boolean mayBeNumber = key.role() != SortKey.Role.RAW_TEXT_TIE_BREAK
                && key.locale() == null
                && (key.value() instanceof Expr.ColumnReference || isNumeric(key.value()));
        return mayBeNumber ? translateRequired(key.value()) : null;
    }

    /// Translates `expr` as a number of one word, for a caller that defers the rows in which it is missing.
    @Nullable
    WideNode translateRequired(Expr expr) {
        if (wideNumbers.hasExtraScale(expr)) {
            return wideNumbers.translateOneWord(expr);
        }
        Node node = translate(expr);
        return node == null ? null : WideNode.ofNarrow(NullableNode.ofPresent(node));
    }

    /// Translates an expression of only `column` whose value is stored as an integer, which a date's is.
    Node.@Nullable Lookup translateInteger(String template, Expr.ColumnReference column) {
        return createLookup(
                MacroExpander.expand(template, column.span(), List.of(column)), column, LookupCache.Kind.INTEGER, null);
    }

    /// Defers the rows in which `node` has no value. Returns false if `node` is null.
    boolean requireValue(@Nullable Node node) {
        return node != null && conditions.add(new Node.HasValue(node));
    }

    Node.@Nullable Lookup translateSortKey(SortKey key) {
        return createLookup(key.value(), LookupCache.Kind.SORT_KEY, key);
    }

    /// Defers the rows in which `column` is neither missing nor a number without leading zeros.
    boolean requireNoLeadingZero(Expr.ColumnReference column) {
        Node.NumberField field = findNumberField(column);
        WideNode number = wideNumbers.translateOneWord(column);
        if (field == null || number == null || hasPlaceholders(number.low())) {
            return false;
        }
        conditions.add(new Node.HasValue(number.low().value()));
        conditions.add(Node.select(number.low().isPresent(), new Node.NoLeadingZero(field), Node.Constant.TRUE));
        return true;
    }

    /// A placeholder such as `NA` is missing as a number, but not as text.
    private static boolean hasPlaceholders(NullableNode column) {
        return column.isPresent() instanceof Node.IsPresent check
                && !check.token().isNullAsText();
    }

    static boolean isCast(Expr.Call call) {
        return call.function().equals("number") || call.function().equals("_try_number");
    }

    /// Two untyped values are compared by rules that also record facts about their columns.
    boolean isNumericBinary(Expr.Call call) {
        return COMPARISONS.containsKey(call.function())
                ? getType(call.getArgument(0)) == LogicalType.NUMBER
                        || getType(call.getArgument(1)) == LogicalType.NUMBER
                : ARITHMETIC.contains(call.function());
    }

    /// Translates `expr` as a number that defers its row where it is missing.
    @Nullable
    Node translate(Expr expr) {
        if (expr instanceof Expr.ColumnReference column) {
            Node.NumberField field = findNumberField(column);
            return field == null || field.layout().hasExtraScale() ? null : field;
        }
        int key = 2 * getId(expr) + (allowsLookups ? 1 : 0);
        Node node = nodesByExpression.get(key);
        if (node == null) {
            node = expr instanceof Expr.Literal literal ? translateLiteral(literal) : translateCall(expr);
            if (node == null && isNumeric(expr)) {
                node = createLookup(expr, LookupCache.Kind.INTEGER, null);
            }
            if (node == null || node.scale() > Node.MAX_SCALE) {
                return null;
            }
            nodesByExpression.put(key, node);
        }
        return node;
    }

    Node.@Nullable NumberField findNumberField(Expr.ColumnReference column) {
        // Dates such as 20150503 look like numbers, but have their own arithmetic.
        int field = hasDates(column) ? -1 : findField(column);
        if (field >= 0 && !numbersByField.containsKey(field)) {
            NumberLayout layout = sampler.sampleNumbers(
                    field, compiler.resolveValueFormat(column).decimalSeparator());
            // A loop reports no currency, so it accepts only one that the vectorized path has already reported.
            String currency = layout == null || layout.amount() == null
                    ? null
                    : layout.amount().currency();
            if (currency != null && !compiler.getFacts(column).hasCurrency(currency)) {
                layout = null;
            }
            numbersByField.put(field, layout == null ? null : new Node.NumberField(field, layout));
        }
        return numbersByField.get(field);
    }

    private static @Nullable Node translateLiteral(Expr.Literal literal) {
        if (literal.type() == LogicalType.BOOLEAN) {
            return literal.text().equals("true") ? Node.Constant.TRUE : Node.Constant.FALSE;
        }
        long[] unscaled = new long[1];
        byte[] text = SwarBytes.toPaddedArray(literal.text());
        int scale = PlainDecimals.parse(text, 0, SwarBytes.getUnpaddedLength(text), (byte) '.', unscaled, 0);
        if (literal.type() != LogicalType.NUMBER || scale < 0) {
            return null;
        }
        return scale == 0 && unscaled[0] == 1 ? Node.Constant.TRUE : new Node.Constant(unscaled[0], scale);
    }

    private @Nullable Node translateCall(Expr expr) {
        if (expr instanceof Expr.Call call && call.function().equals("_in")) {
            return translateInList(call);
        }
        if (!(expr instanceof Expr.Call call) || !tryVisit(call)) {
            return null;
        }
        boolean allowedLookups = allowsLookups;
        int conditionCount = conditions.size();
        allowsLookups &= compiler.findSingleColumn(call) == null;
        Node node = translateFunction(call);
        allowsLookups = allowedLookups;
        if (node == null && conditions.size() > conditionCount) {
            // Nodes that rely on the discarded checks must not be shared.
            conditions.subList(conditionCount, conditions.size()).clear();
            nodesByExpression.clear();
            nullables.clearCache();
            wideNumbers.clearCache();
        }
        return node;
    }

    /// Leaves a column with few values to a lookup, which has no unpredictable branch.
    private @Nullable Node translateInList(Expr.Call call) {
        Node value = call.getArgument(0) instanceof Expr.ColumnReference column ? translate(column) : null;
        IntegerSet set =
                value instanceof Node.NumberField field && field.scale() == 0 && !sampler.hasRepeats(field.field())
                        ? IntegerSet.findInList(call)
                        : null;
        return value != null && set != null && sets.add(set) ? new Node.IsMember(value, sets.size() - 1) : null;
    }

    private @Nullable Node translateFunction(Expr.Call call) {
        List<Expr> arguments = call.arguments();
        if (isCast(call)) {
            return translate(arguments.getFirst());
        }
        if (isNumericBinary(call)) {
            Opcode comparison = COMPARISONS.get(call.function());
            if (comparison != null
                    && (wideNumbers.hasExtraScale(arguments.getFirst())
                            || wideNumbers.hasExtraScale(arguments.getLast()))) {
                return wideNumbers.translateComparison(comparison, call);
            }
            Node left = translate(call.getArgument(0));
            Node right = left == null ? null : translate(call.getArgument(1));
            return left == null || right == null ? null : combine(call.function(), left, right);
        }
        return switch (call.function()) {
            case "_between" -> translate(MacroExpander.expand("x >= y and x <= z", call.span(), arguments));
            case "_position" -> Node.Position.INSTANCE;
            case "is null" -> translateIsNull(arguments.getFirst());
            case "not" -> select(arguments.getFirst(), Node.Constant.FALSE, Node.Constant.TRUE);
            case "and", "or" -> translateLogical(call.function().equals("and"), arguments);
            case "if", "case" -> arguments.size() % 2 == 1 ? translateCase(arguments) : null;
            default -> null;
        };
    }

    static Node combine(String function, Node left, Node right) {
        Opcode comparison = COMPARISONS.get(function);
        if (comparison != null) {
            return Node.compare(comparison, left, right);
        }
        return function.equals("*")
                ? Node.multiply(left, right)
                : Node.add(function.equals("+") ? Opcode.LADD : Opcode.LSUB, left, right);
    }

    /// The operand is checked unconditionally. A lookup is not allowed there, because it must be evaluated only where
    /// the vectorized path evaluates it.
    private @Nullable Node translateIsNull(Expr operand) {
        boolean allowedLookups = setAllowsLookups(false);
        WideNode number = wideNumbers.translate(operand);
        allowsLookups = allowedLookups;
        if (number == null) {
            return null;
        }
        NullableNode node = number.low();
        if (operand instanceof Expr.ColumnReference && hasPlaceholders(node)) {
            return null;
        }
        conditions.add(new Node.HasValue(node.value()));
        return Node.select(node.isPresent(), Node.Constant.FALSE, Node.Constant.TRUE);
    }

    private @Nullable Node translateLogical(boolean isAnd, List<Expr> operands) {
        if (operands.isEmpty()) {
            return isAnd ? Node.Constant.TRUE : Node.Constant.FALSE;
        }
        Node rest = translateLogical(isAnd, operands.subList(1, operands.size()));
        return isAnd
                ? select(operands.getFirst(), rest, Node.Constant.FALSE)
                : select(operands.getFirst(), Node.Constant.TRUE, rest);
    }

    /// @param arguments pairs of a condition and a result, and then the default result
    private @Nullable Node translateCase(List<Expr> arguments) {
        if (arguments.size() == 1) {
            return arguments.getFirst() instanceof Expr.Null ? new Node.Deferred() : translate(arguments.getFirst());
        }
        return select(
                arguments.getFirst(),
                translateCase(arguments.subList(1, 2)),
                translateCase(arguments.subList(2, arguments.size())));
    }

    @Nullable
    Node select(Expr condition, @Nullable Node ifTrue, @Nullable Node ifFalse) {
        if (ifTrue == null || ifFalse == null || getType(condition) != LogicalType.BOOLEAN) {
            return null;
        }
        Node node = translate(condition);
        return node == null ? null : Node.select(node, ifTrue, ifFalse);
    }

    private Node.@Nullable Lookup createLookup(Expr expr, LookupCache.Kind kind, @Nullable SortKey sortKey) {
        Expr.ColumnReference column = !allowsLookups
                ? null
                : expr instanceof Expr.ColumnReference reference ? reference : compiler.findSingleColumn(expr);
        return column == null ? null : createLookup(expr, column, kind, sortKey);
    }

    private Node.@Nullable Lookup createLookup(
            Expr expr, Expr.ColumnReference column, LookupCache.Kind kind, @Nullable SortKey sortKey) {
        if (findField(column) < 0 || !sampler.hasRepeats(findField(column))) {
            return null;
        }
        Node.RawField field = sampler.sampleRawField(findField(column));
        lookups.add(new LookupCache.Spec(kind, expr, sortKey, field));
        return new Node.Lookup(lookups.size() - 1, field, Node.NARROW_BITS);
    }

    /// Counts the operands of `call`, and returns whether the loop can still be compiled.
    boolean tryVisit(Expr.Call call) {
        visitCount += call.arguments().size();
        return visitCount <= MAX_OPERANDS;
    }

    /// Returns the previous value.
    boolean setAllowsLookups(boolean isAllowed) {
        boolean wasAllowed = allowsLookups;
        allowsLookups = isAllowed;
        return wasAllowed;
    }

    /// Returns a number that equal expressions share.
    int getId(Expr expr) {
        return interner.getId(expr);
    }

    /// Whether raw fields suffice to output their values. A raw JSON value does not show whether it was a string.
    boolean canDecodeValues() {
        return records.getFormat() instanceof FileFormat.Delimited;
    }

    boolean hasDates(Expr.ColumnReference column) {
        return compiler.resolveValueFormat(column).hasDates();
    }

    int findField(Expr.ColumnReference column) {
        // Beside a decimal comma, the value of 1.125 depends on whether it was a JSON string.
        boolean isDecodable =
                canDecodeValues() || !compiler.resolveValueFormat(column).hasDecimalComma();
        return column.type() == LogicalType.UNTYPED && isDecodable ? records.findField(column.index()) : -1;
    }

    boolean isNumeric(Expr expr) {
        return getType(expr) == LogicalType.NUMBER || getType(expr) == LogicalType.BOOLEAN;
    }

    LogicalType getType(Expr expr) {
        return compiler.compile(expr).getType();
    }
}
