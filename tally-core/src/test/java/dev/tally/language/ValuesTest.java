package dev.tally.language;

import static dev.tally.language.JobFixtures.collectRows;
import static dev.tally.language.JobFixtures.createColumnJob;
import static dev.tally.language.JobFixtures.createCsvJob;
import static dev.tally.language.JobFixtures.evaluate;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tally.BadRowException;
import dev.tally.DataException;
import dev.tally.Engine;
import dev.tally.InvalidJobException;
import dev.tally.Job;
import dev.tally.Output;
import dev.tally.Result;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValuesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            $9          | 9
            -$1,200.50  | -1200.5
            $-9         | -9
            R$ 9,50     | 9.5
            9,00 €      | 9
            9.00 USD    | 9
            SEK 12      | 12
            USD12       | 12
            9元         | 9
            ￥9.50      | 9.5
            12.5%       | 12.5
            ($42.10)    | -42.1
            $ (42.10)   | -42.1
            42.10-      | -42.1
            －￥５      | -5
            ' 13.50 \t' | 13.5
            '  \t'      | ''
            """)
    void amountsAreNumbers(String value, String expected) {
        assertThat(evaluate("number(x)", value)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"(-5)", "(－5)", "-－5", "＋5-"})
    void amountWithTwoSignsIsNotANumber(String value) {
        assertThat(evaluate("try_cast(x as double)", value)).isEmpty();
    }

    @Test
    void yuanSignsAreOneCurrency() {
        assertThat(collectRows(createColumnJob("¥1", "￥2", "3元", "4").agg("sum(x)")))
                .containsExactly("10");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sum(x)", "max(x)", "median(x)", "sum(trim(x))", "count(*) filter (where x > 1)"})
    void twoCurrenciesFailInAnyExpression(String aggregate) {
        assertThatExceptionOfType(DataException.class)
                .isThrownBy(() -> collectRows(createColumnJob("$5", "7 USD").agg(aggregate)))
                .withMessageContaining("more than one currency");
    }

    @Test
    void twoCurrenciesAreDistinctKeysAndUnequalValues() {
        assertThat(collectRows(createColumnJob("€5", "$5").by("x"))).containsExactly("$5|1", "€5|1");
        assertThat(collectRows(createCsvJob("a,b\n$5,€5\n$5,$5.0\n").select("a = b")))
                .containsExactly("false", "true");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            x > '50'                                | 100                       | true
            text(x) > '50'                          | 100                       | false
            '50%' < x                               | 9%                        | false
            substr(x, 2) between '5' and '20'       | a10                       | true
            x = '50'                                | 50.0                      | false
            x >= '2015'                             | 2015-05-18                | true
            x = '2015'                              | 2015-05-18                | true
            x != '2015'                             | 2015-05-18                | false
            x in ('2014', '2015')                   | 2015-05-18                | true
            date(x) = '2016'                        | 2015-05-18                | false
            x = '2015'                              | 02015                     | false
            x < '10:00'                             | 9:30                      | true
            x = '21:15'                             | 9:15 PM                   | true
            x = '21:15'                             | closed                    | false
            x = '2015-05-18'                        | 2015-05-18 23:59:59.5     | true
            x > '2015-05-18'                        | 2015-05-18 10:00          | false
            x <= date '2015-05-18'                  | 2015-05-18 10:00          | true
            x = timestamp '2015-05-18'              | 2015-05-18 10:00          | false
            x in ('2015-05-17', '2015-05-18')       | 2015-05-18 10:00          | true
            x = 'May 2015'                          | 2015-05-18                | true
            x = '2015-05-18'                        | 2015-05-18 23:00:00 -0700 | true
            x = '2015-05-19T06:00:00Z'              | 2015-05-18 23:00:00 -0700 | true
            x = '0000-00-00'                        | 2015-05-18                | false
            text(x) = '2015-13-04'                  | 2015-05-18                | false
            x = '2015-16'                           | 2015-16                   | true
            """)
    void literalsCompareByValue(String condition, String value, String expected) {
        assertThat(evaluate(condition, value)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"x = '2015-13-04'", "x > 2015-12-04", "date(x) < '2015-02-30'", "x in ('2015-13')"})
    void invalidDateLiteralsAreUsageErrors(String condition) {
        assertThatExceptionOfType(InvalidJobException.class).isThrownBy(() -> evaluate(condition, "2015-12-04"));
    }

    @Test
    void offsetsKeepCalendarFieldsAndOrderAsInstants() {
        String early = "2025-04-01 01:00:00 +0530";
        String late = "2025-03-31 18:30:00 -0700";
        assertThat(collectRows(createColumnJob(late, early).sort("x").select("month(x), strftime(x, '%H %z')")))
                .containsExactly("4|01 +05:30", "3|18 -07");
        assertThat(evaluate("date_diff('hour', '" + early + "', x)", late)).isEqualTo("6");
        assertThat(collectRows(createColumnJob(late, early).agg("month(max(x))")))
                .containsExactly("3");
        assertThat(evaluate("hour(strptime(x, '%F %T %z'))", late)).isEqualTo("18");
    }

    @Test
    void computedTimestampsKeepTheirOffsets() {
        String[] values = {"2025-03-31 18:30:00 -0700", "2025-04-01 01:00:00 +0530", "2025-03-31 23:00:00 +0000"};
        String parsed = "strptime(x, '%F %T %z') as t";
        assertThat(collectRows(createColumnJob(values)
                        .let(parsed)
                        .select("t, x + 1, text(t)")
                        .top(1)))
                .containsExactly("2025-03-31T18:30:00-07:00|2025-04-01T18:30:00-07:00|2025-03-31T18:30:00-07:00");
        assertThat(collectRows(createColumnJob(values).by(parsed).select("t, date(t), hour(t + 1)")))
                .containsExactly(
                        "2025-04-01T01:00:00+05:30|2025-04-01|1",
                        "2025-03-31T23:00:00|2025-03-31|23",
                        "2025-03-31T18:30:00-07:00|2025-03-31|18");
        assertThat(collectRows(createColumnJob(values)
                        .let(parsed)
                        .agg("min(t), hour(max(t)), first(t) + 1, date_diff('hour', min(t), max(t))")))
                .containsExactly("2025-04-01T01:00:00+05:30|18|2025-04-01T18:30:00-07:00|6");
        assertThat(collectRows(createColumnJob(values).let(parsed).select("hour(lag(t) over (order by t))")))
                .containsExactly("23", "", "1");
        assertThat(collectRows(Job.builder()
                        .input(createColumnJob(values).select(parsed).build())
                        .where("t = '2025-04-01'")
                        .select("t")))
                .containsExactly("2025-04-01T01:00:00+05:30");
    }

    @ParameterizedTest
    @ValueSource(strings = {"greatest(t, x)", "least(t, x + 1, null)", "nullif(t, x)"})
    void selectedTimestampKeepsItsOffset(String selection) {
        assertThat(collectRows(createColumnJob("2025-03-31 18:30:00 -0700")
                        .let("x + interval 1 hour as t")
                        .select(selection + ", hour(" + selection + ")")))
                .containsExactly("2025-03-31T19:30:00-07:00|19");
    }

    @Test
    void computedTimestampsPrintInTheTimeZone() {
        String columns = "strptime(x, '%F %T %z'), to_timestamp(0)";
        assertThat(collectRows(createColumnJob("2025-03-31 18:30:00 -0700")
                        .timeZone("Asia/Shanghai")
                        .select(columns)))
                .containsExactly("2025-04-01T09:30:00+08:00|1970-01-01T08:00:00+08:00");
        assertThat(collectRows(createColumnJob("2025-03-31 18:30:00 -0700")
                        .timeZone("UTC")
                        .select(columns)))
                .containsExactly("2025-04-01T01:30:00|1970-01-01T00:00:00");
    }

    @Test
    void sameGroupErrorIsReportedOnEveryRun() {
        String[] values =
                IntStream.range(1000, 3000).mapToObj(value -> "k" + value).toArray(String[]::new);
        for (int run = 0; run < 3; run++) {
            assertThatExceptionOfType(DataException.class)
                    .isThrownBy(
                            () -> collectRows(createColumnJob(values).by("x").select("x * 2")))
                    .withMessageContaining("k1000");
        }
    }

    @Test
    void timeZoneConvertsOnlyInstants() {
        Job.Builder job = createColumnJob("2025-03-31 18:30:00 -0700", "2025-03-31 18:30:00");
        assertThat(collectRows(job.timeZone("Asia/Shanghai").select("date(x), hour(x), hour(to_timestamp(0))")))
                .containsExactly("2025-04-01|9|8", "2025-03-31|18|8");
    }

    @Test
    void meridiemMayPrecedeTheHour() {
        assertThat(evaluate("hour(strptime(x, '%p %I:%M'))", "PM 03:00")).isEqualTo("15");
        assertThat(evaluate("hour(strptime(x, '%p %I:%M'))", "AM 12:00")).isEqualTo("0");
    }

    @ParameterizedTest
    @CsvSource({"3-, -3", "3.1-, -3.1", "3.10-, -3.1", "1234-, -1234", "$100-, -100", "3.25-€, -3.25", "42.10-, -42.1"})
    void trailingMinusNegatesANumberOfAnyLength(String text, String expected) {
        assertThat(evaluate("number(x)", text)).isEqualTo(expected);
        assertThat(collectRows(createColumnJob("1", text).agg("min(x)"))).containsExactly(expected);
    }

    @Test
    void minAndMaxKeepLeadingZeros() {
        assertThat(collectRows(createColumnJob("00501", "7.50", "00999").agg("min(x), max(x), max(x) + 1")))
                .containsExactly("7.5|00999|1000");
    }

    @ParameterizedTest
    @ValueSource(strings = {"10A,1A,1B,2K", "chr1,chr10,chr2", "1.10.3,1.2.11", "10.0.0.2,9.0.0.1", "1 Low,2 High"})
    void codesAreOrderedAsText(String ascending) {
        List<String> values = List.of(ascending.split(","));
        assertThat(collectRows(createColumnJob(values.reversed().toArray(String[]::new))
                        .sort("x")))
                .isEqualTo(values);
    }

    @Test
    void naturalCollationOrdersDigitRunsByValue() {
        assertThat(collectRows(createColumnJob("a10", "1.10", "a", "a009b", "1.9", "a9")
                        .sort("x collate natural desc")))
                .containsExactly("a10", "a009b", "a9", "a", "1.10", "1.9");
    }

    @Test
    void constantsThatNameColumnsAreUsageErrors() {
        String csv = "k,1,2023\na,5,7\n";
        for (Job.Builder job : List.of(
                createCsvJob(csv).agg("sum(2023 * 2)"), createCsvJob(csv).where("2023 > 5"))) {
            assertThat(catchThrowableOfType(InvalidJobException.class, () -> collectRows(job))
                            .hint())
                    .contains("\"2023\"");
        }
        assertThat(collectRows(createCsvJob(csv).agg("count(1), quantile(\"2023\", 1), sum(2)")))
                .containsExactly("1|7|2");
    }

    @Test
    void rankGetsAnUnusedName() {
        assertThat(JobFixtures.runJob(createCsvJob("Rank,v\n7,1\n").sort("v").rank())
                        .columns())
                .containsExactly("Rank", "v", "rank_1");
    }

    @Test
    void countersOrderComputedTextAsText() {
        Result result = JobFixtures.runJob(createColumnJob("a9", "a10").counter("substr(x, 2) as n"));
        assertThat(result.counters().get("n").keySet()).containsExactly("10", "9");
    }

    @Test
    void badPartValueWithTopHasALineAndCanBeSkipped(@TempDir Path directory) {
        Output output = Output.path(directory.resolve("out").toString() + "/");
        String csv = "d,v\n2025-01-05,1\nsoon,2\n";
        assertThatExceptionOfType(BadRowException.class)
                .isThrownBy(() -> Engine.local()
                        .run(createCsvJob(csv).sort("v").top(2).part("month(d)").build(), output))
                .withMessageStartingWith("in.csv:3:");
        Job skipping = createCsvJob(csv)
                .sort("v")
                .top(2)
                .part("month(d)")
                .skipBadRows()
                .build();
        assertThat(Engine.local().run(skipping, output).rowsSkipped()).isEqualTo(1);
    }
}
