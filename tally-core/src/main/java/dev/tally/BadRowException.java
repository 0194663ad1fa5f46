package dev.tally;

/// Reports the first bad row, in input order, of a job that does not skip bad rows.
public final class BadRowException extends DataException {
    private static final long serialVersionUID = 1;

    private final String file;
    private final long line;

    /// Creates an exception for the row that starts on `line` of `file`.
    public BadRowException(String file, long line, String reason, String hint) {
        super(file + ":" + line + ": " + reason, hint);
        this.file = file;
        this.line = line;
    }

    /// Returns the name of the input that contains the row.
    public String file() {
        return file;
    }

    /// Returns the 1-based line number at which the row starts.
    public long line() {
        return line;
    }
}
