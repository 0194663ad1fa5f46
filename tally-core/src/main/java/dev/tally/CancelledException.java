package dev.tally;

/// The thread that ran the job was interrupted. Its interrupt flag is still set.
public final class CancelledException extends TallyException {
    private static final long serialVersionUID = 1;

    /// Creates the exception.
    public CancelledException() {
        super("cancelled", "", null);
    }
}
