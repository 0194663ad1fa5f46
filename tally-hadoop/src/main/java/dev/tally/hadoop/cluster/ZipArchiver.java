package dev.tally.hadoop.cluster;

import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/// Creates zip archives of directories.
final class ZipArchiver {
    private ZipArchiver() {}

    /// The archive is reproducible. File modes are not stored, because a node makes every extracted file executable.
    static void zipDirectory(Path directory, OutputStream out) throws IOException {
        try (ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(out));
                Stream<Path> paths = Files.walk(directory)) {
            zip.setLevel(Deflater.BEST_SPEED);
            for (Path file : paths.filter(Files::isRegularFile).sorted().toList()) {
                ZipEntry entry =
                        new ZipEntry(directory.relativize(file).toString().replace(File.separatorChar, '/'));
                entry.setTimeLocal(LocalDateTime.of(2000, 1, 1, 0, 0));
                zip.putNextEntry(entry);
                Files.copy(file, zip);
            }
        }
    }
}
