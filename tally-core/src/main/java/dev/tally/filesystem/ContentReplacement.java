package dev.tally.filesystem;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tally.RunException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/// Replaces the entries of a directory and keeps the directory itself, from a staging directory inside it.
///
/// `_SUCCESS` is removed first and added last, so it never marks a mix of two results. Meanwhile a journal file beside
/// the staging directory lists the new entries, which excludes other writers and lets [#rollBack] restore the old ones.
public final class ContentReplacement {
    private static final String JOURNAL_SUFFIX = ".replacing";

    /// Entries that belong to the file system: ext4's at a mount point, and the trash of an HDFS encryption zone.
    private static final Set<String> SYSTEM_NAMES = Set.of("lost+found", ".Trash");

    private final StoragePath directory;
    private final StoragePath journal;
    private final StoragePath backup;

    /// Exists once all old entries are in `backup`.
    private final StoragePath backupMarker;

    ContentReplacement(StoragePath stagingPath) {
        directory = stagingPath.getParent();
        journal = directory.resolve(stagingPath.getFileName() + JOURNAL_SUFFIX);
        backup = stagingPath.resolve("previous");
        backupMarker = stagingPath.resolve("previous-complete");
    }

    /// Throws if `entries`, the listing of `directory`, was taken during a replacement.
    public static void checkComplete(StoragePath directory, List<Storage.FileStatus> entries) {
        for (Storage.FileStatus entry : entries) {
            if (isJournal(entry.name())) {
                throw createIncompleteError(directory, entry.name());
            }
        }
    }

    private static boolean isJournal(String name) {
        return name.startsWith(StagingDirectory.PREFIX) && name.endsWith(JOURNAL_SUFFIX);
    }

    private static RunException createIncompleteError(StoragePath directory, String journalName) {
        return new RunException(
                directory.path() + " is incomplete: another job is replacing it, or was killed while doing so",
                "Wait for that job, or run it again. The old files are in "
                        + journalName.replace(JOURNAL_SUFFIX, "/previous")
                        + "; to restore them by hand, also delete " + journalName + ".");
    }

    /// Lists the names that are part of a result, with `_SUCCESS` last.
    static List<String> listContents(StoragePath directory) throws IOException {
        List<String> names = new ArrayList<>(directory.storage().listNames(directory.path(), ""));
        names.removeIf(name -> name.startsWith(StagingDirectory.PREFIX) || SYSTEM_NAMES.contains(name));
        if (names.remove(AtomicOutput.SUCCESS_MARKER)) {
            names.add(AtomicOutput.SUCCESS_MARKER);
        }
        return names;
    }

    void commit(StoragePath staged) throws IOException {
        Storage storage = directory.storage();
        List<String> newNames = listContents(staged);
        try (OutputStream stream = journal.createOutputStream()) {
            stream.write(String.join("/", newNames).getBytes(UTF_8));
        }
        storage.sync(journal.path());
        for (String name : storage.listNames(directory.path(), StagingDirectory.PREFIX)) {
            if (isJournal(name) && !name.equals(journal.getFileName())) {
                throw createIncompleteError(directory, name);
            }
        }
        storage.createDirectories(backup.path());
        moveEntries(listContents(directory).reversed(), directory, backup);
        backupMarker.createOutputStream().close();
        storage.sync(backupMarker.getParent().path());
        moveEntries(newNames, staged, directory);
        journal.delete();
    }

    /// Syncs around `_SUCCESS`, so that the order of the renames survives a power failure.
    private void moveEntries(List<String> names, StoragePath source, StoragePath target) throws IOException {
        for (String name : names) {
            boolean isMarker = name.equals(AtomicOutput.SUCCESS_MARKER);
            if (isMarker) {
                directory.storage().sync(directory.path());
            }
            moveMerging(source.resolve(name), target.resolve(name));
            if (isMarker) {
                directory.storage().sync(directory.path());
            }
        }
    }

    /// An interrupted rename on an object store leaves a directory's files on both sides.
    private static void moveMerging(StoragePath source, StoragePath target) throws IOException {
        Storage.FileStatus existing = target.getStatus();
        if (existing == null) {
            source.moveTo(target);
        } else if (existing.isDirectory()) {
            for (Storage.FileStatus entry : source.list()) {
                moveMerging(source.resolve(entry.name()), target.resolve(entry.name()));
            }
        }
    }

    /// Restores the old entries if a commit started and did not finish. It can be repeated after a crash.
    void rollBack() throws IOException {
        if (journal.getStatus() == null) {
            return;
        }
        if (directory.resolve(AtomicOutput.SUCCESS_MARKER).getStatus() == null && backup.getStatus() != null) {
            if (backupMarker.getStatus() != null) {
                try (InputStream stream = journal.openInputStream()) {
                    for (String name : new String(stream.readAllBytes(), UTF_8).split("/", -1)) {
                        // A damaged journal must not name the directory or its parent.
                        if (!name.isEmpty() && !name.startsWith(".")) {
                            directory.resolve(name).delete();
                        }
                    }
                }
                backupMarker.delete();
                directory.storage().sync(backupMarker.getParent().path());
            }
            moveEntries(listContents(backup), backup, directory);
        }
        journal.delete();
    }
}
