package dev.tally.language;

import static dev.tally.language.JobFixtures.collectRows;
import static dev.tally.language.JobFixtures.createColumnJob;
import static dev.tally.language.JobFixtures.createCsvJob;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tally.Job;
import dev.tally.TallyException;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Applies the option or expression that each hint names, and checks the result.
class ValueHintsTest {
    private static final String MIXED_CURRENCIES = "p\n$5\n€7\n$20\n";

    private static String getHint(Job.Builder job) {
        return catchThrowableOfType(TallyException.class, () -> collectRows(job))
                .hint();
    }

    private static String extract(String hint, String regex) {
        Matcher matcher = Pattern.compile(regex, Pattern.MULTILINE).matcher(hint);
        assertThat(matcher.find()).as(hint).isTrue();
        return matcher.group(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            max | 900K;1.5G;20M           | 1610612736
            max | 512B;2 KiB;700          | 2048
            sum | 1kB;1MB                 | 1049600
            max | 900ms;2m;45s            | 120
            max | 9 kg;10 kg              | 10
            sum | 9 kg;10 kg              | 19
            max | 5.1;12.5 p;5.6 b        | 12.5
            max | October 31;February 29  | 2000-10-31
            max | 3 Dec;31 Oct            | 2000-12-03
            max | Oct 3 10:00:00;Apr 9 11:00:00 | 2000-10-03T10:00:00
            """)
    void suggestedExpressionGivesTheValue(String aggregate, String values, String expected) {
        String hint = getHint(createColumnJob(values.split(";")).agg(aggregate + "(x)"));
        String expression = extract(hint, "write (.*)\\.$");
        assertThat(collectRows(createColumnJob(values.split(";")).agg(aggregate + "(" + expression + ")")))
                .containsExactly(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sum(x)       | 1;.;2             | 3
            max(x)       | 1;Inf;2           | 2
            max(x)       | 1;<5;2            | 2
            max(year(x)) | 2015-05-03;never  | 2015
            max(date(x)) | 20150503;20141231 | 2015-05-03
            max(date(x)) | 03MAY2015;31DEC2014 | 2015-05-03
            max(x)       | Oct-2024;Jan-2025 | Jan-2025
            max(date(x)) | 01.11.25;02.11.25 | 2025-11-02
            """)
    void suggestedOptionGivesTheValue(String aggregate, String values, String expected) {
        String hint = getHint(createColumnJob(values.split(";")).agg(aggregate));
        String argument = extract(hint, "--(?:null|date-format) '?([^' ]+)");
        Job.Builder job = createColumnJob(values.split(";")).agg(aggregate);
        assertThat(collectRows(hint.contains("--null") ? job.nullText(argument) : job.dateFormat(argument)))
                .containsExactly(expected);
    }

    @Test
    void mismatchedDateFormatSuggestsTheOrder() {
        String hint = getHint(
                createColumnJob("21.11.25", "22.10.25").dateFormat("%d/%m/%y").agg("min(x)"));
        String format = extract(hint, "--date-format (\\w+)");
        assertThat(collectRows(createColumnJob("21.11.25", "22.10.25")
                        .dateFormat(format)
                        .agg("min(x)")))
                .containsExactly("22.10.25");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            . | sum(x) | 2,5 | 3.5
            , | sum(x) | 2.5 | 3.5
            . | max(x) | 2,5 | 2.5
            """)
    void suggestedDecimalMarkGivesTheValue(String wrongMark, String aggregate, String value, String expected) {
        String mark =
                extract(getHint(createColumnJob("1", value).decimal(wrongMark).agg(aggregate)), "--decimal (.)");
        assertThat(collectRows(createColumnJob("1", value).decimal(mark).agg(aggregate)))
                .containsExactly(expected);
    }

    @Test
    void bothCurrencyHintsGiveTheSum() {
        String csv = "paid out\n$5\n(€7)\n$20\n";
        String hint = getHint(createCsvJob(csv).agg("sum(\"paid out\")"));
        assertThat(collectRows(createCsvJob(csv)
                        .where(extract(hint, "--where \"(.*)\""))
                        .agg("sum(\"paid out\")")))
                .containsExactly("25");
        assertThat(collectRows(createCsvJob(csv).agg("sum(" + extract(hint, "write (.*)\\.$") + ")")))
                .containsExactly("18");
    }

    @ParameterizedTest
    @ValueSource(strings = {"first(p)", "mode(p)", "trim(last(p))", "p"})
    void currencyHintsUseTheNameThatANestedJobGives(String expression) {
        Supplier<Job.Builder> outer = () -> Job.builder()
                .input(createCsvJob(MIXED_CURRENCIES)
                        .by("p")
                        .select(expression + " as `net price`")
                        .build());
        String hint = getHint(outer.get().agg("sum(`net price`)"));
        assertThat(collectRows(
                        outer.get().where(extract(hint, "--where \"(.*)\"")).agg("sum(`net price`)")))
                .containsExactly("25");
        assertThat(collectRows(outer.get().agg("sum(" + extract(hint, "write (.*)\\.$") + ")")))
                .containsExactly("32");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"first(p)", "mode(p)", "trim(last(p))", "p", "trim(p)", "first_value(p) over (partition by p)"})
    void currencyHintsWorkAfterGrouping(String expression) {
        Supplier<Job.Builder> grouped = () -> createCsvJob(MIXED_CURRENCIES).by("p");
        String hint = getHint(grouped.get().select(expression + " * 2"));
        String condition = extract(hint, "--\\w+ \"(.*)\"");
        Job.Builder filtered = switch (extract(hint, "--(\\w+)")) {
            case "where" -> grouped.get().where(condition);
            case "having" -> grouped.get().having(condition);
            default -> grouped.get().qualify(condition);
        };
        assertThat(collectRows(filtered.select(expression + " * 2"))).containsExactly("10", "40");
        assertThat(collectRows(grouped.get().select(extract(hint, "write (.*)\\.$") + " * 2")))
                .containsExactly("10", "14", "40");
    }

    @Test
    void computedColumnsWithOneNameMayDifferInCurrency() {
        Function<String, Job> filter = amount -> Job.builder()
                .input(createCsvJob("k,p\na," + amount + "\n")
                        .select("k, trim(p) as q")
                        .build())
                .where("q > 0")
                .build();
        assertThat(collectRows(Job.builder()
                        .input(filter.apply("$5"))
                        .join(filter.apply("€7"))
                        .on("k")))
                .containsExactly("a|$5|€7");
    }

    @Test
    void suggestedTextOrderSucceeds() {
        String key = extract(getHint(createColumnJob("4K", "10K").sort("x")), "write (text.*)\\.$");
        assertThat(collectRows(createColumnJob("4K", "10K").sort(key))).containsExactly("10K", "4K");
        String operand = extract(getHint(createColumnJob("late").where("x > '9:30'")), "write (text.*)\\.$");
        assertThat(collectRows(createColumnJob("late").where(operand + " > '9:30'")))
                .containsExactly("late");
    }

    @Test
    void comparingSizesFails() {
        assertThat(getHint(createColumnJob("900K", "20M").where("x > '1M'"))).contains("size in bytes");
    }

    @Test
    void suggestedQuotesGiveTheColumnAndTheDate() {
        String column = extract(getHint(createCsvJob("k,2023\na,7\n").agg("sum(2023)")), "write (.*)\\.$");
        assertThat(collectRows(createCsvJob("k,2023\na,7\n").agg("sum(" + column + ")")))
                .containsExactly("7");
        String date = extract(getHint(createColumnJob("2015-12-04").where("x = 2015-12-04")), "Write (.*)\\.$");
        assertThat(collectRows(createColumnJob("2015-12-04").where("x = " + date)))
                .containsExactly("2015-12-04");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            unit price > 5        | true
            valid from > 5        | true
            x is unknown          | false
            x regexp y            | false
            substr(x from 2) = 1  | false
            """)
    void onlyTwoNamesSuggestQuotes(String condition, boolean expected) {
        assertThat(getHint(createColumnJob("1").where(condition)).contains("with spaces"))
                .isEqualTo(expected);
    }
}
