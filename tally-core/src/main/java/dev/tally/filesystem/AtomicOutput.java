package dev.tally.filesystem;

import dev.tally.InvalidJobException;
import dev.tally.RunException;
import dev.tally.concurrent.WorkerGroup;
import dev.tally.util.HivePartitionNames;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/// A file or directory that is written to a temporary path, synced, and atomically renamed. Closing it before [#commit]
/// leaves the target unchanged.
public final class AtomicOutput implements Closeable {
    public static final String SUCCESS_MARKER = "_SUCCESS";

    /// Syncs are latency-bound, and the disk batches concurrent ones.
    private static final int SYNC_THREADS = 16;

    /// Bounds the memory for paths, and the time between checks for cancellation.
    private static final int SYNC_BATCH_SIZE = 4096;

    private final String name;
    private final StoragePath target;
    private final boolean isDirectory;
    private final boolean overwrite;

    /// Whether only the partition directories that the result has are replaced.
    private final boolean mergesPartitions;
    /// The target's nearest existing ancestor. Intermediate directories are created at commit, so a failure leaves
    /// none.
    private final StoragePath existingAncestor;

    private final StagingDirectory stagingDirectory;

    /// Whether the target is an existing directory that is kept. The staging directory is then inside it, so that
    /// new files inherit its encryption, default ACL, group and quota.
    private final boolean keepsDirectory;

    private final boolean existedAtStart;

    /// Checks that `path` may be written, and creates a staging directory in its nearest existing ancestor.
    public AtomicOutput(StoragePath path, boolean isDirectory, boolean overwrite) throws IOException {
        this(path, isDirectory, overwrite, false);
    }

    /// With `mergesPartitions`, an existing directory keeps the partitions that the result lacks.
    public AtomicOutput(StoragePath path, boolean isDirectory, boolean overwrite, boolean mergesPartitions)
            throws IOException {
        this.mergesPartitions = mergesPartitions;
        name = path.path();
        target = path.toCanonicalPath();
        this.isDirectory = isDirectory;
        this.overwrite = overwrite;
        existingAncestor = findExistingAncestor(target);
        StagingDirectory.recoverAbandoned(existingAncestor);
        if (isDirectory) {
            StagingDirectory.recoverAbandoned(target);
        }
        existedAtStart = checkReplaceable();
        if (existedAtStart && target.isLocal()) {
            ExtendedAttributes.linkInBackground();
        }
        keepsDirectory = isDirectory
                && existedAtStart
                && (mergesPartitions || !target.storage().isSwappable(target.path()));
        stagingDirectory = new StagingDirectory(keepsDirectory ? target : existingAncestor);
    }

    /// Whether the canonical path `other` is the target or is inside it, under any host name or scheme of the file
    /// system.
    public boolean contains(StoragePath other) throws IOException {
        StoragePath alias = toTargetFileSystem(other);
        return alias.isWithin(target) && isSameFileSystem(other);
    }

    /// Whether the target contains the canonical path `other`, or `other` contains the target.
    public boolean overlaps(StoragePath other) throws IOException {
        return contains(other) || (target.isWithin(toTargetFileSystem(other)) && isSameFileSystem(other));
    }

    /// Returns the path of `other` in the target's file system.
    private StoragePath toTargetFileSystem(StoragePath other) {
        return new StoragePath(
                target.storage(),
                target.getFileSystemUri()
                        + other.path().substring(other.getFileSystemUri().length()));
    }

    /// The staging directory has a random name, so only the same file system has it.
    private boolean isSameFileSystem(StoragePath other) throws IOException {
        String stagingPath = stagingDirectory
                .getDirectory()
                .path()
                .substring(target.getFileSystemUri().length());
        return other.getFileSystemUri().equals(target.getFileSystemUri())
                || new StoragePath(other.storage(), other.getFileSystemUri() + stagingPath).getStatus() != null;
    }

    private static StoragePath findExistingAncestor(StoragePath path) throws IOException {
        StoragePath parent = path.getParent();
        Storage.FileStatus status = parent.getStatus();
        if (status != null && !status.isDirectory()) {
            throw new IOException(parent.getFileName() + " is not a directory");
        }
        return status != null || parent.hasSamePath(path) ? parent : findExistingAncestor(parent);
    }

    /// Returns the final path.
    public StoragePath getTarget() {
        return target;
    }

    /// Returns the path to write to before the commit.
    public StoragePath getTemporaryPath() {
        return stagingDirectory.resolve("new");
    }

    private boolean checkReplaceable() throws IOException {
        Storage.FileStatus existing = target.getStatus();
        if (existing == null) {
            return false;
        }
        if (existing.isDirectory() != isDirectory) {
            throw new InvalidJobException(
                    name + " is a "
                            + (isDirectory
                                    ? "file, and the output is a directory"
                                    : "directory, and the output is a file"),
                    isDirectory ? "" : "To write part files there, end the path with /.");
        }
        if (mergesPartitions) {
            ContentReplacement.checkComplete(target, target.list());
            return true;
        }
        if (!overwrite) {
            throw new InvalidJobException(name + " already exists", "Use --overwrite to replace it.");
        }
        if (isDirectory
                && target.resolve(SUCCESS_MARKER).getStatus() == null
                && !ContentReplacement.listContents(target).isEmpty()) {
            ContentReplacement.checkComplete(target, target.list());
            throw new InvalidJobException(
                    name + " has no " + SUCCESS_MARKER
                            + " file, so it is not a job's output, and it will not be replaced",
                    "Choose another directory, or remove this one yourself.");
        }
        return true;
    }

    /// Performs every step that can fail, except the rename.
    public void prepare() throws IOException {
        if (isDirectory
                && !mergesPartitions
                && target.getStatus() != null
                && target.storage().hasAtomicRename(target.path())) {
            copySubdirectoryPermissions(target, getTemporaryPath());
        }
        List<StoragePath> stagedPaths = new ArrayList<>();
        collectLocalPaths(getTemporaryPath(), isDirectory, stagedPaths);
        syncAll(stagedPaths);
        if (mergesPartitions) {
            if (checkReplaceable()
                    && !PartitionReplacement.listPartitions(getTemporaryPath()).isEmpty()) {
                PartitionReplacement.checkReplaceable(target, getTemporaryPath());
            }
        } else if (checkReplaceable()) {
            if (isDirectory) {
                checkNoPartitionsLost(target, getTemporaryPath(), "");
            }
            if (isDirectory && !existedAtStart && !target.storage().isSwappable(target.path())) {
                throw new RunException(
                        name + " was created during the job, and replacing it would lose its attributes",
                        "Run the job again.");
            }
            if (!keepsDirectory) {
                target.storage()
                        .copyPermissions(target.path(), getTemporaryPath().path());
            }
        }
    }

    /// Gives each directory below `staged` the permissions of the one that it replaces, children first.
    private static void copySubdirectoryPermissions(StoragePath existing, StoragePath staged) throws IOException {
        for (String partition : PartitionReplacement.listPartitions(staged)) {
            WorkerGroup.checkCancelled();
            Storage.FileStatus replaced = existing.resolve(partition).getStatus();
            if (replaced != null && replaced.isDirectory()) {
                copySubdirectoryPermissions(existing.resolve(partition), staged.resolve(partition));
                staged.storage()
                        .copyPermissions(
                                existing.resolve(partition).path(),
                                staged.resolve(partition).path());
            }
        }
    }

    /// Syncs `stagedPaths`, and empties it.
    private void syncAll(List<StoragePath> stagedPaths) {
        WorkerGroup.forEach(SYNC_THREADS, stagedPaths.size(), () -> index -> {
            try {
                target.storage().sync(stagedPaths.get(index).path());
            } catch (IOException e) {
                throw IoErrors.createWriteError(name, e);
            }
        });
        stagedPaths.clear();
    }

    private void collectLocalPaths(StoragePath path, boolean isDirectory, List<StoragePath> paths) throws IOException {
        if (path.isLocal()) {
            paths.add(path);
            if (paths.size() == SYNC_BATCH_SIZE) {
                syncAll(paths);
            }
            for (Storage.FileStatus status : isDirectory ? path.list() : List.<Storage.FileStatus>of()) {
                collectLocalPaths(path.resolve(status.name()), status.isDirectory(), paths);
            }
        }
    }

    /// In Hive, writing one partition preserves the others, so users do not expect an overwrite to delete them.
    private void checkNoPartitionsLost(StoragePath existingDirectory, StoragePath newDirectory, String relativePath)
            throws IOException {
        for (Storage.FileStatus status : existingDirectory.list()) {
            WorkerGroup.checkCancelled();
            if (status.isDirectory()
                    && existingDirectory
                            .storage()
                            .isVolumeRoot(
                                    existingDirectory.resolve(status.name()).path())) {
                throw new RunException(
                        name + " contains " + relativePath + status.name()
                                + ", which is a mount point or an encryption zone, so it was not replaced",
                        "Write to that directory itself, or to another one.");
            }
            if (status.isDirectory() && HivePartitionNames.isPartitionDirectory(status.name())) {
                if (newDirectory.resolve(status.name()).getStatus() == null) {
                    throw new RunException(
                            name + " contains " + relativePath + status.name()
                                    + ", which the new result lacks, so it was not replaced",
                            "Write to another directory, or remove this one yourself.");
                }
                checkNoPartitionsLost(
                        existingDirectory.resolve(status.name()),
                        newDirectory.resolve(status.name()),
                        relativePath + status.name() + "/");
            }
        }
    }

    public void commit() throws IOException {
        if (mergesPartitions && target.getStatus() != null) {
            // `_SUCCESS` is not added, because it would permit `--overwrite` to delete a directory of other files.
            PartitionReplacement.commit(target, getTemporaryPath());
            return;
        }
        if (keepsDirectory) {
            new ContentReplacement(stagingDirectory.getDirectory()).commit(getTemporaryPath());
            return;
        }
        boolean atomicRename = target.storage().hasAtomicRename(existingAncestor.path());
        if (isDirectory && !atomicRename) {
            // Renaming the whole staged directory could copy `_SUCCESS` before the part files.
            try (StagingDirectory inner = new StagingDirectory(target)) {
                new ContentReplacement(inner.getDirectory()).commit(getTemporaryPath());
            }
            return;
        }
        if (!existingAncestor.hasSamePath(target.getParent())) {
            target.storage().createDirectories(target.getParent().path());
        } else if ((isDirectory || !atomicRename) && target.getStatus() != null) {
            stagingDirectory.moveToBackup(target);
        }
        getTemporaryPath().moveTo(target);
        for (StoragePath current = target; !current.hasSamePath(existingAncestor); current = current.getParent()) {
            target.storage().sync(current.getParent().path());
        }
    }

    @Override
    public void close() throws IOException {
        stagingDirectory.close();
    }
}
