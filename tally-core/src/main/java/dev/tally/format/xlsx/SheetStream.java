package dev.tally.format.xlsx;

import dev.tally.filesystem.IoErrors;
import dev.tally.format.io.ConvertedStream;
import dev.tally.util.Identifiers;
import dev.tally.util.PaddedByteBuffer;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;

/// Streams one sheet as CSV. Blank lines replace absent rows, so that line numbers equal row numbers.
final class SheetStream extends ConvertedStream {
    /// Rows are padded to the greatest field count among this many leading rows.
    private static final int SAMPLE_ROW_COUNT = 1000;

    private static final int MAX_ROW_NUMBER = 1 << 20;

    private final ReadableWorkbook workbook;
    private final Iterator<Row> rows;
    private final CellFormatter formatter;
    private final List<String> notices = new ArrayList<>();
    private final Deque<Row> sampledRows = new ArrayDeque<>();
    private int fieldCount;
    private int lineNumber = 1;

    private SheetStream(ReadableWorkbook workbook, WorkbookConverter converter) throws IOException {
        this.workbook = workbook;
        formatter = new CellFormatter(workbook.isDate1904(), converter);
        rows = selectSheet(converter.sheetName()).openStream().iterator();
        while (sampledRows.size() < SAMPLE_ROW_COUNT && rows.hasNext()) {
            sampledRows.add(rows.next());
            fieldCount =
                    Math.max(fieldCount, formatFields(sampledRows.getLast()).size());
        }
    }

    static ConvertedStream open(InputStream input, @Nullable Path localFile, WorkbookConverter converter)
            throws IOException {
        try (input) {
            return readWorkbook(WorkbookArchive.openValidated(input, localFile), converter);
        } catch (RuntimeException e) {
            throw createFormatError(e);
        }
    }

    private static ConvertedStream readWorkbook(ReadableWorkbook workbook, WorkbookConverter converter)
            throws IOException {
        try {
            return new SheetStream(workbook, converter);
        } catch (IOException | RuntimeException e) {
            IoErrors.closeQuietly(workbook);
            throw e;
        }
    }

    private Sheet selectSheet(@Nullable String requestedName) throws IOException {
        List<Sheet> sheets = workbook.getSheets().toList();
        List<String> names = new ArrayList<>(sheets.stream().map(Sheet::getName).toList());
        for (Sheet sheet : sheets) {
            if (requestedName == null
                    ? sheet.getVisibility() == SheetVisibility.VISIBLE
                    : sheet.getName().equalsIgnoreCase(requestedName)) {
                names.remove(sheet.getName());
                if (requestedName == null && !names.isEmpty()) {
                    notices.add("read the sheet " + Identifiers.quote(sheet.getName())
                            + "; --sheet selects one of the others: " + Identifiers.formatList(names));
                }
                return sheet;
            }
        }
        throw new IOException("it has no "
                + (requestedName == null ? "visible sheet" : "sheet " + Identifiers.quote(requestedName))
                + "; --sheet accepts " + Identifiers.formatList(names));
    }

    /// Returns the CSV fields of `row`, without trailing empty fields.
    private List<String> formatFields(Row row) {
        List<String> fields = new ArrayList<>();
        for (int column = 0; column < row.getCellCount(); column++) {
            fields.add(formatter.formatField(row.getCell(column)));
        }
        while (!fields.isEmpty() && fields.getLast().isEmpty()) {
            fields.removeLast();
        }
        return fields;
    }

    @Override
    protected boolean convertBlock(PaddedByteBuffer out) throws IOException {
        try {
            if (sampledRows.isEmpty() && !rows.hasNext()) {
                return false;
            }
            Row row = sampledRows.isEmpty() ? rows.next() : sampledRows.removeFirst();
            List<String> fields = formatFields(row);
            if (!fields.isEmpty()) {
                for (; lineNumber < Math.min(row.getRowNum(), MAX_ROW_NUMBER); lineNumber++) {
                    out.add('\n');
                }
                out.add(String.join(",", fields) + ",".repeat(Math.max(0, fieldCount - fields.size())) + "\n");
                lineNumber++;
            }
            return true;
        } catch (RuntimeException e) {
            throw createFormatError(e);
        }
    }

    /// The library reports malformed content with unchecked exceptions of several types.
    private static IOException createFormatError(RuntimeException cause) {
        return new IOException("it is not a valid Excel workbook (xlsx): " + cause.getMessage(), cause);
    }

    @Override
    public List<String> getNotices() {
        return notices;
    }

    @Override
    public void close() throws IOException {
        workbook.close();
    }
}
