package dev.tally.planner.tree;

import java.util.List;

/// One relational operation.
public interface PlanNode {
    List<PlanNode> getSources();

    /// Returns one line of `--explain`, or an empty string to omit the node.
    String describe();

    /// Returns whether it aggregates its input rows.
    default boolean aggregatesRows() {
        return false;
    }

    /// The total size of the tables that this subtree scans, or -1 if it is unknown.
    default long estimateInputBytes(Fragmenter fragmenter) {
        long totalBytes = 0;
        for (PlanNode source : getSources()) {
            long byteCount = source.estimateInputBytes(fragmenter);
            if (byteCount < 0) {
                return -1;
            }
            totalBytes += byteCount;
        }
        return totalBytes;
    }

    /// Returns a pipeline that produces this node's rows.
    ///
    /// @param required the columns that the nodes above use; it may include columns of other subtrees
    PipelineBuilder buildPipeline(Fragmenter fragmenter, ColumnSet required);
}
