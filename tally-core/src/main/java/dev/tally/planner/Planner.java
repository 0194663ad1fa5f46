package dev.tally.planner;

import dev.tally.FunctionHelp;
import dev.tally.Job;
import dev.tally.exec.aggregate.AggregateRegistry;
import dev.tally.expression.FunctionRegistry;
import dev.tally.format.sniff.InputSchema;
import dev.tally.planner.tree.OutputNode;
import dev.tally.type.ValueFormat;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Plans a job, twice. The first pass checks its expressions before the input is known, and finds what to look for in
/// the files. The second gives the plan that runs. A pivot adds a pass, once its columns are known.
///
/// Planning recurses over expressions, so it needs a large stack.
public final class Planner {
    private final Job job;
    private final ValueFormat literalFormat;
    private @Nullable Instant startTime;

    /// @param literalFormat how the job's options say that dates in its expressions are written
    public Planner(Job job, ValueFormat literalFormat) {
        this.job = job;
        this.literalFormat = literalFormat;
    }

    public static List<FunctionHelp> listFunctions() {
        List<FunctionHelp> functions = new ArrayList<>(FunctionRegistry.getHelp());
        // The parser turns these two into a column and a constant.
        functions.add(new FunctionHelp("General", "filename()", "the path of the row's input file"));
        functions.add(new FunctionHelp("Dates", "current_date", "today's date, fixed once for a job"));
        functions.addAll(AggregateRegistry.getHelp());
        functions.addAll(WindowPlanner.listFunctions());
        return List.copyOf(functions);
    }

    /// Checks the job, and returns the tables that it reads, by table id.
    public List<TableRequest> listTables() {
        PlanningContext context = new PlanningContext(null, literalFormat, List.of());
        var _ = planOutput(context);
        return context.listTables();
    }

    /// Builds the plan tree, or the query for the values of the next pivot.
    ///
    /// @param schemas by table id
    /// @param pivotValues the results of the earlier passes' [Plan#pivotValueQuery]
    public Plan plan(List<InputSchema> schemas, List<List<String>> pivotValues) {
        PlanningContext context = new PlanningContext(schemas, literalFormat, pivotValues);
        return context.createPlan(planOutput(context));
    }

    private OutputNode planOutput(PlanningContext context) {
        OptionParser parser = new OptionParser(Map.of(), this::getStartTime, literalFormat, null)
                .withParameters(job.steps().parameters());
        return new QueryPlanner(context, job.steps(), parser, List.of())
                .planOutput(new InputPlanner(context, parser).planInput(job), job.writing());
    }

    private Instant getStartTime() {
        if (startTime == null) {
            startTime = Instant.now();
        }
        return startTime;
    }
}
