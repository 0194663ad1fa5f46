package dev.tally.exec.output;

import dev.tally.memory.SpillablePageStore;
import dev.tally.util.PaddedByteBuffer;
import java.util.ArrayList;
import java.util.List;

/// The rows of a [ColumnarOutputWriter], as one sequence of bytes in the page store. One thread at a time appends,
/// while others read and free the segments that are stored.
final class RowSpool {
    static final int SEGMENT_BYTES = 256 << 10;

    private final SpillablePageStore store;
    private final List<Long> segments = new ArrayList<>();
    private final PaddedByteBuffer openSegment = new PaddedByteBuffer();
    private long size;
    private long storedSize;
    private int freedSegmentCount;

    RowSpool(SpillablePageStore store) {
        this.store = store;
    }

    void append(byte[] bytes, int start, int end) {
        for (int offset = start, length; offset < end; offset += length) {
            length = Math.min(end - offset, SEGMENT_BYTES - openSegment.size);
            openSegment.add(bytes, offset, length);
            if (openSegment.size == SEGMENT_BYTES) {
                storeOpenSegment();
            }
        }
        size += end - start;
    }

    /// Stores the last segment, after which nothing may be appended.
    void finish() {
        if (openSegment.size > 0) {
            storeOpenSegment();
        }
    }

    private void storeOpenSegment() {
        long handle = store.putBlock(openSegment.bytes, openSegment.size);
        synchronized (this) {
            segments.add(handle);
            storedSize += openSegment.size;
        }
        openSegment.size = 0;
    }

    /// Returns the number of bytes appended. Only the appending thread may call it.
    long getSize() {
        return size;
    }

    /// Returns the number of bytes that can be read.
    synchronized long getStoredSize() {
        return storedSize;
    }

    /// Appends the segment that starts at `position` to `target`.
    void readSegment(long position, PaddedByteBuffer target) {
        long handle;
        synchronized (this) {
            handle = segments.get((int) (position / SEGMENT_BYTES));
        }
        store.read(handle, target);
    }

    /// Frees the segments that end at or before `position`.
    synchronized void freeBefore(long position) {
        while (freedSegmentCount < position / SEGMENT_BYTES) {
            store.freeBlock(segments.get(freedSegmentCount++));
        }
    }
}
