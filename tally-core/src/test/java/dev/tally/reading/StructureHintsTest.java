package dev.tally.reading;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.tally.BadRowException;
import dev.tally.DataException;
import dev.tally.Engine;
import dev.tally.InputFormat;
import dev.tally.Job;
import dev.tally.Output;
import dev.tally.Settings;
import dev.tally.TotalRows;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// Follows the hints about a file's structure, and checks the results.
class StructureHintsTest {
    /// The input is large enough for a generated loop, which consumes the valid rows of the sample.
    @Test
    void skipHintCountsTheRowsThatAGeneratedLoopConsumed() {
        for (int validPerFive : new int[] {2, 3}) {
            String rows = "a,1\n".repeat(validPerFive) + "a,x\n".repeat(5 - validPerFive);
            assertThat(getHintOfSecondFile("k,v\n" + rows.repeat(2000)).contains("--bad-rows skip"))
                    .isEqualTo(validPerFive == 3);
        }
    }

    private static String getHintOfSecondFile(String text) {
        Job job = Job.builder()
                .input("first.csv", new ByteArrayInputStream(("k,v\n" + "a,1\n".repeat(1_500_000)).getBytes(UTF_8)))
                .input("second.csv", new ByteArrayInputStream(text.getBytes(UTF_8)))
                .by("k")
                .agg("sum(v)")
                .build();
        return assertThrows(
                        BadRowException.class,
                        () -> Engine.local(Settings.defaults().withThreads(1)).run(job, Output.rows(_ -> {})))
                .hint();
    }

    @TempDir
    Path tempDirectory;

    @Test
    void rowOfUnitsInALaterFileIsReported() throws IOException {
        Files.writeString(tempDirectory.resolve("1.csv"), "k,v\na,1\nb,2\n");
        Files.writeString(tempDirectory.resolve("2.csv"), "k,v\nid,kg\nc,3\nd,4\n");
        Job job = Job.builder().input(tempDirectory).agg("count(*)").build();
        assertThatThrownBy(() -> Engine.local().run(job, Output.rows(_ -> {})))
                .hasMessageContainingAll("2.csv", "labels or units");
    }

    record Hint(String option, String input, UnaryOperator<Job.Builder> remedy, String expected) {}

    static List<Hint> listHints() {
        return List.of(
                new Hint("--total-rows skip", "k,v\na,1\nTotal,1\n", job -> job.totalRows(TotalRows.SKIP), "1|1"),
                new Hint("--total-rows keep", "k,v\na,1\nTotal,1\n", job -> job.totalRows(TotalRows.KEEP), "2|2"),
                new Hint("--total-rows skip", "k,v\na,1\nTotal,,1\n", job -> job.totalRows(TotalRows.SKIP), "1|1"),
                new Hint("--header-rows 2", "k,v\n,kg\na,1\nb,2\n", job -> job.headerRows(2), "2|3"),
                new Hint("--header-rows 1", "k,v,w\na,,(none)\nb,1,2\n", job -> job.headerRows(1), "2|1"),
                new Hint("--header", "0,1,2\n5,6,7\n", job -> job.header(true), "1|6"),
                new Hint("--no-header", "0,1,2\n5,6,7\n", job -> job.header(false), "2|7"),
                new Hint("--ragged", "k,v,w\na,1,x\nb,2\n", Job.Builder::ragged, "2|3"),
                new Hint("--bad-rows skip", "k,v\na,1\nb,x\nc,2\n", Job.Builder::skipBadRows, "2|3"),
                new Hint("--escape '\\'", "a\t1\tx\\\ny\nb\t2\tx\\\ty\nc\t4\tz\n", job -> job.escape("\\"), "3|7"),
                new Hint("--quote none", "k,v\na,1\n\"b,2\n", job -> job.quote("none"), "2|3"),
                new Hint("--encoding windows-1252", "k,v\né,1\nü,2\n", job -> job.encoding("windows-1252"), "2|3"));
    }

    private static Job.Builder createJob(String input) {
        return Job.builder().input("t.txt", new ByteArrayInputStream(input.getBytes(ISO_8859_1)));
    }

    @ParameterizedTest
    @MethodSource("listHints")
    void followingTheHintGivesTheExpectedResult(Hint hint) {
        String aggregates = "count(*), sum(c2)";
        assertThat(JobRunner.runWithEachSettings(
                                JobRunner.TINY_CHUNK_SETTINGS,
                                () -> createJob(hint.input()).agg(aggregates))
                        .error())
                .contains(hint.option());
        assertThat(JobRunner.runWithEachSettings(
                                JobRunner.TINY_CHUNK_SETTINGS,
                                () -> hint.remedy()
                                        .apply(createJob(hint.input()).agg(aggregates)))
                        .joinRows())
                .containsExactly(hint.expected());
    }

    @Test
    void logWithMostlyBadRowsSuggestsLinesAndNotSkipping() {
        String log = "a 1\nb 2 x\nc 3 x y\nd 4 x y z\n";
        assertThat(JobRunner.runWithEachSettings(
                                JobRunner.TINY_CHUNK_SETTINGS,
                                () -> createJob(log).delimiter("space").agg("count(*)"))
                        .error())
                .contains("--lines")
                .doesNotContain("--bad-rows");
        assertThat(JobRunner.runOnce(createJob(log).from(InputFormat.LINES).agg("count(*)"))
                        .joinRows())
                .containsExactly("4");
    }

    @Test
    void encodingInUseIsNotSuggested() {
        assertThat(JobRunner.runOnce(createJob("k,v\na\u0081,1\nb,2\n").encoding("windows-1252"))
                        .error())
                .contains("not valid text in windows-1252")
                .doesNotContain("--encoding windows-1252");
    }

    @Test
    void emptyResultFailsAndLeavesTheOldOutput() throws IOException {
        Path output = Files.writeString(tempDirectory.resolve("out.csv"), "old");
        Job job =
                createJob("k,v\na,1\n").where("v > 1").failIfEmpty().overwrite().build();
        assertThatThrownBy(() -> Engine.local(Settings.defaults()).run(job, new Output.PathOutput(output.toString())))
                .isInstanceOf(DataException.class);
        assertThat(output).hasContent("old");
    }

    @Test
    void arrayWithNanIsWrittenAsAJsonString() throws IOException {
        Path output = tempDirectory.resolve("out.jsonl");
        Job job = createJob("{\"a\":[NaN]}\n{\"a\":[\"NaN\"]}\n").build();
        Engine.local(Settings.defaults()).run(job, new Output.PathOutput(output.toString()));
        assertThat(Files.readString(output, UTF_8)).isEqualTo("{\"a\":\"[NaN]\"}\n{\"a\":[\"NaN\"]}\n");
    }
}
