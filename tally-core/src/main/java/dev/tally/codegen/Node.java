package dev.tally.codegen;

import dev.tally.type.Decimal128;
import dev.tally.type.Decimals;
import java.lang.classfile.Opcode;
import java.util.List;

/// An expression of a generated loop. Its value is an unscaled `long` that is never null, and a boolean is 0 or 1. A
/// row for which a node has no such value is deferred to the vectorized path.
sealed interface Node {
    /// The widest magnitude, which is that of a compact decimal.
    int MAX_BITS = 62;

    /// The widest magnitude that fits half of a word.
    int NARROW_BITS = 31;

    /// The largest scale to which one multiplication takes an integer.
    int MAX_SCALE = Decimal128.MAX_LONG_EXPONENT;

    default int scale() {
        return 0;
    }

    /// An upper bound on the bit length of the magnitude.
    default int bits() {
        return 1;
    }

    record Constant(long value, int scale) implements Node {
        static final Constant FALSE = new Constant(0, 0);
        static final Constant TRUE = new Constant(1, 0);

        @Override
        public int bits() {
            return Long.SIZE - Long.numberOfLeadingZeros(Math.abs(value));
        }
    }

    /// A field that is parsed as a number.
    record NumberField(int field, NumberLayout layout) implements Node {
        @Override
        public int scale() {
            return layout.scale();
        }

        @Override
        public int bits() {
            return layout.bits();
        }
    }

    /// The fraction digits of `field` beyond its layout's scale, once `value` has parsed it. It is arbitrary where the
    /// number is missing.
    record ExtraScale(Node value, int field) implements Node {
        @Override
        public int bits() {
            return Byte.SIZE;
        }
    }

    /// The result of a static method whose parameters and result are `long`, `int` or `boolean`. A result of
    /// [PlainDecimals#NO_MATCH] defers the row.
    record Call(Class<?> owner, String name, String descriptor, List<Node> arguments, int bits) implements Node {}

    /// Whether an integer is in one of [LoopPlan#sets].
    record IsMember(Node value, int setIndex) implements Node {}

    /// Whether the record passes a semi or anti join, according to one of [FusedLoop#joinResults].
    record PassesJoin(int joinIndex) implements Node {}

    /// One word of a field's bytes.
    record RawWord(RawField field, int index) implements Node {
        @Override
        public int bits() {
            return Long.SIZE;
        }
    }

    /// The input position of the row's record.
    enum Position implements Node {
        INSTANCE;

        @Override
        public int bits() {
            return MAX_BITS;
        }
    }

    /// The result of any expression of one field, which the vectorized path computes once for each distinct value.
    record Lookup(int cacheIndex, RawField field, int bits) implements Node {}

    /// Whether a field differs from the usual token for a missing number.
    ///
    /// @param columnIndex the index in [LoopPlan#nullableColumns]
    record IsPresent(int field, NumberLayout.NullToken token, int columnIndex) implements Node {}

    /// The index of the row's record in its block.
    enum RecordIndex implements Node {
        INSTANCE;

        @Override
        public int bits() {
            return NARROW_BITS;
        }
    }

    /// True, unless the row is deferred because `operand` has no value.
    record HasValue(Node operand) implements Node {}

    /// True, unless the row is deferred because `field` starts with a zero and another digit.
    record NoLeadingZero(NumberField field) implements Node {}

    /// Always defers the row.
    record Deferred() implements Node {}

    /// An operation on unscaled values.
    ///
    /// @param opcode `LADD`, `LSUB` or `LMUL`
    /// @param exactBits the bound without overflow checks, which are needed if it exceeds [#MAX_BITS]
    record Arithmetic(Opcode opcode, Node left, Node right, int scale, int exactBits) implements Node {
        @Override
        public int bits() {
            return Math.min(exactBits, MAX_BITS);
        }
    }

    /// Compares two values of the same scale.
    ///
    /// @param opcode the branch, such as `IFLT`, that is taken on the result of `lcmp` if the comparison is true
    record Comparison(Opcode opcode, Node left, Node right) implements Node {}

    /// Evaluates only the selected branch. Both have the same scale.
    record Conditional(Node condition, Node ifTrue, Node ifFalse, int scale, int bits) implements Node {}

    /// The bytes of a field, quotes included, as zero-padded words. A longer field defers the row.
    record RawField(int field, int wordCount) {}

    /// Creates a sum or a difference, for the `opcode` `LADD` or `LSUB`.
    static Node add(Opcode opcode, Node left, Node right) {
        int scale = Math.max(left.scale(), right.scale());
        Node scaledLeft = rescale(left, scale);
        Node scaledRight = rescale(right, scale);
        return new Arithmetic(
                opcode, scaledLeft, scaledRight, scale, Math.max(scaledLeft.bits(), scaledRight.bits()) + 1);
    }

    static Node multiply(Node left, Node right) {
        return new Arithmetic(Opcode.LMUL, left, right, left.scale() + right.scale(), left.bits() + right.bits());
    }

    static Node compare(Opcode opcode, Node left, Node right) {
        int scale = Math.max(left.scale(), right.scale());
        return new Comparison(opcode, rescale(left, scale), rescale(right, scale));
    }

    static Node select(Node condition, Node ifTrue, Node ifFalse) {
        if (condition instanceof Constant constant) {
            return constant.value() != 0 ? ifTrue : ifFalse;
        }
        if (isNegation(ifTrue, ifFalse)
                && condition instanceof Conditional inner
                && isNegation(inner.ifTrue(), inner.ifFalse())) {
            return inner.condition();
        }
        int scale = Math.max(ifTrue.scale(), ifFalse.scale());
        Node first = rescale(ifTrue, scale);
        Node second = rescale(ifFalse, scale);
        return new Conditional(condition, first, second, scale, Math.max(first.bits(), second.bits()));
    }

    /// Finds `node` by identity. The translator shares equal nodes, and a record's first `equals` takes 7 ms.
    @SuppressWarnings("ReferenceEquality")
    static int indexOf(List<Node> nodes, Node node) {
        int index = nodes.size() - 1;
        while (index >= 0 && nodes.get(index) != node) {
            index--;
        }
        return index;
    }

    @SuppressWarnings("ReferenceEquality") // A record's first equals takes 7 ms.
    private static boolean isNegation(Node ifTrue, Node ifFalse) {
        return ifTrue == Constant.FALSE && ifFalse == Constant.TRUE;
    }

    /// @param scale at least that of `node`, and at most [#MAX_SCALE]
    private static Node rescale(Node node, int scale) {
        int shift = scale - node.scale();
        return shift == 0
                ? node
                : node instanceof Constant constant && constant.value() == 0
                        ? new Constant(0, scale)
                        : multiply(node, new Constant(Decimals.powerOfTen(shift), shift));
    }
}
