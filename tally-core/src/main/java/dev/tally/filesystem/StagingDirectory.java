package dev.tally.filesystem;

import dev.tally.concurrent.WorkerGroup;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/// A hidden, private directory that is deleted on close, or by a later run if its owner is killed.
///
/// Its `old` subdirectory contains backups from the parent directory, which are restored unless they have been
/// replaced.
public final class StagingDirectory implements Closeable {
    static final String PREFIX = ".tally-";

    /// How long a cancelled job keeps deleting before it leaves the rest to a later run.
    private static final Duration LOCAL_CLEANUP_TIMEOUT = Duration.ofSeconds(2);

    private static final Duration REMOTE_CLEANUP_TIMEOUT = Duration.ofSeconds(10);

    private static final String LOCK_FILE_NAME = "owner";
    private static final String BACKUP_DIRECTORY_NAME = "old";

    private final StoragePath directory;
    private final Closeable lock;

    /// Creates a staging directory in `parent`, which must be canonical.
    public StagingDirectory(StoragePath parent) throws IOException {
        directory = parent.resolve(generateName());
        parent.storage().createDirectories(parent.path());
        parent.storage().createPrivateDirectory(directory.path());
        try {
            lock = parent.storage()
                    .acquireLock(directory.resolve(LOCK_FILE_NAME).path());
        } catch (IOException e) {
            directory.delete();
            throw e;
        }
    }

    static String generateName() {
        return PREFIX + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    }

    /// Cleans up the staging directories in `parent` whose owners have terminated.
    public static void recoverAbandoned(StoragePath parent) {
        for (StoragePath abandoned : findAbandoned(parent)) {
            try {
                restoreBackup(abandoned);
                restoreAndDelete(abandoned);
            } catch (IOException e) {
                // Another run is deleting it concurrently.
            }
        }
    }

    private static List<StoragePath> findAbandoned(StoragePath parent) {
        List<StoragePath> found = new ArrayList<>();
        try {
            for (String name : parent.storage().listNames(parent.path(), PREFIX)) {
                StoragePath directory = parent.resolve(name);
                if (name.matches("\\.tally-\\p{XDigit}{16}") && isAbandoned(directory)) {
                    found.add(directory);
                }
            }
        } catch (IOException e) {
            // A missing or unreadable directory needs no cleanup.
            return List.of();
        }
        return List.copyOf(found);
    }

    private static boolean isAbandoned(StoragePath directory) {
        try {
            return directory
                    .storage()
                    .isLockAbandoned(directory.resolve(LOCK_FILE_NAME).path());
        } catch (IOException e) {
            // It belongs to another user.
            return false;
        }
    }

    private static void restoreBackup(StoragePath directory) throws IOException {
        new ContentReplacement(directory).rollBack();
        StoragePath backupDirectory = directory.resolve(BACKUP_DIRECTORY_NAME);
        for (Storage.FileStatus entry :
                backupDirectory.getStatus() == null ? List.<Storage.FileStatus>of() : backupDirectory.list()) {
            StoragePath original = directory.getParent().resolve(entry.name());
            if (original.getStatus() == null) {
                backupDirectory.resolve(entry.name()).moveTo(original);
            }
        }
        // A partly deleted backup must never be restored. Without atomic rename it is one file, deleted atomically.
        if (backupDirectory.getStatus() != null && directory.storage().hasAtomicRename(directory.path())) {
            backupDirectory.moveTo(directory.resolve("replaced"));
        }
    }

    /// Deletes the lock file last, so that a later run can finish an interrupted deletion.
    private static void restoreAndDelete(StoragePath directory) throws IOException {
        for (Storage.FileStatus entry : directory.list()) {
            if (!entry.name().equals(LOCK_FILE_NAME)) {
                directory.resolve(entry.name()).delete();
            }
        }
        directory.delete();
    }

    StoragePath getDirectory() {
        return directory;
    }

    public StoragePath resolve(String name) {
        return directory.resolve(name);
    }

    /// Moves `target`, a sibling of this directory, into the backup directory.
    void moveToBackup(StoragePath target) throws IOException {
        directory
                .storage()
                .createDirectories(directory.resolve(BACKUP_DIRECTORY_NAME).path());
        target.moveTo(directory.resolve(BACKUP_DIRECTORY_NAME).resolve(target.getFileName()));
    }

    @Override
    public void close() throws IOException {
        // Other threads do the work, because a cancelled job's interrupt would fail each call to the storage.
        try {
            WorkerGroup.runUninterruptibly(() -> {
                try {
                    restoreBackup(directory);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
            WorkerGroup.runWithGracePeriod(directory.isLocal() ? LOCAL_CLEANUP_TIMEOUT : REMOTE_CLEANUP_TIMEOUT, () -> {
                try {
                    restoreAndDelete(directory);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
        } catch (UncheckedIOException e) {
            throw new IOException(e.getMessage(), e);
        } finally {
            // Hadoop clears the interrupt status when it closes a stream.
            WorkerGroup.runUninterruptibly(() -> IoErrors.closeQuietly(lock));
        }
    }
}
