package dev.tally.codegen;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tally.format.text.FileFormat;
import dev.tally.format.text.RegularRecords;
import dev.tally.type.AmountLayout;
import dev.tally.type.Decimals;
import dev.tally.type.PlainDecimals;
import dev.tally.type.ValueFormat;
import dev.tally.type.ValueParser;
import dev.tally.util.SwarBytes;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Infers the normal form of each field from the regular records of a chunk.
final class FieldSampler {
    private static final int MAX_RECORDS = 1024;

    /// A field's layout shows in fewer values than its rate of repeats does, and sampling runs before the JIT.
    private static final int MAX_VALUES = 256;

    /// Amounts are looked for among fewer values still, since most columns have none.
    private static final int MAX_AMOUNTS = 64;

    private static final int MIN_RECORDS = 16;

    /// A longer key would be read past the padding of its chunk.
    private static final int MAX_KEY_WORDS = SwarBytes.PADDING / Long.BYTES;

    /// One in this many keys may be too long for the chosen width, and one in this many numbers may be missing.
    private static final int VALUES_PER_OUTLIER = 100;

    /// The products of values with more fraction digits than this would exceed [Node#MAX_SCALE].
    private static final int MAX_COMMON_SCALE = Node.MAX_SCALE / 2;

    /// Values that keep their own scales are scaled up to this magnitude, so that few scales occur.
    private static final double MAX_RESCALED_MAGNITUDE = 0x1p59;

    /// The bit length of 16 decimal digits.
    private static final int LONG_BITS = 54;

    /// A narrow bound is chosen only if it leaves this many bits above the sampled magnitudes.
    private static final int HEADROOM_BITS = 4;

    private final RegularRecords records;
    private final int[] sample = new int[MAX_RECORDS];
    private int sampleSize;

    FieldSampler(RegularRecords records) {
        this.records = records;
        int end = Math.min(records.getRecordCount(), MAX_RECORDS);
        for (int record = 0; record < end; record++) {
            for (int runEnd = records.findIrregularRecord(record, end); record < runEnd; record++) {
                sample[sampleSize++] = record;
            }
        }
    }

    boolean isSufficient() {
        return sampleSize >= MIN_RECORDS;
    }

    Node.RawField sampleRawField(int field) {
        return new Node.RawField(field, sampleWordCount(field, field));
    }

    /// Returns the number of words, up to a limit, that usually hold the fields from `firstField` to `lastField`.
    int sampleWordCount(int firstField, int lastField) {
        int[] countsByWordCount = new int[MAX_KEY_WORDS + 1];
        for (int i = 0; i < Math.min(sampleSize, MAX_VALUES); i++) {
            int length = records.getFieldEnd(sample[i], lastField) - records.getFieldStart(sample[i], firstField);
            countsByWordCount[Math.min((length + 7) / Long.BYTES, MAX_KEY_WORDS)]++;
        }
        int wordCount = MAX_KEY_WORDS;
        for (int outlierCount = 0; wordCount > 1; wordCount--) {
            outlierCount += countsByWordCount[wordCount];
            if (outlierCount * VALUES_PER_OUTLIER > Math.min(sampleSize, MAX_VALUES)) {
                break;
            }
        }
        return wordCount;
    }

    boolean hasQuotes(int field) {
        for (int i = 0; i < Math.min(sampleSize, MAX_VALUES); i++) {
            if (records.getBytes()[records.getFieldStart(sample[i], field)] == '"') {
                return true;
            }
        }
        return false;
    }

    /// Whether the field repeats often enough in the sample for its values to fit a [LookupCache].
    boolean hasRepeats(int field) {
        // A sample of n from d equally likely values has about n * n / 2d repeats.
        int missingRepeatCount = Math.ceilDiv(sampleSize * sampleSize, 2 * LookupCache.MAX_ENTRIES);
        Set<String> values = new HashSet<>();
        for (int i = 0; i < sampleSize && missingRepeatCount > 0; i++) {
            int start = records.getFieldStart(sample[i], field);
            int length = records.getFieldEnd(sample[i], field) - start;
            missingRepeatCount -= values.add(new String(records.getBytes(), start, length, ISO_8859_1)) ? 0 : 1;
        }
        return missingRepeatCount == 0;
    }

    /// Returns null unless most values that are not missing are plain numbers that fit a `long`, or amounts with one
    /// layout.
    @Nullable
    NumberLayout sampleNumbers(int field, ValueFormat.DecimalSeparator style) {
        byte separator = PlainDecimals.getSeparator(style);
        // A raw JSON value does not show whether it was a string, in which a point may separate groups.
        AmountLayout amount = records.getFormat() instanceof FileFormat.Delimited ? sampleAmounts(field, style) : null;
        return sampleNumbers(field, separator, amount);
    }

    /// Returns the layout of the first amount that is not a plain number, if more values have it than are plain.
    private @Nullable AmountLayout sampleAmounts(int field, ValueFormat.DecimalSeparator style) {
        byte[] bytes = records.getBytes();
        byte separator = PlainDecimals.getSeparator(style);
        long[] unscaled = new long[1];
        AmountLayout amount = null;
        int advantage = 0;
        for (int i = 0; i < Math.min(sampleSize, MAX_AMOUNTS); i++) {
            int quoteWidth = getQuoteWidth(sample[i], field);
            int start = records.getFieldStart(sample[i], field) + quoteWidth;
            int length = records.getFieldEnd(sample[i], field) - quoteWidth - start;
            if (PlainDecimals.parse(bytes, start, length, separator, unscaled, 0) >= 0) {
                advantage--;
            } else if (amount == null && length > 0) {
                amount = AmountLayout.detect(bytes, start, length, style);
            }
            advantage +=
                    amount != null && amount.parse(bytes, start, length, separator) != PlainDecimals.NO_MATCH ? 1 : 0;
        }
        return advantage > 0 ? amount : null;
    }

    private int getQuoteWidth(int record, int field) {
        return records.hasDoubleQuoting() && records.getBytes()[records.getFieldStart(record, field)] == '"' ? 1 : 0;
    }

    private @Nullable NumberLayout sampleNumbers(int field, byte separator, @Nullable AmountLayout amount) {
        byte[] bytes = records.getBytes();
        int valueCount = Math.min(sampleSize, MAX_VALUES);
        int[] countsByScale = new int[MAX_COMMON_SCALE + 1];
        long[] unscaled = new long[1];
        int scale = 0;
        int maxLength = 0;
        int parsedCount = 0;
        int preciseCount = 0;
        int quotedCount = 0;
        int nullCount = 0;
        double maxMagnitude = 0;
        boolean isSigned = false;
        NumberLayout.NullToken nullToken = null;
        for (int i = 0; i < valueCount; i++) {
            int start = records.getFieldStart(sample[i], field);
            int rawLength = records.getFieldEnd(sample[i], field) - start;
            int quoteWidth = getQuoteWidth(sample[i], field);
            int length = rawLength - 2 * quoteWidth;
            int valueScale;
            if (amount == null) {
                valueScale = PlainDecimals.parse(bytes, start + quoteWidth, length, separator, unscaled, 0);
            } else {
                unscaled[0] = amount.parse(bytes, start + quoteWidth, length, separator);
                valueScale = unscaled[0] == PlainDecimals.NO_MATCH ? -1 : amount.scale();
            }
            if (valueScale >= 0) {
                parsedCount++;
                quotedCount += quoteWidth;
                maxMagnitude = Math.max(maxMagnitude, Math.abs(unscaled[0]) / Decimals.doublePowerOfTen(valueScale));
                isSigned |= unscaled[0] < 0;
                if (valueScale > MAX_COMMON_SCALE) {
                    preciseCount++;
                } else {
                    countsByScale[valueScale]++;
                    scale = Math.max(scale, valueScale);
                    maxLength = Math.max(maxLength, length);
                }
            } else if (length == 0 || isNullToken(bytes, start, rawLength)) {
                nullCount++;
                nullToken = new NumberLayout.NullToken(
                        WordHashTable.loadKeyWord(bytes, start, rawLength, 0),
                        rawLength,
                        length == 0 || ValueParser.isNullMarker(bytes, start, start + rawLength));
            }
        }
        if (2 * parsedCount <= valueCount - nullCount) {
            return null;
        }
        int bits = Math.getExponent(maxMagnitude * Decimals.doublePowerOfTen(scale)) + 1;
        boolean hasExtraScale = preciseCount * VALUES_PER_OUTLIER > valueCount || bits > Node.MAX_BITS;
        boolean isFixedScale =
                scale < Long.BYTES && maxLength <= 2 * Long.BYTES && 4 * countsByScale[scale] >= 3 * parsedCount;
        // Few distinct bounds let jobs with different samples share one generated class.
        int bound = hasExtraScale || bits > LONG_BITS
                ? Node.MAX_BITS
                : bits + HEADROOM_BITS > Node.NARROW_BITS ? LONG_BITS : Node.NARROW_BITS;
        return new NumberLayout(
                hasExtraScale
                        ? Math.clamp((long) Math.log10(MAX_RESCALED_MAGNITUDE / maxMagnitude), 0, Node.MAX_SCALE)
                        : scale,
                hasExtraScale,
                separator,
                isFixedScale,
                maxLength > Long.BYTES,
                isSigned,
                amount == null && 2 * quotedCount > parsedCount,
                bound,
                nullCount * VALUES_PER_OUTLIER > valueCount ? nullToken : null,
                amount);
    }

    private static boolean isNullToken(byte[] bytes, int start, int length) {
        return length <= Long.BYTES
                && (ValueParser.isNullMarker(bytes, start, start + length)
                        || ValueParser.isNullPlaceholder(bytes, start, length));
    }
}
