package dev.tally;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Checks that a job that spills leaves no threads or temporary files, however it terminates.
class ResourceCleanupTest {
    private static final int ROW_COUNT = 20_000;

    @TempDir
    Path dataDirectory;

    @TempDir
    Path spillDirectory;

    private Set<Thread> threadsBefore;
    private Job.Builder job;
    private Engine engine;

    @BeforeEach
    void setUp() throws IOException {
        String rows =
                IntStream.range(0, ROW_COUNT).mapToObj(Integer::toString).collect(joining("\n", "x\n", "\nlast\n"));
        job = Job.builder()
                .input(Files.writeString(dataDirectory.resolve("in.csv"), rows))
                .by("x")
                .sort("count");
        engine = Engine.local(Settings.defaults()
                .withThreads(4)
                .withChunkSize(1000)
                .withMemory(64 << 10)
                .withTempDir(spillDirectory));
        threadsBefore = Thread.getAllStackTraces().keySet();
    }

    @AfterEach
    void assertNoLeakedThreadsOrFiles() {
        assertThat(Thread.getAllStackTraces().keySet()).isSubsetOf(threadsBefore);
        assertThat(spillDirectory).isEmptyDirectory();
    }

    @Test
    void cleansUpAfterSuccess() {
        assertThat(engine.run(job.build(), Output.path(dataDirectory.resolve("out.csv.gz")))
                        .rowsWritten())
                .isEqualTo(ROW_COUNT + 1);
    }

    @Test
    void cleansUpAfterBadRow() {
        assertThatExceptionOfType(BadRowException.class)
                .isThrownBy(() -> engine.run(
                        job.agg("count(*) as count, sum(x)").build(), Output.path(dataDirectory.resolve("out.csv"))));
        assertThat(dataDirectory.toFile().list()).containsExactly("in.csv");
    }

    @Test
    void cleansUpAfterCallbackException() {
        Output failingOutput = Output.rows(_ -> {
            throw new UnsupportedOperationException();
        });
        assertThatExceptionOfType(UnsupportedOperationException.class)
                .isThrownBy(() -> engine.run(job.build(), failingOutput));
    }

    @Test
    void cleansUpAfterInterrupt() {
        Thread caller = Thread.currentThread();
        assertThatExceptionOfType(CancelledException.class)
                .isThrownBy(() -> engine.run(job.build(), Output.rows(_ -> caller.interrupt())));
        assertThat(Thread.interrupted()).isTrue();
    }
}
