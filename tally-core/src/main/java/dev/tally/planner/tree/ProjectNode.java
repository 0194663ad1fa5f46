package dev.tally.planner.tree;

import dev.tally.expression.FailureTests;
import dev.tally.sql.Expr;
import java.util.ArrayList;
import java.util.List;

/// Adds columns. They are computed before the next exchange or join, and not after it.
public record ProjectNode(PlanNode source, List<Assignment> assignments) implements UnaryNode {
    public static PlanNode of(PlanNode source, List<Assignment> assignments) {
        return assignments.isEmpty() ? source : new ProjectNode(source, List.copyOf(assignments));
    }

    @Override
    public String describe() {
        return "";
    }

    @Override
    public PipelineBuilder buildPipeline(Fragmenter fragmenter, ColumnSet required) {
        List<Assignment> used = new ArrayList<>();
        List<Expr> values = new ArrayList<>();
        for (Assignment assignment : assignments) {
            if (required.contains(assignment.column())) {
                used.add(assignment);
                values.add(assignment.value());
            }
        }
        // A join below must know that these values are parsed, to report the rows where that fails.
        for (Expr call : required.getCalls()) {
            for (Assignment assignment : used) {
                if (call instanceof Expr.Call check
                        && check.function().equals(FailureTests.CHECK_SORT_KEY)
                        && check.getArgument(0) instanceof Expr.ColumnReference column
                        && column.index() == assignment.column().index()) {
                    values.add(Expr.createCall(FailureTests.CHECK_SORT_KEY, assignment.value()));
                }
            }
        }
        for (Expr.Call conversion : fragmenter.getAllocator().getCompiler().getColumnConversions()) {
            for (Assignment assignment : used) {
                if (((Expr.ColumnReference) conversion.getArgument(0)).index()
                        == assignment.column().index()) {
                    values.add(Expr.createCall(conversion.function(), Expr.createCall("text", assignment.value())));
                }
            }
        }
        PipelineBuilder pipeline = source.buildPipeline(fragmenter, required.with(values));
        for (Assignment assignment : used) {
            pipeline.define(assignment.column(), pipeline.bind(assignment.value()));
        }
        return pipeline;
    }
}
