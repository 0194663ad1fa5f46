package dev.tally.cli;

import static dev.tally.cli.CommandResult.createLauncher;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/// Tests the command as a process: pipes, signals and locales.
@Timeout(120)
class ProcessIT {
    /// Much larger than a pipe buffer.
    private static final String MANY_ROWS = "k,n\n" + "a,1\n".repeat(2_000_000);

    @TempDir
    Path tempDirectory;

    @Test
    void brokenPipeTerminatesJobSilently() throws Exception {
        Process tally = createLauncher(Files.writeString(tempDirectory.resolve("in.csv"), MANY_ROWS)
                        .toString())
                .start();
        assertThat(tally.getInputStream().readNBytes(4)).asString(UTF_8).isEqualTo("k\tn\n");
        tally.getInputStream().close();
        assertThat(tally.getErrorStream()).isEmpty();
        assertThat(tally.waitFor()).isEqualTo(141);
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void writeErrorPrintsOneLine() throws Exception {
        assertThat(CommandResult.of(createLauncher("@examples/pairs.tally").redirectOutput(new File("/dev/full"))))
                .isEqualTo(
                        new CommandResult(1, "", "tally: cannot write to standard output: No space left on device\n"));
    }

    @Test
    void chineseNamesWorkInTheCLocale() throws Exception {
        Path input = Files.writeString(tempDirectory.resolve("成绩.csv"), "姓名,分\n甲,1\n乙,2\n");
        ProcessBuilder tally = createLauncher(input.toString(), "--where", "姓名 = '乙'", "--select", "分");
        tally.environment().put("LC_ALL", "C");
        assertThat(CommandResult.of(tally).out()).isEqualTo("分\n2\n");
    }

    @Test
    void localJobLoadsNoHadoopClass() throws Exception {
        Path log = tempDirectory.resolve("classes.log");
        ProcessBuilder tally = createLauncher("@examples/pairs.tally");
        tally.environment().put("TALLY_JAVA_OPTS", "-Xlog:class+load:file=" + log);
        assertThat(CommandResult.of(tally).status()).isZero();
        assertThat(log).content().contains("dev.tally.cli.Main").doesNotContain("org.apache.hadoop");
    }

    @Test
    void launcherAndHadoopJarMatchLocalResult() throws Exception {
        CommandResult expected = new CommandResult(
                0, Files.readString(CommandResult.REPOSITORY_ROOT.resolve("examples/expected/bills.tsv")), "");
        String tempDirOption = "-Dhadoop.tmp.dir=" + tempDirectory;
        assertThat(CommandResult.of(createLauncher("@examples/bills.tally", "--engine", "hadoop", tempDirOption, "-q")))
                .isEqualTo(expected);
        assertThat(CommandResult.of(BuildArtifacts.createHadoopJarProcess(
                        "-fs", "file:///", "@examples/bills.tally", "-d", "\\t", tempDirOption, "-q")))
                .isEqualTo(expected);
    }
}
