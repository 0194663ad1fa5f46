package dev.tally.format.orc;

import dev.tally.format.columnar.ColumnarInput;
import dev.tally.util.DontInline;
import dev.tally.util.PaddedByteBuffer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.Consumer;
import org.apache.orc.CompressionCodec;
import org.apache.orc.impl.InStream;
import org.apache.orc.impl.PositionProvider;
import org.apache.orc.storage.common.io.DiskRangeList;
import org.jspecify.annotations.Nullable;

/// Reads and decompresses one stream of a stripe, a chunk at a time. ORC's own streams need all their bytes in memory.
final class StripeStream extends InStream {
    /// Small chunks are read together, because each read of a remote file is a request.
    static final int READ_AHEAD_BYTES = 256 << 10;

    private final ColumnarInput input;
    private final @Nullable CompressionCodec codec;
    private final int maxChunkBytes;
    /// The stored bytes that have been read and not consumed.
    private ByteBuffer stored = ByteBuffer.allocate(0);

    /// The current chunk, and the offset of its next byte.
    final PaddedByteBuffer chunk = new PaddedByteBuffer();

    int cursor;

    /// @param codec null if the file is not compressed
    /// @param maxChunkBytes the file's compression block size
    StripeStream(ColumnarInput input, long offset, long length, @Nullable CompressionCodec codec, int maxChunkBytes) {
        super("the stream at offset " + offset, offset, length);
        this.codec = codec;
        this.maxChunkBytes = maxChunkBytes;
        this.input = input;
    }

    @Override
    public int read() throws IOException {
        return cursor < chunk.size || readChunk() ? chunk.bytes[cursor++] & 0xFF : -1;
    }

    @Override
    public int read(byte[] target, int targetOffset, int maxCount) throws IOException {
        int count = Math.min(maxCount, available());
        System.arraycopy(chunk.bytes, cursor, target, targetOffset, count);
        cursor += count;
        return count == 0 && maxCount > 0 ? -1 : count;
    }

    /// Returns 0 only at the end, as ORC's decoders expect.
    @Override
    public int available() throws IOException {
        return cursor < chunk.size || readChunk() ? chunk.size - cursor : 0;
    }

    /// Returns false at the end of the stream.
    @DontInline
    private boolean readChunk() throws IOException {
        cursor = chunk.size = 0;
        while (chunk.size == 0 && getRemainingBytes() > 0) {
            int count = (int) Math.min(READ_AHEAD_BYTES, getRemainingBytes());
            boolean isCompressed = false;
            if (codec != null) {
                ByteBuffer header = readStored(3).order(ByteOrder.LITTLE_ENDIAN);
                isCompressed = (header.get(0) & 1) == 0;
                count = (header.getChar() | (header.get() & 0xFF) << Character.SIZE) >>> 1;
            }
            ByteBuffer source = readStored(count);
            if (codec != null && isCompressed) {
                ByteBuffer target = ByteBuffer.wrap(chunk.ensureCapacity(maxChunkBytes), 0, maxChunkBytes);
                codec.decompress(source, target);
                chunk.size = target.limit();
            } else {
                chunk.add(source.array(), source.arrayOffset(), count);
            }
        }
        return chunk.size > 0;
    }

    private long getRemainingBytes() {
        return length - position + stored.remaining();
    }

    /// Consumes `count` bytes. The result is valid until the next call.
    private ByteBuffer readStored(int count) throws IOException {
        if (count > getRemainingBytes()) {
            throw new IOException(name + " ends inside a chunk");
        }
        if (count > stored.remaining()) {
            int size = Math.clamp(getRemainingBytes(), count, Math.max(count, READ_AHEAD_BYTES));
            stored = size > stored.capacity() ? ByteBuffer.allocate(size).put(stored) : stored.compact();
            input.read(offset + position, stored.array(), stored.position(), size - stored.position());
            position += size - stored.position();
            stored.position(0).limit(size);
        }
        stored.position(stored.position() + count);
        return stored.slice(stored.position() - count, count);
    }

    @Override
    public void close() {}

    @Override
    public void seek(PositionProvider index) {
        throw new UnsupportedOperationException("a stripe is read from its start");
    }

    @Override
    protected void setCurrent(DiskRangeList range, boolean isJump) {
        throw new UnsupportedOperationException("a stripe is read from its start");
    }

    @Override
    public void changeIv(Consumer<byte[]> modifier) {}
}
