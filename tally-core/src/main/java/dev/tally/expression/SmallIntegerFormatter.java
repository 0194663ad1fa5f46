package dev.tally.expression;

import dev.tally.type.Decimals;
import dev.tally.util.FastPath;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.SelectionVector;
import org.jspecify.annotations.Nullable;

/// Formats small integers, such as hours, years and codes, as a dictionary, so that grouping by them needs no hashing.
final class SmallIntegerFormatter {
    private static final int MAX_BITS = 12;

    /// A smaller batch is probably the only one, and does not amortize the table.
    private static final int MIN_ROWS = 256;

    private final BytesVector dictionary;

    /// By biased value: the offset of its text shifted left by three, with its length; 0 if it has none yet.
    private int[] slices = {};

    SmallIntegerFormatter(int capacity) {
        dictionary = new BytesVector(capacity);
        dictionary.setNfc(true);
        dictionary.setDictionaryId(new Object());
    }

    /// Returns null unless all values are small integers.
    @Nullable
    BytesVector format(DecimalVector values, SelectionVector rows) {
        if (values.getCommonScale() != 0
                || values.getMagnitudeBits() > MAX_BITS
                || (slices.length == 0 && rows.count < MIN_ROWS)
                || !FastPath.SMALL_INTEGER_FORMATTING.tryUse()) {
            return null;
        }
        slices = slices.length == 0 ? new int[2 << MAX_BITS] : slices;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            int index = (int) values.unscaledValues[row] + (1 << MAX_BITS);
            if (slices[index] == 0) {
                int start = dictionary.size;
                byte[] bytes = dictionary.ensureCapacity(Decimals.MAX_FORMATTED_LENGTH);
                dictionary.size = Decimals.format(values.unscaledValues[row], 0, false, bytes, start);
                slices[index] = start << 3 | (dictionary.size - start);
            }
            dictionary.setSlice(row, slices[index] >>> 3, slices[index] & 7);
        }
        return dictionary;
    }
}
