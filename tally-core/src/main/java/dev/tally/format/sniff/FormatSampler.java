package dev.tally.format.sniff;

import dev.tally.format.TextScannerFactory;
import dev.tally.format.io.Chunk;
import dev.tally.format.text.ColumnMapping;
import dev.tally.format.text.FileFormat;
import dev.tally.format.text.TextScanner;
import dev.tally.vector.BytesVector;
import dev.tally.vector.SelectionVector;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Collects the [FormatStatistics] of files, on one thread. The columns that the job parses are examined to the end
/// of the sample, and the others in its first lines.
final class FormatSampler {
    /// A scanner's buffers stay as large as its largest sample, so it is reused only for samples up to this size.
    private static final int MAX_REUSED_SAMPLE_BYTES = 256 << 10;

    private final ReaderOptions options;
    private final RequiredColumns requiredColumns;
    private final ValueExaminer examiner;
    private final int[] validRows = new int[SampleLines.MAX_LINES];
    private @Nullable SchemaScanner lastScanner;

    /// The scanner for a schema, which thousands of files may share.
    private final class SchemaScanner {
        final FileSchema schema;
        final TextScanner scanner;
        final Set<Integer> parsedFields;
        final BitSet usedFields = new BitSet();
        final ColumnMapping fullMapping;

        /// JSON whose keys are data has thousands of fields, and is scanned much faster without them.
        final ColumnMapping usedMapping;

        SchemaScanner(FileSchema schema) {
            this.schema = schema;
            parsedFields = Set.copyOf(schema.findFields(requiredColumns.valueColumns()));
            List<Integer> fields = new ArrayList<>();
            for (int field = 0; field < schema.names().size(); field++) {
                fields.add(field);
            }
            scanner = TextScannerFactory.createScanner(
                    schema.format(), options.readOptions.values().nulls(), SampleLines.MAX_LINES);
            fullMapping = new ColumnMapping(fields, List.of());
            usedFields.set(0, requiredColumns.selectsAll() ? fields.size() : 0);
            parsedFields.forEach(usedFields::set);
            schema.findFields(requiredColumns.names().keySet()).forEach(usedFields::set);
            schema.findFields(requiredColumns.optionalNames()).forEach(usedFields::set);
            List<Integer> mappedFields = new ArrayList<>();
            for (int field : fields) {
                mappedFields.add(usedFields.get(field) ? field : -1);
            }
            usedMapping = new ColumnMapping(mappedFields, List.of());
        }
    }

    FormatSampler(ReaderOptions options, RequiredColumns requiredColumns) {
        this.options = options;
        this.requiredColumns = requiredColumns;
        examiner = new ValueExaminer(options.dateFormat);
    }

    /// Examines the rows of `sample`, and advances `sample.from`.
    ///
    /// @param hasFixedDecimalPoint whether the reader formats the numbers, so that a point never groups digits
    @SuppressWarnings("ReferenceEquality") // Files of one layout share their schema.
    FormatStatistics collect(FileSchema schema, Chunk sample, boolean hasFixedDecimalPoint) {
        if ((requiredColumns.valueColumns().isEmpty()
                        && requiredColumns.names().isEmpty()
                        && !requiredColumns.selectsAll())
                || schema.format() instanceof FileFormat.Words) {
            return FormatStatistics.EMPTY;
        }
        SchemaScanner current =
                lastScanner != null && lastScanner.schema == schema ? lastScanner : new SchemaScanner(schema);
        lastScanner = sample.to <= MAX_REUSED_SAMPLE_BYTES ? current : null;
        examiner.setFixedDecimalPoint(hasFixedDecimalPoint);

        Map<Integer, ColumnFormatStatistics> columns = new HashMap<>();
        boolean isConclusive = examineFirstLines(current, sample, columns);
        boolean hasMoreRows = !current.parsedFields.isEmpty() && sample.from != sample.to;
        boolean skipsRows = hasMoreRows && isConclusive && !mayContainCommaOrSlash(schema.format(), sample);
        if (hasMoreRows && !skipsRows) {
            examineRemainingRows(current, sample, columns);
        }
        return summarize(current, columns, skipsRows);
    }

    /// Returns whether every parsed column has a possible number or date, and no ambiguous date.
    private boolean examineFirstLines(
            SchemaScanner current, Chunk sample, Map<Integer, ColumnFormatStatistics> columns) {
        TextScanner scanner = current.scanner;
        scanner.setMapping(current.fullMapping);
        sample.from = scanner.tokenize(SampleLines.copyFirstLines(sample));
        SelectionVector rows = scanner.selectFirst(scanner.nextBatch()).selectValid(validRows);
        // An unused column is evidence for the others' date order, and in such a file for their decimal separator.
        boolean isSemicolonSeparated = current.schema.isSeparatedBy(";");
        boolean isConclusive = true;
        for (int field = 0; field < current.schema.names().size(); field++) {
            BytesVector text = (BytesVector) scanner.getColumn(field, rows);
            ColumnFormatStatistics column = new ColumnFormatStatistics();
            if (isSemicolonSeparated || current.usedFields.get(field)) {
                boolean hasValue = examiner.examineValues(text, rows, column);
                if (hasValue || column.dateCount > 0) {
                    columns.put(field, column);
                }
                isConclusive &=
                        (hasValue && column.orders.ambiguousCount == 0) || !current.parsedFields.contains(field);
            } else {
                examiner.examineDateOrders(text, rows, column.orders);
                if (!column.orders.isInconclusive()) {
                    columns.put(field, column);
                }
            }
        }
        return isConclusive;
    }

    private void examineRemainingRows(
            SchemaScanner current, Chunk sample, Map<Integer, ColumnFormatStatistics> columns) {
        TextScanner scanner = current.scanner;
        scanner.setMapping(current.usedMapping);
        scanner.tokenize(sample);
        for (int count; (count = scanner.nextBatch()) > 0; ) {
            SelectionVector rows = scanner.selectFirst(count).selectValid(validRows);
            for (int field : current.parsedFields) {
                ColumnFormatStatistics column = columns.getOrDefault(field, new ColumnFormatStatistics());
                if (examiner.examineValues((BytesVector) scanner.getColumn(field, rows), rows, column)
                        || column.dateCount > 0) {
                    columns.put(field, column);
                }
            }
        }
    }

    /// A job retains the result for every file, so it has only the used columns that have evidence.
    private static FormatStatistics summarize(
            SchemaScanner current, Map<Integer, ColumnFormatStatistics> columns, boolean hasUnexaminedRows) {
        Map<Integer, ColumnFormatStatistics> retained = new HashMap<>();
        boolean hasDecimalComma = false;
        boolean anyDayFirst = false;
        boolean anyMonthFirst = false;
        for (Map.Entry<Integer, ColumnFormatStatistics> entry : columns.entrySet()) {
            int field = entry.getKey();
            ColumnFormatStatistics column = entry.getValue();
            if (!column.isEmpty()) {
                hasDecimalComma |= column.hasDecimalComma && column.getSeparatorVote() < 0;
                anyDayFirst |= column.orders.decideBySupermajority() > 0;
                anyMonthFirst |= column.orders.decideBySupermajority() < 0;
                if (current.usedFields.get(field)) {
                    retained.put(field, column);
                }
            }
        }
        return new FormatStatistics(
                Map.copyOf(retained),
                current.parsedFields,
                hasDecimalComma && current.schema.isSeparatedBy(";"),
                Boolean.compare(anyDayFirst, anyMonthFirst),
                hasUnexaminedRows);
    }

    /// Returns whether a field in `remainder` may contain a comma or a slash.
    private static boolean mayContainCommaOrSlash(FileFormat format, Chunk remainder) {
        boolean commaSeparated = format instanceof FileFormat.Delimited delimited
                && delimited.dialect().delimiter().equals(",")
                && !SampleLines.containsByte(remainder, delimited.dialect().quote())
                && !SampleLines.containsByte(remainder, delimited.dialect().escape());
        return SampleLines.containsByte(remainder, '/')
                || (!commaSeparated && SampleLines.containsByte(remainder, ','));
    }
}
