package dev.tally.oracle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tally.DataException;
import dev.tally.Engine;
import dev.tally.Format;
import dev.tally.InvalidJobException;
import dev.tally.Job;
import dev.tally.Output;
import dev.tally.Settings;
import dev.tally.TotalRows;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Report steps on inputs whose expected results are small enough to write out.
class ReportEdgeCasesTest {
    @TempDir
    Path directory;

    private String writeFile(String name, String content) throws IOException {
        return Files.writeString(directory.resolve(name), content).toString();
    }

    private static List<String> runJob(Job.Builder job) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Engine.local().run(job.to(Format.CSV).outputHeader(false).build(), new Output.StreamOutput(out));
        return out.toString(UTF_8).lines().toList();
    }

    @Test
    void inputWithoutRowsHasAGrandTotalAndColumnDescriptions() throws IOException {
        String path = writeFile("empty.csv", "k,v\n");
        assertThat(runJob(Job.builder()
                        .input(path)
                        .by("k")
                        .agg("count(*), sum(v), min(v)")
                        .subtotals()))
                .containsExactly("Total,0,,");
        assertThat(runJob(Job.builder()
                        .input(path)
                        .by("k")
                        .agg("count(distinct v), median(v)")
                        .subtotals()))
                .containsExactly("Total,0,");
        assertThat(runJob(Job.builder().input(path).describe()))
                .containsExactly("k,empty,0,0,0,,,,", "v,empty,0,0,0,,,,");
    }

    @Test
    void pivotColumnsThatDifferInLetterCaseAreDistinct() throws IOException {
        String path = writeFile("cases.csv", "r,k,v\nx,ab,1\nx,AB,2\n");
        Supplier<Job.Builder> pivot =
                () -> Job.builder().input(path).by("r").pivot("k").agg("sum(v)");

        assertThat(runJob(pivot.get().select("ab, AB"))).containsExactly("1,2");
        assertThat(runJob(pivot.get().select("* exclude (ab)"))).containsExactly("x,2");
        assertThat(runJob(Job.builder().input(pivot.get().build()).select("ab, AB")))
                .containsExactly("1,2");
        assertThatThrownBy(() -> runJob(pivot.get().select("Ab"))).hasMessageContaining("more than one column");
        List<String> values = new ArrayList<>();
        Engine.local()
                .run(
                        pivot.get().build(),
                        Output.rows(row -> values.addAll(List.of(row.get("ab"), row.get("AB"), row.get("R")))));
        assertThat(values).containsExactly("1", "2", "x");
    }

    @Test
    void keysAndDefinitionsPreferTheColumnWithTheirLetterCase() throws IOException {
        String path = writeFile("cases.csv", "T,t\n1,2\n");

        assertThat(runJob(Job.builder().input(path).by("T, t").select("T, t"))).containsExactly("1,2");
        assertThat(runJob(Job.builder().input(path).let("t * 10 as t"))).containsExactly("1,20");
        assertThat(runJob(Job.builder().input(path).let("t * 10 as t").select("T + t")))
                .containsExactly("21");
    }

    @Test
    void nestedJobComputesInItsOwnTimeZone() throws IOException {
        Job nested = Job.builder()
                .input(writeFile("times.csv", "e,t\n0,2024-01-01T23:00:00+0000\n"))
                .timeZone("Asia/Shanghai")
                .select(
                        "hour(to_timestamp(e)), epoch_ms(e), hour(strptime(t, '%Y-%m-%dT%H:%M:%S%z')), t + interval 1 hour, date_diff('day', '2024-01-01', t)")
                .build();
        String expected = "8,1970-01-01T08:00:00+08:00,7,2024-01-02T08:00:00+08:00,1";

        assertThat(runJob(Job.builder().input(nested))).containsExactly(expected);
        assertThat(runJob(Job.builder().input(nested).timeZone("UTC"))).containsExactly(expected);
    }

    @Test
    void dateLiteralThatDiffersBetweenTwoJobsIsRefused() throws IOException {
        String path = writeFile("days.csv", "d\n02/03/2024\n");
        Function<String, Job.Builder> compare = literal -> Job.builder()
                .dateFormat("mdy")
                .input(Job.builder()
                        .input(path)
                        .dateFormat("dmy")
                        .select("date(d) = " + literal)
                        .build());

        assertThatThrownBy(() -> runJob(compare.apply("'02/03/2024'"))).hasMessageContaining("this date differs");
        assertThat(runJob(compare.apply("date '2024-03-02'"))).containsExactly("true");
    }

    @Test
    void columnComputedFromAKeyShowsTheSubtotalLabel() throws IOException {
        assertThat(runJob(Job.builder()
                        .input(writeFile("keys.csv", "k,n\na,1\n,2\n"))
                        .by("k, n")
                        .subtotals()
                        .select("coalesce(k, 'none'), coalesce(n, 0) + 1, count")))
                .containsExactly("a,2,1", "a,Total,1", "none,3,1", "none,Total,1", "Total,,2");
    }

    @Test
    void unknownColumnAfterAJoinToAnEmptyFileNamesTheCause() throws IOException {
        Job.Builder job = Job.builder()
                .input(writeFile("sales.csv", "id\n1\n"))
                .leftJoin(writeFile("staff.csv", ""))
                .on("id")
                .by("region");
        assertThatThrownBy(() -> runJob(job))
                .isInstanceOfSatisfying(
                        InvalidJobException.class,
                        error -> assertThat(error.hint()).contains("An input is empty"));
    }

    @Test
    void qualifiedJoinKeysMayComeInEitherOrder() throws IOException {
        assertThat(runJob(Job.builder()
                        .input(writeFile("sales.csv", "id,seller\n1,2\n"))
                        .join(writeFile("staff.csv", "id,seller\n2,9\n7,1\n"))
                        .on("staff.id = sales.seller")))
                .containsExactly("1,2,2,9");
    }

    @Test
    void extremesOfADecimalCommaColumnKeepTheirValuesAsKeys() throws IOException {
        Job extremes = Job.builder()
                .input(writeFile("eu.csv", "k;v\na;1,125\na;2,5\nb;12,5\nc;3.000\nd;007,5\n"))
                .by("k")
                .agg("min(v) as least")
                .build();
        assertThat(runJob(Job.builder().input(extremes).by("least").select("least, least * 2")))
                .containsExactly("1.125,2.25", "007.5,15", "12.5,25", "3000,6000");
        assertThat(runJob(Job.builder().input(extremes).agg("mode(least) * 2, sum(trim(least))")))
                .containsExactly("2.25,3021.125");
        assertThat(runJob(Job.builder()
                        .input(writeFile("gaps.csv", "k;v\na;3.000\nb;\nc;1,125\nd;2,5\n"))
                        .select("k")
                        .sort("coalesce(v, min(v) over ())")))
                .containsExactly("b", "c", "d", "a");
    }

    @Test
    void outerJobComputesWithTheKeysOfDetailRows() throws IOException {
        Job subtotals = Job.builder()
                .input(writeFile("keys.csv", "n\n1\n2\n"))
                .by("n")
                .subtotals()
                .build();
        assertThat(runJob(Job.builder().input(subtotals).where("n != 'Total'").select("n + 1")))
                .containsExactly("2", "3");
    }

    @Test
    void grandTotalHasItsOwnPartition() throws IOException {
        String parts = directory.resolve("parts") + "/";
        Job.Builder job = Job.builder()
                .input(writeFile("keys.csv", "k,n\na,1\n,2\n"))
                .by("k")
                .subtotals();
        Engine.local().run(job.partitionBy("k").build(), Output.path(parts));
        assertThat(Path.of(parts, "k=Total", "part-r-00000")).hasContent("2");
        assertThat(Path.of(parts, "k=__HIVE_DEFAULT_PARTITION__", "part-r-00000"))
                .hasContent("1");
    }

    @Test
    void pivotColumnsAndTheirTotalCanBeNamed() throws IOException {
        String path = writeFile("cells.csv", "k,p,v\na,north,1\nb,north,2\nb,south,6\n");
        Job.Builder job =
                Job.builder().input(path).by("k").pivot("p").agg("sum(v)").subtotals();
        assertThat(runJob(job.sort("total desc").select("k, north / total")))
                .containsExactly("b,0.25", "a,1", "Total,0.333333333333333");
        assertThatThrownBy(() -> runJob(job.select("sooth")))
                .isInstanceOfSatisfying(
                        InvalidJobException.class,
                        error -> assertThat(error.hint()).contains("\"south\""));
    }

    @Test
    void nestedInputsAreNotParsedWithEachOthersFormats() throws IOException {
        Job monthFirst = Job.builder()
                .input(writeFile("us.csv", "d,v\n01/15/2024,2.5\n"))
                .build();
        Job iso = Job.builder()
                .input(writeFile("iso.csv", "d,v\n2024-07-01,7\n"))
                .select("d, v / 8 as v")
                .build();
        Job dayFirst = Job.builder()
                .input(writeFile("eu.csv", "d;v\n15/01/2024;1,5\n03/05/2024;3.000\n"))
                .where("v > 2")
                .build();
        assertThat(runJob(Job.builder().input(iso).input(dayFirst).select("date(d), v + 0")))
                .containsExactly("2024-07-01,0.875", "2024-05-03,3000");
        for (String expression : List.of("date(d)", "v + 0")) {
            assertThatThrownBy(() -> runJob(
                            Job.builder().input(monthFirst).input(dayFirst).select(expression)))
                    .isInstanceOf(DataException.class);
        }
    }

    @Test
    void nullsLastIsAcceptedAndTheHintForNullsFirstWorks() throws IOException {
        String path = writeFile("gaps.csv", "k,v\na,1\nb,\nc,2\n");
        assertThat(runJob(Job.builder().input(path).select("k, rank() over (order by v desc nulls last)")))
                .containsExactly("a,2", "b,3", "c,1");
        assertThatThrownBy(() -> runJob(Job.builder().input(path).sort("v nulls first")))
                .isInstanceOfSatisfying(
                        InvalidJobException.class,
                        error -> assertThat(error.hint()).contains("v is not null"));
        assertThat(runJob(Job.builder().input(path).sort("v is not null, v").select("k")))
                .containsExactly("b", "a", "c");
    }

    @Test
    void havingFiltersTheRowsOfDescribe() throws IOException {
        assertThat(runJob(Job.builder()
                        .input(writeFile("gaps.csv", "k,v\na,1\nb,\n"))
                        .describe()
                        .having("missing > 0")
                        .select("\"column\"")))
                .containsExactly("v");
    }

    @Test
    void describeKeepsLeadingZerosOfExtremes() throws IOException {
        assertThat(runJob(Job.builder()
                        .input(writeFile("codes.csv", "k,v\n001,0.50\n010,07\n100,3\n"))
                        .describe()
                        .select("min, max")))
                .containsExactly("001,100", "0.5,07");
    }

    @Test
    void describeWeighsRepeatedValuesAndParsesEachColumnInItsOwnFormat() throws IOException {
        String path = writeFile(
                "formats.csv", "us,eu,n\n03/15/2015,15/03/2015,1\n04/01/2015,04/01/2015,1\nNA,04/01/2015,1\n,,7\n");
        assertThat(runJob(Job.builder().input(path).describe()))
                .containsExactly(
                        "us,date,2,2,2,03/15/2015,04/01/2015,,",
                        "eu,date,3,1,2,04/01/2015,15/03/2015,,",
                        "n,number,4,0,2,1,7,2.5,1");
    }

    @Test
    void discreteQuantileOfDatesIsADate() throws IOException {
        String path = writeFile("days.csv", "day\n15.03.2015\n01.02.2016\n20.01.2015\n21.01.2015\n");
        assertThat(runJob(Job.builder().input(path).agg("quantile_disc(day, 0.5), quantile_disc(date(day), 1)")))
                .containsExactly("2015-01-21,2016-02-01");
    }

    @Test
    void joinedColumnsOfOneNameMayHaveDifferentCurrencies() throws IOException {
        String dollars = writeFile("us.csv", "k,price\na,$1\nb,$2\n");
        String euros = writeFile("eu.csv", "k,price\na,€4\nb,€5\n");
        assertThat(runJob(Job.builder().input(dollars).join(euros).on("k").agg("sum(price), sum(eu.price)")))
                .containsExactly("3,9");
        Job renamed =
                Job.builder().input(euros).select("k, trim(price) as price").build();
        assertThat(runJob(Job.builder().input(dollars).join(renamed).on("k").agg("sum(price), sum(eu.price)")))
                .containsExactly("3,9");
    }

    @Test
    void typedKeyMatchesOtherFormatsAndLeavesTextUnchanged() throws IOException {
        String left = writeFile("left.csv", "k,day\n001,03/15/2015\n002,03/16/2015\n");
        String right = writeFile("right.csv", "k;day;rate\n1;15.03.2015;1,5\n3;17.03.2015;2,5\n");
        assertThat(runJob(Job.builder()
                        .input(left)
                        .join(right)
                        .on("date(day) = day")
                        .select("k, rate * 2")))
                .containsExactly("001,3");
        Job numbers = Job.builder().input(right).select("number(k) as k").build();
        assertThat(runJob(Job.builder().input(left).fullJoin(numbers).on("k").select("k")))
                .containsExactly("001", "002", "3");
    }

    @Test
    void badRowThatAJoinMultipliesIsSkippedAndRejectedOnce() throws IOException {
        Path rejects = directory.resolve("rejects.csv");
        Job job = Job.builder()
                .input(writeFile("keys.csv", "k,n\nb,1\nb,1\nb,1\na,1\n"))
                .join(writeFile("prices.csv", "k,price\na,3\nb,oops\n"))
                .on("k")
                .agg("sum(price)")
                .skipBadRows()
                .rejects(rejects.toString())
                .build();
        assertThat(Engine.local().run(job, Output.rows(_ -> {})).rowsSkipped()).isEqualTo(1);
        assertThat(Files.readAllLines(rejects).stream().skip(1))
                .singleElement()
                .asString()
                .contains("prices.csv,3,");
    }

    @Test
    void badRowWithManyMatchesIsCountedOnceInLittleMemory() throws IOException {
        Job job = Job.builder()
                .input(writeFile("keys.csv", "k,n\n" + "a,1\nb,1\nc,1\n".repeat(3000)))
                .join(writeFile("prices.csv", "k,price\na,3\nb,oops\nc,no\n"))
                .on("k")
                .agg("sum(price)")
                .skipBadRows()
                .build();
        assertThat(Engine.local(Settings.defaults().withMemory(64 << 10))
                        .run(job, Output.rows(_ -> {}))
                        .rowsSkipped())
                .isEqualTo(2);
    }

    @Test
    void jobWithoutPathsPassesReadingOptionsToNestedJobs() throws IOException {
        Job nested = Job.builder()
                .input(writeFile("in.csv", "k,v\na,1\nb,none\nTotal,1\n"))
                .agg("sum(v)")
                .build();
        assertThat(runJob(Job.builder().input(nested).nullText("none").totalRows(TotalRows.SKIP)))
                .containsExactly("1");
    }

    @Test
    void terminalShowsOnlySubtotalRowsInBold() throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Job job = Job.builder()
                .input(writeFile("in.csv", "k,v\nx,1\nAll,1\nx,1\n"))
                .by("k")
                .subtotals()
                .totalLabel("All")
                .build();
        Engine.local().run(job, Output.terminal(out, 80, true));
        assertThat(out.toString(UTF_8).lines().skip(2).map(line -> line.startsWith("\033[1m")))
                .containsExactly(false, false, true);
    }
}
