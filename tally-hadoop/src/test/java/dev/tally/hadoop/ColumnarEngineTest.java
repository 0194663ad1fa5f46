package dev.tally.hadoop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.Engine;
import dev.tally.Format;
import dev.tally.Job;
import dev.tally.Output;
import dev.tally.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// Reads Parquet and ORC, and writes Parquet and xlsx, on Hadoop's local runner, with the local engine as the oracle.
class ColumnarEngineTest {
    @TempDir
    static Path sampleDirectory;

    @TempDir
    Path tempDirectory;

    /// Writes a file of three row groups, which fall into different splits.
    @BeforeAll
    static void writeSample() throws IOException {
        Path csv = Files.writeString(
                sampleDirectory.resolve("in.csv"),
                IntStream.range(0, 6000).mapToObj(id -> id + "\n").collect(Collectors.joining("", "n\n", "")));
        Job job = Job.builder()
                .input(csv)
                .select("n + 0 as id, 'k' || (n % 3) as k, n / 8 as x, '" + "p".repeat(3000) + "' as pad")
                .build();
        Engine.local().run(job, Output.path(sampleDirectory.resolve("in.parquet")));
        Engine.local().run(Job.builder().input(csv).build(), Output.path(sampleDirectory.resolve("in.xlsx")));
        // It has every type, in three stripes.
        Files.copy(
                Path.of("../tally-core/src/test/resources/dev/tally/columnar/arrow-zstd.orc"),
                sampleDirectory.resolve("in.orc"));
    }

    static List<JobScenario> listCases() {
        return List.of(
                new JobScenario(
                        "filter",
                        "in.parquet",
                        "",
                        job -> job.where("id > 2900").select("id, x")),
                new JobScenario(
                        "group", "in.parquet", "out.parquet", job -> job.by("k").agg("sum(x), first(id)")),
                new JobScenario(
                        "sort",
                        "in.parquet",
                        "out/",
                        job -> job.sort("x desc")
                                .select("id, k, x * id")
                                .partitionBy("k")
                                .to(Format.PARQUET)),
                new JobScenario("every type", "in.orc", "out.parquet", job -> job.where("id > 2900")),
                new JobScenario(
                        "stripes", "in.orc", "", job -> job.by("label, day").agg("sum(wide), last(id)")),
                new JobScenario(
                        "sheets",
                        "in.xlsx",
                        "out.xlsx",
                        job -> job.sort("n desc").partitionBy("n % 3 as k")),
                new JobScenario("bad row", "in.parquet", "", job -> job.agg("sum(if(id = 5000, k, '1'))")));
    }

    @ParameterizedTest
    @MethodSource("listCases")
    void matchesLocalEngineWithSmallSplits(JobScenario job) throws IOException {
        Settings settings = Settings.defaults()
                .withTempDir(tempDirectory)
                .withHadoop(
                        Map.of("mapreduce.input.fileinputformat.split.maxsize", "3000", "mapreduce.job.reduces", "2"));
        assertThat(RunResult.of(
                        job,
                        HadoopEngine.create(settings),
                        sampleDirectory.toString(),
                        tempDirectory.resolve("hadoop")))
                .isEqualTo(
                        RunResult.of(job, Engine.local(), sampleDirectory.toString(), tempDirectory.resolve("local")));
    }
}
