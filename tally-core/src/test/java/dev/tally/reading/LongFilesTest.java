package dev.tally.reading;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.Engine;
import dev.tally.Job;
import dev.tally.Output;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Tests files whose relevant rows come after the first lines or the sniffing sample, or exceed a limit.
class LongFilesTest {
    @TempDir
    Path tempDirectory;

    private JobRunner.RunResult runJob(String name, String text, UnaryOperator<Job.Builder> job) throws IOException {
        Path file = Files.writeString(tempDirectory.resolve(name), text);
        return JobRunner.runWithEachSettings(
                JobRunner.LARGE_CHUNK_SETTINGS, () -> job.apply(Job.builder().input(file)));
    }

    @Test
    void decimalCommaLateInSampleIsDetected() throws IOException {
        String text = "k;v\n" + "a;1\n".repeat(1000) + "b;0,5\n";
        assertThat(runJob("t.csv", text, job -> job.agg("sum(v)")).joinRows()).containsExactly("1000.5");
    }

    @Test
    void decimalCommaAfterSampleIsParsed() throws IOException {
        String text = "k;v\n" + "a;1\n".repeat(50_000) + "b;0,5\n";
        assertThat(runJob("t.csv", text, job -> job.agg("sum(v)")).joinRows()).containsExactly("50000.5");
    }

    @Test
    void dayOver12LateInSampleDeterminesFieldOrder() throws IOException {
        for (String earlyValue : new String[] {"01.05.2015", ""}) {
            String text = "k,d\n" + ("a," + earlyValue + "\n").repeat(1000) + "b,13.05.2015\n";
            assertThat(runJob("t.csv", text, job -> job.agg("max(month(d))")).joinRows())
                    .containsExactly("5");
        }
    }

    @Test
    void conflictingDecimalSeparatorsAcrossFilesAreRejected() throws IOException {
        Path other = Files.writeString(tempDirectory.resolve("u.csv"), "k;v\na;0,5\n");
        String text = "k,v\n" + "a,1\n".repeat(1000) + "b,1.250\n";
        assertThat(runJob("t.csv", text, job -> job.input(other).agg("sum(v)")).error())
                .contains("disagree on the decimal mark");
    }

    @Test
    void longPreambleIsSkipped() throws IOException {
        String text = "a line of notes\n".repeat(100) + "k;v\n" + "a;1\n".repeat(100);
        assertThat(runJob("t.csv", text, job -> job.agg("sum(v)")).joinRows()).containsExactly("100");
    }

    @Test
    void multilineFieldAfterSampleIsOneField() throws IOException {
        String text = "k,v\n" + "a,1\n".repeat(50_000) + '"' + "b,7\n".repeat(5000) + "\",2\nc,3\n";
        assertThat(runJob("t.csv", text, job -> job.agg("count(*), sum(v)")).joinRows())
                .containsExactly("50002|50005");
    }

    @Test
    void unterminatedQuoteReportsLineNumber() throws IOException {
        String text = "k,v\na,1\n\"b,2\n" + ("c".repeat(997) + ",3\n").repeat(17_000);
        assertThat(runJob("t.csv", text, job -> job.agg("sum(v)").skipBadRows()).error())
                .contains("t.csv:3: a quote is never closed");
    }

    @Test
    void quoteSpanningEntireSampleReportsHint() throws IOException {
        String text = "\"k,v\n" + "a,1\n".repeat(50_000);
        assertThat(runJob("t.csv", text, job -> job.agg("sum(v)")).error()).contains("--quote none");
    }

    @Test
    void unmatchedQuoteAtStartOfTsvIsLiteral() throws IOException {
        String text = "\"a\t1\n" + "b\t1\n".repeat(50_000);
        assertThat(runJob("t.tsv", text, job -> job.agg("sum(c2)")).joinRows()).containsExactly("50001");
    }

    @Test
    void rowOverSizeLimitIsRejected() throws IOException {
        String text = "k,v\na,1\n" + "b".repeat(17 << 20) + ",2\n";
        assertThat(runJob("t.csv", text, job -> job.agg("sum(v)").skipBadRows()).error())
                .contains("t.csv:3:", "16 MiB");
    }

    @Test
    void columnsAreAcceptedUpToLimit() throws IOException {
        String row = "1,".repeat(99_999) + "2\n";
        assertThat(runJob("t.csv", row + row, job -> job.agg("sum(c100000)")).joinRows())
                .containsExactly("4");
        assertThat(runJob("u.csv", "1," + row, job -> job.agg("count(*)")).error())
                .contains("limit of 100000 columns");
    }

    @Test
    void jsonFieldAfterSampleIsReadOrReported() throws IOException {
        String text = "{\"k\":1}\n".repeat(20_000) + "{\"k\":1,\"rare\":5}\n";
        assertThat(runJob("t.jsonl", text, job -> job.agg("sum(rare)")).joinRows())
                .containsExactly("5");
        assertThat(runJob("t.jsonl", text, job -> job).error()).contains("t.jsonl:20001:", "--select");
    }

    @Test
    void referencedJsonFieldAfterSampleIsWrittenWithParentIntact() throws IOException {
        String text = "{\"u\":null}\n".repeat(20_000) + "{\"u\":{\"n\":1,\"m\":2},\"err\":\"x\"}\n";
        assertThat(runJob("t.jsonl", text, job -> job.where("u.n > 0 and err is not null"))
                        .joinRows())
                .containsExactly("{\"n\":1,\"m\":2}|1|x");
    }

    @Test
    void possiblyMisspelledJsonFieldIsReadIfQuotedOrInAnotherFile() throws IOException {
        String text = "{\"price\":1}\n".repeat(20_000) + "{\"price2\":5}\n";
        assertThat(runJob("t.jsonl", text, job -> job.agg("sum(price2)")).error())
                .contains("\"price\"?", "double quotes");
        assertThat(runJob("t.jsonl", text, job -> job.agg("sum(\"price2\")")).joinRows())
                .containsExactly("5");
        Path other = Files.writeString(tempDirectory.resolve("u.jsonl"), "{\"price2\":2}\n");
        assertThat(runJob("t.jsonl", text, job -> job.input(other).agg("sum(price2)"))
                        .joinRows())
                .containsExactly("7");
    }

    @Test
    void sampledJsonKeyTakesPrecedenceOverOtherCase() throws IOException {
        String text = "{\"n\":0}\n".repeat(20_000) + "{\"n\":1,\"N\":50}\n{\"N\":50,\"n\":1}\n{\"N\":1}\n".repeat(9);
        assertThat(runJob("t.jsonl", text, job -> job.agg("sum(n)")).joinRows()).containsExactly("27");
        assertThat(runJob("t.jsonl", text, job -> job).error()).contains("t.jsonl:20001:", "\"N\"");
    }

    @Test
    void disjointSchemasOverLimitAreRejected() throws IOException {
        for (int file = 0; file < 1000; file++) {
            String prefix = "\"f" + file + "_";
            Files.writeString(
                    tempDirectory.resolve(file + ".jsonl"),
                    IntStream.range(0, 60)
                            .mapToObj(i -> prefix + i + "\":1")
                            .collect(Collectors.joining(",", "{", "}\n")));
        }
        assertThat(JobRunner.runOnce(Job.builder().input(tempDirectory)).error())
                .contains("differ too much", "--select");
        assertThat(JobRunner.runOnce(Job.builder().input(tempDirectory).agg("sum(f7_7)"))
                        .joinRows())
                .containsExactly("1");
    }

    @Test
    void rejectsContainEachRowWithLineNumber() throws IOException {
        Path rejects = tempDirectory.resolve("rejects.tsv");
        String text = "k,v\nb,oops\n" + "a,1\n".repeat(50_000) + "short\n";
        JobRunner.RunResult result = runJob(
                "t.csv",
                text,
                job -> job.agg("sum(v)").rejects(rejects.toString()).overwrite());
        assertThat(result.joinRows()).containsExactly("50000");
        assertThat(Files.readAllLines(rejects).stream().skip(1))
                .satisfiesExactly(
                        line -> assertThat(line).contains("\t2\t", "b,oops"),
                        line -> assertThat(line).contains("\t50003\t", "short"));
    }

    @Test
    void explainDescribesDetectedFormat() throws IOException {
        Path file = Files.writeString(tempDirectory.resolve("t.csv"), "Sales\nk;v\na;1,5\n");
        assertThat(Engine.local()
                        .explain(Job.builder().input(file).agg("sum(v)").build(), Output.rows(_ -> {})))
                .contains("2 columns between semicolons", "rows from line 3", "1.234,5");
    }
}
