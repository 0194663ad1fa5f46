package dev.tally.stage;

import dev.tally.memory.MemoryPool;
import dev.tally.sql.Expr;
import dev.tally.type.LogicalType;
import dev.tally.type.ValueFormat;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/// Stages of which each reads the exchange that the one before wrote. The last writes the job's result, or stores rows
/// for a later chain.
///
/// @param batchCapacity the maximum number of rows in a batch
/// @param literalFormat how text that comes from no input column is parsed
public record StageChain(Input input, List<Stage> stages, int batchCapacity, ValueFormat literalFormat)
        implements Serializable {
    /// A row is held in the chunk, the encoder and the output buffer, each of which is copied as it grows.
    private static final int STREAMED_ROW_COPIES = 6;

    /// What the first stage reads.
    public sealed interface Input extends Serializable {}

    /// A scan of input files.
    ///
    /// @param tableId the table's index in [TaskContext#tables]
    /// @param isAggregated whether a row of totals among its rows would be counted twice
    /// @param filters conditions that the pipeline applies first, by which the scan may skip row groups
    public record TableInput(int tableId, boolean isAggregated, List<Expr> filters) implements Input {}

    /// The rows that earlier chains stored.
    public record StoredInput(List<Integer> storedIds, List<LogicalType> types) implements Input {
        /// Concatenates what `filesById` gives for each id.
        public <T> List<T> listFiles(IntFunction<List<T>> filesById) {
            List<T> files = new ArrayList<>();
            for (int storedId : storedIds) {
                files.addAll(filesById.apply(storedId));
            }
            return files;
        }
    }

    /// Returns the number of copies of an input row that one thread holds at a time.
    public int countRowCopies() {
        for (Stage stage : stages) {
            if (!(stage.output() instanceof AggregateOperator || stage.output() instanceof StreamedOutputOperator)) {
                return MemoryPool.MAX_ROW_COPIES;
            }
        }
        return STREAMED_ROW_COPIES;
    }

    /// The rows that a [StreamingWindowOperator] stored, in their order. They can be read only once.
    public record SpooledInput(int storedId, List<LogicalType> types) implements Input {}

    public StageOutput getOutput() {
        return stages.getLast().output();
    }
}
