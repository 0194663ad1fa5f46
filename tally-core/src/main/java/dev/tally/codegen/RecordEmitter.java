package dev.tally.codegen;

import static dev.tally.codegen.Bytecode.BYTE_ARRAY;
import static dev.tally.codegen.Bytecode.INT_ARRAY;
import static dev.tally.codegen.Bytecode.describe;
import static dev.tally.codegen.Bytecode.signature;
import static dev.tally.codegen.Bytecode.store;

import dev.tally.exchange.RecordBlock;
import dev.tally.util.PaddedByteBuffer;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.util.List;
import java.util.function.Consumer;

/// Emits the instructions that frame records in a [RecordBlock], around those that write their keys and fields.
final class RecordEmitter {
    private static final ClassDesc BLOCK = describe(RecordBlock.class);
    private static final ClassDesc BUFFER = describe(PaddedByteBuffer.class);

    /// Variables: the output array, and the offset at which the next byte is written.
    final int target;

    final int cursor;

    private final CodeBuilder code;
    private final int block;
    private final int recordStart;
    private final int maxLength;

    /// @param block the variable that has the block
    RecordEmitter(CodeBuilder code, int block) {
        this.code = code;
        this.block = block;
        target = store(loadData().getfield(BUFFER, "bytes", BYTE_ARRAY), TypeKind.REFERENCE);
        cursor = store(code.iconst_0(), TypeKind.INT);
        recordStart = code.allocateLocal(TypeKind.INT);
        maxLength = store(code.iconst_0(), TypeKind.INT);
    }

    /// Emits one record, whose index is in the variable `recordIndex`. `emitPart` and `emitField` advance `cursor`.
    <K, F> void emitRecord(
            int recordIndex,
            List<K> keyParts,
            Consumer<K> emitPart,
            List<F> fields,
            Consumer<F> emitField,
            byte delimiter) {
        code.iload(cursor).istore(recordStart);
        loadElementAddress("starts", recordIndex).iload(recordStart).iastore();
        keyParts.forEach(emitPart);
        loadElementAddress("keyLengths", recordIndex)
                .iload(cursor)
                .iload(recordStart)
                .isub()
                .iastore();
        for (int index = 0; index < fields.size(); index++) {
            emitField.accept(fields.get(index));
            code.aload(target).iload(cursor).bipush(index + 1 < fields.size() ? delimiter : '\n');
            code.bastore().iinc(cursor, 1);
        }
        int length = store(code.iload(cursor).iload(recordStart).isub(), TypeKind.INT);
        loadElementAddress("lengths", recordIndex).iload(length).iastore();
        code.iload(maxLength).iload(length).invokestatic(describe(Math.class), "max", signature("(II)I"));
        code.istore(maxLength).iinc(recordIndex, 1);
    }

    /// Discards the bytes of an unfinished record.
    void emitRollback() {
        code.iload(recordStart).istore(cursor);
    }

    /// Stores the block's totals. The variable `recordCount` has its number of records.
    void emitFinish(int recordCount) {
        code.aload(block).iload(recordCount).putfield(BLOCK, "recordCount", ConstantDescs.CD_int);
        code.aload(block).iload(maxLength).putfield(BLOCK, "maxLength", ConstantDescs.CD_int);
        loadData().iload(cursor).putfield(BUFFER, "size", ConstantDescs.CD_int);
    }

    private CodeBuilder loadData() {
        return code.aload(block).getfield(BLOCK, "data", BUFFER);
    }

    private CodeBuilder loadElementAddress(String array, int index) {
        return code.aload(block).getfield(BLOCK, array, INT_ARRAY).iload(index);
    }
}
