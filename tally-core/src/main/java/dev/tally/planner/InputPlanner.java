package dev.tally.planner;

import dev.tally.Input;
import dev.tally.InvalidJobException;
import dev.tally.Job;
import dev.tally.JoinStep;
import dev.tally.ReadOptions;
import dev.tally.planner.tree.ColumnAllocator;
import dev.tally.sql.Expr;
import dev.tally.sql.ListItem;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// Plans a job's inputs, its joins, `--let` and `--where`.
record InputPlanner(PlanningContext context, OptionParser parser) {
    private static final ReadOptions DEFAULT_READING = Job.builder().build().reading();

    Relation planInput(Job job) {
        ColumnAllocator allocator = context.getAllocator();
        int firstId = allocator.getNextId();
        // Reading options describe the job's own paths. Without any, they apply to nested jobs that set none.
        boolean hasPaths = job.inputs().stream().anyMatch(source -> !(source instanceof Input.Nested))
                || job.joins().stream().anyMatch(join -> !(join.input() instanceof Input.Nested));
        Relation input = planSources(job.inputs(), job.reading(), hasPaths, null);
        JoinPlanner joins = new JoinPlanner(
                context, parser, input, getDefaultName(job.inputs().getFirst()), firstId);
        for (JoinStep step : job.joins()) {
            int firstJoinedId = allocator.getNextId();
            String name = step.name() == null ? getDefaultName(step.input()) : step.name();
            joins.add(
                    step,
                    planSources(List.of(step.input()), job.reading().withoutLayout(), hasPaths, name),
                    name,
                    firstJoinedId);
        }
        LetScope scope = new LetScope(joins.getScope());
        RowResolver resolver = new RowResolver(scope);
        for (ListItem item : parser.parseSelectItems(job.steps().let())) {
            Expr value = resolver.resolve(item.expr());
            context.getCompiler().compile(value);
            scope.define(item.getColumnName(), value);
        }
        return joins.build(resolveFilters(job.steps().where(), resolver::resolve, context, parser))
                .withScope(scope);
    }

    /// Splits each conjunction into separate filters, so that later filters evaluate fewer rows.
    static List<Expr> resolveFilters(
            List<String> conditions, UnaryOperator<Expr> resolver, PlanningContext context, OptionParser parser) {
        List<Expr> filters = new ArrayList<>();
        for (String condition : conditions) {
            Expr resolved = resolver.apply(parser.parseExpression(condition));
            context.getCompiler().compileCondition(resolved);
            filters.addAll(Expr.splitConjunction(resolved));
        }
        return filters;
    }

    /// Consecutive files are one table. Each nested job is a relation of its own.
    ///
    /// @param hasPaths whether the job has paths of its own, so that nested jobs inherit only its policies
    /// @param joinName the name of a joined input, or null
    private Relation planSources(List<Input> inputs, ReadOptions options, boolean hasPaths, @Nullable String joinName) {
        if (inputs.isEmpty()) {
            throw new InvalidJobException("the job has no input");
        }
        List<Relation> relations = new ArrayList<>();
        for (int start = 0, end; start < inputs.size(); start = end) {
            end = start + 1;
            String qualifier = joinName == null ? getDefaultName(inputs.get(start)) : joinName;
            if (inputs.get(start) instanceof Input.Nested nested) {
                relations.add(planNestedJob(nested.job(), options, hasPaths, qualifier));
                continue;
            }
            while (end < inputs.size() && !(inputs.get(end) instanceof Input.Nested)) {
                end++;
            }
            String name = getPath(inputs.get(start)) + (end - start > 1 ? " and " + (end - start - 1) + " more" : "");
            relations.add(context.addTable(inputs.subList(start, end), options, name, qualifier));
        }
        return relations.size() == 1 ? relations.getFirst() : new UnionPlanner(context.getAllocator()).plan(relations);
    }

    private Relation planNestedJob(Job job, ReadOptions outerOptions, boolean inheritsOnlyPolicies, String qualifier) {
        if (!job.writing().isDefault()) {
            throw new InvalidJobException(
                    "a nested job takes reading and step options, and no writing options",
                    "Give them to the outermost job.");
        }

        ReadOptions reading = job.reading().withPoliciesOf(outerOptions);
        boolean inheritsAll = !inheritsOnlyPolicies && reading.equals(DEFAULT_READING.withPoliciesOf(outerOptions));
        Job effective =
                new Job(job.inputs(), inheritsAll ? outerOptions : reading, job.joins(), job.steps(), job.writing());
        OptionParser nestedParser = parser.forNestedJob(effective);
        return new QueryPlanner(context, job.steps(), nestedParser, List.of())
                .planSubquery(new InputPlanner(context, nestedParser).planInput(effective), qualifier);
    }

    private static String getPath(Input input) {
        return switch (input) {
            case Input.PathInput file -> file.path();
            case Input.StreamInput stream -> stream.name();
            case Input.Nested nested ->
                nested.job().inputs().isEmpty()
                        ? ""
                        : getPath(nested.job().inputs().getFirst());
        };
    }

    /// The file's name up to its first point.
    private static String getDefaultName(Input input) {
        String path = getPath(input);
        int end = path.endsWith("/") ? path.length() - 1 : path.length();
        String name = path.substring(path.lastIndexOf('/', end - 1) + 1, end);
        return name.indexOf('.') > 0 ? name.substring(0, name.indexOf('.')) : name;
    }
}
