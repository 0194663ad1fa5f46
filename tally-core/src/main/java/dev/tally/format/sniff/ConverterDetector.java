package dev.tally.format.sniff;

import dev.tally.DataException;
import dev.tally.InputFormat;
import dev.tally.format.io.InputFile;
import dev.tally.format.io.TextConverter;
import dev.tally.format.json.JsonArrayConverter;
import dev.tally.format.xlsx.WorkbookConverter;
import dev.tally.type.ValueFormat;
import org.jspecify.annotations.Nullable;

/// Detects the formats that a [TextConverter] reads.
final class ConverterDetector {
    private ConverterDetector() {}

    /// Returns the converter for `file`, or null if it needs none.
    ///
    /// @param prefix the first bytes of the file, one per character
    static @Nullable TextConverter detectConverter(InputFile file, String prefix, ReaderOptions options) {
        if (prefix.startsWith("PK\003\004")) {
            return new WorkbookConverter(
                    options.readOptions.layout().sheet(),
                    options.decimalSeparator == ValueFormat.DecimalSeparator.COMMA,
                    options.getAssumedValueFormat().misreadsIsoDates() ? options.dateFormat : null);
        }
        // An encrypted workbook is stored in an OLE container, like the xls format.
        if (prefix.startsWith("\320\317\021\340") && file.getExtension().equals("xlsx")) {
            throw new DataException(
                    file.name() + " is an encrypted Excel workbook, or an xls file with the wrong extension",
                    "Save it as xlsx without a password.");
        }
        String text =
                prefix.substring(prefix.startsWith("\357\273\277") ? 3 : 0).stripLeading();
        return text.startsWith("[") && isJsonArray(file, text, options) ? new JsonArrayConverter() : null;
    }

    private static boolean isJsonArray(InputFile file, String text, ReaderOptions options) {
        InputFormat format = options.readOptions.layout().format();
        if (options.readOptions.layout().pattern() != null
                || options.delimiter != null
                || options.readOptions.layout().skipLines() > 0) {
            return false;
        }
        if (format != null) {
            return format == InputFormat.JSON;
        }
        return switch (file.getExtension()) {
            case "json" -> true;
            case "csv", "tsv" -> false;
            // An array followed by a tab is a delimited field.
            default -> text.matches("(?s)\\[\\s*(\\{\\s*[\"}].*|]\\s*)") && !text.contains("]\t");
        };
    }
}
