package dev.tally.planner.tree;

import dev.tally.Format;
import dev.tally.exec.output.OutputOptions;
import dev.tally.exec.output.OutputSchema;
import dev.tally.exec.scan.SourceFile;
import dev.tally.expression.MixedColumns;
import dev.tally.expression.SortKey;
import dev.tally.format.text.FileFormat;
import dev.tally.sql.Expr;
import dev.tally.sql.MacroExpander;
import dev.tally.stage.OutputProjection;
import dev.tally.stage.SortedOutputOperator;
import dev.tally.stage.StageChain;
import dev.tally.stage.StageOutput;
import dev.tally.stage.StreamedOutputOperator;
import dev.tally.type.ColumnType;
import dev.tally.type.LogicalType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The root of a plan. It sorts the rows unless they already arrive in `order`.
///
/// @param path text with each row's directories and part number, or null for a single file
/// @param sortColumns the indexes of the columns that `--sort` names
/// @param hasPartNumbers whether `path` chooses a file, and not only a directory
/// @param isSubtotal whether a row is a subtotal; null without `--subtotals`
public record OutputNode(
        PlanNode source,
        List<String> names,
        List<Expr> columns,
        List<SortKey> order,
        @Nullable Expr path,
        boolean hasPartNumbers,
        List<Integer> sortColumns,
        @Nullable Expr isSubtotal) {
    public OutputSchema createSchema(OutputOptions options, ColumnAllocator allocator) {
        List<LogicalType> types = new ArrayList<>();
        for (Expr column : convertColumns(options, allocator)) {
            types.add(allocator.getType(column));
        }
        List<ColumnType> columnTypes = new ArrayList<>();
        for (Expr column : options.isColumnar() ? columns : List.<Expr>of()) {
            columnTypes.add(allocator.getColumnType(column).toStoredType());
        }
        return new OutputSchema(options, names, types, sortColumns, columnTypes);
    }

    /// Converts timestamps with offsets: to instants for a columnar format, for a workbook to the times in the job's
    /// zone if it has one, and for Hive to the text that it parses.
    private List<Expr> convertColumns(OutputOptions options, ColumnAllocator allocator) {
        String template = switch (options.format()) {
            case PARQUET -> "_cast(_date(x), 'TIMESTAMP')";
            case XLSX -> allocator.getLiteralFormat().timeZone() == null ? null : "_cast(_local(x), 'TIMESTAMP')";
            case HIVE -> "replace(x, 'T', ' ')";
            case null, default -> null;
        };
        if (template == null) {
            return columns;
        }
        List<Expr> converted = new ArrayList<>();
        for (Expr column : columns) {
            converted.add(
                    // Beside a subtotal's label, a key is a branch of text, which a columnar format cannot convert.
                    !options.isColumnar() && column instanceof Expr.Call call && isTextBranch(call, allocator)
                            ? convertBranches(call, template, options.format() == Format.HIVE, allocator)
                            : convertOffsetTimestamp(column, template, allocator));
        }
        return converted;
    }

    private static boolean isTextBranch(Expr.Call call, ColumnAllocator allocator) {
        return call.function().equals("if") && allocator.getType(call).isText();
    }

    private static Expr convertBranches(
            Expr.Call call, String template, boolean includesDates, ColumnAllocator allocator) {
        return call.mapArguments(
                argument -> includesDates && allocator.getType(argument).isDate()
                        ? MacroExpander.expand(template, argument.span(), List.of(argument))
                        : convertOffsetTimestamp(argument, template, allocator));
    }

    private static Expr convertOffsetTimestamp(Expr column, String template, ColumnAllocator allocator) {
        return allocator.getColumnType(column).kind() == ColumnType.Kind.OFFSET_TIMESTAMP
                ? MacroExpander.expand(template, column.span(), List.of(column))
                : column;
    }

    /// A field of delimited text has one format, and stays a plain reference so that a generated loop can copy it. Only
    /// a workbook converts it.
    private List<Expr> unifyFormats(List<Expr> values, OutputOptions options, Fragmenter fragmenter) {
        List<Expr> unified = MixedColumns.prepareForOutput(
                fragmenter.getAllocator().getCompiler(), values, options.format(), options.delimiter());
        for (int index = 0; options.format() != Format.XLSX && index < values.size(); index++) {
            if (unified.get(index) instanceof Expr.Call
                    && values.get(index) instanceof Expr.ColumnReference column
                    && fragmenter.isField(column, source, (file, _) -> file.format() instanceof FileFormat.Delimited)) {
                unified.set(index, column);
            }
        }
        return unified;
    }

    StageChain buildChain(Fragmenter fragmenter, OutputOptions options) {
        List<SortKey> keys = path == null ? order : SortKey.concatenate(List.of(SortKey.ascending(path)), order);
        ColumnSet required = isSubtotal == null ? ColumnSet.EMPTY : ColumnSet.of(isSubtotal);
        PipelineBuilder pipeline =
                source.buildPipeline(fragmenter, required.with(columns).withKeys(keys));
        BitSet hiveColumns = new BitSet();
        for (int index = 0; options.format() == Format.HIVE && index < columns.size(); index++) {
            hiveColumns.set(
                    index,
                    columns.get(index) instanceof Expr.ColumnReference column
                            && fragmenter.isField(column, source, SourceFile::isHiveField));
        }
        OutputProjection projection = new OutputProjection(
                options,
                names,
                pipeline.bind(unifyFormats(convertColumns(options, fragmenter.getAllocator()), options, fragmenter)),
                hiveColumns,
                isSubtotal == null ? null : pipeline.bind(isSubtotal));
        StageOutput output = pipeline.isOrderedBy(keys)
                ? new StreamedOutputOperator(projection)
                : new SortedOutputOperator(
                        projection,
                        pipeline.bindKeys(keys),
                        path != null,
                        path != null && (hasPartNumbers || !options.isConcatenable()),
                        options.isColumnar()
                                ? createSchema(options, fragmenter.getAllocator())
                                        .types()
                                : null);
        return pipeline.finish(output, fragmenter.getAllocator());
    }
}
