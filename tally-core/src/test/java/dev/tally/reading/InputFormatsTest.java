package dev.tally.reading;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.Job;
import dev.tally.util.FastPath;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// JSON arrays, web logs, word segmentation and workbooks. The workbooks are hand-written XML.
class InputFormatsTest {
    private static final String APACHE_LINES = """
            192.0.2.1 - - [17/May/2015:10:05:03 +0000] "GET /a HTTP/1.1" 200 20 "-" "Mozilla/5.0 (X11; a; b)"
            192.0.2.2 - ann lee [17/May/2015:11:05:43 +0000] "GET /b c HTTP/1.0" 304 - "/a" "a \\"b\\""
            192.0.2.3 - - [17/May/2015:11:05:44 +0000] "-" 408 0 "-" "-"
            """;

    @TempDir
    Path directory;

    private static JobRunner.RunResult runJob(Path file, UnaryOperator<Job.Builder> options) {
        return JobRunner.runWithEachSettings(
                JobRunner.LARGE_CHUNK_SETTINGS,
                () -> options.apply(Job.builder().input(file)));
    }

    private Path writeText(String text) throws IOException {
        return Files.writeString(directory.resolve("input"), text);
    }

    @Test
    void jsonArrayLongerThanTheSampleGivesEveryElement() throws IOException {
        Path file = writeText("[" + "{\"k\":\"],\\\"\\\\\",\r\n \"o\":{\"v\":2}},".repeat(9999) + "{\"k\":\"z\"}]");
        assertThat(runJob(file, job -> job.by("k").agg("count(*), sum(o.v)")).joinRows())
                .containsExactly("],\"\\|9999|19998", "z|1|");
    }

    @ParameterizedTest
    @ValueSource(strings = {"[{\"v\":1}", "[{\"v\":1},]", "[{\"v\":1}] x", "[{\"v\":1}}]", "[{\"v\":\"a\n\"}]"})
    void malformedJsonArrayIsAnError(String text) throws IOException {
        assertThat(runJob(writeText(text), job -> job).error()).contains("line 1, the JSON array");
    }

    @Test
    void jsonArrayIsReadFromAFileNamedAsJsonLines() throws IOException {
        Path file = Files.writeString(directory.resolve("input.jsonl"), "[\n {\"v\": 1},\n {\"v\": 2}\n]\n");
        assertThat(runJob(file, job -> job.agg("sum(v)")).joinRows()).containsExactly("3");
    }

    @Test
    void fieldIsFoundAfterManyKeysThatAreData() throws IOException {
        String text = IntStream.range(0, 1000)
                .mapToObj(row -> "{\"v\":1,\"scores\":{\"u" + row + "\":" + row + "}}\n")
                .collect(Collectors.joining());
        Path file = Files.writeString(directory.resolve("input.jsonl"), text);
        assertThat(runJob(file, job -> job.agg("sum(v)")).joinRows()).containsExactly("1000");
        assertThat(runJob(file, job -> job.agg("sum(v), sum(scores.u900)")).joinRows())
                .containsExactly("1000|900");
    }

    @Test
    void apacheLogGivesTheSameFieldsOnTheFastAndSlowPaths() throws IOException {
        Path file = writeText(APACHE_LINES.repeat(2000));
        assertThat(runJob(
                                file,
                                job -> job.by("status, hour(time), coalesce(user, '?'), path, coalesce(agent, '?')")
                                        .agg("count(*), sum(bytes)"))
                        .joinRows())
                .containsExactly(
                        "200|10|?|/a|Mozilla/5.0 (X11; a; b)|2000|40000",
                        "304|11|ann lee|/b c|a \\\"b\\\"|2000|",
                        "408|11|?||?|2000|0");
    }

    @Test
    void mutatedApacheLinesGiveTheFieldsOfThePattern() throws IOException {
        Random random = new Random(1);
        StringBuilder log = new StringBuilder(APACHE_LINES);
        for (int round = 0; round < 20_000; round++) {
            StringBuilder line =
                    new StringBuilder(APACHE_LINES.lines().findFirst().orElseThrow());
            for (int count = random.nextInt(3); count > 0; count--) {
                int index = random.nextInt(line.length() + 1);
                String replacement = List.of("", " ", "\"", "\\", "]", "[", "-", "7", "A", "\t", "é")
                        .get(random.nextInt(11));
                line.replace(index, index + (random.nextInt(20) == 0 ? 200 : random.nextInt(2)), replacement);
            }
            log.append(line).append(random.nextBoolean() ? "\n" : "\r\n");
        }
        Path file = writeText(log.toString());
        List<String> actual = runJob(file, Job.Builder::skipBadRows).joinRows();
        FastPath.setAllEnabled(false);
        try {
            assertThat(actual)
                    .hasSizeGreaterThan(10_000)
                    .isEqualTo(runJob(file, Job.Builder::skipBadRows).joinRows());
        } finally {
            FastPath.setAllEnabled(true);
        }
    }

    @Test
    void w3cLogSkipsRepeatedDirectivesAndRejectsChangedFields() throws IOException {
        String log = "#Version: 1.0\r\n#Fields: uri size\r\n/a 1\r\n#Fields: uri size\r\n/a -\r\n/a 2\r\n";
        assertThat(runJob(writeText(log), job -> job.by("uri").agg("sum(size)")).joinRows())
                .containsExactly("/a|3");
        assertThat(runJob(writeText(log + "#Fields: size uri\r\n3 /a\r\n"), Job.Builder::skipBadRows)
                        .error())
                .contains("#Fields directive differs");
    }

    @Test
    void segmentationDropsPunctuationAndSplitsChinese() throws IOException {
        assertThat(runJob(writeText("(Don't) pay 3.50, 喜欢北京。\n"), Job.Builder::segment)
                        .joinRows())
                .containsExactly("Don't", "pay", "3.50", "喜欢", "北京");
    }

    private Path writeWorkbook(String doctype, String rows) throws IOException {
        Map<String, String> entries = Map.of(
                "[Content_Types].xml",
                """
                <Types><Override PartName="/xl/workbook.xml"
                ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"/>
                <Override PartName="/xl/styles.xml"
                ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.styles+xml"/></Types>""",
                "xl/workbook.xml",
                """
                <workbook xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"><sheets>
                <sheet name="Old" sheetId="1" state="hidden" r:id="rId1"/><sheet name="Data" sheetId="2" r:id="rId2"/>
                </sheets></workbook>""",
                "xl/_rels/workbook.xml.rels",
                """
                <Relationships><Relationship Id="rId1" Target="worksheets/sheet1.xml"/>
                <Relationship Id="rId2" Target="worksheets/sheet2.xml"/></Relationships>""",
                "xl/styles.xml",
                "<styleSheet><cellXfs><xf numFmtId=\"0\"/><xf numFmtId=\"14\"/></cellXfs></styleSheet>",
                "xl/worksheets/sheet1.xml",
                "<worksheet><sheetData><row><c><v>7</v></c></row></sheetData></worksheet>",
                "xl/worksheets/sheet2.xml",
                doctype + "<worksheet><sheetData>" + rows + "</sheetData></worksheet>");
        Path file = directory.resolve("input.xlsx");
        try (OutputStream out = Files.newOutputStream(file);
                ZipOutputStream zip = new ZipOutputStream(out)) {
            for (Map.Entry<String, String> entry : entries.entrySet()) {
                zip.putNextEntry(new ZipEntry(entry.getKey()));
                zip.write(entry.getValue().getBytes(UTF_8));
            }
        }
        return file;
    }

    private static String formatTextCell(String text) {
        return "<c t=\"inlineStr\"><is><t>" + text + "</t></is></c>";
    }

    @Test
    void workbookGivesDatesAndFifteenDigitNumbersBelowItsTitle() throws IOException {
        Path file = writeWorkbook(
                "",
                "<row>" + formatTextCell("Sales, 2025") + "</row><row>" + formatTextCell("day")
                        + formatTextCell("amount") + "</row>"
                        + "<row><c s=\"1\"><v>45662</v></c><c><f>0.1+0.2</f><v>0.30000000000000004</v></c></row>"
                        + "<row><c s=\"1\"><v>45662</v></c><c><v>1.234</v></c></row>");
        JobRunner.RunResult result = runJob(file, job -> job.by("day").agg("sum(amount)"));
        assertThat(result.joinRows()).containsExactly("2025-01-05|1.534");
        assertThat(result.notices()).anyMatch(notice -> notice.contains("--sheet") && notice.contains("Old"));
        assertThat(runJob(file, job -> job.sheet("Old").header(false)).joinRows())
                .containsExactly("7");
        assertThat(runJob(file, job -> job.sheet("New")).error()).contains("no sheet", "Data");
    }

    @Test
    void workbookKeepsTheSpacesAroundText() throws IOException {
        Path file = writeWorkbook(
                "",
                "<row>" + formatTextCell("name ") + formatTextCell(" n") + "</row><row>" + formatTextCell(" a ")
                        + formatTextCell("2 ") + "</row>");
        assertThat(runJob(file, job -> job.select("name, n + 1")).joinRows()).containsExactly(" a |3");
    }

    @Test
    void workbookDoesNotResolveExternalEntities() throws IOException {
        Path external = writeText("external content");
        Path file = writeWorkbook(
                "<!DOCTYPE worksheet [<!ENTITY e SYSTEM \"" + external.toUri() + "\">]>",
                "<row>" + formatTextCell("&e;") + "</row>");
        assertThat(runJob(file, job -> job.header(false)).toString()).doesNotContain("external content");
    }

    @Test
    void truncatedOrOverexpandingWorkbookIsAnError() throws IOException {
        Path file = writeWorkbook("", " ".repeat(33 << 20));
        assertThat(runJob(file, job -> job).error()).contains("expands to more than");
        Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 500));
        assertThat(runJob(file, job -> job).error()).contains("truncated or corrupt");
    }
}
