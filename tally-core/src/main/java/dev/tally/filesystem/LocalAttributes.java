package dev.tally.filesystem;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserDefinedFileAttributeView;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Preserves the access control of local outputs. Java has no API for POSIX ACLs, so `ls` detects them and GNU `cp`
/// copies a file's; without those commands, slower methods apply.
final class LocalAttributes {

    /// The setuid, setgid and sticky bits.
    private static final int SPECIAL_MODE_BITS = 07000;

    private static final int GROUP_MODE_BITS = 070;

    private LocalAttributes() {}

    /// Gives `target` the owner, group and mode of `source`, and on Linux its ACL and extended attributes.
    static void copyAttributes(Path source, Path target) throws IOException {
        PosixFileAttributes old = Files.readAttributes(source, PosixFileAttributes.class);
        boolean aclCopied = !ExtendedAttributes.IS_LINUX
                || !mayHaveExtendedAttributes(source, target)
                || (old.isDirectory() ? copyDirectoryAcl(source, target) : copyFileAcl(source, target));
        PosixFileAttributeView view = Files.getFileAttributeView(target, PosixFileAttributeView.class);
        boolean groupCopied = true;
        try {
            view.setGroup(old.group());
            view.setOwner(old.owner());
        } catch (FileSystemException e) {
            // Only root can change the owner.
            groupCopied = view.readAttributes().group().equals(old.group());
        }
        int mode = (Integer) Files.getAttribute(source, "unix:mode")
                & (old.isDirectory() ? SPECIAL_MODE_BITS | 0777 : 0777);
        // Otherwise the group bits belong to another group, or may be the mask of an ACL.
        Files.setAttribute(target, "unix:mode", aclCopied && groupCopied ? mode : mode & ~GROUP_MODE_BITS);
    }

    /// The JDK copies a directory's ACLs only to a directory that it creates, so the entries move to that one. Returns
    /// false if `source` is not readable.
    private static boolean copyDirectoryAcl(Path source, Path target) throws IOException {
        if (!Files.isReadable(source)) {
            return false;
        }
        Path copy = Files.copy(
                source, target.resolveSibling(StagingDirectory.generateName()), StandardCopyOption.COPY_ATTRIBUTES);
        Files.setPosixFilePermissions(copy, PosixFilePermissions.fromString("rwx------"));
        try (Stream<Path> entries = Files.list(target)) {
            for (Path entry : entries.toList()) {
                Files.move(entry, copy.resolve(entry.getFileName()), StandardCopyOption.ATOMIC_MOVE);
            }
        }
        Files.move(copy, target, StandardCopyOption.ATOMIC_MOVE);
        return true;
    }

    /// Starting a process takes 30 ms, so this is checked first. A new file inherits its directory's default ACL.
    private static boolean mayHaveExtendedAttributes(Path existing, Path created) {
        return ExtendedAttributes.mayExist(existing) || ExtendedAttributes.mayExist(created);
    }

    /// Returns false if `source` is not readable.
    private static boolean copyFileAcl(Path source, Path target) throws IOException {
        if (!Files.isReadable(source)) {
            return false;
        }
        long size = Files.size(target);
        List<String> command = List.of("cp", "--attributes-only", "--preserve=all", "--no-preserve=timestamps,links");
        boolean copied = runCommand(command, source, target) != null;
        if (Files.size(target) != size) {
            throw new IOException("cp --attributes-only changed the size of " + target);
        }
        if (!copied) {
            // The JDK copies an ACL only together with the file's data.
            Path copy = Files.copy(source, target.resolveSibling("attributes"), StandardCopyOption.COPY_ATTRIBUTES);
            Files.setPosixFilePermissions(copy, PosixFilePermissions.fromString("rw-------"));
            try (FileChannel channel = FileChannel.open(copy, StandardOpenOption.WRITE)) {
                Files.copy(target, SpecialFiles.newOutputStream(channel.truncate(0)));
                channel.force(true);
            }
            Files.move(copy, target, StandardCopyOption.ATOMIC_MOVE);
        }
        return true;
    }

    /// Whether `directory` differs from `probe`, a new empty sibling, in nothing but its permission bits. Deletes
    /// `probe`.
    static boolean matchesNewDirectory(Path directory, Path probe) throws IOException {
        Path location = probe;
        try {
            if (!readInheritedAttributes(directory).equals(readInheritedAttributes(probe))
                    || hasUserAttributes(directory)
                    || (mayHaveExtendedAttributes(directory, probe) && mayHaveAcl(directory, probe))) {
                return false;
            }
            // This fails across a bind mount, a project quota or an fscrypt policy.
            location = Files.move(probe, directory.resolve(probe.getFileName()), StandardCopyOption.ATOMIC_MOVE);
            return true;
        } finally {
            Files.deleteIfExists(location);
        }
    }

    private static List<Object> readInheritedAttributes(Path directory) throws IOException {
        Map<String, Object> attributes = new HashMap<>(Files.readAttributes(directory, "unix:dev,uid,gid,mode"));
        int mode = (Integer) requireNonNull(attributes.remove("mode"));
        return List.of(attributes, mode & SPECIAL_MODE_BITS);
    }

    private static boolean hasUserAttributes(Path directory) throws IOException {
        UserDefinedFileAttributeView view = Files.getFileAttributeView(directory, UserDefinedFileAttributeView.class);
        try {
            return view != null && !view.list().isEmpty();
        } catch (FileSystemException e) {
            // The file system has no extended attributes.
            return false;
        }
    }

    /// `ls` flags an ACL after the mode. The dot is an SELinux context; BusyBox, which shows no flags, rejects `-b`.
    private static boolean mayHaveAcl(Path directory, Path probe) throws IOException {
        String listing = runCommand(List.of("ls", "-ldnb"), directory, probe);
        return listing == null || !listing.matches("(d\\S{9}\\.? .*\n){2}");
    }

    /// Returns the standard output of `command`, or null if it is not installed or fails.
    private static @Nullable String runCommand(List<String> command, Path first, Path second) throws IOException {
        if (FileNames.isLossy(first.toString())) {
            return null;
        }
        List<String> arguments = new ArrayList<>(command);
        arguments.addAll(List.of("--", first.toString(), second.toString()));
        Process process;
        try {
            process = new ProcessBuilder(arguments)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
        } catch (IOException e) {
            return null;
        }
        try (InputStream stream = process.getInputStream()) {
            String output = new String(stream.readAllBytes(), ISO_8859_1);
            return process.waitFor() == 0 ? output : null;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        } finally {
            process.destroy();
        }
    }
}
