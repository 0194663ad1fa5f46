package dev.tally.filesystem;

import static java.util.Objects.requireNonNull;

import dev.tally.concurrent.WorkerGroup;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// The local file system.
final class LocalStorage implements Storage {
    /// Closing any channel to a file releases the process's locks on it, so lock files of this JVM are never probed.
    private static final Set<Path> HELD_LOCKS = ConcurrentHashMap.newKeySet();

    /// The maximum time between creating a staging directory and locking its lock file.
    private static final Duration LOCK_GRACE_PERIOD = Duration.ofMinutes(1);

    private static final Set<PosixFilePermission> OWNER_ONLY_PERMISSIONS = PosixFilePermissions.fromString("rwx------");

    /// Each entry takes a system call, and on a network file system a round trip.
    private static final int MIN_PARALLEL_ENTRIES = 1000;

    private static final int LISTING_THREADS = 4;

    private static Path toPath(String path) throws IOException {
        return FileNames.toPath(path);
    }

    @Override
    public @Nullable FileStatus getStatus(String path) throws IOException {
        try {
            return readStatus(toPath(path));
        } catch (NoSuchFileException e) {
            return null;
        }
    }

    private static FileStatus readStatus(Path path) throws IOException {
        BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
        // The key prints as `(dev=..,ino=..)`. The device number of a shared file system differs between a cluster's
        // nodes.
        String fileKey = String.valueOf(attributes.fileKey());
        return new FileStatus(
                FileNames.getFileName(path),
                attributes.isDirectory(),
                attributes.isRegularFile() ? attributes.size() : -1,
                fileKey.substring(fileKey.indexOf(',') + 1).hashCode(),
                attributes.lastModifiedTime().to(TimeUnit.NANOSECONDS));
    }

    @Override
    public List<FileStatus> list(String directory) throws IOException {
        List<Path> children = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(toPath(directory))) {
            entries.forEach(children::add);
        }
        FileStatus[] statuses = new FileStatus[children.size()];
        WorkerGroup.Worker reader = index -> statuses[index] = readEntryStatus(children.get(index));
        if (statuses.length >= MIN_PARALLEL_ENTRIES) {
            WorkerGroup.forEach(LISTING_THREADS, statuses.length, () -> reader);
        } else {
            for (int index = 0; index < statuses.length; index++) {
                reader.process(index);
            }
        }
        return List.of(statuses);
    }

    private static FileStatus readEntryStatus(Path child) {
        try {
            return readStatus(child);
        } catch (IOException e) {
            // A broken link is listed, and fails only if it is read.
            return new FileStatus(FileNames.getFileName(child), false, -1, 0, 0);
        }
    }

    @Override
    public List<String> listNames(String directory, String prefix) throws IOException {
        List<String> names = new ArrayList<>();
        try (DirectoryStream<Path> children = Files.newDirectoryStream(toPath(directory))) {
            for (Path child : children) {
                if (String.valueOf(child.getFileName()).startsWith(prefix)) {
                    names.add(FileNames.getFileName(child));
                }
            }
        }
        return names;
    }

    @Override
    public String canonicalize(String path) throws IOException {
        return FileNames.toPathString(resolveLinks(toPath(path).toAbsolutePath()));
    }

    private static Path resolveLinks(Path absolute) throws IOException {
        Path parent = absolute.getParent();
        if (parent == null || Files.exists(absolute)) {
            return absolute.toRealPath();
        }
        if (Files.isSymbolicLink(absolute) && Files.notExists(absolute)) {
            return resolveLinks(parent.resolve(Files.readSymbolicLink(absolute)));
        }
        return resolveLinks(parent).resolve(absolute.getFileName()).normalize();
    }

    @Override
    public boolean hasAtomicRename(String path) {
        return true;
    }

    @Override
    public boolean isSwappable(String directory) throws IOException {
        Path target = toPath(directory);
        if (target.getParent() == null || !isPosix(target)) {
            return false;
        }
        // If the process is killed, the probe is removed like an abandoned staging directory.
        Path probe = target.resolveSibling(StagingDirectory.generateName());
        try {
            return LocalAttributes.matchesNewDirectory(
                    target, Files.createDirectory(probe, PosixFilePermissions.asFileAttribute(OWNER_ONLY_PERMISSIONS)));
        } catch (FileSystemException e) {
            return false;
        }
    }

    @Override
    public boolean isVolumeRoot(String directory) throws IOException {
        Path target = toPath(directory);
        return isPosix(target)
                && !Files.getAttribute(target, "unix:dev", LinkOption.NOFOLLOW_LINKS)
                        .equals(Files.getAttribute(requireNonNull(target.getParent()), "unix:dev"));
    }

    @Override
    public InputStream openRegularFile(String path) throws IOException {
        return Files.newInputStream(toPath(path));
    }

    @Override
    public InputStream openInputStream(String path) throws IOException {
        Path file = toPath(path);
        return Files.isRegularFile(file) ? Files.newInputStream(file) : SpecialFiles.openInput(file);
    }

    @Override
    public RandomAccessInput openRandomAccess(String path, long size) throws IOException {
        return new MappedFile(toPath(path), size);
    }

    @Override
    public OutputStream createOutputStream(String path) throws IOException {
        Path file = toPath(path);
        Files.createDirectories(requireNonNull(file.toAbsolutePath().getParent()));
        return new LocalFileOutputStream(file);
    }

    @Override
    public @Nullable OutputStream openDevice(String path) throws IOException {
        FileStatus status = getStatus(path);
        return status == null || status.isDirectory() ? null : SpecialFiles.openOutput(toPath(path));
    }

    @Override
    public void createDirectories(String path) throws IOException {
        Files.createDirectories(toPath(path));
    }

    @Override
    public void sync(String path) throws IOException {
        Path file = toPath(path);
        boolean isDirectory = Files.isDirectory(file);
        // Only POSIX systems can open a directory.
        if (!isDirectory || isPosix(file)) {
            try (FileChannel channel =
                    FileChannel.open(file, isDirectory ? StandardOpenOption.READ : StandardOpenOption.WRITE)) {
                channel.force(true);
            }
        }
    }

    private static boolean isPosix(Path path) {
        return path.getFileSystem().supportedFileAttributeViews().contains("posix");
    }

    @Override
    public void rename(String from, String to) throws IOException {
        Files.move(toPath(from), toPath(to), StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public void delete(String path) throws IOException {
        deleteRecursively(toPath(path));
    }

    private static void deleteRecursively(Path file) throws IOException {
        if (Thread.currentThread().isInterrupted()) {
            throw new InterruptedIOException();
        }
        if (Files.isDirectory(file, LinkOption.NOFOLLOW_LINKS)) {
            // A staged directory has the permissions of its target, which may be read-only.
            if (!Files.isWritable(file) && isPosix(file)) {
                Files.setPosixFilePermissions(file, OWNER_ONLY_PERMISSIONS);
            }
            try (DirectoryStream<Path> children = Files.newDirectoryStream(file)) {
                for (Path child : children) {
                    deleteRecursively(child);
                }
            }
        }
        Files.deleteIfExists(file);
    }

    @Override
    public void copyPermissions(String from, String to) throws IOException {
        if (isPosix(toPath(from))) {
            LocalAttributes.copyAttributes(toPath(from), toPath(to));
        }
    }

    @Override
    public void createPrivateDirectory(String path) throws IOException {
        Path directory = toPath(path);
        if (isPosix(directory)) {
            Files.createDirectory(directory, PosixFilePermissions.asFileAttribute(OWNER_ONLY_PERMISSIONS));
        } else {
            Files.createDirectory(directory);
        }
    }

    @Override
    public Closeable acquireLock(String path) throws IOException {
        Path file = toPath(path);
        HELD_LOCKS.add(file);
        FileChannel lockFile = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        lockFile.lock();
        // A non-empty file indicates that the lock was acquired.
        lockFile.write(ByteBuffer.allocate(1));
        return () -> {
            lockFile.close();
            HELD_LOCKS.remove(file);
        };
    }

    @Override
    public boolean isLockAbandoned(String path) throws IOException {
        Path file = toPath(path);
        Path directory = requireNonNull(file.getParent());
        if (HELD_LOCKS.contains(file) || !isOwnedDirectory(directory)) {
            return false;
        }
        if (!Files.exists(file) || Files.size(file) == 0) {
            Instant modifiedTime = Files.getLastModifiedTime(directory).toInstant();
            return modifiedTime.plus(LOCK_GRACE_PERIOD).isBefore(Instant.now());
        }
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            return channel.tryLock() != null;
        } catch (OverlappingFileLockException e) {
            return false;
        }
    }

    /// A symbolic link or another user's directory could redirect the cleanup. Only root can access another user's
    /// staging directory.
    private static boolean isOwnedDirectory(Path directory) throws IOException {
        return Files.isDirectory(directory, LinkOption.NOFOLLOW_LINKS)
                && (!isPosix(directory)
                        || (Files.getPosixFilePermissions(directory).equals(OWNER_ONLY_PERMISSIONS)
                                && (!"root".equals(System.getProperty("user.name"))
                                        || Files.getOwner(directory).getName().equals("root"))));
    }
}
