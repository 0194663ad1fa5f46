package dev.tally.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Failures that occur only in a separate process. After each, the old output must be intact and no temporary file may
/// remain.
@Timeout(120)
class IoFailureIT {
    @TempDir
    static Path inputDirectory;

    private static String numbersCsv;

    @TempDir
    Path tempDirectory;

    @BeforeAll
    static void writeInput() throws IOException {
        numbersCsv = IntStream.range(0, 1_500_000).mapToObj(Integer::toString).collect(joining("\n", "n\n", "\n"));
        Files.writeString(inputDirectory.resolve("numbers.csv"), numbersCsv);
        Files.writeString(inputDirectory.resolve("small.csv"), "k,n\na,1\nb,x\n");
    }

    /// Creates a shell that runs `script` in `tempDirectory`, with the input directory in `$IN`.
    private ProcessBuilder createShell(String script) {
        ProcessBuilder shell =
                CommandResult.createProcess(Path.of("bash"), "-c", script).directory(tempDirectory.toFile());
        shell.environment().merge("PATH", CommandResult.REPOSITORY_ROOT + "/bin:", (path, bin) -> bin + path);
        shell.environment().put("IN", inputDirectory.toString());
        return shell;
    }

    private CommandResult runScript(String script) throws Exception {
        return CommandResult.of(createShell(script));
    }

    private void writeOldOutput() throws IOException {
        Files.writeString(Files.createDirectory(tempDirectory.resolve("out")).resolve("_SUCCESS"), "old");
    }

    private void assertOnlyOldOutput() {
        assertThat(tempDirectory.toFile().list()).containsExactly("out");
        assertThat(tempDirectory.resolve("out").toFile().list()).containsExactly("_SUCCESS");
        assertThat(tempDirectory.resolve("out/_SUCCESS")).hasContent("old");
    }

    /// Starts a job that has consumed many rows and is blocked on standard input.
    private Process startBlockedJob(String options) throws IOException {
        Process tally = createShell("exec tally -o out/ --overwrite --temp-dir . " + options)
                .start();
        tally.getOutputStream().write(numbersCsv.getBytes(UTF_8));
        tally.getOutputStream().flush();
        return tally;
    }

    private Path findStagingDirectory() {
        File[] hiddenFiles = tempDirectory.toFile().listFiles((_, name) -> name.startsWith("."));
        assertThat(hiddenFiles).hasSize(1);
        return hiddenFiles[0].toPath();
    }

    @ParameterizedTest
    @CsvSource({"INT, 130, --report report.json", "TERM, 143, --sort n --memory 16m"})
    void signalCancelsJob(String signal, int expectedStatus, String options) throws Exception {
        // A build that runs as a background shell job ignores SIGINT, and so do its child processes.
        assumeFalse(runScript("kill -" + signal + " $$").status() == 0);
        writeOldOutput();
        Process tally = startBlockedJob(options);
        runScript("kill -" + signal + " " + tally.pid());
        assertThat(tally.getErrorStream()).hasContent("tally: cancelled\n");
        assertThat(tally.waitFor()).isEqualTo(expectedStatus);
        assertOnlyOldOutput();
    }

    @Test
    void laterRunCleansUpAfterKilledRunButNotLiveRun() throws Exception {
        writeOldOutput();
        Process tally = startBlockedJob("");
        Path stagingDirectory = findStagingDirectory();
        assertThat(runScript("tally $IN/small.csv -o other.csv && tally . --agg 'count(*)'; rm other.csv")
                        .out())
                .isEqualTo("count(*)\n2\n");
        assertThat(stagingDirectory.resolve("new/part-r-00000")).isNotEmptyFile();

        tally.destroyForcibly().waitFor();
        assertThat(stagingDirectory).exists();
        // Simulates a crash between the two renames of the commit.
        Files.move(
                tempDirectory.resolve("out"),
                Files.createDirectory(stagingDirectory.resolve("old")).resolve("out"));
        assertThat(runScript("tally $IN/small.csv -o out/").err()).startsWith("tally: out/ already exists");
        assertOnlyOldOutput();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --select n                           | cannot write out/
            --to xlsx --top 90000                | cannot write out/
            --sort n --memory 16m --temp-dir .   | cannot spill to .
            --top 0 --counter n%30000 --report r | cannot write r
            """)
    void fullDiskReportsWriteError(String options, String expectedMessage) throws Exception {
        writeOldOutput();
        CommandResult result = runScript("ulimit -f 64; tally $IN/numbers.csv -o out/ --overwrite " + options);
        assertThat(result.err()).matches("tally: " + expectedMessage + ": File too large\n(  .*\n)?");
        assertThat(result.status()).isEqualTo(1);
        assertOnlyOldOutput();
    }

    @ParameterizedTest
    @ValueSource(strings = {"--rejects", "--report"})
    @EnabledOnOs(OS.LINUX)
    void unwritableRejectsOrReportFailsJob(String option) throws Exception {
        writeOldOutput();
        assertThat(runScript("tally $IN/small.csv -o out/ --overwrite " + option + " /dev/full"))
                .isEqualTo(new CommandResult(1, "", "tally: cannot write /dev/full: No space left on device\n"));
        assertOnlyOldOutput();
    }

    @Test
    void unreadableFileReportsError() throws Exception {
        // Root can read any file unless it drops these capabilities.
        String dropPrivileges = "[ $UID = 0 ] && as='setpriv --bounding-set -dac_override,-dac_read_search'; ";
        runScript("cp $IN/small.csv . && chmod 0 small.csv");
        assumeTrue(runScript(dropPrivileges + "$as cat small.csv").err().startsWith("cat:"));
        assertThat(runScript(dropPrivileges + "$as tally small.csv"))
                .isEqualTo(new CommandResult(1, "", "tally: cannot read small.csv: permission denied\n"));
    }

    @Test
    void fileDescriptorPathsAreWrittenDirectly() throws Exception {
        assertThat(runScript("""
                { echo before; tally $IN/small.csv --agg 'sum(n)' -o /dev/stdout --rejects /dev/stderr; echo after; } >out 2>err
                echo before >log; tally $IN/small.csv --top 1 -o /dev/fd/5 5>>log
                cat out log
                """).out()).isEqualTo("before\nsum(n)\n1\nafter\nbefore\nk\tn\na\t1\n");
        assertThat(tempDirectory.resolve("err"))
                .content()
                .startsWith("file\tline")
                .contains("\tb,x\ntally: ");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "setfacl -m user:1234:rwx,group::--- out out.csv",
                "setfacl -d -m user:1234:rwx .",
                "chmod 2770 out",
                "[ $UID != 0 ] || chown 1234:4321 out out.csv"
            })
    @EnabledOnOs(OS.LINUX)
    void overwritePreservesAccessControl(String setup) throws Exception {
        writeOldOutput();
        assertThat(runScript("touch out.csv && " + setup).status()).isZero();
        CommandResult expected = runScript("getfacl -n out out.csv");

        assertThat(
                        runScript(
                                "for path in out/ out.csv; do tally $IN/small.csv -q -o $path --overwrite; done; getfacl -n out out.csv"))
                .isEqualTo(expected);
        assertThat(runScript("ls -A out; cat out/part* out.csv").out())
                .contains("part-r-00000\n", "a\t1\nb\tx\nk,n\na,1\nb,x\n")
                .doesNotContain(".tally");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void partFilesInheritDefaultAcl() throws Exception {
        assertThat(runScript(
                                "mkdir out; setfacl -d -m user:1234:r,other::--- out; tally $IN/small.csv -o out/ --overwrite; getfacl -n out/part*")
                        .out())
                .contains("user:1234:r--", "other::---");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-t tmpfs none", "--bind volume"})
    void mountPointIsReplacedInPlace(String source) throws Exception {
        String mount = "mkdir -p out volume; unshare -rm sh -ec 'mount " + source + " out; ";
        assumeTrue(runScript(mount + "'").status() == 0);

        assertThat(
                        runScript(
                                mount
                                        + "mkdir out/lost+found; for n in 2 1; do tally $IN/small.csv -q --top $n -o out/ --overwrite; done; LC_ALL=C ls -A out; cat out/part*'"))
                .isEqualTo(new CommandResult(0, "_SUCCESS\nlost+found\npart-r-00000\na\t1\n", ""));
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void fileNamesKeepBytesThatAreNotUtf8() throws Exception {
        assertThat(runScript("""
    export LC_ALL=C; mkdir $'in\\xe9'; printf 'n\\n1\\n' >$'in\\xe9/\\xfe.csv'; printf 'n\\n2\\n' >$'in\\xe9/\\xff.csv'
    tally in*/*.csv -o $'out\\xfd.csv'; cat $'out\\xfd.csv'
    cd in*; tally . -o $'../out\\xfd.csv' --overwrite --sort 'n desc'; cat ../out*
    tally $'\\xfc.csv'; tally . --null $'\\xfc'
    """)).isEqualTo(new CommandResult(2, "n\n1\n2\nn\n2\n1\n", """
    tally: cannot read \\xfc.csv: no such file or directory
    tally: --null needs text in the locale's encoding, not "\\xfc"
    """));
    }

    @Test
    void signalAfterCommitExitsWithZero() throws Exception {
        writeOldOutput();
        // The counters are printed after the commit, and fill the pipe, so the process is alive for the signal.
        Process tally = createShell(
                        "head -n 2001 $IN/numbers.csv >in.csv; exec tally in.csv -o out/ --overwrite --counter \"n || '"
                                + "x".repeat(60) + "' as c\"")
                .start();
        assertThat(tally.getErrorStream().read()).isPositive();
        runScript("kill -TERM " + tally.pid());
        tally.getErrorStream().transferTo(OutputStream.nullOutputStream());

        assertThat(tally.waitFor()).isZero();
        assertThat(tempDirectory.resolve("out/part-r-00000")).isNotEmptyFile();
    }

    @Test
    void outOfMemoryEndsProcessAndKeepsOldOutput() throws Exception {
        writeOldOutput();
        CommandResult result = runScript(
                "head -c 15000000 /dev/zero | tr '\\0' x | tally --no-header --sort c1 --memory 16m --threads 16 -o out/ --overwrite");

        assertThat(result.err()).contains("memory");
        assertThat(result.status()).isOne();
        assertOnlyOldOutput();
    }

    @Test
    void dashWritesToStandardOutput() throws Exception {
        assertThat(runScript("tally $IN/small.csv -o /dev/null --report -").out())
                .contains("\"read\":2");
        assertThat(tempDirectory).isEmptyDirectory();
    }

    @Test
    void readOnlyDescriptorIsNotWritten() throws Exception {
        Path readOnlyFile = Files.writeString(tempDirectory.resolve("kept"), "kept");
        assertThat(runScript("tally $IN/small.csv -o /dev/fd/5 5<kept").status())
                .isEqualTo(1);
        assertThat(readOnlyFile).hasContent("kept");
    }

    @Test
    void brokenPipeTerminatesJobWithInfiniteInput() throws Exception {
        assertThat(runScript("yes a,1 2>/dev/null | tally | head -n 1; echo ${PIPESTATUS[1]}"))
                .isEqualTo(new CommandResult(0, "a\t1\n141\n", ""));
    }

    @Test
    void manyPartitionsNeedFewOpenFiles() throws Exception {
        assertThat(runScript(
                        "ulimit -n 256; head -n 40001 $IN/numbers.csv | tally --partition-by 'n % 20000 as k' -o out/"))
                .isEqualTo(new CommandResult(0, "", ""));
        assertThat(tempDirectory.resolve("out").toFile().list()).hasSize(20_001);
        assertThat(tempDirectory.resolve("out/k=19999/part-r-00000")).hasContent("19999\n39999\n");
    }
}
