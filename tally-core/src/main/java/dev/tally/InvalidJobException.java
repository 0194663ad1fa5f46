package dev.tally;

/// The job has an invalid option, expression or column name.
public final class InvalidJobException extends TallyException {
    private static final long serialVersionUID = 1;

    /// Creates an exception without a hint.
    public InvalidJobException(String message) {
        this(message, "");
    }

    /// Creates an exception with a `message` and a `hint` that suggests a remedy.
    public InvalidJobException(String message, String hint) {
        super(message, hint, null);
    }
}
