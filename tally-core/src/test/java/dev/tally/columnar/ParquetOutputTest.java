package dev.tally.columnar;

import static dev.tally.columnar.ColumnarFixtures.ALL_TYPES;
import static dev.tally.columnar.ColumnarFixtures.findDifferences;
import static dev.tally.columnar.ColumnarFixtures.queryDuckDb;
import static dev.tally.columnar.ColumnarFixtures.writeParquet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tally.Engine;
import dev.tally.Format;
import dev.tally.Job;
import dev.tally.Output;
import dev.tally.Settings;
import java.io.ByteArrayOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ParquetOutputTest {
    @TempDir
    Path directory;

    /// Returns the output's path as a DuckDB relation.
    private String writeOutput(Job.Builder job, String name) {
        Engine.local().run(job.to(Format.PARQUET).build(), Output.path(directory + "/" + name));
        return "'" + directory + "/" + name + (name.endsWith("/") ? "**/*.parquet'" : "'");
    }

    private Job.Builder readCsv(String content) throws Exception {
        return Job.builder().input(Files.writeString(directory.resolve("in.csv"), content));
    }

    private static List<String> describe(String relation) throws Exception {
        return queryDuckDb("select column_name, column_type from (describe from " + relation + ")");
    }

    @Test
    void typedInputKeepsItsTypesAndValues() throws Exception {
        Path input = writeParquet(
                directory.resolve("in.parquet"),
                "select *, micros::timestamptz as instant from (" + ALL_TYPES + ")",
                "");
        String output = writeOutput(Job.builder().input(input).sort("id desc").top(5000), "out.parquet");
        assertThat(describe(output)).isEqualTo(describe("'" + input + "'"));
        assertThat(findDifferences(output, "'" + input + "'")).isEmpty();
    }

    @Test
    void statisticsEqualThoseOfDuckDb() throws Exception {
        Path input = writeParquet(directory.resolve("in.parquet"), "from (" + ALL_TYPES + ") limit 2000", "");
        String query =
                "select path_in_schema, stats_min_value, stats_max_value, stats_null_count from parquet_metadata(%s)";
        assertThat(queryDuckDb(query.formatted(writeOutput(Job.builder().input(input), "out.parquet"))))
                .isEqualTo(queryDuckDb(query.formatted("'" + input + "'")).stream()
                        .map(row -> row.replace("-0.0|", "0.0|"))
                        .toList());
    }

    @Test
    void chunkMayChangeFromNullsOrADictionaryToPlainPages() throws Exception {
        Path input = writeParquet(directory.resolve("in.parquet"), """
                select i, if(i < 70000, null, i % 3) as late, if(i % 5 > 0, 'v' || i, null) as text, i % 7 = 0 as flag,
                    null::int as absent from range(150000) t(i)""", "");
        String output = writeOutput(Job.builder().input(input), "out.parquet");
        assertThat(findDifferences(output, "'" + input + "'")).isEmpty();
        assertThat(ColumnarFixtures.runJob(Job.builder().input(directory.resolve("out.parquet"))))
                .isEqualTo(queryDuckDb("from '" + input + "'"));
    }

    @Test
    void computedColumnsGetTypesThatHoldThemExactly() throws Exception {
        String output = writeOutput(
                readCsv("k,n,t\n007,1,2020-01-02 03:04:05\n,8,\n")
                        .select(
                                "k, k, n * 2 as i, 1 / n as d, n * 10000000000000000000 as wide, n > 1 as b, date(t) as day, date_trunc('hour', t) as hour"),
                "out.parquet");
        assertThat(describe(output))
                .containsExactly(
                        "k|VARCHAR",
                        "k_1|VARCHAR",
                        "i|BIGINT",
                        "d|DECIMAL(18,3)",
                        "wide|DECIMAL(38,0)",
                        "b|BOOLEAN",
                        "day|DATE",
                        "hour|TIMESTAMP");
        assertThat(queryDuckDb("select columns(*)::text from " + output))
                .containsExactly(
                        "007|007|2|1.000|10000000000000000000|false|2020-01-02|2020-01-02 03:00:00",
                        "||16|0.125|80000000000000000000|true||");
    }

    @Test
    void allPartFilesHaveOneSchema() throws Exception {
        String content = "k,n\na,1\nb,2.125\na,3\n";
        assertThat(queryDuckDb("select k, n::text from "
                        + writeOutput(readCsv(content).select("k, n + 0 as n").partitionBy("k"), "p/")
                        + " order by all"))
                .containsExactly("a|1.000", "a|3.000", "b|2.125");
        assertThat(queryDuckDb("select sum(n)::text from "
                        + writeOutput(readCsv(content).select("n + 0 as n").part("if(k = 'a', 1, 3)"), "q/")))
                .containsExactly("6.125");
        assertThat(directory.resolve("q/part-r-00000.parquet")).exists();
    }

    @Test
    void computedTimestampsWithOffsetsAreStoredAsInstants() throws Exception {
        String csv = "x\n2024-03-01T23:30:00+08:00\n2024-03-01T10:00:00-08:00\n";
        String time = "x + interval 1 hour as t";
        String query = "select typeof(columns(*)), hour(make_timestamp(epoch_us(columns(*)))) from ";
        String type = "TIMESTAMP WITH TIME ZONE|";
        assertThat(queryDuckDb(query
                        + writeOutput(
                                readCsv(csv).let(time).select("t, max(t) over (), last_value(t) over ()"),
                                "rows.parquet")))
                .containsExactly(type.repeat(3) + "16|19|19", type.repeat(3) + "19|19|19");
        assertThat(queryDuckDb(
                        query + writeOutput(readCsv(csv).let(time).by("t").agg("min(t)"), "groups.parquet")))
                .containsExactly(type.repeat(2) + "16|16", type.repeat(2) + "19|19");
    }

    @Test
    void instantsKeepTheirTypeInATimeZone() throws Exception {
        Path input = writeParquet(
                directory.resolve("in.parquet"), "select timestamptz '2024-03-31 01:00:00.25+00' as t", "");
        String output = writeOutput(Job.builder().input(input).timeZone("Europe/Berlin"), "out.parquet");
        assertThat(describe(output)).containsExactly("t|TIMESTAMP WITH TIME ZONE");
        assertThat(findDifferences(output, "'" + input + "'")).isEmpty();
    }

    @Test
    void emptyResultHasItsColumns() throws Exception {
        String output = writeOutput(readCsv("k,n\na,1\n").where("n > 1"), "out.parquet");
        assertThat(describe(output)).containsExactly("k|VARCHAR", "n|VARCHAR");
        assertThat(ColumnarFixtures.writeToString(Job.builder().input(directory.resolve("out.parquet"))))
                .isEqualTo("k\tn\n");
    }

    /// With fixed types and enough memory, the row groups are encoded while the rows arrive.
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            i + 0 as i, pad, x * 3 as x |        | i, nullif(pad, ''), x * 3
            i, pad, x > 9 as large      |        | i::text, nullif(pad, ''), x > 9
            i, pad, x > 9 as large      | i desc | i::text, nullif(pad, ''), x > 9
            """)
    void bytesDoNotDependOnThreadsMemoryOrChunks(String columns, @Nullable String order, String expectedColumns)
            throws Exception {
        Path csv = writeThreeRowGroups();
        Job.Builder builder = Job.builder().input(csv).select(columns);
        Job job = (order == null ? builder : builder.sort(order)).build();
        Path first = directory.resolve("first.parquet");
        Path second = directory.resolve("second.parquet");
        Engine.local(Settings.defaults().withThreads(3)).run(job, Output.path(first));
        Engine.local(Settings.defaults().withThreads(1).withMemory(4 << 20).withChunkSize(5000))
                .run(job, Output.path(second));
        assertThat(Files.mismatch(first, second)).isEqualTo(-1);
        assertThat(queryDuckDb("select num_row_groups from parquet_file_metadata('" + first + "')"))
                .containsExactly("3");
        assertThat(findDifferences("'" + first + "'", "(select " + expectedColumns + " from '" + csv + "')"))
                .isEmpty();
    }

    /// Row groups end inside blocks, which have nulls, mixed scales, big values, and short, long or very long text.
    @Test
    void sortedAndStreamedRowsGiveTheSameBytesAndValues() throws Exception {
        Path input = writeParquet(directory.resolve("in.parquet"), """
                select i, if(i % 7 = 0, null, (i - 30000) * power(10, i // 10000)::bigint * 1000003) as n,
                    (if(i % 3 = 0, 1, -1000000000000000000) * i::hugeint)::decimal(38, 2) as big,
                    if(i % 11 = 0, null, repeat('é', if(i % 20000 = 1, 900000, i % (1 + i // 100)))) as t
                from range(60000) t(i)""", "");
        String streamed = writeOutput(Job.builder().input(input), "streamed.parquet");
        writeOutput(Job.builder().input(input).sort("i"), "sorted.parquet");
        assertThat(Files.mismatch(directory.resolve("streamed.parquet"), directory.resolve("sorted.parquet")))
                .isEqualTo(-1);
        assertThat(queryDuckDb("select num_row_groups > 2 from parquet_file_metadata(" + streamed + ")"))
                .containsExactly("true");
        assertThat(findDifferences(streamed, "'" + input + "'")).isEmpty();
    }

    private Path writeThreeRowGroups() throws Exception {
        Path csv = directory.resolve("in.csv");
        queryDuckDb(
                "copy (select i, repeat(md5(i::text), i % 20) as pad, i % 1000 / 8 as x from range(70000) t(i)) to '"
                        + csv + "'");
        return csv;
    }

    @Test
    void rowGroupsWithFixedTypesAreWrittenBeforeTheLastRowIsRead() throws Exception {
        Path csv = Files.writeString(writeThreeRowGroups(), "70000,a,oops\n", StandardOpenOption.APPEND);
        Job job = Job.builder().input(csv).where("x + 1 > 0").to(Format.PARQUET).build();
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        assertThatThrownBy(
                        () -> Engine.local(Settings.defaults().withThreads(1)).run(job, Output.stream(out)))
                .hasMessageContaining("oops");
        assertThat(out.size()).isGreaterThan(100_000);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 255, 257, 9000})
    void dictionaryIdsOfEachWidthHaveDuckDbValues(int distinctCount) throws Exception {
        Path input = writeParquet(
                directory.resolve("in.parquet"),
                "select i, if(i between 60000 and 140000, null, i % " + distinctCount
                        + ") as x from range(150003) t(i)",
                "");
        assertThat(findDifferences(writeOutput(Job.builder().input(input), "out.parquet"), "'" + input + "'"))
                .isEmpty();
    }
}
