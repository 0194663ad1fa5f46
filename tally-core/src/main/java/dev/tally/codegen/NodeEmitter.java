package dev.tally.codegen;

import static dev.tally.codegen.Bytecode.LONG_ARRAY;
import static dev.tally.codegen.Bytecode.LOOP;
import static dev.tally.codegen.Bytecode.describe;
import static dev.tally.codegen.Bytecode.loadElement;
import static dev.tally.codegen.Bytecode.signature;

import dev.tally.expression.IntegerSet;
import dev.tally.type.Decimals;
import dev.tally.type.PlainDecimals;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.OperatorInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/// Emits the instructions of [Node]s into a loop's `scan` method. Each result goes to a local variable, so the operand
/// stack is empty at every branch. Overflow checks are calls to the methods that the vector kernels use.
final class NodeEmitter {
    private static final ClassDesc DECIMALS = describe(Decimals.class);

    private final CodeBuilder code;
    private final FieldEmitter fields;
    private final List<TableEmitter> caches;
    private final List<Label> cacheMisses;
    private final Label deferRow;

    /// The nodes that are evaluated on every path to the current instruction, and their variables.
    private IdentityHashMap<Node, Integer> evaluated = new IdentityHashMap<>();

    /// @param cacheMisses for each of `caches`, the label that defers a row whose value it lacks
    NodeEmitter(
            CodeBuilder code, FieldEmitter fields, List<TableEmitter> caches, List<Label> cacheMisses, Label deferRow) {
        this.code = code;
        this.fields = fields;
        this.caches = caches;
        this.cacheMisses = cacheMisses;
        this.deferRow = deferRow;
    }

    /// Returns the variable that has the value of `node`.
    int emit(Node node) {
        Integer known = evaluated.get(node);
        if (known != null) {
            return known;
        }
        int result = code.allocateLocal(TypeKind.LONG);
        switch (node) {
            case Node.Constant constant -> code.loadConstant(constant.value()).lstore(result);
            case Node.NumberField field -> fields.emitNumber(field, result, deferRow);
            case Node.IsPresent check -> fields.emitIsPresent(check, result, deferRow);

            case Node.RecordIndex _ -> fields.loadRecordIndex().i2l().lstore(result);
            case Node.Position _ -> fields.loadPosition().lstore(result);
            case Node.ExtraScale scale -> {
                emit(scale.value());
                code.aload(0)
                        .getfield(LOOP, "extraScales", LONG_ARRAY)
                        .loadConstant(scale.field())
                        .laload()
                        .lstore(result);
            }
            case Node.IsMember check -> emitIsMember(check, result);
            case Node.PassesJoin check -> emitPassesJoin(check, result);
            case Node.RawWord word -> {
                int value = emitWords(word.field()).get(word.index());
                code.lload(value).lstore(result);
            }
            case Node.Call call -> emitCall(call, result);
            case Node.Lookup lookup -> emitLookup(lookup, result);
            case Node.Arithmetic arithmetic -> emitArithmetic(arithmetic, result);
            case Node.Comparison comparison -> emitComparison(comparison, result);
            case Node.Conditional conditional -> emitConditional(conditional, result);
            case Node.HasValue check -> {
                emit(check.operand());
                code.lconst_1().lstore(result);
            }
            case Node.NoLeadingZero check -> {
                fields.emitLeadingZeroCheck(check.field(), deferRow);
                code.lconst_1().lstore(result);
            }
            // The constant branch keeps the following code reachable for the verifier.
            case Node.Deferred _ -> code.iconst_0().ifeq(deferRow).lconst_0().lstore(result);
        }
        evaluated.put(node, result);
        return result;
    }

    /// Defers the row unless the bytes of `field` are its value. They are if it has been parsed as a plain number.
    void emitVerbatimCheck(int field) {
        for (Node node : evaluated.keySet()) {
            if (node instanceof Node.NumberField number
                    && number.field() == field
                    && !number.layout().isQuoted()
                    && number.layout().amount() == null) {
                return;
            }
        }
        fields.emitQuoteCheck(field, deferRow);
        fields.emitPaddingCheck(field, deferRow);
    }

    /// Returns the variables that have the words of `field`.
    List<Integer> emitWords(Node.RawField field) {
        return fields.emitWords(field, deferRow);
    }

    private void emitLookup(Node.Lookup lookup, int result) {
        List<Integer> words = emitWords(lookup.field());
        TableEmitter cache = caches.get(lookup.cacheIndex());
        int entry = cache.emitFind(words, cacheMisses.get(lookup.cacheIndex()));
        loadElement(code, cache.entries, entry, words.size()).lstore(result);
        code.lload(result).loadConstant(LookupCache.NOT_REPRESENTABLE).lcmp().ifeq(deferRow);
    }

    private void emitIsMember(Node.IsMember check, int result) {
        int value = emit(check.value());
        ClassDesc set = describe(IntegerSet.class);
        code.aload(0)
                .getfield(LOOP, "sets", set.arrayType())
                .loadConstant(check.setIndex())
                .aaload();
        code.lload(value)
                .invokevirtual(set, "contains", signature("(J)Z"))
                .i2l()
                .lstore(result);
    }

    private void emitPassesJoin(Node.PassesJoin check, int result) {
        code.aload(0)
                .getfield(LOOP, "joinResults", Bytecode.INT_ARRAY.arrayType())
                .loadConstant(check.joinIndex())
                .aaload();
        fields.loadRecordIndex().iaload().dup().i2l().lstore(result).iflt(deferRow);
    }

    private void emitCall(Node.Call call, int result) {
        MethodTypeDesc type = signature(call.descriptor());
        List<Integer> arguments = new ArrayList<>();
        for (Node argument : call.arguments()) {
            arguments.add(emit(argument));
        }
        for (int index = 0; index < arguments.size(); index++) {
            code.lload(arguments.get(index))
                    .conversion(
                            TypeKind.LONG,
                            TypeKind.from(type.parameterType(index)).asLoadable());
        }
        code.invokestatic(describe(call.owner()), call.name(), type);
        code.conversion(TypeKind.from(type.returnType()), TypeKind.LONG).lstore(result);
        code.lload(result).loadConstant(PlainDecimals.NO_MATCH).lcmp().ifeq(deferRow);
    }

    private void emitArithmetic(Node.Arithmetic arithmetic, int result) {
        int left = emit(arithmetic.left());
        int right = emit(arithmetic.right());
        boolean mayOverflow = arithmetic.exactBits() > Node.MAX_BITS;
        code.lload(left).lload(right);
        if (mayOverflow && arithmetic.opcode() == Opcode.LMUL) {
            code.invokestatic(DECIMALS, "multiply", signature("(JJ)J"));
        } else {
            code.with(OperatorInstruction.of(arithmetic.opcode()));
        }
        code.lstore(result);
        if (mayOverflow) {
            fields.emitRangeCheck(result, Node.MAX_BITS, deferRow);
        }
    }

    private void emitComparison(Node.Comparison comparison, int result) {
        int left = emit(comparison.left());
        int right = emit(comparison.right());
        Label done = code.newLabel();
        code.lconst_1().lstore(result).lload(left).lload(right).lcmp().branch(comparison.opcode(), done);
        code.lconst_0().lstore(result).labelBinding(done);
    }

    private void emitConditional(Node.Conditional conditional, int result) {
        Label otherwise = code.newLabel();
        Label done = code.newLabel();
        int condition = emit(conditional.condition());
        code.lload(condition).lconst_0().lcmp().ifeq(otherwise);
        emitBranch(conditional.ifTrue(), result);
        code.goto_(done).labelBinding(otherwise);
        emitBranch(conditional.ifFalse(), result);
        code.labelBinding(done);
    }

    private void emitBranch(Node branch, int result) {
        IdentityHashMap<Node, Integer> outer = evaluated;
        evaluated = new IdentityHashMap<>(outer);
        int value = emit(branch);
        code.lload(value).lstore(result);
        evaluated = outer;
    }
}
