package dev.tally.failure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.tally.Engine;
import dev.tally.Job;
import dev.tally.Output;
import dev.tally.Row;
import dev.tally.RunException;
import dev.tally.Settings;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class SpillTest {
    @TempDir
    Path tempDirectory;

    private static void runSpillingJob(Path spillDirectory, Consumer<Row> rowConsumer) {
        String csv = IntStream.range(0, 50_000).mapToObj(Integer::toString).collect(joining("\n", "n\n", "\n"));
        Job job = Job.builder()
                .input("in.csv", new ByteArrayInputStream(csv.getBytes(UTF_8)))
                .sort("n desc")
                .build();
        Engine.local(Settings.defaults().withMemory(64 << 10).withTempDir(spillDirectory))
                .run(job, Output.rows(rowConsumer));
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void spillFileIsPrivateAndUnlinked() {
        List<String> permissions = new ArrayList<>();
        runSpillingJob(tempDirectory, row -> {
            if (row.get("n").equals("49999")) {
                assertThat(tempDirectory).isEmptyDirectory();
                permissions.addAll(getOpenFilePermissions());
            }
        });
        assertThat(permissions).containsExactly("rw-------");
        assertThat(getOpenFilePermissions()).isEmpty();
    }

    private List<String> getOpenFilePermissions() {
        List<String> permissions = new ArrayList<>();
        for (File descriptor : new File("/proc/self/fd").listFiles()) {
            try {
                if (Files.readSymbolicLink(descriptor.toPath()).startsWith(tempDirectory)) {
                    permissions.add(PosixFilePermissions.toString(Files.getPosixFilePermissions(descriptor.toPath())));
                }
            } catch (IOException _) {
                // The descriptor was closed after the directory was listed.
                continue;
            }
        }
        return permissions;
    }

    @Test
    void missingTempDirectoryReportsItsPath() {
        assertThatExceptionOfType(RunException.class)
                .isThrownBy(() -> runSpillingJob(tempDirectory.resolve("gone"), _ -> {}))
                .withMessageContainingAll("gone", "no such file or directory");
    }
}
