package dev.tally;

/// The input is malformed or ambiguous, or an expression fails on one of its values.
public sealed class DataException extends TallyException permits BadRowException {
    private static final long serialVersionUID = 1;

    /// Creates an exception with a `message` and a `hint` that suggests a remedy.
    public DataException(String message, String hint) {
        super(message, hint, null);
    }
}
