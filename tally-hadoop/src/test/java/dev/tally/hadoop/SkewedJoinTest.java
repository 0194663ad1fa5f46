package dev.tally.hadoop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.Engine;
import dev.tally.Input;
import dev.tally.JoinType;
import dev.tally.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Reduce-side joins in which one key has half of one input's rows, with the local engine as the oracle.
class SkewedJoinTest {
    private static final int ROW_COUNT = 12_000;

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({"INNER,uniform,skewed,3", "LEFT,uniform,skewed,3", "FULL,uniform,skewed,4", "FULL,skewed,uniform,4"})
    void frequentKeyIsRepartitionedWithTheSameResult(JoinType type, String left, String right, int jobCount)
            throws IOException {
        writeTable("skewed", id -> id % 2 == 0 ? 7 : id);
        writeTable("uniform", id -> id % 4000 == 1 ? 7 : 3 * id);
        JobScenario job = new JobScenario(
                "skewed join",
                left,
                "",
                builder -> builder.join(type, new Input.PathInput(directory + "/" + right))
                        .as("other")
                        .on("k")
                        .agg("count(*), count(id), count(other.id), sum(id - other.id)"));
        RecordingListener listener = new RecordingListener();
        Engine hadoop = HadoopEngine.create(Settings.defaults()
                .withHadoop(Map.of(
                        "mapreduce.framework.name", "local",
                        "mapreduce.job.reduces", "3",
                        "tally.broadcast.bytes", "0"))
                .withListener(listener));

        assertThat(RunResult.of(job, hadoop, directory.toString(), directory.resolve("hadoop")))
                .isEqualTo(RunResult.of(job, Engine.local(), directory.toString(), directory.resolve("local")));
        // One job stores the right rows again, and the last one totals the reducers' partial counts.
        assertThat(listener.getJobSummaries()).hasSize(jobCount + 1);
    }

    private void writeTable(String name, IntUnaryOperator keyOfId) throws IOException {
        Files.writeString(
                directory.resolve(name),
                IntStream.range(0, ROW_COUNT)
                        .mapToObj(id -> id + "," + keyOfId.applyAsInt(id) + "\n")
                        .collect(Collectors.joining("", "id,k\n", "")));
    }
}
