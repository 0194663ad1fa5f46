package dev.tally.format.xlsx;

import dev.tally.format.io.ConvertedStream;
import dev.tally.format.io.OptionalLibrary;
import dev.tally.format.io.TextConverter;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/// Converts one sheet of an xlsx workbook to CSV.
///
/// @param sheetName null for the first visible sheet
/// @param decimalComma whether the job parses numbers with a decimal comma
/// @param yearDayMonthFormat the job's date format if it misreads ISO 8601, as `%Y-%d-%m` does
public record WorkbookConverter(
        @Nullable String sheetName,
        boolean decimalComma,
        @Nullable String yearDayMonthFormat) implements TextConverter {
    @Override
    public ConvertedStream convert(InputStream input, @Nullable Path localFile) throws IOException {
        OptionalLibrary.FASTEXCEL_READER.require("reading an Excel workbook");
        return SheetStream.open(input, localFile, this);
    }

    @Override
    public String getFormatName() {
        return "xlsx";
    }
}
