package dev.tally.format.text;

import dev.tally.format.io.Chunk;
import dev.tally.format.io.LineTerminators;
import dev.tally.format.io.StructuralIndex;
import dev.tally.util.SwarBytes;
import dev.tally.util.Utf8;
import dev.tally.vector.BytesVector;
import dev.tally.vector.SelectionVector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Produces one row per word.
public final class WordScanner extends TextScanner {
    private final StructuralIndex structuralIndex = new StructuralIndex();

    /// The index in the chunk of each row's word.
    private final int[] wordIndexes;

    private final WordRecords words;

    private int rowCount;
    private int lineCount;

    /// Whether a generated loop can read the chunk; null until computed.
    private @Nullable Boolean isRegular;

    private final @Nullable WordSegmenter segmenter;

    /// The start and end offset of each word of the chunk.
    int[] offsets = {};

    int offsetCount;

    public WordScanner(FileFormat.Words format, int capacity) {
        super(capacity);
        segmenter = format.segmented() ? new WordSegmenter() : null;
        wordIndexes = new int[capacity];
        words = new WordRecords(format, this, wordIndexes);
    }

    @Override
    public int tokenize(Chunk newChunk) {
        chunk = newChunk;
        isRegular = null;
        nextRecord = 0;
        structuralIndex.indexWords(chunk);
        if (!structuralIndex.isAscii() && replaceUnicodeSpaces()) {
            structuralIndex.indexWords(chunk);
        }
        structuralIndex.collectOffsets(structuralIndex.masks);
        validateChunk(chunk.to, structuralIndex);
        offsets = structuralIndex.offsets;
        offsetCount = structuralIndex.count;
        if (segmenter != null) {
            segmenter.segmentTokens(chunk.bytes, offsets, offsetCount);
            offsets = segmenter.offsets;
            offsetCount = segmenter.offsetCount;
        }
        lineCount = LineTerminators.countLines(chunk.bytes, chunk.from, chunk.to);
        return chunk.to;
    }

    /// Overwrites non-ASCII whitespace with ASCII spaces, and returns whether there was any.
    private boolean replaceUnicodeSpaces() {
        byte[] bytes = chunk.bytes;
        boolean found = false;
        for (int wordOffset = chunk.from; wordOffset < chunk.to; wordOffset += 8) {
            // Their UTF-8 lead byte is C2, or E0 to E3.
            long word = SwarBytes.getLong(bytes, wordOffset);
            long leadByteMask = SwarBytes.matchBytes(word, SwarBytes.broadcast(0xC2))
                    | SwarBytes.matchBytes(word & SwarBytes.broadcast(0xFC), SwarBytes.broadcast(0xE0));
            for (leadByteMask = SwarBytes.maskLowBytes(leadByteMask, chunk.to - wordOffset);
                    leadByteMask != 0;
                    leadByteMask &= leadByteMask - 1) {
                int offset = wordOffset + (Long.numberOfTrailingZeros(leadByteMask) >>> 3);
                int length = Utf8.getSequenceLength(bytes[offset]);
                if (Utf8.isWhitespace(Math.max(0, Utf8.decode(bytes, offset, length)))) {
                    Arrays.fill(bytes, offset, offset + length, (byte) ' ');
                    found = true;
                }
            }
        }
        return found;
    }

    @Override
    public int getLineCount() {
        return lineCount;
    }

    @Override
    public int nextBatch() {
        clear();
        rowCount = words.takeDeferredCount();
        if (rowCount == 0) {
            rowCount = Math.min(getCapacity(), words.getRecordCount() - nextRecord);
            for (int row = 0, first = nextRecord; row < rowCount; row++) {
                wordIndexes[row] = first + row;
            }
            nextRecord += rowCount;
        }
        for (int row = 0; needsRowValidation && row < rowCount; row++) {
            validateRow(row);
        }
        return rowCount;
    }

    @Override
    public int getRowStart(int row) {
        return offsets[2 * wordIndexes[row]];
    }

    @Override
    public int getRowEnd(int row) {
        return offsets[2 * wordIndexes[row] + 1];
    }

    /// A word may contain NUL, which a generated loop cannot distinguish from the padding of a key.
    @Override
    public @Nullable RegularRecords findRegularRecords() {
        if (isRegular == null) {
            isRegular = !needsRowValidation && !SwarBytes.contains(chunk.bytes, chunk.from, chunk.to, 0);
        }
        return isRegular && nextRecord < words.getRecordCount() ? words : null;
    }

    @Override
    protected void extractColumn(int field, SelectionVector rows, BytesVector out) {
        out.bytes = chunk.bytes;
        for (int row = 0; row < rowCount; row++) {
            out.setSlice(row, getRowStart(row), getRowEnd(row) - getRowStart(row));
        }
    }
}
