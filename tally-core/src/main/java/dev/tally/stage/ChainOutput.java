package dev.tally.stage;

import dev.tally.exchange.BlockSink;
import dev.tally.exec.output.OutputWriter;

/// Where the last stage of a chain writes. Each is opened only when that stage starts.
public interface ChainOutput {
    /// For a chain that writes formatted rows.
    OutputWriter openDestination();

    /// For a chain that ends in a [StoreOperator].
    BlockSink openStore();

    static ChainOutput of(OutputWriter destination) {
        return new ChainOutput() {
            @Override
            public OutputWriter openDestination() {
                return destination;
            }

            @Override
            public BlockSink openStore() {
                throw new IllegalStateException("the chain was expected to write formatted rows");
            }
        };
    }

    static ChainOutput ofStore(BlockSink store) {
        return new ChainOutput() {
            @Override
            public OutputWriter openDestination() {
                throw new IllegalStateException("the chain was expected to store records");
            }

            @Override
            public BlockSink openStore() {
                return store;
            }
        };
    }
}
