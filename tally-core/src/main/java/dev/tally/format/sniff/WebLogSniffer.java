package dev.tally.format.sniff;

import dev.tally.DataException;
import dev.tally.InputFormat;
import dev.tally.format.io.Chunk;
import dev.tally.format.io.InputFile;
import dev.tally.format.text.ApacheLogParser;
import dev.tally.format.text.FileFormat;
import dev.tally.util.SwarBytes;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/// Detects Apache and W3C access logs, and builds their patterns. In each alternation, the first alternative is the
/// common case, which the pattern scanner matches without backtracking.
final class WebLogSniffer {
    private static final String APACHE_SIGNATURE =
            "[^\\s,;]+ \\S+ [^\\[\\t]+ \\[\\d\\d/\\w{3}/\\d{4}:[^]]+] \".*\" \\d{3} [\\d-]+( .*)?";
    private static final int PREFIX_BYTES = 16 << 10;

    private WebLogSniffer() {}

    /// Returns the schema of a web log, or null for any other file.
    static @Nullable FileSchema sniffSchema(InputFile file, Chunk sample, ReaderOptions options) {
        InputFormat format = options.readOptions.layout().format();
        if (format != InputFormat.APACHE && format != InputFormat.W3C) {
            format = format == null
                            && options.readOptions.layout().pattern() == null
                            && options.delimiter == null
                            && options.columns.isEmpty()
                    ? detectFormat(sample)
                    : null;
        }
        if (format == null) {
            return null;
        }
        if (sample.from == sample.to) {
            return new FileSchema(new FileFormat.Pattern(ApacheLogParser.COMMON_PATTERN, options.comment), List.of());
        }
        String prefix = readPrefix(sample, PREFIX_BYTES);
        if (format == InputFormat.W3C) {
            return createW3cSchema(file, prefix);
        }
        boolean isCombined = prefix.contains("\" \"");
        return new FileSchema(
                new FileFormat.Pattern(
                        isCombined ? ApacheLogParser.COMBINED_PATTERN : ApacheLogParser.COMMON_PATTERN,
                        options.comment,
                        true,
                        ""),
                isCombined
                        ? ApacheLogParser.FIELD_NAMES
                        : List.copyOf(ApacheLogParser.FIELD_NAMES.subList(0, ApacheLogParser.REFERRER)));
    }

    private static @Nullable InputFormat detectFormat(Chunk sample) {
        String prefix = readPrefix(sample, 512);
        if (prefix.startsWith("#Software:") || prefix.startsWith("#Version:") || prefix.startsWith("#Fields:")) {
            return findFieldsDirective(readPrefix(sample, PREFIX_BYTES)).isEmpty() ? null : InputFormat.W3C;
        }
        return prefix.contains("] \"")
                        && readPrefix(sample, PREFIX_BYTES)
                                .strip()
                                .lines()
                                .findFirst()
                                .orElse("")
                                .matches(APACHE_SIGNATURE)
                ? InputFormat.APACHE
                : null;
    }

    private static String readPrefix(Chunk sample, int maxBytes) {
        return SwarBytes.decodeUtf8(sample.bytes, sample.from, Math.min(maxBytes, sample.to - sample.from));
    }

    private static String findFieldsDirective(String prefix) {
        return prefix.lines()
                .filter(line -> line.startsWith("#Fields:"))
                .findFirst()
                .orElse("")
                .strip();
    }

    private static FileSchema createW3cSchema(InputFile file, String prefix) {
        String directive = findFieldsDirective(prefix);
        if (directive.isEmpty()) {
            throw new DataException(
                    file.name() + " has no #Fields directive, so it is not a W3C log", "Use -d space --columns NAMES.");
        }
        List<String> names =
                List.of(directive.substring(directive.indexOf(':') + 1).strip().split("\\s+"));
        StringJoiner regex = new StringJoiner("[ \\t]+", "^", "[ \\t]*$");
        for (int field = 0; field < names.size(); field++) {
            regex.add("(?<f" + field + ">[^ \\t\"]+|\"[^\"]*\"|[^ \\t]+)");
        }
        return new FileSchema(new FileFormat.Pattern(regex.toString(), '#', true, directive), names);
    }
}
