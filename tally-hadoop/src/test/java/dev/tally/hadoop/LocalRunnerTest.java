package dev.tally.hadoop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tally.CancelledException;
import dev.tally.Engine;
import dev.tally.Job;
import dev.tally.Listener;
import dev.tally.Output;
import dev.tally.Row;
import dev.tally.RunException;
import dev.tally.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Runs jobs on Hadoop's local runner, with the local engine as the oracle.
class LocalRunnerTest {
    private static final String MAX_SPLIT_SIZE = "mapreduce.input.fileinputformat.split.maxsize";
    private static final String REDUCERS = "mapreduce.job.reduces";
    private static final String REDUCER_BYTES = "tally.reducer.bytes";

    @TempDir
    static Path sampleDirectory;

    @TempDir
    Path tempDirectory;

    @TempDir
    Path scratchDirectory;

    private final RecordingListener listener = new RecordingListener();

    @BeforeAll
    static void writeSamples() throws IOException {
        SampleInputs.writeAll(sampleDirectory);
    }

    static Stream<JobScenario> listCases() {
        return JobScenario.getAll();
    }

    /// Returns the scenarios with several stages, whose later stages one reducer or the client may run.
    static Stream<JobScenario> listMultiStageCases() {
        return Stream.concat(JobScenario.REFERENCE_JOBS.stream(), JobScenario.OPERATOR_JOBS.stream());
    }

    @ParameterizedTest
    @MethodSource("listCases")
    void matchesLocalEngineWithTinySplitsAndSeveralReducers(JobScenario job) throws IOException {
        assertMatchesLocalEngine(job, Map.of(MAX_SPLIT_SIZE, "1500", REDUCERS, "3"));
    }

    static List<JobScenario> listJoinCases() {
        return JobScenario.createJoinCases(sampleDirectory.toString());
    }

    @ParameterizedTest
    @MethodSource("listJoinCases")
    void broadcastJoinMatchesLocalEngine(JobScenario job) throws IOException {
        assertMatchesLocalEngine(job, Map.of(MAX_SPLIT_SIZE, "1500"));
    }

    @ParameterizedTest
    @MethodSource("listJoinCases")
    void shuffleJoinMatchesLocalEngine(JobScenario job) throws IOException {
        assertMatchesLocalEngine(job, Map.of(MAX_SPLIT_SIZE, "1500", REDUCERS, "3", "tally.broadcast.bytes", "0"));
    }

    @ParameterizedTest
    @MethodSource("listMultiStageCases")
    void matchesLocalEngineWhenClientRunsLastStages(JobScenario job) throws IOException {
        assertMatchesLocalEngine(job, Map.of(REDUCER_BYTES, "3000"));
        assertThat(listener.getJobSummaries()).hasSizeLessThan(2);
    }

    @ParameterizedTest
    @MethodSource("listMultiStageCases")
    void matchesLocalEngineWhenOneReducerRunsLastStages(JobScenario job) throws IOException {
        assertMatchesLocalEngine(job, Map.of(MAX_SPLIT_SIZE, "2500"));
        assertThat(listener.getJobSummaries()).hasSizeLessThan(2);
    }

    @ParameterizedTest
    @MethodSource("listCases")
    void matchesLocalEngineInOneJobByDefault(JobScenario job) throws IOException {
        assertMatchesLocalEngine(job, Map.of());
        assertThat(listener.getJobSummaries()).hasSizeLessThan(2);
        assertThat(listener.messages.getFirst()).contains("local runner");
    }

    @ParameterizedTest
    @ValueSource(strings = {"333", "1024", "2500"})
    void rescansWhenSplitStartsInsideQuotedField(String splitBytes) throws IOException {
        assertMatchesLocalEngine(JobScenario.INPUT_JOBS.getFirst(), Map.of(MAX_SPLIT_SIZE, splitBytes));
        assertThat(listener.messages).anyMatch(line -> line.contains("inside a quoted field"));
    }

    @Test
    void joinOfASmallInputToALargeOneBroadcastsTheSmallOne() throws IOException {
        Path small = Files.writeString(sampleDirectory.resolve("classes.csv"), "k,label\n1,a\n2,b\n2,c\n9,d\n");
        Path large = Files.write(tempDirectory.resolve("large.tsv"), generateRows(3000));
        assertMatchesLocalEngine(
                new JobScenario(
                        "small to large",
                        small.getFileName().toString(),
                        "",
                        job -> job.join(large.toString())
                                .on("k = c2 % 5")
                                .by("label")
                                .agg("sum(c1)")),
                Map.of(MAX_SPLIT_SIZE, "10000", "tally.broadcast.bytes", "4000"));
        assertThat(listener.getJobSummaries()).containsExactly("3 mappers and 1 reducer");
    }

    @Test
    void distributesEqualKeysAcrossReducers() throws IOException {
        assertMatchesLocalEngine(
                new JobScenario("ties", "ties.csv", "out/", job -> job.sort("score")),
                Map.of(MAX_SPLIT_SIZE, "1500", REDUCERS, "4"));
        assertThat(listener.getJobSummaries()).containsExactly("3 mappers and 4 reducers");
        for (int part = 0; part < 4; part++) {
            assertThat(Files.readAllLines(tempDirectory.resolve("hadoop/out/part-r-0000" + part)))
                    .hasSizeBetween(90, 160);
        }
    }

    @Test
    void distributesGroupsAcrossReducersOfSecondJob() throws IOException {
        assertMatchesLocalEngine(
                new JobScenario(
                        "groups", "pairs.tsv", "out/", job -> job.by("c2").sort("c2 desc")),
                Map.of(REDUCERS, "4"));
        assertThat(listener.getJobSummaries()).containsExactly("1 mapper and 4 reducers", "1 mapper and 4 reducers");
        for (int part = 0; part < 4; part++) {
            assertThat(Files.readAllLines(tempDirectory.resolve("hadoop/out/part-r-0000" + part)))
                    .hasSizeBetween(90, 110);
        }
    }

    @Test
    void combinesSmallFiles() throws IOException {
        assertMatchesLocalEngine(JobScenario.REFERENCE_JOBS.get(2), Map.of());
        assertThat(listener.getJobSummaries()).containsExactly("as one task");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sales.tsv", "sales.tsv.gz", "utf16.tsv", "titled.tsv"})
    void stagesPipeAndPassesRowsToCallback(String sample) throws IOException {
        List<List<Row>> results = new ArrayList<>();
        for (Engine engine :
                List.of(Engine.local(), createHadoopEngine(Map.of(MAX_SPLIT_SIZE, "4000", REDUCERS, "2")))) {
            try (InputStream pipe = Files.newInputStream(sampleDirectory.resolve(sample))) {
                results.add(new ArrayList<>());
                engine.run(
                        Job.builder().input(sample, pipe).sort("salesman").build(),
                        Output.rows(results.getLast()::add));
            }
        }
        assertThat(results.getLast()).isNotEmpty().isEqualTo(results.getFirst());
    }

    @Test
    void aggregatesEmptyPipeWithoutMapReduceJob() {
        List<Row> rows = new ArrayList<>();
        createHadoopEngine(Map.of())
                .run(
                        Job.builder()
                                .input("-", InputStream.nullInputStream())
                                .agg("count(*) as n")
                                .build(),
                        Output.rows(rows::add));
        assertThat(rows).singleElement().matches(row -> row.get("n").equals("0"));
        assertThat(listener.getJobSummaries()).isEmpty();
    }

    @Test
    void taskReadErrorReportsFileAndPreservesOldOutput() throws IOException {
        Path truncated = tempDirectory.resolve("cut.tsv.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(truncated))) {
            out.write(generateRows(300_000));
        }
        Files.write(truncated, Arrays.copyOf(Files.readAllBytes(truncated), (int) Files.size(truncated) - 100));
        Path oldOutput = Files.writeString(tempDirectory.resolve("out.tsv"), "old");
        assertThatThrownBy(() -> createHadoopEngine(Map.of())
                        .run(Job.builder().input(truncated).overwrite().build(), Output.path(oldOutput)))
                .isInstanceOf(RunException.class)
                .hasMessageContainingAll("cut.tsv.gz", "truncated");
        assertThat(oldOutput).hasContent("old");
        assertThat(tempDirectory.toFile().list()).containsExactlyInAnyOrder("cut.tsv.gz", "out.tsv");
        assertThat(scratchDirectory).isEmptyDirectory();
    }

    @Test
    void cancellationLeavesNoFiles() throws IOException {
        Path input = Files.write(tempDirectory.resolve("in.tsv"), generateRows(300_000));
        Thread testThread = Thread.currentThread();
        AtomicBoolean interrupted = new AtomicBoolean();
        Settings settings = createSettings(Map.of(MAX_SPLIT_SIZE, "100000")).withListener(new Listener() {
            @Override
            public void progress(String phase, long done, long total) {
                if (phase.equals("sorting") && done > 0 && !interrupted.getAndSet(true)) {
                    testThread.interrupt();
                }
            }
        });
        Job job = Job.builder().input(input).sort("c2").build();
        assertThatThrownBy(() -> HadoopEngine.create(settings).run(job, Output.path(tempDirectory + "/out/")))
                .isInstanceOf(CancelledException.class);
        assertThat(Thread.interrupted()).isTrue();
        assertThat(tempDirectory.toFile().list()).containsExactly("in.tsv");
        assertThat(scratchDirectory).isEmptyDirectory();
    }

    @Test
    void unreachableFileSystemReportsAddress() throws IOException {
        String address = "hdfs://127.0.0.1:" + HadoopDaemons.findFreePorts(1).getFirst();
        Job job = Job.builder().input(address + "/data").build();
        assertThatThrownBy(() -> Engine.local().run(job, Output.rows(_ -> {})))
                .isInstanceOf(RunException.class)
                .hasMessageStartingWith("cannot reach " + address);
    }

    private static byte[] generateRows(int rowCount) {
        return IntStream.range(0, rowCount)
                .mapToObj(row -> row + "\t" + row * 7919L % 10_007 + "\n")
                .collect(Collectors.joining())
                .getBytes(UTF_8);
    }

    private void assertMatchesLocalEngine(JobScenario job, Map<String, String> properties) throws IOException {
        RunResult expected =
                RunResult.of(job, Engine.local(), sampleDirectory.toString(), tempDirectory.resolve("local"));
        assertThat(RunResult.of(
                        job,
                        createHadoopEngine(properties),
                        sampleDirectory.toString(),
                        tempDirectory.resolve("hadoop")))
                .isEqualTo(expected);
        assertThat(scratchDirectory).isEmptyDirectory();
    }

    private Engine createHadoopEngine(Map<String, String> properties) {
        return HadoopEngine.create(createSettings(properties));
    }

    private Settings createSettings(Map<String, String> properties) {
        Map<String, String> merged = new HashMap<>(properties);
        merged.put("mapreduce.framework.name", "local");
        return Settings.defaults()
                .withHadoop(merged)
                .withTempDir(scratchDirectory)
                .withListener(listener);
    }
}
