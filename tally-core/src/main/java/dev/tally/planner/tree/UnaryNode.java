package dev.tally.planner.tree;

import java.util.List;

/// A plan node with one input.
public interface UnaryNode extends PlanNode {
    PlanNode source();

    @Override
    default List<PlanNode> getSources() {
        return List.of(source());
    }
}
