package dev.tally.format.sniff;

import dev.tally.DataException;
import dev.tally.InputFormat;
import dev.tally.TotalRows;
import dev.tally.format.csv.CsvDialect;
import dev.tally.format.io.Chunk;
import dev.tally.format.io.LineTerminators;
import dev.tally.format.text.FileFormat;
import dev.tally.format.text.RowRules;
import dev.tally.format.text.SampleRecords;
import dev.tally.util.SwarBytes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Detects the dialect of a delimited file, and the offset of its first row.
final class CsvSniffer {
    private static final int MAX_SAMPLED_COMMENTS = 16;

    private final DelimitedSample input;
    private final ReaderOptions options;
    private final Chunk sample;

    CsvSniffer(DelimitedSample input) {
        this.input = input;
        options = input.options();
        sample = input.text();
    }

    /// Also advances `sample.from` to the first row.
    FileSchema sniffSchema() {
        int startOffset = sample.from;
        SampleRecords records = parseSample();
        if (records.lines().isEmpty()) {
            if (!sample.isLast) {
                throw new DataException(
                        input.file().name() + " has no whole row in its first " + Math.ceilDiv(sample.to, 1024)
                                + " KiB",
                        "If a quote there is never closed, use --quote none. --skip-lines skips blank lines.");
            }
            return new FileSchema(new FileFormat.Delimited(records.dialect(), 1, "", false), List.of());
        }
        if (!input.requiredNames().isEmpty()
                && HeaderDetector.findLineWithAllNames(records, input.requiredNames()) < 0) {
            // The title may be longer than the parsed records.
            SampleRecords allRecords = SampleRecords.parse(sample, records.dialect(), Integer.MAX_VALUE);
            records = HeaderDetector.findLineWithAllNames(allRecords, input.requiredNames()) < 0 ? records : allRecords;
        }
        checkEscapes(records);
        HeaderResolver.Layout layout = new HeaderResolver(input).resolve(records);
        records = records.skipRecords(layout.titleLineCount());
        SampleRecords rows = records.skipRecords(layout.headerRowCount());
        boolean hasHeader = layout.headerRowCount() > 0;
        boolean hashComments = sample.bytes[startOffset] == '#'
                && (hasHeader || rows.lines().getFirst().start() > startOffset);
        sample.from = rows.lines().isEmpty()
                ? records.lines().getLast().end()
                : rows.lines().getFirst().start();
        TotalRows totalRows = options.readOptions.policies().totalRows();
        RowRules rules = new RowRules(
                hasHeader ? records.lines().getFirst().fields() : List.of(),
                hashComments,
                input.getLayout().ragged(),
                totalRows,
                totalRows == TotalRows.SKIP && SubtotalDetector.hasSubtotals(sample, rows.dialect()),
                hasTrailingBackslash(rows));
        return new CsvSchemaBuilder(input)
                .build(
                        records.lines().getFirst(),
                        rows,
                        rules,
                        layout.hasRowNames(),
                        LineTerminators.countLines(sample.bytes, startOffset, sample.from));
    }

    /// Rejects a file whose rows have one width only if backslashes are escapes. Skipping would keep parts of rows.
    private void checkEscapes(SampleRecords records) {
        if (input.getLayout().escape() != null || !hasTrailingBackslash(records) || hasOneWidth(records)) {
            return;
        }
        CsvDialect dialect = records.dialect();
        if (hasOneWidth(SampleLines.parseRecords(
                sample,
                new CsvDialect(dialect.delimiter(), dialect.quote(), '\\', dialect.trim(), dialect.comment())))) {
            throw new DataException(
                    input.file().name()
                            + " seems to escape delimiters or line ends with a backslash, as MySQL's dumps do",
                    "Use --escape '\\', or --escape none if a backslash is a literal character.");
        }
    }

    private static boolean hasOneWidth(SampleRecords records) {
        int fieldCount = records.getModalFieldCount();
        return records.lines().stream().allMatch(line -> line.hasWidth(fieldCount));
    }

    private static boolean hasTrailingBackslash(SampleRecords rows) {
        for (SampleRecords.Line line : rows.lines()) {
            for (String field : line.fields()) {
                if (field.endsWith("\\")) {
                    return true;
                }
            }
        }
        return false;
    }

    /// Skips leading comments that would fill the sampled records. The last few may hold the header.
    private void skipLongComment() {
        int count = 0;
        for (int start = sample.from; start < sample.to && isComment(start); count++) {
            start = LineTerminators.findLineStart(sample.bytes, start + 1, sample.to);
        }
        sample.from = LineTerminators.skipLines(sample.bytes, sample.from, sample.to, count - MAX_SAMPLED_COMMENTS);
    }

    private boolean isComment(int start) {
        byte secondLineStart = sample.bytes[start + 1];
        return sample.bytes[start] == options.comment
                || (sample.bytes[start] == '#'
                        && (secondLineStart == '#' || secondLineStart == ' ')
                        && input.mayHaveHeader());
    }

    private SampleRecords parseSample() {
        String declaredDelimiter = consumeSepLine();
        skipLongComment();
        String delimiter = options.delimiter != null ? options.delimiter : declaredDelimiter;
        if (delimiter != null || input.getLayout().format() == InputFormat.TSV) {
            return SampleLines.parseRecords(sample, options.createDialect(delimiter == null ? "\t" : delimiter));
        }
        String expectedDelimiter = switch (input.getLayout().format() == InputFormat.CSV
                ? "csv"
                : input.file().getExtension()) {
            case "csv" -> ",";
            case "tsv", "tab" -> "\t";
            default -> "";
        };
        return new DelimiterDetector(input, expectedDelimiter).detect();
    }

    /// Consumes Excel's `sep=;` line and returns its delimiter, or returns null if there is none.
    private @Nullable String consumeSepLine() {
        int secondLineStart = LineTerminators.findLineStart(sample.bytes, sample.from + 1, sample.to);
        String line = SwarBytes.decodeUtf8(sample.bytes, sample.from, Math.clamp(secondLineStart - sample.from, 0, 16))
                .replace("\"", "");
        if (line.length() < 6
                || !line.regionMatches(true, 0, "sep=", 0, 4)
                || LineTerminators.isTerminator(line.charAt(4))
                || !LineTerminators.isTerminator(line.charAt(5))) {
            return null;
        }
        sample.from = secondLineStart;
        return line.substring(4, 5);
    }
}
