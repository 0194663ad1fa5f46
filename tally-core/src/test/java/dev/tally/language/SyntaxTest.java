package dev.tally.language;

import static dev.tally.language.JobFixtures.collectRows;
import static dev.tally.language.JobFixtures.createCsvJob;
import static dev.tally.language.JobFixtures.runJob;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tally.InvalidJobException;
import dev.tally.Job;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SyntaxTest {
    private static final String SALES = "salesman,amount\nli,5\n";

    private static InvalidJobException catchInvalidJob(Job.Builder job) {
        return catchThrowableOfType(InvalidJobException.class, () -> collectRows(job));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            amount + * 2              | *            | a value is missing
            amount && 1               | &            | has no meaning
            salesman = 'li            | '            | never closed
            amount 5                  | 5            | did not expect
            1 + amonut                | amonut       | amonut
            1 + rond(amount)          | rond         | rond
            round(amount, 1, 2)       | round(amount, 1, 2) | 3 arguments
            amount = null             | amount = null | null
            amount + 'five'           | 'five'       | not a number
            date_trunc('eon', amount) | 'eon'        | eon
            year(2015)                | 2015         | a date is needed
            _candidate_value(amount)           | _candidate_value      | no function
            filter(amount)            | filter       | no function
            filename() over ()        | filename()   | over a window
            * as everything           | as           | did not expect
            * exclude (salesman, amount) | * exclude | leaves no column
            """)
    void caretsUnderlineErrorSpan(String expression, String expectedSpan, String expectedMessage) {
        InvalidJobException error = catchInvalidJob(createCsvJob(SALES).select(expression));
        List<String> hint = error.hint().lines().toList();
        assertThat(error).hasMessageContaining(expectedMessage);
        assertThat(hint.getFirst()).isEqualTo(expression);
        assertThat(hint.get(1))
                .startsWith(" ".repeat(expression.indexOf(expectedSpan)) + "^".repeat(expectedSpan.length()));
    }

    @ParameterizedTest
    @CsvSource({"mean(amount), avg", "'ifnull(amount, 0)', coalesce", "lenght(salesman), length"})
    void unknownFunctionSuggestsItsEquivalent(String expression, String expected) {
        assertThat(catchInvalidJob(createCsvJob(SALES).select(expression)).hint())
                .endsWith("Did you mean " + expected + "?");
    }

    @Test
    void misplacedListSyntaxIsRejected() {
        assertThat(catchInvalidJob(createCsvJob(SALES).by("* exclude (amount)")))
                .hasMessageContaining("only in --select");
        assertThat(catchInvalidJob(createCsvJob(SALES)
                                .join(createCsvJob(SALES).build())
                                .on("salesman as seller"))
                        .hint())
                .contains("--as");
    }

    @ParameterizedTest
    @CsvSource({"quantile", "quantile_cont", "quantile_disc"})
    void quantileFractionMayEqualColumnName(String function) {
        assertThat(collectRows(createCsvJob("x,1\n5,0\n7,0\n").agg(function + "(x, 1)")))
                .containsExactly("7");
    }

    @Test
    void caretsAlignWithWideCharacters() {
        assertThat(catchInvalidJob(createCsvJob("语文\n5\n").where("语文 > > 1")).hint())
                .startsWith("语文 > > 1\n       ^");
    }

    @ParameterizedTest
    @CsvSource({"amonut, amount", "salesmen, salesman", "lenght(salesman), length", "summ(amount), sum"})
    void misspelledNameSuggestsNearestMatch(String expression, String expectedSuggestion) {
        InvalidJobException error = catchInvalidJob(createCsvJob(SALES).select(expression));
        assertThat(error.getMessage() + " " + error.hint()).containsPattern("mean \"?" + expectedSuggestion + "\\b");
    }

    @Test
    void columnsMatchInAnyCaseScriptOrQuotingAndByPosition() {
        assertThat(collectRows(createCsvJob("Unit Price , 语文,Größe\n1,2,3\n")
                        .select("\"unit price\", `UNIT PRICE`, 语文, größe, c3")))
                .containsExactly("1|1|2|3|3");
    }

    @Test
    void columnNameMayEqualFunctionOrKeyword() {
        String csv = "count,date,day,rank,end,desc,case\n1,2,3,4,5,6,7\n";
        assertThat(collectRows(createCsvJob(csv)
                        .where("count < date")
                        .sort("desc desc, rank, case desc")
                        .select("day + rank, end, case as kind")))
                .containsExactly("7|5|7");
    }

    @Test
    void caseBeforeAPrefixOperatorIsAColumnUnlessWhenFollows() {
        assertThat(collectRows(createCsvJob("n,case\n2,7\n")
                        .select("case -n when -2 then 'a' end, case not n > 1 when false then 'b' end")
                        .select("case - n, case not in (7), case when case - 1 > n then case + 1 else 0 end")))
                .containsExactly("a|b|5|false|8");
    }

    @Test
    void unaliasedColumnIsNamedByItsExpression() {
        assertThat(runJob(createCsvJob(SALES)
                                .by("upper(salesman)")
                                .agg("SUM( amount ), (sum(amount) + 1) * 2, max(amount) as top"))
                        .columns())
                .containsExactly("upper(salesman)", "SUM( amount )", "(sum(amount) + 1) * 2", "top");
    }

    @Test
    void misplacedAggregateOrUngroupedColumnIsRejected() {
        assertThat(catchInvalidJob(createCsvJob(SALES).where("sum(amount) > 1")))
                .hasMessageContaining("aggregate");
        assertThat(catchInvalidJob(createCsvJob(SALES).agg("sum(max(amount))"))).hasMessageContaining("aggregate");
        assertThat(catchInvalidJob(createCsvJob(SALES).by("salesman").sort("amount")))
                .hasMessageContaining("amount");
    }
}
