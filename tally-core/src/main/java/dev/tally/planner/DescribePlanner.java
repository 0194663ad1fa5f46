package dev.tally.planner;

import dev.tally.Job;
import dev.tally.JobSteps;
import dev.tally.exec.aggregate.AggregateRegistry;
import dev.tally.expression.EmptyStrings;
import dev.tally.planner.tree.ColumnAllocator;
import dev.tally.planner.tree.ValueCountNode;
import dev.tally.sql.Expr;
import dev.tally.sql.MacroExpander;
import dev.tally.sql.SourceSpan;
import dev.tally.stage.ValueClassifyOperator.Channel;
import dev.tally.type.ColumnType;
import dev.tally.type.ValueFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/// Plans `--describe`. Each column's equal values are counted first. All statistics are then computed from those
/// counts, so a value is parsed once however often it occurs.
record DescribePlanner(PlanningContext context, OptionParser parser) {
    private static final SourceSpan SPAN = SourceSpan.of("describe");

    /// The aggregates over each column's distinct values, which have the channels of a [ValueClassifyOperator].
    private static final String AGGREGATES = """
            coalesce(sum(cell_count), 0) as cells, coalesce(sum(text_count), 0) as texts,
            sum(number_count) as numbers, sum(date_count) as dates, sum(placeholder_count) as placeholders,
            case when texts = 0 then 'empty' when numbers + dates = 0 then 'text'
              when numbers + placeholders = texts then 'number' when dates + placeholders = texts then 'date'
              else 'mixed' end as kind,
            if(kind in ('text', 'empty'), texts, texts - placeholders) as present""";

    /// `NA` and its like are missing only in a column that has numbers or dates.
    private static final String SELECT = """
            name as "column", kind as type, present as count, cells - present as missing,
            coalesce(sum(distinct_texts) - if(kind = 'text', 0, sum(distinct_placeholders)), 0) as "distinct",
            case kind when 'number' then arg_min(extreme_number, numeric) when 'date' then arg_min(extreme_date, day)
              else min(extreme_text) end as min,
            case kind when 'number' then arg_max(extreme_number, numeric) when 'date' then arg_max(extreme_date, day)
              else max(extreme_text) end as max,
            if(kind = 'number', sum(occurrences * numeric) / numbers, null) as mean,
            if(kind = 'number', median(weighted), null) as median""";

    Relation plan(Relation input) {
        ColumnAllocator allocator = context.getAllocator();
        List<NamedExpression> columns = input.scope().expandStar();
        List<Expr> texts = new ArrayList<>();
        List<ValueFormat> formats = new ArrayList<>();
        List<List<String>> groupKeys = new ArrayList<>();
        for (NamedExpression column : columns) {
            groupKeys.add(List.of(Integer.toString(texts.size())));
            texts.add(EmptyStrings.escapeKey(context.getCompiler(), Expr.createCall("text", column.value())));
            context.getCompiler().compileGroupKey(texts.getLast());
            formats.add(
                    allocator.getType(column.value()).isText()
                            ? context.getCompiler().resolveValueFormat(column.value())
                            : ValueFormat.CANONICAL);
        }
        List<Expr.ColumnReference> channels = new ArrayList<>();
        List<NamedExpression> named = new ArrayList<>();
        for (Channel channel : Channel.values()) {
            String name = channel.name().toLowerCase(Locale.ROOT);
            // As in a stored string column, an empty string is a value.
            channels.add(
                    channel == Channel.EXTREME_TEXT
                            ? allocator.allocateField(
                                    name, ColumnType.of(ColumnType.Kind.STRING), ValueFormat.CANONICAL)
                            : allocator.allocate(channel.getType(), name));
            named.add(new NamedExpression(name, channels.getLast()));
        }
        named.add(new NamedExpression("name", createNameLookup(columns, channels.get(Channel.POSITION.getIndex()))));
        named.add(new NamedExpression(
                "weighted",
                Expr.createCall(
                        AggregateRegistry.WEIGHTED,
                        channels.get(Channel.NUMERIC.getIndex()),
                        channels.get(Channel.OCCURRENCES.getIndex()))));
        Relation values = new Relation(
                new ValueCountNode(input.node(), texts, formats, channels),
                new SubqueryScope(named, null),
                List.of(),
                false);
        JobSteps steps = Job.builder()
                .by("position")
                .agg(AGGREGATES)
                .select(SELECT)
                .build()
                .steps();
        return new QueryPlanner(context, steps, parser, groupKeys).planSubquery(values, "describe");
    }

    private static Expr createNameLookup(List<NamedExpression> columns, Expr position) {
        List<Expr> arguments = new ArrayList<>();
        for (NamedExpression column : columns) {
            arguments.add(MacroExpander.expand("x = " + arguments.size() / 2, SPAN, List.of(position)));
            arguments.add(Expr.createTextLiteral(column.name(), SPAN));
        }
        arguments.add(Expr.createTextLiteral("", SPAN));
        return columns.isEmpty() ? arguments.getFirst() : new Expr.Call("case", arguments, SPAN);
    }
}
