package dev.tally.exec.scan;

import dev.tally.format.io.Chunk;
import dev.tally.format.text.ChunkBoundaryFinder;
import dev.tally.util.Limits;
import java.io.Closeable;
import java.io.IOException;
import java.util.function.IntConsumer;

/// Divides one split into chunks. Thread-safe.
sealed interface ChunkReader extends Closeable permits SeekableChunkReader, StreamChunkReader {
    /// Bytes read past a chunk's nominal end, which usually include the end of its last line.
    int READ_AHEAD_BYTES = 512;

    /// Fills `chunk`, with a position relative to the start of the file. Returns the zero-based chunk index, or -1
    /// at the end of the split.
    long readChunk(Chunk chunk, LongRowReservation reservation) throws IOException;

    /// Returns the number of chunks. Valid after all have been read.
    long getChunkCount();

    /// Appends input bytes to a chunk.
    interface Loader {
        /// Appends `byteCount` bytes, or fewer at the end of the input.
        void load(Chunk chunk, int byteCount) throws IOException;
    }

    /// Ends `chunk` at the first boundary at or after `nominalEnd`, loading bytes as needed. If a line exceeds the
    /// row size limit, the chunk ends inside it.
    ///
    /// @param rowReserver receives a lower bound of the last line's length whenever the chunk grows
    static void findChunkEnd(
            Chunk chunk, int nominalEnd, ChunkBoundaryFinder boundaryFinder, Loader loader, IntConsumer rowReserver)
            throws IOException {
        int from = Math.min(nominalEnd, chunk.size);
        while ((chunk.to = boundaryFinder.findBoundary(chunk.bytes, from, chunk.size)) == chunk.size) {
            int size = chunk.size;
            rowReserver.accept(size - nominalEnd);
            if (size - nominalEnd <= Limits.MAX_ROW_BYTES + READ_AHEAD_BYTES) {
                loader.load(chunk, Math.max(READ_AHEAD_BYTES, size - nominalEnd));
            }
            if (chunk.size == size) {
                break;
            }
        }
        rowReserver.accept(chunk.to - nominalEnd);
        chunk.isLast = chunk.to == chunk.size;
    }
}
