package dev.tally.stage;

import dev.tally.concurrent.Sequencer;
import dev.tally.exchange.Exchange;
import dev.tally.exec.SinkOperator;
import dev.tally.exec.output.OutputWriter;
import dev.tally.exec.output.SortedOutputWriter;
import dev.tally.exec.sort.ExternalSampleSorter;
import dev.tally.exec.sort.RangePartitionWriter;
import dev.tally.exec.sort.SortSink;
import dev.tally.expression.ExpressionCompiler;
import dev.tally.expression.SortKey;
import dev.tally.type.LogicalType;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Formats rows before they are sorted, so that writing them in order is only copying.
///
/// @param hasPath whether the first key is each row's directories and part number
/// @param keepsFilesWhole whether the rows of one path must be written by one task
/// @param columnarTypes the column types if the format is columnar, and otherwise null
public record SortedOutputOperator(
        OutputProjection projection,
        List<SortKey> keys,
        boolean hasPath,
        boolean keepsFilesWhole,
        @Nullable List<LogicalType> columnarTypes)
        implements RecordWriter {
    @Override
    public Distribution getDistribution() {
        return new Distribution.Range(Distribution.Sampling.KEYS_AND_SIZE, keepsFilesWhole);
    }

    @Override
    public Function<ExpressionCompiler, SinkOperator> open(StageContext context) {
        Supplier<RangePartitionWriter> writers = context.openRangeWriters();
        return compiler -> new SortSink(compiler, keys, projection.createFormat(compiler), writers.get());
    }

    void writeRows(Exchange records, OutputWriter destination, TaskContext task) {
        Sequencer sequencer = new Sequencer();
        ExternalSampleSorter.sort(
                records.getPartitions(),
                task.resources(),
                () -> new SortedOutputWriter(
                        hasPath,
                        columnarTypes,
                        destination,
                        sequencer,
                        task.statistics().getWrittenRowCount()));
    }
}
