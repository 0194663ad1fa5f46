package dev.tally.format.xlsx;

import dev.tally.type.DateParser;
import dev.tally.type.StrftimeFormat;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.jspecify.annotations.Nullable;

/// Formats a cell's stored value as a CSV field: numbers with Excel's 15 digits, and dates in ISO 8601.
final class CellFormatter {
    private static final MathContext EXCEL_PRECISION = new MathContext(15);
    static final long MILLIS_PER_DAY = 86_400_000;
    private static final int MAX_SERIAL_DAY = 2_958_465;

    /// The serial number of 1900-02-29, a date that exists only in Excel.
    static final int FICTITIOUS_LEAP_DAY = 60;

    /// Quoted and escaped literals, and bracketed colors, conditions and locales.
    private static final Pattern FORMAT_LITERAL = Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[(?![hms]+])[^]]*]|general");

    private static final Pattern ESCAPED_CHARACTER = Pattern.compile("_x(\\p{XDigit}{4})_");

    /// Also matches the start of a rule line, footer or comment, which the scanner skips unless it is quoted, and
    /// spaces around text, which it would trim.
    private static final Pattern NEEDS_QUOTES = Pattern.compile("[,\"\r\n]|^(?:[=+:|(#]|-\\D|\\s+\\S)|\\S\\s++$");

    private final boolean uses1904Epoch;
    private final boolean decimalComma;
    private final @Nullable DateParser yearDayMonthParser;
    private final Map<Integer, NumberKind> kindsByFormatId = new HashMap<>();

    private enum NumberKind {
        NUMBER,
        DATE,
        TIMESTAMP,
        TIME,
        DURATION
    }

    CellFormatter(boolean uses1904Epoch, WorkbookConverter converter) {
        this.uses1904Epoch = uses1904Epoch;
        decimalComma = converter.decimalComma();
        String dateFormat = converter.yearDayMonthFormat();
        yearDayMonthParser = dateFormat == null ? null : new DateParser(StrftimeFormat.forParsing(dateFormat));
    }

    String formatField(@Nullable Cell cell) {
        if (cell == null) {
            return "";
        }
        String text = switch (cell.getValue()) {
            case null -> cell.getType() == CellType.ERROR ? Objects.requireNonNullElse(cell.getRawValue(), "#N/A") : "";
            case BigDecimal number -> formatNumber(number, cell);
            case Object value -> unescape(removeIndentation(value.toString()));
        };
        boolean isPlainNumber = cell.getValue() instanceof BigDecimal && !decimalComma;
        return !isPlainNumber && NEEDS_QUOTES.matcher(text).find() ? '"' + text.replace("\"", "\"\"") + '"' : text;
    }

    private static String unescape(String text) {
        return !text.contains("_x")
                ? text
                : ESCAPED_CHARACTER
                        .matcher(text)
                        .replaceAll(match ->
                                Matcher.quoteReplacement(Character.toString(Integer.parseInt(match.group(1), 16))));
    }

    /// In indented XML, the library includes the whitespace around the elements of an inline string.
    private static String removeIndentation(String text) {
        return text.startsWith("\n ") && text.matches("(?s).*\n +") ? text.replaceAll("\n +", "") : text;
    }

    private String formatNumber(BigDecimal number, Cell cell) {
        NumberKind kind = cell.getDataFormatId() == null
                ? NumberKind.NUMBER
                : kindsByFormatId.computeIfAbsent(
                        cell.getDataFormatId(), id -> classifyFormat(id, cell.getDataFormatString()));
        if (kind != NumberKind.NUMBER && number.signum() >= 0 && number.doubleValue() < MAX_SERIAL_DAY + 1) {
            return formatSerialDate(Math.round(number.doubleValue() * MILLIS_PER_DAY), kind);
        }
        BigDecimal rounded = number.round(EXCEL_PRECISION).stripTrailingZeros();
        String text = Math.abs(rounded.scale()) > 30 ? rounded.toString() : rounded.toPlainString();
        return decimalComma ? text.replace('.', ',') : text;
    }

    private String formatSerialDate(long millis, NumberKind kind) {
        long day = millis / MILLIS_PER_DAY;
        LocalDate epoch =
                uses1904Epoch ? LocalDate.of(1904, 1, 1) : LocalDate.of(1899, 12, day < FICTITIOUS_LEAP_DAY ? 31 : 30);
        LocalDateTime timestamp = epoch.atStartOfDay().plus(millis, ChronoUnit.MILLIS);
        String time = DateTimeFormatter.ISO_LOCAL_TIME.format(timestamp);
        if (kind == NumberKind.DURATION || (kind == NumberKind.TIME && day == 0)) {
            return day == 0 ? time : (day * 24 + timestamp.getHour()) + time.substring(2);
        }
        return toJobNotation(
                timestamp.toLocalDate() + (kind == NumberKind.DATE && millis % MILLIS_PER_DAY == 0 ? "" : "T" + time));
    }

    /// Swaps the month and day of `isoDate` if the job's date format reads them in that order.
    private String toJobNotation(String isoDate) {
        if (yearDayMonthParser == null) {
            return isoDate;
        }
        String swapped = isoDate.replaceFirst("(-\\d\\d)(-\\d\\d)", "$2$1");
        return yearDayMonthParser.parse(swapped) == null ? isoDate : swapped;
    }

    /// Built-in formats have only an id. Those from 27 to 36 and from 50 to 58 are East Asian dates and times.
    private static NumberKind classifyFormat(int id, @Nullable String format) {
        if (format == null) {
            boolean isDate = (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58);
            return id == 32 || id == 33 ? NumberKind.TIME : isDate ? NumberKind.DATE : NumberKind.NUMBER;
        }
        String codes = FORMAT_LITERAL.matcher(format.toLowerCase(Locale.ROOT)).replaceAll("");
        boolean hasTime = codes.contains("h") || codes.contains("s");
        if (codes.contains("[")) {
            return NumberKind.DURATION;
        }
        if (codes.contains("y") || codes.contains("d") || (codes.contains("m") && !hasTime)) {
            return hasTime ? NumberKind.TIMESTAMP : NumberKind.DATE;
        }
        return hasTime ? NumberKind.TIME : NumberKind.NUMBER;
    }
}
