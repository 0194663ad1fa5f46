package dev.tally.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.Engine;
import dev.tally.Input;
import dev.tally.Job;
import dev.tally.JoinType;
import dev.tally.Output;
import dev.tally.Settings;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Compares joins, windows and report steps with DuckDB, in ample memory and in so little that
/// everything spills.
class ReportStepsTest {
    static final List<Settings> SETTINGS = List.of(
            Settings.defaults().withMemory(64 << 20).withThreads(2),
            // Here `l` counts as large, and `r` still fits a hash table.
            Settings.defaults().withMemory(2 << 20).withThreads(2).withChunkSize(4000),
            Settings.defaults().withMemory(32 << 10).withThreads(3).withChunkSize(2000));

    @TempDir
    static Path directory;

    private static Connection duckDb;

    /// Key 0 is in a third of the left rows and in many right rows. Each table has nulls, and keys that the
    /// other lacks.
    @BeforeAll
    static void createTables() throws IOException, SQLException {
        Random random = new Random(7);
        StringBuilder left = new StringBuilder("id,k,g,v\n");
        for (int id = 0; id < 2500; id++) {
            String key = id % 3 == 0 ? "0" : id % 41 == 0 ? "" : Integer.toString(random.nextInt(400));
            String value = id % 17 == 0
                    ? ""
                    : BigDecimal.valueOf(random.nextInt(-500, 500), 1).toPlainString();
            left.append(id + "," + key + "," + (id % 2 == 0 ? "big" : "g" + random.nextInt(30)) + "," + value + "\n");
        }
        StringBuilder right = new StringBuilder("rid,k,w\n");
        for (int id = 0; id < 700; id++) {
            String key = id % 12 == 0 ? "0" : id % 53 == 0 ? "" : Integer.toString(random.nextInt(200, 600));
            right.append(id + "," + key + "," + random.nextInt(5) + "\n");
        }
        Files.writeString(directory.resolve("l.csv"), left);
        Files.writeString(directory.resolve("r.csv"), right);
        duckDb = DriverManager.getConnection("jdbc:duckdb:");
        try (Statement statement = duckDb.createStatement()) {
            statement.execute("create table l as from read_csv('" + getPath("l") + "', types = {'v': 'decimal(9,1)'})");
            statement.execute("create table r as from read_csv('" + getPath("r") + "')");
        }
    }

    @AfterAll
    static void closeDuckDb() throws SQLException {
        duckDb.close();
    }

    private static String getPath(String table) {
        return directory.resolve(table + ".csv").toString();
    }

    private static Job.Builder read(String table) {
        return Job.builder().input(getPath(table));
    }

    private static String normalize(String value) {
        return value == null
                ? ""
                : value.matches("-?[\\d.]+(E-?\\d+)?")
                        ? new BigDecimal(value)
                                .setScale(9, RoundingMode.HALF_EVEN)
                                .toPlainString()
                        : value;
    }

    private static List<List<String>> query(String sql) throws SQLException {
        List<List<String>> rows = new ArrayList<>();
        try (Statement statement = duckDb.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            while (result.next()) {
                rows.add(new ArrayList<>());
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    rows.getLast().add(normalize(result.getString(column)));
                }
            }
        }
        return rows;
    }

    /// Returns the notices, which must not depend on the settings either.
    private static List<String> assertAgrees(Job.Builder job, String sql) throws SQLException {
        List<List<String>> expected = query(sql);
        assertThat(expected).isNotEmpty();
        return assertRows(job, expected, sql);
    }

    private static List<String> assertRows(Job.Builder job, List<List<String>> expected, String sql) {
        Set<List<String>> notices = new HashSet<>();
        for (Settings settings : SETTINGS) {
            List<List<String>> rows = new ArrayList<>();
            notices.add(Engine.local(settings)
                    .run(
                            job.build(),
                            Output.rows(row -> rows.add(row.cells().stream()
                                    .map(ReportStepsTest::normalize)
                                    .toList())))
                    .notices());
            assertThat(rows).as("with %d bytes: %s", settings.memory(), sql).isEqualTo(expected);
        }
        assertThat(notices).hasSize(1);
        return notices.iterator().next();
    }

    @ParameterizedTest
    @EnumSource(JoinType.class)
    void joinKeepsTheOrderOfBothInputs(JoinType type) throws SQLException {
        String columns = type.addsColumns() ? "id, k, w, rid" : "id, k";
        assertAgrees(
                read("l").join(type, new Input.PathInput(getPath("r"))).on("k").select(columns),
                "select " + columns + " from l " + type + " join r using (k) order by id"
                        + (type.addsColumns() ? ", rid" : ""));
    }

    @ParameterizedTest
    @EnumSource(names = {"INNER", "LEFT", "FULL"})
    void filtersOnEitherSideApplyAfterTheJoin(JoinType type) throws SQLException {
        String condition = "coalesce(v, 1) > 0 and coalesce(w, 9) > 1 and coalesce(id + rid, 1) % 7 != 0";
        assertAgrees(
                read("l")
                        .join(type, new Input.PathInput(getPath("r")))
                        .on("l.k = r.k")
                        .where(condition)
                        .by("g")
                        .agg("count(*), sum(v * w), last(rid)"),
                "select g, count(*), sum(v * w), last(rid order by id, rid) from l " + type
                        + " join r on l.k = r.k where " + condition + " group by g order by g");
    }

    @Test
    void innerJoinCountsDroppedAndMultipliedRowsThatWhereDoesNotExclude() throws SQLException {
        List<String> notices = assertAgrees(
                read("l").join(getPath("r")).on("k").where("id < 900 and w > 2").agg("count(*)"),
                "select count(*) from l join r using (k) where id < 900 and w > 2");
        int dropped = query("from l anti join r using (k) where id < 900").size();
        int multiplied = query(
                        "select id from l join r using (k) where id < 900 and w > 2 group by id having count(*) > 1")
                .size();
        assertThat(notices)
                .satisfiesExactly(
                        notice -> assertThat(notice).contains("dropped " + dropped + " rows"),
                        notice -> assertThat(notice).contains("multiplied " + multiplied + " rows"));
    }

    @Test
    void innerJoinOfASmallInputToALargeOneHasTheSameRowsAndCounts() throws SQLException {
        List<String> notices = assertAgrees(
                read("r").join(getPath("l")).on("k").where("v > 40").select("rid, id, v"),
                "select rid, id, v from r join l using (k) where v > 40 order by rid, id");
        int dropped = query("from r anti join l using (k)").size();
        int multiplied = query("select rid from r join l using (k) where v > 40 group by rid having count(*) > 1")
                .size();
        assertThat(notices)
                .anyMatch(notice -> notice.contains("dropped " + dropped + " rows"))
                .anyMatch(notice -> notice.contains("multiplied " + multiplied + " rows"));
    }

    @ParameterizedTest
    @EnumSource(JoinType.class)
    void joinOfASmallInputToALargeOneKeepsTheOrderOfBoth(JoinType type) throws SQLException {
        String columns = type.addsColumns() ? "rid, k, id, v" : "rid, k";
        for (String condition : List.of("true", "id < 0")) {
            String sql = "select " + columns + " from r " + type + " join (from l where " + condition
                    + ") using (k) order by rid" + (type.addsColumns() ? ", id" : "");
            var _ = assertRows(
                    read("r")
                            .join(
                                    type,
                                    new Input.Nested(read("l")
                                            .where(condition)
                                            .sort("id")
                                            .build()))
                            .on("k")
                            .select(columns),
                    query(sql),
                    sql);
        }
    }

    /// With the least memory, the left rows are grouped before the join, unless a missing `v` causes a warning.
    @ParameterizedTest
    @EnumSource(JoinType.class)
    void aggregationOfLeftColumnsHasTheSameRowsAndCountsInEveryPlan(JoinType type) throws SQLException {
        String keys = type.addsColumns() ? "id % 2, w" : "id % 2";
        for (String aggregates : List.of("count(*), sum(id), avg(id), max(id + 1)", "sum(v)")) {
            assertAgrees(
                    read("l")
                            .join(type, new Input.PathInput(getPath("r")))
                            .on("k")
                            .where("coalesce(id, 9) > 5")
                            .by(keys)
                            .agg(aggregates),
                    "select " + keys + ", " + aggregates + " from l " + type
                            + " join r using (k) where coalesce(id, 9) > 5 group by all order by all");
        }
    }

    @Test
    void invalidValueThatAJoinDropsDoesNotFailAnAggregation() throws IOException {
        Path file = Files.writeString(
                directory.resolve("dropped.csv"), "k,amount\n" + "0,1\n7,1\n".repeat(4000) + "7,unused\n");
        assertThat(assertRows(
                        Job.builder().input(file).semiJoin(getPath("r")).on("k").agg("sum(amount)"),
                        List.of(List.of(normalize("4000"))),
                        "sum"))
                .isEmpty();
    }

    static IntStream listSeeds() {
        return IntStream.range(0, Integer.getInteger("tally.reportSeeds", 40));
    }

    @ParameterizedTest
    @MethodSource("listSeeds")
    void randomReportAgrees(int seed) throws SQLException {
        RandomReport report = new RandomReport(seed, getPath("l"), getPath("r"));
        var _ = assertRows(report.getJob(), query(report.getSql()), report.getSql());
    }

    @Test
    void nestedJobsJoinByValueOnSeveralKeys() throws SQLException {
        Job counts = read("r")
                .by("number(k) as key, w")
                .agg("count(*) as n, 'yes' as found")
                .build();
        assertAgrees(
                Job.builder()
                        .input(read("l").sort("v desc").top(900).build())
                        .leftJoin(counts)
                        .on("k = key, id % 5 = w")
                        .select("id, n, found"),
                "select id, n, found from (from l order by v desc, id limit 900) left join (select k as key, w, count(*) as n, 'yes' as found from r group by all) on k = key and id % 5 = w order by v desc, id");
    }

    @Test
    void severalInputsAreMatchedByColumnName() throws SQLException {
        assertAgrees(
                Job.builder()
                        .input(read("r").by("w as k").agg("sum(rid) as id").build())
                        .input(getPath("l"))
                        .select("k, id, g"),
                "select k, id, g from (select 0 as s, w as k, sum(rid) as id, w as o from r group by w union all by name select 1 as s, k, id, g, id as o from l) order by s, o");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "partition by g", "partition by k, g"})
    void rankingAndOffsetFunctionsAgree(String partition) throws SQLException {
        String peers = String.join(
                " over (" + partition + " order by v desc), ",
                "rank()",
                "dense_rank()",
                "percent_rank()",
                "sum(v)",
                "count(v)",
                "max(k)",
                "id");
        String rows = String.join(
                " over (" + partition + " order by v@), ",
                "row_number()",
                "ntile(7)",
                "ntile(3000)",
                "lag(v)",
                "lead(g, 2, 'none')",
                "lag(v, 1000, -1)",
                "first_value(id)",
                "id");
        String total = "avg(v) over (" + partition + ")";
        assertAgrees(
                read("l").select(peers).select(rows.replace("@", "")).select(total),
                "select " + peers + ", " + rows.replace("@", ", id") + ", " + total + " from l order by id");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "unbounded preceding and current row",
                "2 preceding and 1 following",
                "1000 preceding and 3 preceding",
                "5 following and 950 following",
                "current row and unbounded following",
                "unbounded preceding and unbounded following"
            })
    void framesAgree(String frame) throws SQLException {
        String functions = String.join(
                " over (partition by g = 'big' order by id rows between " + frame + "), ",
                "sum(v)",
                "count(*)",
                "min(v)",
                "max(v + id)",
                "min(g)",
                "first_value(v)",
                "last_value(k)",
                "id");
        assertAgrees(read("l").select(functions), "select " + functions + " from l order by id");
    }

    /// The rows arrive in the order of `id` and of `floor(id / 9)`, which has ties, but leave that of `id % 2000` late.
    @ParameterizedTest
    @ValueSource(
            strings = {
                "partition by g order by id",
                "partition by k, g order by floor(id / 9)",
                "order by id",
                "partition by g order by id % 2000",
                "partition by k"
            })
    void framesThatEndAtTheCurrentRowAgreeInAnyInputOrder(String window) throws SQLException {
        String tieBreak = window.contains("order") ? ", id" : " order by id";
        List<String> selections = List.of(
                "sum(v) over (#), count(v) over (#), min(v) over (#), rank() over (#), dense_rank() over (#)",
                "row_number() over (#@), lag(v) over (#@), lag(lpad('', (id % 30)::int, 'x') || g, 3, 'none') over (#@), first_value(g || id) over (#@), avg(v) over (#@ rows between 6 preceding and current row), max(g) over (#@ rows between unbounded preceding and current row)",
                "sum(v * 10000000000000000) over (#@ rows between unbounded preceding and current row), lag(id) over (order by id)");
        for (String selection : selections) {
            String columns = "id, " + selection.replace("#", window);
            assertAgrees(
                    read("l").select(columns.replace("@", "")),
                    "select " + columns.replace("@", tieBreak) + " from l order by id");
        }
    }

    /// With the least memory, the table is grouped and joined to itself, unless a missing `v` causes a warning.
    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "partition by g",
                "partition by nullif(id % 5, 0), g = 'big'",
                "partition by nullif(g, 'big')",
                "partition by k"
            })
    void aggregatesOfWholePartitionsAgreeInEveryPlan(String partition) throws SQLException {
        for (String selection : List.of(
                "count(*) over (#), sum(id) over (#), max(id + 1) over (#), min(g) over (#), id / avg(id + 1) over (#)",
                "sum(v) over (#), id + 2 * sum(id) over (#) - count(*) over (#) * 3")) {
            String columns = "id, k, " + selection.replace("#", partition);
            assertAgrees(
                    read("l").where("id > 9").select(columns),
                    "select " + columns + " from l where id > 9 order by id");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "partition by g", "partition by k", "partition by k, g"})
    void limitOnARankKeepsTheSameRowsAndRanks(String partition) throws SQLException {
        for (String function : List.of("rank() over (#)", "row_number() over (#@)", "dense_rank() over (#)")) {
            for (String limit : List.of("= 1", "<= 3", "< 4", "> 2")) {
                String window = function.replace("#", partition + " order by floor(v / 10) desc");
                String call = window.replace("@", "");
                assertAgrees(
                        read("l").select("id, " + call).qualify(call + limit),
                        "select id, " + window.replace("@", ", id") + " as n from l qualify n " + limit
                                + " order by id");
            }
        }
    }

    @Test
    void qualifyFiltersGroupsByAWindow() throws SQLException {
        String condition = "rank() over (partition by g order by sum(v) desc) <= 2";
        assertAgrees(
                read("l").by("g, k").agg("sum(v)").qualify(condition),
                "select g, k, sum(v) from l group by g, k qualify " + condition + " order by g, k");
    }

    @Test
    void distinctKeepsTheEarliestRow() throws SQLException {
        assertAgrees(
                read("l").select("g, id % 4 as m").distinct(),
                "select g, id % 4 as m from l group by all order by min(id)");
    }

    @Test
    void pivotSortsGroupsByTheirTotals() throws SQLException {
        String cells = IntStream.range(0, 5)
                .mapToObj(w -> "sum(rid) filter (w = " + w + "), median(rid) filter (w = " + w + ")")
                .collect(Collectors.joining(", "));
        assertAgrees(
                read("r")
                        .by("k")
                        .pivot("w")
                        .agg("sum(rid) as total, median(rid)")
                        .having("count(*) > 1")
                        .sort("total desc"),
                "select k, " + cells + " from r group by k having count(*) > 1 order by sum(rid) desc, k");
    }

    @Test
    void subtotalsOrderSiblingsAtEachLevel() throws SQLException {
        assertAgrees(
                read("l")
                        .by("g, k")
                        .agg("count(*) as n, median(v)")
                        .subtotals()
                        .having("n > 1")
                        .sort("n desc"),
                """
select if(grouping(g) = 1, 'Total', g), if(grouping(g, k) = 1, 'Total', k::text), count(*), median(v::double) from l
group by rollup (g, k) having count(*) > 1 or grouping(k) = 1
order by grouping(g), max(count(*)) over (partition by g) desc, g, grouping(k), count(*) desc, k""");
    }
}
