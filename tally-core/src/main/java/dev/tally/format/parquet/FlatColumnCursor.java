package dev.tally.format.parquet;

import dev.hardwood.internal.encoding.RleBitPackingHybridDecoder;
import dev.hardwood.internal.metadata.PageHeader;
import dev.hardwood.metadata.ColumnChunk;
import dev.hardwood.metadata.Encoding;
import dev.hardwood.schema.ColumnSchema;
import dev.tally.format.columnar.BufferPool;
import dev.tally.format.columnar.ColumnarInput;
import dev.tally.format.columnar.ColumnarReader;
import dev.tally.format.columnar.VectorBuilder;
import dev.tally.util.DontInline;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.util.SwarBytes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Iterates over the chunk of a column without repetition, on the caller's thread. A batch lies within one page, so it
/// has one encoding.
///
/// A page is decompressed only when a batch of it is requested, so a selective filter skips most pages.
final class FlatColumnCursor {
    private final ColumnSchema column;
    private final PageReader pages;
    private final PaddedByteBuffer page;
    private final PaddedByteBuffer dictionaryPage;
    private final PhysicalValues values;
    private final PrimitiveDecoder decoder;
    private final int[] levels;
    private final int[] ids;

    /// For a batch with nulls: the id of null, and then the ids of the values.
    private final int[] compactIds;

    private ColumnarReader.@Nullable Dictionary dictionary;

    /// Null if the page has no nulls.
    private @Nullable RleBitPackingHybridDecoder levelDecoder;

    /// Null if the page is not dictionary-encoded.
    private @Nullable RleBitPackingHybridDecoder idDecoder;

    private int idBitWidth;
    private int levelsStart;
    private int levelsLength;

    /// The pages that have been found and are not yet decompressed.
    private PageReader.@Nullable Page pendingDictionary;

    private PageReader.@Nullable Page pendingPage;
    private int pageRowCount;

    /// The indexes in the page after the current batch, and after the last row that was decoded.
    private int batchEnd;

    private int decodedEnd;
    private int rowCount;
    private int valueCount;

    FlatColumnCursor(ColumnarInput input, ColumnSchema column, ColumnChunk chunk, int capacity, BufferPool buffers) {
        this.column = column;
        pages = new PageReader(input, chunk, buffers.acquire());
        page = buffers.acquire();
        dictionaryPage = buffers.acquire();
        values = new PhysicalValues(column);
        decoder = new PrimitiveDecoder(column, values);
        levels = new int[capacity];
        ids = new int[capacity];
        compactIds = new int[capacity + 1];
    }

    /// Returns the positive number of rows that [#advance] can pass, after moving to the next page if necessary.
    int prepareRows() throws IOException {
        while (batchEnd >= pageRowCount) {
            findPage();
        }
        return pageRowCount - batchEnd;
    }

    @DontInline
    private void findPage() throws IOException {
        PageReader.Page next = pages.nextPage();
        PageHeader header = next.header();
        batchEnd = decodedEnd = pageRowCount = 0;
        if (header.dictionaryPageHeader() != null) {
            pendingDictionary = next;
        } else if (header.dataPageHeaderV2() != null || header.dataPageHeader() != null) {
            pendingPage = next;
            pageRowCount = header.dataPageHeaderV2() != null
                    ? header.dataPageHeaderV2().numValues()
                    : header.dataPageHeader().numValues();
        }
    }

    /// Makes the next `count` rows the current batch.
    void advance(int count) {
        batchEnd += count;
        rowCount = count;
    }

    @DontInline
    private void decodeBatch() {
        try {
            if (pendingPage != null) {
                openPendingPages(pendingPage);
            }
            for (int batchStart = batchEnd - rowCount; decodedEnd < batchEnd; ) {
                readRows(decodedEnd == batchStart ? rowCount : Math.min(levels.length, batchStart - decodedEnd));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @DontInline
    private void openPendingPages(PageReader.Page dataPage) throws IOException {
        if (pendingDictionary != null) {
            pages.readBody(pendingDictionary, dictionaryPage);
            openDictionary(pendingDictionary.header().dictionaryPageHeader().numValues());
        }
        pendingDictionary = pendingPage = null;
        pages.readBody(dataPage, page);
        openDataPage(dataPage.header());
    }

    private void openDictionary(int entryCount) throws IOException {
        if (dictionary != null || entryCount < 0 || entryCount > Math.max(2, dictionaryPage.size)) {
            throw new IOException("column " + column.name() + " has an invalid dictionary page");
        }
        PhysicalValues entries = new PhysicalValues(column);
        entries.openPage(Encoding.PLAIN, dictionaryPage, 0, () -> entryCount);
        entries.read(entryCount);
        dictionary = new ColumnarReader.Dictionary(
                new PrimitiveDecoder(column, entries)::decode, entryCount, () -> entries.sliceStoredValues(entryCount));
    }

    private void openDataPage(PageHeader header) throws IOException {
        Encoding encoding;
        boolean isOptional = column.maxDefinitionLevel() > 0;
        if (header.dataPageHeaderV2() != null) {
            var version2 = header.dataPageHeaderV2();

            encoding = version2.encoding();
            levelsStart = version2.repetitionLevelsByteLength();
            levelsLength = version2.definitionLevelsByteLength();
        } else {
            if (isOptional && header.dataPageHeader().definitionLevelEncoding() != Encoding.RLE) {
                throw new UnsupportedOperationException("column " + column.name() + " has bit-packed levels");
            }

            encoding = header.dataPageHeader().encoding();
            levelsStart = isOptional ? Integer.BYTES : 0;
            levelsLength = isOptional ? SwarBytes.getInt(page.bytes, 0) : 0;
        }
        if (levelsLength < 0 || levelsLength > page.size - levelsStart) {
            throw new IOException("the levels of column " + column.name() + " extend past the end of their page");
        }
        RleBitPackingHybridDecoder runs = createLevelDecoder();
        levelDecoder = !isOptional || runs.isSingleRleRunOf(column.maxDefinitionLevel(), pageRowCount) ? null : runs;
        openValues(encoding, levelsStart + levelsLength);
    }

    private RleBitPackingHybridDecoder createLevelDecoder() {
        int bitWidth = Integer.SIZE - Integer.numberOfLeadingZeros(column.maxDefinitionLevel());
        return new RleBitPackingHybridDecoder(page.bytes, levelsStart, levelsLength, bitWidth);
    }

    private void openValues(Encoding encoding, int start) throws IOException {
        idDecoder = null;
        if (start == page.size) {
            // A page of nulls may omit even the header of its encoding.
            values.openPage(Encoding.PLAIN, page, start, () -> 0);
        } else if (encoding != Encoding.RLE_DICTIONARY && encoding != Encoding.PLAIN_DICTIONARY) {
            values.openPage(encoding, page, start, this::countPageValues);
        } else if (dictionary == null) {
            throw new IOException("column " + column.name() + " has no dictionary page");
        } else {
            idBitWidth = page.bytes[start];
            idDecoder = new RleBitPackingHybridDecoder(page.bytes, start + 1, page.size - start - 1, idBitWidth);
        }
    }

    private int countPageValues() {
        if (levelDecoder == null) {
            return pageRowCount;
        }
        RleBitPackingHybridDecoder runs = createLevelDecoder();
        int count = 0;
        for (int remaining = pageRowCount; remaining > 0; remaining -= levels.length) {
            count += readLevels(runs, Math.min(remaining, levels.length));
        }
        return count;
    }

    /// Replaces each of `count` levels with 1 for a value and 0 for a null, and returns the number of values.
    @DontInline
    private int readLevels(RleBitPackingHybridDecoder runs, int count) {
        int[] isPresent = levels;
        runs.readInts(isPresent, 0, count);
        int nullLevel = column.maxDefinitionLevel() - 1;
        int presentCount = 0;
        for (int row = 0; row < count; row++) {
            isPresent[row] = (nullLevel - isPresent[row]) >>> 31;
            presentCount += isPresent[row];
        }
        return presentCount;
    }

    @DontInline
    private void readRows(int count) throws IOException {
        decodedEnd += count;
        valueCount = levelDecoder == null ? count : readLevels(levelDecoder, count);
        if (idDecoder == null) {
            values.read(valueCount);
            return;
        }
        int entryCount = Objects.requireNonNull(dictionary).entryCount();
        if (valueCount == count) {
            readIds(idDecoder, ids, 0, entryCount);
        } else {
            compactIds[0] = entryCount;
            readIds(idDecoder, compactIds, 1, entryCount);
            spreadIds(count);
        }
    }

    private void readIds(RleBitPackingHybridDecoder runs, int[] target, int start, int entryCount) throws IOException {
        if (idBitWidth == 0) {
            // The decoder would write nothing.
            Arrays.fill(target, start, start + valueCount, 0);
        }
        runs.readInts(target, start, valueCount);
        if (hasIdOutOfRange(target, start, start + valueCount, entryCount)) {
            throw new IOException("column " + column.name() + " refers to an entry that its dictionary lacks");
        }
    }

    @DontInline
    private static boolean hasIdOutOfRange(int[] source, int start, int end, int entryCount) {
        int signs = 0;
        for (int index = start; index < end; index++) {
            signs |= source[index] | (entryCount - 1 - source[index]);
        }
        return signs < 0;
    }

    /// Copies each of `compactIds` to its row, without branches.
    @DontInline
    private void spreadIds(int count) {
        int[] source = compactIds;
        int[] target = ids;
        int[] isPresent = levels;
        for (int row = 0, index = 0; row < count; row++) {
            int present = isPresent[row];
            index += present;
            target[row] = source[index * present];
        }
    }

    ColumnarReader.@Nullable EncodedBatch getEncodedBatch() {
        decodeBatch();
        return idDecoder == null
                ? null
                : new ColumnarReader.EncodedBatch(Objects.requireNonNull(dictionary), ids, valueCount < rowCount);
    }

    /// Stores the rows of a batch that is not dictionary-encoded.
    void decode(VectorBuilder out) {
        decodeBatch();
        decoder.decode(valueCount, out);
        if (valueCount < rowCount) {
            out.insertNulls(levels, valueCount, rowCount);
        }
    }
}
