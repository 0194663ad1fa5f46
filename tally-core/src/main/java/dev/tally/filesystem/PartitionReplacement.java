package dev.tally.filesystem;

import dev.tally.RunException;
import dev.tally.util.HivePartitionNames;
import java.io.IOException;
import java.util.List;

/// Moves the `NAME=VALUE` directories of a result into an existing table, and keeps the table's other partitions.
final class PartitionReplacement {
    private PartitionReplacement() {}

    /// Throws if `existing` is partitioned differently from `staged`, or cannot be replaced by renames.
    static void checkReplaceable(StoragePath existing, StoragePath staged) throws IOException {
        if (!existing.storage().hasAtomicRename(existing.path())) {
            throw new RunException(
                    "--overwrite-partitions needs atomic renames, which the file system of " + existing.path()
                            + " lacks",
                    "Write each partition with -o DIR/NAME=VALUE/ --overwrite.");
        }
        StagingDirectory.recoverAbandoned(existing);
        List<String> partitions = listPartitions(staged);
        String keyPrefix = partitions.isEmpty()
                ? ""
                : partitions.getFirst().substring(0, partitions.getFirst().indexOf('=') + 1);
        for (Storage.FileStatus entry : existing.list()) {
            String name = entry.name();
            boolean isHidden =
                    name.startsWith(".") || (name.startsWith("_") && !name.contains("=")) || name.equals("lost+found");
            if (!isHidden
                    && (partitions.isEmpty()
                            ? entry.isDirectory()
                            : !name.startsWith(keyPrefix) || !entry.isDirectory())) {
                throw new RunException(
                        existing.resolve(name).path()
                                + " does not match the partition columns, so nothing was replaced",
                        "Use the table's columns in --partition-by, or write to another directory.");
            }
        }
        if (partitions.isEmpty() && existing.storage().isVolumeRoot(existing.path())) {
            throw new RunException(
                    existing.path() + " is a mount point or an encryption zone, so nothing was replaced",
                    "Write to that directory itself with --overwrite.");
        }
        for (String name : partitions) {
            if (existing.resolve(name).getStatus() != null) {
                checkReplaceable(existing.resolve(name), staged.resolve(name));
            }
        }
    }

    static void commit(StoragePath existing, StoragePath staged) throws IOException {
        for (String name : listPartitions(staged)) {
            StoragePath source = staged.resolve(name);
            StoragePath target = existing.resolve(name);
            if (target.getStatus() == null) {
                source.moveTo(target);
            } else if (!listPartitions(source).isEmpty()) {
                commit(target, source);
            } else {
                target.storage().copyPermissions(target.path(), source.path());
                // If the second rename does not happen, closing or recovering `backup` restores the old partition.
                try (StagingDirectory backup = new StagingDirectory(existing)) {
                    backup.moveToBackup(target);
                    source.moveTo(target);
                    existing.storage().sync(existing.path());
                }
            }
        }
        existing.storage().sync(existing.path());
    }

    static List<String> listPartitions(StoragePath directory) throws IOException {
        return directory.list().stream()
                .filter(entry -> entry.isDirectory() && HivePartitionNames.isPartitionDirectory(entry.name()))
                .map(Storage.FileStatus::name)
                .toList();
    }
}
