package dev.tally.format.xlsx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tally.DataException;
import dev.tally.Engine;
import dev.tally.Job;
import dev.tally.Output;
import dev.tally.Settings;
import dev.tally.format.io.FormattedValue;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipInputStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Sheet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

class XlsxWriterTest {
    @TempDir
    Path tempDirectory;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void timestampWithOffsetIsADateInTheTimeZone(boolean hasSubtotals) throws Exception {
        String workbook = tempDirectory.resolve("zoned.xlsx").toString();
        Job.Builder job = Job.builder()
                .input(Files.writeString(tempDirectory.resolve("in.csv"), "x\n1711846800\n"))
                .timeZone("Europe/Berlin")
                .by("to_timestamp(x) as t");
        Engine.local().run((hasSubtotals ? job.subtotals() : job).build(), Output.path(workbook));
        List<String> values = new ArrayList<>();
        Engine.local().run(Job.builder().input(workbook).build(), Output.rows(row -> values.addAll(row.cells())));
        assertThat(values).startsWith("2024-03-31T03:00:00", "1");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            UNTYPED,   12.50,                n,         12.50
            NUMBER,  -123456789012345,     n,         -123456789012345
            NUMBER,  0.1234567890123456,   inlineStr, 0.1234567890123456
            UNTYPED,   12345678901234567890, inlineStr, 12345678901234567890
            UNTYPED,   007,                  inlineStr, 007
            UNTYPED,   +1,                   inlineStr, +1
            UNTYPED,   -0,                   inlineStr, -0
            UNTYPED, -0.00,                inlineStr, -0.00
            UNTYPED, 0.00,                 n,         0.00
            UNTYPED, 5.,                   inlineStr, 5.
            UNTYPED, .5,                   inlineStr, .5
            NUMBER,  1000000000000000,     inlineStr, 1000000000000000
            NUMBER,  0.001234567890123450, n,         0.001234567890123450
            NUMBER,  10.00000000000001,    inlineStr, 10.00000000000001
            TEXT,    a&b]]>,               inlineStr, a&b]]>
            TEXT,    _x0041_,              inlineStr, _x005F_x0041_
            DATE,    1900-01-01T00:11:15.0, n,        1.0078125
            DATE,    1900-03-01T00:02:48.750000, n,   61.001953125
            UNTYPED, 2015-05-03T24:00:00,  inlineStr, 2015-05-03T24:00:00
            UNTYPED,   =1+1,                   inlineStr, =1+1
            TEXT,    12,                   inlineStr, 12
            TEXT,    ' <a\1_x0041_',       inlineStr, ' <a_x0001__x005F_x0041_'
            TEXT,    ' a ',                inlineStr, ' a '
            DATE,    2015-05-03,           n,         42127.0
            DATE,    2015-05-03T12:00:00,  n,         42127.5
            UNTYPED, 2015-05-03,           n,         42127.0
            UNTYPED, 2015-05-03T12:00:00,  n,         42127.5
            UNTYPED, 2015-02-30,           inlineStr, 2015-02-30
            UNTYPED, 2015-05-03T12:00:00Z, inlineStr, 2015-05-03T12:00:00Z
            TEXT,    2015-05-03,           inlineStr, 2015-05-03
            DATE,    1899-12-31,           inlineStr, 1899-12-31
            BOOLEAN, true,                 b,         1
            """)
    void cellPreservesValue(FormattedValue.Kind kind, String text, String expectedType, String expectedText)
            throws Exception {
        Element cell = (Element) readCells(writeWorkbook(
                        kind == FormattedValue.Kind.UNTYPED
                                ? FormattedValue.ofUntyped(text, text.matches("[-+]?[\\d.]+") ? text : "")
                                : new FormattedValue(kind, text),
                        1))
                .item(1);
        assertThat(cell.hasAttribute("t") ? cell.getAttribute("t") : "n").isEqualTo(expectedType);
        assertThat(cell.getTextContent()).isEqualTo(expectedText);
    }

    @Test
    void writesAllRowsDeterministically() throws Exception {
        FormattedValue cell = new FormattedValue(FormattedValue.Kind.UNTYPED, "名字");
        byte[] first = writeWorkbook(cell, 40_000);
        assertThat(readCells(first).getLength()).isEqualTo(40_001);
        assertThat(writeWorkbook(cell, 40_000)).isEqualTo(first);
        try (var zip = new ZipInputStream(new ByteArrayInputStream(first))) {
            assertThat(zip.getNextEntry().getTimeLocal()).hasYear(2000);
        }
    }

    /// Other threads compress the XML, of which there is more than the writer queues.
    @Test
    void bytesDoNotDependOnThreadsOrChunks() throws Exception {
        Path csv = Files.write(
                tempDirectory.resolve("in.csv"),
                IntStream.range(0, 60_000)
                        .mapToObj(row -> row + ",name" + row % 977)
                        .toList());
        List<byte[]> workbooks = new ArrayList<>();
        for (int threadCount : List.of(1, 4)) {
            Path file = tempDirectory.resolve(threadCount + ".xlsx");
            Engine.local(Settings.defaults().withThreads(threadCount).withChunkSize(100_000 / threadCount))
                    .run(Job.builder().input(csv).build(), Output.path(file));
            workbooks.add(Files.readAllBytes(file));
        }
        assertThat(workbooks.getLast()).isEqualTo(workbooks.getFirst());
        assertThat(readCells(workbooks.getLast()).getLength()).isEqualTo(120_000);
    }

    @Test
    void subtotalRowHasItsOwnStyle() throws Exception {
        var out = new ByteArrayOutputStream();
        var writer = new XlsxWriter(out, List.of("a"), true);
        List<FormattedValue> row = List.of(new FormattedValue(FormattedValue.Kind.TEXT, "x"));
        writer.writeRow(row);
        writer.writeSubtotalRow(row);
        writer.finish();
        NodeList cells = readCells(out.toByteArray());
        assertThat(((Element) cells.item(2)).getAttribute("s"))
                .isEqualTo(((Element) cells.item(0)).getAttribute("s"))
                .isNotEqualTo(((Element) cells.item(1)).getAttribute("s"));
    }

    @Test
    void lastRowDecidesTheNumberFormatOfTheFirst() throws Exception {
        var out = new ByteArrayOutputStream();
        var writer = new XlsxWriter(out, List.of("a"), false);
        for (int row = 0; row <= 50_000; row++) {
            writer.writeRow(List.of(new FormattedValue(FormattedValue.Kind.NUMBER, row < 50_000 ? "7" : "2.125")));
        }
        writer.finish();
        try (var workbook =
                new ReadableWorkbook(new ByteArrayInputStream(out.toByteArray()), new ReadingOptions(true, true))) {
            assertThat(workbook.getFirstSheet().read())
                    .allMatch(row -> row.getCell(0).getDataFormatString().equals("0.000"));
        }
    }

    @Test
    void eachPartitionIsASheetWithAValidDistinctName() throws Exception {
        String prefix = "x".repeat(31);
        Path csv = Files.writeString(
                tempDirectory.resolve("in.csv"),
                "k,n\nb,1\na/b,2\nB,3\n,4\nb,5\n'<&',6\nhistory,7\n" + prefix + "1,8\n" + prefix + "2,9\n");
        Path file = tempDirectory.resolve("out.xlsx");
        Engine.local().run(Job.builder().input(csv).partitionBy("k").build(), Output.path(file));
        List<String> sheets = new ArrayList<>();
        try (var workbook = new ReadableWorkbook(file.toFile())) {
            for (Sheet sheet : workbook.getSheets().toList()) {
                sheets.add(sheet.getName()
                        + sheet.read().stream().map(row -> row.getCellText(0)).toList());
            }
        }
        assertThat(sheets)
                .containsExactly(
                        "_<&_[n, 6]",
                        "B[n, 3]",
                        "(missing)[n, 4]",
                        "a_b[n, 2]",
                        "b (2)[n, 1, 5]",
                        "history (2)[n, 7]",
                        prefix + "[n, 8]",
                        "x".repeat(27) + " (2)[n, 9]");
    }

    @Test
    void outputOverExcelLimitsIsRejected() {
        assertThatThrownBy(() -> writeWorkbook(new FormattedValue(FormattedValue.Kind.TEXT, "x".repeat(32_768)), 1))
                .isInstanceOf(DataException.class)
                .hasMessage("column \"a\" of row 2 has 32768 characters, and Excel allows 32,767");
        assertThatThrownBy(() -> writeWorkbook(new FormattedValue(FormattedValue.Kind.NULL, ""), 1_048_576))
                .hasMessageContaining("1,048,576");
        assertThatThrownBy(
                        () -> new XlsxWriter(OutputStream.nullOutputStream(), Collections.nCopies(16_385, "a"), true))
                .hasMessageContaining("16,384");
    }

    private static byte[] writeWorkbook(FormattedValue cell, int rowCount) throws IOException {
        var out = new ByteArrayOutputStream();
        var writer = new XlsxWriter(out, List.of("a"), true);
        for (int row = 0; row < rowCount; row++) {
            writer.writeRow(List.of(cell));
        }
        writer.finish();
        return out.toByteArray();
    }

    /// Verifies the CRC of every zip entry, and returns the worksheet's cells.
    private NodeList readCells(byte[] workbook) throws Exception {
        try (ZipFile zip = new ZipFile(
                Files.write(tempDirectory.resolve("book.xlsx"), workbook).toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                CRC32 checksum = new CRC32();
                checksum.update(zip.getInputStream(entry).readAllBytes());
                assertThat(entry.getCrc()).as(entry.getName()).isEqualTo(checksum.getValue());
            }
            return DocumentBuilderFactory.newInstance()
                    .newDocumentBuilder()
                    .parse(zip.getInputStream(zip.getEntry("xl/worksheets/sheet1.xml")))
                    .getElementsByTagName("c");
        }
    }
}
