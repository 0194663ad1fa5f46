package dev.tally.codegen;

import static dev.tally.codegen.Bytecode.CACHE;
import static dev.tally.codegen.Bytecode.beginLoop;
import static dev.tally.codegen.Bytecode.describe;
import static dev.tally.codegen.Bytecode.loadCache;
import static dev.tally.codegen.Bytecode.signature;
import static dev.tally.codegen.Bytecode.store;

import dev.tally.exec.output.DelimitedFormat;
import dev.tally.type.Decimals;
import dev.tally.type.SortKeyCodec;
import dev.tally.util.SwarBytes;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;

/// Emits [OutputLoop#encodeRows]. Keys and numbers are written by the methods that the vector kernels use.
final class OutputEmitter {

    private static final ClassDesc SWAR_BYTES = describe(SwarBytes.class);

    private final CodeBuilder code;
    private final OutputPlan plan;
    private final RowLayout rowLayout;

    /// Variables: the rows, the current one's offset and record index, the output array and the offset in it.
    private final int rows;

    private final int rowOffset;
    private final int recordIndex;
    private final int target;
    private final int cursor;
    private final FieldEmitter fields;
    private final RecordEmitter records;

    OutputEmitter(CodeBuilder code, RecordShape shape, OutputPlan plan, RowLayout rowLayout) {
        this.code = code;
        this.plan = plan;
        this.rowLayout = rowLayout;
        rows = code.parameterSlot(6);
        rowOffset = code.allocateLocal(TypeKind.INT);
        recordIndex = code.allocateLocal(TypeKind.INT);
        records = new RecordEmitter(code, code.parameterSlot(7));
        target = records.target;
        cursor = records.cursor;
        fields = new FieldEmitter(code, shape, recordIndex);
    }

    void emitEncodeRows() {

        int row = store(code.iconst_0(), TypeKind.INT);
        Label end = code.newLabel();
        Label loop = beginLoop(code, row, code.parameterSlot(5), end);
        code.iload(row).loadConstant(rowLayout.getWordCount()).imul().istore(rowOffset);
        loadInput(Node.RecordIndex.INSTANCE).l2i().istore(recordIndex);
        records.emitRecord(row, plan.keyParts(), this::emitKeyPart, plan.columns(), this::emitColumn, plan.delimiter());
        code.goto_(loop).labelBinding(end);
        records.emitFinish(row);
        code.return_();
    }

    private void emitKeyPart(OutputPlan.KeyPart part) {
        switch (part) {
            case OutputPlan.NumberKey number -> {
                loadInput(number.value())
                        .loadConstant(number.isDescending() ? -1L : 1L)
                        .lmul();
                loadInput(number.scale()).l2i().aload(target).iload(cursor);
                code.invokestatic(describe(SortKeyCodec.class), "encodeDecimal", signature("(JI[BI)I"))
                        .istore(cursor);
            }
            case OutputPlan.CachedKey cached -> {
                loadCache(code, cached.lookup().cacheIndex());
                loadInput(cached.lookup()).l2i().aload(target).iload(cursor);
                code.invokevirtual(CACHE, "copySortKey", signature("(I[BI)I")).istore(cursor);
            }
            case OutputPlan.PositionKey position -> {
                code.aload(target).iload(cursor);
                fields.loadPosition().loadConstant(position.byteCount());
                code.invokestatic(SWAR_BYTES, "putBigEndian", signature("([BIJI)V"))
                        .iinc(cursor, position.byteCount());
            }
        }
    }

    private void emitColumn(OutputPlan.Column column) {
        switch (column) {
            case OutputPlan.NumberColumn number -> {
                loadInput(number.value());
                loadInput(number.scale()).l2i().iconst_0().aload(target).iload(cursor);
                code.invokestatic(describe(Decimals.class), "format", signature("(JIZ[BI)I"))
                        .istore(cursor);
            }
            case OutputPlan.FieldSpan span -> emitFieldSpan(span);
            case OutputPlan.QuotedField quoted -> {
                code.aload(code.parameterSlot(0));
                fields.loadFieldStart(quoted.field());
                fields.loadFieldEnd(quoted.field())
                        .bipush(plan.delimiter())
                        .aload(target)
                        .iload(cursor);
                code.invokestatic(describe(DelimitedFormat.class), "copyField", signature("([BIIB[BI)I"))
                        .istore(cursor);
            }
        }
    }

    private void emitFieldSpan(OutputPlan.FieldSpan span) {
        int start = store(fields.loadFieldStart(span.firstField()), TypeKind.INT);
        int length = store(fields.loadFieldEnd(span.lastField()).iload(start).isub(), TypeKind.INT);
        Label longSpan = code.newLabel();
        Label copied = code.newLabel();
        code.iload(length).loadConstant(span.usualLength()).if_icmpgt(longSpan);
        emitCopy(start, length, span.usualLength());
        code.goto_(copied).labelBinding(longSpan);
        emitCopy(start, length, Integer.MAX_VALUE);
        code.labelBinding(copied);
        for (int field = span.firstField();
                field < span.lastField() && fields.getDelimiter() != plan.delimiter();
                field++) {
            code.aload(target).iload(cursor).iload(start).isub();
            fields.loadFieldEnd(field).iadd().bipush(plan.delimiter()).bastore();
        }
        code.iload(cursor).iload(length).iadd().istore(cursor);
    }

    private void emitCopy(int start, int length, int maxLength) {
        code.aload(code.parameterSlot(0))
                .iload(start)
                .aload(target)
                .iload(cursor)
                .iload(length)
                .loadConstant(maxLength);
        code.invokestatic(SWAR_BYTES, "copy", signature("([BI[BIII)V"));
    }

    private CodeBuilder loadInput(Node input) {
        return rowLayout.emitLoad(code, input, rows, rowOffset);
    }
}
