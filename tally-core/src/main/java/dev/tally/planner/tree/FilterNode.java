package dev.tally.planner.tree;

import dev.tally.sql.Expr;
import java.util.ArrayList;
import java.util.List;

/// Keeps the rows where all conditions are true. Each is evaluated only for the rows that pass those before it.
public record FilterNode(PlanNode source, List<Expr> conditions) implements UnaryNode {
    public static PlanNode of(PlanNode source, List<Expr> conditions) {
        return conditions.isEmpty() ? source : new FilterNode(source, conditions);
    }

    @Override
    public String describe() {
        return "Filter " + PlanText.formatExpressions(conditions);
    }

    @Override
    public PipelineBuilder buildPipeline(Fragmenter fragmenter, ColumnSet required) {
        PlanNode rows = source instanceof WindowNode window
                ? RankLimitPushdown.tryRewrite(window, conditions.getFirst(), fragmenter)
                : source;
        List<Expr> casts = new ArrayList<>();
        for (Expr condition : conditions) {
            casts.add(Expr.createCall("_condition", condition));
        }
        PipelineBuilder pipeline = rows instanceof ScanNode scan
                ? scan.buildPipeline(fragmenter, conditions)
                : rows.buildPipeline(fragmenter, required.with(casts));
        conditions.forEach(pipeline::addFilter);
        return pipeline;
    }
}
