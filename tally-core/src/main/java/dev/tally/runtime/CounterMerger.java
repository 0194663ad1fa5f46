package dev.tally.runtime;

import dev.tally.exchange.BlockSink;
import dev.tally.exchange.Exchange;
import dev.tally.exec.ExecutionContext;
import dev.tally.exec.aggregate.HashPartitioning;
import dev.tally.exec.output.OutputOptions;
import dev.tally.exec.output.OutputSchema;
import dev.tally.exec.output.OutputWriter;
import dev.tally.exec.output.ReportWriter;
import dev.tally.expression.SortKey;
import dev.tally.format.io.FormattedValue;
import dev.tally.planner.Plan;
import dev.tally.planner.tree.CounterNode;
import dev.tally.sql.Expr;
import dev.tally.sql.SourceSpan;
import dev.tally.stage.AggregateOperator;
import dev.tally.stage.ChainOutput;
import dev.tally.stage.OutputProjection;
import dev.tally.stage.PartitioningScheme;
import dev.tally.stage.RunStatistics;
import dev.tally.stage.SortedOutputOperator;
import dev.tally.stage.Stage;
import dev.tally.stage.StageChain;
import dev.tally.stage.StageRunner;
import dev.tally.stage.TaskContext;
import dev.tally.type.LogicalType;
import dev.tally.type.ValueFormat;
import dev.tally.util.Identifiers;
import dev.tally.vector.RowBatch;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Merges and orders the partial counts of a job's counters.
public final class CounterMerger {
    /// The number of values of each counter that a [Result] holds. The report has them all.
    private static final int MAX_RESULT_VALUES = 100_000;

    private static final PartitioningScheme SINGLE_PARTITION =
            new PartitioningScheme.Hash(HashPartitioning.ONE_PARTITION, 1);

    private CounterMerger() {}

    /// Returns the count of each value, by counter name.
    ///
    /// @param records has a partition for each counter, which it frees
    /// @param notices receives a line for each counter that has more values than are returned
    public static Map<String, Map<String, Long>> merge(
            List<Plan.Counter> counters,
            Exchange records,
            ExecutionContext resources,
            @Nullable ReportWriter report,
            List<String> notices) {
        Map<String, Map<String, Long>> countsByName = new LinkedHashMap<>();
        for (int index = 0; index < counters.size(); index++) {
            String name = counters.get(index).name();
            if (report != null) {
                report.startGroup(name);
            }
            Map<String, Long> counts = new LinkedHashMap<>();
            long valueCount = mergeCounter(counters.get(index), records.viewPartition(index), resources, row -> {
                long count = Long.parseLong(row.get(1).text());
                if (counts.size() < MAX_RESULT_VALUES) {
                    counts.put(row.getFirst().text(), count);
                }
                if (report != null) {
                    report.writeCount(row.getFirst().text(), count);
                }
            });
            if (valueCount > MAX_RESULT_VALUES) {
                notices.add("the counter " + Identifiers.quote(name) + " has " + valueCount
                        + " values, of which only --report has more than the first " + MAX_RESULT_VALUES);
            }
            countsByName.put(name, Collections.unmodifiableMap(counts));
        }
        return Collections.unmodifiableMap(countsByName);
    }

    /// Runs the final aggregation and the sort of the counter's values, and returns the number of values.
    private static long mergeCounter(
            Plan.Counter counter,
            Exchange records,
            ExecutionContext resources,
            Consumer<List<FormattedValue>> consumer) {
        Expr value = counter.value();
        Expr count = new Expr.ColumnReference(1, LogicalType.NUMBER, "count", SourceSpan.of("count"));
        OutputSchema schema = new OutputSchema(
                OutputOptions.CALLBACK,
                List.of("value", "count"),
                List.of(counter.value().type(), LogicalType.NUMBER),
                List.of());
        Stage partial = Stage.of(new AggregateOperator(List.of(CounterNode.createGrouping(value))));
        Stage sort = Stage.of(new SortedOutputOperator(
                new OutputProjection(schema.options(), schema.names(), List.of(value, count), new BitSet(), null),
                SortKey.orderGroups(List.of(value)),
                false,
                false,
                null));
        StageChain chain = new StageChain(
                new StageChain.StoredInput(List.of(), List.of()),
                List.of(partial, sort),
                RowBatch.DEFAULT_CAPACITY,
                ValueFormat.CANONICAL);
        TaskContext task =
                new TaskContext(resources, List.of(), new RunStatistics(), _ -> records, BlockSink.DISCARD, null);
        new StageRunner(chain, task)
                .runAfter(0, SINGLE_PARTITION, records, ChainOutput.of(OutputWriter.of(schema, consumer)));
        return task.statistics().getWrittenRowCount().get();
    }
}
