package dev.tally.writing;

import static dev.tally.writing.OutputFixtures.EDGE_CASE_VALUES;
import static dev.tally.writing.OutputFixtures.createJob;
import static dev.tally.writing.OutputFixtures.writeToString;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.tally.DataException;
import dev.tally.Engine;
import dev.tally.Format;
import dev.tally.InvalidJobException;
import dev.tally.Job;
import dev.tally.Output;
import dev.tally.Result;
import dev.tally.Settings;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FormatsTest {
    @TempDir
    Path tempDirectory;

    private Path writeOutput(Job.Builder job, String name) {
        Engine.local().run(job.build(), Output.path(tempDirectory.resolve(name)));
        return tempDirectory.resolve(name);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.csv", "a.tsv", "a.jsonl", "a.csv.gz", "a.tsv.zst", "A.JSONL.GZ"})
    void valuesRoundTrip(String name) {
        assertThat(OutputFixtures.readBack(Job.builder().input(writeOutput(createJob(EDGE_CASE_VALUES), name))))
                .isEqualTo(EDGE_CASE_VALUES);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            a.csv     | read_csv('?', header = true, delim = ',', quote = '"', escape = '"', all_varchar = true)
            a.csv.gz  | read_csv('?', header = true, delim = ',', quote = '"', escape = '"', all_varchar = true)
            a.csv.zst | read_csv('?', header = true, delim = ',', quote = '"', escape = '"', all_varchar = true)
            a.json    | read_json('?', format = 'array')
            a.jsonl   | read_json('?', format = 'newline_delimited')
            """)
    void duckDbReadsSameValues(String name, String reader) throws Exception {
        Path file = writeOutput(createJob(EDGE_CASE_VALUES), name);
        assertThat(OutputFixtures.queryDuckDb("select x from " + reader.replace("?", file.toString())))
                .isEqualTo(EDGE_CASE_VALUES);
    }

    @Test
    void jsonWritesNumbersOnlyIfComputedOrReadFromJson() {
        assertThat(writeToString(createJob(List.of("1.50"))
                        .select("x, x * 2 as y, n = 0 as z, x / 0 as w")
                        .to(Format.JSON)))
                .isEqualTo("[\n{\"x\":\"1.50\",\"y\":3,\"z\":true,\"w\":null}\n]\n");
        String line = "{\"a\":1.50,\"b\":\"2\",\"c\":null,\"d\":false,\"e\":[1,\"x\"],\"f\":\"\"}\n";
        Job.Builder copy = Job.builder().input("in.jsonl", new ByteArrayInputStream(line.getBytes(UTF_8)));
        assertThat(writeToString(copy.to(Format.JSONL))).isEqualTo(line);
    }

    @Test
    void emptyResultIsWellFormed() {
        assertThat(writeToString(createJob(EDGE_CASE_VALUES).top(0).to(Format.JSON)))
                .isEqualTo("[]\n");
        assertThat(writeToString(createJob(EDGE_CASE_VALUES).top(0).to(Format.JSONL)))
                .isEmpty();
        assertThat(writeToString(createJob(EDGE_CASE_VALUES).top(0).to(Format.CSV)))
                .isEqualTo("x,n\n");
    }

    @Test
    void hiveRejectsUnrepresentableValue() {
        assertThat(writeToString(createJob(List.of("a,\"b", "")).to(Format.HIVE).outputHeader(false)))
                .isEqualTo("a,\"b\0010\n\\N\0011\n");
        for (String value : List.of("a\nb", "a\001b", "\\N")) {
            assertThatExceptionOfType(DataException.class)
                    .isThrownBy(() -> writeToString(
                            createJob(List.of(value)).to(Format.HIVE).skipBadRows()))
                    .withMessageContaining("cannot represent");
        }
    }

    @Test
    void hiveKeepsOnlyTheEmptyFieldsOfHiveInput() throws IOException {
        Path input = Files.writeString(tempDirectory.resolve("part-00000"), "a\001\001\\N\001x\n");
        assertThat(writeToString(Job.builder().input(input).to(Format.HIVE))).isEqualTo("a\001\001\\N\001x\n");
        assertThat(writeToString(Job.builder()
                        .input(input)
                        .sort("c4")
                        .top(1)
                        .select("c3, c2, nullif(c1, 'a')")
                        .outputHeader(false)
                        .to(Format.HIVE)))
                .isEqualTo("\\N\001\001\\N\n");
        assertThat(writeToString(
                        Job.builder().input(input).by("c3").outputHeader(false).to(Format.HIVE)))
                .isEqualTo("\\N\0011\n");
    }

    @Test
    void hiveTimestampsKeepTheirOffsetAfterASpace() {
        Job.Builder job = createJob(List.of("2015-05-03T12:30:00+08:00", ""))
                .outputHeader(false)
                .to(Format.HIVE);
        assertThat(writeToString(job.by("x + interval 1 hour").agg("max(x + interval 2 hour)")))
                .isEqualTo("2015-05-03 13:30:00+08:00\0012015-05-03 14:30:00+08:00\n\\N\001\\N\n");
    }

    @ParameterizedTest
    @CsvSource({"2015-05-03T12:30:00,2015-05-03 13:30:00", "2015-05-03T12:30:00+08:00,2015-05-03 13:30:00+08:00"})
    void hiveTimestampKeysHaveASpaceBesideSubtotals(String value, String expected) {
        Job.Builder job = createJob(List.of(value)).by("x + interval 1 hour").subtotals();
        assertThat(writeToString(job.outputHeader(false).to(Format.HIVE))).isEqualTo(expected + "\0011\nTotal\0011\n");
    }

    @Test
    void subtotalKeysKeepTheirJsonTypes() {
        Job.Builder job = createJob(List.of("2015-05-03"))
                .by("n = 0 as a, n > 0 as b, date(x) as c")
                .subtotals();
        assertThat(writeToString(job.to(Format.JSONL))).isEqualTo("""
                {"a":true,"b":false,"c":"2015-05-03","count":1}
                {"a":true,"b":false,"c":"Total","count":1}
                {"a":true,"b":"Total","c":null,"count":1}
                {"a":"Total","b":null,"c":null,"count":1}
                """);
    }

    @Test
    void hiveTimestampsHaveASpace() {
        assertThat(writeToString(createJob(List.of("2015-05-03T12:30:00"))
                        .select("date_trunc('hour', x), date(x), x")
                        .outputHeader(false)
                        .to(Format.HIVE)))
                .isEqualTo("2015-05-03 12:00:00\0012015-05-03\0012015-05-03T12:30:00\n");
    }

    @ParameterizedTest
    @CsvSource({"Z%C3%BCrich,Zürich", "%E5%90%8D%2F%f0%9f%98%80,名/😀", "Z%FCrich,Zürich", "50%25%2,50%%2"})
    void partitionNamesArePercentDecoded(String encoded, String expected) throws IOException {
        Files.writeString(
                Files.createDirectory(tempDirectory.resolve("x=" + encoded)).resolve("a.csv"), "v\n1\n");
        assertThat(OutputFixtures.readBack(Job.builder().input(tempDirectory).select("x")))
                .containsExactly(expected);
    }

    @ParameterizedTest
    @CsvSource({"a.html,1", "a.HTML.gz,1", "a.tsv,0", "a.txt,0", "a,0", "a.gz,0", "a.d/,0"})
    void unknownExtensionGetsANotice(String name, int expectedCount) {
        Result result = Engine.local().run(createJob(List.of("a")).build(), Output.path(tempDirectory + "/" + name));
        assertThat(result.notices()).hasSize(expectedCount).allMatch(notice -> notice.contains("TSV, because .html"));
    }

    @Test
    void markdownHasNoControlCharacters() {
        assertThat(writeToString(createJob(List.of("\033[2J\t\007\177\u009Bx"))
                        .select("x")
                        .to(Format.MARKDOWN)))
                .endsWith("| ␛\\[2J&#9;␇��x |\n");
    }

    @Test
    void markdownEscapesMarkup() {
        assertThat(writeToString(createJob(List.of("a|b\n<i>*c*[d](e)"))
                        .select("x, n + 1 as \"n_1\"")
                        .to(Format.MARKDOWN)))
                .isEqualTo("""
                | x | n\\_1 |
                | --- | ---: |
                | a\\|b<br>\\<i\\>\\*c\\*\\[d\\](e) | 1 |
                """);
    }

    private String writeWorksheetXml(Job.Builder job) throws IOException {
        try (ZipFile workbook = new ZipFile(writeOutput(job, "a.xlsx").toFile())) {
            return new String(
                    workbook.getInputStream(workbook.getEntry("xl/worksheets/sheet1.xml"))
                            .readAllBytes(),
                    UTF_8);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"a, b", "b, a"})
    void fieldStartingWithByteOrderMarkIsQuoted(String columns) throws IOException {
        Path input = Files.writeString(tempDirectory.resolve("in.csv"), "a,b\n1,\uFEFFx\n");
        assertThat(writeOutput(Job.builder().input(input).header(true).select(columns), "out.csv"))
                .content(UTF_8)
                .contains("\"\uFEFFx\"");
    }

    @Test
    void fieldAbsentFromOneJsonFileIsNull() throws IOException {
        Path first = Files.writeString(tempDirectory.resolve("1.jsonl"), "{\"id\":1}\n");
        Path second = Files.writeString(tempDirectory.resolve("2.jsonl"), "{\"id\":2,\"err\":\"\"}\n");
        assertThat(writeOutput(Job.builder().input(first).input(second), "out.jsonl"))
                .hasContent("{\"id\":1,\"err\":null}\n{\"id\":2,\"err\":\"\"}");
    }

    @Test
    void xlsxContainsNoFormula() throws IOException {
        assertThat(writeWorksheetXml(createJob(List.of("=1+1", "007", "1.5"))))
                .contains("<t>=1+1</t>", "<t>007</t>", "<v>1.5</v>")
                .doesNotContain("<f>");
    }

    @Test
    void xlsxUsesJobDecimalSeparator() throws IOException {
        assertThat(writeWorksheetXml(
                        createJob(List.of("1.234", "2.345,60", "0,5", "1.5")).decimal(",")))
                .contains("<v>1234</v>", "<v>2345.60</v>", "<v>0.5</v>", "<t>1.5</t>");
    }

    @Test
    void xlsxDetectsDecimalSeparatorWithoutColumnReferences() throws IOException {
        Path input = Files.writeString(tempDirectory.resolve("in.csv"), "n;m\n1.234;2,50\n7;3,25\n");
        assertThat(writeWorksheetXml(Job.builder().input(input))).contains("<v>1234</v>", "<v>2.50</v>");
    }

    @Test
    void chartUsesJobDecimalSeparator() {
        assertThat(writeToString(createJob(List.of("1.000", "20,00", "100,5", "n/a"))
                                .decimal(",")
                                .select("x")
                                .chart())
                        .lines()
                        .skip(2))
                .containsExactly("1.000     " + "█".repeat(50), "   20,00  █", "  100,5   █████", "     n/a");
    }

    @Test
    void tableWritesNumberLikeTextUnchanged() {
        List<String> values = List.of("1,234", "1e99999", "NA", "１２", "9".repeat(1001), "-", "1 000");
        Job.Builder job = Job.builder()
                .input("in.tsv", new ByteArrayInputStream(("x\n" + String.join("\n", values)).getBytes(UTF_8)));
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Result result = Engine.local()
                .run(job.delimiter("\t").header(true).to(Format.TABLE).build(), Output.stream(out));
        assertThat(out.toString(UTF_8).lines().skip(2).map(String::strip)).isEqualTo(values);
        assertThat(result.notices()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv.gz", "csv.zst", "xlsx"})
    void compressedOutputIsIndependentOfSettings(String extension) throws IOException {
        List<String> values =
                new Random(1).longs(20_000).mapToObj(Long::toHexString).toList();
        Path other = tempDirectory.resolve("b." + extension);
        Engine.local(Settings.defaults().withThreads(3).withChunkSize(999))
                .run(createJob(values).build(), Output.path(other));
        assertThat(Files.mismatch(other, writeOutput(createJob(values), "a." + extension)))
                .isEqualTo(-1);
    }

    @Test
    void unsupportedFormatExtensionIsRejected() {
        assertThatExceptionOfType(InvalidJobException.class)
                .isThrownBy(() -> writeOutput(createJob(EDGE_CASE_VALUES), "a.orc"));
        assertThat(tempDirectory).isEmptyDirectory();
    }

    @Test
    void rejectsAndReportAccountForEveryRow() {
        Job.Builder job = createJob(List.of("1", "x\ny", "2", "z"))
                .agg("sum(x)")
                .counter("x as \"a\"\"b\"")
                .rejects(tempDirectory + "/rejects.csv")
                .report(tempDirectory + "/report.json");
        assertThat(writeToString(job)).isEqualTo("sum(x)\n3\n");
        assertThat(OutputFixtures.readBack(
                        Job.builder().input(tempDirectory + "/rejects.csv").select("line || ':' || row as x")))
                .containsExactly("3:\"x\ny\",1", "6:\"z\",3");
        assertThat(tempDirectory.resolve("report.json"))
                .content()
                .contains(
                        "\"counters\":{\"a\\\"b\":{\"1\":1,\"2\":1}}",
                        "\"rows\":{\"read\":4,\"skipped\":2,\"written\":1}");
    }
}
