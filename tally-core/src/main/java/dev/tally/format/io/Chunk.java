package dev.tally.format.io;

import dev.tally.util.Limits;
import dev.tally.util.PaddedByteBuffer;

/// Complete lines of one file, in `[from, to)`. They are always preceded by one byte, which is a line terminator unless
/// the file is read as words.
public final class Chunk extends PaddedByteBuffer {
    public int from;
    public int to;

    /// The input position of `bytes[0]`.
    public long position;

    /// Whether this is the last chunk of the file.
    public boolean isLast;
    /// Whether it starts at the file's first row.
    public boolean first;
    /// Whether the file is known to have a row after it.
    public boolean rowFollows;

    /// Creates the first chunk of a file from `text`, which starts with a padding line feed.
    public static Chunk of(PaddedByteBuffer text, boolean isLast) {
        Chunk chunk = new Chunk();
        chunk.swapBuffer(text);
        chunk.isLast = isLast;
        chunk.seal();
        return chunk;
    }

    /// Swaps arrays with `text`, which starts with a padding line feed.
    public void swapBuffer(PaddedByteBuffer text) {
        byte[] previousBytes = bytes;
        bytes = text.bytes;
        size = text.size;
        text.bytes = previousBytes;
        text.size = 0;
        from = 1;
        to = size;
    }

    /// Terminates the last line if necessary, and discards the bytes after `to`.
    public void seal() {
        size = to;
        if (to > from && (isLast || to - from > Limits.MAX_ROW_BYTES) && !LineTerminators.isTerminator(bytes[to - 1])) {
            add('\n');
            to++;
        }
        add(0);
    }
}
