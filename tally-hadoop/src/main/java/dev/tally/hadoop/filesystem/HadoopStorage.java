package dev.tally.hadoop.filesystem;

import dev.tally.RunException;
import dev.tally.filesystem.FileNames;
import dev.tally.filesystem.Storage;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.EtagSource;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LeaseRecoverable;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.fs.viewfs.ViewFileSystem;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.ViewDistributedFileSystem;
import org.apache.hadoop.hdfs.client.HdfsDataInputStream;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.jspecify.annotations.Nullable;

/// Storage on Hadoop file systems. Local files bypass this class, so they get no `.crc` files and may have any name.
public final class HadoopStorage implements Storage {
    /// The maximum delay between creating a directory and creating its lock file, including clock skew.
    private static final Duration LOCK_GRACE_PERIOD = Duration.ofHours(1);

    private final Configuration configuration;
    private final HadoopUser user;
    /// Keyed by scheme and authority. Hadoop shares these instances within the JVM, so they are never closed here.
    private final Map<String, FileSystem> fileSystemCache = new ConcurrentHashMap<>();

    public HadoopStorage(Configuration configuration, HadoopUser user) {
        this.configuration = configuration;
        this.user = user;
    }

    private interface FileSystemOperation<T> {
        T apply(FileSystem fileSystem, Path path) throws IOException;
    }

    private <T> T runOnFileSystem(String name, FileSystemOperation<T> operation) throws IOException {
        if (FileNames.hasEscapes(name)) {
            throw new IOException("a Hadoop path must be valid UTF-8");
        }
        try {
            Path path = new Path(name);
            URI uri = path.toUri();
            FileSystem fileSystem =
                    fileSystemCache.computeIfAbsent(uri.getScheme() + "://" + uri.getAuthority(), _ -> connect(path));
            return user.doAs(() -> operation.apply(fileSystem, path));
        } catch (FileNotFoundException e) {
            throw (IOException) new NoSuchFileException(name).initCause(e);
        } catch (IllegalArgumentException e) {
            throw new IOException(RootCauseMessage.of(e), e);
        }
    }

    private FileSystem connect(Path path) {
        URI uri = path.toUri().getAuthority() == null && path.toUri().getScheme() == null
                ? FileSystem.getDefaultUri(configuration)
                : path.toUri();
        String address = uri.getAuthority() == null
                ? uri.getScheme() + ":// (fs.defaultFS is " + FileSystem.getDefaultUri(configuration) + ")"
                : uri.getScheme() + "://" + uri.getAuthority();
        return user.connectWithTimeout(address, "Check the address, and that the file system is running.", () -> {
            FileSystem fileSystem = path.getFileSystem(configuration);
            var _ = fileSystem.exists(new Path("/"));
            return fileSystem;
        });
    }

    @Override
    public @Nullable FileStatus getStatus(String path) throws IOException {
        try {
            return toFileStatus(onMountTarget(path, FileSystem::getFileStatus));
        } catch (NoSuchFileException e) {
            return null;
        }
    }

    /// Applies `operation` to the file system behind a viewfs mount point, whose file ids and leases viewfs hides.
    private <T> T onMountTarget(String name, FileSystemOperation<T> operation) throws IOException {
        return runOnFileSystem(
                runOnFileSystem(name, (fileSystem, _) -> fileSystem instanceof ViewFileSystem)
                        ? canonicalize(name)
                        : name,
                operation);
    }

    private static FileStatus toFileStatus(org.apache.hadoop.fs.FileStatus status) {
        // HDFS files are append-only, and an object is rewritten as a whole.
        long fileId = status instanceof HdfsFileStatus hdfs
                ? hdfs.getFileId()
                : Objects.hash(
                        status.getModificationTime(),
                        status.getLen(),
                        status instanceof EtagSource source ? source.getEtag() : null);
        return new FileStatus(
                status.getPath().getName(), status.isDirectory(), status.isFile() ? status.getLen() : -1, fileId, 0);
    }

    @Override
    public List<FileStatus> list(String directory) throws IOException {
        List<FileStatus> entries = new ArrayList<>();
        for (org.apache.hadoop.fs.FileStatus child : runOnFileSystem(directory, FileSystem::listStatus)) {
            // viewfs lists mount points as symbolic links.
            org.apache.hadoop.fs.FileStatus status = child.isSymlink()
                    ? runOnFileSystem(directory, (fileSystem, _) -> fileSystem.getFileStatus(child.getPath()))
                    : child;
            entries.add(toFileStatus(status));
        }
        return entries;
    }

    /// The NameNode's length of an open file excludes what has been flushed to its last block.
    @Override
    public FileStatus refreshEntry(String path, FileStatus listed) throws IOException {
        return onMountTarget(path, (fileSystem, file) -> {
            boolean closed = !(fileSystem instanceof DistributedFileSystem hdfs) || hdfs.isFileClosed(file);
            FileStatus entry = toFileStatus(fileSystem.getFileStatus(file));
            return closed
                    ? entry
                    : new FileStatus(entry.name(), false, readVisibleLength(fileSystem, file), entry.fileId(), 0);
        });
    }

    private static long readVisibleLength(FileSystem fileSystem, Path file) throws IOException {
        try (FSDataInputStream stream = fileSystem.open(file)) {
            if (stream instanceof HdfsDataInputStream hdfs) {
                long length = hdfs.getVisibleLength();
                byte[] lastByte = {'\n'};
                if (length > 0) {
                    stream.readFully(length - 1, lastByte);
                }
                if (lastByte[0] == '\n') {
                    return length;
                }
            }
        }
        throw new RunException(
                file + " is still open for writing, and does not end with a complete line",
                "Wait until its writer closes it. If the writer has died, run: hdfs debug recoverLease -path "
                        + file.toUri().getPath());
    }

    @Override
    public List<String> listNames(String directory, String prefix) throws IOException {
        return list(directory).stream()
                .map(FileStatus::name)
                .filter(name -> name.startsWith(prefix))
                .toList();
    }

    /// Returns the locations of the blocks in the first `size` bytes of `path`.
    public List<BlockLocation> getBlockLocations(String path, long size) throws IOException {
        return runOnFileSystem(path, (fileSystem, file) -> List.of(fileSystem.getFileBlockLocations(file, 0, size)));
    }

    @Override
    public String canonicalize(String path) throws IOException {
        String resolved = runOnFileSystem(
                path,
                (fileSystem, file) ->
                        fileSystem instanceof ViewFileSystem || fileSystem instanceof ViewDistributedFileSystem
                                ? formatAddress(resolveMountPoint(fileSystem, fileSystem.makeQualified(file)))
                                : path);
        // One file system has several equivalent URIs, such as with and without the port.
        return runOnFileSystem(
                resolved,
                (fileSystem, file) -> formatAddress(new Path(
                        fileSystem.getUri().getScheme(),
                        fileSystem.getUri().getAuthority(),
                        fileSystem.makeQualified(file).toUri().getPath())));
    }

    /// Resolves the longest prefix of `path` that exists.
    private static Path resolveMountPoint(FileSystem fileSystem, Path path) throws IOException {
        try {
            return fileSystem.resolvePath(path);
        } catch (FileNotFoundException e) {
            if (path.isRoot()) {
                throw e;
            }
            return new Path(
                    resolveMountPoint(fileSystem, path.getParent()), new Path(null, null, "./" + path.getName()));
        }
    }

    /// Unlike `Path.toString`, this keeps the `//` of a URI without an authority.
    private static String formatAddress(Path path) {
        URI uri = path.toUri();
        return uri.getScheme() + "://" + Objects.requireNonNullElse(uri.getAuthority(), "") + uri.getPath();
    }

    @Override
    public boolean hasAtomicRename(String path) throws IOException {
        return runOnFileSystem(path, (fileSystem, _) -> fileSystem instanceof DistributedFileSystem);
    }

    @Override
    public boolean isSwappable(String directory) throws IOException {
        return runOnFileSystem(
                directory,
                (fileSystem, path) -> fileSystem instanceof DistributedFileSystem hdfs
                        && HadoopAttributes.matchesNewDirectory(
                                hdfs, path, user.user().getShortUserName()));
    }

    @Override
    public boolean isVolumeRoot(String directory) throws IOException {
        return runOnFileSystem(
                directory,
                (fileSystem, path) ->
                        fileSystem instanceof DistributedFileSystem hdfs && HadoopAttributes.isZoneRoot(hdfs, path));
    }

    public boolean isEncrypted(String path) throws IOException {
        return runOnFileSystem(path, FileSystem::getFileStatus).isEncrypted();
    }

    @Override
    public InputStream openInputStream(String path) throws IOException {
        return runOnFileSystem(path, FileSystem::open);
    }

    @Override
    public RandomAccessInput openRandomAccess(String path, long size) throws IOException {
        return new CachingRandomAccessInput(runOnFileSystem(path, FileSystem::open), size, user);
    }

    @Override
    public OutputStream createOutputStream(String path) throws IOException {
        return runOnFileSystem(path, (fileSystem, file) -> fileSystem.create(file, false));
    }

    @Override
    public @Nullable OutputStream openDevice(String path) {
        return null;
    }

    @Override
    public void createDirectories(String path) throws IOException {
        checkSuccess(runOnFileSystem(path, FileSystem::mkdirs), "make " + path);
    }

    /// Does nothing: closing a file has already written it to all replicas.
    @Override
    public void sync(String path) {}

    @Override
    public void rename(String from, String to) throws IOException {
        runOnFileSystem(from, (fileSystem, source) -> {
            Path target = new Path(to);
            // Tasks run this on the cluster's Hadoop, which may lack `FileUtil.rename`.
            if (fileSystem instanceof DistributedFileSystem hdfs) {
                hdfs.rename(source, target, Options.Rename.OVERWRITE);
            } else {
                var _ = fileSystem.getFileStatus(source);
                checkSuccess(!fileSystem.exists(target) || fileSystem.delete(target, false), "replace " + to);
                checkSuccess(fileSystem.rename(source, target), "rename " + from + " to " + to);
            }
            return true;
        });
    }

    @Override
    public void delete(String path) throws IOException {
        checkSuccess(
                runOnFileSystem(path, (fileSystem, file) -> fileSystem.delete(file, true) || !fileSystem.exists(file)),
                "remove " + path);
    }

    @Override
    public void copyPermissions(String from, String to) throws IOException {
        runOnFileSystem(from, (fileSystem, source) -> {
            HadoopAttributes.copyAttributes(fileSystem, source, new Path(to));
            return true;
        });
    }

    @Override
    public void createPrivateDirectory(String path) throws IOException {
        checkSuccess(
                runOnFileSystem(path, (fileSystem, directory) -> fileSystem.mkdirs(directory, new FsPermission("700"))),
                "make " + path);
    }

    /// The lock is the HDFS lease on an open file, which the client renews while its process is alive.
    @Override
    public Closeable acquireLock(String path) throws IOException {
        OutputStream lockStream = createOutputStream(path);
        if (!runOnFileSystem(path, (fileSystem, _) -> fileSystem instanceof LeaseRecoverable)) {
            // An object appears on close, which would recreate the workspace after its deletion.
            lockStream.close();
            return () -> {};
        }
        return () -> {
            try {
                lockStream.close();
            } catch (IOException e) {
                // The parent directory is usually deleted first, and then HDFS fails the `close` call.
                if (getStatus(path) != null) {
                    throw e;
                }
            }
        };
    }

    /// The NameNode closes a file whose lease has expired. Returns false on a file system without leases.
    @Override
    public boolean isLockAbandoned(String path) throws IOException {
        return runOnFileSystem(path, (fileSystem, lockFile) -> {
            if (!(fileSystem instanceof LeaseRecoverable leases)) {
                return false;
            }
            if (fileSystem.exists(lockFile)) {
                return leases.isFileClosed(lockFile);
            }
            Instant modificationTime = Instant.ofEpochMilli(
                    fileSystem.getFileStatus(lockFile.getParent()).getModificationTime());
            return modificationTime.plus(LOCK_GRACE_PERIOD).isBefore(Instant.now());
        });
    }

    private static void checkSuccess(boolean succeeded, String operation) throws IOException {
        if (!succeeded) {
            throw new IOException("the file system would not " + operation);
        }
    }
}
