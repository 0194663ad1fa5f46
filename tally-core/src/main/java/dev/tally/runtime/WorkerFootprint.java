package dev.tally.runtime;

import dev.tally.exec.ExecutionContext;
import dev.tally.exec.aggregate.AggregationSpec;
import dev.tally.memory.MemoryPool;
import dev.tally.stage.AggregateOperator;
import dev.tally.stage.Stage;
import dev.tally.stage.StageChain;
import java.util.function.IntToLongFunction;

/// Estimates the buffers of a chain's threads that cannot spill: vectors, copies of the longest row and decompressors.
public final class WorkerFootprint implements IntToLongFunction {
    /// A chunk, its structural index and the partition buffers.
    private static final long BYTES_PER_THREAD = 2 << 20;
    /// The evaluator and vector objects of a column, without their elements.
    private static final long BYTES_PER_COLUMN = 500;

    private static final long BYTES_PER_VECTOR_ELEMENT = 32;
    /// The number of vectors in a partial aggregation's key encoder, hash table and state writer.
    private static final int VECTORS_PER_HASH_TABLE = 20;

    private final InputFootprint input;
    private final long bytesPerThread;
    private final int decoderCount;

    /// Reserves memory for as many of the threads of `resources` as can run `chain`, or fails if not even one can.
    public static MemoryPool.Reservation reserveWorkers(
            StageChain chain, InputFootprint input, ExecutionContext resources) {
        WorkerFootprint workers = new WorkerFootprint(chain, input);
        resources.pool().checkFits(workers.applyAsLong(1), workers::describe);
        return resources.pool().reserveWorkers(resources.budget(), workers);
    }

    private WorkerFootprint(StageChain chain, InputFootprint input) {
        this.input = input;
        long vectorCount = 0;

        for (Stage stage : chain.stages()) {
            if (stage.output() instanceof AggregateOperator aggregation) {
                vectorCount = Math.max(vectorCount, countVectors(aggregation));
            }
        }
        bytesPerThread = BYTES_PER_THREAD
                + input.columnCount() * BYTES_PER_COLUMN
                + (vectorCount + input.columnCount()) * chain.batchCapacity() * BYTES_PER_VECTOR_ELEMENT
                + input.maxRowBytes() * chain.countRowCopies();
        decoderCount = chain.input() instanceof StageChain.TableInput ? input.compressedFileCount() : 0;
    }

    private static long countVectors(AggregateOperator aggregation) {
        long count = 0;
        for (AggregationSpec spec : aggregation.groupingSets()) {
            long tableCount =
                    1L + spec.holisticInputs().size() + spec.distinctInputs().size();
            count += tableCount * VECTORS_PER_HASH_TABLE
                    + 2L * spec.accumulators().size();
        }
        return count;
    }

    /// Returns the bytes that `threadCount` threads need, including the file list and the plan that they share.
    @Override
    public long applyAsLong(int threadCount) {
        return input.fileCount() * InputFootprint.BYTES_PER_FILE
                + input.columnCount() * BYTES_PER_COLUMN
                + threadCount * bytesPerThread
                + Math.min(threadCount, decoderCount) * input.decoderBytes();
    }

    /// Describes the largest consumers, for an error message.
    private String describe() {
        return "this input (files: " + input.fileCount() + ", columns: " + input.columnCount()
                + (input.maxRowBytes() < 1 << 20 ? "" : ", longest row: about " + (input.maxRowBytes() >> 20) + " MiB")
                + (input.decoderBytes() < 1 << 20
                        ? ""
                        : ", decompression window: " + (input.decoderBytes() >> 20) + " MiB")
                + ")";
    }
}
