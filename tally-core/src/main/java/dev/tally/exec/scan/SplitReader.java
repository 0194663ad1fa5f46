package dev.tally.exec.scan;

import dev.tally.concurrent.Sequencer;
import dev.tally.filesystem.IoErrors;
import dev.tally.format.csv.CsvDialect;
import dev.tally.format.io.Chunk;
import dev.tally.format.io.Encoding;
import dev.tally.format.io.Transcoder;
import dev.tally.format.text.FileFormat;
import dev.tally.format.text.NonDataLines;
import dev.tally.format.text.TextScanner;
import dev.tally.util.Limits;
import dev.tally.util.PaddedByteBuffer;
import dev.tally.util.SwarBytes;
import java.io.IOException;
import java.util.function.Function;

/// The read state of one split, shared by the scan threads. Each thread speculatively tokenizes its chunk as if it
/// started at a row boundary. Then, in chunk order, it obtains its first line number and checks whether the previous
/// chunk ended inside a field; if so, it prepends the partial row and tokenizes again.
final class SplitReader extends OpenSplit {
    /// The rows that start in this many bytes of a file show whether most of its rows are bad.
    private static final int SAMPLE_BYTES = 16 << 10;

    /// The position at which the file's sampled rows end.
    final long sampleEnd;

    private final ChunkReader reader;
    private final boolean needsTranscoding;
    private final Sequencer sequencer = new Sequencer();

    /// The incomplete last row of the previous chunk, after one padding byte.
    private final PaddedByteBuffer partialRow = new PaddedByteBuffer();

    private long lineCount;

    /// Whether `partialRow` starts at the file's first row.
    private boolean partialRowIsFirst;
    /// Whether `partialRow` is a total row that may be the file's last, and not an open field.
    private boolean partialRowIsTotal;
    /// Whether every chunk before [#sampleEnd] has been taken.
    private volatile boolean sampleTaken;

    SplitReader(FileSplit split, SourceFile sourceFile, ChunkReader reader) {
        super(split, sourceFile);
        this.reader = reader;
        needsTranscoding = sourceFile.encoding().needsChunkTranscoding();
        sampleEnd = sourceFile.basePosition()
                + (sourceFile.dataOffset() + SAMPLE_BYTES) * (needsTranscoding ? Encoding.MAX_EXPANSION : 1);
    }

    /// See [ChunkReader#readChunk].
    ///
    /// @param scratch a buffer for the transcoded text
    /// @param transcoders returns the calling thread's transcoder for an encoding
    long readChunk(
            Chunk chunk,
            PaddedByteBuffer scratch,
            Function<Encoding, Transcoder> transcoders,
            LongRowReservation reservation) {
        long chunkIndex;
        try {
            chunkIndex = reader.readChunk(chunk, reservation);
        } catch (IOException e) {
            throw IoErrors.createReadError(sourceFile.name(), e);
        }
        if (chunkIndex < 0 || chunk.position + chunk.to >= sourceFile.dataOffset() + SAMPLE_BYTES) {
            sampleTaken = true;
        }
        if (chunkIndex >= 0) {
            chunk.first = chunk.position + chunk.from == sourceFile.dataOffset();
            // Sealing discards the bytes past `to`. An empty chunk may lie in the middle of a line.
            chunk.rowFollows = chunk.to > chunk.from
                    && sourceFile.format() instanceof FileFormat.Delimited delimited
                    && NonDataLines.isCertainRow(chunk.bytes, chunk.to, chunk.size, delimited.dialect());
        }
        if (chunkIndex >= 0 && needsTranscoding) {
            scratch.size = 0;
            scratch.add('\n');
            transcoders.apply(sourceFile.encoding()).transcodeLines(chunk.bytes, chunk.from, chunk.to, scratch);
            chunk.position = (chunk.position + chunk.from) * Encoding.MAX_EXPANSION;
            chunk.swapBuffer(scratch);
        }
        chunk.position += sourceFile.basePosition();
        return chunkIndex;
    }

    @Override
    boolean isSampleTaken() {
        return sampleTaken;
    }

    @Override
    long getChunkCount() {
        return reader.getChunkCount();
    }

    /// Positions `scanner` at the rows of `chunk`, and returns the number of lines before them in the split.
    long tokenizeChunk(Chunk chunk, long chunkIndex, TextScanner scanner, LongRowReservation reservation) {
        chunk.seal();
        int speculativeEnd = scanner.tokenize(chunk);
        long[] precedingLineCount = new long[1];
        sequencer.runInOrder(chunkIndex, () -> {
            reservation.reserve(chunkIndex, partialRow.size);
            int splitEnd = partialRow.size == 0 ? speculativeEnd : prependPartialRow(chunk, scanner);
            int end = scanner.markTotalRows(splitEnd);
            if (end < chunk.to) {
                partialRowIsFirst = chunk.first && end == chunk.from;
                partialRowIsTotal = end < splitEnd;
                partialRow.add('\n');
                partialRow.add(chunk.bytes, end, chunk.to - end);
            }

            precedingLineCount[0] = lineCount;
            lineCount += scanner.getLineCount();
        });
        return precedingLineCount[0];
    }

    private int prependPartialRow(Chunk chunk, TextScanner scanner) {
        CsvDialect dialect = ((FileFormat.Delimited) sourceFile.format()).dialect();
        boolean mayClose = dialect.escape() != CsvDialect.NONE
                || SwarBytes.indexOf(chunk.bytes, chunk.from, chunk.to, dialect.quote()) < chunk.to;
        chunk.position += chunk.from - partialRow.size;
        partialRow.add(chunk.bytes, chunk.from, chunk.to - chunk.from);
        chunk.first = partialRowIsFirst;
        if (mayClose || partialRowIsTotal || chunk.isLast || partialRow.size > Limits.MAX_ROW_BYTES) {
            chunk.swapBuffer(partialRow);
        } else {
            chunk.to = chunk.from;
        }
        chunk.seal();
        return scanner.tokenize(chunk);
    }

    /// Returns false for a shared split, whose partial row another thread may be changing.
    @Override
    boolean isInsideRow() {
        return !isShared() && partialRow.size > 0;
    }

    @Override
    void closeFile() {
        IoErrors.closeQuietly(reader);
    }

    @Override
    ScanStatistics.SplitResult toSplitResult() {
        return new ScanStatistics.SplitResult(split, lineCount, partialRow.size > 0);
    }
}
