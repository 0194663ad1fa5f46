package dev.tally.codegen;

import static dev.tally.codegen.Bytecode.CACHE;
import static dev.tally.codegen.Bytecode.INT_ARRAY;
import static dev.tally.codegen.Bytecode.LOOP;
import static dev.tally.codegen.Bytecode.TABLE;
import static dev.tally.codegen.Bytecode.beginLoop;
import static dev.tally.codegen.Bytecode.loadCache;
import static dev.tally.codegen.Bytecode.loadElementAddress;
import static dev.tally.codegen.Bytecode.store;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.ConstantDescs;
import java.util.ArrayList;
import java.util.List;

/// Emits [FusedLoop#scan].
final class ScanEmitter {
    private ScanEmitter() {}

    static void emitScan(CodeBuilder code, LoopPlan plan, RowLayout rowLayout) {
        int count = code.parameterSlot(5);
        int rows = code.parameterSlot(6);
        List<TableEmitter> caches = new ArrayList<>();
        List<Label> cacheMisses = new ArrayList<>();
        for (int index = 0; index < plan.lookups().size(); index++) {
            loadCache(code, index);
            caches.add(new TableEmitter(code, store(code.getfield(CACHE, "table", TABLE), TypeKind.REFERENCE)));
            cacheMisses.add(code.newLabel());
        }
        int offset = store(code.iconst_0(), TypeKind.INT);
        int index = store(code.iconst_0(), TypeKind.INT);
        Label deferRow = code.newLabel();
        Label nextRow = code.newLabel();
        Label end = code.newLabel();

        Label loop = beginLoop(code, index, count, end);
        FieldEmitter fields = new FieldEmitter(code, plan.shape(), index);
        NodeEmitter nodes = new NodeEmitter(code, fields, caches, cacheMisses, deferRow);
        for (Node condition : plan.conditions()) {
            int value = nodes.emit(condition);
            code.lload(value).lconst_0().lcmp().ifeq(nextRow);
        }
        emitKeyStores(code, plan, nodes, rows, offset);
        rowLayout.emitStores(code, nodes, rows, offset);
        if (plan.sink() instanceof OutputPlan output) {
            for (OutputPlan.Column column : output.columns()) {
                if (column instanceof OutputPlan.FieldSpan span) {
                    for (int field = span.firstField(); field <= span.lastField(); field++) {
                        nodes.emitVerbatimCheck(field);
                    }
                } else if (column instanceof OutputPlan.QuotedField quoted) {
                    fields.emitPaddingCheck(quoted.field(), deferRow);
                }
            }
        }
        code.iinc(offset, rowLayout.getWordCount()).goto_(nextRow);
        emitDeferral(code.labelBinding(deferRow), index, FusedLoop.ABNORMAL, nextRow);
        for (int cacheIndex = 0; cacheIndex < caches.size(); cacheIndex++) {
            emitDeferral(code.labelBinding(cacheMisses.get(cacheIndex)), index, cacheIndex + 1, nextRow);
        }
        code.labelBinding(nextRow).iinc(index, 1).goto_(loop);
        code.labelBinding(end).iload(offset).ireturn();
    }

    private static void emitKeyStores(CodeBuilder code, LoopPlan plan, NodeEmitter nodes, int rows, int offset) {
        int wordIndex = 0;
        for (LoopPlan.Key key : plan.keys()) {
            List<Integer> words = key instanceof LoopPlan.FieldKey field
                    ? nodes.emitWords(field.field())
                    : List.of(nodes.emit(((LoopPlan.ComputedKey) key).value()));
            for (int word : words) {
                loadElementAddress(code, rows, offset, wordIndex++).lload(word).lastore();
            }
        }
    }

    private static void emitDeferral(CodeBuilder code, int index, int reason, Label nextRow) {
        code.aload(0)
                .getfield(LOOP, "deferrals", INT_ARRAY)
                .iload(index)
                .loadConstant(reason)
                .iastore();
        code.aload(0)
                .iconst_1()
                .putfield(LOOP, "hasDeferrals", ConstantDescs.CD_boolean)
                .goto_(nextRow);
    }
}
