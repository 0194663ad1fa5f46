package dev.tally.oracle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tally.DataException;
import dev.tally.Engine;
import dev.tally.Job;
import dev.tally.Output;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Computed numbers and dates keep their values among fields that are written in another format.
class MixedFormatsTest {
    private static final String EUROPEAN = "k;v;d\na;9,5;13/01/2024\nb;1.125;02/03/2024\nc;2,5;04/03/2024\n";

    @TempDir
    Path directory;

    private Job.Builder readFile(String name, String content) throws IOException {
        return Job.builder().input(Files.writeString(directory.resolve(name), content));
    }

    private static Job.Builder nestJob(Job.Builder job) {
        return Job.builder().input(job.build());
    }

    private static List<String> runJob(Job.Builder job) {
        List<String> rows = new ArrayList<>();
        Engine.local().run(job.build(), Output.rows(row -> rows.add(String.join("|", row.cells()))));
        return rows;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "if(k = 'a', 1.125, v)",
                "case k when 'a' then 9 / 8 else v end",
                "if(k = 'a', if(k = 'a', 1.125, 'none'), v)"
            })
    void computedNumberKeepsItsValueBesideADecimalComma(String expression) throws IOException {
        Job mixed = readFile("eu.csv", EUROPEAN)
                .select("k, " + expression + " as x")
                .build();
        assertThat(runJob(Job.builder().input(mixed).select("x"))).containsExactly("1,1250", "1.125", "2,5");
        assertThat(runJob(Job.builder().input(mixed).by("x").select("x, x * 2")))
                .containsExactly("1,1250|2.25", "2,5|5", "1.125|2250");
        assertThat(runJob(nestJob(Job.builder().input(mixed).select("x").distinct())
                        .agg("sum(x)")))
                .containsExactly("1128.625");
        assertThat(
                        runJob(
                                Job.builder()
                                        .input(mixed)
                                        .agg(
                                                "mode(x) * 2, first(x) * 2, min(x), count(distinct x), sum(trim(x)), sum(text(x)), sum(replace(x, ' ', ''))")))
                .containsExactly("2.25|2.25|1.125|3|1128.625|1128.625|1128.625");
        assertThat(runJob(Job.builder().input(mixed).select("count(*) over (partition by x), lag(x) over () * 2")))
                .containsExactly("1|", "1|2.25", "1|2250");
        assertThat(runJob(Job.builder()
                        .input(mixed)
                        .join(directory.resolve("eu.csv").toString())
                        .on("x = v")
                        .select("k")))
                .containsExactly("b", "c");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            if(k = 'a', 1.125, v)                            | 1.125 1125 2.5
            if(k = 'z', v, v / 4 + 0.125)                    | 2.5 281.375 0.75
            if(k = 'z', v, -12.125)                          | -12.125 -12.125 -12.125
            case k when 'a' then 9 / 8 else v end            | 1.125 1125 2.5
            coalesce(nullif(v, '9,5'), 1.125)                | 1.125 1125 2.5
            coalesce(nullif(v, '9,5'), if(k = 'a', 1.125, k)) | 1.125 1125 2.5
            greatest(v, 3.125)                               | 9.5 1125 3.125
            lag(v, 1, 1.125) over ()                         | 1.125 9.5 1125
            if(k = 'a', min(v) over (), v)                   | 2.5 1125 2.5
            first_value(if(k = 'a', 1.125, v)) over ()       | 1.125 1.125 1.125
            """)
    void mixedColumnReadsBackAsTheSameNumbers(String expression, String expected) throws IOException {
        for (String name : List.of("out.csv", "out.tsv", "out.jsonl", "out.xlsx")) {
            Path output = directory.resolve(name);
            Engine.local()
                    .run(
                            readFile("eu.csv", EUROPEAN)
                                    .select("k, " + expression + " as x")
                                    .build(),
                            Output.path(output));
            assertThat(runJob(Job.builder().input(output).select("number(x)")))
                    .as(name)
                    .containsExactly(expected.split(" "));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "if(k = 'a', 1.125, v)",
                "case k when 'a' then v / 9.5 * 1.125 else v end",
                "lag(v, 1, 1.125) over ()"
            })
    void computedKeyReadsBackAsTheSameNumber(String expression) throws IOException {
        Function<UnaryOperator<Job.Builder>, Job> applySteps = steps -> steps.apply(
                        nestJob(Job.builder().input(directory.resolve("eu.csv")).select("k, " + expression + " as x"))
                                .where("k = 'a'"))
                .build();
        Files.writeString(directory.resolve("eu.csv"), EUROPEAN);
        for (Job job : List.of(
                applySteps.apply(rows -> rows.by("x")),
                applySteps.apply(rows -> nestJob(rows.by("x")).select("x")),
                applySteps.apply(rows -> rows.select("x").distinct()),
                applySteps.apply(rows -> rows.agg("first(x) as x")),
                applySteps.apply(rows -> rows.agg("mode(x) as x")))) {
            for (String name : List.of("out.csv", "out.jsonl", "out.xlsx")) {
                Files.deleteIfExists(directory.resolve(name));
                Engine.local().run(job, Output.path(directory.resolve(name)));
                assertThat(runJob(Job.builder().input(directory.resolve(name)).select("number(x)")))
                        .as("%s of %s", name, job.steps())
                        .containsExactly("1.125");
            }
        }
    }

    @Test
    void keysWithoutComputedFractionsAreWrittenUnchanged() throws IOException {
        assertThat(runJob(readFile("eu.csv", "k;v\na;1,125\nb;2,5\n").by("v, coalesce(v, 'none')")))
                .containsExactly("1,125|1,125|1", "2,5|2,5|1");
    }

    @Test
    void typedLiteralIsIsoInAnyDateFormat() throws IOException {
        assertThat(
                        runJob(
                                readFile("ydm.csv", "d\n2024-02-03\n")
                                        .dateFormat("%Y-%d-%m")
                                        .select(
                                                "date '2024-03-02', month(date '2024-03-02'), d = date '2024-03-02', d in (date '2024-03-02'), d = timestamp '2024-03-02', d = '2024-02-03'")))
                .containsExactly("2024-03-02|3|true|true|true|true");
    }

    @ParameterizedTest
    @ValueSource(strings = {"%Y-%d-%m", "%Y-%-d-%-m"})
    void typedDatesKeepTheirValuesInAYearDayMonthFormat(String format) throws IOException {
        Path workbook = directory.resolve("days.xlsx");
        Path parquet = directory.resolve("days.parquet");
        Engine.local()
                .run(readFile("ydm.csv", "d\n2024-02-03\n").dateFormat(format).build(), Output.path(workbook));
        Engine.local().run(Job.builder().input(workbook).select("date(d) as d").build(), Output.path(parquet));
        Job.Builder text = readFile("more.csv", "d\n2024-05-03\n").dateFormat(format);

        assertThat(runJob(text.input(workbook).select("date(d)"))).containsExactly("2024-03-05", "2024-03-02");
        assertThatThrownBy(() -> runJob(text.input(parquet))).hasMessageContaining("differ in their date format");
        assertThat(runJob(nestJob(Job.builder().input(parquet).select("date(d) as d"))
                        .input(directory.resolve("more.csv"))
                        .dateFormat(format)
                        .select("date(d)")))
                .containsExactly("2024-03-02", "2024-03-05");
    }

    @Test
    void computedColumnsBesideDecimalCommasReadBackBetweenSemicolons() throws IOException {
        Path output = directory.resolve("out.csv");
        Job.Builder job = readFile("eu.csv", "k;v;w\na;2,5;1,125\nb;9,5;3,5\n")
                .by("k, v")
                .agg("min(w) as m, round(sum(v), 3) as r, count(*) as n")
                .top(1);
        Engine.local().run(job.outputDelimiter(";").build(), Output.path(output));
        assertThat(output).hasContent("k;v;m;r;n\na;2,5;1.1250;2.5000;1");
        assertThat(runJob(Job.builder().input(output).select("v + m + r + n"))).containsExactly("7.125");
    }

    @Test
    void extremeInAConditionalKeepsItsPointUnlessFieldsAreBesideIt() throws IOException {
        assertThat(runJob(readFile("eu.csv", EUROPEAN)
                        .agg("if(count(*) > 1, min(v), null), if(count(*) > 1, min(v), first(v))")))
                .containsExactly("2.5|2,5");
    }

    @ParameterizedTest
    @CsvSource({"v, w, number, 1125, 3.5", "d, e, date, 2024-03-02, 2024-01-14"})
    void ambiguousFieldOfTwoFormatsIsNotWritten(
            String first, String second, String function, String expectedFirst, String expectedSecond)
            throws IOException {
        String content =
                "k\tv\tw\td\te\na\t1.125\t1.125\t02/03/2024\t02/03/2024\nb\t2,5\t3.5\t13/01/2024\t01/14/2024\n";
        Job.Builder mixed = readFile("both.tsv", content).select("if(k = 'a', %s, %s)".formatted(first, second));
        assertThatThrownBy(() -> runJob(mixed)).hasMessageContaining("combines values that differ");
        assertThat(runJob(readFile("both.tsv", content)
                        .select("if(k = 'a', %s(%s), %1$s(%s))".formatted(function, first, second))))
                .containsExactly(expectedFirst, expectedSecond);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "text(date(d))",
                "cast(date(d) as varchar)",
                "strftime(date(d), '%Y-%m-%d')",
                "strftime(date(d), '%m/%d/%Y')",
                "concat(date(d), ' ', t)",
                "concat_ws(' ', date(d), t)"
            })
    void printedDateIsParsedAsItWasPrinted(String expression) throws IOException {
        for (List<String> notation : List.of(List.of("%Y-%d-%m", "2024-02-03"), List.of("dmy", "02/03/2024"))) {
            assertThat(runJob(readFile("days.csv", "d,t\n" + notation.getLast() + ",10:00\n")
                            .dateFormat(notation.getFirst())
                            .by(expression + " as x")
                            .select("date(x)")))
                    .containsExactly("2024-03-02");
        }
    }

    @Test
    void printedDateOfANestedJobIsNotParsedInItsDateFormat() throws IOException {
        Function<String, Job.Builder> nest = expression -> Job.builder()
                .input(Job.builder()
                        .input(directory.resolve("days.csv"))
                        .dateFormat("%Y-%d-%m")
                        .by(expression + " as x")
                        .build())
                .select("date(x)");
        Files.writeString(directory.resolve("days.csv"), "d,t\n2024-02-03,10:00\n");
        assertThat(runJob(nest.apply("concat(date(d), ' ', t)"))).containsExactly("2024-03-02");
        assertThatThrownBy(() -> runJob(nest.apply("if(t = '10:00', text(date(d)), d)")))
                .hasMessageContaining("differ in their date format");
    }

    @ParameterizedTest
    @ValueSource(strings = {"2024-02-03 10:00", "2024-02-03T10:00:00", "2024-01-13"})
    void yearDayMonthFormatRefusesOtherValuesThatResembleIso(String value) throws IOException {
        Job.Builder job = readFile("days.csv", "d\n2024-02-03\n" + value + "\n")
                .dateFormat("%Y-%d-%m")
                .select("date(d)");
        assertThatThrownBy(() -> runJob(job)).hasMessageContaining("not a date in the format");
    }

    @Test
    void dateKeyBesideATotalLabelKeepsItsValue() throws IOException {
        Job.Builder totals =
                readFile("days.csv", "d\n2024-02-03\n").by("date(d) as x").subtotals();
        assertThat(runJob(Job.builder()
                        .input(totals.build())
                        .dateFormat("%Y-%d-%m")
                        .sort("x")
                        .select("try_cast(x as date)")))
                .containsExactly("2024-03-02", "");
    }

    @Test
    void currentDateIgnoresTheDateFormat() throws IOException {
        LocalDate before = LocalDate.now(ZoneOffset.UTC);
        List<String> rows = runJob(readFile("days.csv", "d\n2024-02-03\n")
                .dateFormat("%Y-%d-%m")
                .timeZone("UTC")
                .select("current_date"));
        assertThat(LocalDate.parse(rows.getFirst())).isBetween(before, LocalDate.now(ZoneOffset.UTC));
    }

    @Test
    void isoDatesBesideYearDayMonthFieldsAreRefused() throws IOException {
        Job.Builder swapped = readFile("ydm.csv", "d\n2024-02-03\n").dateFormat("%Y-%d-%m");
        Job.Builder union =
                readFile("iso.csv", "d\n2024-02-03\n").input(swapped.build()).select("date(d)");
        assertThatThrownBy(() -> runJob(union)).hasMessageContaining("differ in their date format");
        swapped.by("if(d = '2024-02-03', text(date(d)), d) as x").select("date(x)");
        assertThatThrownBy(() -> runJob(swapped)).hasMessageContaining("differ in their date format");
    }

    @Test
    void defaultOfLagAndNumberOfAnotherInputKeepTheirValuesAsKeys() throws IOException {
        Job.Builder lagged = readFile("eu.csv", EUROPEAN).select("lag(v, 1, 1.125) over () as x");
        assertThat(runJob(nestJob(lagged).by("x").select("x * 2"))).containsExactly("2.25", "19", "2250");
        Job numbers = readFile("us.csv", "v\n1.125\n").select("number(v) as v").build();
        assertThat(runJob(readFile("eu.csv", EUROPEAN).input(numbers).by("v").select("v * 2")))
                .containsExactly("2.25", "5", "19", "2250");
    }

    @Test
    void textHasTheDecimalMarkThatReplaceGivesIt() throws IOException {
        assertThat(
                        runJob(
                                readFile("eu.csv", "k;v\na;1,125\nb;2,5\n")
                                        .select(
                                                "replace(v, ',', '.') * 2, regexp_replace(v, ',', '.') * 2, replace(v * 1, '.', ',') * 2")))
                .containsExactly("2.25|2.25|2.25", "5|5|5");
    }

    @Test
    void computedTimestampWithAnOffsetJoinsByValue() throws IOException {
        String times = "t\n2024-01-02 01:00:00+02:00\n2024-01-02T00:30:00Z\n";
        String computed = "t + interval 0 hour as u";
        for (Job.Builder nested : List.of(
                readFile("times.csv", times).select(computed),
                readFile("times.csv", times).by(computed),
                readFile("times.csv", times).select(computed).distinct().sort("u"))) {
            assertThat(runJob(readFile("times.csv", times)
                            .join(nested.build())
                            .on("t = u")
                            .agg("count(*)")))
                    .containsExactly("2");
        }
    }

    @Test
    void jsonNumberKeepsItsValueBesideStringsWithADecimalComma() throws IOException {
        assertThat(runJob(readFile("eu.jsonl", "{\"v\":1.125}\n{\"v\":\"1.125\"}\n{\"v\":\"2,5\"}\n{\"v\":\"3,5\"}\n")
                        .decimal(",")
                        .by("v")
                        .select("v * 2")))
                .containsExactly("2.25", "5", "7", "2250");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"if(k = 'a', '1.125', v)", "if(k = 'a', text(v / 9.5 * 1.125), v)", "concat(1.125, left(v, 0))"})
    void textWithEitherDecimalMarkIsRefused(String expression) throws IOException {
        Job.Builder job = readFile("eu.csv", EUROPEAN).by(expression + " as x").select("x * 2");
        assertThatThrownBy(() -> runJob(job)).hasMessageContaining("differ in their decimal mark");
    }

    @ParameterizedTest
    @CsvSource({"dmy, 02/03/2024", "%d.%m.%Y, 02.03.2024", "%Y%d%m, 20240203", "%Y-%d-%m, 2024-02-03"})
    void computedDateKeepsItsValueInAnyDateFormat(String format, String date) throws IOException {
        String content = "k,d\na," + date + "\nb," + date + "\n";
        assertThat(runJob(readFile("days.csv", content)
                        .dateFormat(format)
                        .by("if(k = 'a', date(d) + 3, d) as x")
                        .select("date(x)")))
                .containsExactly("2024-03-02", "2024-03-05");
        assertThat(runJob(readFile("days.csv", content)
                        .dateFormat(format)
                        .by("strftime(d, '%m/%d/%Y') as x")
                        .select("date(x)")))
                .containsExactly("2024-03-02");
        Job computed = readFile("days.csv", content)
                .dateFormat(format)
                .select("date(d) + 3 as d")
                .build();
        assertThat(runJob(readFile("days.csv", content)
                        .dateFormat(format)
                        .input(computed)
                        .by("d")
                        .select("date(d)")))
                .containsExactly("2024-03-02", "2024-03-05");
    }

    @ParameterizedTest
    @CsvSource({"v, number, 1.25, 1125", "d, date, 2024-01-13, 2024-03-04"})
    void inputsThatDifferInAFormatGetAHintThatWorks(String column, String function, String least, String greatest)
            throws IOException {
        Job.Builder european = readFile("eu.csv", EUROPEAN);
        Job.Builder american = readFile("us.csv", "k,v,d\na,1.250,01/14/2024\nb,3.5,02/03/2024\n");
        String extremes = "min(%1$s), max(%1$s)".formatted(column);
        String conversion = "%s(%2$s) as %2$s".formatted(function, column);
        assertThatThrownBy(
                        () -> runJob(nestJob(european).input(american.build()).agg(extremes)))
                .isInstanceOfSatisfying(
                        DataException.class, error -> assertThat(error.hint()).contains(function + "(x) as x"));
        assertThat(runJob(nestJob(european.select(conversion))
                        .input(american.select(conversion).build())
                        .agg(extremes)))
                .containsExactly(least + "|" + greatest);
    }
}
