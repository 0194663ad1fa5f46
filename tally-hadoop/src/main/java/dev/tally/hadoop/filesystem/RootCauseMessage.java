package dev.tally.hadoop.filesystem;

/// Extracts a one-line root cause from Hadoop's exceptions, which are nested and include remote stack traces.
public final class RootCauseMessage {
    private RootCauseMessage() {}

    public static String of(Throwable failure) {
        Throwable cause = failure;
        while (cause.getCause() != null) {
            cause = cause.getCause();
        }
        String line =
                String.valueOf(cause.getMessage()).strip().lines().findFirst().orElse("");
        if (cause instanceof java.net.UnknownHostException) {
            return "unknown host " + line;
        }
        return cause.getMessage() == null || line.isEmpty()
                ? cause.getClass().getSimpleName()
                : line.replaceAll("([a-z]\\w*\\.)+\\w+Exception: ", "");
    }
}
