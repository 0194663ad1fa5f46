package dev.tally.stage;

import dev.tally.exchange.BlockSink;
import dev.tally.exchange.RecordLayout;
import dev.tally.hash.KeyHasher;
import dev.tally.type.PlainDecimals;
import dev.tally.type.ValueFormat;
import dev.tally.util.DontInline;
import dev.tally.util.FastPath;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import dev.tally.vector.SelectionVector;
import java.util.List;

/// Writes the counted values that have [NumberWords] to the second section of a [ValueExchangeOperator]. A record's
/// payload is a sequence of words, each followed by the negation of its count unless that is 1.
final class NumberCountWriter {
    /// The buffers of all partitions then fit a core's private cache.
    private static final int MAX_BUFFER_BYTES = 1000;

    private static final int MAX_ENTRY_BYTES = 2 * Long.BYTES;

    private final List<ValueFormat> formats;
    private final BlockSink sink;
    private final KeyHasher hasher;
    private final int bufferBytes;
    private final byte[] buffers;
    private final int[] bufferSizes;
    private final PaddedByteBuffer record = new PaddedByteBuffer();
    private final long[] words;
    private final int[] textRows;

    /// The rows of the batch with the least and the greatest text among those that have words, or -1.
    private int minRow;

    private int maxRow;

    NumberCountWriter(List<ValueFormat> formats, StageContext context) {
        this.formats = formats;
        sink = context.records();
        hasher = new KeyHasher(context.getHashing().seed());
        bufferSizes = new int[context.getHashing().partitionCount()];
        bufferBytes = Math.clamp(
                context.budget().getWriteBufferBytes() / bufferSizes.length, 4 * MAX_ENTRY_BYTES, MAX_BUFFER_BYTES);
        buffers = new byte[bufferSizes.length * bufferBytes + SwarBytes.PADDING];
        words = new long[context.capacity()];
        textRows = new int[context.capacity()];
    }

    /// Writes the values that have words, and returns the rows that must be exchanged as text. The least and the
    /// greatest text that it writes are among those too, with their `counts` set to 0, because a column of mixed
    /// kinds is ordered as text.
    SelectionVector add(int column, BytesVector values, long[] counts, SelectionVector rows) {
        ValueFormat format = formats.get(column);
        if (column >= NumberWords.MAX_COLUMNS
                || format.hasDates()
                || !FastPath.NUMBER_COUNTS.isEnabled()
                || !encodeWords(column, values, PlainDecimals.getSeparator(format.decimalSeparator()), rows)) {
            return rows;
        }
        FastPath.NUMBER_COUNTS.recordUse();
        findExtremeRows(values, rows);
        scatterWords(counts, rows);
        words[minRow] = words[maxRow] = NumberWords.NONE;
        counts[minRow] = counts[maxRow] = 0;
        return rows.select(textRows, selectTextRows(rows));
    }

    /// Returns whether any row has a word.
    @DontInline
    private boolean encodeWords(int column, BytesVector values, byte separator, SelectionVector rows) {
        long firstWord = NumberWords.encode(column, values, rows.getRow(0), separator, 0, words);
        int usualScale = firstWord < 0 ? 0 : NumberWords.getScale(firstWord) % Long.BYTES;
        long commonBits = NumberWords.NONE;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            words[row] = NumberWords.encode(column, values, row, separator, usualScale, words);
            commonBits &= words[row];
        }
        return commonBits >= 0;
    }

    @DontInline
    private void findExtremeRows(BytesVector values, SelectionVector rows) {
        long minPrefix = Long.MAX_VALUE;
        long maxPrefix = -1;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            if (words[row] < 0) {
                continue;
            }
            long prefix = SwarBytes.getSortPrefix(values.bytes, values.offsets[row], values.lengths[row]);
            if (prefix < minPrefix || (prefix == minPrefix && compareText(values, row, minRow) < 0)) {
                minPrefix = prefix;
                minRow = row;
            }
            if (prefix > maxPrefix || (prefix == maxPrefix && compareText(values, row, maxRow) > 0)) {
                maxPrefix = prefix;
                maxRow = row;
            }
        }
    }

    private static int compareText(BytesVector values, int row, int otherRow) {
        return SwarBytes.compare(
                values.bytes,
                values.offsets[row],
                values.lengths[row],
                values.bytes,
                values.offsets[otherRow],
                values.lengths[otherRow]);
    }

    @DontInline
    private void scatterWords(long[] counts, SelectionVector rows) {
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            if (words[row] < 0) {
                continue;
            }
            int partition = (int) ((Integer.toUnsignedLong(hasher.hash(words[row], 0)) * bufferSizes.length) >>> 32);
            int size = bufferSizes[partition];
            SwarBytes.putLong(buffers, partition * bufferBytes + size, words[row]);
            if (counts[row] != 1) {
                size += Long.BYTES;
                SwarBytes.putLong(buffers, partition * bufferBytes + size, -counts[row]);
            }
            bufferSizes[partition] = size += Long.BYTES;
            if (size > bufferBytes - MAX_ENTRY_BYTES) {
                flush(partition);
            }
        }
    }

    @DontInline
    private int selectTextRows(SelectionVector rows) {
        int count = 0;
        for (int i = 0; i < rows.count; i++) {
            textRows[count] = rows.getRow(i);
            count += (int) (words[rows.getRow(i)] >>> 63);
        }
        return count;
    }

    @DontInline
    private void flush(int partition) {
        record.size = 0;
        RecordLayout.append(buffers, partition * bufferBytes, 0, bufferSizes[partition], record);
        sink.accept(bufferSizes.length + partition, record.bytes, record.size);
        bufferSizes[partition] = 0;
    }

    void finish() {
        for (int partition = 0; partition < bufferSizes.length; partition++) {
            if (bufferSizes[partition] > 0) {
                flush(partition);
            }
        }
    }
}
