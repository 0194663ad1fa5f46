package dev.tally.format.xlsx;

import dev.tally.DataException;
import dev.tally.format.io.FormattedValue;
import dev.tally.format.io.RowWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/// Streams an Excel workbook. A value is written as a number or a date only if Excel represents it exactly; any other
/// is a string, which Excel never evaluates as a formula.
public final class XlsxWriter implements RowWriter {
    private static final int MAX_ROWS = 1 << 20;
    private static final int MAX_COLUMNS = 1 << 14;
    private static final int MAX_CELL_LENGTH = 32_767;
    private static final int MAX_PRECISION = 15;
    private static final int MAX_SCALE = 30;
    private static final int MIN_COLUMN_WIDTH = 10;
    private static final int MAX_COLUMN_WIDTH = 60;

    /// The column widths precede the rows, so they fit the rows of a sheet's first buffer.
    private static final int BUFFER_LENGTH = 1 << 19;

    private static final String DEFAULT_SHEET_TITLE = "tally";
    private static final String LIMIT_HINT = "Write CSV instead, or make the result smaller.";
    private static final String FROZEN_HEADER =
            "<sheetViews><sheetView workbookViewId=\"0\"><pane ySplit=\"1\" topLeftCell=\"A2\""
                    + " activePane=\"bottomLeft\" state=\"frozen\"/></sheetView></sheetViews>";

    /// Excel dates start in 1900 and have millisecond precision.
    private static final Pattern EXCEL_DATE =
            Pattern.compile("(?:19|[2-9]\\d)\\d\\d-\\d\\d-\\d\\d(T\\d\\d:\\d\\d:\\d\\d(?:\\.(\\d{1,3})0*)?)?");

    private static final long SERIAL_EPOCH_DAY = LocalDate.of(1899, 12, 30).toEpochDay();

    private final WorkbookPackage workbook;
    private final CellStyles styles = new CellStyles();
    private final List<String> columnNames;
    private final List<CellStyles.Column> columnStyles;
    private final List<String> columnLetters;
    private final int[] columnWidths;
    private final boolean hasHeader;
    private final StringBuilder buffer = new StringBuilder();

    /// The number of rows in the current sheet, or -1 before the first sheet.
    private int rowCount = -1;

    /// `rowCount` as text.
    private String rowNumber = "";

    private boolean areWidthsWritten;

    /// Creates a workbook whose sheets start with `columnNames` if `header` is true.
    public XlsxWriter(OutputStream out, List<String> columnNames, boolean header) {
        if (columnNames.size() > MAX_COLUMNS) {
            throw createLimitError("the result has " + columnNames.size() + " columns", MAX_COLUMNS);
        }
        this.columnNames = List.copyOf(columnNames);
        columnStyles = columnNames.stream().map(_ -> styles.new Column()).toList();
        columnLetters = IntStream.range(0, columnNames.size())
                .mapToObj(XlsxWriter::toLetters)
                .toList();
        columnWidths = new int[columnNames.size()];
        hasHeader = header && !columnNames.isEmpty();
        workbook = new WorkbookPackage(out);
    }

    private static String toLetters(int column) {
        return (column < 26 ? "" : toLetters(column / 26 - 1)) + (char) ('A' + column % 26);
    }

    /// Starts the sheet of the following rows.
    ///
    /// @param title not empty
    public void beginSheet(String title) throws IOException {
        if (rowCount >= 0) {
            endSheet();
        }
        workbook.beginSheet(title);
        rowCount = 0;
        areWidthsWritten = false;
        Arrays.fill(columnWidths, MIN_COLUMN_WIDTH);
        if (hasHeader) {
            beginRow();
            for (int column = 0; column < columnNames.size(); column++) {
                writeText(column, columnNames.get(column), true);
                widenColumn(column, columnNames.get(column));
            }
            buffer.append("</row>");
        }
    }

    @Override
    public void writeRow(List<FormattedValue> values) throws IOException {
        writeRow(values, false);
    }

    @Override
    public void writeSubtotalRow(List<FormattedValue> values) throws IOException {
        writeRow(values, true);
    }

    private void writeRow(List<FormattedValue> values, boolean isBold) throws IOException {
        if (rowCount < 0) {
            beginSheet(DEFAULT_SHEET_TITLE);
        }
        beginRow();
        for (int column = 0; column < values.size(); column++) {
            String text = values.get(column).text();
            switch (values.get(column).kind()) {
                case NULL -> {}
                case UNTYPED -> writeUntyped(column, values.get(column), isBold);
                case NUMBER -> writeNumber(column, values.get(column), isBold);
                case DATE -> writeDate(column, text, isBold);
                case BOOLEAN ->
                    beginCell(column, CellStyles.getTextStyleIndex(isBold))
                            .append(Boolean.parseBoolean(text) ? " t=\"b\"><v>1</v></c>" : " t=\"b\"><v>0</v></c>");
                case TEXT -> writeText(column, text, isBold);
            }
            widenColumn(column, text);
        }
        buffer.append("</row>");
        if (buffer.length() > BUFFER_LENGTH) {
            flushRows();
        }
    }

    /// Excel displays #### for a number or date that is wider than its column.
    private void widenColumn(int column, String text) {
        columnWidths[column] = Math.clamp(text.length() + 3L, columnWidths[column], MAX_COLUMN_WIDTH);
    }

    private void beginRow() {
        if (rowCount == MAX_ROWS) {
            throw createLimitError("the result has too many rows", MAX_ROWS);
        }
        rowNumber = Integer.toString(++rowCount);
        buffer.append("<row r=\"").append(rowNumber).append("\">");
    }

    private StringBuilder beginCell(int column, int styleIndex) {
        buffer.append("<c r=\"")
                .append(columnLetters.get(column))
                .append(rowNumber)
                .append('"');
        return styleIndex == 0
                ? buffer
                : buffer.append(" s=\"").append(styleIndex).append('"');
    }

    private void flushRows() throws IOException {
        if (!areWidthsWritten) {
            areWidthsWritten = true;
            StringJoiner widths = new StringJoiner("", "<cols>", "</cols>").setEmptyValue("");
            for (int column = 0; column < columnWidths.length; column++) {
                widths.add("<col min=\"%1$s\" max=\"%1$s\" width=\"%2$s\" customWidth=\"1\"/>"
                        .formatted(column + 1, columnWidths[column]));
            }
            workbook.write((hasHeader ? FROZEN_HEADER : "") + widths + "<sheetData>");
        }
        workbook.write(buffer);
        buffer.setLength(0);
    }

    /// Compresses the rows written so far. Calling it is optional, and another thread may do so during a write.
    public void compressWrittenRows() throws IOException {
        workbook.compressPending();
    }

    private void endSheet() throws IOException {
        buffer.append("</sheetData>");
        flushRows();
        workbook.endSheet(hasHeader ? "$A$1:$" + columnLetters.getLast() + "$" + rowCount : "");
    }

    @Override
    public void finish() throws IOException {
        if (rowCount < 0) {
            beginSheet(DEFAULT_SHEET_TITLE);
        }
        endSheet();
        workbook.finish(styles);
    }

    private void writeUntyped(int column, FormattedValue value, boolean isBold) {
        if (value.canonicalNumber().isEmpty() && value.text().indexOf('-') == "yyyy".length()) {
            writeDate(column, value.text(), isBold);
        } else {
            writeNumber(column, value, isBold);
        }
    }

    private void writeNumber(int column, FormattedValue value, boolean isBold) {
        String digits = value.canonicalNumber();
        int scale = findExactScale(digits);
        if (scale < 0) {
            writeText(column, value.text(), isBold);
            return;
        }
        int styleIndex = columnStyles
                .get(column)
                .addNumber(scale, digits.length(), value.text().length() > digits.length(), isBold);
        beginCell(column, styleIndex).append("><v>").append(digits).append("</v></c>");
    }

    /// Returns the scale of `number`, or -1 unless Excel can store it and display the same characters.
    private static int findExactScale(String number) {
        int start = number.startsWith("-") ? 1 : 0;
        int integerLength = 0;
        int scale = -1;
        int significantCount = 0;
        int precision = 0;
        for (int index = start; index < number.length(); index++) {
            char digit = number.charAt(index);
            if (digit == '.' && scale < 0) {
                scale = 0;
                continue;
            }
            if (digit < '0' || digit > '9') {
                return -1;
            }
            integerLength += scale < 0 ? 1 : 0;
            scale += scale < 0 ? 0 : 1;
            significantCount += significantCount > 0 || digit != '0' ? 1 : 0;
            precision = digit == '0' ? precision : significantCount;
        }
        boolean isCanonical = (integerLength == 1 || (integerLength > 1 && number.charAt(start) != '0'))
                && scale != 0
                && (precision > 0 || start == 0);
        return isCanonical && Math.max(integerLength, precision) <= MAX_PRECISION && scale <= MAX_SCALE
                ? Math.max(0, scale)
                : -1;
    }

    private void writeDate(int column, String text, boolean isBold) {
        Matcher matcher = EXCEL_DATE.matcher(text);
        long millis = matcher.matches() ? computeSerialMillis(text, matcher) : -1;
        if (millis < 0) {
            writeText(column, text, isBold);
            return;
        }
        double days = millis / (double) CellFormatter.MILLIS_PER_DAY;
        beginCell(column, columnStyles.get(column).addDate(matcher.start(1) >= 0, matcher.start(2) >= 0, isBold))
                .append("><v>")
                .append(days < CellFormatter.FICTITIOUS_LEAP_DAY + 1 ? days - 1 : days)
                .append("</v></c>");
    }

    /// Returns the milliseconds from Excel's epoch to `text`, which matches `EXCEL_DATE`, or -1 if a field is out of
    /// range. `LocalDateTime.parse` takes several times as long.
    private static long computeSerialMillis(String text, Matcher match) {
        try {
            LocalDate date = LocalDate.of(Integer.parseInt(text, 0, 4, 10), parseField(text, 5), parseField(text, 8));
            LocalTime time = match.start(1) < 0
                    ? LocalTime.MIDNIGHT
                    : LocalTime.of(parseField(text, 11), parseField(text, 14), parseField(text, 17));
            return (date.toEpochDay() - SERIAL_EPOCH_DAY) * CellFormatter.MILLIS_PER_DAY
                    + time.toSecondOfDay() * 1000L
                    + (match.start(2) < 0 ? 0 : Integer.parseInt(match.group(2) + "00", 0, 3, 10));
        } catch (DateTimeException _) {
            return -1;
        }
    }

    private static int parseField(String date, int start) {
        return Integer.parseInt(date, start, start + 2, 10);
    }

    private void writeText(int column, String text, boolean isBold) {
        if (text.length() > MAX_CELL_LENGTH) {
            String location = "column \"" + columnNames.get(column) + "\" of row " + rowCount;
            throw createLimitError(location + " has " + text.length() + " characters", MAX_CELL_LENGTH);
        }
        if (!text.isEmpty()) {
            // Inline strings avoid the shared string table, which would stay in memory.
            boolean isPlain = isPlainText(text);
            beginCell(column, CellStyles.getTextStyleIndex(isBold))
                    .append(isPlain ? " t=\"inlineStr\"><is><t>" : " t=\"inlineStr\"><is><t xml:space=\"preserve\">")
                    .append(isPlain ? text : WorkbookPackage.escapeText(text))
                    .append("</t></is></c>");
        }
    }

    /// Returns whether the non-empty `text` has nothing to escape, and no whitespace that a reader could drop.
    private static boolean isPlainText(String text) {
        for (int index = 0; index < text.length(); index++) {
            char character = text.charAt(index);
            if (character < ' ' || character >= 0xFFFE || character == '&' || character == '<' || character == '>') {
                return false;
            }
        }
        return !text.startsWith(" ") && !text.endsWith(" ") && !text.contains("  ") && !text.contains("_x");
    }

    private static DataException createLimitError(String message, int limit) {
        return new DataException(String.format(Locale.ROOT, "%s, and Excel allows %,d", message, limit), LIMIT_HINT);
    }
}
