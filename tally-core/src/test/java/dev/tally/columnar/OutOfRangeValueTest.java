package dev.tally.columnar;

import static dev.tally.columnar.ColumnarFixtures.queryDuckDb;
import static dev.tally.columnar.ColumnarFixtures.writeParquet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.tally.DataException;
import dev.tally.Engine;
import dev.tally.Job;
import dev.tally.Output;
import dev.tally.Result;
import dev.tally.Settings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// A stored value that no vector can hold is a bad row, also where a step reads its column late or not at all.
class OutOfRangeValueTest {
    private static final String TABLE = """
            select i as id, i % 10 as kind,
                case i when 5 then date 'infinity' when 4100 then date '10000-01-01' when 8999 then date '-infinity'
                    else date '2000-01-01' + i::int end as day
            from range(9000) t(i)""";

    @TempDir
    Path directory;

    private Job.Builder readTable() throws Exception {
        return Job.builder().input(writeParquet(directory.resolve("in.parquet"), TABLE, ""));
    }

    /// @param query over `t`, which has only the valid rows
    private static void assertSkipsBadRows(Job.Builder job, String query) throws Exception {
        List<String> expected =
                queryDuckDb("with t as (from (" + TABLE + ") where id not in (5, 4100, 8999)) " + query);
        for (int threadCount : new int[] {1, 4}) {
            List<String> lines = new ArrayList<>();
            Result result = Engine.local(Settings.defaults().withThreads(threadCount))
                    .run(job.skipBadRows().build(), Output.rows(row -> lines.add(String.join("|", row.cells()))));
            assertThat(lines).isEqualTo(expected);
            assertThat(result.rowsSkipped()).isEqualTo(3);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"id desc", "id", "day desc", "kind desc, id desc"})
    void topRowsSkipBadRows(String order) throws Exception {
        assertSkipsBadRows(readTable().sort(order).top(7), "from t order by " + order + " limit 7");
    }

    @Test
    void lastRowOfEachKeySkipsBadRows() throws Exception {
        assertSkipsBadRows(
                readTable().qualify("row_number() over (partition by kind order by id desc) = 1"),
                "from t qualify row_number() over (partition by kind order by id desc) = 1 order by id");
    }

    @Test
    void firstRowOfEachKeySkipsBadRows() throws Exception {
        assertSkipsBadRows(
                readTable().qualify("row_number() over (partition by kind) = 1"),
                "from t qualify row_number() over (partition by kind order by id) = 1 order by id");
    }

    @Test
    void joinSkipsBadRows() throws Exception {
        Path kinds = Files.writeString(directory.resolve("kinds.csv"), "kind,name\n5,five\n9,nine\n");
        assertSkipsBadRows(
                readTable().join(kinds.toString()).on("kind").select("id, day, name"),
                "select id, day, if(kind = 5, 'five', 'nine') from t where kind in (5, 9) order by id");
    }

    @Test
    void semiJoinCountsTheBadRowsThatItDrops() throws Exception {
        Path kinds = Files.writeString(directory.resolve("kinds.csv"), "kind\n5\n9\n");
        assertSkipsBadRows(
                readTable().semiJoin(kinds.toString()).on("kind"), "from t where kind in (5, 9) order by id");
    }

    @Test
    void oversizedStringFailsAJobThatSkipsBadRows() throws Exception {
        Path file = writeParquet(directory.resolve("in.parquet"), "select 1 as id, repeat('x', 17000000) as body", "");
        Job job = Job.builder().input(file).skipBadRows().sort("id").top(1).build();
        assertThatExceptionOfType(DataException.class)
                .isThrownBy(() -> Engine.local().run(job, Output.rows(_ -> {})))
                .withMessageContaining("is longer than the limit");
    }
}
