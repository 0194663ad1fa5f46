package dev.tally.codegen;

import static dev.tally.codegen.Bytecode.INT_ARRAY;
import static dev.tally.codegen.Bytecode.LONG_ARRAY;
import static dev.tally.codegen.Bytecode.LOOP;
import static dev.tally.codegen.Bytecode.TABLE;
import static dev.tally.codegen.Bytecode.describe;
import static dev.tally.codegen.Bytecode.loadElement;
import static dev.tally.codegen.Bytecode.loadElementAddress;
import static dev.tally.codegen.Bytecode.signature;
import static dev.tally.codegen.Bytecode.store;

import dev.tally.hash.KeyHasher;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.util.List;

/// Emits accesses to one [WordHashTable]. Its arrays are loaded where the emitter is created, before the loop.
final class TableEmitter {
    private static final ClassDesc HASHER = describe(KeyHasher.class);

    /// The variables of the table's arrays.
    final int entries;

    private final int slots;
    private final CodeBuilder code;
    private final int table;
    private final int slotMask;

    TableEmitter(CodeBuilder code, int table) {
        this.code = code;
        this.table = table;
        entries = store(code.aload(table).getfield(TABLE, "entries", LONG_ARRAY), TypeKind.REFERENCE);
        slots = store(code.aload(table).getfield(TABLE, "slots", INT_ARRAY), TypeKind.REFERENCE);
        slotMask = store(code.aload(slots).arraylength().iconst_1().isub(), TypeKind.INT);
    }

    /// Returns the variable that has the hash of the variables `words`.
    static int emitHash(CodeBuilder code, List<Integer> words) {
        int hash = store(code.iconst_0(), TypeKind.INT);
        for (int index = 0; index < words.size(); index += 2) {
            code.aload(0).getfield(LOOP, "hasher", HASHER).iload(hash).lload(words.get(index));
            if (index + 1 < words.size()) {
                code.lload(words.get(index + 1));
            } else {
                code.lconst_0();
            }
            code.invokestatic(TABLE, "extendHash", signature("(" + HASHER.descriptorString() + "IJJ)I"));
            code.istore(hash);
        }
        return hash;
    }

    /// Pushes a `long` that is zero if the key of `entry` is `words`.
    CodeBuilder emitKeyDifference(int entry, List<Integer> words) {
        code.lconst_0();
        for (int index = 0; index < words.size(); index++) {
            loadElement(code, entries, entry, index)
                    .lload(words.get(index))
                    .lxor()
                    .lor();
        }
        return code;
    }

    /// Returns the variable that has the entry for `words`, or branches to `ifAbsent`.
    int emitFind(List<Integer> words, Label ifAbsent) {
        int hash = emitHash(code, words);
        int entry = store(code.aload(slots).iload(hash).iload(slotMask).iand().iaload(), TypeKind.INT);
        Label found = code.newLabel();
        // The first probe is outside the loop of probes, so that the JIT does not treat the usual case as a loop.
        emitKeyDifference(entry, words).lconst_0().lcmp().ifeq(found);
        emitProbes(words, hash, entry, found, ifAbsent);
        code.labelBinding(found);
        return entry;
    }

    /// Branches to `ifFound` with `entry` set, or to `ifAbsent` with the variable `hash` set to an empty slot.
    void emitProbes(List<Integer> words, int hash, int entry, Label ifFound, Label ifAbsent) {
        Label probe = code.newBoundLabel();
        code.iload(hash).iload(slotMask).iand().istore(hash);
        code.aload(slots).iload(hash).iaload().istore(entry).iload(entry).ifeq(ifAbsent);
        emitKeyDifference(entry, words).lconst_0().lcmp().ifeq(ifFound);
        code.iinc(hash, 1).goto_(probe);
    }

    /// Appends an entry for `words`, and stores it in the variable `entry` and at the variable `slot`.
    void emitInsert(List<Integer> words, int slot, int entry, int entryWordCount) {
        code.aload(table).getfield(TABLE, "entriesEnd", ConstantDescs.CD_int).istore(entry);
        code.aload(table).iload(entry).loadConstant(entryWordCount).iadd();
        code.putfield(TABLE, "entriesEnd", ConstantDescs.CD_int);
        code.aload(slots).iload(slot).iload(entry).iastore();
        for (int index = 0; index < words.size(); index++) {
            loadElementAddress(code, entries, entry, index)
                    .lload(words.get(index))
                    .lastore();
        }
    }
}
