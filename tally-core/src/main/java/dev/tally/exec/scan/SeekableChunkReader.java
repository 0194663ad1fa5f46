package dev.tally.exec.scan;

import dev.tally.filesystem.IoErrors;
import dev.tally.filesystem.Storage;
import dev.tally.filesystem.StoragePath;
import dev.tally.format.io.Chunk;
import dev.tally.format.text.ChunkBoundaryFinder;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;

/// Reads chunks by random access. Chunk `n` contains the lines that start in the `n`th range of `chunkSize` bytes. Each
/// thread finds both boundaries of its chunk deterministically, so threads need no coordination.
final class SeekableChunkReader implements ChunkReader {
    private final Storage.RandomAccessInput input;
    private final StoragePath location;
    private final SourceFile sourceFile;
    private final ChunkBoundaryFinder boundaryFinder;
    private final int chunkSize;
    private final long firstChunkIndex;
    private final long chunkCount;
    private final AtomicLong nextChunkIndex = new AtomicLong();
    private final LongConsumer progress;

    SeekableChunkReader(StoragePath path, SourceFile sourceFile, FileSplit split, int chunkSize, LongConsumer progress)
            throws IOException {
        this.location = path;
        this.sourceFile = sourceFile;
        this.chunkSize = chunkSize;
        this.progress = progress;
        boundaryFinder = new ChunkBoundaryFinder(sourceFile.format(), chunkSize);
        firstChunkIndex = Math.max(Math.ceilDiv(split.from(), chunkSize), sourceFile.dataOffset() / chunkSize);
        chunkCount = Math.max(0, Math.ceilDiv(Math.min(split.to(), sourceFile.size()), chunkSize) - firstChunkIndex);
        // Memory mapping is not worthwhile for a single chunk.
        input = path.storage().openRandomAccess(path.path(), chunkCount > 1 ? sourceFile.size() : 0);
        try {
            if (sourceFile.version() != null) {
                sourceFile.version().verifyOpened(path);
            }
        } catch (IOException e) {
            IoErrors.closeQuietly(input);
            throw e;
        }
    }

    @Override
    public long readChunk(Chunk chunk, LongRowReservation reservation) throws IOException {
        long chunkIndex = nextChunkIndex.getAndIncrement();
        if (chunkIndex >= chunkCount) {
            if (chunkCount > 1 && sourceFile.version() != null) {
                sourceFile.version().verifyRead(location);
            }
            return -1;
        }
        long from = Math.max(sourceFile.dataOffset(), (firstChunkIndex + chunkIndex) * chunkSize);
        int end = (int) (Math.min(sourceFile.size(), (firstChunkIndex + chunkIndex + 1) * chunkSize) - from) + 1;
        chunk.position = from - 1;
        chunk.size = 0;
        if (from == sourceFile.dataOffset()) {
            chunk.add('\n');
        }
        load(chunk, end - chunk.size + boundaryFinder.getLookaheadBytes() + READ_AHEAD_BYTES);
        chunk.from = from == sourceFile.dataOffset() ? 1 : boundaryFinder.findBoundary(chunk.bytes, 1, end);
        chunk.to = chunk.from;
        chunk.isLast = false;
        if (chunk.from < end) {
            IntConsumer rowReserver = rowBytes -> reservation.reserve(chunkIndex, rowBytes);
            ChunkReader.findChunkEnd(chunk, end, boundaryFinder, this::load, rowReserver);
            // A long line may span entire ranges. The next chunk starts in the range where that line ends.
            int nextBoundary = end + (chunk.to - end) / chunkSize * chunkSize;
            if (nextBoundary > end && !chunk.isLast) {
                load(chunk, boundaryFinder.getLookaheadBytes() + READ_AHEAD_BYTES);
                ChunkReader.findChunkEnd(chunk, nextBoundary, boundaryFinder, this::load, rowReserver);
            }
        }
        progress.accept(end - 1);
        return chunkIndex;
    }

    private void load(Chunk chunk, int requestedBytes) throws IOException {
        long offset = chunk.position + chunk.size;
        int length = (int) Math.min(requestedBytes, sourceFile.size() - offset);
        input.read(offset, chunk.ensureCapacity(length), chunk.size, length);
        chunk.size += length;
    }

    @Override
    public long getChunkCount() {
        return chunkCount;
    }

    @Override
    public void close() throws IOException {
        input.close();
    }
}
