package dev.tally.oracle;

import static dev.tally.oracle.ReportStepsTest.SETTINGS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tally.BadRowException;
import dev.tally.Engine;
import dev.tally.Job;
import dev.tally.Output;
import dev.tally.Result;
import dev.tally.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Bad rows under joins and windows, in the plan that each memory budget gets.
class ReportBadRowsTest {
    @TempDir
    Path directory;

    @Test
    void aggregateOfWholePartitionsCountsEachRowOnceAndOmitsSkippedRows() throws IOException {
        Path file =
                Files.writeString(directory.resolve("late.csv"), "k,amount\n" + "0,1\n7,1\n".repeat(4000) + "7,oops\n");
        for (Settings settings : SETTINGS) {
            Job.Builder job = Job.builder().input(file).select("count(*) over (partition by k)");
            assertThat(Engine.local(settings)
                            .run(job.build(), Output.rows(_ -> {}))
                            .rowsRead())
                    .isEqualTo(8001);
            Set<List<String>> rows = new HashSet<>();
            var _ = Engine.local(settings)
                    .run(job.select("amount + 1").skipBadRows().build(), Output.rows(row -> rows.add(row.cells())));
            assertThat(rows).containsExactly(List.of("4000", "2"));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            sqrt(x)                      | left.csv  | 3
            sqrt(y)                      | right.csv | 4
            sqrt(abs(x)) + sqrt(y)       | right.csv | 4
            sqrt(y - x + 5)              | left.csv  | 4
            ln(coalesce(abs(y), 0))      | left.csv  | 5
            big * big                    | left.csv  | 3
            x * 1e999                    | left.csv  | 4
            substr(code, 2) + 1          | right.csv | 3
            if(flag, 1, 0)               | left.csv  | 4
            if(x < z, 1, 0)              | left.csv  | 3
            cast(x * 10 as tinyint)      | left.csv  | 4
            year(make_date(2024, 2, y))  | right.csv | 4
            """)
    void errorAfterAJoinIsABadRowOfTheInputThatCausesIt(String expression, String file, int line) throws IOException {
        Path left = Files.writeString(
                directory.resolve("left.csv"),
                "k,x,big,flag\n1,4,1,true\n2,-1,1e600,false\n3,25,1,maybe\n4,1,1,true\n");
        Path right = Files.writeString(
                directory.resolve("right.csv"), "k,y,code,z\n1,9,a1,5\n2,16,bx,five\n3,-4,c3,5\n9,-9,unused,5\n");
        Supplier<Job.Builder> join =
                () -> Job.builder().input(left).leftJoin(right.toString()).on("k");
        for (Job.Builder job : List.of(
                join.get().select(expression),
                join.get().by("k").agg("max(" + expression + ")"),
                join.get().select("k").sort(expression),
                Job.builder().input(join.get().select(expression + " as value").build()))) {
            for (Settings settings : SETTINGS) {
                assertThatThrownBy(() -> Engine.local(settings).run(job.build(), Output.rows(_ -> {})))
                        .isInstanceOf(BadRowException.class)
                        .hasMessageContaining(file + ":" + line + ":");
            }
            job.skipBadRows();
            for (Settings settings : SETTINGS) {
                Result result = Engine.local(settings).run(job.build(), Output.rows(_ -> {}));
                assertThat(result.rowsWritten()).isEqualTo(3);
                assertThat(result.rowsSkipped()).isEqualTo(1);
            }
        }
    }

    @Test
    void valueThatCannotBeOrderedAfterAJoinIsABadRow() throws IOException {
        Path left = Files.writeString(directory.resolve("left.csv"), "k,x\n1,4\n2,1e5000\n3,5\n");
        Path right = Files.writeString(directory.resolve("right.csv"), "k\n1\n2\n3\n");
        Supplier<Job.Builder> join =
                () -> Job.builder().input(left).join(right.toString()).on("k");
        for (Job.Builder job : List.of(
                join.get().sort("x"),
                join.get().sort("coalesce(x, k)"),
                join.get().select("k, rank() over (order by x)"),
                join.get().by("k").agg("max(x)"),
                join.get().by("k").agg("arg_max(k, x)"),
                Job.builder()
                        .input(join.get().select("coalesce(x, k) as y").build())
                        .sort("y"))) {
            for (Settings settings : SETTINGS) {
                assertThatThrownBy(() -> Engine.local(settings).run(job.build(), Output.rows(_ -> {})))
                        .isInstanceOf(BadRowException.class)
                        .hasMessageContaining("left.csv:3:");
            }
            assertThat(Engine.local()
                            .run(job.skipBadRows().build(), Output.rows(_ -> {}))
                            .rowsWritten())
                    .isEqualTo(2);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "few + 1, true",
        "most + 1, false",
        "sqrt(y - 2), true",
        "sqrt(y - 4), false",
        "sqrt(y - x), true",
        "sqrt(x - y), false"
    })
    void skippingIsSuggestedAfterAJoinOnlyIfMostRowsRemain(String expression, boolean isSuggested) throws IOException {
        Path left =
                Files.writeString(directory.resolve("left.csv"), "k,few,most,x\n1,a,a,2\n2,1,b,1\n3,1,c,1\n4,1,1,1\n");
        Path right = Files.writeString(directory.resolve("right.csv"), "k,y\n1,1\n2,2\n3,3\n4,4\n");
        Job job = Job.builder()
                .input(left)
                .join(right.toString())
                .on("k")
                .select(expression)
                .build();
        assertThatThrownBy(() -> Engine.local().run(job, Output.rows(_ -> {})))
                .isInstanceOfSatisfying(
                        BadRowException.class,
                        error -> assertThat(error.hint().contains("--bad-rows skip"))
                                .isEqualTo(isSuggested));
    }

    @Test
    void invalidTextThatANestedJoinComputesIsABadRow() throws IOException {
        Path left = Files.writeString(directory.resolve("left.csv"), "k,x\n1, 4\n2,oops\n3,5\n");
        Path right = Files.writeString(directory.resolve("right.csv"), "k\n1\n2\n3\n");
        Job nested = Job.builder()
                .input(left)
                .join(right.toString())
                .on("k")
                .select("lower(x) as amount")
                .build();
        for (Settings settings : SETTINGS) {
            List<String> sums = new ArrayList<>();
            Job job =
                    Job.builder().input(nested).agg("sum(amount)").skipBadRows().build();
            Result result = Engine.local(settings).run(job, Output.rows(row -> sums.addAll(row.cells())));
            assertThat(sums).containsExactly("9");
            assertThat(result.rowsSkipped()).isEqualTo(1);
        }
    }

    @Test
    void invalidValueAfterAJoinIsABadRowOnlyIfItIsUsed() throws IOException {
        Path file = Files.writeString(directory.resolve("bad.csv"), "k,amount\n0,1\n7,unused\n0,2\n0,oops\n");
        Path keys = Files.writeString(directory.resolve("keys.csv"), "k,w\n0,1\n");
        Job.Builder job =
                Job.builder().input(file).semiJoin(keys.toString()).on("k").agg("sum(amount)");
        for (Settings settings : SETTINGS) {
            assertThatThrownBy(() -> Engine.local(settings).run(job.build(), Output.rows(_ -> {})))
                    .isInstanceOfSatisfying(
                            BadRowException.class,
                            error -> assertThat(error.line()).isEqualTo(5));
        }
        job.skipBadRows();
        for (Settings settings : SETTINGS) {
            List<String> sums = new ArrayList<>();
            Result result = Engine.local(settings).run(job.build(), Output.rows(row -> sums.addAll(row.cells())));
            assertThat(sums).containsExactly("3");
            assertThat(result.rowsSkipped()).isEqualTo(1);
        }
    }
}
