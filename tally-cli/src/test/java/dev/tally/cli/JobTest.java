package dev.tally.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Checks that options are passed to the engine and that its result is printed.
class JobTest {
    private static final String ROWS = "k,n\na,1\nb,5\na,3\n";

    /// In `expected`, a space represents a tab and a semicolon represents a newline.
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --by k                                      | k count;a 2;b 1;
            - --by k --agg sum(n) --having sum(n)>4     | k sum(n);b 5;
            --sort -n --top 2 --select n                | n;5;3;
            --sort k --top 1 --ties --rank              | k n rank;a 1 1;a 3 1;
            --sort k --dense-rank --no-output-header    | a 1 1;a 3 1;b 5 2;
            --sort -n --top 1 --per k                   | k n;a 3;b 5;
            --where n>1 --where n<5 --to CSV -o -       | k,n;a,3;
            --null 5 --agg sum(n) --threads=1           | sum(n);4;
            --lines --skip-lines 3 --memory 64MiB       | line;a,3;
            --no-header -d , --columns x,y --top 1      | x y;k n;
            --top 1 --top 2 --select k                  | k;a;b;
            """)
    void optionsProduceExpectedOutput(String args, String expected) {
        CommandResult result = CommandResult.of(ROWS, ("-q " + args).split(" "));
        assertThat(result)
                .isEqualTo(new CommandResult(0, expected.replace(' ', '\t').replace(';', '\n'), ""));
    }

    @Test
    void badRowExitsWithStatus1() {
        CommandResult result = CommandResult.of(ROWS + "c,x\n", "--agg", "sum(n)", "-q");
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).startsWith("tally: standard input:5: ").contains("\n  ", "--bad-rows skip");
    }

    @Test
    void invalidExpressionExitsWithStatus2() {
        assertThat(CommandResult.of(ROWS, "--where", "n >").status()).isEqualTo(2);
    }

    @Test
    void misusedTopPerGroupReportsHint() {
        assertThat(CommandResult.of(ROWS, "--by", "k", "--sort", "n", "--top", "1")
                        .err())
                .contains("use --per");
        assertThat(CommandResult.of(ROWS, "--per", "'k'", "--top", "1").err()).contains("this is a constant");
    }

    @Test
    void countersPrintAsTableUnlessQuiet() {
        assertThat(CommandResult.of(ROWS, "--counter", "k as keys").err()).endsWith("""
                counter  value  rows
                ───────  ─────  ────
                keys     a         2
                keys     b         1
                """);
        assertThat(CommandResult.of(ROWS, "--counter", "k", "-q").err()).isEmpty();
    }

    @Test
    void terminalOutputIsTableWithSummary() {
        CommandResult result = CommandResult.runOnTerminal(
                new TerminalInfo(false, true, true, 80, true, false), ROWS, "--by", "k", "--chart");
        assertThat(result.out())
                .startsWith("k  count\n")
                .contains("a      2  █")
                .doesNotContain("\033");
        assertThat(result.err()).contains("3 rows read, 2 written");
    }

    @Test
    void explainWritesNoOutput(@TempDir Path tempDirectory) {
        CommandResult result = CommandResult.of(ROWS, "--by", "k", "--explain", "-o", tempDirectory + "/out.csv");
        assertThat(result.out()).contains("standard input");
        assertThat(tempDirectory).isEmptyDirectory();
    }

    @Test
    void existingFileRequiresOverwrite(@TempDir Path tempDirectory) throws IOException {
        Path file = Files.writeString(tempDirectory.resolve("out.csv"), "old");
        assertThat(CommandResult.of(ROWS, "-o", file.toString()).err()).contains("--overwrite");
        assertThat(file).hasContent("old");
        assertThat(CommandResult.of(ROWS, "-o", file.toString(), "--overwrite").status())
                .isZero();
        assertThat(file).hasContent(ROWS);
    }

    @Test
    void functionsAreListed() {
        assertThat(CommandResult.of("", "--functions").out()).contains("Aggregates\n", "  round(", "  median(");
    }

    @Test
    void allAotTrainingJobsSucceed(@TempDir Path tempDirectory) throws IOException {
        assertThat(AotTrainingRun.runTrainingJobs(tempDirectory, true)).isTrue();
    }
}
