package dev.tally.format;

import dev.tally.format.json.JsonScanner;
import dev.tally.format.text.DelimitedScanner;
import dev.tally.format.text.FileFormat;
import dev.tally.format.text.PatternScanner;
import dev.tally.format.text.TextScanner;
import dev.tally.format.text.WordScanner;
import java.util.List;

/// Creates the scanner for a file format.
public final class TextScannerFactory {
    private TextScannerFactory() {}

    /// Creates a scanner that reads `nullMarkers` as null.
    public static TextScanner createScanner(FileFormat format, List<String> nullMarkers, int capacity) {
        TextScanner scanner = switch (format) {
            case FileFormat.Delimited delimited -> new DelimitedScanner(delimited, capacity);
            case FileFormat.Words words -> new WordScanner(words, capacity);
            case FileFormat.Columnar _ -> throw new IllegalArgumentException(format + " is not text");
            case FileFormat.Pattern pattern -> new PatternScanner(pattern, capacity);
            case FileFormat.JsonLines json -> new JsonScanner(json, capacity);
        };
        if (format instanceof FileFormat.Pattern pattern) {
            scanner.comment = pattern.comment();
        } else if (format instanceof FileFormat.JsonLines json) {
            scanner.comment = json.comment();
        }
        scanner.addNullMarkers(nullMarkers);
        return scanner;
    }
}
