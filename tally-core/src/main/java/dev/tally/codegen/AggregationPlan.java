package dev.tally.codegen;

import java.lang.classfile.ClassBuilder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The states of a generated aggregation's groups. If the scales of its inputs vary, they are the last word of the key,
/// so that a state has one scale. The final aggregation merges the groups that differ only in that word.
///
/// @param results for each accumulator of the aggregation, the states that it is read from
/// @param quantileInputs the values that each row adds to the [QuantileLog]
/// @param allowsPartitions whether the loop is worthwhile for more groups than fit the cache
record AggregationPlan(
        int keyWordCount,
        List<State> states,
        List<Result> results,
        List<NullableNode> quantileInputs,
        boolean allowsPartitions)
        implements LoopPlan.Sink {
    /// A `MIN` or `MAX` state is the largest distance of a value from this bound or its negation, so zero is empty.
    static final long EXTREMUM_BIAS = 1L << Node.MAX_BITS;

    /// Sums need no overflow checks for up to [AggregationLoop#MAX_ROWS] rows.
    enum StateKind {
        /// The sum of values of up to 32 bits.
        SUM,
        /// The sum of the values' low 32 bits, followed by the sum of their other bits.
        WIDE_SUM,
        MIN,
        MAX;

        boolean isExtremum() {
            return this == MIN || this == MAX;
        }
    }

    /// @param bestRow for a `MIN` or `MAX`, what follows it of the earliest row that has it
    record State(
            StateKind kind, NullableNode input, @Nullable BestRow bestRow) {
        int getWordCount() {
            return kind == StateKind.WIDE_SUM
                    ? 2
                    : bestRow == null ? 1 : 1 + bestRow.words().size();
        }
    }

    /// @param keyOffsets for each of `fields`, the offset of its words in the group's key, or -1 if it is not a key
    /// @param words the row's position, and then the words of each of `fields` that is not a key
    record BestRow(List<LoopPlan.FieldKey> fields, List<Integer> keyOffsets, List<Node> words) {}

    /// @param stateIndex the index in `states`, or -1 if the accumulator stays empty
    /// @param countIndex the index of the state that counts a nullable sum's values, or -1
    /// @param highIndex the index of the state that sums the [WideNode#high] words, or -1
    /// @param scaleIndex the index of the byte in the key's last word that has the [WideNode#extraScale], or -1
    record Result(int stateIndex, int countIndex, int highIndex, int scaleIndex) {
        static final Result EMPTY = new Result(-1, -1, -1, -1);
    }

    @Override
    public List<Node> listInputs() {
        List<Node> inputs = new ArrayList<>();
        for (State state : states) {
            inputs.add(state.input().value());
            if (state.kind().isExtremum()) {
                inputs.add(state.input().isPresent());
            }
            if (state.bestRow() != null) {
                inputs.addAll(state.bestRow().words());
            }
        }
        for (NullableNode input : quantileInputs) {
            inputs.add(input.value());
            inputs.add(input.isPresent());
        }
        return inputs;
    }

    @Override
    public Class<? extends FusedLoop> getLoopClass() {
        return AggregationLoop.class;
    }

    @Override
    public void addMethods(ClassBuilder type, RecordShape shape, RowLayout rowLayout) {
        new AggregationEmitter(this, rowLayout).emitMethods(type);
    }

    /// Returns the offset of a state in its entry, or the entry's size for the index past the last.
    int getStateOffset(int stateIndex) {
        int offset = keyWordCount;
        for (int index = 0; index < stateIndex; index++) {
            offset += states.get(index).getWordCount();
        }
        return offset;
    }

    WordHashTable createTable() {
        return new WordHashTable(keyWordCount, getStateOffset(states.size()));
    }
}
