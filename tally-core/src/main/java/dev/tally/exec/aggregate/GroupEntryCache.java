package dev.tally.exec.aggregate;

import dev.tally.expression.ExpressionCompiler;
import dev.tally.expression.ExpressionEvaluator;
import dev.tally.hash.BytesHashTable;
import dev.tally.sql.Expr;
import dev.tally.util.DontInline;
import dev.tally.util.FastPath;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DictionaryIds;
import dev.tally.vector.SelectionVector;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/// Finds the hash table entries of rows whose keys are dictionary-encoded by indexing arrays with their ids, without
/// evaluating, copying or hashing the keys. Each distinct value of a key has a code, which outlasts each dictionary,
/// and each combination of codes has an entry. With a single key, the code is the entry itself.
final class GroupEntryCache {
    /// The table of combinations then takes at most 512 KiB.
    private static final int MAX_CODE_BITS = 17;

    /// More values than this would not fit in a partial aggregation's table either.
    private static final int MAX_VALUE_BYTES = 1 << 20;

    /// The range of an integer key then takes at most 2 MiB.
    private static final int MAX_RANGE_SIZE = 1 << 19;

    /// Numbers the distinct values of one key from 1.
    private static final class KeyCodes {
        private final ExpressionEvaluator evaluator;

        /// The only column that determines the key, or a negative number.
        private final int column;

        /// Null unless the key is determined by a number or a date.
        private final @Nullable ExpressionEvaluator numbers;

        private final IntegerRangeIds range;
        private final BytesHashTable codesByValue =
                new BytesHashTable(1, 1, ThreadLocalRandom.current().nextLong());
        private @Nullable Object dictionary;
        private int[] codesById = {};
        private int[] ids = {};
        private int bitCount;

        KeyCodes(ExpressionCompiler compiler, Expr key, int maxRangeSize) {
            evaluator = compiler.compileGroupKey(key);
            column = compiler.findDictionaryColumn(key);
            numbers = compiler.compileKeyNumbers(key);
            range = new IntegerRangeIds(numbers == null ? 0 : compiler.getCapacity(), maxRangeSize);
        }

        /// Takes the ids of `rows` from the key's column, its numbers, or its text, whose offsets are ids if it has a
        /// dictionary. Returns false if none has them.
        boolean tryFindIds(SelectionVector rows) {
            DictionaryIds encoding = column < 0 ? null : rows.batch.getDictionaryIds(column);
            if (encoding == null && numbers != null && range.isActive(rows.count)) {
                encoding = range.findIds(numbers.evaluateDecimal(rows), rows);
            }
            if (encoding == null) {
                BytesVector values = evaluator.evaluateText(rows);
                Object textDictionary = values.getDictionaryId();
                if (textDictionary == null) {
                    return false;
                }
                encoding = new DictionaryIds(textDictionary, values.size + 1, values.offsets);
            }
            setIds(encoding);
            return true;
        }

        @SuppressWarnings("ReferenceEquality")
        private void setIds(DictionaryIds encoding) {
            if (encoding.dictionary() != dictionary) {
                int[] previousIds = encoding.findPreviousIds(dictionary);
                codesById = previousIds == null ? new int[encoding.idCount()] : carryOverCodes(previousIds);
            } else if (codesById.length < encoding.idCount()) {
                codesById = Arrays.copyOf(codesById, 2 * encoding.idCount());
            }
            dictionary = encoding.dictionary();
            ids = encoding.ids();
        }

        @DontInline
        private int[] carryOverCodes(int[] previousIds) {
            int[] codes = new int[previousIds.length];
            for (int id = 0; id < codes.length; id++) {
                codes[id] = previousIds[id] < 0 ? 0 : codesById[previousIds[id]];
            }
            return codes;
        }

        /// Stores each row's code in `target`. Returns false if one is 0.
        @DontInline
        boolean lookUpCodes(SelectionVector rows, int[] target) {
            int[] codes = codesById;
            int[] rowIds = ids;
            int signs = 0;
            for (int i = 0; i < rows.count; i++) {
                int code = codes[rowIds[rows.getRow(i)]];
                target[i] = code;
                signs |= code - 1;
            }
            return signs >= 0;
        }

        /// @param codes the code of each row, in selection order
        void setCodes(SelectionVector rows, int[] codes) {
            for (int i = 0; i < rows.count; i++) {
                codesById[ids[rows.rowIndexes[i]]] = codes[i];
            }
        }

        /// Appends each row's code to `combinations`.
        @DontInline
        void appendCodes(SelectionVector rows, int[] combinations) {
            int[] codes = codesById;
            int[] rowIds = ids;
            int shift = bitCount;
            for (int i = 0; i < rows.count; i++) {
                combinations[i] = combinations[i] << shift | codes[rowIds[rows.getRow(i)]];
            }
        }

        /// Appends each row's code to `combinations`, and replaces the result with its element of `table`. Returns
        /// false if one is 0.
        @DontInline
        boolean lookUpCombinations(SelectionVector rows, int[] combinations, int[] table) {
            int[] codes = codesById;
            int[] rowIds = ids;
            int shift = bitCount;
            int signs = 0;
            for (int i = 0; i < rows.count; i++) {
                int entry = table[combinations[i] << shift | codes[rowIds[rows.getRow(i)]]];
                combinations[i] = entry;
                signs |= entry - 1;
            }
            return signs >= 0;
        }

        void assignCodes(SelectionVector rows) {
            BytesVector values = evaluator.evaluateText(rows);
            for (int i = 0; i < rows.count; i++) {
                int row = rows.rowIndexes[i];
                if (codesById[ids[row]] == 0) {
                    int entry = codesByValue.find(
                            values.bytes, values.offsets[row], Math.max(0, values.lengths[row]), true);
                    long[] codes = codesByValue.getEntries();
                    codes[entry] = codes[entry] == 0 ? codesByValue.size() : codes[entry];
                    codesById[ids[row]] = (int) codes[entry];
                }
            }
            bitCount = Integer.SIZE - Integer.numberOfLeadingZeros(codesByValue.size());
        }
    }

    private final KeyCodes[] keys;

    /// For each row of the last lookup, in selection order: its entry, or 0.
    private final int[] entries;

    private final int[] missRows;
    private final int[] combinations;

    /// A combination that has no entry yet has 0, as does any that includes the code 0.
    private int[] entriesByCombination = {0};

    private int cachedFlushCount;
    private boolean hasTooManyKeys;

    /// @param maxBytes the limit for the codes of integer keys
    GroupEntryCache(ExpressionCompiler compiler, List<Expr> keyExpressions, long maxBytes) {
        keys = new KeyCodes[keyExpressions.size()];
        for (int index = 0; index < keys.length; index++) {
            keys[index] = new KeyCodes(
                    compiler,
                    keyExpressions.get(index),
                    Math.clamp(maxBytes / keys.length / Long.BYTES, 1, MAX_RANGE_SIZE));
        }
        entries = new int[compiler.getCapacity()];
        missRows = new int[compiler.getCapacity()];
        combinations = new int[compiler.getCapacity()];
    }

    /// Finds the cached entries of `rows`, and returns the rows that have none. Returns null unless every key is
    /// dictionary-encoded and the keys are few.
    ///
    /// @param flushCount the number of times that the table has been emptied
    @Nullable
    SelectionVector lookUp(SelectionVector rows, int flushCount) {
        if (hasTooManyKeys || !FastPath.DICTIONARY_GROUPING.isEnabled()) {
            return null;
        }
        if (flushCount != cachedFlushCount) {
            cachedFlushCount = flushCount;
            discardEntries();
        }
        for (KeyCodes key : keys) {
            if (!key.tryFindIds(rows)) {
                return null;
            }
        }
        FastPath.DICTIONARY_GROUPING.recordUse();
        boolean isComplete;
        if (keys.length == 0) {
            Arrays.fill(entries, 0, rows.count, entriesByCombination[0]);
            isComplete = entriesByCombination[0] != 0;
        } else if (keys.length == 1) {
            isComplete = keys[0].lookUpCodes(rows, entries);
        } else {
            combineCodes(rows, keys.length - 1, entries);
            isComplete = keys[keys.length - 1].lookUpCombinations(rows, entries, entriesByCombination);
        }
        return rows.select(missRows, isComplete ? 0 : collectMisses(rows));
    }

    private void discardEntries() {
        if (keys.length == 1) {
            keys[0].dictionary = null;
            keys[0].range.reset();
        }
        Arrays.fill(entriesByCombination, 0);
    }

    private void combineCodes(SelectionVector rows, int keyCount, int[] target) {
        var _ = keys[0].lookUpCodes(rows, target);
        for (int index = 1; index < keyCount; index++) {
            keys[index].appendCodes(rows, target);
        }
    }

    @DontInline
    private int collectMisses(SelectionVector rows) {
        int missCount = 0;
        for (int i = 0; i < rows.count; i++) {
            missRows[missCount] = rows.rowIndexes[i];
            missCount += (entries[i] - 1) >>> 31;
        }
        return missCount;
    }

    /// Completes and caches the entries of the last lookup.
    ///
    /// @param missEntries the entries of `misses`, in selection order
    void addEntries(SelectionVector misses, int[] missEntries) {
        for (int i = 0, missIndex = 0; missIndex < misses.count; i++) {
            if (entries[i] == 0) {
                entries[i] = missEntries[missIndex++];
            }
        }
        switch (keys.length) {
            case 0 -> entriesByCombination[0] = missEntries[0];
            case 1 -> keys[0].setCodes(misses, missEntries);
            default -> addCombinations(misses, missEntries);
        }
    }

    private void addCombinations(SelectionVector misses, int[] missEntries) {
        int bitCount = 0;
        for (KeyCodes key : keys) {
            key.assignCodes(misses);
            bitCount += key.bitCount;
            hasTooManyKeys |= bitCount > MAX_CODE_BITS || key.codesByValue.getSizeInBytes() > MAX_VALUE_BYTES;
        }
        if (hasTooManyKeys) {
            return;
        }
        if (entriesByCombination.length != 1 << bitCount) {
            entriesByCombination = new int[1 << bitCount];
        }
        combineCodes(misses, keys.length, combinations);
        for (int i = 0; i < misses.count; i++) {
            entriesByCombination[combinations[i]] = missEntries[i];
        }
    }

    int[] getEntries() {
        return entries;
    }
}
