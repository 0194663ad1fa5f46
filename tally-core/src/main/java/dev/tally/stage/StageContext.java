package dev.tally.stage;

import dev.tally.exchange.BlockSink;
import dev.tally.exec.ExecutionContext;
import dev.tally.exec.aggregate.HashPartitioning;
import dev.tally.exec.output.OutputWriter;
import dev.tally.exec.scan.SourceFile;
import dev.tally.exec.sort.RangePartitionWriter;
import dev.tally.exec.sort.RangeSampler;
import dev.tally.expression.ExpressionCompiler;
import dev.tally.memory.MemoryBudget;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// What an operator needs to run as part of one stage.
///
/// @param budget the share of memory for each aggregation of the stage
/// @param scheme the partitioning of the exchange that is written or read
/// @param records receives what a [RecordWriter] writes
/// @param destination receives what a [StreamedOutputOperator] writes
public record StageContext(
        TaskContext task,
        StageChain chain,
        MemoryBudget budget,
        PartitioningScheme scheme,
        BlockSink records,
        @Nullable OutputWriter destination) {
    public ExecutionContext getResources() {
        return task.resources();
    }

    /// The maximum number of rows in a batch.
    int capacity() {
        return chain.batchCapacity();
    }

    ExpressionCompiler createCompiler() {
        return new ExpressionCompiler(capacity(), chain.literalFormat());
    }

    /// Whether the chain's input is a table whose first file is columnar.
    boolean scansColumnarFiles() {
        List<SourceFile> files = chain.input() instanceof StageChain.TableInput table
                ? task.tables().get(table.tableId()).getDescriptor().files()
                : List.of();
        return !files.isEmpty() && files.getFirst().isColumnar();
    }

    HashPartitioning getHashing() {
        return ((PartitioningScheme.Hash) scheme).partitioning();
    }

    /// Returns the factory of each thread's writer.
    Supplier<RangePartitionWriter> openRangeWriters() {
        if (scheme instanceof PartitioningScheme.SampledRange(int rangeCount)) {
            RangeSampler sampler = new RangeSampler(rangeCount);
            return () ->
                    new RangePartitionWriter(sampler, records, getResources().budget());
        }
        return () -> new RangePartitionWriter(
                ((PartitioningScheme.Range) scheme).partitioner(),
                records,
                getResources().budget());
    }
}
