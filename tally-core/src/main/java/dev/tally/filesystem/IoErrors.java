package dev.tally.filesystem;

import dev.tally.CancelledException;
import dev.tally.RunException;
import dev.tally.TallyException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/// Converts an `IOException` to an exception with a one-line message.
public final class IoErrors {
    private IoErrors() {}

    public static TallyException createReadError(String name, IOException cause) {
        return of("cannot read " + name, "", cause);
    }

    public static TallyException createWriteError(String name, IOException cause) {
        return of("cannot write " + name, "", cause);
    }

    public static TallyException of(String action, String hint, IOException cause) {
        if (Thread.currentThread().isInterrupted()) {
            return new CancelledException();
        }
        return new RunException(FileNames.toDisplayName(action) + ": " + describeCause(cause), hint, cause);
    }

    /// Closes `resource` and ignores errors. Use it for inputs and for cleanup after a failure, where no data can
    /// be lost.

    public static void closeQuietly(AutoCloseable resource) {
        try {
            resource.close();
        } catch (Exception e) {
            return;
        }
    }

    private static String describeCause(IOException cause) {
        String message = cause instanceof FileSystemException system ? system.getReason() : cause.getMessage();
        return switch (cause) {
            case NoSuchFileException _ -> "no such file or directory";
            case AccessDeniedException _ -> "permission denied";
            case FileAlreadyExistsException exists -> exists.getFile() + " already exists";
            case EOFException _ -> "unexpected end of file; it is truncated or corrupt";
            default ->
                message == null
                        ? cause.getClass().getSimpleName()
                        : message.lines().findFirst().orElse("");
        };
    }
}
