package dev.tally.codegen;

import static dev.tally.codegen.Bytecode.BYTE_ARRAY;
import static dev.tally.codegen.Bytecode.LONG_ARRAY;
import static dev.tally.codegen.Bytecode.beginLoop;
import static dev.tally.codegen.Bytecode.describe;
import static dev.tally.codegen.Bytecode.loadElementAddress;
import static dev.tally.codegen.Bytecode.signature;
import static dev.tally.codegen.Bytecode.store;

import dev.tally.exec.aggregate.MergeLoop;
import dev.tally.exec.aggregate.StateUpdate;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Emits the subclasses of [MergeLoop].
public final class MergeEmitter {
    private static final ClassDesc SELECTION = describe(SelectionVector.class);
    private static final ClassDesc DECIMALS = describe(DecimalVector.class);

    /// The variables that have the arrays of one accumulator's input.
    private record Input(StateUpdate update, int stateOffset, int values, int scales) {}

    private MergeEmitter() {}

    /// See [MergeLoop.Factory].
    public static @Nullable MergeLoop createLoop(List<StateUpdate> updates) {
        String descriptor = "(" + SELECTION.descriptorString() + Vector[].class.descriptorString() + "[I[J)V";
        Class<?> loopClass = LoopClasses.findOrDefineClass(LoopEmitter.emitSubclass(
                MergeLoop.class,
                type -> type.withMethodBody(
                        "merge", signature(descriptor), ClassFile.ACC_PUBLIC, code -> emitMerge(code, updates))));
        return loopClass == null ? null : (MergeLoop) LoopClasses.createInstance(loopClass);
    }

    private static void emitMerge(CodeBuilder code, List<StateUpdate> updates) {
        int rows = code.parameterSlot(0);
        List<Input> inputs = loadInputs(code, updates);
        int rowCount = store(code.aload(rows).getfield(SELECTION, "count", ConstantDescs.CD_int), TypeKind.INT);
        int index = store(code.iconst_0(), TypeKind.INT);
        Label end = code.newLabel();
        Label loop = beginLoop(code, index, rowCount, end);
        int row = store(
                code.aload(rows).iload(index).invokevirtual(SELECTION, "getRow", signature("(I)I")), TypeKind.INT);
        int entry = store(code.aload(code.parameterSlot(2)).iload(index).iaload(), TypeKind.INT);
        for (Input input : inputs) {
            loadElementAddress(code, code.parameterSlot(3), entry, input.stateOffset())
                    .dup2()
                    .laload();
            code.aload(input.values()).iload(row).laload();
            if (input.update().isNullable) {
                // The tag of a null is negative.
                code.aload(input.scales())
                        .iload(row)
                        .baload()
                        .iconst_m1()
                        .ixor()
                        .bipush(Byte.SIZE)
                        .ishr()
                        .i2l();
            } else {
                code.loadConstant(-1L);
            }
            code.invokestatic(describe(StateUpdate.class), input.update().methodName, signature("(JJJ)J"))
                    .lastore();
        }
        code.iinc(index, 1).goto_(loop).labelBinding(end).return_();
    }

    private static List<Input> loadInputs(CodeBuilder code, List<StateUpdate> updates) {
        List<Input> inputs = new ArrayList<>();
        for (int index = 0; index < updates.size(); index++) {
            if (updates.get(index) != StateUpdate.NONE) {
                code.aload(code.parameterSlot(1))
                        .loadConstant(index)
                        .aaload()
                        .checkcast(DECIMALS)
                        .dup();
                int values = store(code.getfield(DECIMALS, "unscaledValues", LONG_ARRAY), TypeKind.REFERENCE);
                int scales = store(code.getfield(DECIMALS, "scales", BYTE_ARRAY), TypeKind.REFERENCE);
                inputs.add(new Input(updates.get(index), index, values, scales));
            }
        }
        return inputs;
    }
}
