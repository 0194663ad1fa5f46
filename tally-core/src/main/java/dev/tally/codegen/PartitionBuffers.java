package dev.tally.codegen;

/// One thread's write-combining buffers for the rows of [PartitionedGroups], in one array.
final class PartitionBuffers {
    /// The size of each buffer. It is not a power of two, to avoid cache set conflicts.
    static final int WORD_COUNT = 504;

    /// The partition is the hash's top bits, and a table's slot its low ones.
    static final int MAX_PARTITION_BITS = 7;

    final long[] words;

    /// The used words of each buffer, which starts at [#WORD_COUNT] times its partition.
    final int[] sizes;

    /// The partition whose buffer has no room for another row, or -1.
    int fullPartition = -1;

    /// @param partitionCount a power of two
    PartitionBuffers(int partitionCount) {
        words = new long[partitionCount * WORD_COUNT];
        sizes = new int[partitionCount];
    }
}
