package dev.tally.exchange;

import dev.tally.util.PaddedByteBuffer;

/// Records that follow each other in one array. Each is a key, which may be empty, and then a payload.
public final class RecordBlock {
    public final PaddedByteBuffer data = new PaddedByteBuffer();
    public final int[] starts;
    public final int[] keyLengths;
    public final int[] lengths;

    public int recordCount;

    /// An upper bound on [#lengths].
    public int maxLength;

    public RecordBlock(int capacity) {
        starts = new int[capacity];
        keyLengths = new int[capacity];
        lengths = new int[capacity];
    }
}
