package dev.tally.hadoop.protocol;

/// Encodes a block's destination as its key in the shuffle. A negative key is the complement of a counter's index. The
/// keys of a stage's partitions are followed by those of a join's right partitions, and that range is repeated once for
/// each reducer, for the blocks that must reach a given reducer.
///
/// @param partitionCount the stage's partitions, over all sections
public record ShuffleKeys(int partitionCount) {
    private int getStride() {
        return 2 * Math.max(1, partitionCount);
    }

    /// The number of reducers that [#withReducer] can encode.
    public int getMaxReducerCount() {
        return Integer.MAX_VALUE / getStride() - 1;
    }

    public int withReducer(int key, int reducerIndex) {
        return key + (reducerIndex + 1) * getStride();
    }

    /// Returns the reducer that `key` encodes, or -1 if its partition chooses the reducer.
    public int getReducerIndex(int key) {
        return key / getStride() - 1;
    }

    public boolean isJoinBuild(int key) {
        return key % getStride() >= partitionCount;
    }

    public int getPartition(int key) {
        return key % partitionCount;
    }
}
