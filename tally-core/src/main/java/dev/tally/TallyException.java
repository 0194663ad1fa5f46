package dev.tally;

import org.jspecify.annotations.Nullable;

/// A job failure. The message is a single user-facing line, and [#hint] suggests a remedy.
public abstract sealed class TallyException extends RuntimeException
        permits InvalidJobException, DataException, RunException, CancelledException {
    private static final long serialVersionUID = 1;

    private final String hint;

    TallyException(String message, String hint, @Nullable Throwable cause) {
        super(message, cause);
        this.hint = hint;
    }

    /// Returns the suggested remedy, as lines to print below the message. It may be empty.
    public String hint() {
        return hint;
    }
}
