package dev.tally.oracle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.Engine;
import dev.tally.Job;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// Compares every operator, function and aggregate with DuckDB's.
class DuckDbTest {
    private static DuckDbOracle oracle;

    record ExpressionCase(String expression, String sql) {}

    @BeforeAll
    static void setUp(@TempDir Path tempDirectory) throws IOException, SQLException {
        oracle = new DuckDbOracle(tempDirectory, Long.getLong("tally.rounds", 1));
    }

    @AfterAll
    static void tearDown() throws SQLException {
        oracle.close();
    }

    static Stream<ExpressionCase> listFunctions() throws IOException {
        return readCases("functions.txt");
    }

    static Stream<ExpressionCase> listAggregates() throws IOException {
        return readCases("aggregates.txt");
    }

    private static Stream<ExpressionCase> readCases(String resource) throws IOException {
        try (InputStream in = DuckDbTest.class.getResourceAsStream(resource)) {
            return new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .map(line -> List.of(line.split(" => ")))
                    .map(sides -> new ExpressionCase(sides.getFirst(), sides.getLast()));
        }
    }

    @ParameterizedTest
    @MethodSource("listFunctions")
    void functionMatchesDuckDb(ExpressionCase testCase) throws SQLException {
        String inputColumns = "id, s, p, a, b, i, d, ts, ";
        oracle.assertSameResult(
                Job.builder().select(inputColumns + testCase.expression),
                "select " + inputColumns + testCase.sql + " from t");
    }

    @ParameterizedTest
    @MethodSource("listAggregates")
    void aggregateMatchesDuckDb(ExpressionCase testCase) throws SQLException {
        oracle.assertSameResult(
                Job.builder().by("g").agg(testCase.expression),
                "select g, " + testCase.sql + " from t group by g order by g");
        oracle.assertSameResult(Job.builder().agg(testCase.expression), "select " + testCase.sql + " from t");
    }

    @Test
    void everyListedFunctionHasTestCase() throws IOException {
        List<String> expressions = Stream.concat(listFunctions(), listAggregates())
                .map(ExpressionCase::expression)
                .toList();
        // ReportStepsTest covers the window functions. The oracle's table has no file name.
        assertThat(Engine.functions())
                .filteredOn(function ->
                        !function.kind().equals("Windows") && !function.usage().equals("filename()"))
                .isNotEmpty()
                .allSatisfy(function -> {
                    String call = function.usage().substring(0, function.usage().indexOf('(') + 1);
                    assertThat(expressions).as(call).anyMatch(expression -> expression.startsWith(call));
                });
    }

    @Test
    void topNPerPartitionMatchesWindowFunctions() throws SQLException {
        oracle.assertSameResult(
                Job.builder()
                        .sort("i desc")
                        .per("g")
                        .top(3)
                        .ties()
                        .rank()
                        .denseRank()
                        .select("id, rank, dense_rank"),
                """
                select id, rank() over w as r, dense_rank() over w from t
                window w as (partition by g order by i desc) qualify r <= 3 order by g, i desc, id""");
    }

    @Test
    void stepsApplyInSqlClauseOrder() throws SQLException {
        oracle.assertSameResult(
                Job.builder()
                        .top(20)
                        .sort("max(b) desc, 3")
                        .having("count(*) > 2")
                        .agg("sum(gain) as total")
                        .by("year(d), i")
                        .where("gain > -50")
                        .let("a - b as gain"),
                """
                select year(d), i, sum(a - b) from t where a - b > -50 group by all having count(*) > 2
                order by max(b) desc, 3, 1, 2 limit 20""");
    }
}
