package dev.tally.planner.tree;

import dev.tally.exec.join.KeyCardinalitySampler;
import dev.tally.exec.window.RankingSpec;
import dev.tally.expression.EmptyStrings;
import dev.tally.expression.SortKey;
import dev.tally.sql.Expr;
import dev.tally.sql.SourceSpan;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The partitions of a window or a top-N, as groups of the rows of `source`.
record WindowPartitions(PlanNode source, RankingSpec spec, Fragmenter fragmenter) {
    private static final Expr GLOBAL_KEY = Expr.createTextLiteral(".", SourceSpan.of("partition"));

    List<Expr> listGroupKeys() {
        List<Expr> keys = new ArrayList<>();
        for (SortKey key : spec.partitionKeys()) {
            if (key.role() != SortKey.Role.RAW_TEXT_TIE_BREAK) {
                keys.add(EmptyStrings.escapeKey(
                        fragmenter.getAllocator().getCompiler(),
                        Objects.requireNonNullElse(key.findGroupKey(), key.value())));
            }
        }
        return keys;
    }

    /// Each key is escaped, because a missing one would match nothing.
    static List<Expr> createJoinKeys(List<? extends Expr> groupKeys) {
        return groupKeys.isEmpty()
                ? List.of(GLOBAL_KEY)
                : groupKeys.stream()
                        .map(key -> EmptyStrings.escapeMissing(Expr.createCall("_key", key)))
                        .toList();
    }

    /// Returns the scan from which the rows come through only filters and projections, if its table is worth sampling.
    @Nullable
    ScanNode findLargeScan() {
        PlanNode node = source;
        while (node instanceof ProjectNode || node instanceof FilterNode) {
            node = node.getSources().getFirst();
        }
        return node instanceof ScanNode scan && scan.estimateInputBytes(fragmenter) >= fragmenter.getMinSampledBytes()
                ? scan
                : null;
    }

    /// Estimates from a sample of the table that [#findLargeScan] finds. Returns false if the sample has a
    /// bad row or causes a warning.
    boolean hasMeanSizeOfAtLeast(long rowCount) {
        List<Expr> keys = listGroupKeys();
        KeyCardinalitySampler sampler = new KeyCardinalitySampler();
        List<Expr> payload = List.of(Expr.createCall("_condition", JoinNode.TRUE));
        PipelineBuilder pipeline = source.buildPipeline(fragmenter, ColumnSet.EMPTY.with(keys));
        double scale = fragmenter.sample(
                pipeline,
                storedId -> Fragmenter.createStore(storedId, pipeline, createJoinKeys(keys), payload),
                sampler);
        return scale > 0 && sampler.estimateKeyCount(scale) * rowCount <= sampler.estimateRowCount(scale);
    }
}
