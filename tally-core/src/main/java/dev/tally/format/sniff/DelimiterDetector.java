package dev.tally.format.sniff;

import dev.tally.format.csv.CsvDialect;
import dev.tally.format.io.Chunk;
import dev.tally.format.io.LineTerminators;
import dev.tally.format.text.SampleRecords;
import dev.tally.type.ValueFormat;
import dev.tally.util.SwarBytes;
import java.util.ArrayList;
import java.util.List;

/// Detects a file's delimiter. The plausible candidates are scored by each [Criterion] in order, and only the best
/// advance to the next.
final class DelimiterDetector {
    /// In tie-break order: later delimiters occur more often inside fields.
    private static final List<String> DELIMITERS = List.of(CsvDialect.CONTROL_A, "\t", ";", ",", "|");

    private enum Criterion {
        HAS_REQUIRED_NAMES,
        MATCHES_COLUMN_COUNT,
        MOSTLY_CONSISTENT_FIELD_COUNT,
        CONTROL_CHARACTER,
        PARSED_VALUE_LENGTH,
        CONSISTENT_FIELD_COUNT,
        MATCHES_EXTENSION
    }

    /// The sample parsed with one delimiter.
    ///
    /// @param rows the records from the header onward
    /// @param hasRequiredNames whether a line contains all required names
    /// @param consistencyPercent the percentage of `rows` that have the most common field count
    private record Candidate(
            String delimiter,
            SampleRecords records,
            SampleRecords rows,
            boolean hasRequiredNames,
            int consistencyPercent) {}

    private final ReaderOptions options;
    private final Chunk sample;
    private final List<String> requiredNames;
    private final String expectedDelimiter;
    private final List<String> warnings;

    /// @param expectedDelimiter the delimiter that the file extension implies, or empty
    DelimiterDetector(DelimitedSample input, String expectedDelimiter) {
        options = input.options();
        sample = input.text();
        requiredNames = input.requiredNames();
        warnings = input.warnings();
        this.expectedDelimiter = expectedDelimiter;
    }

    SampleRecords detect() {
        int end = LineTerminators.skipLines(sample.bytes, sample.from, sample.to, 4L * SampleLines.MAX_LINES);
        List<Candidate> candidates = new ArrayList<>();
        boolean foundNames = requiredNames.isEmpty();
        for (String delimiter : DELIMITERS) {
            if (SwarBytes.indexOf(sample.bytes, sample.from, end, delimiter.charAt(0)) < end) {
                Candidate candidate = evaluateCandidate(parseSample(delimiter));
                foundNames |= candidate.hasRequiredNames();
                if (isPlausible(candidate)) {
                    candidates.add(candidate);
                }
            }
        }
        for (String delimiter : DELIMITERS) {
            // The title may be longer than the parsed records.
            if (!foundNames && SampleLines.containsByte(sample, delimiter.charAt(0))) {
                Candidate candidate = evaluateCandidate(
                        SampleRecords.parse(sample, options.createDialect(delimiter), Integer.MAX_VALUE));
                if (candidate.hasRequiredNames() && isPlausible(candidate)) {
                    return candidate.records();
                }
            }
        }
        return candidates.isEmpty() ? parseSingleColumn() : chooseCandidate(candidates);
    }

    /// In prose, a quotation may span lines as a quoted field does. A quote that is a character shows that none is a
    /// field.
    private SampleRecords parseSingleColumn() {
        SampleRecords records = parseSample(chooseSingleColumnDelimiter());
        CsvDialect dialect = records.dialect();
        if (!records.multiline()
                || !dialect.delimiter().equals("\t")
                || options.readOptions.layout().quote() != null
                || SampleRecords.parse(sample, dialect, Integer.MAX_VALUE).lines().stream()
                        .noneMatch(this::startsWithLiteralQuote)) {
            return records;
        }
        return SampleLines.parseRecords(
                sample, new CsvDialect("\t", CsvDialect.NONE, dialect.escape(), dialect.trim(), dialect.comment()));
    }

    /// A quoted field that starts with a quote has three in the file.
    private boolean startsWithLiteralQuote(SampleRecords.Line line) {
        return line.getField(0).startsWith("\"")
                && sample.bytes[line.start()] == '"'
                && sample.bytes[line.start() + 1] != '"';
    }

    private SampleRecords chooseCandidate(List<Candidate> allCandidates) {
        List<Candidate> candidates = allCandidates;
        // Candidates that remain after the structural criteria are ambiguous enough for a warning.
        List<Candidate> finalists = candidates;
        for (Criterion criterion : Criterion.values()) {
            finalists = criterion == Criterion.PARSED_VALUE_LENGTH ? candidates : finalists;
            candidates = candidates.size() == 1 ? candidates : selectBest(candidates, criterion);
        }
        Candidate chosen = candidates.getFirst();
        for (Candidate other : finalists) {
            if (other.consistencyPercent() >= chosen.consistencyPercent()
                    && !other.delimiter().equals(chosen.delimiter())
                    && !chosen.delimiter().equals(expectedDelimiter)) {
                warnings.add(
                        "read as separated by " + chosen.records().dialect().describe() + ", though "
                                + other.records().dialect().describe() + " would also fit; use -d to choose");
            }
        }
        return chosen.records();
    }

    private SampleRecords parseSample(String delimiter) {
        return SampleLines.parseRecords(sample, options.createDialect(delimiter));
    }

    private Candidate evaluateCandidate(SampleRecords records) {
        int header = requiredNames.isEmpty() ? -1 : HeaderDetector.findLineWithAllNames(records, requiredNames);
        SampleRecords rows = records.skipRecords(header >= 0 ? header : HeaderDetector.countTitleLines(records));
        int fieldCount = rows.getModalFieldCount();
        int percentSum = 0;
        for (SampleRecords.Line line : rows.lines()) {
            percentSum += line.fields().size() == fieldCount
                            || (line.fields().size() > 1 && line.getTrimmedFieldCount() == fieldCount)
                    ? 100
                    : 0;
        }
        return new Candidate(
                records.dialect().delimiter(),
                records,
                rows,
                header >= 0,
                percentSum / Math.max(1, rows.lines().size()));
    }

    /// Returns whether `candidate` appears to separate fields, rather than to occur in the text of a single column.
    private boolean isPlausible(Candidate candidate) {
        if (candidate.rows().lines().isEmpty()) {
            return false;
        }
        int firstFieldCount = candidate.rows().lines().getFirst().fields().size();
        int fieldCount = candidate.rows().getModalFieldCount();
        if (candidate.hasRequiredNames()) {
            return firstFieldCount > 1;
        }
        if (isControl(candidate.delimiter())) {
            return firstFieldCount > 1 || fieldCount > 1;
        }
        boolean isDecimalSeparator =
                candidate.delimiter().equals(",") && options.decimalSeparator == ValueFormat.DecimalSeparator.COMMA;
        if (options.columns.size() == 1 || (isDecimalSeparator && isColumnOfNumbers())) {
            return false;
        }
        if (candidate.delimiter().equals(expectedDelimiter)) {
            // One field above rows of two may be the header of a column with decimal commas.
            return firstFieldCount > 1 || fieldCount > 2;
        }
        return firstFieldCount > 1
                && fieldCount > 1
                && (candidate.consistencyPercent() == 100 || !expectedDelimiter.equals("\t"));
    }

    private static boolean isControl(String delimiter) {
        return delimiter.charAt(0) < ' ';
    }

    private List<Candidate> selectBest(List<Candidate> candidates, Criterion criterion) {
        List<Candidate> best = new ArrayList<>();
        int maxScore = 0;
        for (Candidate candidate : candidates) {
            int score = computeScore(candidate, criterion);
            if (score > maxScore) {
                maxScore = score;
                best.clear();
            }
            if (score == maxScore) {
                best.add(candidate);
            }
        }
        return best;
    }

    private int computeScore(Candidate candidate, Criterion criterion) {
        int columnCount = options.columns.size();
        return switch (criterion) {
            case HAS_REQUIRED_NAMES -> candidate.hasRequiredNames() ? 1 : 0;
            case MATCHES_COLUMN_COUNT ->
                columnCount == candidate.rows().getModalFieldCount()
                                || columnCount
                                        == candidate.rows().lines().getFirst().getTrimmedFieldCount()
                        ? 1
                        : 0;
            case MOSTLY_CONSISTENT_FIELD_COUNT ->
                candidate.consistencyPercent() >= 75 && candidate.rows().getModalFieldCount() > 1 ? 1 : 0;
            case CONTROL_CHARACTER -> !isControl(candidate.delimiter()) ? 1 : isTabPaddedCsv(candidate.rows()) ? 0 : 2;
            case PARSED_VALUE_LENGTH -> countValueCharacters(candidate.rows());
            case CONSISTENT_FIELD_COUNT -> candidate.consistencyPercent();
            case MATCHES_EXTENSION -> candidate.delimiter().equals(expectedDelimiter) ? 1 : 0;
        };
    }

    /// Some programs put a tab next to a long number in CSV, to prevent spreadsheets from rounding it.
    private boolean isTabPaddedCsv(SampleRecords rows) {
        List<String> fields = rows.lines().getLast().fields();
        return expectedDelimiter.equals(",")
                && (fields.getFirst().endsWith(",") || fields.getLast().startsWith(","));
    }

    /// A wrong delimiter joins numbers and dates to other fields, or splits them at a decimal comma.
    private static int countValueCharacters(SampleRecords rows) {
        SampleValueClassifier classifier = new SampleValueClassifier();
        int count = 0;
        for (SampleRecords.Line line : rows.lines()) {
            for (String field : line.fields()) {
                count += classifier.classify(field).isValue() ? field.length() : 0;
            }
        }
        return count;
    }

    private String chooseSingleColumnDelimiter() {
        return !expectedDelimiter.equals(",") ? "\t" : isColumnOfNumbers() ? ";" : ",";
    }

    /// Returns whether the sample is a single numeric column below its first line, so that its commas are part of
    /// the numbers.
    private boolean isColumnOfNumbers() {
        if (!SampleLines.containsByte(sample, ',') || SampleLines.containsByte(sample, '"')) {
            return false;
        }
        SampleRecords records = parseSample(";");
        SampleValueClassifier classifier = new SampleValueClassifier();
        boolean allNumbers = records.lines().size() > 1 && records.getModalFieldCount() == 1;
        for (int line = 1; allNumbers && line < records.lines().size(); line++) {
            allNumbers = classifier.classify(records.lines().get(line).fields().getFirst())
                    != SampleValueClassifier.ValueClass.TEXT;
        }
        return allNumbers;
    }
}
