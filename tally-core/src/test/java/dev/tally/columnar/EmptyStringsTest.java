package dev.tally.columnar;

import static dev.tally.columnar.ColumnarFixtures.queryDuckDb;
import static dev.tally.columnar.ColumnarFixtures.runJob;
import static dev.tally.columnar.ColumnarFixtures.writeParquet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.Engine;
import dev.tally.Format;
import dev.tally.Job;
import dev.tally.Output;
import dev.tally.Result;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// In Parquet input, an empty string differs from null wherever it does in DuckDB.
class EmptyStringsTest {
    @TempDir
    Path directory;

    private Path input;

    @BeforeEach
    void writeInput() throws SQLException {
        input = writeParquet(
                directory.resolve("in.parquet"),
                "select i, ['', null, 'a', chr(0), '', chr(0) || 'a', 'b'][i % 7 + 1] as s from range(3000) t(i)",
                "");
    }

    private Job.Builder readInput() {
        return Job.builder().input(input);
    }

    private void assertEqualsQuery(Job.Builder job, String query) throws SQLException {
        assertThat(runJob(job)).isEqualTo(queryDuckDb("with t as (from '" + input + "') " + query));
    }

    @Test
    void emptyStringIsItsOwnGroup() throws SQLException {
        assertEqualsQuery(
                readInput().by("s").select("s, s is null, count"),
                "select s, s is null, count(*) from t group by s order by s");
        assertEqualsQuery(
                readInput().by("upper(s) as u, i % 2 as parity").select("u, u is null, parity, count"),
                "select upper(s) u, u is null, i % 2 p, count(*) from t group by u, p order by u, p");
    }

    @Test
    void aggregatesTreatEmptyStringAsAValue() throws SQLException {
        String aggregates = "count(s), count(distinct s), length(min(s)), length(mode(s))";
        assertEqualsQuery(readInput().agg(aggregates), "select " + aggregates + " from t");
    }

    @Test
    void distinctKeepsEmptyStringAndNull() {
        assertThat(runJob(Job.builder()
                        .input(readInput().select("s").distinct().build())
                        .select("length(s)")))
                .containsExactly("0", "", "1", "1", "2", "1");
    }

    @Test
    void emptyStringsMatchInAJoin() throws SQLException {
        assertEqualsQuery(
                readInput().join(readInput().by("s").build()).on("s").agg("count(*), sum(count)"),
                "select count(*), sum(n) from t join (select s, count(*) n from t group by s) using (s)");
    }

    @Test
    void emptyStringIsItsOwnPartition() throws SQLException {
        String windows =
                "i, row_number() over (partition by s order by i), count(*) over (partition by s), rank() over (order by s)";
        assertEqualsQuery(readInput().select(windows), "select " + windows + " from t order by i");
        assertEqualsQuery(
                readInput().per("s").sort("i desc").top(1).select("i"), "select max(i) from t group by s order by s");
    }

    @Test
    void emptyStringHasItsOwnPivotColumn() throws SQLException {
        assertEqualsQuery(
                readInput().by("i % 2 as parity").pivot("s").select("\"(empty)\", \"(missing)\", a"),
                "select countif(s = ''), countif(s is null), countif(s = 'a') from t group by i % 2 order by i % 2");
    }

    @Test
    void counterKeepsEmptyStringApartFromTextThatEqualsItsLabel() {
        Job job = readInput()
                .counter("case s when 'a' then '(empty)' when 'b' then '((empty))' else s end as label")
                .build();
        assertThat(Engine.local().run(job, Output.rows(_ -> {})).counters().get("label"))
                .containsEntry("(empty)", 857L)
                .containsEntry("((empty))", 429L)
                .containsEntry("(((empty)))", 428L);
    }

    @Test
    void emptyStringHasItsOwnCounter() {
        Result result =
                Engine.local().run(readInput().counter("s").agg("count(*)").build(), Output.rows(_ -> {}));
        assertThat(result.counters().get("s"))
                .containsEntry("(empty)", 857L)
                .containsEntry("", 429L)
                .hasSize(6);
    }

    @Test
    void describeCountsEmptyStringAsAValue() throws SQLException {
        assertEqualsQuery(
                Job.builder()
                        .input(readInput().describe().build())
                        .where("\"column\" = 's'")
                        .select("type, count, missing, \"distinct\", length(min), max"),
                "select 'text', count(s), countif(s is null), count(distinct s), length(min(s)), max(s) from t");
    }

    @Test
    void emptyStringHasItsOwnPartitionDirectory() throws SQLException {
        Path table = directory.resolve("table");
        Engine.local().run(readInput().partitionBy("s").to(Format.PARQUET).build(), Output.path(table + "/"));
        assertThat(table.resolve("s=")).isDirectory();
        assertEqualsQuery(
                Job.builder().input(table).by("s").select("length(s), sum(i)"),
                "select length(s), sum(i) from t group by s order by s");
    }

    @Test
    void hiveOutputKeepsEmptyString() {
        assertThat(ColumnarFixtures.writeToString(
                        readInput().where("i < 3").outputHeader(false).to(Format.HIVE)))
                .isEqualTo("0\001\n1\001\\N\n2\001a\n");
    }

    @Test
    void emptyStringIsMissingInJson() throws Exception {
        Path json = Files.writeString(directory.resolve("in.jsonl"), "{\"s\":\"\"}\n{\"s\":null}\n{\"s\":\"a\"}\n");
        assertThat(runJob(Job.builder().input(json).by("s").agg("count(*), count(s)")))
                .containsExactly("a|1|1", "|2|0");
    }
}
