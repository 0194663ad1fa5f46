package dev.tally.stage;

import dev.tally.exchange.BlockSink;
import dev.tally.exchange.Exchange;
import dev.tally.exec.ExecutionContext;
import dev.tally.exec.scan.InputResolver;
import dev.tally.exec.scan.RejectSink;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// What the stages in one process share: the whole run of the local engine, or one task of Hadoop.
///
/// @param tables the inputs, by table id
/// @param storedExchanges gives the records that an earlier chain stored, by their id
/// @param counterRecords receives partial counts, in the partition of their counter's index
/// @param rejectRecords receives skipped rows, in the partition of their table id; null if they are not kept
public record TaskContext(
        ExecutionContext resources,
        List<InputResolver> tables,
        RunStatistics statistics,
        IntFunction<Exchange> storedExchanges,
        BlockSink counterRecords,
        @Nullable BlockSink rejectRecords) {
    public TaskContext withResources(ExecutionContext otherResources) {
        return new TaskContext(otherResources, tables, statistics, storedExchanges, counterRecords, rejectRecords);
    }

    /// A context whose side effects are discarded, for sampling and for the client's own small plans.
    public TaskContext createDetached() {
        return new TaskContext(resources, tables, new RunStatistics(), storedExchanges, BlockSink.DISCARD, null);
    }

    @Nullable
    Supplier<RejectSink> createRejectSinkFactory(int tableId) {
        return rejectRecords == null
                ? null
                : () -> new RejectedRowWriter(rejectRecords.selectPartition(tableId), resources.budget());
    }
}
