package dev.tally.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tally.Listener;
import dev.tally.Result;
import dev.tally.format.io.FormattedValue;
import dev.tally.format.table.TableStyle;
import dev.tally.format.table.TableWriter;
import dev.tally.format.table.TerminalText;
import dev.tally.util.DisplayWidth;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/// Writes status messages, progress, warnings and errors to standard error.
final class StderrReporter implements Listener {
    private static final String ERASE_LINE = "\r\033[K";

    /// A `PrintStream` suppresses write errors, which could not be reported anywhere.
    private final PrintStream err;

    private final TerminalInfo terminal;
    private final long startNanos = System.nanoTime();
    private final ProgressBar progressBar = new ProgressBar();
    private volatile boolean progressEnabled;
    private boolean progressBarVisible;
    private boolean quiet;

    StderrReporter(OutputStream err, TerminalInfo terminal) {
        this.err = new PrintStream(err, false, UTF_8);
        this.terminal = terminal;
        this.progressEnabled = terminal.stderrIsTerminal() && terminal.supportsAnsi();
    }

    /// Returns the lines of `text`, each sanitized, prefixed with `indent` and terminated by a newline.
    static String sanitizeLines(String indent, String text) {
        StringBuilder lines = new StringBuilder();
        for (String line : text.isEmpty() ? new String[0] : text.split("\n")) {
            lines.append(indent).append(TerminalText.sanitize(line)).append('\n');
        }
        return lines.toString();
    }

    synchronized void enableQuietMode() {
        quiet = true;
        stopProgress();
    }

    synchronized void printError(String message, String hint) {
        stopProgress();
        printMessage(message);
        err.print(sanitizeLines("  ", hint));
    }

    @Override
    public synchronized void status(String message) {
        if (!quiet) {
            printMessage(message);
        }
    }

    @Override
    public void progress(String phase, long done, long total) {
        if (progressEnabled) {
            drawProgress(phase, done, total);
        }
    }

    /// Erases the progress bar before rows are written to the same terminal.
    void beforeOutput() {
        if (progressEnabled && terminal.stdoutIsTerminal()) {
            stopProgress();
        }
    }

    synchronized void stopProgress() {
        progressEnabled = false;
        eraseProgressBar();
    }

    synchronized void printResult(Result result) throws IOException {
        stopProgress();
        if (quiet) {
            return;
        }
        for (String warning : result.notices()) {
            printMessage(warning);
        }
        if (terminal.stderrIsTerminal()) {
            long centiseconds = getElapsedTime().toMillis() / 10;
            printMessage(TerminalText.formatCount(result.rowsRead())
                    + (result.rowsRead() == 1 ? " row read, " : " rows read, ")
                    + (result.rowsSkipped() == 0 ? "" : TerminalText.formatCount(result.rowsSkipped()) + " skipped, ")
                    + TerminalText.formatCount(result.rowsWritten()) + " written, in " + centiseconds / 100 + "."
                    + centiseconds / 10 % 10 + centiseconds % 10 + " s");
        }
        if (!result.counters().isEmpty()) {
            printCounters(result.counters());
        }
    }

    private void printCounters(Map<String, Map<String, Long>> counters) throws IOException {
        boolean color = terminal.stderrIsTerminal() && terminal.color();
        TableStyle style = new TableStyle(true, false, terminal.columns(), color, false, List.of());
        TableWriter table = new TableWriter(err, List.of("counter", "value", "rows"), style);
        for (var group : counters.entrySet()) {
            for (var count : group.getValue().entrySet()) {
                table.writeRow(List.of(
                        new FormattedValue(FormattedValue.Kind.TEXT, group.getKey()),
                        new FormattedValue(FormattedValue.Kind.TEXT, count.getKey()),
                        new FormattedValue(
                                FormattedValue.Kind.NUMBER, count.getValue().toString())));
            }
        }
        table.finish();
    }

    private synchronized void drawProgress(String phase, long done, long total) {
        String line = progressBar.renderIfDue(phase, done, total, getElapsedTime());
        if (line != null && progressEnabled) {
            // A line that reaches the last column wraps, and then cannot be erased.
            err.print(ERASE_LINE + DisplayWidth.truncate(TerminalText.sanitize(line), terminal.columns() - 1));
            progressBarVisible = true;
        }
    }

    private void printMessage(String message) {
        eraseProgressBar();
        err.print("tally: " + TerminalText.sanitize(message) + "\n");
    }

    private void eraseProgressBar() {
        if (progressBarVisible) {
            err.print(ERASE_LINE);
            progressBarVisible = false;
        }
    }

    private Duration getElapsedTime() {
        return Duration.ofNanos(System.nanoTime() - startNanos);
    }
}
