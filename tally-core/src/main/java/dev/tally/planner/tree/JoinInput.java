package dev.tally.planner.tree;

import dev.tally.exec.join.JoinSpec;
import dev.tally.expression.SortKey;
import dev.tally.sql.Expr;
import dev.tally.type.LogicalType;
import java.util.ArrayList;
import java.util.List;

/// One input of a join.
///
/// @param keys the join keys, over column ids
/// @param columns those that pass through the join
record JoinInput(PipelineBuilder pipeline, List<Expr> keys, List<Expr.ColumnReference> columns) {
    /// Selects the columns of `required` that `pipeline` has, and the origins of its rows.
    static JoinInput of(
            PipelineBuilder pipeline, List<Expr> keys, ColumnSet required, boolean isLeft, Fragmenter fragmenter) {
        if (pipeline.isScanning()) {
            OriginPlanner.addOrigin(pipeline, required, isLeft, fragmenter.getAllocator());
        }
        return new JoinInput(pipeline, keys, pipeline.selectColumns(required));
    }

    /// An input whose size has been measured.
    ///
    /// @param tableBytes the estimated size of its hash table
    record Measured(JoinInput input, long tableBytes) {}

    /// Runs the pipeline, and returns an input that reads its stored rows.
    Measured measure(Fragmenter fragmenter, List<SortKey> order) {
        List<Expr.ColumnReference> storedColumns = new ArrayList<>();
        List<Expr> values = new ArrayList<>(keys);
        for (Expr key : keys) {
            storedColumns.add(fragmenter.getAllocator().allocateFor(key));
        }
        List<Expr> storedKeys = List.copyOf(storedColumns);
        for (Expr.ColumnReference column :
                ColumnSet.EMPTY.with(columns).withKeys(order).getColumns()) {
            storedColumns.add(column);
            values.add(column);
        }
        Fragmenter.StoredRows stored = fragmenter.store(pipeline, values);
        PipelineBuilder reader = fragmenter.read(List.of(stored), storedColumns);
        reader.getOrigins().addAll(pipeline.getOrigins());
        return new Measured(new JoinInput(reader, storedKeys, columns), estimateTableBytes(stored));
    }

    static long estimateTableBytes(Fragmenter.StoredRows stored) {
        return JoinSpec.estimateTableBytes(
                stored.size().byteCount(), stored.size().rowCount());
    }

    /// The payload of a stored row, after its key.
    List<Expr> createPayload(Expr filter) {
        List<Expr> channels = new ArrayList<>(List.of(Expr.createCall("_condition", filter)));
        channels.addAll(columns);
        return channels;
    }

    int findChannel(Expr.ColumnReference column) {
        return columns.stream().map(Expr.ColumnReference::index).toList().indexOf(column.index());
    }

    List<LogicalType> getTypes() {
        return PipelineBuilder.getTypes(columns);
    }
}
