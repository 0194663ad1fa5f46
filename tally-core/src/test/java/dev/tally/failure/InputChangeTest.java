package dev.tally.failure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tally.Engine;
import dev.tally.Job;
import dev.tally.Listener;
import dev.tally.Output;
import dev.tally.Settings;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// An input that changes after its header was read is never parsed with that header.
class InputChangeTest {
    private static final String OLD_ROWS = "id,amount\n" + "2,700\n".repeat(1000);

    @TempDir
    Path tempDirectory;

    private interface Change {
        void apply(Path file) throws IOException;
    }

    /// Applies `change` to the second input while the first is being scanned, and returns the sum of `amount`.
    private String sumWithChange(String name, Change change) throws IOException {
        Path first = Files.writeString(tempDirectory.resolve("first.csv"), "id,amount\n1,5\n");
        Path second = writeRows(tempDirectory.resolve(name), OLD_ROWS);
        AtomicBoolean changed = new AtomicBoolean();
        Listener listener = new Listener() {
            @Override
            public void progress(String phase, long done, long total) {
                try {
                    if (!changed.getAndSet(true)) {
                        change.apply(second);
                    }
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        };
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        Engine.local(Settings.defaults().withThreads(1).withListener(listener))
                .run(
                        Job.builder()
                                .input(first)
                                .input(second)
                                .agg("sum(amount) as total")
                                .build(),
                        Output.stream(output));
        return output.toString(UTF_8);
    }

    private static Path writeRows(Path file, String rows) throws IOException {
        try (OutputStream stored = Files.newOutputStream(file);
                OutputStream stream = file.toString().endsWith(".gz") ? new GZIPOutputStream(stored) : stored) {
            stream.write(rows.getBytes(UTF_8));
        }
        return file;
    }

    @ParameterizedTest
    @ValueSource(strings = {"second.csv", "second.csv.gz"})
    void replacementByRenameFailsJob(String name) throws IOException {
        Path replacement = writeRows(tempDirectory.resolve("new-" + name), "amount,id\n" + "700,2\n".repeat(2000));

        assertThatThrownBy(() ->
                        sumWithChange(name, file -> Files.move(replacement, file, StandardCopyOption.ATOMIC_MOVE)))
                .hasMessageContainingAll(name, "while it was being read");
    }

    @ParameterizedTest
    @ValueSource(ints = {1000, 2000})
    void rewriteInPlaceFailsJob(int rowCount) {
        assertThatThrownBy(() -> sumWithChange(
                        "second.csv",
                        file -> Files.setLastModifiedTime(
                                writeRows(file, "amount,id\n" + "700,2\n".repeat(rowCount)), FileTime.fromMillis(0))))
                .hasMessageContainingAll("second.csv", "modified");
    }

    @Test
    void appendedFileIsReadToItsListedSize() throws IOException {
        assertThat(sumWithChange(
                        "second.csv",
                        file -> Files.setLastModifiedTime(
                                Files.writeString(file, "3,1\n", StandardOpenOption.APPEND), FileTime.fromMillis(0))))
                .isEqualTo("total\n700005\n");
    }
}
