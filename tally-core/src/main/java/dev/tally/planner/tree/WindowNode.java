package dev.tally.planner.tree;

import dev.tally.exchange.BlockSink;
import dev.tally.exec.window.RankingSpec;
import dev.tally.exec.window.StreamingEvaluator;
import dev.tally.exec.window.WindowFunction;
import dev.tally.expression.RowFunctions;
import dev.tally.expression.SortKey;
import dev.tally.sql.Expr;
import dev.tally.stage.StageChain;
import dev.tally.stage.StreamingWindowOperator;
import dev.tally.stage.WindowOperator;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/// Adds the window functions that share a partitioning and an order. Rows that arrive in input order are first tried
/// with a [StreamingWindowOperator], which needs no sort.
///
/// @param spec has the partition keys, the order keys and the tie-break
/// @param inputs the columns that the functions' channels refer to
/// @param results a column for each function
public record WindowNode(
        PlanNode source,
        RankingSpec spec,
        List<Expr.ColumnReference> inputs,
        List<WindowFunction> functions,
        List<Expr.ColumnReference> results)
        implements UnaryNode {
    @Override
    public boolean aggregatesRows() {
        return functions.stream().anyMatch(function -> function.kind().isAggregate());
    }

    @Override
    public String describe() {
        return "Window " + PlanText.formatExpressions(results);
    }

    @Override
    public PipelineBuilder buildPipeline(Fragmenter fragmenter, ColumnSet required) {
        PipelineBuilder joined = new WindowSelfJoin(this, fragmenter).tryBuildPipeline(required);
        if (joined != null) {
            return joined;
        }
        ColumnSet requiredWithKeys = RankNode.addKeyColumns(required, spec).with(inputs);
        PipelineBuilder pipeline = source.buildPipeline(fragmenter, requiredWithKeys);
        boolean canStream = fragmenter.getScheduler().isSingleProcess()
                && pipeline.isOrderedBy(spec.tieBreakKeys())
                && functions.stream()
                        .allMatch(function -> StreamingEvaluator.supports(
                                function, !spec.sortKeys().isEmpty()));
        if (!canStream || isUnorderedInSample(fragmenter, requiredWithKeys)) {
            return addSortedWindow(pipeline, required);
        }
        AtomicBoolean hasFailed = new AtomicBoolean();
        PipelineBuilder reader = spoolRows(pipeline, requiredWithKeys, fragmenter, hasFailed);
        return hasFailed.get() ? addSortedWindow(reader, required) : reader;
    }

    WindowPartitions getPartitions(Fragmenter fragmenter) {
        return new WindowPartitions(source, spec, fragmenter);
    }

    /// Whether a sample of a large table already shows that spooling it would be wasted.
    private boolean isUnorderedInSample(Fragmenter fragmenter, ColumnSet required) {
        if (spec.sortKeys().isEmpty() || getPartitions(fragmenter).findLargeScan() == null) {
            return false;
        }
        PipelineBuilder pipeline = source.buildPipeline(fragmenter, required);
        RankingSpec layout = RankNode.bindLayout(pipeline, spec, inputs);
        AtomicBoolean hasFailed = new AtomicBoolean();
        var _ = fragmenter.sample(
                pipeline,
                storedId -> new StreamingWindowOperator(
                        storedId, layout, PipelineBuilder.getTypes(inputs), functions, hasFailed),
                BlockSink.DISCARD);
        return hasFailed.get();
    }

    /// Runs `pipeline`, and returns one that reads its rows in order, with the results unless `hasFailed` is set.
    private PipelineBuilder spoolRows(
            PipelineBuilder pipeline, ColumnSet required, Fragmenter fragmenter, AtomicBoolean hasFailed) {
        List<SortKey> order = spec.tieBreakKeys();
        // A position only orders rows, so a row's index in the spool can replace it.
        Expr.ColumnReference position =
                order.size() == 1 ? (Expr.ColumnReference) order.getFirst().value() : null;
        List<Expr.ColumnReference> channels = listChannels(pipeline, required);
        channels.removeIf(column -> position != null && column.index() == position.index());
        RankingSpec layout = RankNode.bindLayout(pipeline, spec, channels);
        Fragmenter.StoredRows stored = fragmenter.store(
                pipeline,
                storedId -> new StreamingWindowOperator(
                        storedId, layout, PipelineBuilder.getTypes(channels), functions, hasFailed));
        channels.addAll(hasFailed.get() ? List.of() : results);
        PipelineBuilder reader = new PipelineBuilder(
                new StageChain.SpooledInput(stored.id(), PipelineBuilder.getTypes(channels)),
                stored.size().byteCount());
        reader.defineChannels(channels, 0);
        if (position != null) {
            int bitLength = Long.SIZE - Long.numberOfLeadingZeros(stored.size().rowCount());
            reader.define(position, RowFunctions.createPosition(bitLength / Byte.SIZE + 1));
        }
        reader.setOrder(order);
        reader.getOrigins().addAll(pipeline.getOrigins());
        return reader;
    }

    private PipelineBuilder addSortedWindow(PipelineBuilder pipeline, ColumnSet required) {
        List<Expr.ColumnReference> channels = listChannels(pipeline, required);
        pipeline.addExchange(new WindowOperator(
                RankNode.bindLayout(pipeline, spec, channels), PipelineBuilder.getTypes(channels), functions));
        channels.addAll(results);
        pipeline.defineChannels(channels, 0);
        return pipeline;
    }

    /// Lists the functions' inputs, and then the other columns that must pass through.
    private List<Expr.ColumnReference> listChannels(PipelineBuilder pipeline, ColumnSet required) {
        List<Expr.ColumnReference> channels = new ArrayList<>(inputs);
        ColumnSet inputSet = ColumnSet.EMPTY.with(inputs);
        for (Expr.ColumnReference column : pipeline.selectColumns(required)) {
            if (!inputSet.contains(column)) {
                channels.add(column);
            }
        }
        return channels;
    }
}
