package dev.tally.failure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.tally.Engine;
import dev.tally.Job;
import dev.tally.Output;
import dev.tally.TallyException;
import dev.tally.concurrent.WorkerGroup;
import dev.tally.filesystem.StagingDirectory;
import dev.tally.filesystem.StorageResolver;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// An existing output is replaced only with `overwrite`, only if that is safe, and only by a complete result.
class OverwriteTest {
    private static final String ROWS = "k,n\na,1\nb,2\n";

    @TempDir
    Path tempDirectory;

    private Path input;
    private Job.Builder job;

    @BeforeEach
    void setUp() throws IOException {
        input = writeFile("in.csv", ROWS);
        job = Job.builder().input(input);
    }

    @AfterEach
    void assertNoStagingDirectoryRemains() throws IOException {
        try (Stream<Path> paths = Files.walk(tempDirectory)) {
            assertThat(paths).noneMatch(path -> path.getFileName().toString().startsWith(".tally"));
        }
    }

    private Path writeFile(String name, String text) throws IOException {
        Files.createDirectories(tempDirectory.resolve(name).getParent());
        return Files.writeString(tempDirectory.resolve(name), text);
    }

    private String resolvePath(String name) {
        return tempDirectory + "/" + name;
    }

    private void runJob(String output) {
        Engine.local().run(job.build(), Output.path(resolvePath(output)));
    }

    private void assertRejected(String output, String expectedMessage) {
        assertThatExceptionOfType(TallyException.class)
                .isThrownBy(() -> runJob(output))
                .withMessageContaining(expectedMessage);
    }

    @ParameterizedTest
    @ValueSource(strings = {"out.csv", "rejects.csv", "report.json"})
    void eachExistingFileRequiresOverwrite(String name) throws IOException {
        Path old = writeFile(name, "old");
        job.rejects(resolvePath("rejects.csv")).report(resolvePath("report.json"));
        assertRejected("out.csv", name + " already exists");
        assertThat(old).hasContent("old");
        assertThat(tempDirectory.toFile().list()).containsExactlyInAnyOrder("in.csv", name);
        job.overwrite();
        runJob("out.csv");
        assertThat(old).content().doesNotContain("old");
    }

    @Test
    void failurePreservesOutputRejectsAndReport() throws IOException {
        List<Path> old = List.of(
                writeFile("out/_SUCCESS", "old"), writeFile("rejects.csv", "old"), writeFile("report.json", "old"));
        job.rejects(resolvePath("rejects.csv"))
                .report(resolvePath("report.json"))
                .overwrite()
                .part("1 - n");
        assertRejected("out/", "--part needs an integer");
        assertThat(old).allSatisfy(file -> assertThat(file).hasContent("old"));
    }

    @Test
    void parentDirectoriesAreCreatedOnlyOnSuccess() {
        job.agg("sum(k)");
        assertRejected("2015/may/out.csv", "not a number");
        assertThat(tempDirectory.toFile().list()).containsExactly("in.csv");
        job = Job.builder().input(input).report(resolvePath("2015/report.json"));
        runJob("2015/may/out.csv");
        assertThat(tempDirectory.resolve("2015/may/out.csv")).hasContent(ROWS);
    }

    @Test
    void fileCreatedDuringRunIsNotOverwritten() {
        job = Job.builder().input("in.csv", new ByteArrayInputStream(ROWS.getBytes(UTF_8)) {
            @Override
            public int readNBytes(byte[] bytes, int start, int length) {
                return read(bytes, start, length);
            }

            @Override
            public synchronized int read(byte[] bytes, int start, int length) {
                try {
                    writeFile("out.csv", "another's");
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
                return super.read(bytes, start, length);
            }
        });
        assertRejected("out.csv", "already exists");
        assertThat(tempDirectory.resolve("out.csv")).hasContent("another's");
    }

    @Test
    void directoryIsReplacedOnlyIfEmptyOrJobOutput() throws IOException {
        Path unrelatedFile = writeFile("out/thesis.txt", "years of work");
        job.overwrite();
        assertRejected("out/", "has no _SUCCESS");
        assertThat(unrelatedFile).hasContent("years of work");
        Files.delete(unrelatedFile);
        runJob("out/");
        writeFile("out/part-r-00007", "stale");
        runJob("out/");
        assertThat(tempDirectory.resolve("out").toFile().list()).containsExactlyInAnyOrder("_SUCCESS", "part-r-00000");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void killedContentReplacementIsUnreadableUntilRolledBack() throws IOException {
        String workspace = "out/.tally-0123456789abcdef";
        writeFile(workspace + ".replacing", "part-r-00000/part-r-00001/_SUCCESS");
        writeFile(workspace + "/previous/part-r-00000", "old");
        writeFile(workspace + "/previous/_SUCCESS", "");
        writeFile(workspace + "/previous-complete", "");
        Files.setPosixFilePermissions(
                writeFile(workspace + "/owner", "1").getParent(), PosixFilePermissions.fromString("rwx------"));
        writeFile("out/part-r-00000", "new");
        writeFile("out/part-r-00001", "new");

        job = Job.builder().input(resolvePath("out"));
        assertRejected("copy.csv", "is incomplete");

        job = Job.builder().input(input);
        assertRejected("out/", "already exists");
        assertThat(tempDirectory.resolve("out").toFile().list()).containsExactlyInAnyOrder("_SUCCESS", "part-r-00000");
        assertThat(tempDirectory.resolve("out/part-r-00000")).hasContent("old");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void interruptedCleanupIsFinishedByLaterRun() throws IOException {
        StagingDirectory workspace = new StagingDirectory(
                StorageResolver.resolveLocal(tempDirectory.toString()).toCanonicalPath());
        Path partFile = writeFile(workspace.resolve("new").getParent().getFileName() + "/new/k=a/part-r-00000", "");

        assertThatExceptionOfType(UncheckedIOException.class)
                .isThrownBy(() -> {
                    Thread.currentThread().interrupt();
                    WorkerGroup.runWithGracePeriod(Duration.ZERO, () -> {
                        try {
                            while (!Thread.currentThread().isInterrupted()) {
                                Thread.onSpinWait();
                            }
                            workspace.resolve("new").delete();
                        } catch (IOException e) {
                            throw new UncheckedIOException(e);
                        }
                    });
                })
                .withCauseInstanceOf(InterruptedIOException.class);
        assertThat(Thread.interrupted()).isTrue();
        assertThat(partFile).exists();

        // A copy of the lock file is not locked, as after the owner's exit.
        Path abandoned =
                Files.move(Path.of(workspace.resolve("").path()), tempDirectory.resolve(".tally-0123456789abcdef"));
        Files.move(writeFile("owner", "1"), abandoned.resolve("owner"), StandardCopyOption.ATOMIC_MOVE);
        runJob("out.csv");
        assertThat(abandoned).doesNotExist();
    }

    @Test
    void fileAndDirectoryDoNotReplaceEachOther() throws IOException {
        writeFile("out/_SUCCESS", "");
        job.overwrite();
        assertRejected("out", "is a directory");
        assertRejected("in.csv/", "is a file");
        assertRejected("in.csv/a/out.csv", "in.csv is not a directory");
        assertThat(input).hasContent(ROWS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"out", "out/part-r-00000", "out/p*", "link", "out/../link/part-r-00000"})
    @DisabledOnOs(OS.WINDOWS)
    void directoryContainingInputIsNeverReplaced(String name) throws IOException {
        runJob("out/");
        Files.createSymbolicLink(tempDirectory.resolve("link"), tempDirectory.resolve("out"));
        job = Job.builder().input(resolvePath(name)).top(1).overwrite();
        assertRejected("out/", "because the job reads");
        assertThat(tempDirectory.resolve("out/part-r-00000")).hasContent("a\t1\nb\t2\n");
    }

    @Test
    void partitionAbsentFromNewResultIsPreserved() {
        job.partitionBy("k").overwrite();
        runJob("out/");
        runJob("out/");
        job.where("k = 'a'");
        assertRejected("out/", "contains k=b, which the new result lacks");
        assertThat(tempDirectory.resolve("out/k=b/part-r-00000")).hasContent("2\n");
    }

    @Test
    void onlyResultMayReplaceInput() {
        job.overwrite().rejects(input.toString());
        assertRejected("out.csv", "because the job reads");
        job = Job.builder().input(input).overwrite().sort("n desc");
        runJob("in.csv");
        assertThat(input).hasContent("k,n\nb,2\na,1\n");
    }

    @ParameterizedTest
    @CsvSource({"out.csv, ./out.csv", "out/, out/rejects.csv"})
    void overlappingOutputPathsAreRejected(String output, String rejects) {
        job.rejects(resolvePath(rejects));
        assertRejected(output, "written over each other");
        assertThat(tempDirectory.toFile().list()).containsExactly("in.csv");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void overwritePreservesSymlinkAndPermissions() throws IOException {
        Path privateFile = Files.setPosixFilePermissions(
                writeFile("secret.csv", "old"), PosixFilePermissions.fromString("rw-------"));
        Path link = Files.createSymbolicLink(tempDirectory.resolve("out.csv"), Path.of("secret.csv"));
        job.overwrite();
        runJob("out.csv");
        assertThat(link).isSymbolicLink();
        assertThat(privateFile).hasContent(ROWS);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(privateFile)))
                .isEqualTo("rw-------");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void partitionDirectoriesKeepTheirModeAndAttributes() throws IOException {
        job.partitionBy("1 + 1 as a, 2 + 2 as b").overwrite();
        runJob("out/");
        Path outer = Files.setAttribute(tempDirectory.resolve("out/a=2"), "unix:mode", 02750);
        Path inner = Files.setAttribute(outer.resolve("b=4"), "unix:mode", 0700);
        boolean hasAttributes = Files.getFileStore(inner).supportsFileAttributeView("user");
        if (hasAttributes) {
            Files.setAttribute(inner, "user:owner", new byte[] {7});
        }
        runJob("out/");
        assertThat((Integer) Files.getAttribute(outer, "unix:mode") & 07777).isEqualTo(02750);
        assertThat((Integer) Files.getAttribute(inner, "unix:mode") & 07777).isEqualTo(0700);
        assertThat(inner.resolve("part-r-00000")).isNotEmptyFile();
        assertThat(Files.readAttributes(inner, "user:*")).hasSize(hasAttributes ? 1 : 0);
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void readOnlySubdirectoryIsDeletedWithOldOutput() throws IOException {
        runJob("out/");
        Files.setPosixFilePermissions(
                writeFile("out/logs/log", "old").getParent(), PosixFilePermissions.fromString("r-x------"));
        job.overwrite();
        runJob("out/");
        assertThat(tempDirectory.resolve("out/logs")).doesNotExist();
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void symlinksInReplacedDirectoryAreNotFollowed() throws IOException {
        Path symlinkedFile = writeFile("kept/file", "kept");
        runJob("out/");
        Files.createSymbolicLink(tempDirectory.resolve("out/link"), symlinkedFile.getParent());
        job.overwrite();
        runJob("out/");
        assertThat(symlinkedFile).hasContent("kept");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void symlinkNamedLikeStagingDirectoryIsNotCleanedUp() throws IOException {
        Path symlinkedFile = writeFile("kept/file", "kept");
        Files.setPosixFilePermissions(symlinkedFile.getParent(), PosixFilePermissions.fromString("rwx------"));
        Files.setLastModifiedTime(symlinkedFile.getParent(), FileTime.fromMillis(0));
        Path link =
                Files.createSymbolicLink(tempDirectory.resolve(".tally-0123456789abcdef"), symlinkedFile.getParent());
        runJob("out.csv");
        assertThat(symlinkedFile).hasContent("kept");
        Files.delete(link);
    }
}
