package dev.tally.language;

import static dev.tally.language.JobFixtures.collectRows;
import static dev.tally.language.JobFixtures.createColumnJob;
import static dev.tally.language.JobFixtures.createCsvJob;
import static dev.tally.language.JobFixtures.evaluate;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tally.Job;
import dev.tally.TallyException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// The behavior of casts, date arithmetic and powers that has no equivalent in DuckDB.
class SqlFunctionsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            power(x, 100)                   | 2                         | 1267650600228229401496703205376
            power(x, -30)                   | 2                         | 0.000000000931322574615478515625
            power(x, -1)                    | 3                         | 0.333333333333333
            power(x, 0.5)                   | 4                         | 2
            exp(x)                          | 1                         | 2.71828182845905
            log10(x)                        | 1e-500                    | -500
            x::decimal(5, 2)                | 7                         | 7.00
            date(x + interval 1 month)      | 2025-01-30T23:00:00-05:00 | 2025-02-28
            epoch(x + 1) - epoch(x)         | 2025-01-30T23:00:00-05:00 | 86400
            year(x + interval 3e9 minute)   | 2000-01-01                | 7703
            hour(x::timestamp)              | 2025-01-30T23:00:00-05:00 | 23
            """)
    void expressionGivesExactResult(String expression, String value, String expected) {
        assertThat(evaluate(expression, value)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            power(9, x)             | 1e9              | past the limit
            exp(x)                  | -1e900           | past the limit
            lpad('a', x, 'b')       | 1e12             | limit
            ln(x)                   | 0                | needs a positive number
            x::tinyint              | 128              | out of range
            x::money                | 1                | there is no type
            x - date '2025-01-01'   | 2025-01-05 10:00 | date_diff
            x + 1.5                 | 2025-01-05       | needs an integer
            x + interval 1e20 year  | 2025-01-05       | outside the years
            make_date(2025, 2, x)   | 29               | not a date
            try_cast(x as date)     | 03/05/2015       | day or the month
            """)
    void invalidArgumentIsRejected(String expression, String value, String expectedMessage) {
        assertThatThrownBy(() -> evaluate(expression, value))
                .isInstanceOf(TallyException.class)
                .hasMessageContaining(expectedMessage);
    }

    @Test
    void keywordsRemainValidColumnNames() {
        assertThat(collectRows(createCsvJob("left,interval,cast,extract,second,current_date\nab,2,3,4,5,z\n")
                        .select("left(left, 1), interval - 1, cast, extract, second, current_date")))
                .containsExactly("a|1|3|4|5|z");
    }

    @Test
    void filenameIsThatOfTheFirstInputAfterJoin(@TempDir Path directory) throws IOException {
        Path left = Files.writeString(directory.resolve("left.csv"), "k,v\na,1\n");
        Path right = Files.writeString(directory.resolve("right.csv"), "k,w\na,2\n");
        assertThat(collectRows(
                        Job.builder().input(left).join(right.toString()).on("k").select("filename(), *")))
                .containsExactly(left + "|a|1|2");
    }

    @Test
    void numericColumnWithOneDateUsesNumericAddition() {
        assertThat(collectRows(
                        createColumnJob("1", "2025-01-05", "2").skipBadRows().select("x + 1")))
                .containsExactly("2", "3");
    }

    @Test
    void rowCountBesideStringAggIncludesRowsWithoutValues() {
        assertThat(collectRows(createColumnJob("b", "a", "b", "c")
                        .by("x = 'c' as g")
                        .agg("string_agg(nullif(nullif(x, 'a'), 'c'), '+') as s, count(*) as n")
                        .select("coalesce(s, '') || n")))
                .containsExactly("b+b3", "1");
    }

    @Test
    void distinctStringAggKeepsOrderOfFirstOccurrence() {
        assertThat(collectRows(createColumnJob("b", "a", "b", "c").agg("string_agg(distinct x, '+')")))
                .containsExactly("b+a+c");
    }
}
