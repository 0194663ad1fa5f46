package dev.tally.memory;

import dev.tally.util.PaddedByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;

/// One thread's output, buffered until the preceding output has been written. A join can turn one chunk into any
/// number of rows, so the excess spills to the page store.
public final class PendingOutput {
    private static final int MAX_BUFFERED_BYTES = 4 << 20;

    /// The caller appends to this, and reads it after [#loadNext].
    public final PaddedByteBuffer buffer = new PaddedByteBuffer();

    private final SpillablePageStore store;
    private final Deque<Long> storedBlocks = new ArrayDeque<>();

    public PendingOutput(SpillablePageStore store) {
        this.store = store;
    }

    /// Must be called between rows.
    public void spillIfFull() {
        if (buffer.size > MAX_BUFFERED_BYTES) {
            spillBuffer();
        }
    }

    /// Loads the oldest output into `buffer`, or returns false if there is none. The caller must then empty `buffer`.
    public boolean loadNext() {
        if (!storedBlocks.isEmpty()) {
            if (buffer.size > 0) {
                spillBuffer();
            }
            store.readAndFree(storedBlocks.removeFirst(), buffer);
        }
        return buffer.size > 0;
    }

    private void spillBuffer() {
        storedBlocks.addLast(store.putBlock(buffer.bytes, buffer.size));
        buffer.size = 0;
    }
}
