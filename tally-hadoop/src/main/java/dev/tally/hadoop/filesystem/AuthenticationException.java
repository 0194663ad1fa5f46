package dev.tally.hadoop.filesystem;

import java.io.IOException;
import java.util.Objects;
import org.apache.hadoop.security.UserGroupInformation;

/// A service refused a connection because the client has no usable Kerberos credentials. Hadoop's exception is
/// suppressed instead of being the cause, so that this message is the one that users see.
final class AuthenticationException extends IOException {
    private static final long serialVersionUID = 1;

    private AuthenticationException(String message, IOException original) {
        super(message);
        addSuppressed(original);
    }

    /// Returns an exception that names the remedy if `error` is an authentication failure, and otherwise `error`.
    static IOException translate(IOException error, UserGroupInformation user) {
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            String message = String.valueOf(cause.getMessage());
            if (message.contains("SIMPLE authentication is not enabled")) {
                return new AuthenticationException(
                        "the cluster requires Kerberos, but hadoop.security.authentication is simple;"
                                + " set HADOOP_CONF_DIR to the cluster's configuration",
                        error);
            }
            if (message.matches(
                    "(?s).*(Client cannot authenticate via|Failed to find any Kerberos tgt|Ticket expired).*")) {
                String name =
                        Objects.requireNonNullElse(user.getRealUser(), user).getUserName();
                return new AuthenticationException(
                        "the Kerberos ticket of " + name + " is missing or has expired; get one with kinit,"
                                + " in a cache of the type FILE",
                        error);
            }
        }
        return error;
    }
}
