package dev.tally.exchange;

/// A thread-safe consumer of completed blocks.
public interface BlockSink {
    /// Not a lambda, because the AOT cache does not archive one in an interface's initializer.
    BlockSink DISCARD = new BlockSink() {
        @Override
        public void accept(int partition, byte[] block, int length) {}
    };

    /// Returns a sink that sends every block to one partition of this one.
    default BlockSink selectPartition(int partition) {
        return (_, block, length) -> accept(partition, block, length);
    }

    /// Consumes the first `length` bytes of `block`, which the caller reuses afterwards.
    void accept(int partition, byte[] block, int length);
}
