package dev.tally.planner;

import dev.tally.InvalidJobException;
import dev.tally.expression.SortKey;
import dev.tally.planner.tree.ColumnAllocator;
import dev.tally.planner.tree.PlanNode;
import dev.tally.planner.tree.PlanText;
import dev.tally.planner.tree.UnionNode;
import dev.tally.sql.Expr;
import dev.tally.sql.MacroExpander;
import dev.tally.sql.SourceSpan;
import dev.tally.type.LogicalType;
import dev.tally.type.ValueFormat;
import dev.tally.util.Identifiers;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Plans several inputs of which some are nested jobs. Their columns are matched by name, as those of files
/// are.
record UnionPlanner(ColumnAllocator allocator) {
    Relation plan(List<Relation> inputs) {
        List<List<NamedExpression>> inputColumns =
                inputs.stream().map(input -> input.scope().expandStar()).toList();
        Map<String, String> names = new LinkedHashMap<>();
        for (List<NamedExpression> columns : inputColumns) {
            Set<String> seen = new HashSet<>();
            for (NamedExpression column : columns) {
                if (!seen.add(Identifiers.canonicalize(column.name()))) {
                    throw new InvalidJobException(
                            "an input has more than one column " + Identifiers.quote(column.name()),
                            "Rename one with as, so that the inputs can be matched by name.");
                }
                names.putIfAbsent(Identifiers.canonicalize(column.name()), column.name());
            }
        }
        List<PlanNode> sources = new ArrayList<>();
        List<List<Expr>> values = new ArrayList<>();
        for (Relation input : inputs) {
            Relation numbered = input.hasBatchPositions() ? input : input.sort(List.of(), allocator);
            Expr index = new Expr.Literal(LogicalType.NUMBER, Integer.toString(sources.size()), SourceSpan.of("input"));
            sources.add(numbered.node());
            values.add(
                    new ArrayList<>(List.of(index, numbered.order().getFirst().value())));
        }
        List<Expr.ColumnReference> columns = new ArrayList<>(List.of(
                allocator.allocate(LogicalType.NUMBER, "input"),
                allocator.allocate(LogicalType.NUMBER, PlanText.ROW_ORDER)));
        List<SortKey> order = columns.stream().map(SortKey::ascending).toList();
        List<NamedExpression> named = new ArrayList<>();
        for (String name : names.values()) {
            List<Expr> converted = convertToCommonType(name, inputColumns);
            for (int index = 0; index < inputs.size(); index++) {
                values.get(index).add(converted.get(index));
            }
            columns.add(allocator
                    .allocateUnion(converted)
                    .withLabel(name)
                    .withSpan(SourceSpan.ofColumn(name))
                    .withFormat(mergeFormats(converted)));
            named.add(new NamedExpression(name, columns.getLast()));
        }
        AssumedColumns assumed = new AssumedColumns(allocator);
        boolean isOpen = inputs.stream().anyMatch(input -> input.scope().isOpen());
        return new Relation(
                new UnionNode(sources, values, columns),
                new SubqueryScope(named, isOpen ? name -> assumed.add(name, name.name()) : null),
                order,
                false);
    }

    /// As among files, an input that shows no day-month order takes that of the others.
    private @Nullable ValueFormat mergeFormats(List<Expr> values) {
        List<ValueFormat> formats = values.stream()
                .<ValueFormat>flatMap(
                        value -> Stream.ofNullable(allocator.getCompiler().findValueFormat(value)))
                .toList();
        ValueFormat dates = formats.stream()
                .filter(ValueFormat::definesDates)
                .reduce(ValueFormat::merge)
                .orElse(null);
        return formats.stream()
                .reduce(ValueFormat::merge)
                .map(merged -> dates == null ? merged : merged.withDates(dates.dateFieldOrder(), dates.dateFormat()))
                .map(merged -> formats.size() < values.size() ? merged.withPrintedNumbers() : merged)
                .orElse(null);
    }

    /// Returns the column's value in each input. It is null in an input that lacks it, and untyped if the types differ.
    private List<Expr> convertToCommonType(String name, List<List<NamedExpression>> inputColumns) {
        List<Expr> values = new ArrayList<>();
        Set<LogicalType> types = EnumSet.noneOf(LogicalType.class);
        for (List<NamedExpression> columns : inputColumns) {
            Expr value = NamedExpression.find(columns, name);
            values.add(value == null ? new Expr.Null(SourceSpan.of(name)) : value);
            if (value != null) {
                types.add(allocator.getType(value));
            }
        }
        ValueFormat format = mergeFormats(values);
        if (format != null && format.misreadsIsoDates() && types.stream().anyMatch(LogicalType::isDate)) {
            values.replaceAll(value -> Expr.createCall("_date", value));
            types = EnumSet.of(LogicalType.DATE);
        }
        LogicalType common = types.size() == 1 ? types.iterator().next() : LogicalType.UNTYPED;
        // A conditional prints a number as a plain value, which no decimal comma in the other inputs can misread.
        String template = common == LogicalType.UNTYPED
                ? "if(true, x, _cast(null, 'UNTYPED'))"
                : "_cast(x, '" + common.name() + "')";
        values.replaceAll(value -> allocator.getType(value) == common
                ? value
                : MacroExpander.expand(template, value.span(), List.of(value)));
        return values;
    }
}
