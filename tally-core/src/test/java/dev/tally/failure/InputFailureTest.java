package dev.tally.failure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tally.DataException;
import dev.tally.Engine;
import dev.tally.Job;
import dev.tally.Listener;
import dev.tally.Output;
import dev.tally.RunException;
import dev.tally.Settings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// An input that cannot be read completely fails the job, even if it skips bad rows.
class InputFailureTest {
    @TempDir
    Path inputDirectory;

    @TempDir
    Path outputDirectory;

    private void assertFails(Path input, Settings settings, String... expectedMessageParts) throws IOException {
        Path oldOutput = Files.writeString(outputDirectory.resolve("out.csv"), "old");
        Job job = Job.builder().input(input).skipBadRows().overwrite().build();
        assertThatThrownBy(() -> Engine.local(settings).run(job, Output.path(oldOutput)))
                .isInstanceOfAny(RunException.class, DataException.class)
                .hasMessageContainingAll(expectedMessageParts);
        assertThat(oldOutput).hasContent("old");
        assertThat(outputDirectory.toFile().list()).containsExactly("out.csv");
    }

    private static void truncate(Path file, long size) {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            channel.truncate(size);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /// The larger file is memory-mapped. It is truncated late, after the scan code is JIT-compiled.
    @ParameterizedTest
    @ValueSource(ints = {2 << 20, 20 << 20})
    void fileTruncatedDuringScanFailsJob(int bytes) throws IOException {
        Path input = Files.writeString(inputDirectory.resolve("in.csv"), "k,n\n" + "abcde,1\n".repeat(bytes / 8));
        Listener truncatingListener = new Listener() {
            @Override
            public void progress(String phase, long done, long total) {
                if (done > total * 3 / 4) {
                    truncate(input, 1000);
                }
            }
        };
        Settings settings = Settings.defaults().withThreads(2).withChunkSize(1024);
        assertFails(input, settings.withListener(truncatingListener), "in.csv", "shrank");
    }

    @ParameterizedTest
    @CsvSource({"gz, 10", "gz, 100000", "zst, 10", "zst, 100000"})
    void truncatedCompressedFileFailsJob(String extension, int rowCount) throws IOException {
        Path uncompressed = Files.writeString(
                inputDirectory.resolve("plain.csv"),
                new Random(1).longs(rowCount).mapToObj(Long::toString).collect(joining("\n", "n\n", "\n")));
        Path compressed = inputDirectory.resolve("in.csv." + extension);
        Engine.local().run(Job.builder().input(uncompressed).build(), Output.path(compressed));
        long size = Files.size(compressed);
        for (long truncatedSize : new long[] {size - 1, size - 8, size / 2, 5}) {
            truncate(compressed, truncatedSize);
            assertFails(
                    compressed,
                    Settings.defaults(),
                    "in.csv." + extension,
                    extension.equals("gz") ? "truncated" : "Truncated");
        }
    }

    @Test
    void missingFileFailsJob() throws IOException {
        assertFails(inputDirectory.resolve("in.csv"), Settings.defaults(), "in.csv: no such file");
    }

    @ParameterizedTest
    @ValueSource(strings = {"gone.csv", "b.csv"})
    @DisabledOnOs(OS.WINDOWS)
    void brokenSymlinkInDirectoryFailsJob(String target) throws IOException {
        Files.writeString(inputDirectory.resolve("a.csv"), "n\n1\n");
        Files.createSymbolicLink(inputDirectory.resolve("b.csv"), Path.of(target));
        assertFails(inputDirectory, Settings.defaults(), "cannot read", "b.csv");
    }

    @Test
    void streamErrorAfterManyRowsFailsJob() {
        InputStream failingStream = new InputStream() {
            @Override
            public int read() throws IOException {
                throw new IOException("the cable is out");
            }
        };
        InputStream rows = new ByteArrayInputStream(("k,n\n" + "a,1\n".repeat(500_000)).getBytes(UTF_8));
        Job job = Job.builder()
                .input("feed", new SequenceInputStream(rows, failingStream))
                .build();
        assertThatExceptionOfType(RunException.class)
                .isThrownBy(() -> Engine.local().run(job, Output.path(outputDirectory.resolve("out.csv"))))
                .withMessage("cannot read feed: the cable is out");
        assertThat(outputDirectory).isEmptyDirectory();
    }
}
