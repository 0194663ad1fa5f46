package dev.tally.filesystem;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A file system.
public interface Storage {
    /// The type of a directory entry.
    ///
    /// @param size the bytes of a file, or -1 for a directory, a pipe or a device
    /// @param fileId differs between two files that have had the same path, like an inode number
    /// @param modificationTime in any unit; 0 where files cannot be rewritten in place
    record FileStatus(String name, boolean isDirectory, long size, long fileId, long modificationTime) {}

    /// A file that supports concurrent positional reads.
    interface RandomAccessInput extends Closeable {
        /// Reads exactly `length` bytes.
        void read(long offset, byte[] target, int targetOffset, int length) throws IOException;

        /// Maps a range into memory outside the heap, or returns null if the file is not local.
        default @Nullable ByteBuffer map(long offset, int length) throws IOException {
            return null;
        }
    }

    /// Returns the status of `path`, following links, or null if it does not exist.
    @Nullable
    FileStatus getStatus(String path) throws IOException;

    List<FileStatus> list(String directory) throws IOException;

    /// Returns `listed`, the entry of the file at `path`, with the size that a reader sees.
    default FileStatus refreshEntry(String path, FileStatus listed) throws IOException {
        return listed;
    }

    /// Returns the names in `directory` that start with `prefix`.
    List<String> listNames(String directory, String prefix) throws IOException;

    /// Returns the absolute form of `path`, with links resolved, as accepted by [StorageResolver#resolve].
    String canonicalize(String path) throws IOException;

    InputStream openInputStream(String path) throws IOException;

    /// Like [#openInputStream], for a path that was listed as a regular file.
    default InputStream openRegularFile(String path) throws IOException {
        return openInputStream(path);
    }

    /// Opens a file for positional reads.
    ///
    /// @param size the known file size, or 0 if only one range will be read
    RandomAccessInput openRandomAccess(String path, long size) throws IOException;

    /// Creates a new file and any missing parent directories.
    OutputStream createOutputStream(String path) throws IOException;

    /// Opens a pipe or device for writing, or returns null if `path` is neither.
    @Nullable
    OutputStream openDevice(String path) throws IOException;

    void createDirectories(String path) throws IOException;

    /// Flushes a closed file or a directory's entries to disk.
    void sync(String path) throws IOException;

    /// Whether [#rename] is atomic at `path`. An object store copies and deletes each file instead.
    boolean hasAtomicRename(String path) throws IOException;

    /// Whether renaming a new sibling over `directory`, after [#copyPermissions], would preserve all its attributes.
    boolean isSwappable(String directory) throws IOException;

    /// Whether `directory` is a mount point or the root of an encryption zone.
    boolean isVolumeRoot(String directory) throws IOException;

    /// Renames, replacing a file at `to`.
    void rename(String from, String to) throws IOException;

    /// Deletes a file or directory recursively, if it exists.
    void delete(String path) throws IOException;

    /// Copies the permissions and ACL, and the owner and group if permitted. It never grants more access than `from`
    /// does.
    void copyPermissions(String from, String to) throws IOException;

    /// Creates a directory that only the current user can access.
    void createPrivateDirectory(String path) throws IOException;

    /// Creates a lock file that is held until it is closed or the process exits.
    Closeable acquireLock(String path) throws IOException;

    /// Returns true only if the process that owned the lock file `path` has terminated.
    boolean isLockAbandoned(String path) throws IOException;
}
