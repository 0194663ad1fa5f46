package dev.tally.columnar;

import static dev.tally.columnar.ColumnarFixtures.ALL_TYPES;
import static dev.tally.columnar.ColumnarFixtures.findDifferences;
import static dev.tally.columnar.ColumnarFixtures.queryDuckDb;
import static dev.tally.columnar.ColumnarFixtures.runJob;
import static dev.tally.columnar.ColumnarFixtures.writeParquet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tally.DataException;
import dev.tally.Engine;
import dev.tally.Job;
import dev.tally.Output;
import dev.tally.Settings;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ParquetInputTest {
    private static final String SORTED = """
            select i as id, i / 4 as ratio, (i * 0.01)::decimal(30, 2) as price, date '2020-01-01' + (i // 100)::int as day,
                timestamp '2020-01-01' + to_minutes(i) as time, 'key' || (10000 + i) as name from range(6144) t(i)""";

    @TempDir
    Path directory;

    private Job.Builder readQuery(String query) throws Exception {
        return Job.builder().input(writeParquet(directory.resolve("in.bin"), query, ""));
    }

    @ParameterizedTest
    @ValueSource(strings = {"uncompressed", "snappy", "gzip", "zstd", "brotli", "lz4_raw", "zstd, parquet_version v2"})
    void everyTypeHasDuckDbValues(String codec) throws Exception {
        Path file = writeParquet(directory.resolve("in.parquet"), ALL_TYPES, ", compression " + codec);
        Path csv = directory.resolve("out.csv");
        Engine.local(Settings.defaults().withThreads(3).withChunkSize(1024))
                .run(Job.builder().input(file).build(), Output.path(csv));
        String types = queryDuckDb("select list(column_type)::json::text from (describe from '" + file + "')")
                .getFirst()
                .replace('"', '\'');
        assertThat(findDifferences("'" + file + "'", "read_csv('" + csv + "', types = " + types + ")"))
                .isEmpty();
        assertThat(runJob(Job.builder().input(file).select("id"))).isEqualTo(queryDuckDb("from range(5000)"));
    }

    @Test
    void valuesPrintByTheirTypes() throws Exception {
        assertThat(runJob(readQuery("""
                select 0.1::float, 0.1::double + 0.2::double, 1e21::double, 'nan'::double, 1.50::decimal(4, 2), '\\xFF\\x00'::blob, 'ab'::blob,
                    timestamp '1969-12-31 23:59:59.25', interval '14 months 3 days 1.5 seconds', time '24:00:00'""")))
                .containsExactly(
                        "0.1|0.30000000000000004|1000000000000000000000||1.50|FF00|ab|1969-12-31T23:59:59.25|P14M3DT1.5S|24:00:00");
    }

    @Test
    void structsAreFlattenedAndListsAndMapsAreJson() throws Exception {
        String query = """
                select case when i % 5 > 0 then {'a': i, 'b': {'c': 'x' || i, 'd': range(i % 3)}} end as s,
                    case when i % 4 > 0 then [{'k': 'q"' || i, 'v': [i, null]}, null] end as l,
                    map([i, -1], [[true], []]) as m from range(40000) t(i)""";
        assertThat(runJob(readQuery(query).select("\"s.a\", \"s.b.c\", \"s.b.d\", l, m")))
                .isEqualTo(
                        queryDuckDb("select s.a, s.b.c, to_json(s.b.d)::text, to_json(l)::text, to_json(m)::text from ("
                                + query + ")"));
    }

    @Test
    void groupsByDictionaryColumnMatchDuckDb() throws Exception {
        assertThat(runJob(readQuery(ALL_TYPES)
                        .where("label != 'b' and day >= '1970-01-01'")
                        .by("label, bool")
                        .agg("count(*), sum(int32), max(name)")))
                .isEqualTo(queryDuckDb("select label, bool, count(*), sum(int32), max(name) from (" + ALL_TYPES
                        + ") where label != 'b' and day >= '1970-01-01' group by all order by all"));
    }

    /// Each row group has other dictionaries, and `wide` has too many values to be cached.
    @ParameterizedTest
    @ValueSource(
            strings = {"upper(word), small", "month(day), word, small % 3", "wide % 7, ratio", "word, wide", "ratio * 2"
            })
    void cachedExpressionsAndKeysMatchDuckDb(String keys) throws Exception {
        String query = """
                select nullif('w' || (i * i % 23 + i // 2048), 'w9') as word, nullif(i % 11, 4)::int as small, i % 1500 as wide,
                    date '2020-01-01' + (i * 7 % 90)::int as day, nullif(i % 9, 2) / 8 + 0.0625 as ratio from range(20000) t(i)""";
        String condition = "(small > 1 or small is null) and word not like '%3'";
        assertThat(runJob(readQuery(query).where(condition).by(keys).agg("count(*), sum(small * small), count(ratio)")))
                .containsExactlyInAnyOrderElementsOf(
                        queryDuckDb("select " + keys + ", count(*), sum(small * small), count(ratio) from (" + query
                                + ") where " + condition + " group by all"));
    }

    /// The first rows have more groups than a partial aggregation's table, and the later rows have other groups.
    @ParameterizedTest
    @ValueSource(strings = {"a, b", "c"})
    void dictionaryKeysMatchDuckDbAcrossFlushesAndBadRows(String keys) throws Exception {
        String query = """
                select i // 50000 * 200 + i // 2 % 199 as a, 'b' || (i // 2 % 101) as b,
                i // 2048 * 400 + i % 400 as c,
                if(i % 1001 = 0, 'oops', '2') as x from range(100000) t(i)""";
        Job job =
                readQuery(query).skipBadRows().by(keys).agg("count(*), sum(x)").build();
        List<String> rows = new ArrayList<>();
        Engine.local(Settings.defaults().withThreads(1))
                .run(job, Output.rows(row -> rows.add(String.join("|", row.cells()))));
        assertThat(rows)
                .isEqualTo(queryDuckDb("select " + keys + ", count(*), sum(x::int) from (" + query
                        + ") where x = '2' group by all order by all"));
    }

    /// The sums of the first batches fit in 62 bits, and later ones do not.
    @ParameterizedTest
    @ValueSource(longs = {(1L << 48) - 1, -(1L << 48), (1L << 51) - 1, (1L << 61) - 1})
    void sumThatOutgrowsAWordMatchesDuckDb(long value) throws Exception {
        String query = "select i // 60000 as k, " + value + "::bigint as x from range(100000) t(i)";
        assertThat(runJob(readQuery(query).by("k").agg("sum(x)")))
                .isEqualTo(queryDuckDb("select k, sum(x) from (" + query + ") group by all order by all"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ", parquet_version v2"})
    void selectiveFilterSkipsToTheRightValuesOfOtherColumns(String options) throws Exception {
        Job.Builder job = Job.builder().input(writeParquet(directory.resolve("in.parquet"), ALL_TYPES, options));
        List<String> allRows = runJob(job);
        assertThat(runJob(job.where("id + 0 in (1, 1900, 4999)")))
                .containsExactly(allRows.get(1), allRows.get(1900), allRows.get(4999));
    }

    @Test
    void invalidDictionaryEntryFailsExactlyTheRowsThatUseIt() throws Exception {
        String query = "select i % 4 as k, ['1', '2', 'oops', null][i % 4 + 1] as x from range(5000) t(i)";
        assertThat(runJob(readQuery(query).where("k != 2").agg("sum(x)"))).containsExactly("3750");
        assertThat(runJob(readQuery(query).skipBadRows().agg("count(*), sum(x)")))
                .containsExactly("3750|3750");
    }

    @Test
    void corruptByteGivesAResultOrOneLine() throws Exception {
        Path file = writeParquet(
                directory.resolve("in.parquet"), "from (" + ALL_TYPES + ") limit 60", ", compression uncompressed");
        byte[] original = Files.readAllBytes(file);
        Random random = new Random(1);
        for (int round = 0; round < 300; round++) {
            byte[] bytes = original.clone();
            bytes[4 + random.nextInt(bytes.length - 12)] ^= (byte) (1 << random.nextInt(8));
            Files.write(file, bytes);
            try {
                assertThat(runJob(Job.builder().input(file))).hasSizeLessThanOrEqualTo(60);
            } catch (DataException e) {
                assertThat(e).hasMessageContaining("in.parquet").hasMessageNotContaining("\n");
            }
        }
    }

    @Test
    void filesMayDifferInColumnOrderAndWidth() throws Exception {
        writeParquet(directory.resolve("a.parquet"), "select 1::tinyint n, 1.5::decimal(2, 1) d, 7 mixed", "");
        writeParquet(
                directory.resolve("b.parquet"),
                "select 'x' mixed, 1.500::decimal(20, 3) d, 5000000000 n, true added",
                "");
        assertThat(runJob(Job.builder().input(directory).select("n, d, mixed, added")))
                .containsExactly("1|1.500|7|", "5000000000|1.500|x|true");
        Files.writeString(directory.resolve("c.csv"), "d,n\n2,10\n");
        assertThat(runJob(Job.builder().input(directory).agg("sum(n), sum(d)"))).containsExactly("5000000011|5");
    }

    @Test
    void typedKeyJoinsTextByValue() throws Exception {
        Path names = Files.writeString(directory.resolve("names.csv"), "id,who\n002,ann\n5000,bo\n");
        assertThat(runJob(readQuery(SORTED).join(names.toString()).on("id").select("who, price")))
                .containsExactly("ann|0.02", "bo|50.00");
    }

    @Test
    void invalidStringAfterAJoinIsABadRow() throws Exception {
        Path names = Files.writeString(directory.resolve("names.csv"), "id,who\n1,ann\n2,bo\n3,cy\n");
        Job.Builder job = readQuery(
                        "select * from (values (1, '5', '2015-05-03'), (2, '12,5O', '2015-05-04'), (3, '7', 'soon')) t(id, amount, day)")
                .join(names.toString())
                .on("id")
                .by("who, month(day)")
                .agg("sum(amount)");
        assertThatExceptionOfType(DataException.class)
                .isThrownBy(() -> runJob(job))
                .withMessageContaining("in.bin:2");
        assertThat(runJob(job.skipBadRows())).containsExactly("ann|5|5");
    }

    @Test
    void infinityPassesThroughAndIsNotANumber() throws Exception {
        Job.Builder job = readQuery("select unnest([1.5::double, '-inf'::double]) as x");
        assertThat(runJob(job)).containsExactly("1.5", "-Infinity");
        assertThatExceptionOfType(DataException.class)
                .isThrownBy(() -> runJob(job.agg("sum(x)")))
                .withMessageContaining("in.bin:2");
    }

    @Test
    void columnWithInfinityIsCopiedWithItsType() throws Exception {
        String query = "select x::double as d, x::float as f from unnest([%s]) t(x)";
        Path table = Files.createDirectory(directory.resolve("table"));
        writeParquet(table.resolve("a.parquet"), query.formatted("'0.1', null, '1e30'"), "");
        writeParquet(table.resolve("b.parquet"), query.formatted("'inf', '-inf', '0.1'"), "");
        Path copy = directory.resolve("copy.parquet");
        for (Job.Builder job : List.of(Job.builder(), Job.builder().by("d").agg("first(f) as f"))) {
            Files.deleteIfExists(copy);
            Engine.local().run(job.input(table).build(), Output.path(copy.toString()));
            String summary = "select distinct typeof(d), typeof(f), d, f from '%s' order by d";
            assertThat(ColumnarFixtures.queryDuckDb(summary.formatted(copy)))
                    .isEqualTo(ColumnarFixtures.queryDuckDb(summary.formatted(table + "/*.parquet")));
        }
    }

    @Test
    void timeZoneConvertsOnlyInstants() throws Exception {
        assertThat(runJob(readQuery("select timestamptz '2020-01-01 20:00:00+00' a, timestamp '2020-01-01 20:00:00' b")
                        .timeZone("Asia/Shanghai")
                        .select("hour(a), hour(b), a + interval 1 hour")))
                .containsExactly("4|20|2020-01-02T05:00:00+08:00");
    }

    @Test
    void badRowIsReportedWithItsRowNumber() throws Exception {
        Path rejects = directory.resolve("rejects.tsv");
        Job.Builder job = readQuery("select if(i = 4500, 'oops', '1') as x from range(5000) t(i)")
                .agg("sum(x)");
        assertThatExceptionOfType(DataException.class)
                .isThrownBy(() -> runJob(job))
                .withMessageContaining("in.bin:4501");
        assertThat(runJob(job.rejects(rejects.toString()))).containsExactly("4999");
        assertThat(rejects).content().contains("\t4501\t").endsWith("\toops\n");
    }

    /// Overwrites the pages of `rowGroup`, so that only a job that skips it can succeed.
    private static void corruptRowGroup(Path file, int rowGroup) throws Exception {
        byte[] bytes = Files.readAllBytes(file);
        for (String offset : queryDuckDb(
                "select data_page_offset from parquet_metadata('" + file + "') where row_group_id = " + rowGroup)) {
            Arrays.fill(bytes, Integer.parseInt(offset), Integer.parseInt(offset) + 12, (byte) 0xFF);
        }
        Files.write(file, bytes);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            id < 2048                             | 2048
            4096 <= id                            | 2048
            id in (2047, 4096) or id = -1         | 2
            ratio between 0 and 511.75            | 2048
            price > 40.95                         | 2048
            day = '2020-01-20'                    | 100
            day >= '2020-03'                      | 144
            time = '2020-01-01'                   | 1440
            name = 'key14096'                     | 1
            """)
    void statisticsSkipExcludedRowGroups(String condition, String expectedCount) throws Exception {
        Job.Builder job = readQuery(SORTED).agg("count(*)");
        corruptRowGroup(directory.resolve("in.bin"), 1);
        assertThat(runJob(job.where(condition))).containsExactly(expectedCount);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id <= 2048",
                "id >= 4095",
                "id = 2048",
                "id != 7",
                "day <= '2020-01-21'",
                "name = 'key14095'",
                "not id < 3000"
            })
    void rowGroupThatMayMatchIsRead(String condition) throws Exception {
        assertThat(runJob(readQuery(SORTED).where(condition).agg("count(*)")))
                .isEqualTo(queryDuckDb("select count(*) from (" + SORTED + ") where " + condition));
    }

    @ParameterizedTest
    @CsvSource({"id desc, true", "id, id % 2 = 1", "time desc, name != 'x'", "'day desc, id', true"})
    void topRowsAreFoundWithoutTheOtherRowGroups(String order, String condition) throws Exception {
        Job job = readQuery(SORTED)
                .where(condition)
                .sort(order)
                .top(3)
                .select("id")
                .build();
        corruptRowGroup(directory.resolve("in.bin"), 1);
        List<String> ids = new ArrayList<>();
        Engine.local(Settings.defaults().withThreads(1)).run(job, Output.rows(row -> ids.addAll(row.cells())));
        assertThat(ids)
                .isEqualTo(queryDuckDb(
                        "select id from (%s) where %s order by %s limit 3".formatted(SORTED, condition, order)));
    }

    /// The greatest value is in the last row group, and ties and missing values are in all of them.
    @ParameterizedTest
    @CsvSource({"x desc, 1, true", "x desc, 40, true", "x, 40, true", "x desc, 7000, true", "x desc, 40, id < 3000"})
    void topRowsKeepTheInputOrderOfTies(String order, int limit, String condition) throws Exception {
        String query = "select i as id, if(i % 3 = 0, null, i % 500 + i // 8999 * 900) as x from range(9001) t(i)";
        assertThat(runJob(readQuery(query).where(condition).sort(order).top(limit)))
                .isEqualTo(queryDuckDb(
                        "from (%s) where %s order by %s, id limit %d".formatted(query, condition, order, limit)));
    }

    @Test
    void badRowOutsideTheTopRowsIsReported() throws Exception {
        Job.Builder job = readQuery("select i as id, if(i = 5, 'five', '1') as x from range(9000) t(i)");
        assertThatThrownBy(() -> runJob(job.where("x > 0").sort("id desc").top(1)))
                .hasMessageContaining("five");
    }

    @Test
    void excludedPartitionIsNotDecoded() throws Exception {
        Path table = writeParquet(
                directory.resolve("t"),
                "select i, ['a b', 'c', null][i % 3 + 1] as p from range(9) t(i)",
                ", partition_by p");
        assertThat(runJob(Job.builder().input(table).where("p = 'a b'").select("i, p")))
                .containsExactly("0|a b", "3|a b", "6|a b");
        corruptRowGroup(table.resolve("p=c/data_0.parquet"), 0);
        assertThat(runJob(Job.builder()
                        .input(table)
                        .where("p is null or upper(p) = 'A B'")
                        .agg("sum(i)")))
                .containsExactly("24");
    }

    @Test
    void corruptPageFailsOnlyJobsThatReadIt() throws Exception {
        Path file = writeParquet(directory.resolve("in.parquet"), SORTED, "");
        corruptRowGroup(file, 1);
        assertThat(runJob(Job.builder().input(file).agg("count(*)"))).containsExactly("6144");
        assertFails(Job.builder().input(file).skipBadRows(), "is a corrupt Parquet file");
    }

    @Test
    void truncatedEncryptedOrPipedFileIsRefused() throws Exception {
        byte[] bytes = Files.readAllBytes(writeParquet(directory.resolve("in.parquet"), SORTED, ""));
        assertFails(Job.builder().input("pipe", new ByteArrayInputStream(bytes)), "in a pipe");
        assertFails(
                Job.builder().input(Files.write(directory.resolve("cut"), Arrays.copyOf(bytes, bytes.length / 2))),
                "truncated");
        bytes[3] = 'E';
        bytes[bytes.length - 1] = 'E';
        assertFails(Job.builder().input(Files.write(directory.resolve("secret"), bytes)), "is encrypted");
    }

    @Test
    void pageWithWrongChecksumIsAnError() throws Exception {
        // DuckDB writes no checksums. A short text is stored as it is, even in a zstd page.
        Path file = directory.resolve("checked.parquet");
        Engine.local().run(readQuery("select 'needle' as x").build(), Output.path(file));
        String content = Files.readString(file, StandardCharsets.ISO_8859_1);
        Files.writeString(file, content.replaceFirst("needle", "noodle"), StandardCharsets.ISO_8859_1);
        assertFails(Job.builder().input(file), "fails its checksum");
    }

    @Test
    void textThatStartsLikeAColumnarFileIsText() throws Exception {
        assertThat(runJob(Job.builder()
                        .input(Files.writeString(directory.resolve("a"), "PAR1,n\nx,1\n2,PAR1"))
                        .header(true)))
                .hasSize(2);
        assertThat(runJob(Job.builder()
                        .input(Files.writeString(directory.resolve("b"), "ORCID,n\n1,ORC\n"))
                        .header(true)))
                .hasSize(1);
    }

    private void assertFails(Job.Builder job, String expectedCause) {
        Path output = directory.resolve("out.csv");
        assertThatExceptionOfType(DataException.class)
                .isThrownBy(() -> Engine.local().run(job.build(), Output.path(output)))
                .withMessageContaining(expectedCause)
                .withMessageNotContaining("\n");
        assertThat(output).doesNotExist();
    }
}
