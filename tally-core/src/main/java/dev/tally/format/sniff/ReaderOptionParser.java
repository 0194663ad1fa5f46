package dev.tally.format.sniff;

import dev.tally.InvalidJobException;
import dev.tally.format.csv.CsvDialect;
import dev.tally.format.io.Chunk;
import dev.tally.format.text.SampleRecords;
import dev.tally.type.ValueFormat;
import dev.tally.util.Identifiers;
import dev.tally.util.Limits;
import dev.tally.util.PaddedByteBuffer;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// Parses the text values of reader options.
public final class ReaderOptionParser {
    private ReaderOptionParser() {}

    /// Parses a quote or escape character.
    static int parseCharacter(String option, String text) {
        if (text.equals("none") || text.isEmpty()) {
            return CsvDialect.NONE;
        }
        char first = text.charAt(0);
        if ((text.length() > 1 && !text.equals("\\\\")) || first <= ' ' || first > '~') {
            throw new InvalidJobException(
                    option + " takes one ASCII character or none, and not " + Identifiers.quote(text));
        }
        return first;
    }

    public static String parseDelimiter(String text) {
        if (text.equals("space")) {
            return CsvDialect.WHITESPACE;
        }
        String delimiter = text.equals("tab") ? "\t" : unescape(text);
        if (delimiter.isEmpty() || delimiter.contains("\n") || delimiter.contains("\r")) {
            throw new InvalidJobException(
                    "the delimiter cannot be empty or contain a line terminator", "To read whole lines, use --lines.");
        }
        return delimiter;
    }

    /// Decodes `\t`, `\\`, octal escapes, and hexadecimal escapes with `x` or `u`. Any other backslash is literal.
    private static String unescape(String text) {
        StringBuilder unescaped = new StringBuilder();
        for (int index = 0; index < text.length(); ) {
            char character = text.charAt(index++);
            if (character == '\\' && index < text.length()) {
                char escapeType = text.charAt(index);
                int radix = escapeType == 'x' || escapeType == 'u' ? 16 : 8;
                int from = radix == 16 ? index + 1 : index;
                int limit = Math.min(text.length(), index + (escapeType == 'u' ? 5 : 3));
                int to = from;
                while (to < limit && Character.digit(text.charAt(to), radix) >= 0) {
                    to++;
                }
                if (to > from) {
                    character = (char) Integer.parseInt(text, from, to, radix);
                    index = to;
                } else if (escapeType == 't' || escapeType == '\\') {
                    character = escapeType == 't' ? '\t' : escapeType;
                    index++;
                }
            }
            unescaped.append(character);
        }
        return unescaped.toString();
    }

    /// Parses each element of `lists` as a CSV line of column names.
    static List<String> parseColumnNames(List<String> lists) {
        List<String> names = new ArrayList<>();
        for (String list : lists) {
            PaddedByteBuffer text = new PaddedByteBuffer();
            text.add("\n" + list.replace('`', '"').replace('，', ','));
            SampleRecords records = SampleRecords.parse(
                    Chunk.of(text, true), new CsvDialect(",", '"', CsvDialect.NONE, true), Limits.MAX_COLUMNS);
            for (SampleRecords.Line line : records.lines()) {
                names.addAll(line.fields());
            }
        }
        return names;
    }

    static ZoneId parseTimeZone(String text) {
        try {
            return ZoneId.of(text);
        } catch (DateTimeException e) {
            throw new InvalidJobException(
                    "unknown time zone " + Identifiers.quote(text),
                    "Use a name such as UTC or Asia/Shanghai, or an offset such as +08:00.");
        }
    }

    static ValueFormat.DecimalSeparator parseDecimalSeparator(String text) {
        return switch (text) {
            case "." -> ValueFormat.DecimalSeparator.POINT;
            case "," -> ValueFormat.DecimalSeparator.COMMA;
            default -> throw new InvalidJobException("--decimal takes . or , and not " + Identifiers.quote(text));
        };
    }

    /// Returns the field order of `dmy`, `mdy` or a format, or null if the format does not determine it for
    /// `03/05/2015`.
    static ValueFormat.@Nullable DateFieldOrder parseDateOrder(String text) {
        if (text.equalsIgnoreCase("dmy")) {
            return ValueFormat.DateFieldOrder.DAY_FIRST;
        }
        if (text.equalsIgnoreCase("mdy")) {
            return ValueFormat.DateFieldOrder.MONTH_FIRST;
        }
        if (!text.contains("%")) {
            throw new InvalidJobException(
                    "--date-format takes dmy, mdy or a format such as '%d/%m/%y', and not " + Identifiers.quote(text));
        }
        String format = text.replace("%-", "%").replace("%e", "%d");
        int dayIndex = format.indexOf("%d");
        int monthIndex = format.indexOf("%m");
        if (dayIndex < 0 || monthIndex < 0 || format.toLowerCase(Locale.ROOT).startsWith("%y")) {
            return null;
        }
        return dayIndex < monthIndex ? ValueFormat.DateFieldOrder.DAY_FIRST : ValueFormat.DateFieldOrder.MONTH_FIRST;
    }
}
