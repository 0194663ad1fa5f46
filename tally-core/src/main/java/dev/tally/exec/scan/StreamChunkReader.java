package dev.tally.exec.scan;

import dev.tally.CancelledException;
import dev.tally.format.io.Chunk;
import dev.tally.format.text.ChunkBoundaryFinder;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongConsumer;

/// Reads chunks sequentially from a pipe or a compressed file. One thread reads while the others process their chunks.
final class StreamChunkReader implements ChunkReader {
    private final InputStream stream;
    private final ChunkBoundaryFinder boundaryFinder;
    private final int chunkSize;
    private final LongConsumer progress;
    private final ReentrantLock readLock = new ReentrantLock();

    /// The bytes read past the end of the last chunk, from `readAheadOffset`. After a long row they span many chunks.
    private byte[] readAhead = {};

    private int readAheadOffset;

    private long offset;
    private volatile long chunkCount;
    private boolean endOfStream;
    private boolean finished;

    StreamChunkReader(InputStream stream, SourceFile sourceFile, int chunkSize, LongConsumer progress) {
        this.stream = stream;
        this.chunkSize = chunkSize;
        this.progress = progress;
        boundaryFinder = new ChunkBoundaryFinder(sourceFile.format(), chunkSize);
        offset = sourceFile.dataOffset();
    }

    @Override
    public long readChunk(Chunk chunk, LongRowReservation reservation) throws IOException {
        try {
            readLock.lockInterruptibly();
        } catch (InterruptedException e) {
            throw new CancelledException();
        }
        try {
            return finished ? -1 : readNextChunk(chunk, reservation);
        } finally {
            readLock.unlock();
        }
    }

    private long readNextChunk(Chunk chunk, LongRowReservation reservation) throws IOException {
        // Set first, so that the stream is not read again after an exception.
        finished = true;
        chunk.position = offset - 1;
        chunk.size = 0;
        chunk.from = 1;
        chunk.add('\n');
        load(chunk, chunkSize + boundaryFinder.getLookaheadBytes() + READ_AHEAD_BYTES);
        ChunkReader.findChunkEnd(
                chunk,
                chunkSize + 1,
                boundaryFinder,
                this::load,
                rowBytes -> reservation.reserve(chunkCount, rowBytes));
        if (readAheadOffset < readAhead.length) {
            readAheadOffset -= chunk.size - chunk.to;
        } else {
            readAhead = Arrays.copyOfRange(chunk.bytes, chunk.to, chunk.size);
            readAheadOffset = 0;
        }
        offset += chunk.to - 1;
        finished = chunk.isLast;
        progress.accept(chunk.to - 1L);
        long chunkIndex = chunkCount;
        chunkCount = chunkIndex + 1;
        return chunkIndex;
    }

    private void load(Chunk chunk, int byteCount) throws IOException {
        int bufferedBytes = Math.min(byteCount, readAhead.length - readAheadOffset);
        chunk.add(readAhead, readAheadOffset, bufferedBytes);
        readAheadOffset += bufferedBytes;
        int requestedBytes = byteCount - bufferedBytes;
        int bytesRead =
                endOfStream ? 0 : stream.readNBytes(chunk.ensureCapacity(requestedBytes), chunk.size, requestedBytes);
        endOfStream = bytesRead < requestedBytes || endOfStream;
        chunk.size += bytesRead;
    }

    @Override
    public long getChunkCount() {
        return chunkCount;
    }

    @Override
    public void close() throws IOException {
        stream.close();
    }
}
