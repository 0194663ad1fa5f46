package dev.tally.planner.tree;

import dev.tally.expression.FailureTests;
import dev.tally.expression.RowFunctions;
import dev.tally.sql.Expr;
import dev.tally.sql.SourceSpan;
import dev.tally.type.LogicalType;
import java.util.ArrayList;
import java.util.List;

/// Makes the scanned rows that may fail after a join carry their origin, so that they are reported and skipped as bad
/// rows. A row is a suspect if an expression of its own columns would fail. An expression that also depends on another
/// input cannot be tested before the join, so then every row carries its origin.
final class OriginPlanner {
    private OriginPlanner() {}

    /// @param required has the expressions that are evaluated after the join
    /// @param isLeft whether `pipeline` has the join's left rows
    static void addOrigin(PipelineBuilder pipeline, ColumnSet required, boolean isLeft, ColumnAllocator allocator) {
        ColumnSet carried = ColumnSet.EMPTY.with(pipeline.selectColumns(required));
        List<Expr> tests = new ArrayList<>();
        for (Expr.Call conversion : allocator.getCompiler().getColumnConversions()) {
            if (carried.contains((Expr.ColumnReference) conversion.getArgument(0))) {
                tests.add(FailureTests.createConversionTest(conversion));
            }
        }
        List<Expr> ownCalls = new ArrayList<>();
        boolean includesAllRows = false;
        for (Expr call : FailureTests.findFallibleCalls(allocator.createCompiler(), required.getCalls())) {
            ColumnSet columns = ColumnSet.of(call);
            if (!columns.getColumns().isEmpty() && carried.containsAll(columns)) {
                ownCalls.add(call);
            } else {
                includesAllRows |= carried.containsAny(columns.getColumns()) || (isLeft && canFailWithoutMatch(call));
            }
        }
        if (!ownCalls.isEmpty()) {
            tests.add(FailureTests.createEvaluationTest(ownCalls));
        }
        if (includesAllRows || !tests.isEmpty()) {
            Expr.ColumnReference origin = allocator.allocate(LogicalType.TEXT, "origin");
            Expr isSuspect = tests.isEmpty() ? createBoolean(false) : new Expr.Call("or", tests, origin.span());
            pipeline.define(
                    origin, pipeline.bind(Expr.createCall("_origin", isSuspect, createBoolean(includesAllRows))));
            pipeline.getOrigins().add(origin);
        }
    }

    /// Whether `call` can fail where its columns are null, as they are in a left row that has no match.
    static boolean canFailWithoutMatch(Expr call) {
        return RowFunctions.isConditional(call)
                || ColumnSet.of(call).getColumns().isEmpty();
    }

    private static Expr createBoolean(boolean value) {
        return new Expr.Literal(LogicalType.BOOLEAN, Boolean.toString(value), SourceSpan.of("origin"));
    }
}
