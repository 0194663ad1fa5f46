package dev.tally;

/// An I/O or environment failure: a file, disk, stream or cluster error.
public final class RunException extends TallyException {
    private static final long serialVersionUID = 1;

    /// Creates an exception with a `message` and a `hint` that suggests a remedy.
    public RunException(String message, String hint) {
        super(message, hint, null);
    }

    /// Creates an exception with a `message`, a `hint` that suggests a remedy, and a `cause`.
    public RunException(String message, String hint, Throwable cause) {
        super(message, hint, cause);
    }
}
