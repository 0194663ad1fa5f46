package dev.tally.codegen;

import static dev.tally.codegen.Bytecode.LOOP;
import static dev.tally.codegen.Bytecode.describe;
import static dev.tally.codegen.Bytecode.signature;

import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.util.function.Consumer;

/// Emits the subclass of [FusedLoop] for a plan. It contains numbers from the job, but none of its text.
final class LoopEmitter {
    /// The parameters that identify a block of records, followed by a count and the rows.
    static final String BLOCK_PARAMETERS = "([B[I[IIII[J";

    private LoopEmitter() {}

    static byte[] emitClass(LoopPlan plan, RowLayout rowLayout) {
        return emitSubclass(plan.sink().getLoopClass(), type -> {
            type.withMethodBody(
                    "scan", signature(BLOCK_PARAMETERS + ")I"), 0, code -> ScanEmitter.emitScan(code, plan, rowLayout));
            plan.sink().addMethods(type, plan.shape(), rowLayout);
        });
    }

    static byte[] emitSubclass(Class<?> loopClass, Consumer<ClassBuilder> methods) {
        ClassDesc superclass = describe(loopClass);
        return ClassFile.of().build(ClassDesc.of(LOOP.packageName(), "GeneratedLoop"), type -> {
            type.withSuperclass(superclass).withFlags(ClassFile.ACC_FINAL);
            type.withMethodBody(
                    ConstantDescs.INIT_NAME, ConstantDescs.MTD_void, 0, code -> emitConstructor(code, superclass));
            methods.accept(type);
        });
    }

    private static void emitConstructor(CodeBuilder code, ClassDesc superclass) {
        code.aload(0)
                .invokespecial(superclass, ConstantDescs.INIT_NAME, ConstantDescs.MTD_void)
                .return_();
    }
}
