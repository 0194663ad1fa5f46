package dev.tally.codegen;

import static dev.tally.codegen.Bytecode.LONG_ARRAY;
import static dev.tally.codegen.Bytecode.LOOP;
import static dev.tally.codegen.Bytecode.TABLE;
import static dev.tally.codegen.Bytecode.describe;
import static dev.tally.codegen.Bytecode.signature;
import static dev.tally.codegen.Bytecode.store;

import dev.tally.format.csv.FieldExtractor;
import dev.tally.type.AmountLayout;
import dev.tally.type.PlainDecimals;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.util.ArrayList;
import java.util.List;

/// Emits reads of the current record's fields into a method with the parameters of [FusedLoop#scan]. Numbers are
/// parsed by the methods that the vector kernels use. A field outside the normal case branches to `deferRow`.
final class FieldEmitter {
    private static final ClassDesc PLAIN_DECIMALS = describe(PlainDecimals.class);

    /// The bit lengths of 8 and 16 decimal digits.
    private static final int SHORT_NUMBER_BITS = 27;

    private static final int LONG_NUMBER_BITS = 54;

    private record Slice(int start, int length) {}

    private final CodeBuilder code;
    private final RecordShape shape;
    private final int index;

    private final int bytes;

    /// @param index the variable that has the record's index in its block
    FieldEmitter(CodeBuilder code, RecordShape shape, int index) {
        this.code = code;
        this.shape = shape;
        this.index = index;

        bytes = code.parameterSlot(0);
    }

    /// Returns the variables that have the words of `field`.
    List<Integer> emitWords(Node.RawField field, Label deferRow) {
        Slice slice = emitSlice(field.field());
        code.iload(slice.length()).loadConstant(Long.BYTES * field.wordCount()).if_icmpgt(deferRow);
        List<Integer> words = new ArrayList<>();
        for (int wordIndex = 0; wordIndex < field.wordCount(); wordIndex++) {
            words.add(store(loadWord(slice, wordIndex), TypeKind.LONG));
        }
        return words;
    }

    /// Sets the variable `result` to the value of `field`.
    void emitNumber(Node.NumberField field, int result, Label deferRow) {
        NumberLayout layout = field.layout();
        if (layout.amount() != null) {
            emitAmount(field, layout.amount(), result, deferRow);
            return;
        }
        Slice slice = emitDigitSlice(field, deferRow);
        if (layout.hasExtraScale()) {
            loadSlice(slice).loadConstant(layout.scale()).bipush(layout.separator());
            code.aload(0).getfield(LOOP, "extraScales", LONG_ARRAY).loadConstant(field.field());
            code.invokestatic(PLAIN_DECIMALS, "parseWithMinScale", signature("([BIIIB[JI)J"))
                    .lstore(result);
            emitRangeCheck(result, layout.bits(), deferRow);
            return;
        }
        Label parsed = code.newLabel();
        if (layout.isFixedScale()) {
            emitFixedScale(slice, layout, layout.isSigned(), layout.isLong(), result, parsed, deferRow);
            // Ascending identifiers and balances outgrow their sample.
            if (!layout.isSigned() || !layout.isLong()) {
                emitFixedScale(slice, layout, true, true, result, parsed, deferRow);
            }
        }
        loadSlice(slice).loadConstant(layout.scale()).bipush(layout.separator()).loadConstant(layout.bits());
        code.aload(0).getfield(LOOP, "scratch", LONG_ARRAY);
        code.invokestatic(PLAIN_DECIMALS, "parseAndRescale", signature("([BIIIBI[J)J"))
                .lstore(result);
        code.lload(result).loadConstant(PlainDecimals.NO_MATCH).lcmp().ifeq(deferRow);
        code.labelBinding(parsed);
    }

    private void emitAmount(Node.NumberField field, AmountLayout amount, int result, Label deferRow) {
        loadSlice(emitSlice(field.field())).loadConstant(shape.hasDoubleQuoting ? 1 : 0);
        code.loadConstant(amount.scale()).bipush(field.layout().separator());
        code.loadConstant(amount.prefix()).loadConstant(amount.prefixLength());
        code.loadConstant(amount.suffix()).loadConstant(amount.suffixLength());
        code.invokestatic(describe(AmountLayout.class), "parse", signature("([BIIZIBJIJI)J"))
                .lstore(result);
        emitRangeCheck(result, field.bits(), deferRow);
    }

    /// Branches to `parsed` with the variable `result` set, if the number has exactly the layout's scale.
    private void emitFixedScale(
            Slice slice,
            NumberLayout layout,
            boolean isSigned,
            boolean isLong,
            int result,
            Label parsed,
            Label deferRow) {
        Label mismatch = code.newLabel();
        loadSlice(slice).loadConstant(layout.scale()).bipush(layout.separator());
        code.loadConstant(isSigned ? 1 : 0).loadConstant(isLong ? 1 : 0);
        code.invokestatic(PLAIN_DECIMALS, "parseFixedScale", signature("([BIIIBZZ)J"))
                .lstore(result);
        code.lload(result).loadConstant(PlainDecimals.NO_MATCH).lcmp().ifeq(mismatch);
        if (layout.bits() < (isLong ? LONG_NUMBER_BITS : SHORT_NUMBER_BITS)) {
            emitRangeCheck(result, layout.bits(), deferRow);
        }
        code.goto_(parsed).labelBinding(mismatch);
    }

    /// Defers the row if the magnitude of the variable `value` has more than `bits`.
    void emitRangeCheck(int value, int bits, Label deferRow) {
        code.lload(value).invokestatic(describe(Math.class), "abs", signature("(J)J"));
        code.loadConstant(bits).lushr().lconst_0().lcmp().ifne(deferRow);
    }

    /// Sets the variable `result` to the value of `check`.
    void emitIsPresent(Node.IsPresent check, int result, Label deferRow) {
        NumberLayout.NullToken token = check.token();
        Slice slice = emitSlice(check.field());
        Label done = code.newLabel();
        code.lconst_1().lstore(result);
        code.iload(slice.length()).loadConstant(token.length()).if_icmpne(done);
        loadWord(slice, 0).loadConstant(token.word()).lcmp().ifne(done);
        code.aload(0).getfield(LOOP, "nullableColumnMask", ConstantDescs.CD_long);
        code.loadConstant(1L << check.columnIndex()).land().lconst_0().lcmp().ifeq(deferRow);
        code.lconst_0().lstore(result).labelBinding(done);
    }

    /// Defers the row if `field` starts with a zero and another digit.
    void emitLeadingZeroCheck(Node.NumberField field, Label deferRow) {
        Slice slice = emitDigitSlice(field, deferRow);
        code.aload(bytes).iload(slice.start()).invokestatic(PLAIN_DECIMALS, "testLeadingZero", signature("([BI)J"));
        code.lconst_0().lcmp().iflt(deferRow);
    }

    /// Defers the row if `field` is quoted.
    void emitQuoteCheck(int field, Label deferRow) {
        code.aload(bytes);
        loadFieldStart(field).baload().bipush('"').if_icmpeq(deferRow);
    }

    /// Defers the row if `field` needs trimming.
    void emitPaddingCheck(int field, Label deferRow) {
        code.aload(bytes);
        loadFieldStart(field);
        loadFieldEnd(field)
                .invokestatic(describe(FieldExtractor.class), "isPadded", signature("([BII)Z"))
                .ifne(deferRow);
    }

    int getDelimiter() {
        return shape.delimiter;
    }

    CodeBuilder loadRecordIndex() {
        return code.iload(index);
    }

    CodeBuilder loadPosition() {
        code.aload(0).getfield(LOOP, "chunkPosition", ConstantDescs.CD_long);
        return loadFieldStart(0).i2l().ladd();
    }

    CodeBuilder loadFieldStart(int field) {
        return field == 0
                ? code.aload(code.parameterSlot(2))
                        .iload(code.parameterSlot(4))
                        .iload(index)
                        .iadd()
                        .iaload()
                : loadFieldEnd(field - 1).loadConstant(shape.delimiterWidth).iadd();
    }

    private Slice emitSlice(int field) {
        int start = store(loadFieldStart(field), TypeKind.INT);
        loadFieldEnd(field).iload(start).isub();
        return new Slice(start, store(code, TypeKind.INT));
    }

    /// The slice of a number, without its quotes. In a regular chunk a field that starts with a quote ends with one.
    private Slice emitDigitSlice(Node.NumberField field, Label deferRow) {
        Slice slice = emitSlice(field.field());
        if (field.layout().isQuoted()) {
            code.aload(bytes).iload(slice.start()).baload().bipush('"').if_icmpne(deferRow);
            code.iinc(slice.start(), 1).iinc(slice.length(), -2);
        }
        return slice;
    }

    /// The element's index is linear in the loop variable, so the JIT checks its bounds before the loop.
    CodeBuilder loadFieldEnd(int field) {
        code.aload(code.parameterSlot(1))
                .iload(index)
                .loadConstant(shape.stride)
                .imul();
        return code.iload(code.parameterSlot(3))
                .iadd()
                .loadConstant(field)
                .iadd()
                .iaload();
    }

    private CodeBuilder loadWord(Slice slice, int wordIndex) {
        return loadSlice(slice).loadConstant(wordIndex).invokestatic(TABLE, "loadKeyWord", signature("([BIII)J"));
    }

    private CodeBuilder loadSlice(Slice slice) {
        return code.aload(bytes).iload(slice.start()).iload(slice.length());
    }
}
