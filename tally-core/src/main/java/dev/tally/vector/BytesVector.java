package dev.tally.vector;

import dev.tally.type.ValueParser;
import dev.tally.util.FastPath;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.util.SwarBytes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Slices of one padded byte array, usually UTF-8. The array is either borrowed or the vector's own buffer.
///
/// A null has a negative length, whose bitwise complement is the length of its raw text, such as `\N`.
public final class BytesVector extends PaddedByteBuffer implements Vector {
    public static final int NULL_LENGTH = -1;

    public final int[] offsets;
    public final int[] lengths;

    /// Flags the values that are canonical literals rather than raw text: JSON numbers, `true` and `null`, and
    /// computed numbers in an untyped column. It is empty if there are none.
    private boolean[] literalFlags = {};

    /// Whether all values are known to be in NFC.
    private boolean isNfc;

    /// If non-null, rows with equal offsets have equal values, across all batches with the same `dictionaryId`.
    private @Nullable Object dictionaryId;

    /// If nonzero, no value contains this byte, a quote or a control character, or has leading or trailing spaces.
    private int safeDelimiter;

    /// Whether this is the null constant.
    private boolean allNull;

    private @Nullable SelectionVector writtenRows;

    public BytesVector(int capacity) {
        offsets = new int[capacity];
        lengths = new int[capacity];
    }

    public boolean isNfc() {
        return isNfc && FastPath.KNOWN_NFC.tryUse();
    }

    public void setNfc(boolean value) {
        isNfc = value;
    }

    public @Nullable Object getDictionaryId() {
        return dictionaryId;
    }

    public void setDictionaryId(@Nullable Object id) {
        dictionaryId = id;
    }

    public int getSafeDelimiter() {
        return safeDelimiter != 0 && FastPath.SAFE_DELIMITER.tryUse() ? safeDelimiter : 0;
    }

    public void setSafeDelimiter(int delimiter) {
        safeDelimiter = delimiter;
    }

    public boolean isAllNull() {
        return allNull;
    }

    public void markAllNull() {
        assert Arrays.stream(lengths).allMatch(length -> length < 0) : "a row of the null constant is not null";
        allNull = true;
    }

    /// Returns false if no row is a literal.
    public boolean mayHaveLiterals() {
        return literalFlags.length > 0;
    }

    /// Returns the flags for a producer to write directly, after [#setAllLiteral] has allocated them.
    public boolean[] getLiteralFlags() {
        return literalFlags;
    }

    /// Borrows the literal flags of `source`.
    public void shareLiteralFlags(BytesVector source) {
        literalFlags = source.literalFlags;
    }

    @Override
    public void resetProperties() {
        isNfc = false;
        dictionaryId = null;
        safeDelimiter = 0;
        allNull = false;
    }

    /// Prepares the buffer for writing. Values written for other rows of the same batch are retained.
    public BytesVector beginWrite(SelectionVector rows) {
        if (writtenRows == null || !writtenRows.isSameBatch(rows)) {
            size = 0;
            writtenRows = rows;
        }
        return this;
    }

    /// Borrows the array of `source`, in order to store slices of it.
    public BytesVector shareBytes(BytesVector source) {
        bytes = source.bytes;
        isNfc = source.isNfc;
        return this;
    }

    @Override
    public boolean isNull(int row) {
        return lengths[row] < 0;
    }

    /// Returns whether `row` is null when cast to a number or date, which includes placeholders such as `NA`.
    public boolean isNullOrPlaceholder(int row) {
        return isNull(row) || ValueParser.isNullPlaceholder(bytes, offsets[row], lengths[row]);
    }

    @Override
    public void setNull(int row) {
        setSlice(row, 0, NULL_LENGTH);
    }

    public void setSlice(int row, int start, int length) {
        offsets[row] = start;
        lengths[row] = length;
    }

    /// Sets `row` to the bytes appended since `size` was `start`.
    public void finishValue(int row, int start) {
        setSlice(row, start, size - start);
    }

    /// Copies a value from the padded array `source`. A negative `length` indicates null.
    public void set(int row, byte[] source, int start, int length) {
        int rawLength = getRawLength(length);
        SwarBytes.copy(source, start, ensureCapacity(rawLength), size, rawLength);
        setSlice(row, size, length);
        size += rawLength;
    }

    public void set(int row, BytesVector source, int sourceRow) {
        set(row, source.bytes, source.offsets[sourceRow], source.lengths[sourceRow]);
        setLiteral(row, source.isLiteral(sourceRow));
    }

    public void set(int row, String text) {
        int start = size;
        add(text);
        finishValue(row, start);
    }

    /// Returns an upper bound on the raw length of `rows`.
    public int getMaxRawLength(SelectionVector rows) {
        int maxLength = 0;
        int endIndex = rows.getEndIndex();
        if (rows.count < endIndex / 4) {
            for (int i = 0; i < rows.count; i++) {
                maxLength = Math.max(maxLength, getRawLength(lengths[rows.rowIndexes[i]]));
            }
            return maxLength;
        }
        for (int row = 0; row < endIndex; row++) {
            maxLength = Math.max(maxLength, getRawLength(lengths[row]));
        }
        return maxLength;
    }

    /// Returns false if none of `rows` is null.
    public boolean mayHaveNulls(SelectionVector rows) {
        int signs = 0;
        for (int row = 0, endIndex = rows.getEndIndex(); row < endIndex; row++) {
            signs |= lengths[row];
        }
        return signs < 0;
    }

    /// Returns whether any of `rows` may be a null with non-empty raw text.
    public boolean hasNullWithRawText(SelectionVector rows) {

        int minLength = 0;
        for (int row = 0, endIndex = rows.getEndIndex(); row < endIndex; row++) {
            minLength = Math.min(minLength, lengths[row]);
        }
        return minLength < NULL_LENGTH;
    }

    public boolean isLiteral(int row) {
        return literalFlags.length > 0 && literalFlags[row];
    }

    public void setAllLiteral(boolean value) {
        setLiteral(0, true);
        Arrays.fill(literalFlags, value);
    }

    public void setLiteral(int row, boolean value) {
        if (literalFlags.length > 0) {
            literalFlags[row] = value;
        } else if (value) {
            literalFlags = new boolean[offsets.length];
            literalFlags[row] = true;
        }
    }

    /// Decodes an entry of [#lengths] to the raw text length, for both null and non-null values.
    public static int getRawLength(int length) {
        return length ^ (length >> 31);
    }

    /// Returns the raw text of `row`.
    public String getString(int row) {
        return SwarBytes.decodeUtf8(bytes, offsets[row], getRawLength(lengths[row]));
    }
}
