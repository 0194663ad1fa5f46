package dev.tally.format.sniff;

import static java.util.Objects.requireNonNullElse;

import dev.tally.InputFormat;
import dev.tally.InvalidJobException;
import dev.tally.ReadOptions;
import dev.tally.format.csv.CsvDialect;
import dev.tally.format.io.Encoding;
import dev.tally.regex.Regex;
import dev.tally.type.StrftimeFormat;
import dev.tally.type.ValueFormat;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The parsed and validated reader options of a job. Null values are inferred from the input.
public final class ReaderOptions {
    final ReadOptions readOptions;
    final @Nullable String delimiter;
    final List<String> columns;
    final Encoding encoding;
    final ValueFormat.@Nullable DecimalSeparator decimalSeparator;
    final ValueFormat.@Nullable DateFieldOrder dateOrder;
    final @Nullable String dateFormat;
    final @Nullable ZoneId timeZone;

    /// The names of the pattern's capturing groups; empty without a pattern.
    final List<String> groupNames;

    final int comment;

    private final int quote;
    private final int escape;

    private ReaderOptions(ReadOptions readOptions, boolean isWorkbook) {
        this.readOptions = readOptions;
        delimiter = isWorkbook
                ? ","
                : readOptions.layout().delimiter() == null
                        ? null
                        : ReaderOptionParser.parseDelimiter(readOptions.layout().delimiter());
        quote = isWorkbook
                ? '"'
                : ReaderOptionParser.parseCharacter(
                        "--quote", requireNonNullElse(readOptions.layout().quote(), "\""));
        escape = isWorkbook
                ? CsvDialect.NONE
                : ReaderOptionParser.parseCharacter(
                        "--escape", requireNonNullElse(readOptions.layout().escape(), "none"));
        comment = ReaderOptionParser.parseCharacter(
                "--comment", requireNonNullElse(readOptions.layout().comment(), "none"));
        columns = ReaderOptionParser.parseColumnNames(readOptions.layout().columns());
        encoding = readOptions.values().encoding() == null
                ? Encoding.UTF8
                : Encoding.forName(readOptions.values().encoding());
        decimalSeparator = readOptions.values().decimal() == null
                ? null
                : ReaderOptionParser.parseDecimalSeparator(readOptions.values().decimal());
        timeZone = readOptions.policies().timeZone() == null
                ? null
                : ReaderOptionParser.parseTimeZone(readOptions.policies().timeZone());
        String dateFormatText = readOptions.values().dateFormat();
        dateOrder = dateFormatText == null ? null : ReaderOptionParser.parseDateOrder(dateFormatText);
        dateFormat = dateFormatText != null && dateFormatText.contains("%") ? dateFormatText : null;
        groupNames = readOptions.layout().pattern() == null
                ? List.of()
                : List.copyOf(new Regex(readOptions.layout().pattern(), "")
                        .getGroupNames()
                        .values());
    }

    public static ReaderOptions of(ReadOptions readOptions) {
        ReaderOptions options = new ReaderOptions(readOptions, false);
        options.validate();
        return options;
    }

    /// Returns these options with the CSV dialect that a workbook is converted to.
    ReaderOptions forWorkbook() {
        return new ReaderOptions(readOptions, true);
    }

    private void validate() {
        if (readOptions.layout().headerRows() < 0
                || (readOptions.layout().headerRows() > 0
                        && Boolean.FALSE.equals(readOptions.layout().header()))) {
            throw new InvalidJobException("--header-rows must be positive, and cannot be used with --no-header");
        }
        if (comment != CsvDialect.NONE
                && (readOptions.layout().format() == InputFormat.WORDS
                        || readOptions.layout().format() == InputFormat.SEGMENTS)) {
            throw new InvalidJobException("--comment cannot be used with --words or --segment");
        }
        if (readOptions.layout().skipLines() < 0) {
            throw new InvalidJobException("--skip-lines cannot be negative");
        }
        if (readOptions.layout().pattern() != null && readOptions.layout().format() != null) {
            throw new InvalidJobException("--pattern cannot be used with --from, --lines or --words");
        }
        if (readOptions.layout().pattern() != null && groupNames.isEmpty()) {
            throw new InvalidJobException(
                    "the pattern has no named group", "Each column is a group such as (?<status>\\d+).");
        }
        int firstDelimiterChar = delimiter == null ? CsvDialect.NONE : delimiter.charAt(0);
        if (firstDelimiterChar != CsvDialect.NONE && (firstDelimiterChar == quote || firstDelimiterChar == escape)) {
            throw new InvalidJobException(
                    "the delimiter cannot start with the quote or the escape character",
                    "Use --quote none if fields are not quoted.");
        }
        if (dateFormat != null) {
            StrftimeFormat.forParsing(dateFormat);
        }
    }

    /// Hive fields are neither quoted nor padded.
    CsvDialect createDialect(String detectedDelimiter) {
        boolean isHive = detectedDelimiter.equals(CsvDialect.CONTROL_A);
        int effectiveQuote = isHive && readOptions.layout().quote() == null ? CsvDialect.NONE : quote;
        return new CsvDialect(
                detectedDelimiter,
                effectiveQuote,
                escape == effectiveQuote ? CsvDialect.NONE : escape,
                readOptions.layout().trim() && !isHive,
                comment);
    }

    /// Returns the value format that the options imply, for validating a job before its input is known.
    public ValueFormat getAssumedValueFormat() {
        return new ValueFormat(
                ValueFormat.DecimalSeparator.POINT,
                requireNonNullElse(dateOrder, ValueFormat.DateFieldOrder.UNKNOWN),
                dateFormat,
                timeZone,
                0);
    }
}
