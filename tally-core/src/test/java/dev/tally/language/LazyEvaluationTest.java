package dev.tally.language;

import static dev.tally.language.JobFixtures.collectRows;
import static dev.tally.language.JobFixtures.createCsvJob;
import static dev.tally.language.JobFixtures.runJob;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.tally.DataException;
import dev.tally.Result;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// A value is parsed as a number only where the job needs one, and a bad row contributes to no result.
class LazyEvaluationTest {
    private static final String ROWS = "kind,x\nprice,5\nnote,oops\n";

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            kind = 'price' and x > 1                       | true | false
            kind = 'note' or x > 9                         | false | true
            if(kind = 'price', x * 2, 0)                   | 10   | 0
            case kind when 'note' then x else x * 2 end    | 10   | oops
            case when kind = 'note' then 1 when x > 1 then 2 end | 2 | 1
            coalesce(if(kind = 'note', 7, null), x * 2)    | 10   | 7
            1 + if(kind = 'price', x, 0)                   | 6    | 1
            """)
    void untakenBranchRaisesNoError(String expression, String expectedFirst, String expectedSecond) {
        assertThat(collectRows(createCsvJob(ROWS).select(expression))).containsExactly(expectedFirst, expectedSecond);
    }

    @Test
    void filteredRowRaisesNoError() {
        assertThat(collectRows(createCsvJob(ROWS)
                        .let("x * 2 as twice")
                        .where("kind = 'price'")
                        .select("twice")))
                .containsExactly("10");
        assertThat(collectRows(createCsvJob(ROWS)
                        .where("kind = 'price'")
                        .where("x > 1")
                        .select("x")))
                .containsExactly("5");
        assertThat(collectRows(createCsvJob(ROWS).agg("sum(x) filter (where kind = 'price'), count(*)")))
                .containsExactly("5|2");
    }

    @Test
    void skippedRowAffectsNoGroupOrCounter() {
        assertThat(collectRows(createCsvJob(ROWS).skipBadRows().by("kind").agg("count(*), sum(x)")))
                .containsExactly("price|1|5");
        Result result = runJob(createCsvJob(ROWS)
                .skipBadRows()
                .counter("kind")
                .sort("kind")
                .top(1)
                .select("x + 1"));
        assertThat(result.counters()).isEqualTo(Map.of("kind", Map.of("price", 1L)));
        assertThat(result.rowsSkipped()).isOne();
    }

    @Test
    void errorAfterAggregationFailsEvenWhenSkippingBadRows() {
        assertThatExceptionOfType(DataException.class)
                .isThrownBy(() ->
                        collectRows(createCsvJob(ROWS).skipBadRows().by("kind").agg("first(x) + 1")))
                .withMessageContaining("oops");
    }

    @Test
    void untypedValueCoercesToBoolean() {
        assertThat(collectRows(
                        createCsvJob("x\nTRUE\nyes\n1\nFalse\nN\n0\nNA\n").select("not x")))
                .containsExactly("false", "false", "false", "true", "true", "true", "");
        assertThatExceptionOfType(DataException.class)
                .isThrownBy(() -> collectRows(createCsvJob("x\ntruest\n").where("x")))
                .withMessageContaining("not true or false");
    }
}
