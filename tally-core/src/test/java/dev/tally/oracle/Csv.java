package dev.tally.oracle;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// A minimal RFC 4180 reader and writer.
final class Csv {
    private static final Pattern NEEDS_QUOTES = Pattern.compile("[\",\r\n]|^ | $");
    private static final Pattern FIELD = Pattern.compile("\\G(?:\"((?:[^\"]++|\"\")*+)\"|([^,\n]*))([,\n])");

    private Csv() {}

    static String formatLine(List<String> fields) {
        return fields.stream()
                .map(field -> NEEDS_QUOTES.matcher(field).find() ? '"' + field.replace("\"", "\"\"") + '"' : field)
                .collect(joining(","));
    }

    static List<List<String>> parse(String text) {
        List<List<String>> rows = new ArrayList<>();
        List<String> row = new ArrayList<>();
        for (Matcher matcher = FIELD.matcher(text); matcher.find(); ) {
            row.add(
                    matcher.group(1) == null
                            ? matcher.group(2)
                            : matcher.group(1).replace("\"\"", "\""));
            if (matcher.group(3).equals("\n")) {
                rows.add(row);
                row = new ArrayList<>();
            }
        }
        return rows;
    }
}
