package dev.tally.expression;

import dev.tally.hash.BytesHashTable;
import dev.tally.type.LogicalType;
import dev.tally.util.FastPath;
import dev.tally.util.FastPathBackoff;
import dev.tally.util.SwarBytes;
import dev.tally.util.Utf8;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;
import java.util.concurrent.ThreadLocalRandom;

/// Caches the result of an expensive single-column expression per input value. Dates, codes and names repeat, and a
/// lookup is cheaper than parsing, matching or formatting. The cache is bypassed when its hit rate is low.
final class ExpressionCache {
    /// Forty years of dates, in a table that fits in the L2 cache.
    private static final int MAX_ENTRIES = 1 << 14;

    private static final int MAX_TEXT_BYTES = 1 << 19;

    /// A full table was effective if it served at least this many lookups per entry.
    private static final int MIN_LOOKUPS_PER_ENTRY = 8;

    /// After an ineffective table, the cache is bypassed for this multiple of `lookupCount` rows.
    private static final int BACKOFF_FACTOR = 256;

    /// State word 0 is the unscaled value or text offset. Word 1 is the scale or length shifted left by one, with a
    /// low bit that marks it as populated, and the literal flag in its upper half.
    private final BytesHashTable table;

    private final ExpressionEvaluator column;
    private final ExpressionEvaluator expression;
    /// Whether the result can differ between a literal and the same text.
    private final boolean usesLiteralFlags;

    private final int[] stateOffsets;
    private final int[] missRows;
    private final int[] missStateOffsets;
    private final Vector out;
    private final FastPathBackoff backoff = new FastPathBackoff(FastPath.EXPRESSION_CACHE);
    private long lookupCount;

    /// The common scale of the cached numbers, if there is one, and the bitwise OR of their magnitudes.
    private int commonScale;

    private long magnitudes;
    private boolean empty = true;

    ExpressionCache(
            ExpressionEvaluator column, ExpressionEvaluator expression, int capacity, boolean usesLiteralFlags) {
        this.usesLiteralFlags = usesLiteralFlags;
        this.column = column;
        this.expression = expression;
        table = new BytesHashTable(2, capacity, ThreadLocalRandom.current().nextLong());
        stateOffsets = new int[capacity];
        missRows = new int[capacity];
        missStateOffsets = new int[capacity];
        out = Vector.of(expression.getType(), capacity);
        clear();
    }

    /// Returns `expression`, cached by the numbers or dates in `values`.
    static ExpressionEvaluator cacheByValue(
            CallContext context, ExpressionEvaluator values, ExpressionEvaluator expression) {
        ExpressionEvaluator keyEvaluator = context.createTextEvaluator(
                LogicalType.TEXT, (rows, out) -> encodeKeys(values.evaluateDecimal(rows), rows, out));
        return new ExpressionEvaluator(
                expression.getType(),
                new ExpressionCache(keyEvaluator, expression, context.compiler().getCapacity(), false)::evaluate);
    }

    private static void encodeKeys(DecimalVector values, SelectionVector rows, BytesVector out) {
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            if (values.scales[row] == DecimalVector.BIG) {
                out.set(row, values.getBigDecimal(row).toString());
            } else {
                byte[] bytes = out.ensureCapacity(1 + Long.BYTES);
                bytes[out.size] = values.scales[row];
                SwarBytes.putLong(bytes, out.size + 1, values.unscaledValues[row]);
                out.setSlice(row, out.size, 1 + Long.BYTES);
                out.size += 1 + Long.BYTES;
            }
        }
    }

    private void clear() {
        table.clear();
        lookupCount = magnitudes = 0;
        empty = true;
        if (out instanceof BytesVector text) {
            text.setDictionaryId(new Object());
            text.setNfc(true);
            // Offset 0 is reserved for the value of an invalid row.
            text.size = 1;
        }
    }

    Vector evaluate(SelectionVector rows) {
        if (table.size() > MAX_ENTRIES
                || table.getSizeInBytes() > 4 * MAX_TEXT_BYTES
                || (out instanceof BytesVector text && text.size > MAX_TEXT_BYTES)) {
            backoff.suspend(
                    lookupCount < (long) MIN_LOOKUPS_PER_ENTRY * table.size() ? lookupCount * BACKOFF_FACTOR : 0);
            clear();
        }
        if (!backoff.shouldTryFastPath(rows.count)) {
            return expression.evaluate(rows);
        }
        BytesVector keys = column.evaluateText(rows);
        // The table distinguishes neither the raw text of nulls nor JSON numbers from strings.
        if (keys.hasNullWithRawText(rows) || (keys.mayHaveLiterals() && usesLiteralFlags)) {
            return expression.evaluate(rows);
        }
        lookupCount += rows.count;
        table.findAll(keys, rows, stateOffsets, true);
        int missCount = lookUp(rows);
        if (missCount > 0) {
            if (!populate(rows.select(missRows, missCount))) {
                backoff.suspend(Long.MAX_VALUE);
                return expression.evaluate(rows);
            }
            missCount = lookUp(rows);
        }
        if (out instanceof DecimalVector numbers) {
            numbers.declareCommonScale(
                    missCount == 0 && !empty ? commonScale : DecimalVector.MIXED_SCALE,
                    Long.SIZE - Long.numberOfLeadingZeros(magnitudes));
        }
        return out;
    }

    /// Copies cache hits to `out`. Sets misses to null, stores them in `missRows`, and returns their count.
    private int lookUp(SelectionVector rows) {
        long[] entries = table.getEntries();
        int missCount = 0;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            long state = entries[stateOffsets[i] + 1];
            if (state == 0) {
                missStateOffsets[missCount] = stateOffsets[i];
                missRows[missCount++] = row;
                out.setNull(row);
            } else if (out instanceof DecimalVector numbers) {
                numbers.set(row, entries[stateOffsets[i]], (int) state >> 1);
            } else if (out instanceof BytesVector text) {
                text.setSlice(row, (int) entries[stateOffsets[i]], (int) state >> 1);
                text.setLiteral(row, state >>> 32 != 0);
            }
        }
        return missCount;
    }

    /// Evaluates and caches `rows`. Errors are not cached, so every equal value also fails. Returns false at a big
    /// decimal.
    private boolean populate(SelectionVector rows) {
        Vector values = expression.evaluate(rows);
        long[] entries = table.getEntries();
        for (int i = 0; i < rows.count; i++) {
            int row = rows.rowIndexes[i];
            int stateOffset = missStateOffsets[i];
            if (rows.batch.getRowError(row) != null || entries[stateOffset + 1] != 0) {
                continue;
            }
            if (values instanceof DecimalVector numbers) {
                if (numbers.scales[row] == DecimalVector.BIG) {
                    return false;
                }
                entries[stateOffset] = numbers.unscaledValues[row];
                entries[stateOffset + 1] = Integer.toUnsignedLong(numbers.scales[row] << 1 | 1);
                commonScale = numbers.scales[row] >= 0 && (empty || numbers.scales[row] == commonScale)
                        ? numbers.scales[row]
                        : DecimalVector.MIXED_SCALE;
                magnitudes |= Math.abs(numbers.unscaledValues[row]);
                empty = false;
            } else if (values instanceof BytesVector text && out instanceof BytesVector dictionary) {
                entries[stateOffset] = dictionary.size;
                entries[stateOffset + 1] =
                        Integer.toUnsignedLong(text.lengths[row] << 1 | 1) | (text.isLiteral(row) ? 1L << 32 : 0);
                dictionary.add(text.bytes, text.offsets[row], BytesVector.getRawLength(text.lengths[row]));
                dictionary.add(0);
                dictionary.setNfc(dictionary.isNfc()
                        && (text.isNfc()
                                || Utf8.validate(dictionary.bytes, (int) entries[stateOffset], dictionary.size)
                                        == Utf8.ValidationResult.NFC));
            }
        }
        return true;
    }
}
