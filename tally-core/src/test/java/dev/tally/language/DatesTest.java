package dev.tally.language;

import static dev.tally.language.JobFixtures.collectRows;
import static dev.tally.language.JobFixtures.createColumnJob;
import static dev.tally.language.JobFixtures.evaluate;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.tally.BadRowException;
import dev.tally.DataException;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DatesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2015-05-03                     | 2015-05-03 00:00:00.000
            2015/5/3                       | 2015-05-03 00:00:00.000
            2015.5.3                       | 2015-05-03 00:00:00.000
            2015年5月3日                    | 2015-05-03 00:00:00.000
            2015年05月03日 8:30             | 2015-05-03 08:30:00.000
            3 May 2015                     | 2015-05-03 00:00:00.000
            03-SEP-2015                    | 2015-09-03 00:00:00.000
            September 3, 2015              | 2015-09-03 00:00:00.000
            3 May 2015 12:05 AM            | 2015-05-03 00:05:00.000
            2015/5/3 1:05:09 pm            | 2015-05-03 13:05:09.000
            2015-05-03T10:20:30.25Z        | 2015-05-03 10:20:30.250
            2015-05-03T01:00:00+08:00      | 2015-05-03 01:00:00.000
            2015-05-03 23:00:00.125-01:30  | 2015-05-03 23:00:00.125
            2015-05-03 10:20:30,5 UTC      | 2015-05-03 10:20:30.500
            2015-05-03 10:20:30 PM         | 2015-05-03 22:20:30.000
            10/Oct/2000:13:55:36 -0700     | 2000-10-10 13:55:36.000
            Oct 2024                       | 2024-10-01 00:00:00.000
            10/2024                        | 2024-10-01 00:00:00.000
            3-May-69                       | 1969-05-03 00:00:00.000
            10/23/68 1:30 PM               | 2068-10-23 13:30:00.000
            21.11.25                       | 2025-11-21 00:00:00.000
            Thu, 31 Oct 2024 10:00:00 GMT  | 2024-10-31 10:00:00.000
            Thu Oct 31 10:00:00 +0200 2024 | 2024-10-31 10:00:00.000
            Thu Oct  3 10:00:00 2024       | 2024-10-03 10:00:00.000
            1969-12-31 23:59:59.5          | 1969-12-31 23:59:59.500
            9999-12-31 23:59:59.999999999  | 9999-12-31 23:59:59.999
            2000-02-29                     | 2000-02-29 00:00:00.000
            """)
    void parsesSupportedDateFormats(String text, String expected) {
        assertThat(evaluate("strftime(x, '%F %T.%g')", text)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2015-02-29",
                "1900-02-29",
                "2015-13-01",
                "2015-04-31",
                "2015-00-10",
                "2015-05/03",
                "2015-05-03 24:00",
                "2015-05-03 10:60",
                "2015-05-03T10:20:30.",
                "2015-05-03T10:20:30 .5",
                "2015-05-03T10:20:305",
                "2015-05-03T10:20:30+19:00",
                "2015-05-03T10:20:30Zx",
                "2015-05-03x",
                "2015-05-0310:00",
                "3 Mai 2015",
                "20150503",
                "today"
            })
    void invalidDateIsBadRow(String text) {
        assertThatExceptionOfType(BadRowException.class)
                .isThrownBy(() -> evaluate("year(x)", text))
                .withMessageEndingWith("\"" + text + "\", which is not a date");
    }

    @Test
    void calendarMatchesJdkFromYearZero() {
        LocalDate epoch = LocalDate.EPOCH;
        List<LocalDate> dates = Stream.iterate(
                        LocalDate.of(0, 1, 1), date -> date.getYear() < 10_000, date -> date.plusDays(97))
                .toList();
        String[] values = dates.stream().map(LocalDate::toString).toArray(String[]::new);
        assertThat(collectRows(createColumnJob(values)
                        .select("date(x), date_diff('day', '1970-01-01', x), strftime(x, '%u')")))
                .isEqualTo(dates.stream()
                        .map(date -> date + "|" + ChronoUnit.DAYS.between(epoch, date) + "|"
                                + date.getDayOfWeek().getValue())
                        .toList());
    }

    @Test
    void sampleOrOptionDeterminesDateFieldOrder() {
        assertThat(collectRows(createColumnJob("03/05/2015", "25/05/2015").select("date(x)")))
                .containsExactly("2015-05-03", "2015-05-25");
        assertThat(collectRows(createColumnJob("03/05/2015", "05/25/2015").select("date(x)")))
                .containsExactly("2015-03-05", "2015-05-25");
        assertThat(collectRows(createColumnJob("03.05.2015").dateFormat("dmy").select("date(x)")))
                .containsExactly("2015-05-03");
        assertThat(collectRows(
                        createColumnJob("05/03/15").dateFormat("%m/%d/%y").select("date(x)")))
                .containsExactly("2015-05-03");
    }

    @Test
    void ambiguousFieldOrderFailsEvenWhenSkippingBadRows() {
        assertThatExceptionOfType(DataException.class)
                .isThrownBy(() -> collectRows(createColumnJob("03/05/2015", "04/01/2015")
                        .skipBadRows()
                        .sort("x")))
                .satisfies(error -> assertThat(error.hint()).contains("--date-format"));
    }

    @Test
    void dateComparesWithMonthLiteralByMonth() {
        String[] days = {"2015-04-30", "2015/5/1", "31 May 2015 23:59", "2015-06-01"};
        assertThat(collectRows(createColumnJob(days).select("x < '2015-05', x = '2015-05', x <= '2015-05'")))
                .containsExactly("true|false|true", "false|true|true", "false|true|true", "false|false|false");
    }

    @Test
    void timestampsFormatAsIso8601() {
        assertThat(evaluate("to_timestamp(x), date_trunc('hour', to_timestamp(x))", "-0.25"))
                .isEqualTo("1969-12-31T23:59:59.75|1969-12-31T23:00:00");
    }
}
