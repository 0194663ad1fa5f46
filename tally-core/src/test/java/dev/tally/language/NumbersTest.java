package dev.tally.language;

import static dev.tally.language.JobFixtures.collectRows;
import static dev.tally.language.JobFixtures.createColumnJob;
import static dev.tally.language.JobFixtures.evaluate;
import static dev.tally.language.JobFixtures.runJob;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.tally.BadRowException;
import java.util.Arrays;
import java.util.Collections;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NumbersTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            12           | 12
            -3.5         | -3.5
            +.5          | 0.5
            5.           | 5
            007          | 7
            -0.00        | 0
            1e3          | 1000
            1.5E-3       | 0.0015
            1e+25        | 10000000000000000000000000
            1,234.50     | 1234.5
            1,234        | 1234
            -1,234,567   | -1234567
            12,34,567    | 1234567
            1 234 567.5  | 1234567.5
            １２３．５    | 123.5
            −4           | -4
            """)
    void parsesSupportedNumberFormats(String text, String expected) {
        assertThat(evaluate("x + 0", text)).isEqualTo(expected);
        assertThat(evaluate("x", text)).isEqualTo(text);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            12,5       | 12.5
            1.234,5    | 1234.5
            1.234      | 1234
            -,5        | -0.5
            1,5e2      | 150
            """)
    void parsesNumbersWithDecimalComma(String text, String expected) {
        assertThat(collectRows(createColumnJob(text).decimal(",").select("x + 0.0")))
                .containsExactly(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "12,5O",
                "1.2.3",
                "1,23",
                "1,2345",
                "0,123",
                "--1",
                "-1-",
                "+",
                ".",
                "e3",
                "1e",
                "0x10",
                "1 2",
                "Infinity",
                "$9%",
                "(-9)",
                "($9",
                "AMD64",
                "ABC 9",
                "$"
            })
    void invalidNumberIsBadRow(String text) {
        assertThatExceptionOfType(BadRowException.class)
                .isThrownBy(() ->
                        collectRows(createColumnJob("1", text).decimal(".").agg("sum(x)")))
                .withMessage("in.csv:3: column \"x\" contains \"" + text + "\", which is not a number");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "NA", "N/A", "NULL", "NaN", "-"})
    void nullMarkersAreNullInNumericContext(String text) {
        assertThat(collectRows(createColumnJob("4", text).agg("sum(x), avg(x), min(x), median(x), count(*)")))
                .containsExactly("4|4|4|4|2");
        assertThat(runJob(createColumnJob("4", text).agg("sum(x)")).notices()).anyMatch(line -> line.contains("\"x\""));
        assertThat(evaluate("x + 1, coalesce(x, 0)", text)).isEqualTo("|0");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0.1 + 0.2                       | 0.3
            9223372036854775807 + 1         | 9223372036854775808
            4294967296 * 4294967296         | 18446744073709551616
            1e-20 * 1e-20                   | 0.0000000000000000000000000000000000000001
            round(2.5)                      | 3
            round(-2.5)                     | -3
            round(2.675, 2)                 | 2.68
            round(1.5, 3)                   | 1.500
            round(-0.001, 2)                | 0.00
            round(1250, -2)                 | 1300
            round(1.5, 3) + 0               | 1.5
            floor(-0.5)                     | -1
            ceil(-0.5)                      | 0
            -7 % 3                          | -1
            1 / 3                           | 0.333333333333333
            2 / 3                           | 0.666666666666667
            1 / 8                           | 0.125
            1.000000000000005 / 1           | 1
            1.000000000000015 / 1           | 1.00000000000002
            100000000000000000000 / 3       | 33333333333333333333
            1e-20 / 3                       | 0.00000000000000000000333333333333333
            sqrt(2)                         | 1.4142135623731
            sqrt(1e40 + 2e20 + 1)           | 100000000000000000001
            1 / 0                           | ''
            1 % 0                           | ''
            """)
    void arithmeticIsExactAndRoundsOnce(String expression, String expected) {
        assertThat(evaluate(expression)).isEqualTo(expected);
    }

    @Test
    void sumIsExactBeyond128Bits() {
        String[] values = Collections.nCopies(3000, "4000000000000000000").toArray(new String[3001]);
        values[3000] = "0.000000000000000001";
        assertThat(collectRows(createColumnJob(values).agg("sum(x)")))
                .containsExactly("12000000000000000000000.000000000000000001");
        Collections.reverse(Arrays.asList(values));
        assertThat(collectRows(createColumnJob(values).agg("sum(x)")))
                .containsExactly("12000000000000000000000.000000000000000001");
    }

    @Test
    void coalesceWithConstantPreservesRoundedScaleAndGrouping() {
        String rounded = "coalesce(round(x, 2), 0)";
        assertThat(collectRows(createColumnJob("1.5", "NA", "0").select(rounded)))
                .containsExactly("1.50", "0", "0.00");
        assertThat(collectRows(createColumnJob("NA", "0").by(rounded))).containsExactly("0|2");
        assertThat(collectRows(createColumnJob("NA", "0").agg("min(" + rounded + ")")))
                .containsExactly("0.00");
        assertThat(collectRows(createColumnJob("0", "NA").agg("min(" + rounded + ")")))
                .containsExactly("0.00");
    }

    @Test
    void varianceHasNoCatastrophicCancellation() {
        assertThat(collectRows(createColumnJob("1000000000000000001", "1000000000000000002", "1000000000000000003")
                        .agg("variance(x), stddev(x)")))
                .containsExactly("1|1");
    }

    @Test
    void sqrtOfNegativeNumberIsBadRow() {
        assertThatExceptionOfType(BadRowException.class)
                .isThrownBy(() -> evaluate("sqrt(x)", "-1"))
                .withMessageContaining("negative");
    }
}
