package dev.tally.format.sniff;

import dev.tally.DataException;
import dev.tally.InputFormat;
import dev.tally.InvalidJobException;
import dev.tally.TotalRows;
import dev.tally.format.csv.CsvDialect;
import dev.tally.format.io.Chunk;
import dev.tally.format.io.FileSample;
import dev.tally.format.io.InputFile;
import dev.tally.format.io.LineTerminators;
import dev.tally.format.io.TextConverter;
import dev.tally.format.text.FileFormat;
import dev.tally.format.text.SampleRecords;
import dev.tally.format.xlsx.WorkbookConverter;
import dev.tally.memory.MemoryPool;
import dev.tally.util.Identifiers;
import dev.tally.util.SwarBytes;
import dev.tally.util.Utf8;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.StringTokenizer;
import org.jspecify.annotations.Nullable;

/// Chooses the format of each file, and infers its schema with that format's sniffer. Not thread-safe.
final class FileSniffer {
    /// The size of a column's names and of its vector in the [FormatSampler].
    private static final long BYTES_PER_SAMPLED_COLUMN = 800;

    /// The same with the column's evaluators and plan nodes.
    private static final long BYTES_PER_OUTPUT_COLUMN = 1200;

    private final MemoryPool pool;
    private final ReaderOptions options;
    private final RequiredColumns requiredColumns;
    private final List<String> requiredNames;
    private final FormatSampler formatSampler;

    /// @param partitionKeys the case-folded names of the partition columns
    FileSniffer(ReaderOptions options, RequiredColumns requiredColumns, Set<String> partitionKeys, MemoryPool pool) {
        this.pool = pool;
        this.options = options;
        this.requiredColumns = requiredColumns;
        requiredNames = listRequiredNames(partitionKeys);
        formatSampler = new FormatSampler(options, requiredColumns);
    }

    /// Sniffs `file`.
    ///
    /// @param explicitHeader whether the file has a header, or null if unknown
    /// @param firstResult the result for the job's first file
    SniffResult sniff(
            InputFile file, FileSample sample, @Nullable Boolean explicitHeader, @Nullable SniffResult firstResult)
            throws IOException {
        if (sample.getColumnarKind() != null) {
            return ColumnarSniffer.sniff(file, sample.getColumnarKind(), options);
        }
        Chunk text = Chunk.of(sample.readText(), sample.isEntireFile());
        List<String> warnings = new ArrayList<>(sample.getNotices());
        boolean isWorkbook = sample.getEncoding().converter() instanceof WorkbookConverter;
        if (options.readOptions.layout().sheet() != null && !isWorkbook) {
            warnings.add("--sheet is ignored, because the file is not a workbook");
        }
        if (options.readOptions.values().encoding() == null) {
            // A job that fails on bad rows detects later encoding errors during the scan.
            checkEncoding(
                    file,
                    options.readOptions.policies().skipBadRows() ? text : SampleLines.copyFirstLines(text),
                    options.readOptions.layout().skipLines());
        } else if (sample.looksLikeUtf8()) {
            warnings.add("read as " + sample.getEncoding().charset() + ", though it looks like UTF-8");
        }

        FileSchema schema = sniffNonDelimited(file, sample.getEncoding().converter(), text, warnings);
        if (schema == null && !isWorkbook && firstResult != null && canReuseSchema(firstResult, file, text)) {
            schema = firstResult.schema();
            text.from = LineTerminators.skipLines(text.bytes, text.from, text.to, 1);
        } else if (schema == null) {
            schema = new CsvSniffer(new DelimitedSample(
                            file,
                            text,
                            isWorkbook ? options.forWorkbook() : options,
                            requiredColumns,
                            requiredNames,
                            options.readOptions.layout().headerRows() > 0 ? Boolean.TRUE : explicitHeader,
                            warnings))
                    .sniffSchema();
        }
        int columnCount = schema.names().size();
        pool.checkFits(
                columnCount * (requiredColumns.selectsAll() ? BYTES_PER_OUTPUT_COLUMN : BYTES_PER_SAMPLED_COLUMN),
                () -> "the " + columnCount + " columns of " + file.name());
        // A JSON object without fields is still a row.
        boolean isEmpty = sample.isEntireFile() && schema.names().isEmpty() && !SampleLines.containsByte(text, '{');
        return new SniffResult(
                file,
                sample.getCodec(),
                sample.getEncoding(),
                schema,
                sample.getOffsetAfterLines(schema.leadingLineCount()),
                sample.isEntireFile(),
                isEmpty,
                formatSampler.collect(schema, text, isWorkbook),
                List.copyOf(warnings));
    }

    /// Returns null for delimited text, which includes a converted workbook.
    private @Nullable FileSchema sniffNonDelimited(
            InputFile file, @Nullable TextConverter converter, Chunk text, List<String> warnings) {
        InputFormat format = options.readOptions.layout().format();
        if (options.readOptions.layout().pattern() != null) {
            return createFixedSchema(
                    new FileFormat.Pattern(options.readOptions.layout().pattern(), options.comment),
                    options.groupNames,
                    text);
        }
        if (format == InputFormat.WORDS || format == InputFormat.SEGMENTS) {
            return createFixedSchema(new FileFormat.Words(format == InputFormat.SEGMENTS), List.of("word"), text);
        }
        if (format == InputFormat.LINES) {
            CsvDialect dialect = new CsvDialect("", CsvDialect.NONE, CsvDialect.NONE, false, options.comment);
            return createFixedSchema(new FileFormat.Delimited(dialect, 1, "", false), List.of("line"), text);
        }
        FileSchema logSchema = converter == null ? WebLogSniffer.sniffSchema(file, text, options) : null;
        if (logSchema != null) {
            return logSchema.names().isEmpty()
                    ? logSchema
                    : createFixedSchema(logSchema.format(), logSchema.names(), text);
        }
        if (converter == null
                ? !JsonSniffer.isApplicable(file, text, options)
                : converter instanceof WorkbookConverter) {
            return null;
        }
        if (!options.columns.isEmpty()) {
            throw new InvalidJobException(
                    "--columns cannot name the fields of " + file.name() + ", which is JSON Lines",
                    "Choose and rename them with --select.");
        }
        return JsonSniffer.sniffSchema(file, text, requiredColumns, requiredNames, options.comment, warnings);
    }

    /// Returns whether `file` starts with the header of `first`, and contains nothing that could change its schema.
    /// Sniffing each of thousands of small files takes half as long as reading them.
    private static boolean canReuseSchema(SniffResult first, InputFile file, Chunk text) {
        FileSchema schema = first.schema();
        if (!(schema.format() instanceof FileFormat.Delimited format)
                || schema.leadingLineCount() != 1
                || !first.warnings().isEmpty()
                // Each file's own sums decide whether it has subtotals.
                || format.rules().totalRows() == TotalRows.SKIP) {
            return false;
        }
        byte[] header = SwarBytes.toPaddedArray(format.header());
        int end = text.from + SwarBytes.getUnpaddedLength(header);
        CsvDialect dialect = format.dialect();
        return end < text.to
                && SwarBytes.rangeEquals(text.bytes, text.from, header, 0, SwarBytes.getUnpaddedLength(header))
                && LineTerminators.isTerminator(text.bytes[end])
                && startsWithLetterOrDigit(text, LineTerminators.findLineStart(text.bytes, end + 1, text.to), dialect)
                && format.header().endsWith(schema.names().getLast())
                && first.file().getExtension().equals(file.getExtension())
                && !format.multiline()
                && !SampleLines.containsByte(text, dialect.quote())
                && !SampleLines.containsByte(text, dialect.escape())
                && hasValueInFirstRow(text, LineTerminators.findLineStart(text.bytes, end + 1, text.to), dialect);
    }

    /// A row without a number or a date may be one of units.
    private static boolean hasValueInFirstRow(Chunk text, int start, CsvDialect dialect) {
        String row = SwarBytes.decodeUtf8(
                text.bytes,
                start,
                LineTerminators.findLineStart(text.bytes, Math.min(start + 1, text.to), text.to) - start);
        List<String> fields = new ArrayList<>();
        for (var tokens = new StringTokenizer(row.strip(), dialect.delimiter()); tokens.hasMoreTokens(); ) {
            fields.add(tokens.nextToken());
        }
        return HeaderDetector.hasValue(new SampleRecords.Line(fields, start, start, false));
    }

    /// Any other line below the header may not be the first row.
    private static boolean startsWithLetterOrDigit(Chunk text, int start, CsvDialect dialect) {
        return start == text.to
                || (Character.isLetterOrDigit(text.bytes[start] & 0xFF) && text.bytes[start] != dialect.comment());
    }

    /// One malformed line is a bad row. If it is the first line, or most non-ASCII lines are malformed, the file
    /// has another encoding, and skipping those rows would give a wrong result.
    private static void checkEncoding(InputFile file, Chunk text, int skippedLineCount) {
        if (Utf8.validate(text.bytes, text.from, text.to) != Utf8.ValidationResult.MALFORMED) {
            return;
        }
        int firstMalformedLine = 0;
        int malformedCount = 0;
        int validNonAsciiCount = 0;
        for (int start = text.from, end, line = 1; start < text.to; start = end, line++) {
            end = LineTerminators.findLineStart(text.bytes, start + 1, text.to);
            // A line truncated by the end of the sample may end in an incomplete character.
            if (LineTerminators.isTerminator(text.bytes[end - 1])
                    && Utf8.validate(text.bytes, start, end) == Utf8.ValidationResult.MALFORMED) {
                firstMalformedLine = malformedCount++ == 0 ? line : firstMalformedLine;
            } else if (!Utf8.isAscii(text.bytes, start, end - start)) {
                validNonAsciiCount++;
            }
        }
        if (malformedCount > validNonAsciiCount && (malformedCount > 1 || firstMalformedLine == 1)) {
            throw new DataException(
                    file.name() + ":" + (skippedLineCount + firstMalformedLine) + ": the file is not in UTF-8",
                    "Name its encoding, as in --encoding GB18030 or --encoding windows-1252. With --encoding UTF-8, such lines are bad rows.");
        }
    }

    /// Returns the case-folded names that only the file can provide.
    private List<String> listRequiredNames(Set<String> partitionKeys) {
        Set<String> requiredNames = new LinkedHashSet<>();
        for (String name : requiredColumns.names().keySet()) {
            if (Identifiers.parseColumnIndex(name) < 0) {
                requiredNames.add(Identifiers.canonicalize(name));
            }
        }
        requiredNames.removeAll(partitionKeys);
        for (String column : options.columns) {
            requiredNames.remove(Identifiers.canonicalize(column));
        }
        return List.copyOf(requiredNames);
    }

    /// For a format that defines its own column names, so that `--header` only skips the first line.
    private FileSchema createFixedSchema(FileFormat format, List<String> names, Chunk text) {
        if (!options.columns.isEmpty() && options.columns.size() != names.size()) {
            throw new InvalidJobException(
                    "--columns gives " + options.columns.size() + " names for " + Identifiers.formatList(names));
        }
        int headerLineCount = Math.max(
                options.readOptions.layout().headerRows(),
                Boolean.TRUE.equals(options.readOptions.layout().header()) ? 1 : 0);
        text.from = LineTerminators.skipLines(text.bytes, text.from, text.to, headerLineCount);
        return new FileSchema(
                format,
                options.columns.isEmpty() ? names : options.columns,
                List.of(),
                true,
                headerLineCount,
                names.size(),
                "",
                List.of());
    }
}
