package dev.tally.cli;

/// Which standard streams are terminals, and the terminal's capabilities.
///
/// @param supportsAnsi whether it interprets ANSI control sequences
record TerminalInfo(
        boolean stdinIsTerminal,
        boolean stdoutIsTerminal,
        boolean stderrIsTerminal,
        int columns,
        boolean supportsAnsi,
        boolean color) {
    private static final int DEFAULT_COLUMNS = 80;
    static final TerminalInfo NONE = new TerminalInfo(false, false, false, DEFAULT_COLUMNS, false, false);

    /// Reads the system properties that the launcher sets. `java.io.Console` is slow to initialize, and does not
    /// distinguish the streams.
    static TerminalInfo detect() {
        String streams = System.getProperty("tally.terminal", "");
        if (streams.isEmpty()) {
            return NONE;
        }
        int columns = Integer.getInteger("tally.columns", 0);
        boolean supportsAnsi = !"dumb".equals(System.getenv("TERM"));
        String noColor = System.getenv("NO_COLOR");
        return new TerminalInfo(
                streams.contains("in"),
                streams.contains("out"),
                streams.contains("err"),
                columns > 0 ? columns : DEFAULT_COLUMNS,
                supportsAnsi,
                supportsAnsi && (noColor == null || noColor.isEmpty()));
    }
}
