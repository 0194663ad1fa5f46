package dev.tally.planner.tree;

import dev.tally.sql.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/// The rows of all its sources.
///
/// @param values for each source, an expression for each of `columns`
public record UnionNode(List<PlanNode> sources, List<List<Expr>> values, List<Expr.ColumnReference> columns)
        implements PlanNode {
    @Override
    public List<PlanNode> getSources() {
        return sources;
    }

    @Override
    public String describe() {
        return "Union";
    }

    @Override
    public PipelineBuilder buildPipeline(Fragmenter fragmenter, ColumnSet required) {
        List<Fragmenter.StoredRows> stored = new ArrayList<>();
        for (int index = 0; index < sources.size(); index++) {
            List<Expr> used = selectRequired(values.get(index), required);
            stored.add(
                    fragmenter.store(sources.get(index).buildPipeline(fragmenter, ColumnSet.EMPTY.with(used)), used));
        }
        return fragmenter.read(stored, selectRequired(columns, required));
    }

    private <T> List<T> selectRequired(List<T> byColumn, ColumnSet required) {
        return IntStream.range(0, columns.size())
                .filter(index -> required.contains(columns.get(index)))
                .mapToObj(byColumn::get)
                .toList();
    }
}
