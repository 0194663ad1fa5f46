package dev.tally.failure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tally.CancelledException;
import dev.tally.Engine;
import dev.tally.Job;
import dev.tally.Output;
import dev.tally.Result;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Named pipes are read and written directly, and an interrupt cancels a job that is blocked on one.
@DisabledOnOs(OS.WINDOWS)
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class NamedPipeTest {
    private static final String ROWS = "k,n\n" + "a,1\n".repeat(300_000);

    @TempDir
    Path tempDirectory;

    private Path pipe;
    private Path file;

    @BeforeEach
    void setUp() throws Exception {
        pipe = tempDirectory.resolve("pipe.csv");
        assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor())
                .isZero();
        file = Files.writeString(tempDirectory.resolve("file.csv"), ROWS);
    }

    private record RunningJob(Thread thread, FutureTask<Result> result) {
        static RunningJob startCopy(Path source, Path target) {
            Job job = Job.builder().input(source).overwrite().build();
            FutureTask<Result> result = new FutureTask<>(() -> Engine.local().run(job, Output.path(target)));
            return new RunningJob(Thread.ofPlatform().daemon().start(result), result);
        }

        void cancel() {
            thread.interrupt();
            assertThatThrownBy(result::get).hasCauseInstanceOf(CancelledException.class);
        }
    }

    @Test
    void jobReadsPipeWrittenByAnotherJob() throws Exception {
        RunningJob writer = RunningJob.startCopy(file, pipe);
        RunningJob.startCopy(pipe, tempDirectory.resolve("out.csv")).result().get();
        assertThat(writer.result().get().rowsWritten()).isEqualTo(300_000);
        assertThat(Files.mismatch(file, tempDirectory.resolve("out.csv"))).isEqualTo(-1);
        assertThat(Files.isRegularFile(pipe)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void blockedOpenCanBeCancelled(boolean pipeIsInput) throws Exception {
        RunningJob job = pipeIsInput ? RunningJob.startCopy(pipe, file) : RunningJob.startCopy(file, pipe);
        Thread.sleep(300);
        job.cancel();
        assertThat(tempDirectory.toFile().list()).containsExactlyInAnyOrder("pipe.csv", "file.csv");
        // Unblocks the abandoned `open` call.
        new RandomAccessFile(pipe.toFile(), "rw").close();
    }

    @Test
    void blockedReadCanBeCancelled() throws Exception {
        RunningJob job = RunningJob.startCopy(pipe, file);
        try (OutputStream idleWriter = new FileOutputStream(pipe.toFile())) {
            idleWriter.write(ROWS.replace('a', 'b').getBytes(UTF_8));
            job.cancel();
        }
        assertThat(Files.readString(file).equals(ROWS)).isTrue();
        assertThat(tempDirectory.toFile().list()).containsExactlyInAnyOrder("pipe.csv", "file.csv");
    }

    @Test
    void blockedWriteCanBeCancelled() throws Exception {
        RunningJob job = RunningJob.startCopy(file, pipe);
        try (InputStream stalledReader = new FileInputStream(pipe.toFile())) {
            assertThat(stalledReader.read()).isEqualTo('k');
            job.cancel();
            assertThat(stalledReader.read(new byte[ROWS.length()])).isLessThan(ROWS.length() - 1);
        }
    }
}
