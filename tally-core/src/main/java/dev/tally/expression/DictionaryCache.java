package dev.tally.expression;

import dev.tally.util.DontInline;
import dev.tally.util.FastPath;
import dev.tally.util.Utf8;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.DictionaryIds;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;
import dev.tally.vector.Vectors;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Evaluates an expression of one dictionary-encoded column once for each dictionary id. An id is evaluated at its
/// first selected row, so an entry that the filters exclude causes no error or warning.
final class DictionaryCache {
    /// The result of an id that has none yet. It is neither a compact value nor a slice.
    private static final long ABSENT = Long.MIN_VALUE;

    private static final int NO_SCALE = Integer.MIN_VALUE;

    private static final int MAX_TEXT_BYTES = 1 << 19;

    private final int column;
    private final ExpressionEvaluator expression;
    private final int[] missRows;
    private final Vector out;

    private @Nullable Object dictionary;

    /// Whether a result for `dictionary` could not be cached.
    private boolean isBypassed;

    /// By id: a number's unscaled value, or a text's offset in `out` in the high half and its length in the low half.
    private long[] results = {};

    /// By id: a number's scale, or whether a text is a literal.
    private byte[] tags = {};

    /// The common scale of the cached numbers that are not null, and the bitwise OR of their magnitudes.
    private int commonScale;

    private long magnitudes;
    private boolean hasNulls;

    /// The numbers of leading ids that are known to have a result, and to have that of the first.
    private int cachedIdCount;

    private int constantIdCount;

    DictionaryCache(int column, ExpressionEvaluator expression, int capacity) {
        this.column = column;
        this.expression = expression;
        missRows = new int[capacity];
        out = Vector.of(expression.getType(), capacity);
    }

    Vector evaluate(SelectionVector rows) {
        DictionaryIds encoding = findIds(rows);
        if (encoding == null) {
            return expression.evaluate(rows);
        }
        if (!lookUp(encoding, rows)) {
            // A row with an error is not cached, so that each equal row also fails.
            isBypassed = !populate(encoding.ids(), selectMisses(encoding.ids(), rows));
            if (isBypassed) {
                return expression.evaluate(rows);
            }
            var _ = lookUp(encoding, rows);
        }
        return out;
    }

    /// Selects the rows where the expression, a condition, is true. Returns null unless every row has a cached result.
    @Nullable
    SelectionVector trySelectTrue(SelectionVector rows, int[] scratch) {
        DictionaryIds encoding = findIds(rows);
        int selectedCount = encoding == null ? -1 : collectTrueRows(encoding.ids(), rows, scratch);
        return selectedCount < 0 ? null : rows.select(scratch, selectedCount);
    }

    /// Returns the number of rows that it stores in `target`, or -1 if a row has no result.
    @DontInline
    private int collectTrueRows(int[] ids, SelectionVector rows, int[] target) {
        long[] values = results;
        long signs = 0;
        int count = 0;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            long value = values[ids[row]];
            target[count] = row;
            count += (int) value;
            signs |= value;
        }
        return signs < 0 ? -1 : count;
    }

    /// Returns the ids by which `results` is indexed, or null if the cache does not apply to the batch.
    @SuppressWarnings("ReferenceEquality")
    private @Nullable DictionaryIds findIds(SelectionVector rows) {
        DictionaryIds encoding = rows.batch.getDictionaryIds(column);
        if (encoding != null && encoding.dictionary() != dictionary) {
            int[] previousIds = canCarryOver() ? encoding.findPreviousIds(dictionary) : null;
            dictionary = encoding.dictionary();
            cachedIdCount = constantIdCount = 0;
            if (previousIds == null) {
                reset(encoding);
            } else {
                carryOver(previousIds);
            }
        }
        return encoding == null || isBypassed || !FastPath.DICTIONARY_CACHE.tryUse() ? null : encoding;
    }

    /// The next dictionary starts with room for its text, and may have a common scale although this one has none.
    private boolean canCarryOver() {
        return !isBypassed
                && (out instanceof BytesVector text
                        ? text.size <= MAX_TEXT_BYTES / 2
                        : commonScale != DecimalVector.MIXED_SCALE);
    }

    @DontInline
    private void carryOver(int[] previousIds) {
        long[] newResults = new long[previousIds.length];
        byte[] newTags = new byte[previousIds.length];
        for (int id = 0; id < previousIds.length; id++) {
            int previousId = previousIds[id];
            newResults[id] = previousId < 0 ? ABSENT : results[previousId];
            newTags[id] = previousId < 0 ? 0 : tags[previousId];
        }
        results = newResults;
        tags = newTags;
    }

    private void reset(DictionaryIds encoding) {
        isBypassed = false;
        hasNulls = false;
        if (tags.length < encoding.idCount()) {
            tags = new byte[encoding.idCount()];
            results = new long[encoding.idCount()];
        }
        Arrays.fill(results, 0, encoding.idCount(), ABSENT);
        commonScale = NO_SCALE;
        magnitudes = 0;
        if (out instanceof BytesVector text) {
            text.setDictionaryId(new Object());
            text.setNfc(true);
            text.size = 0;
        }
    }

    /// Copies the cached results to `out`, and returns whether every row has one.
    private boolean lookUp(DictionaryIds encoding, SelectionVector rows) {
        int[] ids = encoding.ids();
        if (out instanceof BytesVector text) {
            for (int i = 0; text.mayHaveLiterals() && i < rows.count; i++) {
                text.setLiteral(rows.rowIndexes[i], tags[ids[rows.rowIndexes[i]]] != 0);
            }
            return lookUpSlices(ids, rows, text.offsets, text.lengths);
        }
        DecimalVector numbers = (DecimalVector) out;
        int endIndex = rows.getEndIndex();
        if (commonScale >= 0 && !hasNulls) {
            numbers.setCommonScale(commonScale, magnitudes, rows);
        } else {
            Vectors.gatherBytes(tags, ids, endIndex, numbers.scales);
            numbers.declareCommonScale(
                    Math.max(commonScale, DecimalVector.MIXED_SCALE),
                    Long.SIZE - Long.numberOfLeadingZeros(magnitudes));
            numbers.declareNulls();
        }
        countCachedIds(encoding.usedIdCount());
        if (constantIdCount >= encoding.usedIdCount()) {
            Arrays.fill(numbers.unscaledValues, 0, endIndex, results[0]);
        } else if (cachedIdCount >= encoding.usedIdCount() && 2 * rows.count >= endIndex) {
            // A row costs half as much without the selection and the test for a miss.
            Vectors.gatherLongs(results, ids, endIndex, numbers.unscaledValues);
        } else {
            return lookUpValues(ids, rows, numbers.unscaledValues);
        }
        return true;
    }

    @DontInline
    private void countCachedIds(int idCount) {
        for (; cachedIdCount < idCount && results[cachedIdCount] != ABSENT; cachedIdCount++) {
            constantIdCount += constantIdCount == cachedIdCount && results[cachedIdCount] == results[0] ? 1 : 0;
        }
    }

    @DontInline
    private boolean lookUpValues(int[] ids, SelectionVector rows, long[] target) {
        long[] values = results;
        long signs = 0;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            long value = values[ids[row]];
            target[row] = value;
            // Only ABSENT and its negation are both negative.
            signs |= value & -value;
        }
        return signs >= 0;
    }

    @DontInline
    private boolean lookUpSlices(int[] ids, SelectionVector rows, int[] offsets, int[] lengths) {
        long[] slices = results;
        long signs = 0;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            long slice = slices[ids[row]];
            offsets[row] = (int) (slice >> Integer.SIZE);
            lengths[row] = (int) slice;
            signs |= slice;
        }
        return signs >= 0;
    }

    /// Selects the first row of each id that has no result, and gives the id a placeholder for [#populate] to replace.
    @DontInline
    private SelectionVector selectMisses(int[] ids, SelectionVector rows) {
        int missCount = 0;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.rowIndexes[i];
            if (results[ids[row]] == ABSENT) {
                results[ids[row]] = 0;
                missRows[missCount++] = row;
            }
        }
        return rows.select(missRows, missCount);
    }

    /// Evaluates and caches `rows`. Returns false at an error or a big decimal, or if the text exceeds its limit.
    @DontInline
    private boolean populate(int[] ids, SelectionVector rows) {
        Vector values = expression.evaluate(rows);
        for (int i = 0; i < rows.count; i++) {
            int row = rows.rowIndexes[i];
            if (rows.batch.getRowError(row) != null
                    || !(values instanceof DecimalVector numbers
                            ? cacheNumber(ids[row], numbers, row)
                            : cacheText(ids[row], (BytesVector) values, row))) {
                return false;
            }
        }
        return true;
    }

    private boolean cacheNumber(int id, DecimalVector values, int row) {
        byte scale = values.scales[row];
        results[id] = values.unscaledValues[row];
        tags[id] = scale;
        if (values.isNull(row)) {
            hasNulls = true;
        } else {
            commonScale = commonScale == NO_SCALE || commonScale == scale ? scale : DecimalVector.MIXED_SCALE;
        }
        magnitudes |= Math.abs(results[id]);
        return scale != DecimalVector.BIG;
    }

    private boolean cacheText(int id, BytesVector values, int row) {
        BytesVector text = (BytesVector) out;
        int start = text.size;
        results[id] = (long) start << Integer.SIZE | Integer.toUnsignedLong(values.lengths[row]);
        text.setLiteral(row, values.isLiteral(row));
        tags[id] = (byte) (values.isLiteral(row) ? 1 : 0);
        text.add(values.bytes, values.offsets[row], BytesVector.getRawLength(values.lengths[row]));
        text.setNfc(text.isNfc()
                && (values.isNfc() || Utf8.validate(text.bytes, start, text.size) == Utf8.ValidationResult.NFC));
        // The separator gives an empty value an offset of its own.
        text.add(0);
        return text.size <= MAX_TEXT_BYTES;
    }
}
