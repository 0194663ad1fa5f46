package dev.tally.language;

import static dev.tally.language.JobFixtures.collectRows;
import static dev.tally.language.JobFixtures.createCsvJob;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.tally.DataException;
import dev.tally.Job;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// A value's treatment depends neither on its position in the file nor on unrelated columns.
class ValuePropertiesTest {
    /// More than the sample of a file's head.
    private static final int PADDING_BYTES = 300_000;

    private static final List<String> UNRELATED = List.of(
            "198.151.100.172",
            "1.100.200",
            "1.2.11",
            "3.5",
            "1.250",
            "$9",
            "€7",
            "13/05/2015",
            "05/13/2015",
            "20M",
            "9:30");

    /// @param filler a value below all of `values` that shows no format
    /// @param values of which the second is the greatest
    /// @param mayFail whether an error is an acceptable result for values in the sample
    record Column(String filler, List<String> values, boolean mayFail) {}

    static List<Column> listColumns() {
        return List.of(
                new Column("1", List.of("$9", "$100", "$20"), false),
                new Column("", List.of("9%", "100%", "20%"), false),
                new Column("", List.of("(90)", "15", "70-"), false),
                new Column("1", List.of("9,5", "100,5", "20,5"), false),
                new Column("1", List.of("9.5", "100.5", "20.5"), false),
                new Column("", List.of("9,50 €", "1.000,50 €", "20,00 €"), false),
                new Column("", List.of("9:30", "25:10:00", "10:05"), false),
                new Column("", List.of("Oct 2024", "Jan 2025", "Apr 2024"), false),
                new Column("", List.of("9/23/17", "10/23/17", "8/24/16"), false),
                new Column("13/01/2001", List.of("05/12/2015", "05/13/2016", "06/12/2015"), true),
                new Column("", List.of("900K", "1.5G", "20M"), true),
                new Column("", List.of("9s", "2h", "30m"), true),
                new Column("", List.of("9 kg", "100 kg", "20 kg"), true),
                new Column("", List.of("October 31", "December 1", "May 5"), true),
                new Column("1", List.of("9", "12.5 p", "3"), true),
                new Column("1", List.of("9", "Inf", "3"), true));
    }

    private static String formatRows(Column column, String delimiter, String suffix) {
        StringBuilder rows = new StringBuilder();
        for (int i = 0; i < column.values().size(); i++) {
            rows.append("row" + i + delimiter + '"' + column.values().get(i) + '"' + suffix + "\n");
        }
        return rows.toString();
    }

    private static void assertMaxOrError(Column column, String text, String delimiter, boolean mayFail) {
        List<Job.Builder> jobs = List.of(
                createCsvJob(text).sort("v desc").top(1).select("k"),
                createCsvJob(text).agg("arg_max(k, v)"));
        for (Job.Builder job : jobs) {
            try {
                assertThat(collectRows(job.delimiter(delimiter))).containsExactly("row1");
            } catch (DataException e) {
                assertThat(mayFail).as(e.getMessage()).isTrue();
                assertThat(e.hint()).isNotEmpty();
            }
        }
    }

    @ParameterizedTest
    @MethodSource("listColumns")
    void valuesGiveTheRightAnswerOrAnErrorInAndAfterTheSample(Column column) {
        for (String delimiter : List.of(",", ";", "\t")) {
            String header = "k" + delimiter + "v\n";
            String line = "padding".repeat(10) + delimiter + column.filler() + "\n";
            String padding = line.repeat(PADDING_BYTES / line.length());
            String rows = formatRows(column, delimiter, "");
            assertMaxOrError(column, header + rows + padding, delimiter, column.mayFail());
            assertMaxOrError(column, header + padding + rows, delimiter, true);
        }
    }

    @ParameterizedTest
    @MethodSource("listColumns")
    void unrelatedColumnsDoNotChangeTheOrder(Column column) {
        Random random = new Random(column.values().hashCode());
        for (String delimiter : List.of(",", ";", "\t")) {
            List<String> others = new ArrayList<>(UNRELATED);
            Collections.shuffle(others, random);
            String suffix = delimiter + String.join(delimiter, others.subList(0, 3));
            String header = String.join(delimiter, "k", "v", "a", "b", "c") + "\n";
            assertMaxOrError(column, header + formatRows(column, delimiter, suffix), delimiter, column.mayFail());
        }
    }

    @Test
    void unrelatedColumnsDoNotChangeASum() {
        for (String other : UNRELATED) {
            assertThat(collectRows(createCsvJob("a,v\n" + other + ",1.250\n").agg("sum(v)")))
                    .containsExactly("1.25");
            assertThat(collectRows(createCsvJob("a\tv\n" + other + "\t1.250\n")
                            .delimiter("\t")
                            .agg("sum(v)")))
                    .containsExactly("1.25");
            assertThatExceptionOfType(DataException.class)
                    .isThrownBy(() -> collectRows(createCsvJob("a;v\n" + other + ";1.250\n")
                            .delimiter(";")
                            .agg("sum(v)")));
        }
    }
}
