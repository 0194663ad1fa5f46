package dev.tally.hadoop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.Engine;
import dev.tally.Job;
import dev.tally.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Checks what mappers keep out of the shuffle, on Hadoop's local runner and with the local engine as the oracle.
class ShuffleSizeTest {
    private static final int ROW_COUNT = 200_000;

    /// Makes every group of more than 64 KiB large enough for quantile ranges.
    private static final Map<String, String> QUANTILE_PROPERTIES = Map.of(
            "tally.reducer.bytes",
            "1m",
            "tally.shuffle.compress",
            "false",
            "mapreduce.input.fileinputformat.split.maxsize",
            "1m");

    @TempDir
    Path directory;

    private final Random random = new Random(11);
    private final RecordingListener listener = new RecordingListener();

    @Test
    void mapperSendsEachGroupOnce() throws IOException {
        UnaryOperator<Job.Builder> options = job -> job.by("k").agg("sum(v), count(distinct v)");
        Map<String, String> properties = Map.of("mapreduce.job.reduces", "2", "tally.shuffle.compress", "false");
        writeInput(50_000, row -> "key" + row + ",1");
        long singleRowBytes = runAndGetShuffledBytes(options, properties);
        writeInput(ROW_COUNT, row -> "key" + row % 50_000 + ",1");
        assertThat(runAndGetShuffledBytes(options, properties)).isLessThan(singleRowBytes * 11 / 10);
    }

    /// The first key count is merged repeatedly in memory, and the second is too large for merging to help.
    @ParameterizedTest
    @ValueSource(ints = {2_000, 10_000_000})
    void mergingInSmallMemoryKeepsEveryAggregate(int keyCount) throws IOException {
        writeInput(ROW_COUNT, _ -> "key" + random.nextInt(keyCount) + "," + random.nextInt(20));
        assertMatchesLocalEngine(
                job -> job.by("k").agg("sum(v), min(k), last(v), median(v), mode(v), count(distinct v)"),
                Settings.defaults().withMemory(4 << 20),
                Map.of("mapreduce.job.reduces", "2"));
    }

    /// The values repeat with a period that is a multiple of a run's length, so many runs are equal.
    @Test
    void equalQuantileRunsAreAllCounted() throws IOException {
        writeInput(ROW_COUNT, row -> "a," + (row < 40_000 ? row : 50_000 + row % 16));
        runAndGetShuffledBytes(job -> job.by("k").agg("median(v)"), Map.of("mapreduce.job.reduces", "2"));
    }

    @Test
    void compressionShrinksRepetitiveRecords() throws IOException {
        writeInput(20_000, row -> "a long and repetitive description " + row % 10 + "," + random.nextInt(1000));
        long rawBytes = runAndGetShuffledBytes(
                job -> job.sort("v"), Map.of("mapreduce.job.reduces", "2", "tally.shuffle.compress", "false"));
        assertThat(runAndGetShuffledBytes(job -> job.sort("v"), Map.of("mapreduce.job.reduces", "2")))
                .isLessThan(rawBytes / 2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void medianOfLargeGroupShufflesFewValues(boolean isSorted) throws IOException {
        writeInput(ROW_COUNT, row -> "a," + (isSorted ? row : random.nextInt() / 100.0));
        assertThat(runAndGetShuffledBytes(job -> job.agg("median(v)"), QUANTILE_PROPERTIES))
                .isLessThan(ROW_COUNT);
        assertThat(listener.getJobSummaries()).hasSize(1);
    }

    @Test
    void quantileRangesKeepResultsOfLargeAndSmallGroups() throws IOException {
        writeInput(
                ROW_COUNT,
                row -> (row % 3 == 0 ? "" : row % 3 == 1 ? "large" : "small" + row % 500) + ","
                        + (row % 17 == 0 ? "" : row % 5 == 0 ? "7" : random.nextInt(-50_000, 50_000) + ".5"));
        runAndGetShuffledBytes(
                job -> job.by("k")
                        .agg("median(v), quantile(v, 0), quantile(v, 1), quantile_disc(v, 0.9), median(v * v), mode(v)")
                        .subtotals(),
                QUANTILE_PROPERTIES);
    }

    /// Half of the rows are in a compressed file, which cannot be sampled, and have larger values.
    @Test
    void unrepresentativeSampleCausesSecondScan() throws IOException {
        writeInput(ROW_COUNT / 2, _ -> "a," + random.nextInt(1_000_000));
        try (var out = new java.util.zip.GZIPOutputStream(Files.newOutputStream(directory.resolve("in/more.csv.gz")))) {
            out.write(formatRows(ROW_COUNT / 2, _ -> "a," + random.nextInt(500_000, 2_000_000))
                    .getBytes(java.nio.charset.StandardCharsets.UTF_8));
        }
        runAndGetShuffledBytes(job -> job.agg("median(v)"), QUANTILE_PROPERTIES);
        assertThat(listener.messages).anyMatch(message -> message.contains("the input is read again"));
        assertThat(listener.getShuffledBytes()).hasSize(2).allMatch(bytes -> bytes < ROW_COUNT);
    }

    private void writeInput(int rowCount, IntFunction<String> row) throws IOException {
        Files.writeString(
                Files.createDirectories(directory.resolve("in")).resolve("rows.csv"), formatRows(rowCount, row));
    }

    private static String formatRows(int rowCount, IntFunction<String> row) {
        return IntStream.range(0, rowCount).mapToObj(row).collect(Collectors.joining("\n", "k,v\n", "\n"));
    }

    /// Returns the size of the first job's shuffle.
    private long runAndGetShuffledBytes(UnaryOperator<Job.Builder> options, Map<String, String> properties)
            throws IOException {
        listener.messages.clear();
        assertMatchesLocalEngine(options, Settings.defaults(), properties);
        return listener.getShuffledBytes().getFirst();
    }

    private void assertMatchesLocalEngine(
            UnaryOperator<Job.Builder> options, Settings settings, Map<String, String> properties) throws IOException {
        JobScenario scenario = new JobScenario("", "in", "", options);
        Map<String, String> merged = new HashMap<>(properties);
        merged.put("mapreduce.framework.name", "local");
        Engine engine = HadoopEngine.create(
                settings.withHadoop(merged).withTempDir(directory).withListener(listener));
        RunResult expected = RunResult.of(
                scenario, Engine.local(), directory.toString(), Files.createTempDirectory(directory, "local"));
        assertThat(expected.files()).containsKey("-");
        assertThat(RunResult.of(scenario, engine, directory.toString(), Files.createTempDirectory(directory, "hadoop")))
                .isEqualTo(expected);
    }
}
