package dev.tally.format.parquet;

import dev.hardwood.metadata.ColumnMetaData;
import dev.hardwood.metadata.CompressionCodec;
import dev.hardwood.metadata.Encoding;
import dev.hardwood.metadata.PageEncodingStats;
import dev.hardwood.metadata.PageType;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.schema.ColumnSchema;
import dev.tally.format.columnar.ColumnarWriter;
import dev.tally.format.columnar.Field;
import dev.tally.hash.BytesHashTable;
import dev.tally.util.DontInline;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.util.SwarBytes;
import dev.tally.vector.BytesVector;
import dev.tally.vector.DecimalVector;
import dev.tally.vector.SelectionVector;
import dev.tally.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/// Encodes one column of one row group after another, a batch at a time. A chunk starts with a dictionary, and changes
/// to plain pages if most of its values are distinct.
final class ColumnChunkEncoder {
    private static final int MAX_PAGE_BYTES = 512 << 10;
    private static final int MAX_PAGE_ROWS = 1 << 16;
    private static final int MAX_DICTIONARY_BYTES = 1 << 20;

    /// A smaller dictionary is kept even if its entries have not repeated yet.
    private static final int MIN_ABANDONED_ENTRIES = 10_000;

    /// Ids are packed in groups of eight, each of which ends at a byte boundary.
    private static final int ID_GROUP_BYTES = Byte.SIZE * Integer.BYTES;

    /// Packing this much in one call gets the loop compiled without on-stack replacement.
    private static final int ID_BATCH_BYTES = 128 * ID_GROUP_BYTES;

    private final ColumnSchema column;
    private final Field field;
    private final PlainValues plainValues;
    private final PageWriter pageWriter;

    /// An entry's state is its id plus one.
    private final BytesHashTable dictionary;

    private final int[] scratch;
    private final int[] presentRows;
    private final int[] newRows;
    private final long[] keys;

    private final PaddedByteBuffer dictionaryEntries = new PaddedByteBuffer();

    /// The open page's plain values, or its ids as 32-bit integers.
    private final PaddedByteBuffer pageValues = new PaddedByteBuffer();

    /// One bit for each row of the open page, which is set unless it is null. It is filled only if `pageHasNulls`.
    private final BitSet levels = new BitSet();

    private final PaddedByteBuffer dataPages = new PaddedByteBuffer();

    private BoundsCollector bounds;
    private boolean usesDictionary;
    private int pageRowCount;
    private boolean pageHasNulls;
    private int rowCount;
    private int valueCount;
    private int dictionaryPageCount;
    private int plainPageCount;
    private long uncompressedBytes;

    ColumnChunkEncoder(ColumnSchema column, Field field, PageWriter pageWriter, int capacity) {
        this.column = column;
        this.field = field;
        this.pageWriter = pageWriter;
        plainValues = new PlainValues(column, field, capacity);
        dictionary = new BytesHashTable(1, capacity, ThreadLocalRandom.current().nextLong());
        scratch = new int[capacity];
        presentRows = new int[capacity];
        newRows = new int[capacity];
        keys = new long[capacity];
        reset();
    }

    private void reset() {
        bounds = new BoundsCollector(column, field.type());
        usesDictionary = column.type() != PhysicalType.BOOLEAN;
        dictionary.clear();
        dictionaryEntries.size = dataPages.size = 0;
        rowCount = valueCount = dictionaryPageCount = plainPageCount = 0;
        uncompressedBytes = 0;
    }

    /// @param rows every row of the batch
    void addBatch(Vector vector, SelectionVector rows) {
        boolean mayHaveNulls = vector instanceof DecimalVector numbers
                ? !numbers.hasCommonScale()
                : ((BytesVector) vector).mayHaveNulls(rows);
        SelectionVector present = mayHaveNulls ? selectPresent(vector, rows) : rows;
        if (pageHasNulls || present.count < rows.count) {
            addLevels(present);
        }
        BytesVector values = plainValues.convert(vector, present);
        if (usesDictionary) {
            addIds(values, present);
        } else {
            addPlainValues(values, present, pageValues);
        }
        pageRowCount += rows.count;
        rowCount += rows.count;
        valueCount += present.count;
        if (rowCount % ColumnarWriter.BATCH_ALIGNMENT == 0) {
            endPageIfFull();
        }
    }

    private void endPageIfFull() {
        boolean abandonsDictionary = usesDictionary
                && (dictionaryEntries.size > MAX_DICTIONARY_BYTES
                        || (dictionary.size() > MIN_ABANDONED_ENTRIES && dictionary.size() > valueCount / 4 * 3));
        if (abandonsDictionary || pageValues.size >= MAX_PAGE_BYTES || pageRowCount >= MAX_PAGE_ROWS) {
            endPage();
            usesDictionary &= !abandonsDictionary;
        }
    }

    @DontInline
    private SelectionVector selectPresent(Vector vector, SelectionVector rows) {
        int count = 0;
        for (int row = 0; row < rows.count; row++) {
            presentRows[count] = row;
            count += vector.isNull(row) ? 0 : 1;
        }
        return rows.select(presentRows, count);
    }

    private void addLevels(SelectionVector present) {
        levels.set(0, pageHasNulls ? 0 : pageRowCount);
        pageHasNulls = true;
        for (int i = 0; i < present.count; i++) {
            levels.set(pageRowCount + present.getRow(i));
        }
    }

    @DontInline
    private void addIds(BytesVector values, SelectionVector rows) {
        int entryCount = dictionary.size();
        dictionary.findAll(values, rows, scratch, true);
        long[] states = dictionary.getEntries();
        if (dictionary.size() > entryCount) {
            addEntries(values, rows, entryCount);
        }
        byte[] ids = pageValues.ensureCapacity(rows.count * Integer.BYTES);
        for (int i = 0, start = pageValues.size; i < rows.count; i++) {
            SwarBytes.putInt(ids, start + i * Integer.BYTES, (int) states[scratch[i]] - 1);
        }
        pageValues.size += rows.count * Integer.BYTES;
    }

    /// Numbers the dictionary's entries after the first `entryCount`, which `rows` have inserted.
    private void addEntries(BytesVector values, SelectionVector rows, int entryCount) {
        long[] states = dictionary.getEntries();
        int newCount = 0;
        for (int i = 0; i < rows.count; i++) {
            if (states[scratch[i]] == 0) {
                newRows[newCount++] = rows.rowIndexes[i];
                states[scratch[i]] = (long) entryCount + newCount;
            }
        }
        addPlainValues(values, rows.select(newRows, newCount), dictionaryEntries);
    }

    private void addPlainValues(BytesVector values, SelectionVector rows, PaddedByteBuffer out) {
        if (plainValues.fixedLength > 0 && rows.getEndIndex() == rows.count) {
            out.add(values.bytes, 0, rows.count * plainValues.fixedLength);
        } else {
            copyValues(values, rows, out);
        }
        bounds.addAll(values, rows, keys);
    }

    @DontInline
    private void copyValues(BytesVector values, SelectionVector rows, PaddedByteBuffer out) {
        if (rows.count == 0) {
            return;
        }
        int prefixBytes = plainValues.fixedLength == 0 ? Integer.BYTES : 0;
        byte[] source = values.bytes;
        int[] offsets = values.offsets;
        int[] lengths = values.lengths;
        int lastRow = rows.getEndIndex() - 1;
        byte[] target = out.ensureCapacity(
                offsets[lastRow] + lengths[lastRow] - offsets[rows.getRow(0)] + prefixBytes * rows.count);
        int size = out.size;
        for (int i = 0; i < rows.count; i++) {
            int row = rows.getRow(i);
            int length = lengths[row];
            SwarBytes.putInt(target, size, length);
            SwarBytes.copy(source, offsets[row], target, size + prefixBytes, length);
            size += prefixBytes + length;
        }
        out.size = size;
    }

    private void endPage() {
        PaddedByteBuffer body = pageWriter.beginPage();
        writeLevels(body);
        // An empty dictionary is not written.
        boolean hasIds = usesDictionary && dictionary.size() > 0;
        if (hasIds) {
            writeIds(body);
        } else if (column.type() == PhysicalType.BOOLEAN) {
            writeBits(body);
        } else {
            body.add(pageValues.bytes, 0, pageValues.size);
        }
        uncompressedBytes +=
                pageWriter.writeDataPage(pageRowCount, hasIds ? Encoding.RLE_DICTIONARY : Encoding.PLAIN, dataPages);
        dictionaryPageCount += hasIds ? 1 : 0;
        plainPageCount += hasIds ? 0 : 1;
        // Readers expect no ids after a plain page.
        usesDictionary = hasIds;
        pageValues.size = pageRowCount = 0;
        pageHasNulls = false;
    }

    private void writeLevels(PaddedByteBuffer body) {
        body.size = Integer.BYTES;
        if (pageHasNulls) {
            int groupCount = Math.ceilDiv(pageRowCount, Byte.SIZE);
            writeRunHeader(groupCount, true, body);
            body.add(Arrays.copyOf(levels.toByteArray(), groupCount));
            levels.clear();
        } else {
            writeRunHeader(pageRowCount, false, body);
            body.add(1);
        }
        SwarBytes.putInt(body.bytes, 0, body.size - Integer.BYTES);
    }

    /// @param length the number of repeated values, or of packed groups
    private static void writeRunHeader(int length, boolean isPacked, PaddedByteBuffer body) {
        for (int header = 2 * length + (isPacked ? 1 : 0); header != 0; header >>>= 7) {
            body.add(header < 0x80 ? header : header | 0x80);
        }
    }

    /// Writes one bit-packed run. Looking for repeated ids would take four times as long, and zstd finds them too.
    private void writeIds(PaddedByteBuffer body) {
        int bitWidth = Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(1, dictionary.size() - 1));
        body.add(bitWidth);
        while (pageValues.size % ID_GROUP_BYTES != 0) {
            pageValues.add(0);
        }
        if (pageValues.size > 0) {
            writeRunHeader(pageValues.size / ID_GROUP_BYTES, true, body);
        }
        for (int start = 0; start < pageValues.size; start += ID_BATCH_BYTES) {
            packIds(start, Math.min(pageValues.size, start + ID_BATCH_BYTES), bitWidth, body);
        }
    }

    @DontInline
    private void packIds(int start, int end, int bitWidth, PaddedByteBuffer body) {
        byte[] source = pageValues.bytes;
        byte[] target = body.ensureCapacity(end - start);
        int size = body.size;
        long word = 0;
        // Two ids and seven pending bits fit in a word.
        for (int offset = start, bitCount = 0; offset < end; offset += Long.BYTES) {
            long pair = SwarBytes.getLong(source, offset);
            word |= ((int) pair | pair >>> Integer.SIZE << bitWidth) << bitCount;
            bitCount += 2 * bitWidth;
            SwarBytes.putLong(target, size, word);
            size += bitCount >>> 3;
            word >>>= bitCount & -Byte.SIZE;
            bitCount &= Byte.SIZE - 1;
        }
        body.size = size;
    }

    private void writeBits(PaddedByteBuffer body) {
        for (int index = 0; index < pageValues.size; index++) {
            if (index % Byte.SIZE == 0) {
                body.add(0);
            }
            body.bytes[body.size - 1] |= (byte) (pageValues.bytes[index] << (index % Byte.SIZE));
        }
    }

    /// Appends the chunk to `out`, in which its offsets count, and starts the next one.
    ColumnMetaData finishChunk(PaddedByteBuffer out) {
        if (pageRowCount > 0) {
            endPage();
        }
        long start = out.size;
        List<PageEncodingStats> pageCounts = new ArrayList<>();
        List<Encoding> encodings = new ArrayList<>(List.of(Encoding.RLE, Encoding.PLAIN));
        if (dictionaryPageCount > 0) {
            pageWriter.beginPage().add(dictionaryEntries.bytes, 0, dictionaryEntries.size);
            uncompressedBytes += pageWriter.writeDictionaryPage(dictionary.size(), out);
            encodings.add(Encoding.RLE_DICTIONARY);
            pageCounts.add(new PageEncodingStats(PageType.DICTIONARY_PAGE, Encoding.PLAIN, 1));
            pageCounts.add(new PageEncodingStats(PageType.DATA_PAGE, Encoding.RLE_DICTIONARY, dictionaryPageCount));
        }
        if (plainPageCount > 0) {
            pageCounts.add(new PageEncodingStats(PageType.DATA_PAGE, Encoding.PLAIN, plainPageCount));
        }
        long dataStart = out.size;
        out.add(dataPages.bytes, 0, dataPages.size);
        var chunk = new ColumnMetaData(
                column.type(),
                encodings,
                column.fieldPath(),
                CompressionCodec.ZSTD,
                rowCount,
                uncompressedBytes,
                out.size - start,
                Map.of(),
                dataStart,
                dictionaryPageCount > 0 ? start : null,
                bounds.toStatistics(rowCount - valueCount),
                null,
                null,
                null,
                pageCounts,
                null);
        reset();
        return chunk;
    }
}
