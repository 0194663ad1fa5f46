package dev.tally.codegen;

import dev.tally.expression.IntegerSet;
import dev.tally.sql.Expr;
import java.lang.classfile.ClassBuilder;
import java.util.List;

/// What a generated loop computes for each row.
///
/// @param conditions evaluated in order; the row is dropped at the first that is false
/// @param keys the leading words of a row: the group key of an aggregation, the key of each counter, or those of a
/// [TopNPlan]
/// @param nullableColumns the columns that [Node.IsPresent] tests
record LoopPlan(
        RecordShape shape,
        List<Node> conditions,
        List<Key> keys,
        List<LookupCache.Spec> lookups,
        List<IntegerSet> sets,
        KeyDictionary dictionary,
        List<Expr.ColumnReference> nullableColumns,
        Sink sink) {

    static final int MAX_KEY_WORDS = 16;

    sealed interface Key {
        int getWordCount();
    }

    /// A column. Its raw bytes are decoded only once for each group.
    record FieldKey(Expr.ColumnReference column, Node.RawField field) implements Key {
        @Override
        public int getWordCount() {
            return field.wordCount();
        }
    }

    /// The value of a node. For a group key or a counter, it is an index in the [KeyDictionary].
    record ComputedKey(Node value) implements Key {
        @Override
        public int getWordCount() {
            return 1;
        }
    }

    /// What becomes of the rows that pass the conditions.
    sealed interface Sink permits AggregationPlan, OutputPlan, TopNPlan {
        /// The values that a row must have after its keys.
        List<Node> listInputs();

        Class<? extends FusedLoop> getLoopClass();

        /// Implements the abstract methods that [#getLoopClass] adds to [FusedLoop].
        void addMethods(ClassBuilder type, RecordShape shape, RowLayout rowLayout);
    }

    static int countWords(List<Key> keys) {
        int wordCount = 0;
        for (Key key : keys) {
            wordCount += key.getWordCount();
        }
        return wordCount;
    }
}
