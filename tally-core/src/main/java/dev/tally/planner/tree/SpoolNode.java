package dev.tally.planner.tree;

import dev.tally.sql.Expr;
import java.util.List;

/// Stores its source's rows once, for any number of nodes that read them.
///
/// @param id is the same each time that the job is planned
public record SpoolNode(PlanNode source, int id, List<Expr.ColumnReference> columns) implements UnaryNode {
    @Override
    public String describe() {
        return "Spool " + (id + 1);
    }

    @Override
    public PipelineBuilder buildPipeline(Fragmenter fragmenter, ColumnSet required) {
        return fragmenter.read(List.of(fragmenter.storeOnce(this)), columns);
    }
}
