package dev.tally.codegen;

import static dev.tally.codegen.Bytecode.BYTE_ARRAY;
import static dev.tally.codegen.Bytecode.INT_ARRAY;
import static dev.tally.codegen.Bytecode.beginLoop;
import static dev.tally.codegen.Bytecode.describe;
import static dev.tally.codegen.Bytecode.signature;
import static dev.tally.codegen.Bytecode.store;

import dev.tally.exchange.RecordBlock;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.util.ArrayList;
import java.util.List;

/// Emits the subclass of [EncodingLoop] for a plan.
final class EncodingEmitter {

    private final CodeBuilder code;
    private final RecordEmitter records;
    private final int row;
    private final Label deferRow;

    private EncodingEmitter(CodeBuilder code) {
        this.code = code;
        records = new RecordEmitter(code, code.parameterSlot(3));
        row = code.allocateLocal(TypeKind.INT);
        deferRow = code.newLabel();
    }

    static byte[] emitClass(EncodingPlan plan) {
        return LoopEmitter.emitSubclass(
                EncodingLoop.class,
                type -> type.withMethodBody(
                        "encodeRecords",
                        signature("([Ljava/lang/Object;[II" + RecordBlock.class.descriptorString() + "[I)V"),
                        0,
                        code -> new EncodingEmitter(code).emitLoop(plan)));
    }

    private void emitLoop(EncodingPlan plan) {
        List<BoundStep> steps = new ArrayList<>();
        for (EncodingPlan.Step step : plan.steps()) {
            steps.add(new BoundStep(step, loadArrays(step, steps.size())));
        }
        int index = store(code.iconst_0(), TypeKind.INT);
        int record = store(code.iconst_0(), TypeKind.INT);

        Label end = code.newLabel();
        Label nextRow = code.newLabel();
        Label loop = beginLoop(code, index, code.parameterSlot(2), end);
        code.aload(code.parameterSlot(1)).iload(index).iaload().istore(row);
        records.emitRecord(
                record,
                steps.subList(0, plan.keyStepCount()),
                this::emitStep,
                steps.subList(plan.keyStepCount(), steps.size()),
                this::emitStep,
                plan.delimiter());
        code.goto_(nextRow).labelBinding(deferRow);
        records.emitRollback();
        code.aload(code.parameterSlot(4))
                .iload(index)
                .iload(record)
                .isub()
                .iload(row)
                .iastore();
        code.labelBinding(nextRow).iinc(index, 1).goto_(loop).labelBinding(end);
        records.emitFinish(record);
        code.return_();
    }

    /// Returns the variables that have the arrays of a step's input.
    private List<Integer> loadArrays(EncodingPlan.Step step, int stepIndex) {
        code.aload(code.parameterSlot(0)).loadConstant(stepIndex).aaload();
        if (step.input() == null) {
            return List.of(store(code.checkcast(Bytecode.LONG_ARRAY), TypeKind.REFERENCE));
        }
        if (step.input().getType().isText()) {
            ClassDesc text = describe(BytesVector.class);
            return List.of(
                    store(code.checkcast(text).dup().getfield(text, "bytes", BYTE_ARRAY), TypeKind.REFERENCE),
                    store(code.dup().getfield(text, "offsets", INT_ARRAY), TypeKind.REFERENCE),
                    store(code.getfield(text, "lengths", INT_ARRAY), TypeKind.REFERENCE));
        }
        ClassDesc numbers = describe(DecimalVector.class);
        return List.of(
                store(
                        code.checkcast(numbers).dup().getfield(numbers, "unscaledValues", Bytecode.LONG_ARRAY),
                        TypeKind.REFERENCE),
                store(code.getfield(numbers, "scales", BYTE_ARRAY), TypeKind.REFERENCE));
    }

    private void emitStep(BoundStep bound) {
        EncodingPlan.Step step = bound.step();
        List<Integer> arrays = bound.arrays();
        String valueParameters;
        code.aload(arrays.getFirst());
        if (step.input() == null) {
            code.iload(row).laload();
            valueParameters = "J";
        } else if (step.input().getType().isText()) {
            code.aload(arrays.get(1))
                    .iload(row)
                    .iaload()
                    .aload(arrays.get(2))
                    .iload(row)
                    .iaload();
            valueParameters = "[BII";
        } else {
            code.iload(row).laload().aload(arrays.get(1)).iload(row).baload();
            valueParameters = "JI";
        }
        code.loadConstant(step.argument()).aload(records.target).iload(records.cursor);
        code.invokestatic(
                describe(ValueEncoders.class), step.encoder().methodName, signature("(" + valueParameters + "I[BI)I"));
        code.istore(records.cursor).iload(records.cursor).iflt(deferRow);
    }

    /// @param arrays the result of [#loadArrays]
    private record BoundStep(EncodingPlan.Step step, List<Integer> arrays) {}
}
