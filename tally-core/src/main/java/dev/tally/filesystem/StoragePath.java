package dev.tally.filesystem;

import dev.tally.concurrent.WorkerGroup;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A path and the [Storage] that it belongs to.
public record StoragePath(Storage storage, String path) {
    public StoragePath resolve(String name) {
        return new StoragePath(storage, path.isEmpty() || path.endsWith("/") ? path + name : path + "/" + name);
    }

    /// Returns the parent directory of a canonical path.
    public StoragePath getParent() {
        int separatorIndex = findLastSeparator();
        boolean isRoot = separatorIndex == 0
                || (path.contains("://") && path.indexOf('/', path.indexOf("://") + 3) == separatorIndex);
        return new StoragePath(storage, path.substring(0, isRoot ? separatorIndex + 1 : separatorIndex));
    }

    public String getFileName() {
        return path.substring(findLastSeparator() + 1);
    }

    private int findLastSeparator() {
        return Math.max(path.lastIndexOf('/'), isLocal() ? path.lastIndexOf(File.separatorChar) : -1);
    }

    /// Avoids the record's `equals`, whose first call takes 8 ms.
    boolean hasSamePath(StoragePath other) {
        return path.equals(other.path);
    }

    public boolean isLocal() {
        return storage instanceof LocalStorage;
    }

    /// Returns null unless this path is local and can be converted to a `java.io.File`.
    public @Nullable Path findLocalFile() throws IOException {
        return isLocal() && !FileNames.hasEscapes(path) ? FileNames.toPath(path) : null;
    }

    /// Returns the canonical form of this path.
    public StoragePath toCanonicalPath() throws IOException {
        String canonicalPath = storage.canonicalize(path);
        // A viewfs mount point can lead to a local directory.
        return canonicalPath.startsWith("file:/")
                ? StorageResolver.parseFileUri(canonicalPath).toCanonicalPath()
                : new StoragePath(storage, canonicalPath);
    }

    /// The scheme and authority of a canonical path, or an empty string if it is local.
    String getFileSystemUri() {
        return isLocal() ? "" : path.substring(0, path.indexOf('/', path.indexOf("://") + "://".length()));
    }

    /// The size of this file or of all files below this directory; 0 if it does not exist.
    public long computeTotalSize() throws IOException {
        Storage.FileStatus entry = getStatus();
        return entry == null ? 0 : computeTotalSize(entry);
    }

    private long computeTotalSize(Storage.FileStatus entry) throws IOException {
        if (!entry.isDirectory()) {
            return entry.size();
        }
        WorkerGroup.checkCancelled();
        long totalSize = 0;
        for (Storage.FileStatus childEntry : storage.list(path)) {
            totalSize += resolve(childEntry.name()).computeTotalSize(childEntry);
        }
        return totalSize;
    }

    /// Returns whether this canonical path equals `other` or is a descendant of it.
    public boolean isWithin(StoragePath other) {
        return path.equals(other.path)
                || path.startsWith(other.resolve("").path)
                || path.startsWith(other.path + File.separator);
    }

    public Storage.@Nullable FileStatus getStatus() throws IOException {
        return storage.getStatus(path);
    }

    /// Lists this directory, sorted by name.
    public List<Storage.FileStatus> list() throws IOException {
        List<Storage.FileStatus> entries = new ArrayList<>(storage.list(path));
        entries.sort((left, right) -> left.name().compareTo(right.name()));
        return entries;
    }

    public InputStream openInputStream() throws IOException {
        return storage.openInputStream(path);
    }

    public OutputStream createOutputStream() throws IOException {
        return storage.createOutputStream(path);
    }

    public void moveTo(StoragePath target) throws IOException {
        storage.rename(path, target.path);
    }

    public void delete() throws IOException {
        storage.delete(path);
    }
}
