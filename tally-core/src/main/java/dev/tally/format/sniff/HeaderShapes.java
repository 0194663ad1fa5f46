package dev.tally.format.sniff;

import dev.tally.format.text.SampleRecords;
import dev.tally.format.text.TotalRowDetector;
import dev.tally.util.Identifiers;
import java.util.List;

/// Recognizes headers other than one row of names. Each method takes records that start at the header.
final class HeaderShapes {
    private static final int MAX_LABEL_ROWS = 4;
    private static final String UNITS_AND_TYPES =
            " % $ € £ ¥ 元 万元 usd eur gbp cny kg g mg t km m cm mm ms s sec min h ml l"
                    + " °c °f degc pa hpa kw kwh m/s km/h pcs years int integer float double number numeric decimal date ";

    private HeaderShapes() {}

    /// Whether the first line is `0,1,2`, as pandas names columns, with or without its unnamed index column.
    static boolean isNumbered(SampleRecords records) {
        List<String> fields = records.lines().getFirst().fields();
        int offset = fields.getFirst().isEmpty() ? 1 : 0;
        for (int index = offset; index < fields.size(); index++) {
            if (!fields.get(index).equals(Integer.toString(index - offset))) {
                return false;
            }
        }
        return fields.size() > 1;
    }

    /// Whether the first line has evenly spaced years above values that are not years.
    static boolean isYearSeries(SampleRecords records) {
        List<String> fields = records.lines().getFirst().fields();
        for (int column = 1; column < fields.size(); column++) {
            int year = HeaderDetector.parseYear(fields.get(column));
            int step = year - HeaderDetector.parseYear(fields.get(column - 1));
            boolean series = Math.abs(step) == 1
                    || (step != 0
                            && Math.abs(step) <= 10
                            && column > 1
                            && HeaderDetector.parseYear(fields.get(column - 2)) == year - 2 * step);
            if (year > 0 && series && isLoneYear(records, column)) {
                return true;
            }
        }
        return false;
    }

    /// Whether any field of the first line is a year above values that are not years.
    static boolean hasLoneYear(SampleRecords records) {
        for (int column = 0; column < records.lines().getFirst().fields().size(); column++) {
            if (isLoneYear(records, column)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isLoneYear(SampleRecords records, int column) {
        if (HeaderDetector.parseYear(records.lines().getFirst().getField(column)) == 0) {
            return false;
        }
        int yearCount = 0;
        for (SampleRecords.Line line : records.skipRecords(1).lines()) {
            yearCount += HeaderDetector.parseYear(line.getField(column)) > 0 ? 1 : 0;
        }
        return 2 * yearCount < records.lines().size() - 1;
    }

    /// Whether every row has one field more than the header, as R's `write.table` writes row names.
    static boolean hasRowNames(SampleRecords records) {
        String delimiter = records.dialect().delimiter();
        if (!delimiter.equals("\t")
                && !delimiter.equals(" ")
                && !records.dialect().isWhitespaceDelimited()) {
            return false;
        }
        int width = records.lines().getFirst().fields().size() + 1;
        boolean lastFieldUsed = false;
        for (SampleRecords.Line line : records.skipRecords(1).lines()) {
            if (line.fields().size() != width) {
                return false;
            }
            lastFieldUsed |= line.getTrimmedFieldCount() == width;
        }
        return lastFieldUsed;
    }

    /// Whether the second line underlines each name with as many hyphens as it has characters, as sqlcmd does.
    static boolean isUnderlined(SampleRecords records) {
        List<String> names = records.lines().getFirst().fields();
        boolean underlined =
                records.lines().size() > 1 && String.join("", names).length() > names.size();
        for (int column = 0; underlined && column < names.size(); column++) {
            underlined = records.lines()
                    .get(1)
                    .getField(column)
                    .equals("-".repeat(names.get(column).length()));
        }
        return underlined;
    }

    /// Counts the rows of labels or units between the header and typed data.
    static int countLabelRows(SampleRecords records, List<String> nulls) {
        List<SampleRecords.Line> lines = records.lines();
        int dataIndex = 1;
        while (dataIndex < lines.size()
                && dataIndex <= MAX_LABEL_ROWS
                && !HeaderDetector.hasValue(lines.get(dataIndex))) {
            dataIndex++;
        }
        SampleValueClassifier classifier = dataIndex > 1 ? new SampleValueClassifier(nulls) : null;
        int labelRowCount = 0;
        for (int index = 1; classifier != null && index < dataIndex; index++) {
            if (!isLabelRow(lines.getFirst(), lines.get(index), records.skipRecords(dataIndex), classifier)) {
                break;
            }
            labelRowCount++;
        }
        return labelRowCount;
    }

    /// Text in one typed column may be an invalid value, so it needs further evidence.
    private static boolean isLabelRow(
            SampleRecords.Line header, SampleRecords.Line row, SampleRecords data, SampleValueClassifier classifier) {
        int labelCount = 0;
        boolean evidence = false;
        int nonEmptyCount = 0;
        for (int column = 0; column < row.fields().size(); column++) {
            String field = Identifiers.canonicalize(row.getField(column));
            String name = Identifiers.canonicalize(header.getField(column));
            nonEmptyCount += field.isEmpty() ? 0 : 1;
            evidence |= name.length() > 2 && field.contains(name) && field.contains(" ");
            if (classifier.classify(row.getField(column)) == SampleValueClassifier.ValueClass.TEXT
                    && !startsLikeQuantity(field)
                    && isTyped(data, column, classifier)) {
                labelCount++;
                evidence |= field.endsWith(")")
                        || field.endsWith("]")
                        || field.endsWith("?")
                        || UNITS_AND_TYPES.contains(" " + field + " ");
            }
        }
        boolean otherFieldsEmpty = nonEmptyCount == 1 && row.fields().size() > 1;
        return (labelCount > 1 || (labelCount == 1 && (evidence || otherFieldsEmpty)))
                && !row.fields().equals(header.fields())
                && TotalRowDetector.findLabel(row.fields()).isEmpty();
    }

    /// Whether `field` starts like a quantity, such as `12 kg`, `<5` or `(42.10)`.
    private static boolean startsLikeQuantity(String field) {
        int index = 0;
        while (index < field.length() && !Character.isLetterOrDigit(field.charAt(index))) {
            index++;
        }
        return index < field.length() && Character.isDigit(field.charAt(index));
    }

    private static boolean isTyped(SampleRecords data, int column, SampleValueClassifier classifier) {
        int balance = 0;
        for (SampleRecords.Line line : data.lines()) {
            SampleValueClassifier.ValueClass valueClass = classifier.classify(line.getField(column));
            // Nine values in ten make a column typed.
            balance += valueClass.isValue() ? 1 : valueClass == SampleValueClassifier.ValueClass.TEXT ? -9 : 0;
        }
        return balance > 0;
    }
}
