package dev.tally.util;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.Engine;
import dev.tally.Job;
import dev.tally.Output;
import dev.tally.Row;
import dev.tally.Settings;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FastPathTest {
    @TempDir
    Path directory;

    @AfterEach
    void enableFastPaths() {
        FastPath.setAllEnabled(true);
    }

    @Test
    void everyFastPathRunsAndMatchesItsFallback() {
        FastPath.setAllEnabled(true);
        List<Object> expected = runJobs();
        assertThat(FastPath.getUsedPaths()).containsExactlyInAnyOrder(FastPath.values());

        FastPath.setAllEnabled(false);
        assertThat(runJobs()).isNotEmpty().isEqualTo(expected);
        assertThat(FastPath.getUsedPaths()).isEmpty();
    }

    @Test
    void sampleShortcutsInferTheSameValueFormats() {
        List<String> values = List.of(
                "7",
                "12.5",
                "1.250",
                "0.250",
                "5.",
                ".5",
                "1,5",
                "1,250",
                "1.2.3",
                "abc",
                "-",
                "１２,５",
                "$9.50",
                "13/5/2015",
                "3/5/2015",
                "");
        Random random = new Random(1);
        for (int round = 0; round < 300; round++) {
            String delimiter = random.nextBoolean() ? ";" : "\t";
            String text = random.ints(1 + random.nextInt(3), 0, values.size())
                    .mapToObj(index -> values.get(index) + delimiter + values.get(random.nextInt(values.size())) + "\n")
                    .collect(Collectors.joining("", "x" + delimiter + "y\n", ""));
            assertThat(explainAddition(text, true)).as(text).isEqualTo(explainAddition(text, false));
        }
    }

    private static String explainAddition(String text, boolean usesFastPaths) {
        FastPath.setAllEnabled(usesFastPaths);
        Job job = Job.builder()
                .input("in", new ByteArrayInputStream(text.getBytes(UTF_8)))
                .headerRows(1)
                .select("x + 1")
                .build();
        return Engine.local().explain(job, Output.rows(_ -> {}));
    }

    private List<Object> runJobs() {
        Path parquet = directory.resolve(FastPath.DICTIONARY_CACHE.isEnabled() + ".parquet");
        Engine.local().run(createJob("rows.csv", "k,x\n", "a%1$d,%1$d\n").build(), Output.path(parquet));
        List<Job.Builder> jobs = List.of(
                Job.builder().input(parquet).where("x > 7").by("upper(k), length(x)"),
                createJob("rows.csv", "k,x,wide\n", "a%1$d,%1$d,1234567890123456789012.%1$d\n")
                        .by("regexp_replace(k, '[0-4]', '') as g")
                        .agg("sum(x + 1), max(x), avg(x * wide), stddev(wide)"),
                createJob("large.csv", "k,x\n", "a".repeat(3000) + ",%d\n").agg("sum(x)"),
                Job.builder().input("keys.csv", createKeyStream()).by("k").having("count(*) > 20"),
                Job.builder()
                        .input("keys.csv", createKeyStream())
                        .sort("x desc")
                        .top(3),
                Job.builder().input("rows.csv.gz", createGzipStream()).agg("count(*)"),
                createJob("rows.csv", "x,t\n", "%1$d,a.%1$d\n")
                        .where("x in (1, 2, 3, 5, 8) or split_part(t, '.', 2) = '13'")
                        .sort("x desc")
                        .top(3),
                Job.builder()
                        .input("keys.csv", createKeyStream())
                        .select("k, x")
                        .distinct(),
                createUniqueValuesJob(),
                createJob("rows.csv", "k,x\n", "a%1$d,%1$d\n").describe(),
                Job.builder()
                        .input("keys.csv", createKeyStream())
                        .by("length(k) + x")
                        .agg("sum(x), count(*)"),
                createJob("rows.jsonl", "", "{\"x\":%1$d,\"key%1$d\":0}\n").agg("sum(x)"),
                Job.builder()
                        .input("keys.csv", createKeyStream())
                        .antiJoin(createJob("rows.csv", "k\n", "key%d\n")
                                .headerRows(1)
                                .build())
                        .on("k")
                        .agg("sum(x)"),
                createJob("access.log", "", "::1 - - [01/May/2015:00:00:00 +0000] \"GET /%d HTTP/1.1\" 200 5\n")
                        .by("path"),
                createJob("rows.log", "", "x=%d end\n")
                        .pattern("x=(?<x>\\d+) (?<y>\\w+)")
                        .agg("sum(x)"));
        List<Row> rows = new ArrayList<>();
        jobs.forEach(job -> Engine.local(Settings.defaults().withThreads(1)).run(job.build(), Output.rows(rows::add)));

        Job median = Job.builder()
                .input("numbers.csv.gz", createGzipStream())
                .agg("median(c1 % 1e9)")
                .build();
        Engine.local(Settings.defaults().withThreads(1).withMemory(16 << 20)).run(median, Output.rows(rows::add));

        ByteArrayOutputStream text = new ByteArrayOutputStream();
        Job filter = Job.builder()
                .input("keys.csv", createKeyStream())
                .where("x = 7")
                .select("x, k")
                .build();
        Engine.local(Settings.defaults().withThreads(1)).run(filter, Output.stream(text));
        Job groups = Job.builder().input("keys.csv", createKeyStream()).by("k").build();
        Engine.local(Settings.defaults().withThreads(1)).run(groups, Output.stream(text));
        return List.of(rows, text.toString(UTF_8));
    }

    /// Returns more than 5 MB of rows with 50,000 keys.
    private static InputStream createKeyStream() {
        String text = new Random(1)
                .ints(600_000, 0, 50_000)
                .mapToObj(key -> "key" + key + "," + key % 1000 + "\n")
                .collect(Collectors.joining("", "k,x\n", ""));
        return new ByteArrayInputStream(text.getBytes(UTF_8));
    }

    private static Job.Builder createUniqueValuesJob() {
        String text =
                IntStream.range(0, 40_000).mapToObj(Integer::toString).collect(Collectors.joining("\n", "x\n", "\n"));
        return Job.builder()
                .input("unique.csv", new ByteArrayInputStream(text.getBytes(UTF_8)))
                .by("hour(to_timestamp(x)), regexp_matches(x, '7$')")
                .agg("median(x), max(hour('2015-05-03T14:30:00.' || x))");
    }

    private static InputStream createGzipStream() {
        ByteArrayOutputStream compressed = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(compressed)) {
            out.write(new Random(1)
                    .longs(100_000)
                    .mapToObj(Long::toString)
                    .collect(Collectors.joining("\n"))
                    .getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new ByteArrayInputStream(compressed.toByteArray());
    }

    private static Job.Builder createJob(String fileName, String header, String rowFormat) {
        String text = IntStream.range(0, 5000)
                .mapToObj(i -> rowFormat.formatted(i % 97))
                .collect(Collectors.joining("", header, ""));
        return Job.builder().input(fileName, new ByteArrayInputStream(text.getBytes(UTF_8)));
    }
}
