package dev.tally.format.sniff;

import dev.tally.format.text.SampleRecords;
import dev.tally.util.Identifiers;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/// Detects the header line of a file.
final class HeaderDetector {
    private HeaderDetector() {}

    /// The classification of the first row, by comparison with the following rows.
    enum HeaderClassification {
        HEADER,
        DATA,

        /// The row has numbers or dates in some numeric or date columns, and text in others.
        MIXED,
        UNKNOWN
    }

    /// Returns the index of the first line that contains all `requiredNames`, or -1. A title such as `Region,North`
    /// may also match, so a line with fewer fields than the rows is only a fallback.
    static int findLineWithAllNames(SampleRecords records, List<String> requiredNames) {
        int shortLineIndex = -1;
        int fieldCount = records.getModalFieldCount();
        for (int line = 0; line < records.lines().size(); line++) {
            SampleRecords.Line record = records.lines().get(line);
            if (countMatchingNames(record, requiredNames) == requiredNames.size()) {
                // A later match with no more fields repeats the header, and one with values is a data row.
                int previousFieldCount = shortLineIndex < 0
                        ? 0
                        : records.lines().get(shortLineIndex).getTrimmedFieldCount();
                if (record.getTrimmedFieldCount() <= previousFieldCount
                        || (previousFieldCount > 1 && hasValue(record))) {
                    continue;
                }
                if (record.getTrimmedFieldCount() >= fieldCount) {
                    return line;
                }
                shortLineIndex = line;
            }
        }
        return shortLineIndex;
    }

    static boolean hasValue(SampleRecords.Line line) {
        SampleValueClassifier classifier = new SampleValueClassifier();
        for (String field : line.fields()) {
            if (classifier.classify(field).isValue()) {
                return true;
            }
        }
        return false;
    }

    /// Returns the index of the first line with the most `requiredNames`, or -1 if no line has any.
    static int findLineWithMostNames(SampleRecords records, List<String> requiredNames) {
        int best = -1;
        for (int line = 0, maxMatchCount = 0; line < records.lines().size(); line++) {
            int matchCount = countMatchingNames(records.lines().get(line), requiredNames);
            best = matchCount > maxMatchCount ? line : best;
            maxMatchCount = Math.max(maxMatchCount, matchCount);
        }
        return best;
    }

    private static int countMatchingNames(SampleRecords.Line line, List<String> requiredNames) {
        Set<String> unmatched = new HashSet<>(requiredNames);
        for (String field : line.fields()) {
            unmatched.remove(Identifiers.canonicalize(field));
        }
        return requiredNames.size() - unmatched.size();
    }

    /// Returns whether `line` is `c1`, `c2` and so on, the header written for unnamed columns.
    static boolean isPositional(SampleRecords.Line line) {
        boolean matches = line.fields().size() > 1;
        for (int field = 0; matches && field < line.fields().size(); field++) {
            matches = line.fields().get(field).equals(Identifiers.formatPositionalName(field));
        }
        return matches;
    }

    static boolean matchesColumns(SampleRecords.Line line, List<String> columns) {
        boolean matches = !columns.isEmpty() && line.getTrimmedFieldCount() == columns.size();
        for (int field = 0; matches && field < columns.size(); field++) {
            matches = Identifiers.canonicalize(line.fields().get(field))
                    .equals(Identifiers.canonicalize(columns.get(field)));
        }
        return matches;
    }

    /// Returns the number of title lines, for a job that names no column. Short lines are not a title without other
    /// evidence, because they may be invalid rows.
    static int countTitleLines(SampleRecords records) {
        int tableStart = TitleDetector.findTableStart(records);
        return tableStart > 0 ? tableStart : countNarrowTitleLines(records);
    }

    private static int countNarrowTitleLines(SampleRecords records) {
        List<SampleRecords.Line> lines = records.lines();
        int singleFieldLineCount = countLeadingShortLines(records, 2);
        if (singleFieldLineCount > 0
                && (classifyFirstRow(records.skipRecords(singleFieldLineCount), List.of())
                                == HeaderClassification.HEADER
                        || isCommentOrSeparated(
                                lines.get(singleFieldLineCount - 1), lines.get(singleFieldLineCount)))) {
            return singleFieldLineCount;
        }
        int shortLineCount = countLeadingShortLines(records, records.getModalFieldCount());
        return shortLineCount > 0
                        && classifyFirstRow(records.skipRecords(shortLineCount), List.of())
                                == HeaderClassification.HEADER
                ? shortLineCount
                : 0;
    }

    /// Returns the number of leading lines with fewer than `fieldCount` fields, or 0 if all lines have fewer.
    private static int countLeadingShortLines(SampleRecords records, int fieldCount) {
        for (int line = 0; line < records.lines().size(); line++) {
            if (records.lines().get(line).getTrimmedFieldCount() >= fieldCount) {
                return line;
            }
        }
        return 0;
    }

    /// Returns whether `line` has a single field and is a comment or is followed by a blank line.
    private static boolean isCommentOrSeparated(SampleRecords.Line line, SampleRecords.Line next) {
        return line.fields().size() == 1 && (line.fields().getFirst().startsWith("#") || line.end() < next.start());
    }

    /// Returns whether adjacent fields are consecutive years, as in a header with one column per year.
    static boolean hasConsecutiveYears(SampleRecords.Line line) {
        for (int field = 1; field < line.fields().size(); field++) {
            int year = parseYear(line.fields().get(field));
            if (year > 0 && Math.abs(year - parseYear(line.fields().get(field - 1))) == 1) {
                return true;
            }
        }
        return false;
    }

    static int parseYear(String field) {
        boolean isYear = field.length() == 4
                && (field.startsWith("19") || field.startsWith("20"))
                && Character.isDigit(field.charAt(2))
                && Character.isDigit(field.charAt(3));
        return isYear ? Integer.parseInt(field) : 0;
    }

    /// Returns whether several data rows precede the header, as in a file that was sorted with its header.
    static boolean isPrecededByDataRows(SampleRecords records, int header) {
        int fieldCount = records.lines().get(header).getTrimmedFieldCount();
        boolean allDataRows = header > 1 && fieldCount > 2;
        for (int line = 0; allDataRows && line < header; line++) {
            allDataRows = records.lines().get(line).getTrimmedFieldCount() == fieldCount
                    && hasValue(records.lines().get(line));
        }
        return allDataRows;
    }

    /// @param nullMarkers the job's additional texts for null
    static HeaderClassification classifyFirstRow(SampleRecords records, List<String> nullMarkers) {
        SampleValueClassifier classifier = new SampleValueClassifier(nullMarkers);
        List<String> first = records.lines().getFirst().fields();
        if (first.size() == 1 && records.getModalFieldCount() > 1) {
            return HeaderClassification.DATA;
        }
        if (HeaderShapes.isYearSeries(records) || (first.getFirst().isEmpty() && HeaderShapes.isNumbered(records))) {
            return HeaderClassification.HEADER;
        }
        boolean hasTextAboveValues = false;
        boolean hasValueAboveValues = false;
        boolean anyValue = false;
        for (int column = 0; column < first.size(); column++) {
            SampleValueClassifier.ValueClass valueClass = classifier.classify(first.get(column));
            boolean isValue = valueClass.isValue();
            anyValue |= isValue;
            // An empty field is no evidence, because pandas writes its index column without a name.
            if (!first.get(column).isEmpty() && isValueColumn(records, column, classifier)) {
                hasTextAboveValues |= valueClass == SampleValueClassifier.ValueClass.TEXT;
                anyValue |= valueClass == SampleValueClassifier.ValueClass.NULL;
                hasValueAboveValues |= isValue;
            }
        }
        return hasTextAboveValues
                ? (hasValueAboveValues ? HeaderClassification.MIXED : HeaderClassification.HEADER)
                : anyValue ? HeaderClassification.DATA : HeaderClassification.UNKNOWN;
    }

    private static boolean isValueColumn(SampleRecords records, int column, SampleValueClassifier classifier) {
        int valueMinusTextCount = 0;
        for (SampleRecords.Line line :
                records.lines().subList(1, records.lines().size())) {
            SampleValueClassifier.ValueClass valueClass = column < line.fields().size()
                    ? classifier.classify(line.fields().get(column))
                    : SampleValueClassifier.ValueClass.NULL;
            valueMinusTextCount += valueClass == SampleValueClassifier.ValueClass.NULL
                    ? 0
                    : valueClass == SampleValueClassifier.ValueClass.TEXT ? -1 : 1;
        }
        return valueMinusTextCount > 0;
    }
}
