package dev.tally.format.columnar;

import dev.tally.util.PaddedByteBuffer;
import java.util.ArrayList;
import java.util.List;

/// The byte buffers that one thread reuses from row group to row group.
public final class BufferPool {
    private final List<PaddedByteBuffer> buffers = new ArrayList<>();
    private final long maxRetainedBytes;
    private int acquiredCount;

    public BufferPool(long maxRetainedBytes) {
        this.maxRetainedBytes = maxRetainedBytes;
    }

    /// Returns an empty buffer. Each row group acquires in the same order, so a buffer rarely has to grow again.
    public PaddedByteBuffer acquire() {
        if (acquiredCount == buffers.size()) {
            buffers.add(new PaddedByteBuffer());
        }
        PaddedByteBuffer buffer = buffers.get(acquiredCount++);
        buffer.size = 0;
        return buffer;
    }

    /// Ends the use of every buffer. The large ones are freed, because no reservation covers them any longer.
    public void releaseAll() {
        acquiredCount = 0;
        long retainedBytes = 0;
        for (int index = 0; index < buffers.size(); index++) {
            retainedBytes += buffers.get(index).bytes.length;
            if (retainedBytes > maxRetainedBytes) {
                buffers.subList(index, buffers.size()).clear();
            }
        }
    }
}
