package dev.tally.cli;

import static dev.tally.cli.CommandResult.createLauncher;
import static dev.tally.cli.CommandResult.createProcess;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Tests the distribution archive, the launcher and `hadoop jar`.
@Timeout(120)
class LauncherIT {
    private static Path installDirectory;

    @TempDir
    Path tempDirectory;

    @BeforeAll
    static void extractArchive(@TempDir Path sharedDirectory) throws Exception {
        Path targetDirectory = Files.createDirectory(sharedDirectory.resolve("with space"));
        assertThat(CommandResult.of(createProcess(
                                Path.of("tar"),
                                "xzf",
                                BuildArtifacts.getArchivePath().toString(),
                                "-C",
                                targetDirectory.toString()))
                        .status())
                .isZero();
        installDirectory = targetDirectory.resolve(BuildArtifacts.getBaseName());
    }

    @Test
    void launcherRunsViaSymlinkAndBuildsAotCacheInBackground() throws Exception {
        Path cache = tempDirectory.resolve("cache");
        ProcessBuilder tally = createProcess(
                Files.createSymbolicLink(tempDirectory.resolve("link"), installDirectory.resolve("bin/tally")),
                "--version");
        tally.environment().remove("TALLY_LIB");
        tally.environment().put("TALLY_CACHE", cache.toString());
        CommandResult expected = new CommandResult(0, "tally " + Help.readVersion() + "\n", "");
        assertThat(CommandResult.of(tally)).isEqualTo(expected);

        while (!Stream.of(cache.toFile().list())
                .sorted()
                .collect(Collectors.joining(" "))
                .matches("(\\d+\\.aot) \\1\\.text")) {
            Thread.sleep(100);
        }
        tally.environment().put("TALLY_JAVA_OPTS", "-XX:AOTMode=on");
        assertThat(CommandResult.of(tally)).isEqualTo(expected);

        for (String options : List.of("-XX:+UseG1GC", "-XX:+UseZGC", "-Xshare:off")) {
            tally.environment().put("TALLY_JAVA_OPTS", options);
            assertThat(CommandResult.of(tally)).as(options).isEqualTo(expected);
        }

        for (File cacheFile : cache.toFile().listFiles()) {
            Files.delete(cacheFile.toPath());
            Files.writeString(cacheFile.toPath(), "damaged");
        }
        tally.environment().remove("TALLY_JAVA_OPTS");
        assertThat(CommandResult.of(tally)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "TALLY_JAVA_OPTS"})
    void startsWithAnotherCollectorOrALargeInitialHeap(String variable) throws Exception {
        for (String options : List.of("-XX:+UseG1GC", "-Xms256m", "-XX:+UseParallelGC -XX:InitialHeapSize=1g")) {
            ProcessBuilder tally = createLauncher("--memory", "64m", "--version");
            tally.environment().put(variable, options);
            assertThat(CommandResult.of(tally).out()).as(options).isEqualTo("tally " + Help.readVersion() + "\n");
        }
    }

    @Test
    void manyMediansOnManyThreadsFitTheHeap() throws Exception {
        Path input = Files.write(
                tempDirectory.resolve("in.csv"),
                IntStream.range(0, 1_000_000)
                        .mapToObj(row -> row % 100 + "," + row + ".25")
                        .toList());
        String medians = IntStream.range(0, 20)
                .mapToObj(addend -> "median(c2 + " + addend + ")")
                .collect(Collectors.joining(","));
        CommandResult result = CommandResult.of(createLauncher(
                input.toString(), "--by", "c1", "--agg", medians, "--memory", "128m", "--threads", "16"));
        assertThat(result.status()).isZero();
        assertThat(result.out()).contains("\n0\t499950.25\t499951.25\t");
    }

    @Test
    void failedCacheBuildLeavesNoTrainingFiles() throws Exception {
        Path cache = tempDirectory.resolve("cache");
        ProcessBuilder tally = createLauncher("--version");
        tally.environment().put("TALLY_CACHE", cache.toString());
        // Only the JVM that assembles the cache, after the training run, reads this variable.
        tally.environment().put("JDK_AOT_VM_OPTIONS", "-XX:+NoSuchOption");
        assertThat(CommandResult.of(tally).status()).isZero();

        while (cache.toFile().list().length == 0) {
            Thread.sleep(20);
        }
        File lockDirectory = cache.toFile().listFiles()[0];
        while (lockDirectory.list().length == 0) {
            Thread.sleep(20);
        }
        while (lockDirectory.list().length > 0) {
            Thread.sleep(100);
        }
        assertThat(cache.toFile().listFiles()).containsExactly(lockDirectory);
    }

    @Test
    void archiveContainsManPageAndCompletions() throws Exception {
        assertThat(installDirectory.resolve("share/man/man1/tally.1")).content().contains("\\-\\-partition\\-by EXPRS");
        assertThat(installDirectory.resolve("share/zsh/site-functions/_tally"))
                .content()
                .contains("*--partition-by[");
        String script = "source \"$0\"; _tally tally --den x; echo $COMPREPLY; _tally tally m --to; echo $COMPREPLY";
        Path completion = installDirectory.resolve("share/bash-completion/completions/tally");
        assertThat(CommandResult.of(createProcess(Path.of("bash"), "-c", script, completion.toString()))
                        .out())
                .isEqualTo("--dense-rank\nmarkdown\n");
    }

    @ParameterizedTest
    @CsvSource({"--memory 128m,192", "--memory=1GiB,1088", "--memory 1.5g,1600", "--memory 065536KB,128"})
    void memoryOptionSetsMaxHeapSize(String option, long expectedMegabytes) throws Exception {
        Path file = Files.writeString(
                tempDirectory.resolve("job"), "\uFEFF# --memory 9g\r\n" + option + "\r\n# --memory 8g");
        for (String args : new String[] {option, "@" + file}) {
            ProcessBuilder tally = createLauncher((args + " --version").split(" "));
            tally.environment().put("TALLY_JAVA_OPTS", "-XX:+PrintCommandLineFlags");
            assertThat(CommandResult.of(tally).err()).contains("-XX:MaxHeapSize=" + (expectedMegabytes << 20) + " ");
        }
    }

    @Test
    void hadoopJarDoesNotConsumeTallyOptions() throws Exception {
        CommandResult result = CommandResult.of(BuildArtifacts.createHadoopJarProcess(
                "-fs", "file:///", "-D", "a=b", "--engine", "local", "--to", "-files"));
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).startsWith("tally: --to needs").endsWith("not \"-files\"\n");
    }

    @Test
    void hadoopJarConvertsOrcToParquetAndReadsIt() throws Exception {
        Path orc = CommandResult.REPOSITORY_ROOT.resolve(
                "tally-core/src/test/resources/dev/tally/columnar/arrow-zlib.orc");
        String parquet = tempDirectory.resolve("out.parquet").toString();
        assertThat(CommandResult.of(BuildArtifacts.createHadoopJarProcess(orc.toString(), "-o", parquet, "-q"))
                        .status())
                .isZero();
        assertThat(CommandResult.of(BuildArtifacts.createHadoopJarProcess(parquet, "--agg", "sum(int8) as n"))
                        .out())
                .isEqualTo("n\n-3000\n");
    }

    @Test
    void hadoopJarRejectsMissingConfigurationFile() throws Exception {
        assertThat(CommandResult.of(BuildArtifacts.createHadoopJarProcess("-conf", "no-such.xml")))
                .isEqualTo(new CommandResult(2, "", "tally: cannot read no-such.xml, which -conf names\n"));
    }
}
