package dev.tally.hadoop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tally.Engine;
import dev.tally.Job;
import dev.tally.Listener;
import dev.tally.Output;
import dev.tally.Settings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Outputs on a file system with the contract of an object store, and with no authority in its URIs.
class ObjectStoreTest {
    @TempDir
    Path tempDirectory;

    private Path bucket;
    private Settings settings;

    @BeforeEach
    void configureStore() throws IOException {
        bucket = Files.createDirectory(tempDirectory.resolve("bucket"));
        settings = Settings.defaults()
                .withTempDir(tempDirectory)
                .withHadoop(Map.of(
                        "fs.objects.impl",
                        ObjectFileSystem.class.getName(),
                        "fs.objects.impl.disable.cache",
                        "true",
                        "hadoop.tmp.dir",
                        tempDirectory + "/hadoop"));
    }

    private Job.Builder createJob(String value) {
        String rows = "k,v\na," + value + "\nb," + value + "\n";
        return Job.builder()
                .input("in.csv", new ByteArrayInputStream(rows.getBytes(UTF_8)))
                .overwrite();
    }

    private Engine createFailingEngine(String targetSuffix) {
        Map<String, String> properties = new HashMap<>(settings.hadoop());
        properties.put(ObjectFileSystem.FAILING_TARGET, targetSuffix);
        return Engine.local(settings.withHadoop(properties));
    }

    @Test
    void tasksWriteToUriWithoutAuthority() {
        HadoopEngine.create(settings).run(createJob("1").build(), Output.path("objects:" + bucket + "/out/"));

        assertThat(bucket.resolve("out/part-r-00000")).hasContent("a\t1\nb\t1\n");
        assertThat(bucket.toFile().list()).containsExactly("out");
        assertThat(bucket.resolve("out").toFile().list()).containsExactlyInAnyOrder("_SUCCESS", "part-r-00000");
    }

    @Test
    void lostTaskOutputFailsJob() {
        Engine engine = HadoopEngine.create(settings.withListener(new Listener() {
            @Override
            public void status(String message) {
                if (message.contains(" ran ")) {
                    try (Stream<Path> paths = Files.walk(bucket)) {
                        for (Path part : paths.filter(path -> path.endsWith("part-r-00000"))
                                .toList()) {
                            Files.delete(part);
                        }
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                }
            }
        }));

        assertThatThrownBy(() -> engine.run(createJob("1").build(), Output.path("objects://" + bucket + "/out/")))
                .hasMessageContaining("the tasks wrote 2 rows in 8 bytes");
        assertThat(bucket).isEmptyDirectory();
    }

    @Test
    void failedRenameRestoresOldFile() throws IOException {
        Path old = Files.writeString(bucket.resolve("out.csv"), "old");

        assertThatThrownBy(() -> createFailingEngine("bucket/out.csv")
                        .run(createJob("1").build(), Output.path("objects://" + old)))
                .hasMessageContaining("copy failed");
        assertThat(old).hasContent("old");
        assertThat(bucket.toFile().list()).containsExactly("out.csv");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "previous/k=a/part-r-00000",
                "previous/k=b/part-r-00000",
                "out/k=a/part-r-00000",
                "out/k=b/part-r-00000",
                "out/_SUCCESS"
            })
    void failedRenameRestoresOldDirectory(String targetSuffix) {
        Output output = Output.path("objects://" + bucket + "/out/");
        Engine.local(settings).run(createJob("1").partitionBy("k").build(), output);

        assertThatThrownBy(() -> createFailingEngine(targetSuffix)
                        .run(createJob("2").partitionBy("k").build(), output))
                .hasMessageContaining("copy failed");
        assertThat(bucket.resolve("out").toFile().list()).containsExactlyInAnyOrder("_SUCCESS", "k=a", "k=b");
        assertThat(bucket.resolve("out/k=a/part-r-00000")).hasContent("1\n");
        assertThat(bucket.resolve("out/k=b/part-r-00000")).hasContent("1\n");
    }
}
